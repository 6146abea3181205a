package probe

import (
	"context"

	"gutcheck/internal/source"
	"gutcheck/internal/trial"
)

// canBake reports whether a function that takes no guard can have its wrong values written into it.
func canBake(t *target) bool {
	_, ok := t.Document.Language.(source.Rewriter)
	return ok && t.refusal != "" && t.Function.Doubt == ""
}

// bakeUnguarded rebuilds for each wrong value of such functions. Nothing shows there which tests reach one,
// so this can prove it and can say nothing else.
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
		for i, v := range variants {
			for _, red := range v.reds {
				outcome := v.outcome[red.ID]
				x.addWitness(t, red, trial.Hit{}, true).under[t.values()[i]] = &observation{
					status: outcome.Status, message: outcome.Message, gutted: true, depth: freshProcess, caught: true,
				}
			}
		}
	}
	return nil
}
