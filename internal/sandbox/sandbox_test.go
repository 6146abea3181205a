//go:build unix

package sandbox_test

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
	"gutcheck/internal/git"
	"gutcheck/internal/proc"
	"gutcheck/internal/sandbox"
	"gutcheck/internal/store"
)

const project = `
setup: chmod +x run.sh && ln -s "$PWD/a.txt" absolute && ln -s ../outside escaping
setup: mkdir -p node_modules/@s node_modules/dep node_modules/.vite && ln -s ../../packages/own node_modules/@s/own
-- .gitignore --
/data
-- package.json --
{}
-- a.txt --
one
-- run.sh --
-- data/ignored.json --
-- packages/own/index.js --
-- __pycache__/stale.pyc --
-- .venv/pyvenv.cfg --
`

func scan(t *testing.T, repo *fixture.Repo) (git.Repo, *sandbox.Listing) {
	t.Helper()
	opened, err := git.Open(t.Context(), repo.Dir)
	require.NoError(t, err)
	known, err := opened.Files(t.Context())
	require.NoError(t, err)
	listing, err := sandbox.Scan(opened.Root, known)
	require.NoError(t, err)
	listing.Hash()
	return opened, listing
}

func synced(t *testing.T, repo *fixture.Repo, overlay map[string][]byte) *sandbox.Copy {
	t.Helper()
	opened, listing := scan(t, repo)
	box, err := sandbox.Open(t.Context(), opened, listing, func() { t.Error("the copy was still held") })
	require.NoError(t, err)
	defer box.Close()
	require.NoError(t, box.Sync(t.Context(), overlay))
	return box
}

func newProject(t *testing.T) *fixture.Repo {
	t.Helper()
	t.Setenv(store.CacheEnv, t.TempDir())
	return fixture.New(t, project)
}

func content(t *testing.T, path ...string) string {
	t.Helper()
	read, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(read)
}

func TestANilOverlayLeavesAFileOut(t *testing.T) {
	repo := newProject(t)
	assert.FileExists(t, filepath.Join(synced(t, repo, nil).Root, "a.txt"))
	box := synced(t, repo, map[string][]byte{"a.txt": nil, "never/there.txt": nil, "package.json": {}})
	assert.NoFileExists(t, filepath.Join(box.Root, "a.txt"))
	assert.NoDirExists(t, filepath.Join(box.Root, "never"))
	assert.Empty(t, content(t, box.Root, "package.json"))
	assert.Equal(t, "one\n", content(t, synced(t, repo, nil).Root, "a.txt"))
}

func TestLinksLeadIntoTheCopyOrWhereTheyDid(t *testing.T) {
	repo := newProject(t)
	box := synced(t, repo, nil)
	for name, want := range map[string]string{
		"absolute":            "a.txt",
		"escaping":            filepath.Join(filepath.Dir(repo.Dir), "outside"),
		"node_modules/@s/own": "../../packages/own",
		"node_modules/dep":    filepath.Join(repo.Dir, "node_modules/dep"),
		".venv":               filepath.Join(repo.Dir, ".venv"),
	} {
		target, err := os.Readlink(filepath.Join(box.Root, name))
		require.NoError(t, err)
		assert.Equal(t, want, target)
	}
	assert.FileExists(t, filepath.Join(box.Root, "data/ignored.json"))
	assert.NoDirExists(t, filepath.Join(box.Root, "__pycache__"))
	assert.NoFileExists(t, filepath.Join(box.Root, "node_modules/.vite"))
	info, err := os.Stat(filepath.Join(box.Root, "run.sh"))
	require.NoError(t, err)
	assert.NotZero(t, info.Mode()&0o100)
}

func TestSyncUndoesTheLastProbe(t *testing.T) {
	repo := newProject(t)
	box := synced(t, repo, map[string][]byte{"a.txt": []byte("two\n"), "added/runtime.js": {}})
	assert.Equal(t, "two\n", content(t, box.Root, "a.txt"))
	assert.Equal(t, "one\n", repo.Read("a.txt"))
	untouched, err := os.Stat(filepath.Join(box.Root, "run.sh"))
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(box.Root, "package.json"), []byte("[]\n"), 0o644))
	require.NoError(t, os.RemoveAll(filepath.Join(box.Root, "packages")))

	box = synced(t, repo, nil)
	assert.Equal(t, "one\n", content(t, box.Root, "a.txt"))
	assert.Equal(t, "{}\n", content(t, box.Root, "package.json"))
	assert.FileExists(t, filepath.Join(box.Root, "packages/own/index.js"))
	assert.NoDirExists(t, filepath.Join(box.Root, "added"))
	again, err := os.Stat(filepath.Join(box.Root, "run.sh"))
	require.NoError(t, err)
	assert.Equal(t, untouched.ModTime(), again.ModTime())
}

