package judge_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/list"
	"gutcheck/internal/trial"
	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/internal/judge"
	"gutcheck/probe/internal/plan"
	"gutcheck/probe/internal/schedule"
	"gutcheck/probe/internal/simulated"
	"gutcheck/probe/result"
)

type (
	test    = simulated.Test
	project = simulated.Project
	under   = map[string]trial.Status
)

const (
	justF     = "export function f(x) { return { n: x > 1 }; }\n"
	justG     = "export function g(x) { return { m: x }; }\n"
	olderF    = "export function f(x) { return { n: x >= 1 }; }\n"
	exact     = "expect(f(1)).toEqual({ n: false })"
	relation  = "expect(f(1)).toEqual(f(0))"
	typeOnly  = "expect(typeof f(1)).toBe('object')"
	failed    = trial.Failed
	signature = "got 987654321"
)

var (
	f        = []string{"f"}
	bothRed  = under{"f high": failed, "f low": failed}
	throwing = trial.Hit{Threw: true}
)

func probe(t *testing.T, p project) judge.Verdicts {
	t.Helper()
	if p.Source == "" {
		p.Source = justF
	}
	return judge.All(p.Probe(t, schedule.Next))
}

func verdictOf(v judge.Function) string {
	if v.Reason == "" {
		return string(v.Status)
	}
	return fmt.Sprint(v.Status, " ", v.Reason)
}

func accusedIn(verdicts judge.Verdicts) []string {
	return list.Map(verdicts.Accusations, func(a judge.Accusation) string { return a.Test.Name })
}

func TestVerdictsOnAFunction(t *testing.T) {
	for want, cases := range map[string]map[string][]test{
		"proven": {
			"both caught":                    {{Body: exact, Reaches: f, Under: bothRed}},
			"two tests catch one each":       {{Body: exact, Reaches: f, Under: under{"f high": failed}}, {Body: exact, Reaches: f, Under: under{"f low": failed}}},
			"one caught and the other hangs": {{Body: exact, Reaches: f, Under: under{"f high": failed, "f low": trial.TimedOut}}},
			"a test reads what another cached": {
				{Body: "warm()", Reaches: f}, {Body: "expect(cache).toEqual(1)", Under: bothRed},
			},
		},
		"one-sided one-direction": {"one survives": {{Body: exact, Reaches: f, Under: under{"f high": failed}}}},
		"hollow": {
			"an empty test":              {{Body: typeOnly, Reaches: f}},
			"no assertion":               {{Body: "f(1)", Reaches: f}},
			"an error path is no rescue": {{Body: typeOnly, Reaches: f}, {Body: "expect(() => f()).toThrow()", Reaches: f, Seen: throwing, Under: bothRed}},
		},
		"one-sided error-path": {
			"it only throws":          {{Body: "expect(() => f()).toThrow()", Reaches: f, Seen: throwing, Under: bothRed}},
			"it only returns nothing": {{Body: "expect(f(1)).toBe(undefined)", Reaches: f, Seen: trial.Hit{Absent: true}}},
		},
		"untested unreached":            {"no test": {{Body: "expect(1 + x).toBe(2)"}}},
		"untested unnoticed":            {"passed through": {{Body: "expect(other(1)).toBe(2); g(1)", Reaches: f}}},
		"unverifiable relation-unbound": {"a relation": {{Body: relation, Reaches: f}}},
		"unverifiable crash-only": {
			"an empty test crashes":        {{Body: typeOnly, Reaches: f, Under: under{"f high": trial.Crashed, "f low": trial.Crashed}}},
			"an empty test and a stand-in": {{Body: typeOnly, Reaches: f, Seen: trial.Hit{StandIn: true}, Under: bothRed}},
		},
		"unverifiable timeout": {
			"it hangs":                         {{Body: exact, Reaches: f, Under: under{"f high": trial.TimedOut, "f low": trial.TimedOut}}},
			"another test gave no evidence":    {{Body: typeOnly, Reaches: f, Old: true}, {Body: exact, Reaches: f, Under: under{"f high": trial.TimedOut}}},
			"running out of stack is no catch": {{Body: exact, Reaches: f, Message: "Maximum call stack size exceeded", Under: under{"f high": trial.Crashed, "f low": trial.Crashed}}},
		},
		"unverifiable no-evidence": {"skipped when gutted": {{Body: exact, Reaches: f, Under: under{"f high": trial.Skipped, "f low": trial.Skipped}}}},
		"unverifiable failing":     {"a failing test": {{Body: exact, Reaches: f, Under: under{"": failed}}}},
		"unverifiable flaky":       {"it sees the guards": {{Body: exact, Reaches: f, Under: under{"": failed, "unguarded": trial.Passed}}}},
	} {
		for name, tests := range cases {
			for i := range tests {
				tests[i].Name = fmt.Sprint("case ", i)
			}
			for _, noRerun := range []bool{false, true} {
				t.Run(fmt.Sprint(name, ", fast path ", !noRerun), func(t *testing.T) {
					verdicts := probe(t, project{Source: justF + justG, Before: justG, Tests: tests, NoRerun: noRerun})
					require.Len(t, verdicts.Functions, 1)
					assert.Equal(t, want, verdictOf(verdicts.Functions[0]))
				})
			}
		}
	}
}

