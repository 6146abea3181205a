package probe

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/internal/trial"
	"gutcheck/langs/catalog"
)

// addLines adds a switch for each line mutant on the changed lines of the functions.
func (p *plan) addLines(ctx context.Context, in *inputs, s *scope, functions []catalog.Definition) error {
	byFunction := map[catalog.Definition][]catalog.Mutant{}
	for _, document := range s.documents {
		if !slices.ContainsFunc(functions, func(d catalog.Definition) bool { return d.Document == document }) {
			continue
		}
		mutants, err := changedMutants(ctx, in, s, document)
		if err != nil {
			return err
		}
		if id := in.options.Mutant; id != "" {
			mutants = filter(mutants, func(m catalog.Mutant) bool { return m.ID == id })
		}
		for _, mutant := range mutants {
			if mutant.Skip == "" || in.options.Mutant != "" {
				byFunction[mutant.In] = append(byFunction[mutant.In], mutant)
			} else if slices.Contains(functions, mutant.In) {
				p.skipped = append(p.skipped, mutant)
			}
		}
	}
	var lists [][]catalog.Mutant
	for _, function := range functions {
		lists = append(lists, byFunction[function])
	}
	for _, mutant := range spread(lists, in.options.MaxMutants) {
		added := p.add(mutant.In, lineMutant)
		added.id, added.mutant = mutant.ID, &mutant
		added.tripwire = source.NewSwitch(added.guard, p.nextID(), mutant.Mutation).InfectionCheck
	}
	return nil
}

func changedMutants(ctx context.Context, in *inputs, s *scope, document *catalog.Document) ([]catalog.Mutant, error) {
	mutants, err := in.catalog.Mutants(document)
	if err != nil || s.before[document.Path] == nil || in.options.Focus.File != "" {
		return mutants, err
	}
	lines, err := in.repo.ChangedLines(ctx, in.base, document.Path)
	return filter(mutants, func(mutant catalog.Mutant) bool {
		first, _ := document.Position(mutant.Span.Start)
		last, _ := document.Position(mutant.Span.End)
		return lines.Any(first, last)
	}), err
}

// spread takes up to most items (all, for 0): the same number from each list as far as it goes, evenly spaced.
func spread[T any](lists [][]T, most int) []T {
	all := slices.Concat(lists...)
	if most == 0 || len(all) <= most {
		return all
	}
	shares := make([]int, len(lists))
	for i := 0; most > 0; i = (i + 1) % len(lists) {
		if shares[i] < len(lists[i]) {
			shares[i]++
			most--
		}
	}
	var taken []T
	for i, list := range lists {
		for n := range shares[i] {
			taken = append(taken, list[n*len(list)/shares[i]])
		}
	}
	return taken
}

func (x *experiment) lineMutant(t *target) LineMutant {
	mutant := LineMutant{
		Finding: Finding{ID: t.id}, Place: Place{File: x.shown(t.Document.Path)}, Function: t.Function.Name,
		Kind: string(t.mutant.Kind), Original: t.mutant.Original, Replacement: t.mutant.Replacement,
	}
	mutant.Line, mutant.Column = t.Document.Position(t.mutant.Span.Start)
	mutant.EndLine, mutant.EndColumn = t.Document.Position(t.mutant.Span.End)
	killers := t.where(func(w *witness) bool { return t.catches(w, source.High) })
	covering := t.where(func(w *witness) bool { return w.usable() })
	switch {
	case t.refusal != "":
		mutant.Status, mutant.Detail = MutantInvalid, t.refusal
	case len(killers) > 0:
		seen := killers[0].under[source.High]
		mutant.Status, mutant.KilledBy, mutant.KilledHow = MutantKilled, new(x.reference(killers[0].test)), "exception"
		if mutant.Detail = firstLine(x.shownText(seen.message)); seen.status == trial.Failed {
			mutant.KilledHow = "assertion"
		}
	case !t.exhausted:
		mutant.Status, mutant.Detail = MutantInconclusive, wordings[ReasonNotProbed][0]
	case t.obstacle != "":
		mutant.Status, mutant.Detail = MutantInconclusive, t.obstacleDetail
	case len(t.witnesses) == 0:
		mutant.Status, mutant.Missing = MutantUncovered, "no test runs this code"
	case t.survives(source.High) && every(covering, func(w *witness) bool { return w.green(source.High, wholeFile) }):
		mutant.Status, mutant.CoveredBy = MutantSurvived, x.references(covering)
		mutant.Inputs, mutant.Missing = x.inputsOf(t, covering), missingCase(t.mutant.Mutation, every(covering, func(w *witness) bool { return w.indifferent }))
	default:
		mutant.Status, mutant.Detail = MutantInconclusive, wordings[whyNoEvidence(&t.record)][0]
	}
	return mutant
}

func (x *experiment) skippedMutant(m catalog.Mutant) SkippedMutant {
	skipped := SkippedMutant{
		ID: m.ID, Place: Place{File: x.shown(m.In.Document.Path)}, Function: m.In.Function.Name,
		Kind: string(m.Kind), Original: m.Original, Replacement: m.Replacement, Reason: string(m.Skip),
	}
	skipped.Line, skipped.Column = m.In.Document.Position(m.Span.Start)
	return skipped
}

// inputsOf gives the calls that the tests made of the function that holds a line mutant.
func (x *experiment) inputsOf(line *target, covering []*witness) []string {
	for _, t := range x.plan.inRole(changedFunction) {
		if t.Definition == line.Definition {
			return callsSeen(t.Function.Name, t.where(func(w *witness) bool {
				return slices.ContainsFunc(covering, func(other *witness) bool { return other.test == w.test })
			}))
		}
	}
	return nil
}

// missingCase says what no test does, given that a mutant survived. Only a tripwire can show that no test has the case at all.
func missingCase(m source.Mutation, neverMet bool) string {
	oneLine := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	original, left, right := oneLine(m.Original), oneLine(m.Left), oneLine(m.Right)
	switch {
	case m.Kind == source.ComparisonMoved && neverMet:
		return fmt.Sprintf("no test has %s == %s", left, right)
	case m.Kind == source.ComparisonMoved && left != "":
		return fmt.Sprintf("no test checks a case where %s == %s", left, right)
	case m.Kind == source.LogicSwapped && left != "":
		return fmt.Sprintf("no test checks a case where just one of %s and %s is true", left, right)
	case m.Kind == source.ConditionTrue && neverMet:
		return fmt.Sprintf("no test has a case where %s is false", original)
	case m.Kind == source.ConditionFalse && neverMet:
		return fmt.Sprintf("no test has a case where %s is true", original)
	}
	return fmt.Sprintf(cmp.Or(map[source.MutationKind]string{
		source.ConditionTrue:     "no test checks a case where %s is false",
		source.ConditionFalse:    "no test checks a case where %s is true",
		source.ClauseTrue:        "no test checks a case where only %s is false",
		source.ClauseFalse:       "no test checks a case where only %s is true",
		source.ComparisonNegated: "no test checks what %s decides",
		source.ReturnReplaced:    "no test checks the returned %s",
		source.CallRemoved:       "no test checks the effect of %s",
	}[m.Kind], "no test checks a result that depends on %s"), original)
}
