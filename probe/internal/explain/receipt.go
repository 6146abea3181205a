package explain

import (
	"cmp"
	"fmt"
	"slices"

	"gutcheck/internal/list"
	"gutcheck/internal/proc"
	"gutcheck/internal/trial"
	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/internal/judge"
	"gutcheck/probe/result"
)

const (
	mostBlocks = 10
	mostRuns   = 5
	mostCalls  = 4
	mostValues = 8
)

type cover = evidence.Cover

func (w writer) reference(t *evidence.Test) result.Test {
	if t.Written.Test != nil {
		return result.Test{Place: w.place(t.Written.Document.Path, t.Written.Test.Line), Name: t.Name}
	}
	return result.Test{Place: w.place(t.ID.File, t.Line), Name: t.Name}
}

func (w writer) place(file string, line int) result.Place {
	return result.Place{File: w.plan.Shown(file), Line: line}
}

func (w writer) references(covers []*cover) []result.Test {
	tests := []result.Test{}
	for _, c := range covers {
		at := w.reference(c.Test)
		// The cases of a parametrized test are one test to the reader.
		if len(tests) < mostBlocks && !slices.ContainsFunc(tests, func(other result.Test) bool { return at.Line > 0 && other.Place == at.Place }) {
			tests = append(tests, at)
		}
	}
	return tests
}

func (w writer) row(v judge.Function) result.Change {
	t := v.Target
	at := w.place(t.Document.Path, t.Function.Line)
	receipt := result.Evidence{
		Reason: v.Reason, Blocks: w.references(v.RestsOn), Calls: callsSeen(t.Function.Name, slices.Concat(v.RestsOn, t.Covering())),
		Values: w.wrongValues(t, t.Covering()), Notes: notes(v), Replay: w.replay(at),
	}
	if len(v.Skipped) > 0 {
		receipt.Blocks = w.references(list.Map(v.Skipped, func(test *evidence.Test) *cover { return &cover{Test: test} }))
	}
	receipt.Detail, receipt.Advice = describe(v)
	receipt.Detail += result.Change{UntriedFiles: v.FarFiles}.LeftOut()
	var pinnedBy *result.Test
	if v.PinnedBy != nil {
		pinnedBy = new(w.reference(v.PinnedBy.Test))
	}
	registeredIn := ""
	if t.Function.Registered {
		registeredIn = t.Registrar().ID()
	}
	return result.Change{
		Finding: result.Finding{ID: t.ID}, Place: at, EndLine: t.Function.EndLine, Function: t.Function.Name,
		Qualified: cmp.Or(t.Function.Qualified, t.Function.Name), Language: t.Document.Language.Name(), Status: v.Status, Evidence: receipt,
		UnrunLines: v.UnrunLines, ChangePinned: v.Pinned, PinnedBy: pinnedBy, IdentitySurvives: v.IdentitySurvives, RegisteredIn: registeredIn,
		Contrast:     w.contrast(v.OldBody),
		UntriedFiles: max(v.UntriedFiles, v.FarFiles),
	}
}

// wrongValues gives what some tests did under each value that they have met.
func (w writer) wrongValues(t *evidence.Target, tests []*cover) []result.WrongValue {
	var values []result.WrongValue
	for _, m := range t.Mutants() {
		if value := w.wrongValue(m, tests); len(value.Runs) > 0 {
			values = append(values, value)
		}
	}
	return values
}

func (w writer) wrongValue(m *evidence.Mutant, tests []*cover) result.WrongValue {
	ran := list.Filter(tests, func(c *cover) bool { return m.Under(c) != nil })
	return result.WrongValue{Direction: string(m.Value), Text: valueText(m), StandIn: m.StandIn, Fate: fateOf(m, tests), Runs: w.runs(m, ran)}
}

func valueText(m *evidence.Mutant) string { return cmp.Or(m.Text, "the "+string(m.Value)+" value") }

func fateOf(m *evidence.Mutant, tests []*cover) result.Fate {
	switch {
	case slices.ContainsFunc(tests, m.CaughtBy):
		return result.Caught
	case m.Target.IsFunction() && (list.Every(tests, (*cover).StaysGreen) || m.Survives()):
		return result.Survived
	}
	return result.NoEvidence
}

// runs puts the telling ones first.
func (w writer) runs(m *evidence.Mutant, tests []*cover) []result.TestRun {
	rank := func(c *cover) int {
		return slices.Index([]bool{c.Changed && w.plan.Focus.File != "", m.CaughtBy(c), c.Oracle().Shape != "", m.Under(c).Status != trial.Passed, true}, true)
	}
	slices.SortStableFunc(tests, func(a, b *cover) int { return rank(a) - rank(b) })
	return list.Map(tests[:min(len(tests), mostRuns)], func(c *cover) result.TestRun {
		seen := m.Under(c)
		run := result.TestRun{
			Test: w.reference(c.Test), Before: string(c.Status), Gutted: string(seen.Status), Message: shortened(seen.Message), Discounted: m.Discount(c),
		}
		if seen.Steady {
			run.After = string(trial.Passed)
		}
		if seen.Status == trial.Unfinished {
			run.Message = shortened(cmp.Or(m.LoadFailure, seen.Message))
		}
		return run
	})
}

func callsSeen(name string, tests []*cover) []string {
	var calls []string
	for _, c := range tests {
		for _, call := range c.Seen.Calls {
			shown := fmt.Sprintf("%s(%s)", name, call.Args)
			if call.Result != "" {
				shown += " → " + call.Result
			}
			if len(calls) < mostCalls && !slices.Contains(calls, shown) {
				calls = append(calls, shown)
			}
		}
	}
	return calls
}

func (w writer) replay(at result.Place) string {
	return proc.Quote(slices.Concat([]string{"gutcheck", fmt.Sprintf("--explain=%s:%d", at.File, at.Line), "--isolate", "--no-cache"}, w.flags)...)
}