func TestACheckOfPresenceIsOneSided(t *testing.T) {
	verdicts := probe(t, project{
		Source: "export function f(x) { if (x) return { x }; return null; }",
		Tests:  []test{{Name: "finds", Body: "expect(f(1)).not.toBeNull()", Reaches: f}},
	})
	assert.Equal(t, "one-sided presence-only", verdictOf(verdicts.Functions[0]))
}

func TestWhoIsAccused(t *testing.T) {
	sound := test{Name: "sound", Body: exact, Reaches: f, Under: bothRed, Old: true}
	both := []string{"f", "g"}
	for name, c := range map[string]struct {
		tests []test
		want  []string
	}{
		"a new empty test beside a sound one":  {[]test{sound, {Name: "empty", Body: typeOnly, Reaches: f}}, []string{"empty"}},
		"an old empty test beside a sound one": {[]test{sound, {Name: "empty", Body: typeOnly, Reaches: f, Old: true}}, []string{}},
		"an old empty test by itself":          {[]test{{Name: "empty", Body: typeOnly, Reaches: f, Old: true}}, []string{"empty"}},
		"a test that only looks empty":         {[]test{sound, {Name: "empty", Body: typeOnly, Reaches: f, Under: under{"f low": failed}}}, []string{}},
		"sameness is its point":                {[]test{sound, {Name: "is stable", Body: "expect(f(1)).toEqual(f(1))", Reaches: f}}, []string{}},
		"gutting another call turns it red":    {[]test{{Name: "builds", Body: "f(1); g(1)", Reaches: both, Under: under{"g high": trial.Crashed}}}, []string{}},
		"gutting no other call does":           {[]test{{Name: "builds", Body: "f(1); g(1)", Reaches: both}}, []string{"builds"}},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, c.want, accusedIn(probe(t, project{Source: justF + justG, Before: justG, Tests: c.tests})))
		})
	}
}

func TestVerdictsOnALineMutant(t *testing.T) {
	for want, covering := range map[result.MutantStatus]test{
		result.MutantKilled:       {Reaches: f, Under: under{"f line": trial.Crashed}},
		result.MutantSurvived:     {Reaches: f},
		result.MutantUncovered:    {},
		result.MutantInconclusive: {Reaches: f, Under: under{"f line": trial.TimedOut}},
	} {
		covering.Name, covering.Body = "case", exact
		lines := probe(t, project{Tests: []test{covering}, Settings: plan.Settings{Lines: true}}).Lines
		require.NotEmpty(t, lines)
		for _, line := range lines {
			assert.Equal(t, want, line.Status)
		}
	}
}

func TestALineMutantThatNeverRanIsNotProbed(t *testing.T) {
	log := project{Source: justF, Settings: plan.Settings{Lines: true}, Tests: []test{{Name: "case", Body: exact, Reaches: f}}}.Log(t)
	assert.Equal(t, result.ReasonNotProbed, judge.All(log).Lines[0].Obstacle.Reason)
}

func refusing(kind evidence.Kind) func(*evidence.Entry) {
	return func(e *evidence.Entry) {
		if e.Kind == kind {
			e.Result.Refused = []trial.Refusal{{Kind: trial.Connect, Target: "localhost:5432"}}
		}
	}
}

