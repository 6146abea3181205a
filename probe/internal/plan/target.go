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
	// Guard is the id of the guard, switch or mark whose hits show which tests reach it, and Switch that which turns
	// its mutants on.
	Guard, Switch int
	// Edit is a line mutant's. Its InfectionCheck, unless 0, is hit where the mutant would have had another value.
	Edit           *catalog.Mutant
	InfectionCheck int

	// Old is an old body's.
	Old *source.OldBody
	// Block is a mark's, and Lines are the changed lines in it.
	Block source.Block
	Lines []int

	// rewrite gives the files of a mutant that is a text of its own.
	rewrite func() map[string][]byte
}

// Role is why a target is probed.
type Role int

// The roles.
const (
	Changed   Role = iota // a changed function
	Capped                // a changed function that MaxProbes leaves out
	Called                // a function that a test in question calls
	Line                  // a line mutant
	Identity              // a changed function that returns its first argument
	OldBody               // a changed function as it was at the base
	OldBodies             // all edited functions as they were
	Base                  // the production code as it was
	Mark                  // a block, of which only whether it runs is wanted
	Patch                 // a file as a patch leaves it
	Reached               // only which tests reach it is wanted
)

// Mutant is one way to break one target. Whether it is switched on or needs a rebuild is the lab's business.
type Mutant struct {
	Target int
	Value  source.Value
}

// IsFunction reports whether the target's mutants are wrong values.
func (t *Target) IsFunction() bool { return t.Role == Changed || t.Role == Called }

// IsOldCode reports whether the target's mutant takes back the change, or a part of it.
func (t *Target) IsOldCode() bool { return t.Role == OldBody || t.Role == OldBodies || t.Role == Base }

// OwnsGuard is false for a target that borrows the guard of its function, or has none.
func (t *Target) OwnsGuard() bool {
	return t.IsFunction() || t.Role == Line || t.Role == Reached || t.Role == Mark
}

// Values names the target's mutants, as far as its source shows.
func (t *Target) Values() []source.Value {
	switch t.Role {
	case Changed, Called:
		return t.Function.Values
	case Line, OldBody, OldBodies, Base, Patch:
		return []source.Value{source.High}
	case Identity:
		return []source.Value{source.Identity}
	}
	return nil
}

// Span is the text that the target's mutants take the place of.
func (t *Target) Span() source.Span {
	if t.Edit != nil {
		return t.Edit.Span
	}
	if t.Role == Mark {
		return t.Block.Spans[0]
	}
	return t.Function.Span
}

// Holds reports whether a line of a file is part of the target.
func (t *Target) Holds(file string, line int) bool {
	if t.Document.Path != file {
		return false
	}
	first, last := t.Function.Line, t.Function.EndLine
	if t.Edit != nil || t.Role == Mark {
		first, _ = t.Document.Position(t.Span().Start)
		last, _ = t.Document.Position(t.Span().End)
	}
	return first <= line && line <= last
}
