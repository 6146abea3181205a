package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gutcheck/internal/list"
	"gutcheck/internal/source"
	"gutcheck/internal/text"
	"gutcheck/langs/catalog"
	"gutcheck/probe/internal/judge"
	"gutcheck/probe/internal/oracle"
	"gutcheck/probe/internal/plan"
	"gutcheck/probe/result"
)

const assertResult = "Call the function, and assert what it gives."

// testWordings gives what was seen and what to do, for each reason of a test's.
var testWordings = map[result.Reason]struct{ detail, advice string }{
	result.ReasonSwitchedOff: {"It is switched off.", "Switch it on, and get it to pass."},
	result.ReasonNotRun:      {"It does not run here.", "Check it where it runs, or make the runner pick it up."},
	result.ReasonMustNotFail: {"It has no assertion, and not failing is its point. Nothing that was tried makes it fail.", ""},
	result.ReasonNoFunction:  {"It runs no function that was broken: it checks data, source text or other code.", "If it is meant to test a change, call the changed function."},
	result.ReasonUnnoticed:   {"It passes on the old code, and under every wrong value of the functions that it runs.", "Unless it checks for an absence, assert an exact result."},
	result.ReasonCrashOnly:   {"Wrong values crash it, and no assertion is seen to fail.", pinAResult},
	result.ReasonTimeout:     {"It hangs, and a time-out proves nothing.", assertResult},
	result.ReasonFlaky:       {"It does not give the same result twice.", "Make it pass when it is run again in the same folder."},
	result.ReasonNoGuard:     {"It calls a function that was not broken for it.", "Run gutcheck --explain on it."},
	result.ReasonNoEvidence:  {"Its runs gave no result that can be told to be its own.", wordings[result.ReasonNoEvidence].advice},
	result.ReasonNotProbed:   wordings[result.ReasonNotProbed],
	result.ReasonNoRunner:    wordings[result.ReasonNoRunner],
}

func (w writer) testRow(v judge.Test) result.ChangedTest {
	written := v.Written
	row := result.ChangedTest{
		Finding: result.Finding{ID: written.ID()}, EndLine: written.Test.EndLine, New: w.plan.IsNew(written), Status: v.Status, Reason: v.Reason,
		Test: result.Test{Place: w.place(written.Document.Path, written.Test.Line), Name: strings.Join(append(slices.Clone(written.Test.Suite), written.Test.Name), " ")},
	}
	if v.Case != nil {
		row.Test = w.reference(v.Case)
	}
	if i := slices.IndexFunc(w.report.Hollow, func(t result.HollowTest) bool { return t.ID == row.ID }); i >= 0 {
		row.Evidence = w.report.Hollow[i].Evidence
		row.Evidence.Values = slices.Concat(row.Evidence.Values, w.onOldCode(v))
		return row
	}
	row.Evidence = result.Evidence{Reason: v.Reason, Blocks: []result.Test{row.Test}, Replay: w.replay(row.Place)}
	row.Evidence.Detail, row.Evidence.Advice = describeTest(v)
	switch {
	case v.Mutant != nil:
		row.Evidence.Values = []result.WrongValue{ownValue(w.wrongValue(v.Mutant, []*cover{v.Cover}), v.Cover)}
		row.Evidence.Values[0].Fate = result.Caught
		if v.Status == result.TestCatches {
			row.Evidence.Values = append(row.Evidence.Values, w.onOldCode(v)...)
		}
	case v.Case != nil:
		for _, c := range slices.Concat(v.Case.OldCode(), v.Case.Functions()) {
			values := list.Map(w.wrongValues(c.Target, []*cover{c}), func(value result.WrongValue) result.WrongValue { return ownValue(value, c) })
			row.Evidence.Values = append(row.Evidence.Values, values[:min(len(values), mostValues-len(row.Evidence.Values))]...)
		}
	}
	return row
}

// onOldCode gives what a test that pins nothing did there.
func (w writer) onOldCode(v judge.Test) (values []result.WrongValue) {
	if v.Case == nil {
		return nil
	}
	for _, c := range v.Case.OldCode() {
		values = append(values, list.Map(w.wrongValues(c.Target, []*cover{c}), func(value result.WrongValue) result.WrongValue { return ownValue(value, c) })...)
	}
	return values[:min(len(values), mostValues)]
}