func TestATestThatWasRefusedAccessIsNotFailing(t *testing.T) {
	for _, reaches := range [][]string{f, nil} {
		verdicts := probe(t, project{Tests: []test{{Name: "db", Body: exact, Reaches: reaches, Under: under{"": trial.Crashed}}}, Tamper: refusing(evidence.Baseline)})
		assert.Equal(t, "unverifiable needs-access", verdictOf(verdicts.Functions[0]))
		assert.Equal(t, judge.Refusal, verdicts.Failures[0].Cause)
	}
}

func TestARefusalUnderAMutantIsNoCatch(t *testing.T) {
	verdicts := probe(t, project{NoRerun: true, Tests: []test{{Name: "case", Body: exact, Reaches: f, Under: bothRed}}, Tamper: refusing(evidence.Mutated)})
	assert.Equal(t, "unverifiable no-evidence", verdictOf(verdicts.Functions[0]))
}

func TestTheCauseOfAFailure(t *testing.T) {
	failing := project{Source: justF, Settings: plan.Settings{Regressions: true}, Tests: []test{{Name: "case", Body: exact, Reaches: f, Old: true, Under: under{"": failed}}}}
	log := failing.Probe(t, schedule.Next)
	causes, replay := []judge.Cause{}, evidence.New(log.Plan)
	for _, entry := range log.Entries() {
		replay.Append(entry)
		for _, failure := range judge.All(replay).Failures {
			causes = append(causes, failure.Cause)
		}
	}
	assert.Equal(t, []judge.Cause{judge.GuardsUntried, judge.StartUntried, judge.OwnFault}, list.Distinct(causes))
	assert.True(t, judge.All(log).Failures[0].FailedBefore)

	failing.Tests[0].Under["start"] = trial.Passed
	assert.False(t, probe(t, failing).Failures[0].FailedBefore)
}

func TestAFileThatDoesNotLoadHidesNoTest(t *testing.T) {
	verdicts := probe(t, project{Tests: []test{{Name: "case", Body: exact}}, Tamper: func(e *evidence.Entry) {
		e.Result = trial.Result{Broken: map[string]string{"a.test.js": "SyntaxError"}}
	}})
	assert.Equal(t, "unverifiable failing", verdictOf(verdicts.Functions[0]))
	assert.Nil(t, verdicts.Failures[0].Test)
}

func TestAGuardThatBreaksTheBuildIsTakenOut(t *testing.T) {
	builds := 0
	verdicts := probe(t, project{Source: justF + justG, Tests: []test{{Name: "case", Body: exact, Reaches: f, Under: bothRed}}, Tamper: func(e *evidence.Entry) {
		if e.Kind == evidence.Open && builds < 5 {
			builds, e.BuildError = builds+1, &trial.BuildError{Output: "no", Places: []trial.Place{{File: simulated.SourceFile, Line: 2}}}
		}
	}})
	assert.Equal(t, []string{"proven", "unverifiable no-guard"}, list.Map(verdicts.Functions, verdictOf))
}

func TestACapLeavesTheRestNotProbed(t *testing.T) {
	verdicts := probe(t, project{Source: justF + justG, Settings: plan.Settings{MaxProbes: 1}, Tests: []test{{Name: "case", Body: exact, Reaches: f, Under: bothRed}}})
	assert.Equal(t, []string{"proven", "unverifiable not-probed"}, list.Map(verdicts.Functions, verdictOf))
}

func TestAFocusOnATestExplainsWhatItCalls(t *testing.T) {
	verdicts := probe(t, project{Focus: result.Place{File: "a.test.js", Line: 2}, Tests: []test{
		{Name: "in focus", Body: relation, Reaches: f},
		{Name: "sound", Body: exact, Reaches: f, Under: bothRed},
		{Name: "beside the point", Body: exact, Under: under{"": failed}},
	}})
	require.Len(t, verdicts.Functions, 1)
	target := verdicts.Functions[0].Target
	assert.Equal(t, result.Proven, verdicts.Functions[0].Status)
	assert.NotNil(t, target.Mutants()[0].Under(target.Covering()[0]))
	assert.Empty(t, verdicts.Failures)
}

func TestAFunctionWhoseTestsAllFailFirstIsNotCalledUntested(t *testing.T) {
	crashes := under{"": trial.Crashed, "unguarded": trial.Crashed}
	verdict := probe(t, project{Tests: []test{{Name: "needs a database", Body: exact, Under: crashes}}}).Functions[0]
	assert.Equal(t, result.Unverifiable, verdict.Status)
	assert.Equal(t, result.ReasonFailing, verdict.Reason)
}
