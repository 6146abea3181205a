package probe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gutcheck/internal/proc"
	"gutcheck/internal/secret"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
)

const (
	mostBlocks = 10
	mostRuns   = 5
	mostCalls  = 4
)

func (x *experiment) reference(t *test) Test {
	if t.written.Test != nil {
		return Test{Place{x.shown(t.written.Document.Path), t.written.Test.Line}, t.Name}
	}
	return Test{Place{x.shown(t.ID.File), t.Line}, t.Name}
}

func (x *experiment) references(witnesses []*witness) []Test {
	tests := []Test{}
	for _, w := range witnesses {
		at := x.reference(w.test)
		// The cases of a parametrized test are one test to the reader.
		if len(tests) < mostBlocks && !slices.ContainsFunc(tests, func(other Test) bool { return at.Line > 0 && other.Place == at.Place }) {
			tests = append(tests, at)
		}
	}
	return tests
}

func (x *experiment) row(t *target, v verdict) Change {
	at := Place{x.shown(t.Document.Path), t.Function.Line}
	evidence := Evidence{
		Reason: v.reason, Blocks: x.references(v.restsOn), Calls: callsSeen(t.Function.Name, slices.Concat(v.restsOn, t.witnesses)),
		Notes: cautions(&t.record, v), Replay: x.replay(at),
	}
	evidence.Detail, evidence.Advice = explain(&t.record, v)
	for _, value := range t.values() {
		if t.any(func(w *witness) bool { return w.under[value] != nil }) {
			evidence.Values = append(evidence.Values, x.wrongValue(t, value, t.witnesses))
		}
	}
	return Change{
		Finding: Finding{ID: t.id}, Place: at, EndLine: t.Function.EndLine, Function: t.Function.Name,
		Qualified: cmp.Or(t.Function.Qualified, t.Function.Name), Language: t.Document.Language.Name(), Status: v.status, Evidence: evidence,
	}
}

func (x *experiment) wrongValue(t *target, value source.Value, witnesses []*witness) WrongValue {
	attempt := t.attempt(value)
	wrong := WrongValue{Direction: string(value), Text: cmp.Or(attempt.text, "the "+string(value)+" value"), StandIn: attempt.standIn, Fate: NoEvidence}
	if slices.ContainsFunc(witnesses, func(w *witness) bool { return t.catches(w, value) }) {
		wrong.Fate = Caught
	} else if t.survives(value) || every(witnesses, t.staysGreen) {
		wrong.Fate = Survived
	}
	telling := func(w *witness) int {
		return slices.Index([]bool{w.changed && x.options.Focus.File != "", t.catches(w, value), w.stance.shape != "", w.under[value].status != trial.Passed, true}, true)
	}
	ran := filter(witnesses, func(w *witness) bool { return w.under[value] != nil })
	slices.SortStableFunc(ran, func(a, b *witness) int { return telling(a) - telling(b) })
	for _, w := range ran[:min(len(ran), mostRuns)] {
		seen := w.under[value]
		run := TestRun{
			Test: x.reference(w.test), Before: string(w.Status), Gutted: string(seen.status),
			Message: x.shownText(seen.message), Discounted: t.discount(w, value),
		}
		if seen.caught {
			run.After = string(trial.Passed)
		}
		if seen.status == trial.Unfinished {
			run.Message = x.shownText(attempt.loadFailure)
		}
		wrong.Runs = append(wrong.Runs, run)
	}
	return wrong
}

func callsSeen(name string, witnesses []*witness) []string {
	var calls []string
	for _, w := range witnesses {
		for _, call := range w.seen.Calls {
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

func (x *experiment) hollowTest(a accusation) HollowTest {
	t, w := a.targets[0], a.witness
	hollow := HollowTest{
		Finding: Finding{ID: a.written.ID()}, Test: x.reference(w.test), EndLine: a.written.Test.EndLine,
		Shape: w.stance.shape, Assertion: x.pinningAssertion(t, w),
	}
	for _, survivor := range a.targets {
		hollow.Survivors = append(hollow.Survivors, survivor.Function.Name)
	}
	hollow.Evidence = Evidence{Blocks: []Test{hollow.Test}, Calls: callsSeen(t.Function.Name, []*witness{w}), Replay: x.replay(hollow.Place)}
	hollow.Evidence.Detail, hollow.Evidence.Advice = explainHollow(t.Function, w.stance.shape)
	for _, value := range t.values() {
		hollow.Evidence.Values = append(hollow.Evidence.Values, x.wrongValue(t, value, []*witness{w}))
	}
	return hollow
}

func (x *experiment) pinningAssertion(t *target, w *witness) string {
	i := slices.IndexFunc(w.seen.Calls, func(call trial.Call) bool { return call.Result != "" && !secret.Masked(call.Args+call.Result) })
	if i < 0 || !w.seen.Present || t.Function.Returns != source.ReturnsValue {
		return ""
	}
	use, _ := useOf(x.catalog, w.written, t.Function)
	call := use.Callee
	if use.Called {
		call += "(" + w.seen.Calls[i].Args + ")"
	}
	return strings.NewReplacer("{call}", call, "{result}", w.seen.Calls[i].Result).Replace(w.written.Test.Pin)
}

func (x *experiment) replay(at Place) string {
	words := []string{"gutcheck", fmt.Sprintf("--explain=%s:%d", at.File, at.Line), "--isolate", "--no-cache"}
	options := x.options
	for _, flag := range [][2]string{
		{"runner", options.Runner}, {"build-command", options.BuildCommand}, {"test-command", options.TestCommand},
		{"check-command", options.CheckCommand}, {"junit-xml", options.JUnitXML},
	} {
		if flag[1] != "" {
			words = append(words, "--"+flag[0]+"="+x.secrets.Text(flag[1]))
		}
	}
	if options.AllTests {
		words = append(words, "--all-tests")
	}
	return proc.Quote(words...)
}
