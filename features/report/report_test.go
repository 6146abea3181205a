package report_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/features/report"
	"gutcheck/internal/golden"
	"gutcheck/probe"
)

// saved returns a version-1 report with most kinds of finding. Every later gutcheck must read that file as it stands.
func saved(t *testing.T) probe.Report {
	t.Helper()
	return savedAs(t, "report-v1.json")
}

func savedAs(t *testing.T, name string) probe.Report {
	t.Helper()
	content, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	r, err := report.Parse(content)
	require.NoError(t, err)
	return r
}

func render(t *testing.T, format string, doc report.Document) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, report.Write(&out, format, doc, report.Style{}))
	return out.String()
}

func lintDocument() report.Document {
	rule := report.Rule{ID: "only-left-in", Summary: "A focused test skips the others.", Help: "Remove .only.", Level: report.Warning}
	finding := report.Finding{Place: probe.Place{File: "a b.test.js", Line: 2}, Rule: rule, Message: "test.only skips the rest"}
	return report.Document{Command: "gutcheck lint", Summary: "2 findings.", Dir: "web", Findings: []report.Finding{finding, finding}}
}

func TestGoldenFormats(t *testing.T) {
	for prefix, r := range map[string]probe.Report{"": saved(t), "tests-": savedAs(t, "report-tests.json")} {
		for _, format := range []string{"text", "agent", "markdown", "github", "gitlab"} {
			golden.Assert(t, prefix+format+".golden", render(t, format, report.FromRun(r)))
		}
		var receipts strings.Builder
		require.NoError(t, report.Explain(&receipts, r, report.Style{}))
		golden.Assert(t, prefix+"explain.golden", receipts.String())
	}
}

func TestASavedReportKeepsEveryField(t *testing.T) {
	content, err := os.ReadFile("testdata/report-v1.json")
	require.NoError(t, err)
	var then, now any
	require.NoError(t, json.Unmarshal(content, &then))
	require.NoError(t, json.Unmarshal([]byte(render(t, "json", report.FromRun(saved(t)))), &now))
	assert.Equal(t, then, fieldsOf(now, then))
}

// fieldsOf leaves out of a JSON object the fields that an earlier one lacks.
func fieldsOf(now, then any) any {
	object, isObject := now.(map[string]any)
	earlier, wasObject := then.(map[string]any)
	if !isObject || !wasObject {
		return now
	}
	kept := map[string]any{}
	for name, value := range earlier {
		if today, has := object[name]; has {
			kept[name] = fieldsOf(today, value)
		}
	}
	return kept
}

func TestAPlainListRendersInEveryFormat(t *testing.T) {
	for _, format := range report.Formats() {
		out := render(t, format, lintDocument())
		assert.Contains(t, out, "test.only skips the rest", format)
		assert.Regexp(t, "(?i)only.left.in", out, format)
		assert.Regexp(t, "a( |%20)b.test.js", out, format)
	}
	assert.ErrorContains(t, report.Write(&strings.Builder{}, "xml", lintDocument(), report.Style{}), "choose from text,")
}

func reportOf(since string, statuses ...probe.Status) probe.Report {
	r := probe.Report{Since: since, ChangedTests: min(1, len(statuses))}
	for _, status := range statuses {
		change := probe.Change{Status: status, Function: "f"}
		if status != probe.Untested && status != probe.Unverifiable {
			change.Evidence.Values = []probe.WrongValue{{}}
		}
		r.Changes = append(r.Changes, change)
	}
	r.Tally()
	return r
}

