package judge

import (
	"gutcheck/internal/list"
	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/internal/plan"
)

// Advisories are what a function's other mutants showed. Nil is not known.
type Advisories struct {
	Pinned *bool
	// PinnedBy is a test that fails with the old body, and Misfit is set when that body could not be run.
	PinnedBy         *cover
	Misfit           bool
	IdentitySurvives *bool
}

func withAdvisories(log *evidence.Log, f Function) Function {
	for _, t := range log.Targets(plan.Identity, plan.OldBody) {
		switch m := t.Mutants()[0]; {
		case t.Definition != f.Target.Definition:
		case t.Role == plan.OldBody:
			f.judgeOldBody(m)
		case m.Caught() || m.Survives():
			f.IdentitySurvives = new(!m.Caught())
		}
	}
	return f
}

func (a *Advisories) judgeOldBody(m *mutant) {
	t := m.Target
	usable := t.Where((*cover).Usable)
	switch {
	case m.Caught():
		a.Pinned, a.PinnedBy = new(true), t.Where(m.CaughtBy)[0]
	case t.Obstacle().Reason != "" || !t.Search().Done() || !m.Settled():
	case len(t.Covering()) == 0, len(usable) > 0 && list.Every(usable, func(c *cover) bool { return m.Green(c, evidence.WholeFile) }):
		a.Pinned = new(false)
	default:
		a.Misfit = len(usable) > 0
	}
}
