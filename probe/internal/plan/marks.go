package plan

import (
	"cmp"
	"context"
	"slices"

	"gutcheck/internal/git"
	"gutcheck/internal/list"
	"gutcheck/internal/source"
	"gutcheck/langs/catalog"
	"gutcheck/probe/internal/oracle"
)

// addMarks asks which changed lines run, which functions catch an error, and which doubtful assertions run.
func (p *Plan) addMarks(ctx context.Context) error {
	p.assertions = map[catalog.Written][]*Target{}
	for _, test := range p.OwnTests() {
		p.markAssertions(test)
	}
	byDocument := list.Group(p.InRole(Changed, Called), func(t *Target) *catalog.Document { return t.Document })
	lines, errs := make([]git.Lines, len(byDocument)), make([]error, len(byDocument))
	catalog.Each(byDocument, func(i int, functions []*Target) {
		if path := functions[0].Document.Path; functions[0].Role == Changed && p.Before[path] != nil && len(p.blocks(functions[0].Document)) > 0 {
			lines[i], errs[i] = p.ChangedLines(ctx, path)
		}
	})
	for i, functions := range byDocument {
		p.markFunctions(functions, lines[i])
	}
	return cmp.Or(errs...)
}

func (p *Plan) blocks(document *catalog.Document) []source.Block {
	type blocksKey struct{ *catalog.Document }
	return source.Cached(p.Catalog.Tree, blocksKey{document}, func() []source.Block {
		if marker, ok := document.Language.(source.Marker); ok {
			return marker.Blocks(p.Catalog.Tree, document.Path, document.Content)
		}
		return nil
	})
}

// markFunctions marks the blocks of one file's functions. With no changed lines given, all of its lines are new.
func (p *Plan) markFunctions(functions []*Target, changed git.Lines) {
	document := functions[0].Document
	if !slices.ContainsFunc(functions, func(t *Target) bool { return t.Role == Changed && p.Base != "" }) && !p.lackAssertions {
		return
	}
	blocks, starts := p.blocks(document), lineStarts(document.Content)
	lines := make([][]int, len(blocks))
	for i, block := range blocks {
		lines[i] = linesOf(block, starts)
	}
	for i, block := range blocks {
		start := block.Spans[0].Start
		in := document.FunctionWhere(func(f *source.Function) bool { return f.Span.Start <= start && start < f.Span.End })
		at := slices.IndexFunc(functions, func(t *Target) bool { return t.Definition == in })
		if at < 0 || in.Function.Doubt != "" {
			continue
		}
		own := list.Filter(lines[i], func(line int) bool {
			// A statement's span takes in its callbacks, whose lines are their own.
			isOwn := line == lines[i][0] || source.BlockAt(blocks, firstCode(document.Content, starts[line-1])) == i
			return functions[at].Role == Changed && p.Base != "" && (changed == nil || changed[line]) && isOwn
		})
		if len(own) > 0 || (block.Handler && p.lackAssertions) {
			mark := p.addGuarded(in, Mark)
			mark.Block, mark.Lines = block, own
		}
	}
}

func lineStarts(content []byte) []int {
	starts := []int{0}
	for i, c := range content {
		if c == '\n' {
			starts = append(starts, i+1)
		}
	}
	return starts
}

func firstCode(content []byte, offset int) int {
	for offset < len(content) && (content[offset] == ' ' || content[offset] == '\t') {
		offset++
	}
	return offset
}

func linesOf(block source.Block, starts []int) []int {
	lineAt := func(offset int) int { line, _ := slices.BinarySearch(starts, offset+1); return line }
	var lines []int
	for _, span := range block.Spans {
		for line := lineAt(span.Start); line <= lineAt(span.End-1); line++ {
			lines = append(lines, line)
		}
	}
	return slices.Compact(lines)
}

// markAssertions marks the blocks of a test's assertions, if it may pass with none of them run.
func (p *Plan) markAssertions(test catalog.Written) {
	offsets := oracle.DoubtfulAssertions(p.Catalog, test)
	if len(offsets) == 0 {
		return
	}
	blocks := p.blocks(test.Document)
	positions := list.Distinct(list.Map(offsets, func(offset int) int { return source.BlockAt(blocks, offset) }))
	if slices.Contains(positions, -1) {
		return
	}
	for _, i := range positions {
		known := slices.IndexFunc(p.Targets, func(t *Target) bool {
			return t.Role == Mark && t.Document == test.Document && t.Span() == blocks[i].Spans[0]
		})
		if known < 0 { // a helper's block may serve several tests
			mark := p.addGuarded(catalog.Definition{Document: test.Document, Function: &source.Function{}}, Mark)
			mark.Block, known = blocks[i], mark.Index
		}
		p.assertions[test] = append(p.assertions[test], p.Targets[known])
	}
}

// Assertions lists the marks that stand before all of a test's assertions, or none.
func (p *Plan) Assertions(test catalog.Written) []*Target { return p.assertions[test] }