func TestOnlyProofReadsAsAPass(t *testing.T) {
	for want, r := range map[string]probe.Report{
		"✓ 1 function: 1 proven.":                                                   reportOf("", probe.Proven),
		"! 2 functions changed since main: 1 proven, 1 untested.":                   reportOf("main", probe.Proven, probe.Untested),
		"○ 2 functions: 1 proven, 1 unverifiable.":                                  reportOf("", probe.Proven, probe.Unverifiable),
		"✗ 1 function changed since aaaaaaa: 1 hollow.":                             reportOf(strings.Repeat("a", 40), probe.Hollow),
		"○ Nothing could be probed. 1 function changed since main: 1 unverifiable.": reportOf("main", probe.Unverifiable),
		"○ Nothing could be probed: no function was found.":                         reportOf(""),
		"○ Nothing changed in the code since main, so nothing was checked.":         reportOf("main"),
		"○ No function or test changed since main, so nothing was checked.":         {Since: "main", ChangedFiles: 1},
		"○ 2 tests and no function changed since main.":                             {Since: "main", ChangedFiles: 1, ChangedTests: 2},
		"○ No function falls in this shard. This is shard 2 of 3.":                  {Shard: probe.Shard{Index: 2, Count: 3}},
	} {
		first, _, _ := strings.Cut(render(t, "text", report.FromRun(r)), "\n")
		assert.Equal(t, want, first)
	}
}

func TestWhatFailsARun(t *testing.T) {
	hollow := func(settled *probe.Settlement) probe.Report {
		return probe.Report{Hollow: []probe.HollowTest{{Finding: probe.Finding{Settled: settled}}}}
	}
	mutants := func(failing []probe.FailingTest, statuses ...probe.MutantStatus) probe.Report {
		r := probe.Report{Failing: failing}
		for _, status := range statuses {
			r.Mutants = append(r.Mutants, probe.LineMutant{Status: status})
		}
		r.Tally()
		return r
	}
	capped := reportOf("", probe.Unverifiable)
	capped.Changes[0].Evidence.Reason = probe.ReasonNotProbed
	red := []probe.FailingTest{{Test: probe.Test{Name: "rounds"}}}
	for name, c := range map[string]struct {
		report probe.Report
		failOn string
		fails  bool
		err    string
	}{
		"hollow test":       {report: hollow(nil), fails: true},
		"hollow function":   {report: reportOf("", probe.Hollow), fails: true},
		"proposed":          {report: hollow(&probe.Settlement{Kind: probe.Proposed}), fails: true},
		"ignored":           {report: hollow(&probe.Settlement{Kind: probe.Ignored})},
		"in the baseline":   {report: hollow(&probe.Settlement{Kind: probe.InBaseline})},
		"the rest":          {report: reportOf("", probe.Untested, probe.OneSided, probe.Unverifiable)},
		"fail-on":           {report: reportOf("", probe.Untested), failOn: "untested", fails: true},
		"fail-on another":   {report: reportOf("", probe.Untested), failOn: "one-sided"},
		"capped":            {report: capped, failOn: "unverifiable", fails: true},
		"failing":           {report: mutants(red)},
		"fail-on failing":   {report: mutants(red), failOn: "failing", fails: true},
		"all killed":        {report: mutants(nil, probe.MutantKilled, probe.MutantInvalid)},
		"survivor":          {report: mutants(nil, probe.MutantSurvived, probe.MutantInconclusive), fails: true},
		"uncovered":         {report: mutants(nil, probe.MutantUncovered), fails: true},
		"inconclusive":      {report: mutants(nil, probe.MutantKilled, probe.MutantInconclusive), err: "inconclusive"},
		"red under --lines": {report: mutants(red, probe.MutantSurvived), err: `make "rounds"`},
	} {
		fails, err := report.Fails(c.report, []string{c.failOn})
		assert.Equal(t, c.fails, fails, name)
		if c.err == "" {
			assert.NoError(t, err, name)
		} else {
			assert.ErrorContains(t, err, c.err, name)
		}
	}
}

func TestSettledFindingsAreCountedOrShown(t *testing.T) {
	r := saved(t)
	r.Hollow[0].Settled = &probe.Settlement{Kind: probe.Ignored}
	r.Failing[0].Settled = &probe.Settlement{Kind: probe.InBaseline}
	r.Mutants[1].Settled = &probe.Settlement{Kind: probe.Proposed, Reason: "no gold members yet"}
	out := render(t, "text", report.FromRun(r))
	assert.NotContains(t, out, "computes the total")
	assert.NotContains(t, out, "rounds down")
	assert.Contains(t, out, "baseline  1 known finding not shown\n  ignored   1 finding not shown")
	assert.Contains(t, out, "an agent proposes to ignore it: no gold members yet")
}

