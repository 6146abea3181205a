package report_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/features/report"
	"gutcheck/probe"
)

func TestParseRefusesWhatIsNoReport(t *testing.T) {
	for content, want := range map[string]string{
		"":                                "not a whole JSON report",
		`{"schema": 1, "changes": [`:      "not a whole JSON report",
		`{"schema": 1, "changes": 3}`:     "not a whole JSON report",
		`{"schema": 1, "findings": []}`:   "not the report of a probe",
		`{"name": "a package"}`:           "not the report of a probe",
		`{"schema": 2, "changes": "new"}`: "upgrade gutcheck",
	} {
		_, err := report.Parse([]byte(content))
		assert.ErrorContains(t, err, want, content)
	}
	r, err := report.Parse([]byte("\ufeff" + `{"schema": 1, "changes": [{"status": "proven"}], "later": true}`))
	require.NoError(t, err)
	assert.Equal(t, 1, r.Summary.Proven)
}

// halves splits the saved report. Both halves see the hollow test, each for a function of its own.
func halves(t *testing.T) (first, second probe.Report) {
	t.Helper()
	first, second = saved(t), saved(t)
	first.Shard, first.Changes, first.Mutants = probe.Shard{Index: 1, Count: 2}, first.Changes[3:], []probe.LineMutant{}
	second.Shard, second.Changes = probe.Shard{Index: 2, Count: 2}, second.Changes[:3]
	first.Hollow[0].Survivors, first.Hollow[0].Assertion = []string{"rank"}, "another"
	return first, second
}

func TestTheSkippedMutantsOfAllShardsAreCounted(t *testing.T) {
	first, second := halves(t)
	first.SkippedMutants = []probe.SkippedMutant{{ID: "a", Reason: "logging"}, {ID: "b", Reason: "equivalent"}}
	second.SkippedMutants = []probe.SkippedMutant{{ID: "c", Reason: "logging"}}
	merged, err := report.Merge([]probe.Report{first, second})
	require.NoError(t, err)
	assert.Equal(t, 3, merged.Score.Skipped)
	assert.Contains(t, render(t, "text", report.FromRun(merged)), "3 line mutants skipped: 2 in logging, 1 equivalent.")
}

func TestMergedShardsEqualTheWhole(t *testing.T) {
	first, second := halves(t)
	whole := saved(t)
	whole.Hollow[0].Survivors = []string{"computeTotal", "rank"}
	merged, err := report.Merge([]probe.Report{second, first})
	require.NoError(t, err)
	assert.Equal(t, whole, merged)

	second.Complete = false
	merged, err = report.Merge([]probe.Report{first, second})
	require.NoError(t, err)
	assert.False(t, merged.Complete)
}

func TestMergeRefusesMissingAndMismatchedShards(t *testing.T) {
	for want, spoil := range map[string]func(*probe.Report){
		"base or source":           func(r *probe.Report) { r.Revision = "other" },
		"number of shards":         func(r *probe.Report) { r.Shard.Count = 3 },
		"folder":                   func(r *probe.Report) { r.Dir = "web" },
		"use of --lines":           func(r *probe.Report) { r.Score = nil },
		"shard 1/2 is given twice": func(r *probe.Report) { r.Shard.Index = 1 },
		"reports is whole":         func(r *probe.Report) { r.Shard = probe.Shard{} },
	} {
		first, second := halves(t)
		spoil(&second)
		_, err := report.Merge([]probe.Report{first, second})
		assert.ErrorContains(t, err, want)
	}
	first, _ := halves(t)
	_, err := report.Merge([]probe.Report{first})
	assert.ErrorContains(t, err, "shard 2/2 is missing")
}
