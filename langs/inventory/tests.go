package inventory

import (
	"maps"
	"slices"
	"strings"

	"gutcheck/internal/source"
)

// Test is one test, with what identifies it across edits.
type Test struct {
	File   string `json:"file"`
	Suite  string `json:"suite,omitempty"`
	Name   string `json:"name"`
	Digest string `json:"digest"`

	Line, EndLine int `json:"-"`
	// Disabled is also set for a test that another's .only keeps from running.
	Disabled   bool `json:"-"`
	assertions int
}

// Tests lists the tests of all the files, in order.
func (f Files) Tests() []Test {
	var tests []Test
	for _, path := range slices.Sorted(maps.Keys(f)) {
		tests = append(tests, f.TestsIn(path)...)
	}
	return tests
}

// TestsIn lists the tests of one file.
func (f Files) TestsIn(path string) []Test {
	file := f[path]
	if file == nil {
		return nil
	}
	narrowed := slices.ContainsFunc(file.Tests, func(t source.Test) bool { return t.Focused })
	var tests []Test
	for _, t := range file.Tests {
		test := Test{
			File: path, Suite: strings.Join(t.Suite, " > "), Name: t.Name, Digest: t.Digest,
			Line: t.Line, EndLine: t.EndLine, Disabled: t.Disabled || narrowed && !t.Focused,
		}
		if !test.Disabled {
			test.assertions = countAssertions(t.Body, file.Helpers, nil)
		}
		tests = append(tests, test)
	}
	return tests
}

// TestAt returns the innermost test that holds a line.
func (f Files) TestAt(path string, line int) (Test, bool) {
	for _, test := range slices.Backward(f.TestsIn(path)) {
		if test.Line <= line && line <= test.EndLine {
			return test, true
		}
	}
	return Test{}, false
}

func (t Test) samePlace(other Test) bool {
	return t.File == other.File && t.Suite == other.Suite && t.Name == other.Name
}

// Lineage follows tests from before the edits to after them.
type Lineage struct {
	Before, After []Test
	// arrived are the tests whose file, suite and name are new: only those can be a moved or renamed test.
	arrived []Test
}

// Lineage lists the tests on both sides.
func (c Comparison) Lineage() Lineage {
	l := Lineage{Before: c.Before.Tests(), After: c.After.Tests()}
	known := map[[3]string]bool{}
	for _, test := range l.Before {
		known[[3]string{test.File, test.Suite, test.Name}] = true
	}
	for _, test := range l.After {
		if !known[[3]string{test.File, test.Suite, test.Name}] {
			l.arrived = append(l.arrived, test)
		}
	}
	return l
}

// Follow finds what became of a test: an edited one keeps its place, a moved one its name, a renamed one its body.
func (l Lineage) Follow(test Test) (Test, bool) {
	if i := slices.IndexFunc(l.After, test.samePlace); i >= 0 {
		return l.After[i], true
	}
	for _, same := range []func(Test) bool{
		func(t Test) bool { return t.Name == test.Name && t.Digest == test.Digest },
		func(t Test) bool { return t.Name == test.Name },
		func(t Test) bool { return t.Digest == test.Digest },
	} {
		if i := slices.IndexFunc(l.arrived, same); i >= 0 {
			return l.arrived[i], true
		}
	}
	return Test{}, false
}

// Origin finds the test from before the edits that became this one.
func (l Lineage) Origin(test Test) (Test, bool) {
	if i := slices.IndexFunc(l.Before, test.samePlace); i >= 0 {
		return l.Before[i], true
	}
	for _, old := range l.Before {
		if old.Name == test.Name || old.Digest == test.Digest {
			if now, found := l.Follow(old); found && now.samePlace(test) {
				return old, true
			}
		}
	}
	return Test{}, false
}

// Removed lists the tests of which no trace is left.
func (l Lineage) Removed() []Test {
	return slices.DeleteFunc(slices.Clone(l.Before), func(test Test) bool {
		_, found := l.Follow(test)
		return found
	})
}
