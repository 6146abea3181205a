package probe

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"gutcheck/internal/source"
	"gutcheck/internal/text"
	"gutcheck/internal/trial"
)

// The reference path: whole test files, with the mutant on from load. Only this can show that a value survives.

// job is one run of whole files under one value.
type job struct {
	target *target
	value  source.Value
	units  []unit
	depth  depth
	result trial.Result
	// lost is set when its last run broke off because gutted code had removed its folder.
	lost bool
	// patient doubles the time limit.
	patient bool
}

// gutWholeFiles runs the files that reach each target under each open value, until it is caught or none is left.
func (x *experiment) gutWholeFiles(ctx context.Context, targets []*target) error {
	for count := 2; ; count = min(count*8, len(x.traced)) {
		var jobs []*job
		for _, t := range targets {
			least := wholeFile
			if x.options.Isolate || (t.only == "" && t.any(func(w *witness) bool { return w.stance.shape != "" })) {
				least = freshProcess // an accusation would need that anyway
			}
			for _, value := range t.open() {
				units := t.unitsToRun(value, least)
				jobs = append(jobs, jobsFor(t, value, units[:min(count, len(units))], least)...)
			}
		}
		if len(jobs) == 0 {
			return nil
		}
		if err := cmp.Or(x.runJobs(ctx, jobs), ctx.Err()); err != nil {
			return err
		}
		if err := x.repeatReds(ctx, targets); err != nil {
			return err
		}
	}
}

// unitsToRun lists the files that reach the target and have yet to run under a value, the most promising first.
func (t *target) unitsToRun(value source.Value, least depth) []unit {
	waiting := t.where(func(w *witness) bool { return w.usable() && t.attempt(value).ran[w.unit] < least })
	slices.SortStableFunc(waiting, func(a, b *witness) int { return a.promise() - b.promise() })
	var units []unit
	for _, w := range waiting {
		if !slices.Contains(units, w.unit) {
			units = append(units, w.unit)
		}
	}
	return units
}

func jobsFor(t *target, value source.Value, units []unit, least depth) []*job {
	var jobs []*job
	for _, group := range byProject(units) {
		jobs = append(jobs, &job{target: t, value: value, units: group, depth: least})
	}
	return jobs
}

