package plan

import (
	"context"
	"slices"

	"gutcheck/internal/list"
	"gutcheck/internal/source"
	"gutcheck/langs/catalog"
)

// addLines adds a switch for each line mutant on the changed lines of the functions.
func (p *Plan) addLines(ctx context.Context, functions []catalog.Definition) error {
	byFunction := map[catalog.Definition][]catalog.Mutant{}
	for _, document := range list.Distinct(list.Map(functions, func(d catalog.Definition) *catalog.Document { return d.Document })) {
		mutants, err := p.changedMutants(ctx, document)
		if err != nil {
			return err
		}
		for _, mutant := range mutants {
			switch only := p.Settings.Mutant; {
			case mutant.ID == only || (only == "" && mutant.Skip == ""):
				byFunction[mutant.In] = append(byFunction[mutant.In], mutant)
			case only == "" && slices.Contains(functions, mutant.In):
				p.Skipped = append(p.Skipped, mutant)
			}
		}
	}
	lists := list.Map(functions, func(d catalog.Definition) []catalog.Mutant { return byFunction[d] })
	for _, mutant := range spread(lists, p.Settings.MaxMutants) {
		added := p.addGuarded(mutant.In, Line)
		added.ID, added.Edit = mutant.ID, &mutant
		added.InfectionCheck = source.NewSwitch(added.Guard, p.nextGuard(), mutant.Mutation).InfectionCheck
	}
	return nil
}

func (p *Plan) changedMutants(ctx context.Context, document *catalog.Document) ([]catalog.Mutant, error) {
	mutants, err := p.Catalog.Mutants(document)
	if err != nil || p.Before[document.Path] == nil || p.Focus.File != "" {
		return mutants, err
	}
	lines, err := p.ChangedLines(ctx, document.Path)
	return list.Filter(mutants, func(mutant catalog.Mutant) bool {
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
