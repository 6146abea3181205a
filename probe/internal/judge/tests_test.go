package judge_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/list"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/internal/judge"
	"gutcheck/probe/internal/plan"
	"gutcheck/probe/internal/schedule"
	"gutcheck/probe/internal/simulated"
)

// older proves f, and passes with its old body too.
var older = test{Name: "older", Body: exact, Reaches: f, Under: bothRed, Old: true}

func rowOf(v judge.Test) string { return strings.TrimSpace(fmt.Sprint(v.Status, " ", v.Reason)) }

func pinnedOf(v judge.Function) string {
	if v.Pinned == nil {
		return "unknown"
	}
	return fmt.Sprint(*v.Pinned)
}

func TestVerdictsOnAChangedTestAndTheChange(t *testing.T) {
	redOnOld := func(status trial.Status) under { return under{"f old": status, "base": status} }
	for name, c := range map[string]struct {
		test         test
		want, pinned string
	}{
		"a regression test":             {test{Body: exact, Reaches: f, Under: redOnOld(failed)}, "pins", "true"},
		"a crash, with no assertion":    {test{Body: "f(null)", Reaches: f, Under: redOnOld(trial.Crashed)}, "pins", "true"},
		"an input that the fix missed":  {test{Body: exact, Reaches: f, Under: bothRed}, "catches", "false"},
		"the error path":                {test{Body: "expect(() => f()).toThrow()", Reaches: f, Seen: throwing, Under: bothRed}, "catches", "false"},
		"no assertion":                  {test{Body: "f(1)", Reaches: f}, "hollow cannot-fail", "false"},
		"a relation":                    {test{Body: relation, Reaches: f}, "idle unnoticed", "false"},
		"source text":                   {test{Body: "expect(read('src.js')).toContain('>')", Under: under{"base": failed}}, "idle no-function", "false"},
		"a failing test":                {test{Body: exact, Reaches: f, Under: under{"": failed}}, "failing", "unknown"},
		"a test that sees the guards":   {test{Body: exact, Under: under{"": failed, "unguarded": trial.Passed}}, "unverifiable flaky", "false"},
		"a skipped test":                {test{Body: exact, Under: under{"": trial.Skipped}}, "skipped not-run", "false"},
		"an empty test that crashes":    {test{Body: typeOnly, Reaches: f, Under: under{"f high": trial.Crashed}}, "unverifiable crash-only", "false"},
		"a test that hangs when gutted": {test{Body: exact, Reaches: f, Under: under{"f high": trial.TimedOut}}, "unverifiable timeout", "false"},
		"an endless loop that is fixed": {test{Body: "f(1)", Reaches: f, Under: redOnOld(trial.TimedOut)}, "unverifiable no-evidence", "unknown"},
		"a name that the base lacks": {
			test{Body: exact, Reaches: f, Message: "TypeError: g is not a function", Under: under{"f old": trial.Crashed, "base": trial.Crashed, "f low": failed}},
			"catches", "unknown",
		},
	} {
		for how, p := range map[string]project{"switched": {}, "whole files": {NoRerun: true}, "rebuilt": {OldBodyRefusal: "no room"}} {
			t.Run(name+", "+how, func(t *testing.T) {
				c.test.Name = "new"
				p.Source, p.Before, p.Tests = justF+justG, olderF, []test{older, c.test}
				verdicts := probe(t, p)
				require.Len(t, verdicts.Tests, 1)
				assert.Equal(t, c.want, rowOf(verdicts.Tests[0]))
				assert.Equal(t, c.pinned, pinnedOf(verdicts.Functions[0]))
				assert.Equal(t, "unknown", pinnedOf(verdicts.Functions[1]), "a new function")
			})
		}
	}
}

func TestATestThatPinsMakesNoFunctionHollow(t *testing.T) {
	verdicts := probe(t, project{Before: olderF, Tests: []test{{Name: "survives null", Body: "f(null)", Reaches: f, Under: under{"f old": trial.Crashed}}}})
	assert.Empty(t, verdicts.Accusations)
	assert.Equal(t, "unverifiable relation-unbound", verdictOf(verdicts.Functions[0]))
}

func TestAChangeOfDataIsPinnedOnTheWholeBase(t *testing.T) {
	verdicts := probe(t, project{
		Source: "const LIMIT = 2;\n" + justF, Before: "const LIMIT = 1;\n" + justF,
		Tests: []test{{Name: "new", Body: "f(1)", Reaches: f, Under: under{"base": trial.Crashed}}},
	})
	assert.Equal(t, "pins", rowOf(verdicts.Tests[0]))
}

func TestATestOfTwoEditsMayFailOnlyWithBothTakenBack(t *testing.T) {
	verdicts := probe(t, project{
		Source: justF + justG, Before: olderF + strings.Replace(justG, "m: x", "m: 0", 1),
		Tests: []test{{Name: "new", Body: exact, Reaches: []string{"f", "g"}, Under: under{"old bodies": failed, "base": failed}}},
	})
	assert.Equal(t, "pins", rowOf(verdicts.Tests[0]))
	assert.Equal(t, []string{"false", "false"}, list.Map(verdicts.Functions, pinnedOf))
}

