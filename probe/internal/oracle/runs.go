package oracle

import (
	"gutcheck/langs/catalog"
)

// DoubtfulAssertions gives the offsets of a test's assertions, in its own file, if it can pass with none of them run
// because of what the project's code gives. Otherwise it gives none.
func DoubtfulAssertions(sources *catalog.Catalog, written catalog.Written) []int {
	return nil
}

// Absence is what a test that runs no function may be about instead.
type Absence struct {
	Kind AbsenceKind
	// Functions are the changed ones that it stands in for, or looks at.
	Functions []catalog.Definition
}

// AbsenceKind is a way to test nothing.
type AbsenceKind int

// The kinds.
const (
	NotAbsent   AbsenceKind = iota
	OnlyMock                // it checks only a mock of the functions
	OwnCode                 // it uses nothing of the project; any functions are those that it has its own copy of
	OnlyLooksAt             // it looks at their source or existence, which is hollow only if no test runs them
)

// ReadAbsence says what the source shows of a test that ran no guarded function.
func ReadAbsence(sources *catalog.Catalog, written catalog.Written, changed []catalog.Definition) Absence {
	return Absence{}
}

// SaysItMustNotFail reports whether a test's name, or a comment in or above it, says that not failing is its point.
func SaysItMustNotFail(written catalog.Written, fullName string) bool {
	return false
}
