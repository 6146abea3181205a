package judge

import (
	"gutcheck/internal/list"
	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/result"
)

// Line is the verdict on a line mutant.
type Line struct {
	Mutant *mutant
	Status result.MutantStatus
	// Tests are those that killed it, or that it survived.
	Tests []*cover
	// Obstacle says why it is invalid or inconclusive.
	Obstacle evidence.Obstacle
}

func judgeLine(t *evidence.Target) Line {
	m, usable := t.Mutants()[0], t.Where((*cover).Usable)
	inconclusive := func(why evidence.Obstacle) Line {
		return Line{Mutant: m, Status: result.MutantInconclusive, Obstacle: why}
	}
	switch {
	case t.Refusal() != "":
		return Line{Mutant: m, Status: result.MutantInvalid, Obstacle: t.Obstacle()}
	case m.Caught():
		return Line{Mutant: m, Status: result.MutantKilled, Tests: t.Where(m.CaughtBy)}
	case !t.Exhausted():
		return inconclusive(evidence.Obstacle{Reason: result.ReasonNotProbed})
	case t.Obstacle().Reason != "":
		return inconclusive(t.Obstacle())
	case len(t.Covering()) == 0:
		return Line{Mutant: m, Status: result.MutantUncovered}
	case m.Survives() && !t.Any((*cover).Flaky) && list.Every(usable, func(c *cover) bool { return m.Green(c, evidence.WholeFile) }):
		return Line{Mutant: m, Status: result.MutantSurvived, Tests: usable}
	}
	return inconclusive(evidence.Obstacle{Reason: whyNoEvidence(t)})
}