func TestAnOldBodyThatCannotFitIsNotRebuilt(t *testing.T) {
	log := project{Source: justF, Before: olderF, OldBodyRefusal: source.Misfit, Tests: []test{older}}.Probe(t, schedule.Next)
	assert.True(t, judge.All(log).Functions[0].Misfit)
	assert.Empty(t, list.Filter(log.Entries(), func(e evidence.Entry) bool { return e.Rebuilt }))
}

func TestAnEditThatNoTestReachesIsUnpinned(t *testing.T) {
	assert.Equal(t, "false", pinnedOf(probe(t, project{Before: olderF}).Functions[0]))
}

func TestWhyAChangedTestDidNotRun(t *testing.T) {
	for want, tamper := range map[string]func(*evidence.Entry){
		"failing": func(e *evidence.Entry) {
			e.Result = trial.Result{Broken: map[string]string{"a.test.js": "SyntaxError"}}
		},
		"skipped not-run": func(e *evidence.Entry) { e.Opened.TestFiles = nil },
		"unverifiable no-evidence": func(e *evidence.Entry) {
			for i := range e.Result.Tests {
				e.Result.Tests[i].Title = "the whole command"
			}
		},
		"unverifiable needs-access": func(e *evidence.Entry) {
			refusing(evidence.Baseline)(e)
			for i := range e.Result.Tests {
				e.Result.Tests[i].Status = trial.Skipped
			}
		},
	} {
		assert.Equal(t, want, rowOf(probe(t, project{Tests: []test{{Name: "new", Body: exact}}, Tamper: tamper}).Tests[0]))
	}
	log := project{Source: justF, Tests: []test{{Name: "new", Body: exact}}}.Log(t)
	assert.Equal(t, "unverifiable not-probed", rowOf(judge.All(log).Tests[0]))
}

func TestTheIdentityStub(t *testing.T) {
	for _, status := range []trial.Status{trial.Passed, failed} {
		verdicts := probe(t, project{Settings: plan.Settings{Deep: true}, Tests: []test{{Name: "new", Body: exact, Reaches: f, Under: under{"f identity": status}}}})
		assert.Equal(t, new(status == trial.Passed), verdicts.Functions[0].IdentitySurvives)
	}
}

func TestVerdictsOnAPatch(t *testing.T) {
	try := func(status under, message string) judge.Patch {
		p := project{Source: justF, Tests: []test{{Name: "new", Body: exact, Reaches: f, Under: status, Message: message}}}
		change := p.Log(t).Plan.Change
		planned, err := plan.ForPatch(change, plan.Settings{Runner: "node"}, change.Catalog.Document(simulated.SourceFile), []byte(olderF))
		require.NoError(t, err)
		log := evidence.New(planned)
		p.Finish(t, log, schedule.Next)
		return judge.OfPatch(log)
	}
	assert.Len(t, try(under{" high": failed}, "").Killers, 1)
	assert.True(t, try(nil, "").AllGreen)
	assert.Len(t, try(under{"": failed}, "").Failing, 1)
	assert.Empty(t, try(under{" high": failed}, "SyntaxError: no").Killers)
}

func TestWhatTheMarksShow(t *testing.T) {
	const guarded = "export function f(x) {\n  try {\n    return { n: x.y };\n  } catch {\n    return { n: 0 };\n  }\n}\n"
	for want, c := range map[string]test{
		"hollow never-asserts": {Body: "const r = f(1); if (r.ok) { expect(r.n).toBe(1); }", Misses: []string{"expect", "return { n: 0"}},
		"idle unnoticed":       {Body: "const r = f(1); if (r.ok) { expect(r.n).toBe(1); }", Misses: []string{"return { n: 0"}},
		"hollow cannot-fail":   {Body: "f(1)", Misses: []string{"return { n: 0"}},
		"idle must-not-fail":   {Body: "f(undefined)"},
	} {
		c.Name, c.Reaches = "new", f
		verdicts := probe(t, project{Source: guarded, Tests: []test{c}})
		assert.Equal(t, want, rowOf(verdicts.Tests[0]))
		assert.Equal(t, len(c.Misses) > 0, slices.Contains(verdicts.Functions[0].UnrunLines, 5), want)
	}
}

func TestALineThatAnOlderTestRunsIsNotUnrun(t *testing.T) {
	elsewhere := older
	elsewhere.File = "b.test.js"
	verdicts := probe(t, project{
		Source: "export function f(x) {\n  if (x) {\n    return { n: 1 };\n  }\n  return { n: 0 };\n}\n",
		Tests:  []test{{Name: "new", Body: exact, Reaches: f, Under: bothRed, Misses: []string{"return { n: 1"}}, elsewhere},
	})
	assert.Empty(t, verdicts.Functions[0].UnrunLines)
}

func TestATestThatUsesNothingOfTheProjectIsHollow(t *testing.T) {
	verdicts := probe(t, project{Before: olderF, Tests: []test{older, {Name: "new", Body: "const copy = (x) => x > 1; expect(copy(2)).toBe(true)"}}})
	assert.Equal(t, "hollow subject-never-runs", rowOf(verdicts.Tests[0]))
}
