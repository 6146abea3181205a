package judge

import (
	"slices"

	"gutcheck/internal/list"
	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/internal/plan"
)

// Change is what the runs showed of the edit to a function. Nil is not known.
type Change struct {
	Pinned *bool
	// PinnedBy is a test that fails with the old body, and Misfit is set when that body could not be run.
	PinnedBy         *cover
	Misfit           bool
	UnrunLines       []int
	IdentitySurvives *bool
	// UntriedFiles counts the test files that might pin it or run those lines, and were not run.
	UntriedFiles int
	// OldBody is set if no test pins the change.
	OldBody *evidence.Target
}

func judgeChange(log *evidence.Log, f *evidence.Target) (c Change) {
	for _, t := range log.Targets(plan.Identity, plan.OldBody, plan.Mark) {
		switch {
		case t.Definition != f.Definition:
		case t.Role == plan.OldBody:
			if c.judgeOldBody(t.Mutants()[0]); c.Pinned != nil && !*c.Pinned {
				c.UntriedFiles, c.OldBody = t.Untried(), t
			}
		case t.Role == plan.Mark:
			if t.Unrun() && len(t.Lines) > 0 && len(f.Covering()) > 0 && t.Search().Done() && f.Obstacle().Reason == "" {
				c.UnrunLines, c.UntriedFiles = append(c.UnrunLines, t.Lines...), t.Untried()
			}
		case t.Mutants()[0].Caught() || t.Mutants()[0].Survives():
			c.IdentitySurvives = new(t.Unnoticed())
		}
	}
	slices.Sort(c.UnrunLines)
	c.UnrunLines = slices.Compact(c.UnrunLines)
	return c
}

func (c *Change) judgeOldBody(m *mutant) {
	t := m.Target
	usable := t.Where((*cover).Usable)
	switch {
	case m.Caught():
		c.Pinned, c.PinnedBy = new(true), t.Where(m.CaughtBy)[0]
	case t.Misfit() || m.LoadFailure != "":
		c.Misfit = true
	case t.Obstacle().Reason != "" || !t.Search().Done() || !m.Settled() || t.Function.Unbuilt != "" && len(t.Covering()) == 0:
	case len(usable) < len(t.Covering()): // a test that fails or wavers may be the one that pins it
	case list.Every(usable, func(test *cover) bool { return m.Green(test, evidence.WholeFile) }):
		c.Pinned = new(false)
	default:
		c.Misfit = !m.TimedOut
	}
}
