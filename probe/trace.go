package probe

import (
	"cmp"
	"context"
	"slices"
	"time"

	"gutcheck/internal/source"
	"gutcheck/internal/text"
	"gutcheck/internal/trial"
	"gutcheck/langs/catalog"
)

const (
	traceLimit     = 15 * time.Minute
	mostCompanions = 12
)

// tracedFile is one test file's run with no mutant.
type tracedFile struct {
	tests []*test
	// startUp is the time that its run spent outside tests.
	startUp time.Duration
	// broken is the runner's text if it did not load.
	broken         string
	brokenByGuards bool
	// companions are the files that must run before it for its tests to pass.
	companions []string
}

// trace runs test files with no mutant, and notes which tests reach which targets.
func (x *experiment) trace(ctx context.Context, units []unit) error {
	var wanted []unit
	for _, u := range units {
		if x.traced[u] == nil && !slices.Contains(wanted, u) {
			wanted = append(wanted, u)
		}
	}
	if len(wanted) > 0 && len(x.traced) > 0 {
		if err := x.repair(ctx); err != nil {
			return err
		}
	}
	for _, group := range byProject(wanted) {
		x.progress("tracing %s with %s", text.Count(len(group), "test file"), group[0].project.runner.Name())
		for _, u := range group {
			x.traced[u] = &tracedFile{}
		}
		started := time.Now()
		result, err := x.runUnits(ctx, group, trial.Run{Alone: true, Limit: traceLimit})
		if err != nil {
			return err
		}
		if err := x.noteTrace(ctx, group, result, time.Since(started)); err != nil {
			return err
		}
	}
	return nil
}

func (x *experiment) noteTrace(ctx context.Context, group []unit, result trial.Result, startUp time.Duration) error {
	for _, ran := range result.Tests {
		startUp -= ran.Duration
	}
	if result.TimedOut {
		x.warn("the tests did not finish in %s with no mutant", traceLimit)
	}
	for _, u := range group {
		x.traced[u].startUp = max(startUp, 0)
		own, err := x.steadyResult(ctx, u, result)
		if err != nil {
			return err
		}
		x.traced[u].broken = own.Broken[u.file]
		x.anyBroken = x.anyBroken || x.traced[u].broken != ""
		for i, ran := range own.Tests {
			if u.has(ran.ID.File) {
				x.addTest(u, own, i)
			}
		}
	}
	return nil
}

func (u unit) has(file string) bool {
	return u.project.abilities().RunsEverything || u.file == file
}

// failures returns the texts of what went wrong in a unit and matters: to a target, or as a changed test.
func (x *experiment) failures(u unit, result trial.Result) map[trial.TestID]string {
	failures := map[trial.TestID]string{}
	if message, broken := result.Broken[u.file]; broken {
		failures[trial.TestID{}] = message
	}
	for i, ran := range result.Tests {
		if u.has(ran.ID.File) && ran.Status.Red() && (len(ran.Hits) > 0 || x.options.Regressions || x.isChanged(x.catalog.Match(result.Tests, i))) {
			failures[ran.ID] = ran.Message
		}
	}
	return failures
}

// steadyResult gives a file with failures one more run, after the files before it: a test may pass only after others.
func (x *experiment) steadyResult(ctx context.Context, u unit, result trial.Result) (trial.Result, error) {
	failures := x.failures(u, result)
	for _, message := range failures {
		if x.deniedAbove(message) {
			return result, errConfined
		}
	}
	if len(failures) == 0 {
		return result, nil
	}
	x.traced[u].companions = u.predecessors()
	again, err := x.runUnits(ctx, []unit{u}, trial.Run{Alone: true, Fresh: true, Limit: x.limit([]unit{u}) + time.Minute})
	if err == nil && !again.TimedOut && len(x.failures(u, again)) < len(failures) {
		return again, nil
	}
	x.traced[u].companions = nil
	return result, err
}

func (u unit) predecessors() []string {
	position, _ := slices.BinarySearch(u.project.testFiles, u.file)
	return u.project.testFiles[max(0, position-mostCompanions):position]
}

func (x *experiment) isChanged(written catalog.Written) bool {
	return written.Test != nil && slices.Contains(x.scope.tests, written)
}

func (x *experiment) addTest(u unit, result trial.Result, index int) {
	ran := result.Tests[index]
	if x.testByID[ran.ID] != nil || ran.Status == trial.Skipped {
		return
	}
	added := &test{TestResult: ran, unit: u, written: x.catalog.Match(result.Tests, index)}
	added.changed = x.isChanged(added.written)
	x.tests, x.testByID[ran.ID] = append(x.tests, added), added
	x.traced[u].tests = append(x.traced[u].tests, added)
	for _, t := range x.plan.targets {
		x.noteReach(t, added, result)
	}
}

// noteReach makes a test a witness of a target that ran during it, or before it in its file.
func (x *experiment) noteReach(t *target, by *test, result trial.Result) {
	seen, own := by.Hits[t.guard]
	outside, shared := sharedHit(result, by, t.guard)
	var w *witness
	switch {
	case own:
		w = x.addWitness(t, by, seen, false)
		w.repeatsSetUp = shareACall(seen, outside) || (outside.MayOmitCalls() && w.stance.checksResult)
	case shared:
		w = x.addWitness(t, by, outside, true)
	default:
		return
	}
	_, tripped := by.Hits[t.tripwire]
	_, trippedOutside := sharedHit(result, by, t.tripwire)
	w.indifferent = t.tripwire != 0 && !tripped && !trippedOutside
}

func shareACall(a, b trial.Hit) bool {
	return slices.ContainsFunc(a.Calls, func(call trial.Call) bool { return slices.Contains(b.Calls, call) })
}

func sharedHit(result trial.Result, t *test, guard int) (trial.Hit, bool) {
	if seen, ok := result.Shared[t.ID.File][guard]; ok {
		return seen, true
	}
	seen, ok := result.Shared[t.unit.file][guard]
	return seen, ok
}

func (x *experiment) addWitness(t *target, by *test, seen trial.Hit, shared bool) *witness {
	added := &witness{test: by, seen: seen, shared: shared, under: map[source.Value]*observation{}}
	added.stance = readStance(x.catalog, by.written, t.Function, seen)
	t.witnesses, t.seriesRounds = append(t.witnesses, added), 0
	return added
}

// runUnits runs whole files of one project, with their companions.
func (x *experiment) runUnits(ctx context.Context, units []unit, run trial.Run) (trial.Result, error) {
	for _, u := range units {
		run.Files = append(append(run.Files, x.traced[u].companions...), u.file)
	}
	slices.Sort(run.Files)
	run.Files, run.Fresh = slices.Compact(run.Files), run.Fresh || x.options.Isolate
	result, err := x.jail.Run(ctx, units[0].project.session, run)
	return result, cmp.Or(context.Cause(ctx), err)
}

// limit is how long whole files may take under a mutant.
func (x *experiment) limit(units []unit) time.Duration {
	const floor, slack = 4 * time.Second, 3
	var startUp, testing time.Duration
	for _, u := range units {
		file := x.traced[u]
		startUp = max(startUp, file.startUp)
		for _, t := range file.tests {
			testing += t.Duration
		}
		testing += time.Duration(len(file.companions)) * time.Second
	}
	return floor + slack*(startUp+testing)
}
