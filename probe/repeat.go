package probe

import (
	"context"
	"slices"

	"gutcheck/internal/source"
	"gutcheck/internal/trial"
)

// repeatReds settles every red of the targets' open values: it becomes a catch, or turns out not to be the mutant's doing.
func (x *experiment) repeatReds(ctx context.Context, targets []*target) error {
	var reruns []rerun
	for _, t := range targets {
		reruns = append(reruns, x.repeatsFor(t)...)
	}
	if err := x.runSeries(ctx, reruns); err != nil {
		return err
	}
	for _, t := range targets {
		for _, value := range t.values() {
			for !t.caught(value) {
				leads := t.where(func(w *witness) bool { return t.tellingRed(w, value) && w.under[value].depth >= wholeFile })
				if len(leads) == 0 {
					break
				}
				if err := x.repeatInFile(ctx, t, value, leads[0].unit); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// repeatInFile runs one file, with nothing beside it, under a value, with no mutant, and under the value again.
func (x *experiment) repeatInFile(ctx context.Context, t *target, value source.Value, u unit) error {
	leads := func() []*witness {
		return t.where(func(w *witness) bool { return w.unit == u && t.tellingRed(w, value) })
	}
	j := &job{target: t, value: value, units: []unit{u}, depth: leads()[0].under[value].depth}
	if err := x.runAlone(ctx, j); err != nil {
		return err
	}
	x.noteJob(j)
	rounds := 1
	if slices.ContainsFunc(leads(), func(w *witness) bool { return w.noSeries && !signature.MatchString(w.under[value].message) }) {
		rounds = 3 // it has wavered before
	}
	for range rounds {
		if len(leads()) == 0 {
			return nil
		}
		if err := x.control(ctx, u, leads()); err != nil {
			return err
		}
		if len(leads()) == 0 {
			return nil
		}
		if err := x.runAlone(ctx, j); err != nil {
			return err
		}
		outcomes := outcomesOf(j.result)
		for _, w := range leads() {
			w.unstable = !outcomes[w.ID].Status.Red()
		}
	}
	for _, w := range leads() {
		w.under[value].caught = true
	}
	return nil
}

// control runs a file with no mutant, and marks those of the tests that do not pass as unstable.
// If they pass after the files that come before theirs, those files are run with it from now on.
func (x *experiment) control(ctx context.Context, u unit, tests []*witness) error {
	if err := x.repair(ctx); err != nil {
		return err
	}
	units, file := []unit{u}, x.traced[u]
	result, err := x.runUnits(ctx, units, trial.Run{Alone: true, Limit: x.limit(units)})
	if err != nil {
		return err
	}
	outcomes := outcomesOf(result)
	failed := filter(tests, func(w *witness) bool { return outcomes[w.ID].Status != trial.Passed })
	if len(failed) > 0 && file.companions == nil && len(u.predecessors()) > 0 {
		file.companions = u.predecessors()
		x.forgetRuns(u)
		return nil
	}
	for _, w := range failed {
		w.unstable = true
	}
	return nil
}

// forgetRuns drops what a file showed under mutants, catches aside, so that it is run again.
func (x *experiment) forgetRuns(u unit) {
	for _, t := range x.plan.targets {
		for value, attempt := range t.attempts {
			delete(attempt.ran, u)
			for _, w := range t.witnesses {
				if seen := w.under[value]; w.unit == u && seen != nil && !seen.caught {
					delete(w.under, value)
				}
			}
		}
	}
}
