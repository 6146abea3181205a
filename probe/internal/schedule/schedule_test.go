package schedule_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"gutcheck/internal/list"
	"gutcheck/internal/trial"
	"gutcheck/probe/internal/evidence"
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
	justF    = "export function f(x) { return { n: x }; }\n"
	justG    = "export function g(x) { return { m: x }; }\n"
	exact    = "expect(f(1)).toEqual({ n: 1 })"
	typeOnly = "expect(typeof f(1)).toBe('object')"
)

var (
	f       = []string{"f"}
	bothRed = under{"f high": trial.Failed, "f low": trial.Failed}
	sound   = test{Name: "sound", Body: exact, Reaches: f, Under: bothRed}
)

// describe writes a run in a few words, such as "high a fresh".
func describe(e evidence.Entry) string {
	words := []string{map[evidence.Kind]string{
		evidence.Baseline: "baseline", evidence.Control: "control", evidence.Unguarded: "unguarded", evidence.AtStart: "start",
		evidence.Compare: "compare",
		evidence.Rerun:   []string{"try", "screen", "repeat"}[e.Purpose],
	}[e.Kind], e.Rerun.Test.Key}
	if e.Kind == evidence.Mutated {
		words[0] = string(e.Mutants[0].Value)
	}
	for _, file := range e.Files {
		words = append(words, strings.TrimSuffix(file, ".test.js"))
	}
	for _, flag := range []struct {
		word string
		set  bool
	}{{"fresh", e.Run.Fresh}, {"small", e.Run.Mutant.Small}, {"rebuilt", e.Rebuilt}, {"after", len(e.After) > 0}, {"excerpt", len(e.Run.Skip) > 0 && e.Kind != evidence.Compare}} {
		if flag.set {
			words = append(words, flag.word)
		}
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

func runs(log *evidence.Log) string {
	return strings.Join(list.Filter(list.Map(log.Entries(), describe), func(run string) bool { return run != "" }), ", ")
}

func old(t test, file string) test {
	t.Old, t.File, t.Name = true, file+".test.js", t.Name+" "+file
	return t
}

func TestTheRunsThatAreAskedFor(t *testing.T) {
	bystander := test{Name: "mentions", Body: "expect(f.name).toBe('f')"}
	for name, c := range map[string]struct {
		project project
		want    string
	}{
		"a sound test takes one rerun": {project{Tests: []test{sound}}, "baseline a, try sound"},
		"a number without its signature is repeated": {
			project{Tests: []test{{Name: "n", Body: exact, Reaches: f, Under: bothRed, Seen: trial.Hit{Kind: trial.Number}}}},
			"baseline a, try n, repeat n, repeat n",
		},
		"tests that saw opposite booleans are tried together": {
			project{Tests: []test{
				{Name: "yes", Body: exact, Reaches: f, Under: under{"f low": trial.Failed}, Seen: trial.Hit{Kind: trial.Boolean, Calls: []trial.Call{{Result: "true"}}}},
				{Name: "no", Body: exact, Reaches: f, Under: under{"f high": trial.Failed}, Seen: trial.Hit{Kind: trial.Boolean, Calls: []trial.Call{{Result: "false"}}}},
			}},
			"baseline a, try yes, try no",
		},
		"only a changed test meets an old body on the fast path": {
			project{Before: "export function f(x) { return { n: 0 }; }", Tests: []test{old(sound, "a"), sound}},
			"baseline a, try sound a, try sound, try sound, high a, compare a",
		},
		"a proof ends the search": {project{Tests: []test{sound, old(sound, "b")}}, "baseline a, try sound"},
		"the search widens in waves": {
			project{Tests: []test{old(bystander, "a"), old(bystander, "b"), old(bystander, "c"), old(sound, "d"), old(bystander, "e")}},
			"baseline a b c, baseline d e, try sound d",
		},
		"a gate runs the rest, for what the change broke": {
			project{Tests: []test{sound, old(sound, "b")}, Settings: plan.Settings{Regressions: true}}, "baseline a, try sound, baseline b",
		},
		"with no fast path a red is repeated around a control": {
			project{Tests: []test{sound}, NoRerun: true}, "baseline a, high a, low a, high a, control a, high a, low a, control a, low a",
		},
		"an accusation takes a fresh process": {
			project{Tests: []test{{Name: "empty", Body: typeOnly, Reaches: f}}}, "baseline a, try empty, high a fresh, low a fresh",
		},
		"a hang gets a small number": {
			project{Tests: []test{{Name: "loop", Body: exact, Reaches: f, Under: under{"f high": trial.TimedOut, "f low": trial.Failed}}}},
			"baseline a, try loop, try loop, high a small",
		},
		"a failure is retried after its neighbours, with no guards, and at the start": {
			project{Settings: plan.Settings{Regressions: true}, Tests: []test{sound, old(test{Name: "red", Body: exact, Under: under{"": trial.Failed}}, "b")}},
			"baseline a, try sound, baseline b, baseline b fresh after, unguarded b fresh, start b",
		},
	} {
		t.Run(name, func(t *testing.T) {
			c.project.Source = justF
			assert.Equal(t, c.want, runs(c.project.Probe(t, schedule.Next)))
		})
	}
}

func TestAnEditIsJudgedByTheNearestTests(t *testing.T) {
	passerBy := test{Name: "passes by", Body: "expect(g(1)).toEqual({ m: 1 })", Reaches: f}
	for name, c := range map[string]struct {
		files    int
		settings plan.Settings
		want     string
		untried  int
	}{
		"a few files all run":       {files: 4, want: "baseline t0 t1 t2 t3"},
		"of many, only the nearest": {files: 9, want: "baseline t0 t1 t2 t3", untried: 5},
		"all of them on request":    {files: 9, settings: plan.Settings{AllTests: true}, want: "baseline t3 t4 t5 t6 t7 t8"},
	} {
		t.Run(name, func(t *testing.T) {
			p := project{Source: justF + justG, Before: "export function f(x) { return { n: 0 }; }\n" + justG, Tests: []test{sound}, Settings: c.settings}
			for i := range c.files {
				p.Tests = append(p.Tests, old(passerBy, fmt.Sprint("t", i)))
			}
			log := p.Probe(t, schedule.Next)
			assert.Contains(t, runs(log), c.want)
			oldBody := log.Targets(plan.OldBody)[0]
			assert.True(t, oldBody.Mutants()[0].Survives())
			assert.Equal(t, c.untried, oldBody.Untried())
			assert.Len(t, log.Files(), 1+c.files-c.untried)
		})
	}
}

func TestScreeningStopsAfterAnEarlyRed(t *testing.T) {
	for firstRed, want := range map[int]int{1: 3, 8: 9} {
		p := project{Source: justF, Before: "export {};"}
		for i := range 10 {
			each := test{Name: fmt.Sprint("t", i), Body: exact, Reaches: f}
			if i >= firstRed {
				each.Under = bothRed
			}
			p.Tests = append(p.Tests, old(each, "a"))
		}
		assert.Equal(t, want, strings.Count(runs(p.Probe(t, schedule.Next)), "screen"))
	}
}

func TestOnlyAHookCutsTheSearchForRegressionsShort(t *testing.T) {
	const files = 150
	for _, hurried := range []bool{false, true} {
		p := project{Source: justF, Tests: []test{sound}, Settings: plan.Settings{Regressions: true, Hurried: hurried}}
		for i := range files {
			p.Tests = append(p.Tests, old(sound, fmt.Sprint("t", i)))
		}
		assert.Equal(t, hurried, len(p.Probe(t, schedule.Next).Files()) < files)
	}
}

func TestAnOldBodyDoesNotRunTheFilesFoundForAnotherFunction(t *testing.T) {
	p := project{Source: justF + justG, Before: "export function f(x) { return { n: 0 }; }\n", Tests: []test{sound}}
	for i := range 9 {
		p.Tests = append(p.Tests, old(test{Name: "passes by", Body: "expect(1).toBe(Number('1'))", Reaches: f}, fmt.Sprint("t", i)))
	}
	log := p.Probe(t, schedule.Next)
	assert.Len(t, log.Files(), 10, "no test runs g")
	oldBody := log.Targets(plan.OldBody)[0]
	assert.Equal(t, 5, oldBody.Mutants()[0].FilesRun())
	assert.Equal(t, 5, oldBody.Untried())
}

func TestOnlyAnAccusationRunsALargeSuite(t *testing.T) {
	const files = 150
	bystander := test{Name: "other", Body: "expect(g(1)).toEqual({ m: 1 })"}
	for body, wantAll := range map[string]bool{"expect(f(1)).toEqual(f(2))": false, typeOnly: true} {
		p := project{Source: justF + justG, Before: justG, Tests: []test{{Name: "weak", Body: body, Reaches: f}}}
		for i := range files {
			p.Tests = append(p.Tests, old(bystander, fmt.Sprint("t", i)))
		}
		log := p.Probe(t, schedule.Next)
		untried := log.Targets(plan.Changed)[0].Untried()
		assert.Equal(t, wantAll, untried == 0, body)
		assert.Len(t, log.Files(), 1+files-untried, body)
	}
}

func TestRebuiltMutantsShareOneControl(t *testing.T) {
	log := project{
		Source: justF + justG, Before: strings.ReplaceAll(justF+justG, "x }", "0 }"), OldBodyRefusal: "no room",
		Tests: []test{{Name: "both", Body: exact, Reaches: []string{"f", "g"}, Under: under{"f old": trial.Failed, "g old": trial.Failed}}},
	}.Probe(t, schedule.Next)
	assert.Equal(t, 1, strings.Count(runs(log), "control a rebuilt"))
	assert.Equal(t, 6, strings.Count(runs(log), "high a rebuilt"), "the base takes no build")
	assert.Empty(t, list.Filter(log.Targets(plan.OldBody), (*evidence.Target).Unnoticed))
}

func TestWhatParallelRunsMayHaveSpoiltIsRunAgainAlone(t *testing.T) {
	p := project{Source: justF, NoRerun: true, Tests: []test{{Name: "relation", Body: "expect(f(1)).toEqual(f(2))", Reaches: f}}}
	p.Tamper = func(e *evidence.Entry) {
		if e.Kind == evidence.Mutated && !e.Careful {
			e.Result.TimedOut, e.Result.Tests = true, nil
		}
	}
	log := p.Probe(t, schedule.Next)
	assert.Equal(t, "baseline a, high a, low a, high a, low a", runs(log))
	entries := log.Entries()
	assert.Equal(t, 2*entries[3].Run.Limit, entries[5].Run.Limit)
}

func TestAFileWhoseControlFailsIsRunAfterItsNeighbours(t *testing.T) {
	p := project{Source: justF, NoRerun: true, Tests: []test{old(test{Name: "first", Body: "expect(x).toBe(1)"}, "0"), sound}}
	p.Tamper = func(e *evidence.Entry) {
		if e.Kind == evidence.Control && len(e.After) == 0 {
			e.Result.Tests[0].Status = trial.Failed
		}
	}
	log := p.Probe(t, schedule.Next)
	assert.Contains(t, runs(log), "control a after")
	assert.Empty(t, log.Targets(plan.Changed)[0].Open())
}

func TestTheTestInFocusRunsUnderEveryValue(t *testing.T) {
	log := project{Source: justF, Focus: result.Place{File: "a.test.js", Line: 2}, Tests: []test{
		{Name: "in focus", Body: "expect(() => f()).toThrow()", Reaches: f, Seen: trial.Hit{Threw: true}}, sound,
	}}.Probe(t, schedule.Next)
	for _, m := range log.Targets(plan.Called)[0].Mutants() {
		assert.NotNil(t, m.Under(m.Target.Covering()[0]), m.Value)
	}
}

func TestEachInterruptionHalvesTheWorkAskedForAtOnce(t *testing.T) {
	p := project{Source: justF}
	for i := range 8 {
		p.Tests = append(p.Tests, test{Name: fmt.Sprint("case ", i), File: fmt.Sprint(i, ".test.js"), Body: exact, Reaches: f, Under: bothRed})
	}
	whole := p.Probe(t, schedule.Next)
	log := evidence.New(whole.Plan)
	log.Append(whole.Entries()[:2]...)
	for _, files := range []int{8, 4, 2, 1, 1} {
		assert.Len(t, schedule.Next(log).Requests[0].Files, files)
		log.Append(evidence.Entry{Interrupted: true})
	}
	assert.False(t, schedule.Decided(log))
	assert.True(t, schedule.Decided(whole))
}

func TestNothingIsRunOnceTheProjectCannotStart(t *testing.T) {
	for name, tamper := range map[string]func(*evidence.Entry){
		"its runner is missing": func(e *evidence.Entry) { e.Failure = "not installed" },
		"it does not build":     func(e *evidence.Entry) { e.BuildError = &trial.BuildError{Output: "no"} },
	} {
		assert.Empty(t, runs(project{Source: justF, Tests: []test{sound}, Tamper: tamper}.Probe(t, schedule.Next)), name)
	}
}

func TestAFunctionWhoseGuardBrokeTheBuildIsStillCompiled(t *testing.T) {
	broken := false
	log := project{Source: justF, Tests: []test{old(sound, "a")}, Tamper: func(e *evidence.Entry) {
		if !broken {
			broken, e.BuildError = true, &trial.BuildError{Places: []trial.Place{{File: "elsewhere.js"}}}
		}
	}}.Probe(t, schedule.Next)
	assert.Contains(t, runs(log), "baseline a")
}
