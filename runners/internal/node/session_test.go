package node

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
	"gutcheck/internal/proc"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
	"gutcheck/langs"
)

// open starts a session on a project with guards in src/lib.cjs.
func open(t *testing.T, runner *tool, archive string) (*session, *fixture.Repo) {
	t.Helper()
	repo := fixture.New(t, "runner: "+runner.name+"\npackages: "+os.Getenv("GUTCHECK_TEST_PACKAGES")+"\n"+archive)
	state := t.TempDir()
	launcher := &proc.Launcher{Env: repo.Env}
	t.Cleanup(launcher.Close)
	tree := source.NewTree(repo.Dir, strings.Split(strings.TrimSpace(repo.Shell("git ls-files")), "\n"))
	guard(t, repo, tree, state)
	workspace := trial.Workspace{Tree: tree, Root: repo.Dir, State: state, Cache: t.TempDir(), Launcher: launcher, Jobs: 2}
	opened, err := runner.Start(t.Context(), workspace, ".")
	require.NoError(t, err)
	t.Cleanup(opened.Close)
	return opened.(*session), repo
}

func guard(t *testing.T, repo *fixture.Repo, tree *source.Tree, state string) {
	t.Helper()
	file := source.FileJob{Path: "src/lib.cjs", Content: tree.Read("src/lib.cjs")}
	language, _ := langs.For(file.Path)
	parsed, err := language.Parse(tree, file.Path, file.Content)
	require.NoError(t, err)
	for i, function := range parsed.Functions[:min(len(parsed.Functions), guardInHook)] {
		file.Guards = append(file.Guards, source.Guard{ID: i + 1, Function: function})
	}
	guarded, err := language.Instrument(source.Job{Tree: tree, Root: repo.Dir, State: state, Files: []source.FileJob{file}})
	require.NoError(t, err)
	for name, content := range guarded.Files {
		repo.Write(name, string(content))
	}
	repo.Shell("git add -A && git commit -q --allow-empty -m guards")
}

func load(t *testing.T, name string) string {
	t.Helper()
	var archive strings.Builder
	for _, part := range []string{name, "common"} {
		content, err := os.ReadFile(filepath.Join("testdata", part+".txtar"))
		require.NoError(t, err)
		archive.Write(content)
	}
	return archive.String()
}

func byName(result trial.Result) map[string]trial.TestResult {
	tests := map[string]trial.TestResult{}
	for _, test := range result.Tests {
		tests[test.ID.Key] = test
	}
	return tests
}

func statuses(outcomes []trial.Outcome) string {
	words := make([]string, len(outcomes))
	for i, outcome := range outcomes {
		words[i] = string(outcome.Status)
	}
	return strings.Join(words, " ")
}

// The guards, in the order of the functions in testdata/common.txtar.
const guardDouble, guardAtLoad, guardInChild, guardInHook = 1, 2, 3, 4

func gutted(guard int) trial.Mutant { return trial.Mutant{Guard: guard, Value: source.High} }

// Each runner has the same tests in its own words. A title that ends in "-> STATUS" says how the test must end.
func TestRunners(t *testing.T) {
	for _, runner := range tools {
		t.Run(runner.name, func(t *testing.T) {
			t.Parallel()
			opened, repo := open(t, runner, load(t, runner.name))
			files, err := opened.TestFiles(t.Context())
			require.NoError(t, err)
			require.Equal(t, []string{"test/broken.test.js", "test/exits.test.js", "test/main.test.js"}, files)

			baseline, err := opened.Run(t.Context(), trial.Run{Files: files, Alone: true, Limit: 3 * time.Minute})
			require.NoError(t, err)
			checkBaseline(t, baseline, repo)
			checkRerun(t, opened, byName(baseline))
			checkMutantRuns(t, opened)
			assert.Empty(t, repo.Shell("git status --short"), "no snapshot or report is written")
		})
	}
}

func checkBaseline(t *testing.T, baseline trial.Result, repo *fixture.Repo) {
	t.Helper()
	assert.False(t, baseline.TimedOut)
	require.Len(t, baseline.Broken, 1)
	assert.Contains(t, baseline.Broken["test/broken.test.js"], "cannot load")
	lines := strings.Split(repo.Read("test/main.test.js"), "\n")
	promised := 0
	for _, test := range baseline.Tests {
		if _, status, found := strings.Cut(test.Title, "-> "); found {
			promised++
			assert.Equal(t, status, cmp.Or(string(test.Status), "unfinished"), "%s: %s", test.Name, test.Message)
		}
		if test.ID.File == "test/main.test.js" && assert.Positive(t, test.Line, test.Name) {
			assert.Contains(t, lines[test.Line-1], test.Title)
		}
	}
	assert.Equal(t, strings.Count(repo.Shell("cat test/*.test.js"), " -> "), promised, "every test is reported")

	tests := byName(baseline)
	assert.Equal(t, []trial.Call{{Args: "2", Result: "4"}}, tests["doubles"].Hits[guardDouble].Calls)
	assert.Len(t, tests["doubles"].Hits, 1, "neither loading nor a suite's set-up counts for a test")
	assert.Contains(t, tests["starts a child"].Hits, guardInChild)
	assert.Contains(t, tests["is wrong -> failed"].Message, "5")
	assert.Contains(t, baseline.Shared["test/main.test.js"], guardAtLoad)
	assert.Contains(t, baseline.Shared["test/main.test.js"], guardInHook)
	assert.NotContains(t, baseline.Shared["test/main.test.js"], guardDouble)
}

