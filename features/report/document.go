package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"gutcheck/probe"
)

// Document is what every format renders. FromRun makes one for a probe; other commands fill in their own.
type Document struct {
	// Command names the source in titles: "gutcheck", "gutcheck lint".
	Command string
	// Summary is the one line at the top.
	Summary string
	// Checked is set when something was checked and found sound. Without it, no findings is not shown as a pass.
	Checked bool
	// Dir is the folder that paths are relative to, itself relative to the repository's root.
	Dir string
	// Findings come worst first.
	Findings []Finding
	Warnings []string
	// Sources holds the text of the files with findings, where that is known.
	Sources map[string]string

	run *probe.Report
}

// FromRun words a probe's report.
func FromRun(r probe.Report) Document {
	return Document{
		Command: "gutcheck", Summary: Summary(r), Checked: earnsTick(r),
		Dir: r.Dir, Findings: Findings(r), Warnings: r.Warnings, Sources: r.Sources, run: &r,
	}
}

// Style is how the formats for a terminal look.
type Style struct {
	Color bool
	// Width is where sentences wrap; 0 means nowhere.
	Width int
	// Dir is the probed folder as the user typed it, so that paths work from where they stand.
	Dir string
}

type format struct {
	name  string
	write func(io.Writer, Document, Style) error
}

var formats = []format{
	{"text", writeTerminal}, {"agent", writeAgent}, {"json", writeJSON}, {"markdown", writeMarkdown}, {"github", writeGitHub},
	{"sarif", writeSARIF}, {"gitlab", writeGitLab}, {"stryker", writeStryker}, {"html", writeHTML},
}

// Formats lists the names that Write takes.
func Formats() []string {
	var names []string
	for _, format := range formats {
		names = append(names, format.name)
	}
	return names
}

// Write renders a document in the named format.
func Write(w io.Writer, name string, doc Document, style Style) error {
	i := slices.Index(Formats(), name)
	if i < 0 {
		return fmt.Errorf("unknown format %q: choose from %s", name, strings.Join(Formats(), ", "))
	}
	return formats[i].write(w, doc, style)
}

// outcome is the document's first impression.
type outcome string

const (
	failed  outcome = "failed"
	mixed   outcome = "mixed"
	passed  outcome = "passed"
	neutral outcome = "neutral"
)

func (d Document) outcome() outcome {
	has := func(level Level) bool {
		return slices.ContainsFunc(d.Findings, func(f Finding) bool { return f.level() == level })
	}
	switch {
	case has(Error):
		return failed
	case has(Warning):
		return mixed
	case d.Checked:
		return passed
	}
	return neutral
}

// fromRoot gives a path as code hosts want it.
func (d Document) fromRoot(file string) string { return path.Join(d.Dir, file) }

// fingerprints gives each finding a key that is unique, and that does not change when its line moves.
func (d Document) fingerprints() []string {
	keys, seen := make([]string, len(d.Findings)), map[string]int{}
	for i, f := range d.Findings {
		key := strings.Join([]string{f.Rule.ID, d.fromRoot(f.File), cmp.Or(f.ID, f.Subject+f.Message)}, "\x00")
		keys[i] = fmt.Sprintf("%.16x", sha256.Sum256(fmt.Append(nil, key, "\x00", seen[key])))
		seen[key]++
	}
	return keys
}

// lines returns a file's lines without their ends, or nil if its text is not known.
func (d Document) lines(file string) []string {
	source, known := d.Sources[file]
	if !known {
		return nil
	}
	return strings.Split(strings.ReplaceAll(strings.TrimPrefix(source, "\ufeff"), "\r\n", "\n"), "\n")
}

// span is a range of text. Lines and columns count from 1, columns in characters, and the end is exclusive.
type span struct{ line, column, endLine, endColumn int }

// span returns a finding's own range, or else its line. The end column is 0 if the file's text is not known.
func (d Document) span(f Finding) span {
	if f.Column > 0 && f.EndColumn > 0 {
		return span{f.Line, f.Column, max(f.Line, f.EndLine), f.EndColumn}
	}
	return d.wholeLines(f.File, f.Line, f.Line)
}

func (d Document) wholeLines(file string, first, last int) span {
	whole := span{line: max(1, first), column: 1, endLine: max(1, first, last)}
	if lines := d.lines(file); whole.endLine <= len(lines) {
		whole.endColumn = len([]rune(lines[whole.endLine-1])) + 1
	}
	return whole
}
