package evidence

import (
	"slices"

	"gutcheck/internal/list"
	"gutcheck/probe/internal/plan"
)

func (t *Test) hit(mark *plan.Target) bool {
	_, own := t.Hits[mark.Guard]
	_, outside := t.outside[mark.Guard]
	return own || outside
}

// Unrun reports whether no test that has run so far reaches a mark that is in place.
func (t *Target) Unrun() bool { return t.Role == plan.Mark && t.Refusal() == "" && !t.reached }

// ranNoAssertion reports whether a test passed with none of its assertions run.
func (t *Test) ranNoAssertion() bool {
	l := t.File.log
	marks := l.Plan.Assertions(t.Written)
	return len(marks) > 0 && list.Every(marks, func(mark *plan.Target) bool { return l.guards[mark.Guard].refusal == "" && !t.hit(mark) })
}

// sawErrorCaught reports whether a function caught an error while the test ran.
func (t *Test) sawErrorCaught() bool {
	return slices.ContainsFunc(t.File.log.handlers, func(mark *Target) bool { return t.hit(mark.Target) })
}
