package judge

import (
	"slices"

	"gutcheck/internal/list"
	"gutcheck/langs/catalog"
	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/internal/oracle"
	"gutcheck/probe/internal/plan"
	"gutcheck/probe/result"
)

// Accusation is a hollow test as written, with the functions whose gutting it does not notice.
type Accusation struct {
	// Test is one of its runs. Cover is that run as it bears on the first survivor, if it runs that at all.
	Test      *evidence.Test
	Cover     *cover
	Shape     result.Shape
	Survivors []catalog.Definition
}

// isEmpty reports whether a test has a shape for a function, and the runs bear that out.
func isEmpty(c *cover) bool {
	return c.StaysGreen() && (!c.Changed || c.PassesOnOldCode()) && (isAboutTheResult(c.Shape()) || c.Alone())
}

// isAboutTheResult is false for the shapes in which the test may be there for another of its calls.
func isAboutTheResult(shape result.Shape) bool {
	return shape == result.SelfComparison || shape == result.TypeOnly || shape == result.ExistenceOnly
}

// accused lists a function's hollow tests.
func accused(f Function) []*cover {
	t := f.Target
	empty := list.Filter(t.Suspects(), func(c *cover) bool { return c.AccusableAlone() && isEmpty(c) && c.Alone() && c.CatchesNothing() })
	if f.Status == result.Hollow && t.Role == plan.Changed {
		empty = f.RestsOn
	}
	// A parametrized test is hollow only if all of its cases are.
	return list.Filter(empty, func(c *cover) bool {
		return !t.Any(func(other *cover) bool { return other.Written == c.Written && !slices.Contains(empty, other) })
	})
}

func addAccusations(accusations []Accusation, hollow []*cover) []Accusation {
	for _, c := range hollow {
		i := slices.IndexFunc(accusations, func(a Accusation) bool { return a.Test.Written == c.Written })
		if i < 0 {
			accusations = append(accusations, Accusation{c.Test, c, c.Shape(), []catalog.Definition{c.Target.Definition}})
		} else if !slices.Contains(accusations[i].Survivors, c.Target.Definition) {
			accusations[i].Survivors = append(accusations[i].Survivors, c.Target.Definition)
		}
	}
	return accusations
}

// absent lists the changed tests whose subject never runs.
func absent(log *evidence.Log) []Accusation {
	var accusations []Accusation
	for _, written := range log.Plan.OwnTests() {
		cases := log.Cases(written)
		if len(cases) > 0 && list.Every(cases, func(t *evidence.Test) bool { return t.QuietWhenFresh() && t.Absence().Kind != oracle.NotAbsent }) {
			accusations = append(accusations, Accusation{Test: cases[0], Shape: result.SubjectNeverRuns, Survivors: cases[0].Absence().Functions})
		}
	}
	return accusations
}
