package evidence

import (
	"slices"

	"gutcheck/internal/list"
	"gutcheck/internal/trial"
	"gutcheck/langs/catalog"
	"gutcheck/probe/internal/oracle"
	"gutcheck/probe/internal/plan"
	"gutcheck/probe/result"
)

// Cases lists the runs of a changed test as written, less the skipped ones. A parametrized test has many.
func (l *Log) Cases(written catalog.Written) []*Test { return l.cases[written] }

// WasSkipped reports whether the runner said that it skipped a test, or a case of it.
func (l *Log) WasSkipped(written catalog.Written) bool { return l.skipped[written] }

// Functions lists the test as it bears on each function that it ran and that can be gutted, the most promising first.
// Those that only ran around it count if it ran none itself.
func (t *Test) Functions() []*Cover {
	all := list.Filter(t.covers, func(c *Cover) bool { return c.Target.IsFunction() && c.Target.Switched() })
	if own := list.Filter(all, (*Cover).Ran); len(own) > 0 {
		all = own
	}
	slices.SortStableFunc(all, func(a, b *Cover) int { return int(a.Promise() - b.Promise()) })
	return all
}

// TurnsRed reports whether a test's red under a mutant shows that it can fail. That of a test on the error path does,
// though it says nothing of the value. The crash of a test that is empty for any function does not.
func (m *Mutant) TurnsRed(c *Cover) bool {
	if !m.Red(c) || m.Discount(c) == result.ReasonCrashOnly {
		return false
	}
	isEmpty := func(other *Cover) bool { return other.Target.IsFunction() && other.Oracle().Shape != "" }
	return m.Target.IsOldCode() || m.Under(c).Status == trial.Failed || !slices.ContainsFunc(c.covers, isEmpty)
}

// Catch returns a wrong value that steadily turns the test red.
func (t *Test) Catch() (*Mutant, *Cover) {
	for _, c := range t.covers {
		for _, m := range c.Target.Mutants() {
			if c.Target.IsFunction() && m.TurnsRed(c) && m.Under(c).Steady {
				return m, c
			}
		}
	}
	return nil, nil
}

// CatchesNothing reports whether the test has met every wrong value of the functions that it runs, and none turns it red.
func (t *Test) CatchesNothing() bool {
	return list.Every(t.Functions(), func(c *Cover) bool {
		return list.Every(c.Target.Mutants(), func(m *Mutant) bool {
			return m.Under(c) != nil && !m.TurnsRed(c) && (m.Green(c, InRerun) || m.Red(c) || m.Under(c).Depth >= WholeFile)
		})
	})
}

// MustNotFail reports whether a test has no assertion, and not failing is its point.
func (t *Test) MustNotFail() bool {
	return t.Written.Test != nil && !oracle.HasAssertion(t.File.log.Plan.Catalog, t.Written) && (t.sawErrorCaught() || oracle.SaysItMustNotFail(t.Written, t.Name))
}

func (t *Test) absenceInSource() oracle.Absence {
	l := t.File.log
	if !t.Changed || !t.Passes() || !l.Plan.Owns(t.Written) || slices.ContainsFunc(t.covers, func(c *Cover) bool { return c.Target.IsFunction() && c.Ran() }) {
		return oracle.Absence{}
	}
	if t.absence == nil {
		t.absence = new(oracle.ReadAbsence(l.Plan.Catalog, t.Written, l.Plan.Functions))
	}
	return *t.absence
}

// Absence is what a changed test that ran no function is about instead, if that makes it hollow.
func (t *Test) Absence() oracle.Absence {
	l, seen := t.File.log, t.absenceInSource()
	neverRuns := func(d catalog.Definition) bool {
		f := l.guarded(d)
		if f == nil {
			return false
		}
		if seen.Kind == oracle.OnlyMock {
			return f.CoverOf(t) == nil
		}
		return f.Role == plan.Changed && len(f.covering) == 0 && f.Function.Unbuilt == "" && f.Search().Done() && f.Obstacle().Reason == ""
	}
	if seen.Kind != oracle.OwnCode && !list.Every(seen.Functions, neverRuns) {
		return oracle.Absence{}
	}
	return seen
}

// QuietWhenFresh reports whether the test passed in a fresh process too, and reached no guard there.
func (t *Test) QuietWhenFresh() bool { return t.quietWhenFresh }

// AwaitsFreshRun reports whether only that run is missing to accuse the test of running no function.
func (t *Test) AwaitsFreshRun() bool { return !t.File.RanFresh && t.Absence().Kind != oracle.NotAbsent }

// CallsUnguarded reports whether the test may call a function that was never broken for it.
func (t *Test) CallsUnguarded() bool {
	l := t.File.log
	return slices.ContainsFunc(oracle.Callees(l.Plan.Catalog, t.Written), func(callee catalog.Definition) bool {
		if f := l.guarded(callee); f != nil {
			return len(f.Mutants()) == 0 && f.CoverOf(t) != nil
		}
		return l.Plan.Catalog.LoadsFile(t.Written.Document.Path, callee.Document.Path)
	})
}
