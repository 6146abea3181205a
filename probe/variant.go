package probe

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gutcheck/internal/trial"
)

// variant is a version of the project that no switch can give, so the copy is rewritten and rebuilt for it.
type variant struct {
	overlay map[string][]byte
	units   []unit
	// fair, if set, says whether a red is the variant's own doing.
	fair func(trial.Outcome) bool

	// failure is the text of a build or load failure.
	failure string
	// broken holds the units that did not build or load.
	broken map[unit]bool
	// reds are the tests that failed under it every time, and passed between.
	reds    []*test
	outcome map[trial.TestID]trial.Outcome
}

// tryVariants runs each variant, then the unmutated project, then again each variant under which a test failed.
func (x *experiment) tryVariants(ctx context.Context, variants []*variant) error {
	control := &variant{}
	for i, v := range variants {
		x.stage = fmt.Sprintf("rebuild %d of %d: ", i+1, len(variants))
		for _, u := range v.units {
			v.reds = append(v.reds, filter(x.traced[u].tests, (*test).usable)...)
		}
		if err := x.runVariant(ctx, v); err != nil {
			return err
		}
		v.narrowToReds()
		control.units = append(control.units, filter(v.units, func(u unit) bool { return len(v.reds) > 0 && !slices.Contains(control.units, u) })...)
	}
	if x.stage = ""; len(control.units) == 0 {
		return nil
	}
	if err := x.runVariant(ctx, control); err != nil {
		return err
	}
	for _, v := range filter(variants, func(v *variant) bool { return len(v.reds) > 0 }) {
		for _, t := range v.reds {
			t.unstable = t.unstable || control.outcome[t.ID].Status != trial.Passed
		}
		if err := x.runVariant(ctx, v); err != nil {
			return err
		}
		v.narrowToReds()
	}
	return nil
}

func (v *variant) narrowToReds() {
	v.reds = filter(v.reds, func(t *test) bool {
		outcome := v.outcome[t.ID]
		return t.usable() && outcome.Status.Red() && (v.fair == nil || v.fair(outcome))
	})
}

// allGreen reports whether the tests, of which there must be some, all passed under the variant.
func (v *variant) allGreen(tests []*test) bool {
	return len(tests) > 0 && every(tests, func(t *test) bool { return v.outcome[t.ID].Status == trial.Passed })
}

func (x *experiment) runVariant(ctx context.Context, v *variant) error {
	v.outcome, v.broken = map[trial.TestID]trial.Outcome{}, map[unit]bool{}
	err := x.load(ctx, v.overlay)
	for _, group := range byProject(v.units) {
		if err != nil {
			break
		}
		var result trial.Result
		result, err = x.runReloaded(ctx, group, trial.Run{Alone: true, Limit: x.limit(group)})
		for _, ran := range result.Tests {
			v.outcome[ran.ID] = ran.Outcome
		}
		for _, u := range group {
			message, broken := result.Broken[u.file]
			if v.broken[u] = broken; broken && x.traced[u].broken == "" {
				v.failure = message
			}
		}
	}
	if failure, isBuild := errors.AsType[*trial.BuildError](err); isBuild {
		v.failure = failure.Output
		for _, u := range v.units {
			v.broken[u] = v.broken[u] || u.project.session == nil
		}
		return nil
	}
	return err
}

// reachingUnits lists the files whose passing tests reach the targets.
func reachingUnits(targets ...*target) []unit {
	var units []unit
	for _, t := range targets {
		for _, w := range t.witnesses {
			if w.usable() && !slices.Contains(units, w.unit) {
				units = append(units, w.unit)
			}
		}
	}
	return units
}
