//go:build unix

package command

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/proc"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
)

// hit is a shell line that reports as a guard does.
const hit = `echo '{"guard":1,"test":""}' >"$GUTCHECK_RUN/hits-1.jsonl"; `

var gutted = trial.Run{Mutant: trial.Mutant{Guard: 1, Value: source.High}}

func start(t *testing.T, runner Runner, files map[string]string) (trial.Session, string, error) {
	t.Helper()
	tree, launcher := newTree(t, files), &proc.Launcher{}
	t.Cleanup(launcher.Close)
	root := filepath.Join(t.TempDir(), "a [copy]")
	require.NoError(t, os.CopyFS(root, os.DirFS(tree.Root)))
	workspace := trial.Workspace{Tree: tree, Root: root, State: t.TempDir(), Guarded: []string{"app/cart.go"}, Launcher: launcher}
	session, err := runner.Start(t.Context(), workspace, ".")
	return session, root, err
}

func TestOnlyAnOrdinaryExitIsEvidence(t *testing.T) {
	for line, want := range map[string]trial.Status{
		"true": trial.Passed, "exit 3": trial.Failed, "kill -9 $$": trial.Unfinished, "exit 137": trial.Unfinished, "sleep 30": trial.TimedOut,
	} {
		session, _, err := start(t, Runner{Test: hit + line}, nil)
		require.NoError(t, err)
		run := gutted
		if want == trial.TimedOut {
			run.Limit = 100 * time.Millisecond
		}
		result, err := session.Run(t.Context(), run)
		require.NoError(t, err)
		assert.Equal(t, want, result.Tests[0].Status, line)
	}
}

func TestFailedCheckPointsAtGuardedLines(t *testing.T) {
	_, _, err := start(t, Runner{Test: "true", Check: "echo './cart.go:7:2: bad'; echo 'other.go:1: bad'; exit 1"}, nil)
	var failure *trial.BuildError
	require.ErrorAs(t, err, &failure)
	assert.Equal(t, []trial.Place{{File: "app/cart.go", Line: 7}}, failure.Places)
}

func TestAFirstRunThatShowsNothingIsAnError(t *testing.T) {
	for runner, want := range map[Runner]string{
		{Test: "no-such-program-here"}:        "does not start",
		{Test: "echo broken; exit 1"}:         "fails with no mutant, before it reaches any changed function.\nbroken",
		{Test: hit, JUnitXML: "out/none.xml"}: "wrote no JUnit XML test cases to out/none.xml",
	} {
		session, _, err := start(t, runner, nil)
		require.NoError(t, err)
		_, err = session.Run(t.Context(), trial.Run{})
		assert.ErrorContains(t, err, want)
	}
}

func TestOnlyThisRunsReportsAreRead(t *testing.T) {
	const report = `<testsuite><testcase name="t"/><testcase name="t"/></testsuite>`
	for _, pattern := range []string{"**/*.xml", "out", "out/new.xml"} {
		line := hit + `grep -q high "$GUTCHECK_RUN/mutant" || echo '` + report + `' >out/new.xml`
		session, root, err := start(t, Runner{Test: line, JUnitXML: pattern}, map[string]string{"pom.xml": "<project/>", "out/fixture.xml": report})
		require.NoError(t, err)

		result, err := session.Run(t.Context(), trial.Run{})
		require.NoError(t, err)
		require.Len(t, result.Tests, 2, pattern)
		assert.NotEqual(t, result.Tests[0].ID, result.Tests[1].ID)
		assert.Contains(t, result.Shared[result.Tests[0].ID.File], 1)

		result, err = session.Run(t.Context(), gutted)
		require.NoError(t, err)
		assert.Empty(t, result.Tests, pattern)
		assert.FileExists(t, filepath.Join(root, "pom.xml"))
		assert.FileExists(t, filepath.Join(root, "out", "fixture.xml"))
	}
}
