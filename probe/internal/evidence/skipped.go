package evidence

import (
	"regexp"
	"slices"

	"gutcheck/internal/trial"
	"gutcheck/langs/catalog"
	"gutcheck/probe/internal/oracle"
)

// noteSkip keeps a test that the runner skipped. One that its source switches off runs nowhere, so it tests nothing.
func (l *Log) noteSkip(file *File, results []trial.TestResult, index int) {
	ran, written := results[index], l.Plan.Catalog.Match(results, index)
	l.skipped[written] = true
	if (written.Test == nil || !written.Test.Disabled) && !slices.ContainsFunc(file.skips, func(t *Test) bool { return t.ID == ran.ID }) {
		file.skips = append(file.skips, &Test{TestResult: ran, File: file, Written: written})
	}
}

// SkippedTests lists the tests that skipped themselves here, and that would most likely have run the function.
func (t *Target) SkippedTests() []*Test {
	var found []*Test
	for _, file := range t.log.Files() {
		for _, test := range file.skips {
			if t.log.testByID[test.ID] == nil && t.isAimOf(test) {
				found = append(found, test)
			}
		}
	}
	return found
}

func (t *Target) isAimOf(test *Test) bool {
	p, written := t.log.Plan, test.Written
	if _, reached := test.Hits[t.Guard]; reached {
		return true
	}
	if written.Test == nil || written.Test.Body == nil {
		return written.Document != nil && p.Names(written.Document.Path, t.Definition)
	}
	if !p.Loads(written.Document.Path, t.Document.Path) && !p.Names(written.Document.Path, t.Definition) {
		return false
	}
	name := regexp.MustCompile(`(^|\W)` + regexp.QuoteMeta(t.Function.Name) + `\W`)
	return oracle.IsSubject(p.Catalog, written, test.TestResult, t.Function) ||
		slices.ContainsFunc(oracle.Callees(p.Catalog, written), func(callee catalog.Definition) bool {
			span := callee.Function.Span
			return callee == t.Definition || (callee.Function.Name != t.Function.Name && name.Match(callee.Document.Content[span.Start:span.End]))
		})
}