func TestRepairPutsBackWhatTestsDamaged(t *testing.T) {
	repo := newProject(t)
	box := synced(t, repo, map[string][]byte{"added/runtime.js": []byte("guards\n")})
	repo.Shell("cd " + proc.Quote(box.Root) + `; sleep 0.05; cp -p a.txt kept; echo owe >a.txt; touch -r kept a.txt
		rm -r added packages node_modules/dep; ln -s ` + proc.Quote(filepath.Join(repo.Dir, "packages")) + ` packages; chmod 0 data`)
	before := repo.State()

	require.NoError(t, box.Repair(t.Context(), false))
	assert.Equal(t, "guards\n", content(t, box.Root, "added/runtime.js"))
	assert.FileExists(t, filepath.Join(box.Root, "data/ignored.json"))
	assert.FileExists(t, filepath.Join(box.Root, "node_modules/dep"))
	assert.DirExists(t, filepath.Join(box.Root, "packages"))
	assert.FileExists(t, filepath.Join(box.Root, "packages/own/index.js"))
	assert.Equal(t, "owe\n", content(t, box.Root, "a.txt"), "it may be a build's output")

	require.NoError(t, box.Repair(t.Context(), true))
	assert.Equal(t, "one\n", content(t, box.Root, "a.txt"), "though its size and time are the same")
	assert.FileExists(t, filepath.Join(box.Root, "kept"))
	assert.Equal(t, before, repo.State())
}

func TestNothingIsWrittenThroughALink(t *testing.T) {
	repo := newProject(t)
	box := synced(t, repo, nil)
	assert.ErrorContains(t, box.Sync(t.Context(), map[string][]byte{"node_modules/dep/x.js": {}}), "is a link")
	assert.ErrorContains(t, box.Sync(t.Context(), map[string][]byte{"absolute": {}}), "is a link")
	assert.ErrorContains(t, box.Sync(t.Context(), map[string][]byte{"../x": {}}), "outside the repository")
}

func TestTheCopyHasItsOwnGit(t *testing.T) {
	repo := newProject(t)
	before := repo.State()
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", "git describe --tags --abbrev=0; git branch --show-current; git tag new; git rm -q --cached a.txt")
	cmd.Dir, cmd.Env = synced(t, repo, nil).Root, repo.Env
	assert.Equal(t, fixture.Result{Stdout: "base\nmain\n"}, fixture.Finish(t, cmd))
	assert.Equal(t, before, repo.State())
}

func TestTheFingerprintFollowsContent(t *testing.T) {
	repo := newProject(t)
	fingerprint := func() string { _, listing := scan(t, repo); return listing.Fingerprint(nil) }
	for script, changes := range map[string]bool{
		"touch a.txt": false,
		"echo >__pycache__/x; echo >node_modules/.vite/x":        false,
		"cp -p a.txt ../t; echo owe >a.txt; touch -r ../t a.txt": true,
		"echo 1 >data/ignored.json":                              true,
		"chmod -x run.sh":                                        true,
		"mkdir node_modules/other":                               true,
	} {
		before := fingerprint()
		repo.Shell(script)
		assert.Equal(t, changes, before != fingerprint(), script)
	}
}

func TestTheCopyOfARepositoryThatIsGoneIsCleared(t *testing.T) {
	gone := newProject(t)
	old := synced(t, gone, nil)
	require.NoError(t, os.RemoveAll(gone.Dir))
	assert.DirExists(t, old.Root)
	synced(t, fixture.New(t, project), nil)
	assert.NoDirExists(t, old.Root)
}

func TestTheTemporaryFolderLeavesRoomForASocket(t *testing.T) {
	repo := newProject(t)
	t.Setenv(store.CacheEnv, filepath.Join(t.TempDir(), strings.Repeat("long", 15)))
	opened, listing := scan(t, repo)
	box, err := sandbox.Open(t.Context(), opened, listing, func() {})
	require.NoError(t, err)
	// Another gutcheck, to which the copy seems gone, leaves the folder alone.
	require.NoError(t, os.RemoveAll(os.Getenv(store.CacheEnv)))
	t.Setenv(store.CacheEnv, filepath.Join(t.TempDir(), strings.Repeat("long", 15)))
	synced(t, repo, nil)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "unix", filepath.Join(box.Temp, strings.Repeat("s", 54)))
	require.NoError(t, err)
	require.NoError(t, listener.Close())
	box.Close()
	assert.NoDirExists(t, box.Temp)
}

func TestALargeFolderIsWatchedAndSearchedForSecretsThoughNotListed(t *testing.T) {
	repo := newProject(t)
	for _, name := range []string{"1", "2", "3", "4", "5"} {
		repo.Write("data/bulk/"+name, "")
		require.NoError(t, os.Truncate(filepath.Join(repo.Dir, "data/bulk", name), 60<<20))
	}
	repo.Write("data/bulk/deep/.env", "API_TOKEN=hunter2hunter2hunter2\n")
	_, before := scan(t, repo)
	assert.NotContains(t, before.Ignored(), "data/bulk/1")
	assert.NotContains(t, before.Masker().Text("hunter2hunter2hunter2"), "hunter2")
	_, same := scan(t, repo)
	assert.Equal(t, before.Fingerprint(nil), same.Fingerprint(nil))
	repo.Write("data/bulk/deep/new", "")
	_, after := scan(t, repo)
	assert.NotEqual(t, before.Fingerprint(nil), after.Fingerprint(nil))
}

func TestAFileIsStillKnownOnceTheDiskSpellsItAnotherWay(t *testing.T) {
	repo := fixture.New(t, "-- src/cart.js --\n")
	if _, err := os.Stat(filepath.Join(repo.Dir, "SRC")); err != nil {
		t.Skip("needs a file system that ignores case")
	}
	repo.Shell("mv src/cart.js moved && mv moved src/Cart.js && mv src moved && mv moved Src && touch Src/new.js")
	_, listing := scan(t, repo)
	assert.Equal(t, []string{"src/cart.js", "src/new.js"}, listing.Tree.Paths)
}
