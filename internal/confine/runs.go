package confine

import (
	"context"
	"errors"
	"maps"
	"slices"

	"gutcheck/internal/trial"
)

// Run is session.Run, with Result.Refused filled. Runs side by side share their refusals, so only a run that is alone
// has exactly its own. What the same files are refused anyway is left out: see history.
func (j *Jail) Run(ctx context.Context, session trial.Session, run trial.Run) (trial.Result, error) {
	isControl := run.Mutant.Guard == 0 && !j.rebuilt.Load()
	result, refused, err := j.watchRun(ctx, session, run)
	if err == nil && isControl && run.Alone && run.Fresh && len(refused) == 0 && j.history.neverPassed(failing(result)) {
		// The tests may only miss a file of the real home folder. If they fail with it too, it is taken away again.
		takeBack := j.home.lendAll()
		again, refusedAgain, err := j.watchRun(ctx, session, run)
		if err == nil && !again.TimedOut && len(failures(again)) < len(failures(result)) {
			result, refused = again, refusedAgain
		} else {
			takeBack()
		}
	}
	if isControl && err == nil && len(run.Skip) == 0 { // a part of a file says nothing of what is usual for all of it
		j.history.note(run.Files, result, refused)
	}
	result.Refused = firstFew(j.history.unusual(run.Files, refused, isControl))
	// A command that ends before its first test looks like a broken build, but may only need its database.
	if failure, isBuild := errors.AsType[*trial.BuildError](err); isBuild && len(failure.Places) == 0 && len(result.Refused) > 0 {
		result.Broken, err = map[string]string{}, nil
		for _, file := range run.Files {
			result.Broken[file] = failure.Output
		}
	}
	return result, err
}

func (j *Jail) watchRun(ctx context.Context, session trial.Session, run trial.Run) (trial.Result, []tally, error) {
	defer j.begin(run.Mutant.Guard != 0)()
	before := j.log.snapshot()
	result, err := session.Run(ctx, run)
	j.readRefusals(failures(result))
	return result, j.log.since(before), err
}

// Rerun is the fast path of the session, but leaves empty the outcomes of each test that was refused something,
// unless it passed each time and its file is refused that anyway.
func (j *Jail) Rerun(ctx context.Context, session trial.Session, reruns []trial.Rerun) ([][]trial.Outcome, error) {
	end, before := j.begin(true), j.log.snapshot()
	outcomes, err := session.Abilities().Rerun(ctx, reruns)
	end()
	for _, outcome := range slices.Concat(outcomes...) {
		j.readRefusals([]string{outcome.Message})
	}
	refused := j.log.since(before)
	if err != nil || len(refused) == 0 {
		return outcomes, err
	}
	harmless := j.history.allHarmless(reruns, refused)
	for i := range outcomes {
		if harmless && !slices.ContainsFunc(outcomes[i], func(o trial.Outcome) bool { return o.Status != trial.Passed }) {
			continue
		}
		if outcomes[i] = nil; len(reruns) > 1 {
			alone, err := j.Rerun(ctx, session, reruns[i:i+1])
			if err != nil {
				return nil, err
			}
			outcomes[i] = slices.Concat(alone...)
		}
	}
	return outcomes, nil
}

func (j *Jail) begin(mutated bool) (end func()) {
	_ = j.home.furnish() // after a mutant that emptied it; a tool that misses a part will say so
	if !mutated {
		return func() {}
	}
	j.mutants.Add(1)
	return func() { j.mutants.Add(-1) }
}

// failures returns the runner's text for each test that failed and each file that did not load.
func failures(result trial.Result) []string {
	messages := slices.Collect(maps.Values(result.Broken))
	for _, test := range result.Tests {
		if test.Status.Red() {
			messages = append(messages, test.Message)
		}
	}
	return messages
}

// failing returns the files that have failures.
func failing(result trial.Result) []string {
	files := slices.Collect(maps.Keys(result.Broken))
	for _, test := range result.Tests {
		if test.Status.Red() {
			files = append(files, test.ID.File)
		}
	}
	return files
}
