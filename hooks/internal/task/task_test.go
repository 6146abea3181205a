package task

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/git"
	"gutcheck/internal/store"
	"gutcheck/langs/inventory"
)

func TestVersionOneStateOpens(t *testing.T) {
	repo := git.Repo{GitDir: t.TempDir()}
	require.NoError(t, os.CopyFS(folder(repo), os.DirFS("testdata")))
	require.NoError(t, os.Rename(filepath.Join(folder(repo), "task-v1.json"), filepath.Join(folder(repo), "043a718774c572bd8a25adbe.json")))
	found, err := Find(repo, "s")
	require.NoError(t, err)
	assert.Equal(t, &Task{
		Version: 1, Session: "s", Opened: true, Repo: repo,
		Start:  Start{Commit: "c0ffee", State: "aa", Snapshot: "start-v1.json", Terms: Terms{Strict: true, RequireReport: true, Tries: 2}},
		Failed: []inventory.Test{{File: "a.test.mjs", Suite: "cart", Name: "totals", Digest: "dd"}},
		Stops:  Stops{Seen: true, State: "bb", Provisional: true, Blocks: 1, Open: []string{"a line"}, Told: []string{"hollow-test 1"}, LetGo: true},
	}, found)
	assert.Equal(t, map[string][]byte{"a.mjs": []byte("hi"), "deleted.mjs": nil}, found.uncommitted())
}

func TestEarlierStateLosesNothingWhenItIsSavedAgain(t *testing.T) {
	for _, name := range []string{"task-v1.json", "task-v1-with-inputs.json"} {
		earlier, err := os.ReadFile(filepath.Join("testdata", name))
		require.NoError(t, err)
		task := &Task{Session: "s", Repo: git.Repo{GitDir: t.TempDir()}}
		require.NoError(t, store.Write(task.path(".json"), earlier))
		task, err = Load(t.Context(), task.Repo, "s")
		require.NoError(t, err)
		require.NoError(t, task.Save())
		again, err := os.ReadFile(task.path(".json"))
		require.NoError(t, err)
		assert.JSONEq(t, string(earlier), string(again))
	}
}

func TestDamagedStateStartsAgainAndNewerStateIsRefused(t *testing.T) {
	task := Task{Repo: git.Repo{GitDir: t.TempDir()}}
	for _, content := range []string{"", `{"version":1,"opened":tr`, `{"version":1,"opened":true}`, "null"} {
		require.NoError(t, store.Write(task.path(".json"), []byte(content)))
		found, err := Find(task.Repo, "")
		require.NoError(t, err)
		assert.Equal(t, &Task{Version: 1, Repo: task.Repo, Damaged: true}, found)
	}
	require.NoError(t, store.Write(task.path(".json"), []byte(`{"version":2}`)))
	_, err := Find(task.Repo, "")
	assert.ErrorContains(t, err, "a newer gutcheck")
}

func TestOldSessionsArePrunedAndTheTaskOpenedByHandIsNot(t *testing.T) {
	repo, longAgo := git.Repo{GitDir: t.TempDir()}, time.Now().Add(-2*keptFor)
	file := func(session, suffix string, used time.Time) string {
		path := (&Task{Session: session, Repo: repo}).path(suffix)
		require.NoError(t, store.Write(path, nil))
		require.NoError(t, os.Chtimes(path, used, used))
		return path
	}
	file("old", ".json", longAgo)
	kept := []string{file("", ".json", longAgo), file("long", ".json", time.Now()), file("long", snapshotSuffix, longAgo)}
	prune(folder(repo))
	left, err := filepath.Glob(filepath.Join(folder(repo), "*"))
	require.NoError(t, err)
	assert.ElementsMatch(t, kept, left)
}
