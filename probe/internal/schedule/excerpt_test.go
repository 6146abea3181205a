package schedule_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"gutcheck/internal/source"
	"gutcheck/internal/trial"
	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/internal/plan"
	"gutcheck/probe/internal/schedule"
)

func TestARedOfASlowFileIsRepeatedInAnExcerpt(t *testing.T) {
	const again = "control a, high a"
	slow := test{Name: "slow", Body: "expect(g(1)).toEqual({ m: 1 })", Old: true, Duration: time.Second}
	for name, c := range map[string]struct {
		alone trial.Status
		want  string
	}{
		"a test that stands alone":                {"", "high a excerpt, control a excerpt, high a excerpt"},
		"one that fails alone starts again":       {trial.Failed, "high a excerpt, control a excerpt, high a, " + strings.Repeat(again+", ", 3) + again},
		"one that passes alone is not a survivor": {trial.Passed, "high a excerpt, high a, " + strings.Repeat(again+", ", 3) + again},
	} {
		t.Run(name, func(t *testing.T) {
			lead := test{Name: "lead", Body: exact, Reaches: f, Under: under{"f high": trial.Failed}, Alone: c.alone}
			if c.alone != "" {
				lead.After = slow.Name
			}
			log := project{Source: justF + justG, Before: justG, Tests: []test{slow, lead}, NoRerun: true}.Probe(t, schedule.Next)
			assert.Equal(t, "baseline a, high a, low a, "+c.want, runs(log))
			assert.True(t, log.Targets(plan.Changed)[0].Mutants()[0].Caught())
		})
	}
}

func TestAnExcerptCannotTurnAChanceRedIntoAProof(t *testing.T) {
	slow := test{Name: "slow", Body: "expect(g(1)).toEqual({ m: 1 })", Old: true, Duration: time.Second}
	p := project{Source: justF + justG, Before: justG, NoRerun: true, Tests: []test{slow, {Name: "lead", Body: exact, Reaches: f, After: slow.Name, Alone: trial.Failed}}}
	hasFailed := false
	p.Tamper = func(e *evidence.Entry) {
		if e.Kind == evidence.Mutated && !hasFailed {
			e.Result.Tests[1].Status, hasFailed = trial.Failed, true
		}
	}
	log := p.Probe(t, schedule.Next)
	assert.Contains(t, runs(log), "high a excerpt")
	assert.True(t, log.Targets(plan.Changed)[0].Unnoticed())
}

func TestATestThatLeavesStateBehindIsNotTakenForFlaky(t *testing.T) {
	for failsAt, wantControls := range map[int]int{3: 2, 1: 8} {
		p := project{Source: justF, Tests: []test{sound}}
		p.Tamper = func(e *evidence.Entry) {
			if e.Kind == evidence.Rerun {
				e.Outcomes = append(e.Outcomes[:failsAt], trial.Outcome{Status: trial.Crashed})
			}
		}
		log := p.Probe(t, schedule.Next)
		assert.Equal(t, wantControls, strings.Count(runs(log), "control"), runs(log))
		assert.Empty(t, log.Targets(plan.Changed)[0].Open())
	}
}

func TestSlowTestsAreScreenedLessWhereTheirFileIsRunAnyway(t *testing.T) {
	for each, want := range map[time.Duration]int{time.Millisecond: 9, 50 * time.Millisecond: 3} {
		p := project{Source: justF + justG, Before: justG, Tests: []test{{Name: "other", Body: "expect(g(1)).toEqual({ m: 1 })"}}}
		for i := range 10 {
			p.Tests = append(p.Tests, old(test{Name: fmt.Sprint("t", i), Body: exact, Reaches: f, Duration: each}, "b"))
		}
		log := p.Probe(t, schedule.Next)
		assert.Equal(t, want, strings.Count(runs(log), "screen"))
		assert.True(t, log.Targets(plan.Changed)[0].Mutants()[0].Survives())
	}
}