func checkRerun(t *testing.T, opened *session, tests map[string]trial.TestResult) {
	t.Helper()
	cases := []struct {
		test  string
		guard int
		want  string
	}{
		{"spins when gutted", guardDouble, "passed timeout"},
		{"doubles", guardDouble, "passed failed passed failed"},
		{"doubles", guardAtLoad, "passed passed"},
		{"starts a child", guardInChild, "passed failed passed failed"},
		{"matches a snapshot", guardDouble, "passed failed passed failed"},
		{"needs its hook", guardDouble, "passed crashed passed crashed"},
		{"is wrong -> failed", guardDouble, "failed"},
		{"is not there", guardDouble, ""},
	}
	var asked []trial.Rerun
	for _, each := range cases {
		id, mutant := trial.TestID{File: "test/main.test.js", Key: each.test}, gutted(each.guard)
		mutant.Sample = tests[each.test].Hits[each.guard].Sample
		limit := time.Minute
		if strings.HasSuffix(each.want, "timeout") {
			limit = time.Second
		}
		asked = append(asked, trial.Rerun{Test: id, Mutants: []trial.Mutant{{}, mutant, {}, mutant}, Limit: limit})
	}
	outcomes, err := opened.Rerun(t.Context(), asked)
	require.NoError(t, err)
	for i, each := range cases {
		assert.Equal(t, each.want, statuses(outcomes[i]), "%s: %s", each.test, fmt.Sprint(outcomes[i]))
	}
	require.Len(t, outcomes[3], 4)
	assert.Equal(t, "987654321", outcomes[3][1].Hits[guardInChild].Wrong)
}

func checkMutantRuns(t *testing.T, opened *session) {
	t.Helper()
	for _, step := range []struct {
		mutant trial.Mutant
		want   trial.Status
	}{{gutted(guardAtLoad), trial.Failed}, {trial.Mutant{}, trial.Passed}} {
		result, err := opened.Run(t.Context(), trial.Run{Files: []string{"test/main.test.js"}, Mutant: step.mutant})
		require.NoError(t, err)
		assert.Equal(t, step.want, byName(result)["reads a constant"].Status, "each run loads the modules anew")
	}
}

func TestRunStopsAtItsLimit(t *testing.T) {
	t.Parallel()
	opened, _ := open(t, nodeTest, load(t, "node"))
	result, err := opened.Run(t.Context(), trial.Run{Files: []string{"test/main.test.js"}, Mutant: gutted(guardDouble), Limit: 4 * time.Second})
	require.NoError(t, err)
	assert.True(t, result.TimedOut)
	assert.Equal(t, trial.Failed, byName(result)["doubles"].Status)
	assert.Equal(t, trial.TimedOut, byName(result)["spins when gutted"].Status)
	assert.Equal(t, trial.Unfinished, byName(result)["reads a constant"].Status)
}

func TestBrokenConfigurationIsAnError(t *testing.T) {
	for runner, file := range map[*tool]string{jest: "jest.config.js", vitest: "vitest.config.mjs", mocha: ".mocharc.js", ava: "ava.config.mjs"} {
		t.Run(runner.name, func(t *testing.T) {
			t.Parallel()
			opened, _ := open(t, runner, "-- package.json --\n{}\n-- "+file+" --\nthrow new Error('no settings today');\n")
			_, err := opened.TestFiles(t.Context())
			require.ErrorContains(t, err, runner.name+" could not start")
			assert.ErrorContains(t, err, "no settings today")
		})
	}
}

func TestEachRunFindsItsPortFree(t *testing.T) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, listener.Close())
	listen := fmt.Sprintf("new Promise((resolve, reject) => require('node:net').createServer().on('error', reject).listen(%d, '127.0.0.1', resolve))",
		listener.Addr().(*net.TCPAddr).Port)
	for runner, project := range map[*tool]string{
		jest: "-- a.test.js --\ntest('leaves it open', () => " + listen + ");\n",
		vitest: "-- a.test.js --\ntest('relies on it', () => {});\n-- setup.cjs --\nmodule.exports = () => " + listen + ";\n" +
			"-- vitest.config.mjs --\nexport default { test: { globals: true, globalSetup: './setup.cjs', pool: 'vmThreads' } };\n",
	} {
		opened, _ := open(t, runner, "-- package.json --\n{}\n"+project)
		for _, fresh := range []bool{false, true} {
			result, err := opened.Run(t.Context(), trial.Run{Files: []string{"a.test.js"}, Fresh: fresh})
			require.NoError(t, err)
			require.Len(t, result.Tests, 1, result.Broken)
			assert.Equal(t, trial.Passed, result.Tests[0].Status, "%s: %s", runner.name, result.Tests[0].Message)
		}
	}
}
