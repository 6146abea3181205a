// Package schedule says what to run next: what is still unknown, cheapest first. It is a pure function of the plan
// and the log, so a probe that was cut off carries on from its stored log.
package schedule

import (
	"cmp"
	"slices"

	"gutcheck/internal/list"
	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/internal/plan"
)

type (
	requests = []evidence.Request
	// step returns the runs that it still wants, or none.
	step func(scheduler) requests
)

type scheduler struct{ log *evidence.Log }

// verdictSteps give the verdicts. The changed tests are accused before any other work, which a time budget may cut off.
var verdictSteps = []step{
	scheduler.instrument,
	scheduler.openAroundChange,
	scheduler.retryFailures,
	scheduler.baselineOfChangedTests,
	scheduler.settleDoubts,
	func(s scheduler) requests { return s.tryQuickly(s.switched(plan.Changed, plan.OldBody)) },
	scheduler.tryAccusations,
	func(s scheduler) requests { return s.prove(s.switched(plan.Changed)) },
	scheduler.confirmAbsences,
	scheduler.judgeTests,
	func(s scheduler) requests { return s.prove(s.switched(plan.OldBody)) },
	scheduler.seekUnrunLines,
	scheduler.explainTest,
	func(s scheduler) requests { return s.prove(s.switched(plan.Line, plan.Identity)) },
}

// laterSteps look for failures, and make the runs that take another build of the copy.
var laterSteps = []step{
	scheduler.baselineOfTheRest,
	scheduler.compare,
	scheduler.tryRebuilt,
	scheduler.seekForRebuilt,
	scheduler.recheckFailures,
	scheduler.retryAtStart,
}

// largestBatch lets a large probe give verdicts as it goes, and lose little when it is cut off.
var largestBatch = map[evidence.Kind]int{evidence.Rerun: 120, evidence.Mutated: 32}

// Next returns the next batch of runs. It is empty when nothing is left to learn, or the probe cannot go on.
func Next(log *evidence.Log) evidence.Batch {
	if _, failure := log.AroundChange(); failure != "" || log.BuildFailure() != nil {
		return evidence.Batch{}
	}
	wanted := scheduler{log}.first(slices.Concat(verdictSteps, laterSteps)...)
	most := len(wanted)
	if most > 0 {
		most = min(most, cmp.Or(largestBatch[wanted[0].Kind], most))
	}
	return evidence.Batch{Requests: wanted[:share(log, most)], Guards: log.Guards()}
}

// Decided reports whether every run that the verdicts need was made.
func Decided(log *evidence.Log) bool {
	s := scheduler{log}
	return len(s.first(append(slices.Clip(verdictSteps), scheduler.tryRebuilt, scheduler.seekForRebuilt)...)) == 0 &&
		list.Every(s.rebuilt(plan.Changed), func(t *evidence.Target) bool { return t.Search().Done() })
}

// share halves the work that is asked for at once with each interruption, so that a short time budget still makes progress.
func share(log *evidence.Log, count int) int { return min(count, max(1, count>>log.Interruptions())) }

// first returns the runs of the first step that wants any.
func (s scheduler) first(steps ...step) requests {
	for _, step := range steps {
		if wanted := step(s); len(wanted) > 0 {
			return wanted
		}
	}
	return nil
}

func (s scheduler) switched(roles ...plan.Role) []*evidence.Target {
	return list.Filter(s.log.Targets(roles...), (*evidence.Target).Switched)
}

func (s scheduler) instrument() requests {
	if s.log.Instrumented() {
		return nil
	}
	return requests{{Kind: evidence.Instrument}}
}

func (s scheduler) openAroundChange() requests {
	unopened, _ := s.log.AroundChange()
	return open(unopened)
}

func open(projects []int) requests {
	return list.Map(list.Distinct(projects), func(project int) evidence.Request { return evidence.Request{Kind: evidence.Open, Project: project} })
}

// prove tries the targets that are not yet caught in the tests found so far, and looks for more tests.
func (s scheduler) prove(targets []*evidence.Target) requests {
	targets = list.Filter(targets, (*evidence.Target).WantsTests)
	return s.first(
		func(s scheduler) requests { return s.tryQuickly(targets) },
		func(s scheduler) requests { return s.repeatInFiles(leadsOf(targets)) },
		func(s scheduler) requests { return s.tryWholeFiles(list.Filter(targets, s.wantsWholeFiles)) },
		func(s scheduler) requests { return s.widen(targets, (*evidence.Target).Search) },
	)
}

// wantsWholeFiles lets them wait while other files may still give a quick proof, unless they hold untried tests,
// or a changed test that calls the function: its rerun may have passed on what the control left behind.
func (s scheduler) wantsWholeFiles(t *evidence.Target) bool {
	hasUntried := func(m *evidence.Mutant) bool {
		return t.Any(func(c *evidence.Cover) bool { return c.Passes() && !c.Uninfected && m.Under(c) == nil })
	}
	isFirstRun := func(m *evidence.Mutant) bool {
		return m.FilesRun() == 0 && t.IsFunction() && t.Any(func(c *evidence.Cover) bool { return c.Changed && c.Oracle().CallsIt && m.Green(c, evidence.InRerun) })
	}
	return t.Search().Done() || slices.ContainsFunc(t.Open(), isFirstRun) || (s.log.Baselines() > 1 && slices.ContainsFunc(t.Open(), hasUntried))
}