func TestTheSearchForADifferenceEndsWithTheLastCaller(t *testing.T) {
	other := func(name string) test { return old(test{Name: name, Body: "expect(g(1)).toEqual({ m: 1 })"}, "a") }
	log := project{
		Source: justF + justG, Before: "export function f(x) { return { n: 0 }; }\n" + justG, Tests: []test{other("before"), old(sound, "a"), other("after")},
	}.Probe(t, schedule.Next)
	last := log.Entries()[len(log.Entries())-1]
	assert.Equal(t, evidence.Compare, last.Kind)
	assert.Equal(t, []trial.TestID{{File: "a.test.js", Key: "after a"}}, last.Run.Skip)
}

func TestATestThatWasSeenToWaverNeedsMoreReds(t *testing.T) {
	for name, c := range map[string]struct {
		passesRerun, failsBaseline int
	}{
		"it failed in its first baseline":   {failsBaseline: 1},
		"it passed the rerun after its red": {passesRerun: 2},
	} {
		t.Run(name, func(t *testing.T) {
			p, made := project{Source: justF, Tests: []test{{Name: "lucky", Body: exact, Reaches: f}}}, map[evidence.Kind]int{}
			reds := 0
			p.Tamper = func(e *evidence.Entry) {
				made[e.Kind]++
				redden := func(outcome *trial.Outcome) {
					if reds++; reds <= 5 {
						outcome.Status = trial.Failed
					}
				}
				switch {
				case e.Kind == evidence.Baseline && made[e.Kind] == c.failsBaseline:
					e.Result.Tests[0].Status = trial.Failed
				case e.Kind == evidence.Mutated && e.Mutants[0].Value == source.High:
					redden(&e.Result.Tests[0].Outcome)
				case e.Kind == evidence.Rerun && made[e.Kind] != c.passesRerun:
					if c.passesRerun > 0 {
						e.Outcomes = e.Outcomes[:3]
					}
					for i := range e.Outcomes {
						if e.Rerun.Mutants[i].Value == source.High {
							redden(&e.Outcomes[i])
						}
					}
				}
			}
			assert.True(t, p.Probe(t, schedule.Next).Targets(plan.Changed)[0].Unnoticed())
			assert.GreaterOrEqual(t, reds, 5)
		})
	}
}

func TestOldCodeThatTakesABuildMeetsTheChangedTestsFirst(t *testing.T) {
	slow := test{Name: "slow", Body: "expect(g(1)).toEqual({ m: 1 })", Old: true, Duration: time.Second}
	pinning := under{"f high": trial.Failed, "f low": trial.Failed, "f old": trial.Failed, "base": trial.Failed}
	for name, c := range map[string]struct {
		lead      test
		runsWhole bool
		pins      bool
	}{
		"a pin needs no other test":                      {test{Body: exact, Under: pinning}, false, true},
		"an old body survives only the whole file":       {test{Body: exact, Under: bothRed}, true, false},
		"a test that looks empty meets the whole file":   {test{Body: typeOnly}, true, false},
		"a red for want of an earlier test pins nothing": {test{Body: exact, Under: bothRed, After: slow.Name, Alone: trial.Failed}, true, false},
	} {
		t.Run(name, func(t *testing.T) {
			c.lead.Name, c.lead.Reaches = "lead", f
			log := project{
				Source: justF + justG, Before: strings.Replace(justF, "n: x", "n: 0", 1) + justG, OldBodyRefusal: "no room", Tests: []test{slow, c.lead},
			}.Probe(t, schedule.Next)
			lead := log.Tests()[1]
			assert.Equal(t, c.runsWhole, slices.ContainsFunc(log.Entries(), func(e evidence.Entry) bool { return e.Rebuilt && len(e.Run.Skip) == 0 }), runs(log))
			assert.Equal(t, c.pins, lead.Pin() != nil)
			assert.Equal(t, !c.pins, log.Targets(plan.OldBody)[0].Mutants()[0].Survives())
			assert.False(t, lead.AwaitsOldCode())
			assert.True(t, lead.LooksSound() || lead.PassesOnOldCode())
		})
	}
}

func TestTheFileThatIsNamedForAFunctionRunsFirstByItself(t *testing.T) {
	log := project{Tests: []test{old(sound, "a"), old(sound, "b"), old(sound, "src")}, Source: justF}.Probe(t, schedule.Next)
	assert.Equal(t, "baseline src, try sound src", runs(log))
}