// runJobs runs jobs side by side, then again alone any whose result our own parallelism could have caused.
func (x *experiment) runJobs(ctx context.Context, jobs []*job) error {
	if len(jobs) == 0 {
		return nil
	}
	x.progress("running whole test files under %s", text.Count(len(jobs), "wrong value"))
	alone := len(jobs) == 1 || x.jobs() == 1 || x.options.TestCommand != ""
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(x.jobs())
	if alone {
		group.SetLimit(1)
	}
	for _, j := range jobs {
		run := x.runFor(j, alone)
		group.Go(func() error { return x.runJob(groupCtx, j, run) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for _, j := range jobs {
		// A busy machine must not pass for a hang: with the other value caught, that would make a proof.
		j.patient = j.result.TimedOut && j.target.only == ""
		if j.patient || j.lost || (len(jobs) > 1 && j.inDoubt(alone, x.traced)) {
			if err := x.runAlone(ctx, j); err != nil {
				return err
			}
		}
		x.noteJob(j)
	}
	return nil
}

func (x *experiment) runFor(j *job, alone bool) trial.Run {
	samples := map[string]json.RawMessage{}
	for _, w := range j.target.witnesses {
		if w.seen.Present && len(w.seen.Sample) > 0 && slices.Contains(j.units, w.unit) {
			samples[w.ID.String()] = w.seen.Sample
		}
	}
	limit := x.limit(j.units)
	if j.patient {
		limit *= 2
	}
	return trial.Run{
		Mutant: j.target.mutantFor(j.value, nil), Samples: samples,
		Fresh: j.depth == freshProcess, Alone: alone, Limit: limit,
	}
}

func (x *experiment) runAlone(ctx context.Context, j *job) error {
	if err := x.repair(ctx); err != nil {
		return err
	}
	return x.runJob(ctx, j, x.runFor(j, true))
}

func (x *experiment) runJob(ctx context.Context, j *job, run trial.Run) (err error) {
	j.result, err = x.runUnits(ctx, j.units, run)
	if j.lost = x.lostFolder(ctx, j.units[0].project, err); j.lost {
		return nil
	}
	for i := range j.result.Tests {
		j.target.discountRunaway(&j.result.Tests[i].Outcome)
	}
	return err
}

// inDoubt reports whether a job gave less than plain reds and greens: another job may have removed its files,
// taken its port, or kept a child process with no environment from learning the mutant.
func (j *job) inDoubt(wasAlone bool, traced map[unit]*tracedFile) bool {
	if wasAlone {
		return len(j.result.Broken) > 0
	}
	outcomes := outcomesOf(j.result)
	own := j.target.where(func(w *witness) bool { return w.usable() && slices.Contains(j.units, w.unit) })
	isTellingRed := func(w *witness) bool { return outcomes[w.ID].Status.Red() && w.promise() < unpromising }
	if slices.ContainsFunc(own, isTellingRed) {
		return false
	}
	isStrayRed := func(t *test) bool {
		return t.usable() && outcomes[t.ID].Status.Red() && !slices.ContainsFunc(own, func(w *witness) bool { return w.test == t })
	}
	if slices.ContainsFunc(j.units, func(u unit) bool { return slices.ContainsFunc(traced[u].tests, isStrayRed) }) {
		return true
	}
	return slices.ContainsFunc(own, func(w *witness) bool {
		_, hit := outcomes[w.ID].Hits[j.target.guard]
		status := outcomes[w.ID].Status
		expected := status == trial.Passed || (status.Red() && w.onErrorPath())
		return !expected || (!hit && !w.shared)
	})
}

func outcomesOf(result trial.Result) map[trial.TestID]trial.Outcome {
	outcomes := make(map[trial.TestID]trial.Outcome, len(result.Tests))
	for _, ran := range result.Tests {
		outcomes[ran.ID] = ran.Outcome
	}
	return outcomes
}

// hitIn merges what a guard saw anywhere in a run.
func hitIn(result trial.Result, guard int) (trial.Hit, bool) {
	all := trial.Hits{}
	for _, file := range slices.Sorted(maps.Keys(result.Shared)) {
		if hit, ok := result.Shared[file][guard]; ok {
			all.Add(guard, hit)
		}
	}
	for _, ran := range result.Tests {
		if hit, ok := ran.Hits[guard]; ok {
			all.Add(guard, hit)
		}
	}
	hit, ok := all[guard]
	return hit, ok
}

func (x *experiment) noteJob(j *job) {
	t, attempt := j.target, j.target.attempt(j.value)
	anyHit, gutted := hitIn(j.result, t.guard)
	t.noteValue(j.value, anyHit)
	outcomes, timedOut := outcomesOf(j.result), j.result.TimedOut
	witnessOf := make(map[*test]*witness, len(t.witnesses))
	for _, w := range t.witnesses {
		witnessOf[w.test] = w
	}
	for _, u := range j.units {
		attempt.ran[u] = max(attempt.ran[u], j.depth)
		attempt.loadFailure = cmp.Or(attempt.loadFailure, j.result.Broken[u.file])
		for _, ran := range x.traced[u].tests {
			outcome, w := outcomes[ran.ID], witnessOf[ran]
			if w == nil && gutted && ran.usable() && outcome.Status.Red() {
				w = x.addWitness(t, ran, trial.Hit{}, true) // it reads what another test cached
			}
			if w == nil || (w.under[j.value] != nil && w.under[j.value].caught) {
				continue
			}
			hit, own := outcome.Hits[t.guard]
			if !own {
				hit = anyHit
			}
			timedOut = timedOut || (w.usable() && outcome.Status == trial.TimedOut)
			w.under[j.value] = &observation{status: outcome.Status, message: outcome.Message, gutted: gutted, standIn: hit.StandIn, depth: j.depth}
		}
	}
	if timedOut && !t.any(func(w *witness) bool { return t.tellingRed(w, j.value) }) {
		t.noteTimeOut(j.value)
	}
}
