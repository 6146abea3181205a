package plan

import (
	"gutcheck/internal/source"
	"gutcheck/langs/catalog"
)

// Target is one thing that gets a verdict of its own, from the runs of its own mutants.
type Target struct {
	catalog.Definition
	// Index is its place in the plan.
	Index int
	Role  Role
	ID    string
	// Guard is the id of the guard or switch whose hits show which tests reach it.
	Guard int
	// Accuses is set when a test may be called hollow on its account.
	Accuses bool
	// Edit is a line mutant's. Its InfectionCheck, unless 0, is hit where the mutant would have had another value.
	Edit           *catalog.Mutant
	InfectionCheck int

	rewritten []byte
}

// Role is why a target is probed.
type Role int

// The roles.
const (
	Changed  Role = iota // a changed function
	Capped               // a changed function that MaxProbes leaves out
	Called               // a function that a test in question calls
	Line                 // a line mutant
	Identity             // a changed function that returns its first argument
	OldBody              // a changed function as it was at the base
	Patch                // a file as a patch leaves it
	Reached              // only which tests reach it is wanted
)

// Mutant is one way to break one target. Whether it is switched on or needs a rebuild is the lab's business.
type Mutant struct {
	Target int
	Value  source.Value
}

// rewrittenValue is the one value of a target whose mutant is a text of its own.
const rewrittenValue source.Value = "rewritten"

// IsFunction reports whether the target's mutants are wrong values.
func (t *Target) IsFunction() bool { return t.Role == Changed || t.Role == Called }

// OwnsGuard is false for a target that borrows the guard of its function, or has none.
func (t *Target) OwnsGuard() bool { return t.IsFunction() || t.Role == Line || t.Role == Reached }

// Values names the target's mutants, as far as its source shows.
func (t *Target) Values() []source.Value {
	switch t.Role {
	case Changed, Called:
		return t.Function.Values
	case Line:
		return []source.Value{source.High}
	case Identity:
		return []source.Value{source.Identity}
	case OldBody, Patch:
		return []source.Value{rewrittenValue}
	}
	return nil
}

// Span is the text that the target's mutants take the place of.
func (t *Target) Span() source.Span {
	if t.Edit != nil {
		return t.Edit.Span
	}
	return t.Function.Span
}

// Holds reports whether a line of a file is part of the target.
func (t *Target) Holds(file string, line int) bool {
	if t.Document.Path != file {
		return false
	}
	first, last := t.Function.Line, t.Function.EndLine
	if t.Edit != nil {
		first, _ = t.Document.Position(t.Edit.Span.Start)
		last, _ = t.Document.Position(t.Edit.Span.End)
	}
	return first <= line && line <= last
}