// ownValue says what a value was of, since a test's receipt may speak of several functions.
func ownValue(value result.WrongValue, c *cover) result.WrongValue {
	value.Function = c.Target.Function.Name
	if value.Runs[0].Gutted == "passed" {
		value.Fate = result.Survived
	}
	if c.Target.IsOldCode() {
		value.Direction, value.Text = "old", oldCodeText(c.Target.Target)
	}
	return value
}

func oldCodeText(t *plan.Target) string {
	if t.Role == plan.OldBody {
		return "the old body of " + t.Function.Name
	}
	return "the old code"
}

func describeTest(v judge.Test) (detail, advice string) {
	switch usual := testWordings[v.Reason]; {
	case v.Status == result.TestPins && v.Cover.Target.Role == plan.OldBody:
		return fmt.Sprintf("It fails with %s, and passes with the new.", oldCodeText(v.Cover.Target.Target)), ""
	case v.Status == result.TestPins:
		return "It fails on the old code, and passes on the new.", ""
	case v.Status == result.TestCatches:
		return fmt.Sprintf("It fails when %s is broken.", v.Cover.Target.Function.Name), ""
	case v.Status == result.TestFailing && v.Case != nil:
		return sentence("It fails with no mutant: " + text.FirstLine(v.Case.FailureText())), "Get it to pass."
	case v.Status == result.TestFailing:
		return sentence("Its file does not load: " + text.FirstLine(v.Detail)), "Get it to pass."
	case v.Reason == result.ReasonNeedsAccess:
		return sentence("Its file was refused " + v.Refused[0].String()), allowing(v.Refused)
	default:
		return cmp.Or(usual.detail, sentence("It cannot be run: "+shortened(v.Detail))), usual.advice
	}
}

func (w writer) hollowTest(a judge.Accusation) result.HollowTest {
	hollow := result.HollowTest{
		Finding: findingOf(a.Test), Test: w.reference(a.Test), EndLine: a.Test.Written.Test.EndLine, Shape: a.Shape,
		Survivors: list.Map(a.Survivors, func(d catalog.Definition) string { return d.Function.Name }),
	}
	hollow.Evidence = result.Evidence{Blocks: []result.Test{hollow.Test}, Replay: w.replay(hollow.Place)}
	c := a.Cover
	if c == nil {
		hollow.Evidence.Detail, hollow.Evidence.Advice = describeAbsence(a.Test.Absence().Kind, strings.Join(hollow.Survivors, ", "))
		return hollow
	}
	function := c.Target.Function
	hollow.Assertion = oracle.Pin(w.plan.Catalog, c.Written, function, c.Seen)
	hollow.Evidence.Calls, hollow.Evidence.Values = callsSeen(function.Name, []*cover{c}), w.wrongValues(c.Target, []*cover{c})
	hollow.Evidence.Detail, hollow.Evidence.Advice = describeHollow(function, a.Shape)
	return hollow
}

func describeHollow(function *source.Function, shape result.Shape) (detail, advice string) {
	what := map[result.Shape]string{
		result.SelfComparison: "compares %s with itself",
		result.TypeOnly:       "only checks the type of what %s returns",
		result.ExistenceOnly:  "only checks that %s returns something",
		result.CannotFail:     "calls %s and has no assertion that can fail",
		result.NeverAsserts:   "calls %s and none of its assertions runs",
		result.ResultUnused:   "calls %s and then only checks data of its own",
	}[shape]
	detail, advice = fmt.Sprintf("The test "+what+", so it passes with any wrong result.", function.Name), "Assert the exact result, worked out from the specification."
	if function.Returns != source.ReturnsValue {
		detail, advice = fmt.Sprintf("The test "+what+", so it passes when the function does nothing.", function.Name), "Assert the effect that the call must have."
	}
	if shape == result.NeverAsserts {
		advice = "Take the assertions out of the branch, loop or callback that never runs."
	}
	return detail, advice
}

func describeAbsence(kind oracle.AbsenceKind, functions string) (detail, advice string) {
	switch {
	case kind == oracle.OnlyMock:
		return fmt.Sprintf("The test checks a mock of %s, and the real one never runs.", functions), "Take the mock away, and assert what the real function gives."
	case kind == oracle.OnlyLooksAt:
		return fmt.Sprintf("The test only looks at the source or the existence of %s, which no test runs.", functions), assertResult
	case functions != "":
		return fmt.Sprintf("The test checks its own copy of %s, and the real one never runs.", functions), "Import the real function, and assert what it gives."
	}
	return "The test uses nothing of the project, so no change to the project can make it fail.", "Call the project's code, and assert what it gives."
}
