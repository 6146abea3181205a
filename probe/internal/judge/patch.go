package judge

import (
	"gutcheck/internal/list"
	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/internal/plan"
)

// Patch is the verdict on a chosen patch.
type Patch struct {
	Mutant *mutant
	// Failing are the tests that fail without it, if those leave nothing to judge.
	Failing []*cover
	// Tried pass without it, and Killers fail with it every time.
	Tried, Killers []*cover
	AllGreen       bool
}

// OfPatch judges the log of a plan.ForPatch.
func OfPatch(log *evidence.Log) Patch {
	t := log.Targets(plan.Patch)[0]
	m := t.Mutants()[0]
	verdict := Patch{Mutant: m, Tried: t.Where((*cover).Passes), Killers: t.Where(m.CaughtBy)}
	verdict.AllGreen = list.Every(verdict.Tried, func(c *cover) bool { return m.Green(c, evidence.WholeFile) })
	if failing := t.Where(func(c *cover) bool { return c.Status.Red() }); len(log.Plan.Tests) > 0 || len(failing) == len(t.Covering()) {
		verdict.Failing = failing
	}
	return verdict
}
