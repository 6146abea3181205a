package catalog

import (
	"bytes"
	"slices"
	"strings"

	"gutcheck/internal/source"
)

// Lines returns the text from one line to another, both counted from 1.
func (d *Document) Lines(from, to int) string {
	return d.linesWhere(func(line int) bool { return from <= line && line <= to })
}

// AroundTests returns the text that stands outside every test: imports, helpers and set-up.
func (d *Document) AroundTests() string {
	return d.linesWhere(func(line int) bool {
		return !slices.ContainsFunc(d.Tests, func(test source.Test) bool { return test.Line <= line && line <= test.EndLine })
	})
}

func (d *Document) linesWhere(keep func(line int) bool) string {
	var kept strings.Builder
	number := 0
	for line := range bytes.Lines(d.Content) {
		if number++; keep(number) {
			kept.Write(line)
		}
	}
	return kept.String()
}

// Text returns the test's own lines.
func (w Written) Text() string { return w.Document.Lines(w.Test.Line, w.Test.EndLine) }
