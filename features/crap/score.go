package crap

import (
	"bytes"
	"regexp"

	"gutcheck/internal/coverage"
	"gutcheck/internal/source"
)

func (m *measurement) score(file *sourceFile, threshold float64) []Score {
	covered := m.covered[file.Path]
	if covered == nil {
		covered = coverage.NewFile()
	}
	layout := newLayout(file)
	if layout.isShorterThan(covered) {
		m.warn("the coverage has lines past the end of %s: export it again", m.shown(file.Path))
	}
	var scores []Score
	for _, function := range file.scored {
		count := layout.count(function, covered)
		score := Score{
			File: m.shown(file.Path), Line: function.Line, Fn: function.Qualified,
			Complexity: function.Complexity, NeverLoaded: count.Total == 0,
		}
		if !score.NeverLoaded {
			score.Coverage = share(count)
		}
		complexity, missed := float64(function.Complexity), 1-score.Coverage
		score.Crap = complexity*complexity*missed*missed*missed + complexity
		switch {
		case complexity > threshold:
			score.Advice = Split
		case score.Crap > threshold+noise:
			score.Advice = Test
		}
		scores = append(scores, score)
	}
	return scores
}

// layout says to which function each part of a file belongs.
type layout struct {
	*sourceFile
	// lines and starts, their offsets, are indexed from 1.
	lines  [][]byte
	starts []int
	// commented holds the lines that have nothing but comment.
	commented map[int]bool
}

func newLayout(file *sourceFile) layout {
	l := layout{sourceFile: file, lines: [][]byte{nil}, starts: []int{0}, commented: map[int]bool{}}
	offset := 0
	for line := range bytes.Lines(file.content) {
		l.lines, l.starts = append(l.lines, line), append(l.starts, offset)
		offset += len(line)
	}
	for _, comment := range file.Comments {
		for line := comment.Line; line <= min(comment.EndLine, len(l.lines)-1); line++ {
			l.commented[line] = (line > comment.Line || !comment.Trailing) && !codeAfterComment.Match(l.lines[line])
		}
	}
	return l
}

func (l layout) isShorterThan(covered *coverage.File) bool {
	last := 0
	for line := range covered.Lines {
		last = max(last, line)
	}
	for start := range covered.Blocks {
		last = max(last, start.Line)
	}
	return last > len(l.lines) // some tools count the empty line after the last line end
}

var (
	codeAfterComment = regexp.MustCompile(`\*/\s*\S`)
	// punctuation matches a line that does nothing by itself. Tools disagree on whether it counts, and on whether it ran.
	punctuation = regexp.MustCompile(`^[\s{}()\[\];,]*(else)?[\s{]*(//.*\s*)?$`)
)

// count is a function's own coverage. Its Total is 0 if the report has nothing on the function.
func (l layout) count(function *source.Function, covered *coverage.File) coverage.Count {
	nested := l.nestedIn(function)
	if blocks := l.countBlocks(function, nested, covered); blocks.Total > 0 {
		return blocks
	}
	var body, all coverage.Count
	for line := function.Line; line <= min(function.EndLine, len(l.lines)-1); line++ {
		ran, counts := covered.Lines[line]
		if !counts {
			continue
		}
		all = all.Plus(coverage.CountOf(1, ran))
		// The declaration's line runs when the file is loaded.
		if line > function.Line && !l.commented[line] && !punctuation.Match(l.lines[line]) && !anyHasLine(nested, line) {
			body = body.Plus(coverage.CountOf(1, ran))
		}
	}
	entered, known := covered.Entered[function.Line]
	switch {
	case known && (!entered || body.Total == 0):
		return coverage.CountOf(1, entered)
	case body.Total > 0:
		return body
	}
	return coverage.CountOf(min(1, all.Total), all.Covered == all.Total)
}

func (l layout) nestedIn(outer *source.Function) (nested []*source.Function) {
	for i := range l.Functions {
		if inner := &l.Functions[i]; inner.Span != outer.Span && outer.Span.Start <= inner.Span.Start && inner.Span.End <= outer.Span.End {
			nested = append(nested, inner)
		}
	}
	return nested
}

func anyHasLine(functions []*source.Function, line int) bool {
	for _, function := range functions {
		if function.Line <= line && line <= function.EndLine {
			return true
		}
	}
	return false
}

func (l layout) countBlocks(function *source.Function, nested []*source.Function, covered *coverage.File) (total coverage.Count) {
	for start, count := range covered.Blocks {
		own := l.holds(function, start)
		for i := 0; own && i < len(nested); i++ {
			// A statement may start with the function that it names.
			own = !l.holds(nested[i], start) || start.Column > 0 && l.offset(start) == nested[i].Span.Start
		}
		if own {
			total = total.Plus(count)
		}
	}
	return total
}

func (l layout) offset(place coverage.Place) int { return l.starts[place.Line] + place.Column - 1 }

func (l layout) holds(function *source.Function, place coverage.Place) bool {
	if place.Line < max(1, function.Line) || place.Line > min(function.EndLine, len(l.starts)-1) {
		return false
	}
	return place.Column == 0 || function.Span.Start <= l.offset(place) && l.offset(place) < function.Span.End
}
