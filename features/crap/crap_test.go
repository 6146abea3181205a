package crap_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/features/crap"
	"gutcheck/internal/coverage"
)

const grades = `def grade(mark):
    if mark > 90:
        return "a"
    if mark > 70:
        return "b"
    if mark > 50:
        return "c"


def passed(mark):
    return True if mark else False
`

// halfCovered ran three of the six lines of grade, and none of passed.
const halfCovered = "SF:grades.py\nDA:1,1\nDA:2,1\nDA:3,1\nDA:4,1\nDA:5,0\nDA:6,0\nDA:7,0\nDA:10,1\nDA:11,0\nDA:8,0\nend_of_record\n"

func measure(t *testing.T, options crap.Options, tracefiles ...string) (crap.Result, error) {
	t.Helper()
	options.Dir = t.TempDir()
	write(t, options.Dir, "grades.py", grades)
	for _, content := range tracefiles {
		options.Exports = append(options.Exports, coverage.Export{Format: coverage.Lcov, Path: write(t, t.TempDir(), "lcov.info", content)})
	}
	return crap.Measure(t.Context(), options)
}

func TestThresholdAndFloor(t *testing.T) {
	for _, test := range []struct {
		name    string
		options crap.Options
		advice  crap.Advice
		passed  bool
	}{
		{"a score at the threshold passes", crap.Options{}, "", true},
		{"tests would do", crap.Options{Threshold: 4}, crap.Test, false},
		{"tests would not do", crap.Options{Threshold: 3.9}, crap.Split, false},
		{"at the floor", crap.Options{CoverageFloor: 50}, "", true},
		{"under the floor", crap.Options{CoverageFloor: 50.1}, "", false},
	} {
		t.Run(test.name, func(t *testing.T) {
			result, err := measure(t, test.options, halfCovered)
			require.NoError(t, err)
			want := crap.Score{File: "grades.py", Line: 1, Fn: "grade", Complexity: 4, Coverage: 0.5, Crap: 6, Advice: test.advice}
			assert.Equal(t, want, result.Functions[0])
			assert.Equal(t, test.passed, result.Passed())
		})
	}
}

func TestText(t *testing.T) {
	result, err := measure(t, crap.Options{Threshold: 3, CoverageFloor: 70}, "SF:grades.py\nDA:2,1\nDA:3,1\nDA:4,0\nDA:40,0\nend_of_record\n")
	require.NoError(t, err)
	assert.Equal(t, `  CRAP  complexity  coverage  to do  function
   6.0           2        0%  test   passed  grades.py:10  (never loaded)
   4.6           4       66%  split  grade  grades.py:1

warning: the coverage has lines past the end of grades.py: export it again
2 of 2 functions over the CRAP threshold of 3. Total coverage is 50.0%, under the floor of 70%.
test: more tests can bring the score down.
split: too complex to pass even with full coverage.
`, result.Text())
}

func TestExportsAreMerged(t *testing.T) {
	result, err := measure(t, crap.Options{}, halfCovered, `SF:C:\work\grades.py`+"\nDA:2,0\nDA:5,3\nDA:11,1\nend_of_record\n")
	require.NoError(t, err)
	assert.Equal(t, map[string]string{"grade": "4 67%", "passed": "2 100%"}, figures(result))
}

func TestWhatCannotBeMeasured(t *testing.T) {
	for _, test := range []struct {
		options         crap.Options
		tracefile, want string
	}{
		{crap.Options{Threshold: math.NaN()}, halfCovered, "give a number from 1"},
		{crap.Options{CoverageFloor: 101}, halfCovered, "from 0 to 100"},
		{crap.Options{Exclude: []string{"*.py"}}, halfCovered, "found no function"},
		{crap.Options{Paths: []string{"nowhere"}}, halfCovered, "nowhere does not exist"},
		{crap.Options{}, "", "holds no coverage"},
		{crap.Options{}, "mode: set\n", "give it with --coverprofile"},
		{crap.Options{}, "SF:grades.py\nDA:2,1\n", "cut short"},
		{crap.Options{}, "SF:grades.py\nDA:2;1\nend_of_record\n", "line 2 is not valid lcov"},
		{crap.Options{}, "SF:other.py\nDA:2,1\nend_of_record\n", "names no file of this project (its first is other.py)"},
	} {
		_, err := measure(t, test.options, test.tracefile)
		assert.ErrorContains(t, err, test.want)
	}
}
