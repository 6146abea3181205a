package probe

import (
	"context"
	"slices"

	"gutcheck/internal/source"
	"gutcheck/internal/trial"
)

// canBake reports whether a function that takes no guard can have its wrong values written into it.
func canBake(t *target) bool {
	_, ok := t.Document.Language.(source.Rewriter)
	return ok && t.refusal != "" && t.Function.Doubt == ""
}

// bakeUnguarded rebuilds for each wrong value of such functions. Nothing shows there which tests reach one,
// so only a red is evidence.
func (x *experiment) bakeUnguarded(ctx context.Context) error {
	for _, t := range filter(x.plan.inRole(changedFunction), canBake) {
		var variants []*variant
		for _, value := range t.values() {
			gutted, text, ok := t.Document.Language.(source.Rewriter).Gut(x.catalog.Tree, t.Document.Path, t.Document.Content, *t.Function, value)
			if ok && t.pending != nil {
				variants = append(variants, &variant{overlay: map[string][]byte{t.Document.Path: gutted}, units: t.pending.near})
				t.attempt(value).text = text
			}
		}
		if len(variants) < len(t.values()) {
			continue
		}
		if err := x.tryVariants(ctx, variants); err != nil {
			return err
		}
		x.noteBaked(t, variants)
	}
	return nil
}

// noteBaked makes a witness of each test that went red: that shows it reaches the function, under every value.
func (x *experiment) noteBaked(t *target, variants []*variant) {
	for _, reaching := range filter(x.tests, func(candidate *test) bool {
		return slices.ContainsFunc(variants, func(v *variant) bool { return slices.Contains(v.reds, candidate) })
	}) {
		w := x.addWitness(t, reaching, trial.Hit{}, true)
		for i, v := range variants {
			outcome, caught := v.outcome[reaching.ID], slices.Contains(v.reds, reaching)
			w.under[t.values()[i]] = &observation{status: outcome.Status, message: outcome.Message, gutted: true, depth: freshProcess, caught: caught}
		}
		t.exhausted = true
	}
}
