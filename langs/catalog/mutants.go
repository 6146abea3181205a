package catalog

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"gutcheck/internal/source"
)

// Mutant is a line mutant, with the innermost function that holds it.
type Mutant struct {
	source.Mutation
	In Definition
	ID string
}

// Mutants lists the line mutants of a document. Skipped ones are among them, so that an id in an ignore is always found.
func (c *Catalog) Mutants(document *Document) ([]Mutant, error) {
	mutator, ok := document.Language.(source.Mutator)
	if !ok {
		return nil, nil
	}
	mutations, err := mutator.Mutations(c.Tree, document.Path, document.Content)
	if err != nil {
		return nil, fmt.Errorf("list the line mutants of %s: %w", document.Path, err)
	}
	var mutants []Mutant
	seen := map[string]int{}
	for _, mutation := range mutations {
		in := document.FunctionWhere(func(f *source.Function) bool { return holds(f.Span, mutation.Span) })
		if in.Function == nil {
			continue
		}
		key := strings.Join([]string{in.Registrar().ID(), string(mutation.Kind), unspaced(mutation.Original), unspaced(mutation.Replacement)}, "\x00")
		mutants = append(mutants, Mutant{Mutation: mutation, In: in, ID: ID(document.Path, "mutant", key, fmt.Sprint(seen[key]))})
		seen[key]++
	}
	slices.SortStableFunc(mutants, func(a, b Mutant) int { return a.Span.Start - b.Span.Start })
	return mutants, nil
}

func unspaced(text string) string { return strings.Join(strings.Fields(text), "") }

// FunctionWhere returns the innermost function that fits. Its Function is nil if none does.
func (d *Document) FunctionWhere(fits func(*source.Function) bool) Definition {
	found := Definition{Document: d}
	for i := range d.Functions {
		function := &d.Functions[i]
		if fits(function) && (found.Function == nil || length(function.Span) <= length(found.Function.Span)) {
			found.Function = function
		}
	}
	return found
}

// FunctionAt returns the innermost function that holds a line.
func (d *Document) FunctionAt(line int) Definition {
	return d.FunctionWhere(func(f *source.Function) bool { return f.Line <= line && line <= f.EndLine })
}

func holds(outer, inner source.Span) bool {
	return outer.Start <= inner.Start && inner.End <= outer.End
}

func length(span source.Span) int { return span.End - span.Start }

// Position returns the line and the column in characters, both from 1, of a byte offset.
func (d *Document) Position(offset int) (line, column int) {
	before := d.Content[:offset]
	return bytes.Count(before, []byte("\n")) + 1, utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1
}
