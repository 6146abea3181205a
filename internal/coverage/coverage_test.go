package coverage

import (
	"maps"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func onlyFile(t *testing.T, format Format, content string) *File {
	t.Helper()
	report, err := Parse(format, []byte(content))
	require.NoError(t, err)
	require.Len(t, report.Files, 1)
	return slices.Collect(maps.Values(report.Files))[0]
}

func TestSegmentsGiveTheLinesThatLLVMGives(t *testing.T) {
	archive, err := txtar.ParseFile("../../features/crap/testdata/rs.txtar")
	require.NoError(t, err)
	content := map[string]string{}
	for _, file := range archive.Files {
		content[file.Name] = string(file.Data)
	}
	assert.Equal(t, onlyFile(t, Lcov, content["exports/cargo.lcov"]), onlyFile(t, LLVM, content["exports/cargo.llvm-cov"]))
}

func TestLcovFunctionRecords(t *testing.T) {
	for _, records := range []string{
		"FN:1,get\nFN:5,get\nFNDA:2,get\nFNDA:0,get\n",
		"FN:1,3,f<a,b>\nFN:5,9,g\nFNDA:0,g\nFNDA:18446744073709551616,f<a,b>\n",
		"FNL:0,1,3\nFNA:0,0,f<a>\nFNA:0,1,f<b>\nFNL:1,5\nFNA:1,0,g\n",
	} {
		assert.Equal(t, map[int]bool{1: true, 5: false}, onlyFile(t, Lcov, "SF:a\n"+records+"end_of_record\n").Entered, records)
	}
}

func TestJoinedGoProfiles(t *testing.T) {
	file := onlyFile(t, GoProfile, "mode: set\nm/a.go:1.9,2.2 3 0\nm/a.go:3.9,4.2 1 0\n\nmode: atomic\nm/a.go:1.9,2.2 3 2\n")
	assert.Equal(t, Count{Covered: 3, Total: 4}, file.Total())
}

func TestLLVMSummaryIsRefused(t *testing.T) {
	_, err := Parse(LLVM, []byte(`{"data":[{"files":[{"filename":"a.swift","summary":{}}],"totals":{}}]}`))
	assert.ErrorContains(t, err, "--summary-only")
}

func TestDecodeVLQ(t *testing.T) {
	assert.Equal(t, []int{0, 1, -1, 16, -123}, decodeVLQ("ACDgB3H"))
}
