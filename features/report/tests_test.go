package report_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/features/report"
	"gutcheck/probe"
)

// fixWith is the report of a fix to one proven function, with a new test of each status.
func fixWith(edit func(*probe.Report), statuses ...probe.TestStatus) probe.Report {
	r := reportOf("main", probe.Proven)
	r.Changes[0].ID, r.Changes[0].ChangePinned, r.ChangedTests = "f1", new(true), len(statuses)
	for i, status := range statuses {
		finding, test := probe.Finding{ID: string(status)}, probe.Test{Place: probe.Place{File: "a.test.js", Line: i + 1}, Name: string(status)}
		r.Tests = append(r.Tests, probe.ChangedTest{Finding: finding, Test: test, New: true, Status: status})
		switch status {
		case probe.TestHollow:
			r.Hollow = append(r.Hollow, probe.HollowTest{Finding: finding, Test: test})
		case probe.TestFailing:
			r.Failing = append(r.Failing, probe.FailingTest{Finding: finding, Test: test})
		}
	}
	edit(&r)
	r.Tally()
	return r
}

func asItIs(*probe.Report)  {}
func unpin(r *probe.Report) { r.Changes[0].ChangePinned = new(false) }

func TestTheFirstLineAnswersForTheTestsAndTheChange(t *testing.T) {
	const proven, pins = " 1 function changed since main: 1 proven.", "1 new test: 1 pins the change."
	for want, r := range map[string]probe.Report{
		"✓ " + pins + proven: fixWith(asItIs, probe.TestPins),
		"✗ 3 new tests: 1 pins the change, 1 hollow, 1 idle." + proven: fixWith(asItIs, probe.TestPins, probe.TestHollow, probe.TestIdle),
		"✓ 3 new tests: 2 pin the change, 1 skipped." + proven:         fixWith(asItIs, probe.TestPins, probe.TestPins, probe.TestSkipped),
		"! 1 new test: 1 failing." + proven:                            fixWith(asItIs, probe.TestFailing),
		"○ 1 new test: 1 unverifiable." + proven:                       fixWith(asItIs, probe.TestUnverifiable),
		"✓ No test was added or edited." + proven:                      fixWith(asItIs),
		"✓" + proven: fixWith(func(r *probe.Report) { r.Narrowed = true }),
		"! 1 new test: 1 catches wrong values." + proven + " No test pins the change to f.": fixWith(unpin, probe.TestCatches),
		"! " + pins + proven + " No test runs 2 changed lines.":                             fixWith(func(r *probe.Report) { r.Changes[0].UnrunLines = []int{3, 4} }, probe.TestPins),
		"✓ 1 edited test: 1 pins the change." + proven:                                      fixWith(func(r *probe.Report) { r.Tests[0].New = false }, probe.TestPins),
		"✓ 2 new or edited tests: 2 pin the change." + proven:                               fixWith(func(r *probe.Report) { r.Tests[0].New = false }, probe.TestPins, probe.TestPins),
		"✗ " + pins + " 1 other hollow test." + proven:                                      fixWith(func(r *probe.Report) { r.Tests = r.Tests[:1] }, probe.TestPins, probe.TestHollow),
		"○ 1 new test: 1 catches wrong values. No function changed since main.":             fixWith(func(r *probe.Report) { r.Changes = nil }, probe.TestCatches),
		"○ " + pins + proven + " The probe was cut off: run it again to carry on.":          fixWith(func(r *probe.Report) { r.Unfinished = true }, probe.TestPins),
		"✓ 1 new test: 1 unverifiable. Judging each test takes a --junit-xml report that names it." + proven: fixWith(func(r *probe.Report) {
			r.Runners, r.Tests[0].Reason = []string{"command"}, probe.ReasonNoEvidence
		}, probe.TestUnverifiable),
		"○ 1 new test: 1 ignored." + proven: fixWith(func(r *probe.Report) {
			r.Hollow[0].Settled = &probe.Settlement{Kind: probe.Ignored}
			r.Tests[0].Settled = r.Hollow[0].Settled
		}, probe.TestHollow),
	} {
		first, _, _ := strings.Cut(render(t, "text", report.FromRun(r)), "\n")
		assert.Equal(t, want, first)
	}
}

func TestUnpinnedIdleAndSkippedFailOnlyWhenAskedTo(t *testing.T) {
	kinds := map[string]probe.Report{"unpinned": fixWith(unpin), "idle": fixWith(asItIs, probe.TestIdle), "skipped": fixWith(asItIs, probe.TestSkipped)}
	for kind, r := range kinds {
		for _, failOn := range []string{"hollow", "unpinned", "idle", "skipped"} {
			fails, err := report.Fails(r, []string{failOn})
			require.NoError(t, err)
			assert.Equal(t, kind == failOn, fails, "%s under --fail-on %s", kind, failOn)
		}
	}
}

func TestAnUntestedFunctionIsUnpinnedWithoutSayingSoTwice(t *testing.T) {
	r := fixWith(func(r *probe.Report) { unpin(r); r.Changes[0].Status = probe.Untested })
	assert.Len(t, report.Findings(r), 1)
	fails, _ := report.Fails(r, []string{"unpinned"})
	assert.True(t, fails)
	r.Changes[0].Settled = &probe.Settlement{Kind: probe.Ignored}
	fails, _ = report.Fails(r, []string{"unpinned"})
	assert.False(t, fails)
}

func TestUnrunLinesAreRangesUnderTheirFunction(t *testing.T) {
	out := render(t, "text", report.FromRun(fixWith(func(r *probe.Report) { unpin(r); r.Changes[0].UnrunLines = []int{3, 4, 5, 9, 11, 12} })))
	assert.Contains(t, out, "a gap for a fix. No test runs the changed lines 3-5, 9, 11-12.\n")
	assert.Equal(t, 1, strings.Count(out, "[f1]"))
}

func TestATestThatAnotherShardAccusesIsHollowInTheMergedRows(t *testing.T) {
	first := fixWith(func(r *probe.Report) { r.Shard, r.Tests[0].ID = probe.Shard{Index: 1, Count: 2}, "hollow" }, probe.TestIdle)
	second := fixWith(func(r *probe.Report) {
		r.Shard, r.Tests, r.Hollow[0].Shape, r.Unfinished = probe.Shard{Index: 2, Count: 2}, r.Tests[1:], probe.TypeOnly, true
	}, probe.TestHollow, probe.TestPins)
	merged, err := report.Merge([]probe.Report{first, second})
	require.NoError(t, err)
	assert.Equal(t, probe.TestSummary{Tests: 2, Hollow: 1, Pins: 1}, merged.TestSummary)
	assert.EqualValues(t, probe.TypeOnly, merged.Tests[0].Reason)
	assert.True(t, merged.Unfinished)
}
