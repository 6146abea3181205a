package probe

import (
	"context"
	"slices"

	"gutcheck/internal/source"
)

const (
	firstWave  = 3 // test files for each function
	waveGrowth = 4
)

// prove traces ever more test files for the targets that are not yet caught, and guts them in the tests found.
func (x *experiment) prove(ctx context.Context, targets []*target) error {
	for _, t := range targets {
		if t.refusal != "" {
			t.hinder(ReasonNoGuard, t.refusal)
		}
	}
	targets = filter(targets, func(t *target) bool { return t.refusal == "" })
	if err := x.gutInSeries(ctx, targets); err != nil {
		return err
	}
	for count := firstWave; ; count = min(count*waveGrowth, len(x.catalog.Tree.Paths)) {
		wave, searching, err := x.nextWave(ctx, targets, count)
		if err != nil {
			return err
		}
		if err := x.trace(ctx, wave); err != nil {
			return err
		}
		if err := x.gutInSeries(ctx, targets); err != nil {
			return err
		}
		// While untraced tests may still give a quick proof, whole files wait unless they hold untried tests.
		if err := x.gutWholeFiles(ctx, filter(targets, func(t *target) bool { return !searching[t] || t.hasUntried() })); err != nil {
			return err
		}
		for _, t := range targets {
			t.exhausted = !searching[t]
		}
		if len(wave) == 0 {
			return nil
		}
	}
}

// nextWave returns the next files to trace, and the targets that they are for.
func (x *experiment) nextWave(ctx context.Context, targets []*target, count int) (wave []unit, searching map[*target]bool, err error) {
	searching = map[*target]bool{}
	for _, t := range filter(targets, func(t *target) bool { return len(t.open()) > 0 || len(t.values())+len(t.witnesses) == 0 }) {
		more, err := x.widen(ctx, t, count)
		if err != nil {
			return nil, nil, err
		}
		wave, searching[t] = append(wave, more...), len(more) > 0
	}
	return wave, searching, nil
}

func (r *record) hasUntried() bool {
	return slices.ContainsFunc(r.open(), func(value source.Value) bool {
		return r.any(func(w *witness) bool { return w.usable() && !w.indifferent && w.under[value] == nil })
	})
}
