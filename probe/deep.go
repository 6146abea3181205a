package probe

import (
	"context"
	"regexp"
	"slices"

	"gutcheck/internal/source"
	"gutcheck/internal/trial"
	"gutcheck/langs/catalog"
)

// misfit matches the exceptions of an old body that no longer fits the code around it.
var misfit = regexp.MustCompile(`ReferenceError|NameError|ImportError|AttributeError|is not a function|is not a constructor|` +
	`unexpected keyword argument|positional argument`)

// tryOldBodies puts each edited function back as it was at the base, to see whether any test pins the edit.
func (x *experiment) tryOldBodies(ctx context.Context) error {
	if !x.options.Deep {
		return nil
	}
	var targets []*target
	var variants []*variant
	for _, t := range x.plan.inRole(changedFunction) {
		content := x.withOldBody(t)
		if content == nil || t.refusal != "" || t.obstacle != "" {
			continue
		}
		if len(t.witnesses) == 0 {
			t.pinned = new(false)
		} else if units := reachingUnits(t); len(units) > 0 {
			targets = append(targets, t)
			variants = append(variants, &variant{
				overlay: map[string][]byte{t.Document.Path: content}, units: units,
				fair: func(o trial.Outcome) bool { return o.Status == trial.Failed || !misfit.MatchString(o.Message) },
			})
		}
	}
	if err := x.tryVariants(ctx, variants); err != nil {
		return err
	}
	for i, t := range targets {
		var reaching []*test
		for _, w := range t.where(func(w *witness) bool { return w.usable() }) {
			reaching = append(reaching, w.test)
		}
		if v := variants[i]; len(v.reds) > 0 {
			t.pinned, t.pinNote = new(true), "With its old body back, \""+v.reds[0].Name+"\" fails."
		} else if v.allGreen(reaching) {
			t.pinned = new(false)
		} else {
			t.pinNote = "Its old body no longer fits the code around it, so whether a test pins the change is not known."
		}
	}
	return nil
}

// withOldBody returns the target's file with the base's version of the function in it, or nil for a new function.
func (x *experiment) withOldBody(t *target) []byte {
	before := x.scope.before[t.Document.Path]
	if before == nil {
		return nil
	}
	// Of namesakes, it is the one in the same position among those that were edited.
	edited := func(own, other *catalog.Document) []source.Function {
		return filter(own.Functions, func(f source.Function) bool {
			return f.Qualified == t.Function.Qualified &&
				!slices.ContainsFunc(other.Functions, func(g source.Function) bool { return g.Qualified == f.Qualified && g.Digest == f.Digest })
		})
	}
	old, current := edited(before, t.Document), edited(t.Document, before)
	i := slices.IndexFunc(current, func(f source.Function) bool { return f.Span == t.Function.Span })
	if len(old) != len(current) || i < 0 {
		return nil
	}
	content, span := t.Document.Content, t.Function.Span
	spliced := slices.Concat(content[:span.Start], before.Content[old[i].Span.Start:old[i].Span.End], content[span.End:])
	if refitter, ok := t.Document.Language.(source.Refitter); ok {
		return refitter.Refit(x.catalog.Tree, t.Document.Path, spliced, before.Content)
	}
	return spliced
}

func (x *experiment) addAdvisories(t *target, row *Change) {
	if row.ChangePinned = t.pinned; t.pinNote != "" {
		row.Evidence.Notes = append(row.Evidence.Notes, t.pinNote)
	}
	for _, stub := range x.plan.inRole(identityStub) {
		if stub.guard == t.guard && (stub.caught(source.Identity) || stub.survives(source.Identity)) {
			row.IdentitySurvives = new(stub.survives(source.Identity))
		}
	}
}
