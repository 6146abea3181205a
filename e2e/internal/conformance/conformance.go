// Package conformance holds the built command to the cases in testdata/conformance, for gutcheck's own tests.
package conformance

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
	"gutcheck/probe"
)

// needsJVM matches the slow cases. They run in a package of their own, since go test gives each ten minutes.
var needsJVM = regexp.MustCompile(`^(maven|gradle)-`)

// Run runs the cases that need a JVM, or all the others. GUTCHECK_TEST_FLAGS adds flags, such as --isolate.
func Run(t *testing.T, jvm bool) {
	t.Helper()
	cases, err := filepath.Glob(filepath.Join(fixture.Root(), "testdata", "conformance", "*.txtar"))
	require.NoError(t, err)
	require.NotEmpty(t, cases)
	for _, path := range cases {
		if needsJVM.MatchString(filepath.Base(path)) != jvm {
			continue
		}
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := os.ReadFile(path)
			require.NoError(t, err)
			checkCase(t, fixture.New(t, string(archive)), strings.Fields(os.Getenv("GUTCHECK_TEST_FLAGS"))...)
		})
	}
}

func checkCase(t *testing.T, repo *fixture.Repo, flags ...string) {
	t.Helper()
	before := repo.State()
	args := slices.Concat([]string{"--since", "base", "--json"}, words(strings.Join(repo.Header["args"], " ")), flags)
	result := repo.Gutcheck(args...)
	assert.True(t, assert.ObjectsAreEqual(before, repo.State()), "the user's tree changed")

	wantCode := min(1, len(repo.Header["hollow"]))
	for _, code := range repo.Header["exit"] {
		wantCode, _ = strconv.Atoi(code)
	}
	if len(repo.Header["worthless"]) > 0 && result.Code == 1 {
		wantCode = 1 // a worthless test may be hollow
	}
	assert.Equal(t, wantCode, result.Code, "exit code; stderr: %s", result.Stderr)
	for _, text := range repo.Header["says"] {
		assert.True(t, strings.Contains(result.Stdout+result.Stderr, text), "the output lacks %q", text)
	}
	if wantCode == 2 && result.Stdout == "" {
		return
	}
	var report probe.Report
	require.NoError(t, json.Unmarshal([]byte(result.Stdout), &report), result.Stderr)
	checkRows(t, repo.Header["expect"], report.Changes)
	var hollow, failing []probe.Test
	for _, test := range report.Hollow {
		if !slices.ContainsFunc(repo.Header["worthless"], func(line string) bool { return isNamed(test.Test, words(line)) }) {
			hollow = append(hollow, test.Test)
		}
	}
	for _, test := range report.Failing {
		failing = append(failing, test.Test)
	}
	checkTests(t, "hollow", repo.Header["hollow"], hollow)
	checkTests(t, "failing", repo.Header["failing"], failing)
	checkTestRows(t, repo.Header["test"], report.Tests)
	checkWorthless(t, repo.Header["worthless"], report)
	checkChanges(t, repo.Header["pinned"], report.Changes, pinned)
	checkChanges(t, repo.Header["unrun"], report.Changes, unrun)
	if len(repo.Header["mutant"]) == 0 {
		checkMutants(t, repo.Header["survivor"], report.Mutants)
	}
	checkMutantRows(t, repo.Header["mutant"], report.Mutants)
	checkMissingCases(t, repo.Header["missing"], report.Mutants)
}

func checkRows(t *testing.T, expected []string, rows []probe.Change) {
	t.Helper()
	rows = slices.Clone(rows)
	for _, line := range expected {
		want := words(line)
		i := slices.IndexFunc(rows, func(row probe.Change) bool {
			return row.File == want[0] && (want[1] == "*" || want[1] == row.Function)
		})
		if assert.GreaterOrEqual(t, i, 0, "no row for %s", line) {
			assert.Contains(t, strings.Split(want[2], "|"), string(rows[i].Status), "%s: %+v", line, rows[i].Evidence)
			if len(want) > 3 {
				assert.Equal(t, want[3], string(rows[i].Evidence.Reason), line)
			}
			rows = slices.Delete(rows, i, i+1)
		}
	}
	assert.Empty(t, rows, "rows that were not expected")
}

func checkTests(t *testing.T, kind string, expected []string, found []probe.Test) {
	t.Helper()
	for _, line := range expected {
		want, before := words(line), len(found)
		found = slices.DeleteFunc(found, func(test probe.Test) bool { return isNamed(test, want) })
		assert.Less(t, len(found), before, "%s was not reported %s", line, kind)
	}
	assert.Empty(t, found, "falsely reported %s", kind)
}

func checkMutants(t *testing.T, expected []string, mutants []probe.LineMutant) {
	t.Helper()
	var want, missed []string
	for _, line := range expected {
		want = append(want, strings.Join(words(line), " | "))
	}
	for _, mutant := range mutants {
		if mutant.Status != probe.MutantKilled && mutant.Status != probe.MutantInvalid {
			missed = append(missed, strings.Join([]string{mutant.Function, mutant.Original, mutant.Replacement, string(mutant.Status)}, " | "))
		}
	}
	assert.ElementsMatch(t, want, missed, "line mutants that were not killed")
}

func checkMissingCases(t *testing.T, expected []string, mutants []probe.LineMutant) {
	t.Helper()
	var said [][]string
	for _, mutant := range mutants {
		said = append(said, []string{mutant.Replacement, mutant.Missing})
	}
	for _, line := range expected {
		assert.Contains(t, said, words(line))
	}
}

var word = regexp.MustCompile(`'([^']*)'|(\S+)`)

// words splits a header line at spaces outside single quotes.
func words(line string) []string {
	var found []string
	for _, match := range word.FindAllStringSubmatch(line, -1) {
		found = append(found, match[1]+match[2])
	}
	return found
}
