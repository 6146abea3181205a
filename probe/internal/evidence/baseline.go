package evidence

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"gutcheck/internal/list"
	"gutcheck/internal/trial"
	"gutcheck/langs/catalog"
	"gutcheck/probe/internal/oracle"
	"gutcheck/probe/internal/plan"
)

// File is what the runs with no mutant showed of one test file.
type File struct {
	Unit
	Tests []*Test
	// Runs counts its baseline runs, and StartUp is the time that the first spent outside tests.
	Runs    int
	StartUp time.Duration
	// Broken is the runner's text if it did not load.
	Broken string
	// Unstarted is set if that was since its runner could not start, which no other run will mend.
	Unstarted bool
	// Companions are the files that must run before it for its tests to pass.
	Companions []string
	// Refused is what confinement refused in its last baseline run, if some test then failed or was skipped.
	Refused []trial.Refusal

	// RanFresh is set once it had a baseline run in a fresh process.
	RanFresh bool

	log                *Log
	skips              []*Test
	unguarded, atStart *Entry
	// needsItsOrder is set once a test ended otherwise without those before it.
	needsItsOrder bool
}

// Test is one test as the runner runs it, with its best result under no mutant.
type Test struct {
	trial.TestResult
	File    *File
	Written catalog.Written
	Changed bool
	// failedOnce is set when it passed only in a later baseline run.
	failedOnce bool
	// wavered is set when a rerun gave no steady result. It steers the choice of runs, and no verdict reads it.
	wavered bool
	// cannotRerun is set when one gave no result at all, or a red in one spoilt the next run.
	cannotRerun bool
	// passedAlone is set once it passed the first control of one.
	passedAlone bool

	quietWhenFresh bool
	// outside holds the hits around it, in its file, and covers the test as it bears on each target that it reaches.
	outside trial.Hits
	covers  []*Cover
	absence *oracle.Absence
}

// Passes reports whether the test passes with no mutant.
func (t *Test) Passes() bool { return t.Status == trial.Passed }

// NeedsAccess reports whether the test failed in a run that was refused a write or a connection.
func (t *Test) NeedsAccess() bool { return t.Status.Red() && len(t.File.Refused) > 0 }

// File returns a unit's baseline, or nil if it has not run.
func (l *Log) File(u Unit) *File { return l.files[u] }

// Files lists those that have run, by name.
func (l *Log) Files() []*File {
	return slices.SortedFunc(maps.Values(l.files), func(a, b *File) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Project-b.Project) })
}

// Tests lists those that have run.
func (l *Log) Tests() []*Test { return l.tests }

// Baselines counts the baseline runs.
func (l *Log) Baselines() int { return l.baselines }

// BaselineTimedOut reports whether the tests ever failed to finish with no mutant.
func (l *Log) BaselineTimedOut() bool { return l.timedOut }

func (l *Log) noteBaseline(e *Entry) {
	startUp := e.Elapsed - e.Result.Preparing
	for _, ran := range e.Result.Tests {
		startUp -= ran.Duration
	}
	l.baselines++
	l.searches.accusers = nil
	l.searches.results, l.searches.loadFailures = nil, nil
	for _, u := range e.Units() {
		file := l.files[u]
		if file == nil {
			file = &File{Unit: u, log: l, StartUp: max(startUp, 0), Broken: e.Result.Broken[u.File], Unstarted: e.Unstarted}
			l.files[u], l.timedOut = file, l.timedOut || e.Result.TimedOut
		}
		file.RanFresh = file.RanFresh || e.Run.Fresh
		if file.Runs++; file.Runs == 1 || !e.Result.TimedOut {
			l.noteFile(file, e)
		}
	}
}

// noteFile adds the tests of a run. Of a later run it takes those that have come to pass.
func (l *Log) noteFile(file *File, e *Entry) {
	_, broken := e.Result.Broken[file.File]
	mended, short := file.Broken != "" && !broken, broken
	if mended {
		file.Broken = ""
	}
	everything := l.Project(file.Project).RunsEverything
	for i, ran := range e.Result.Tests {
		if !everything && ran.ID.File != file.File {
			continue
		}
		short = short || ran.Status != trial.Passed
		switch known := l.testByID[ran.ID]; {
		case known == nil && ran.Status == trial.Skipped:
			l.noteSkip(file, e.Result.Tests, i)
		case known == nil:
			added := &Test{TestResult: ran, File: file, Written: l.Plan.Catalog.Match(e.Result.Tests, i)}
			if added.Changed = l.Plan.IsChanged(added.Written); added.Changed {
				l.cases[added.Written] = append(l.cases[added.Written], added)
			}
			l.tests, l.testByID[ran.ID], file.Tests = append(l.tests, added), added, append(file.Tests, added)
			l.noteReach(added, e.Result)
		case known.Status.Red() && ran.Status == trial.Passed:
			known.TestResult, known.failedOnce, known.covers, mended = ran, true, nil, true
			for _, t := range l.targets {
				t.forget(known)
			}
			l.noteReach(known, e.Result)
		}
		if test := l.testByID[ran.ID]; test != nil && e.Run.Fresh && ran.Status == trial.Passed {
			test.quietWhenFresh = !slices.ContainsFunc(slices.Collect(maps.Keys(ran.Hits)), l.isFunctionGuard)
		}
	}
	if mended {
		file.Companions = e.After
	}
	if file.Refused = nil; short {
		file.Refused = e.Result.Refused
	}
}

// noteReach makes a test cover each target that ran during it, or before it in its file.
func (l *Log) noteReach(test *Test, result trial.Result) {
	outside := result.Shared[test.File.File]
	if own := result.Shared[test.ID.File]; test.ID.File != test.File.File && len(own) > 0 {
		outside = trial.Hits{}
		maps.Copy(outside, result.Shared[test.File.File])
		maps.Copy(outside, own)
	}
	test.outside = outside
	for _, guard := range list.Distinct(slices.Concat(slices.Sorted(maps.Keys(test.Hits)), slices.Sorted(maps.Keys(outside)))) {
		seen, own := test.Hits[guard]
		if !own {
			seen = outside[guard]
		}
		for _, t := range l.byGuard[guard] {
			if t.reached = true; t.Role == plan.Mark {
				continue
			}
			_, infected := test.Hits[t.InfectionCheck]
			_, infectedOutside := outside[t.InfectionCheck]
			t.join(&Cover{Test: test, Seen: seen, Shared: !own, around: outside[guard], Uninfected: t.InfectionCheck != 0 && !infected && !infectedOutside})
		}
	}
	l.noteOldCode(test)
	for _, t := range l.byGuard[0] {
		if t.Role == plan.Patch && l.triesPatch(t, test) {
			t.join(&Cover{Test: test})
		}
	}
}

func (l *Log) isFunctionGuard(id int) bool {
	return slices.ContainsFunc(l.byGuard[id], func(t *Target) bool { return t.IsFunction() })
}

// triesPatch picks the changed tests or, with none, those that run or load the patched file.
func (l *Log) triesPatch(patch *Target, test *Test) bool {
	return test.Changed ||
		(len(l.Plan.Tests) == 0 && (len(test.Hits) > 0 || l.Plan.Loads(test.ID.File, patch.Document.Path) || l.Plan.Settings.TestCommand != ""))
}
