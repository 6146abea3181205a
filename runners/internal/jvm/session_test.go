package jvm

import (
	"os"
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

// The guards of testdata/hazards.txtar, in source order.
const (
	guardMain = iota + 1
	guardSeed
	guardStep
	guardDone
	guardCode
)

// startHazards guards every function of the project in place, and builds it with Maven.
func startHazards(t *testing.T) trial.Session {
	archive, err := os.ReadFile("testdata/hazards.txtar")
	require.NoError(t, err)
	repo := fixture.New(t, string(archive))
	tree := source.NewTree(repo.Dir, strings.Fields(repo.Shell("git ls-files")))
	job := source.FileJob{Path: "src/main/java/App.java", Content: tree.Read("src/main/java/App.java")}
	language, _ := langs.For(job.Path)
	file, err := language.Parse(tree, job.Path, job.Content)
	require.NoError(t, err)
	for i, function := range file.Functions {
		job.Guards = append(job.Guards, source.Guard{ID: i + 1, Function: function})
	}
	workspace := trial.Workspace{Tree: tree, Root: repo.Dir, State: t.TempDir(), Launcher: &proc.Launcher{Env: repo.Env}, Jobs: 1}
	t.Cleanup(workspace.Launcher.Close)
	done, err := language.Instrument(source.Job{Tree: tree, Root: repo.Dir, State: workspace.State, Files: []source.FileJob{job}})
	require.NoError(t, err)
	for name, content := range done.Files {
		repo.Write(name, string(content))
	}
	session, err := Maven{}.Start(t.Context(), workspace, ".")
	require.NoError(t, err)
	t.Cleanup(session.Close)
	return session
}

func TestSession(t *testing.T) {
	session := startHazards(t)
	path := func(class string) string { return "src/test/java/" + class + ".java" }
	run := func(t *testing.T, run trial.Run, classes ...string) (trial.Result, map[string]trial.TestResult) {
		for _, class := range classes {
			run.Files = append(run.Files, path(class))
		}
		result, err := session.Run(t.Context(), run)
		require.NoError(t, err)
		byTitle := map[string]trial.TestResult{}
		for _, test := range result.Tests {
			byTitle[test.Title] = test
		}
		return result, byTitle
	}
	baseline, unmutated := run(t, trial.Run{}, "AppTest", "LaterTest")

	t.Run("hits go to the test, its child process, or every file that follows a class's set-up", func(t *testing.T) {
		assert.Equal(t, []trial.Call{{Args: "1", Result: "2"}}, unmutated["steps"].Hits[guardStep].Calls)
		assert.Contains(t, unmutated["startsAChild"].Hits, guardMain)
		assert.NotContains(t, unmutated["steps"].Hits, guardMain)
		assert.Contains(t, baseline.Shared[path("LaterTest")], guardSeed)
		assert.Equal(t, path("Base"), unmutated["isInherited"].DeclaredIn)
		assert.Equal(t, trial.Skipped, unmutated["isOff"].Status)
	})
	t.Run("each run loads the project anew", func(t *testing.T) {
		_, tests := run(t, trial.Run{Mutant: trial.Mutant{Guard: guardSeed, Value: source.Low}}, "LaterTest")
		assert.Equal(t, trial.Failed, tests["readsTheSeed"].Status)
		assert.Contains(t, tests["readsTheSeed"].Message, "-987654321")
	})
	t.Run("a rerun repeats one test, in a child too, and ends an endless loop", func(t *testing.T) {
		rerun := func(title string, guard int) trial.Rerun {
			return trial.Rerun{Test: unmutated[title].ID, Mutants: []trial.Mutant{{}, {Guard: guard, Value: source.Low}, {}}, Limit: time.Minute}
		}
		outcomes, err := session.Abilities().Rerun(t.Context(),
			[]trial.Rerun{rerun("steps", guardStep), rerun("loops", guardDone), rerun("startsAChild", guardStep)})
		require.NoError(t, err)
		ended := make([][]trial.Status, len(outcomes))
		for i := range outcomes {
			for _, outcome := range outcomes[i] {
				ended[i] = append(ended[i], outcome.Status)
			}
		}
		caught := []trial.Status{trial.Passed, trial.Failed, trial.Passed}
		assert.Equal(t, [][]trial.Status{caught, {trial.Passed, trial.TimedOut}, caught}, ended)
	})
	t.Run("a test that ends the JVM hides no other", func(t *testing.T) {
		_, tests := run(t, trial.Run{Mutant: trial.Mutant{Guard: guardCode, Value: source.High}}, "ExitTest")
		assert.Equal(t, []trial.Status{trial.Unfinished, trial.Passed}, []trial.Status{tests["a"].Status, tests["b"].Status})
	})
	t.Run("a hang ends at the limit", func(t *testing.T) {
		result, tests := run(t, trial.Run{Mutant: trial.Mutant{Guard: guardCode, Value: source.Low}, Limit: 3 * time.Second}, "ExitTest")
		assert.True(t, result.TimedOut)
		assert.NotEqual(t, trial.Passed, tests["a"].Status)
		assert.False(t, tests["a"].Status.Red())
	})
	t.Run("tests that need the class path's own loader get it", func(t *testing.T) {
		_, tests := run(t, trial.Run{}, "LoaderTest")
		assert.Equal(t, trial.Passed, tests["isOnTheClassPath"].Status)
		_, tests = run(t, trial.Run{Mutant: trial.Mutant{Guard: guardStep, Value: source.Low}}, "LoaderTest")
		assert.Equal(t, trial.Passed, tests["isOnTheClassPath"].Status)
	})
}
