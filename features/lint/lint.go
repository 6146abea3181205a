// Package lint checks test files without running them. Its findings are advice.
package lint

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gutcheck/features/report"
	"gutcheck/internal/source"
	"gutcheck/internal/text"
	"gutcheck/langs/catalog"
	"gutcheck/probe"
)

// Options say what to check.
type Options struct {
	// Path is a folder or one file.
	Path string
	// Since, if set, keeps only the tests with a line that changed since the merge base with that ref.
	Since   string
	Exclude []string
	// Disable names rules to turn off.
	Disable []string
}

// Run checks the tests under a path.
func Run(ctx context.Context, options Options) (report.Document, error) {
	active, err := activeRules(options)
	if err != nil {
		return report.Document{}, err
	}
	files, err := findFiles(ctx, options)
	if err != nil {
		return report.Document{}, err
	}
	results := make([]fileResult, len(files.paths))
	catalog.Each(files.paths, func(i int, path string) {
		if ctx.Err() == nil {
			results[i] = checkFile(ctx, files, path, active)
		}
	})
	doc := report.Document{Command: "gutcheck lint", Dir: files.prefix, Sources: map[string]string{}}
	tests, testFiles := 0, 0
	for _, result := range results {
		if result.err != nil {
			doc.Warnings = append(doc.Warnings, result.err.Error())
		}
		if len(result.findings) > 0 {
			doc.Sources[result.findings[0].File] = result.source
		}
		doc.Findings, tests, testFiles = append(doc.Findings, result.findings...), tests+result.tests, testFiles+min(1, result.tests)
	}
	doc.Checked = tests > 0
	doc.Summary = fmt.Sprintf("%s in %s of %s.", text.Count(len(doc.Findings), "lint finding"), text.Count(tests, "test"), text.Count(testFiles, "file"))
	if tests == 0 {
		doc.Summary = "No test was found, so nothing was checked."
	}
	return doc, ctx.Err()
}

type fileResult struct {
	findings []report.Finding
	source   string
	tests    int
	err      error
}

func checkFile(ctx context.Context, files *fileSet, path string, active []rule) (result fileResult) {
	document, err := files.sources.Parse(path, files.sources.Tree.Read(path))
	if document == nil {
		return fileResult{err: err}
	}
	changed, err := files.changedLines(ctx, path)
	if err != nil {
		return fileResult{err: err}
	}
	for i := range document.Tests {
		test := &subject{files.sources, document, &document.Tests[i]}
		if !changed(test.Line, test.EndLine) {
			continue
		}
		result.tests++
		for _, r := range active {
			for _, found := range r.check(test) {
				if !test.silenced(r.ID, found.line) {
					result.findings = append(result.findings, report.Finding{
						Place: probe.Place{File: files.shown(path), Line: found.line}, Rule: r.Rule,
						Subject: test.Name, Message: found.message, Advice: r.Help,
					})
				}
			}
		}
	}
	slices.SortStableFunc(result.findings, func(a, b report.Finding) int { return cmp.Compare(a.Line, b.Line) })
	// Tests that share a helper share its findings.
	result.findings = slices.CompactFunc(result.findings, func(a, b report.Finding) bool { return a.Line == b.Line && a.Rule.ID == b.Rule.ID })
	result.source = strings.ToValidUTF8(string(document.Content), "\uFFFD")
	return result
}

// subject is the test that a rule looks at.
type subject struct {
	sources  *catalog.Catalog
	document *catalog.Document
	*source.Test
}

var silencer = regexp.MustCompile(`gutcheck:(allow-file|allow|ignore)\b(.*)`)

// silenced looks for a comment on the finding's line or the test's first, or just above either.
func (s *subject) silenced(ruleID string, line int) bool {
	return slices.ContainsFunc(s.document.Comments, func(comment source.Comment) bool {
		match := silencer.FindStringSubmatch(comment.Text)
		if match == nil {
			return false
		}
		words := strings.FieldsFunc(match[2], func(r rune) bool { return strings.ContainsRune(" \t,:", r) })
		namesARule := slices.ContainsFunc(words, func(word string) bool { return slices.Contains(Rules(), word) })
		applies := comment.EndLine + 1
		if comment.Trailing {
			applies = comment.Line
		}
		return (!namesARule || slices.Contains(words, ruleID)) && (match[1] == "allow-file" || applies == line || applies == s.Line)
	})
}
