package conformance

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"gutcheck/internal/list"
	"gutcheck/probe"
)

// isNamed reports whether a header line that starts FILE 'NAME' is about a test.
func isNamed(test probe.Test, line []string) bool {
	return test.File == line[0] && strings.Contains(test.Name, line[1])
}

func statuses(rows []probe.ChangedTest, line []string) []string {
	named := list.Filter(rows, func(row probe.ChangedTest) bool { return isNamed(row.Test, line) })
	return list.Map(named, func(row probe.ChangedTest) string { return string(row.Status) })
}

func anyOf(found []string, wanted string) bool {
	return slices.ContainsFunc(found, func(one string) bool { return slices.Contains(strings.Split(wanted, "|"), one) })
}

func checkTestRows(t *testing.T, expected []string, rows []probe.ChangedTest) {
	t.Helper()
	for _, line := range expected {
		found := statuses(rows, words(line))
		assert.True(t, anyOf(found, words(line)[2]), "test: %s, but found %v", line, found)
	}
}

// checkWorthless wants a row for the test, and either that row or a function's to show the gap.
func checkWorthless(t *testing.T, expected []string, report probe.Report) {
	t.Helper()
	gap := slices.ContainsFunc(report.Changes, func(row probe.Change) bool { return row.Unpinned() || row.Status == probe.OneSided })
	for _, line := range expected {
		found := statuses(report.Tests, words(line))
		assert.True(t, anyOf(found, "hollow|idle|skipped") || len(found) > 0 && gap, "worthless: %s, but found %v and no gap", line, found)
	}
}

// checkChanges holds one field of a function's row to lines of the form FILE FN VALUE.
func checkChanges(t *testing.T, expected []string, rows []probe.Change, field func(probe.Change) string) {
	t.Helper()
	for _, line := range expected {
		want := words(line)
		found := list.Map(list.Filter(rows, func(row probe.Change) bool { return row.File == want[0] && row.Function == want[1] }), field)
		assert.True(t, anyOf(strings.Fields(strings.Join(found, " ")), strings.Join(want[2:], ",")), "%s, but found %v", line, found)
	}
}

func pinned(row probe.Change) string {
	switch {
	case row.ChangePinned == nil:
		return "unknown"
	case *row.ChangePinned:
		return "yes"
	}
	return withContrast("no", row.Contrast)
}

// withContrast gives the words that a row answers to.
func withContrast(status string, contrast probe.Contrast) string {
	if contrast.Difference != nil {
		return status + " differs"
	}
	return status + " " + status + "-alike"
}

// checkMutantRows holds the line mutants to lines of the form FILE LINE KIND STATUS.
func checkMutantRows(t *testing.T, expected []string, rows []probe.LineMutant) {
	t.Helper()
	for _, line := range expected {
		want := words(line)
		var found []string
		for _, row := range rows {
			if row.File == want[0] && strconv.Itoa(row.Line) == want[1] && row.Kind == want[2] {
				found = append(found, strings.Fields(withContrast(string(row.Status), row.Contrast))...)
			}
		}
		assert.True(t, anyOf(found, want[3]), "mutant: %s, but found %v", line, found)
	}
}

func unrun(row probe.Change) string {
	return cmp.Or(strings.Join(list.Map(row.UnrunLines, strconv.Itoa), ","), "none")
}
