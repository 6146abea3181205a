package report_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/features/report"
	"gutcheck/probe"
)

const awkward = "a|b `c` ``` <img src=x onerror=\"document.title='ran'\"></script> [d](e) @all 5%,\x1b[2J\r\n::error::f\n##[group]"

// awkwardReport has awkward text in every field that comes from a project or its runner.
func awkwardReport(t *testing.T) probe.Report {
	t.Helper()
	r := saved(t)
	test := probe.Test{Place: probe.Place{File: "t,1: " + awkward, Line: 1}, Name: awkward}
	evidence := probe.Evidence{
		Detail: awkward, Advice: awkward, Blocks: []probe.Test{test}, Calls: []string{awkward}, Notes: []string{awkward}, Replay: awkward,
		Values: []probe.WrongValue{{Text: awkward, Runs: []probe.TestRun{{Test: test, Message: awkward}}}},
	}
	r.Since, r.Warnings, r.Sources["src/cart.mjs"] = awkward, []string{awkward}, strings.Repeat(awkward, 9)
	r.Hollow[0] = probe.HollowTest{Test: test, Survivors: []string{awkward}, Assertion: awkward, Evidence: evidence}
	r.Changes[1].PinnedBy = &test
	for _, status := range []probe.TestStatus{probe.TestPins, probe.TestIdle} {
		r.Tests = append(r.Tests, probe.ChangedTest{Finding: probe.Finding{ID: string(status)}, Test: test, Status: status, Evidence: evidence})
	}
	r.Failing[0].Test, r.Failing[0].Message = test, awkward
	r.Changes[2].Qualified, r.Changes[2].Evidence = awkward, evidence
	r.Mutants[1].Original, r.Mutants[1].Missing, r.Mutants[1].Inputs = awkward, awkward, []string{awkward}
	return r
}

func TestTerminalsAndLogsGetNoCommands(t *testing.T) {
	r := awkwardReport(t)
	var receipts strings.Builder
	require.NoError(t, report.Explain(&receipts, r, report.Style{Width: 40}))
	for _, out := range []string{render(t, "text", report.FromRun(r)), render(t, "agent", report.FromRun(r)), receipts.String()} {
		assert.Contains(t, out, `\x1b[2J`)
		assert.NotRegexp(t, `(?m)\x1b|\r|^\s*::|##\[`, out)
	}
}

func TestEachAnnotationIsOneCommand(t *testing.T) {
	doc := report.FromRun(awkwardReport(t))
	lines := strings.Split(strings.TrimSpace(render(t, "github", doc)), "\n")
	require.Len(t, lines, len(doc.Findings)+len(doc.Warnings)+1)
	assert.Regexp(t, `^::error file=t%2C1%3A [^,:]+,line=1,title=gutcheck%3A hollow::.* 5%25,`, lines[0])
	assert.NotRegexp(t, `\x1b|\r|##\[`, strings.Join(lines, " "))
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	fence := ""
	for line := range strings.Lines(render(t, "markdown", report.FromRun(awkwardReport(t)))) {
		switch {
		case line == fence:
			fence = ""
		case fence != "":
			assert.NotContains(t, line, strings.TrimSpace(fence))
		case strings.HasPrefix(line, "```"):
			fence = line
		case strings.HasPrefix(line, "|"):
			assert.Equal(t, 5, strings.Count(line, "|")-strings.Count(line, `\|`), line)
			fallthrough
		default:
			assert.NotRegexp(t, `<img|</script|[^\\]\]\(|@all|^::`, line)
		}
	}
	assert.Empty(t, fence)
}

func TestMarkdownIsCutBetweenParts(t *testing.T) {
	doc := report.FromRun(saved(t))
	for limit := 400; limit < len(report.Markdown(doc, 0)); limit += 97 {
		out := report.Markdown(doc, limit)
		assert.LessOrEqual(t, len(out), limit)
		assert.Zero(t, strings.Count(out, "```")%2)
		assert.Contains(t, out, "cut short")
	}
}

func TestGitLabFingerprintsAreUniqueAndOutliveAMove(t *testing.T) {
	fingerprints := func(doc report.Document) []string {
		var issues []struct{ Fingerprint string }
		require.NoError(t, json.Unmarshal([]byte(render(t, "gitlab", doc)), &issues))
		require.Len(t, issues, 2)
		return []string{issues[0].Fingerprint, issues[1].Fingerprint}
	}
	before, moved := fingerprints(lintDocument()), lintDocument()
	moved.Findings[0].Line = 40
	assert.NotEqual(t, before[0], before[1])
	assert.Equal(t, before, fingerprints(moved))
	assert.Equal(t, "[]\n", render(t, "gitlab", report.Document{}))
}