func TestStyle(t *testing.T) {
	var out strings.Builder
	require.NoError(t, report.Write(&out, "text", report.FromRun(saved(t)), report.Style{Color: true, Width: 60, Dir: "my app/"}))
	assert.Contains(t, out.String(), "\x1b[36mmy app/test/cart.test.mjs:5\x1b[0m")
	assert.Contains(t, out.String(), "    The test compares computeTotal with itself, so it passes\n    with any wrong result.\n")
	assert.Contains(t, out.String(), "gutcheck 'my app/' --explain 'my app/test/cart.test.mjs:5'")
	assert.Contains(t, out.String(), "my app/test/cart.test.mjs:15  a new cart is empty")

	require.NoError(t, report.Explain(&out, saved(t), report.Style{Dir: "my app"}))
	assert.Contains(t, out.String(), "(cd 'my app' && gutcheck --explain src/cart.mjs:6 --isolate --no-cache)")
}

func TestCardsStayWithinTheirLimit(t *testing.T) {
	findings := report.Findings(saved(t))
	whole := report.Cards(findings, 0)
	for limit := 100; limit < len(whole)+50; limit += 7 {
		cards := report.Cards(findings, limit)
		assert.LessOrEqual(t, len(cards), limit)
		assert.True(t, strings.HasPrefix(cards, "HOLLOW test"), cards)
	}
	assert.Contains(t, report.Cards(findings, 500), "check: gutcheck verify 9ac3b2\n\n… and 8 more findings.")
	assert.Equal(t, whole, report.Cards(findings, len(whole)+2))
}

func TestPatchOutcomes(t *testing.T) {
	red := []probe.FailingTest{{Test: probe.Test{Place: probe.Place{File: "a.test.js", Line: 3}, Name: "adds"}, Message: "1 !== 2"}}
	for want, result := range map[string]probe.PatchResult{
		"✓ The mutation of a.js was killed by 1 test.\n\n  killed by  a.test.js:3  adds\n    runner  1 !== 2\n": {Killed: true, KilledBy: red, Tests: 2},
		"✗ The mutation of a.js survived. 2 tests passed with it.\n":                                            {Tests: 2},
		"✗ The mutation of a.js survived. No test reaches it.\n":                                                {Detail: "No test reaches it."},
		"○ The mutation of a.js could not be judged.\n":                                                         {Tests: 2, Detail: "It does not compile."},
	} {
		var out strings.Builder
		result.File = "a.js"
		require.NoError(t, report.Patch(&out, result, report.Style{}))
		assert.True(t, strings.HasPrefix(out.String(), want), out.String())
	}
}

func TestAFileThatDoesNotLoadIsNotCalledAFailingAssertion(t *testing.T) {
	at := probe.Place{File: "a.test.js", Line: 1}
	file, test := probe.FailingTest{Test: probe.Test{Place: at, Name: at.File}}, probe.FailingTest{Test: probe.Test{Place: at, Name: "adds"}}
	var messages []string
	for _, f := range report.Findings(probe.Report{Failing: []probe.FailingTest{file, test}, OtherFailing: []probe.FailingTest{file}}) {
		messages = append(messages, f.Message)
	}
	const unloaded = "The file does not load, so none of its tests ran."
	assert.Equal(t, []string{unloaded, report.FailingTest.Summary, unloaded}, messages)
}

func TestManyFunctionsThatWereCutOffTakeOneLine(t *testing.T) {
	var r probe.Report
	for line := 1; line <= 40; line++ {
		r.Changes = append(r.Changes, probe.Change{
			Place: probe.Place{File: []string{"a.js", "b.js"}[line%2], Line: line}, Function: "cutOff",
			Status: probe.Unverifiable, Evidence: probe.Evidence{Reason: probe.ReasonNotProbed},
		})
	}
	r.Tally()
	shown := render(t, "text", report.FromRun(r))
	assert.Contains(t, shown, "\n  not probed  40 functions in 2 files\n")
	assert.NotContains(t, shown, "cutOff")
	assert.Equal(t, 40, strings.Count(render(t, "json", report.FromRun(r)), "cutOff"))
	r.Changes = r.Changes[:3]
	assert.Equal(t, 3, strings.Count(render(t, "text", report.FromRun(r)), "cutOff"), "a few are named")
}
