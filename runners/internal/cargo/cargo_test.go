package cargo

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
	"gutcheck/internal/proc"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
)

// layOut writes an archive's files into a folder called repo; a name may lead out of it.
func layOut(t *testing.T, archive string) *source.Tree {
	t.Helper()
	root := filepath.Join(t.TempDir(), "repo")
	var paths []string
	for _, file := range txtar.Parse([]byte(archive)).Files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, file.Name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(root, file.Name), file.Data, 0o644))
		if filepath.IsLocal(file.Name) {
			paths = append(paths, file.Name)
		}
	}
	return source.NewTree(root, paths)
}

func start(t *testing.T, archive string, guarded []string, env ...string) trial.Session {
	t.Helper()
	fixture.Need(t, "cargo")
	tree := layOut(t, archive)
	root, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	require.NoError(t, os.CopyFS(root, os.DirFS(tree.Root)))
	launcher := &proc.Launcher{Env: append(os.Environ(), env...)}
	t.Cleanup(launcher.Close)
	session, err := Runner{}.Start(t.Context(), trial.Workspace{
		Tree: tree, Root: root, State: t.TempDir(), Cache: t.TempDir(), Guarded: guarded, Launcher: launcher, Jobs: 2,
	}, ".")
	require.NoError(t, err)
	return session
}

func runAll(t *testing.T, session trial.Session) (trial.Result, error) {
	t.Helper()
	files, err := session.TestFiles(t.Context())
	require.NoError(t, err)
	return session.Run(t.Context(), trial.Run{Files: files, Alone: true})
}

func statuses(result trial.Result) map[string]trial.Status {
	byName := map[string]trial.Status{}
	for _, test := range result.Tests {
		byName[test.ID.File+" "+test.Name] = test.Status
	}
	return byName
}

func TestDetect(t *testing.T) {
	tree := layOut(t, `
-- a/Cargo.toml --
[workspace]
exclude = ["apart"]
-- a/member/Cargo.toml --
[package]
-- a/apart/Cargo.toml --
[package]
-- a/fuzz/Cargo.toml --
[workspace]
-- b/Cargo.toml --
[package]
`)
	assert.ElementsMatch(t, []string{"a", "a/apart", "b"}, Runner{}.Detect(tree, false))
}

func TestMissingCargoSaysHowToGetIt(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := Runner{}.Locate(t.Context(), layOut(t, "-- Cargo.toml --\n"), ".")
	assert.ErrorContains(t, err, "rustup")
}

func TestEveryWayForATestToEnd(t *testing.T) {
	t.Parallel()
	usersTarget := filepath.Join(t.TempDir(), "target")
	session := start(t, `
-- ../beside/Cargo.toml --
[package]
name = "beside"
version = "0.1.0"
-- ../beside/src/lib.rs --
pub const TWO: u8 = 2;
-- Cargo.toml --
[package]
name = "ends"
version = "0.1.0"
edition = "2021"
[dependencies]
beside = { path = "../beside" }
[features]
off = []
[[test]]
name = "own_main"
harness = false
[[test]]
name = "gated"
required-features = ["off"]
-- build.rs --
fn main() { println!("cargo:rustc-env=BUILT=yes"); }
-- src/lib.rs --
#![deny(warnings)]
fn unused() {}
#[path = "elsewhere.rs"] mod part;
-- src/elsewhere.rs --
#[test] fn works() { assert_eq!(beside::TWO, 2); assert_eq!(std::env::var("BUILT").unwrap(), "yes"); }
#[test] fn works_not() { assert!(beside::TWO == 3, "a message of its own"); }
#[test] fn crashes() { None::<u8>.unwrap(); }
#[test] #[should_panic] fn does_not_panic() {}
#[test] #[ignore] fn ignored() {}
#[test] fn exits() { std::process::exit(0); }
#[test] fn aborts() { std::process::abort(); }
#[test] fn hangs_when_gutted() {
    let mutant = std::fs::read_to_string(std::env::var("GUTCHECK_RUN").unwrap() + "/mutant").unwrap();
    while mutant.contains("high") { std::thread::park(); }
}
-- tests/own_main.rs --
fn main() { assert_eq!(std::env::args().count(), 1); }
-- tests/gated.rs --
#[test] fn is_left_out() {}
`, []string{"src/lib.rs"}, "CARGO_TARGET_DIR="+usersTarget, "CARGO_BUILD_BUILD_DIR="+usersTarget)

	result, err := runAll(t, session)
	require.NoError(t, err)
	const in = "src/elsewhere.rs part::"
	assert.Equal(t, map[string]trial.Status{
		in + "works": trial.Passed, in + "works_not": trial.Failed, in + "crashes": trial.Crashed, in + "does_not_panic": trial.Failed,
		in + "ignored": trial.Skipped, in + "exits": trial.Unfinished, in + "aborts": trial.Unfinished, in + "hangs_when_gutted": trial.Passed,
		"tests/own_main.rs own_main": trial.Passed,
	}, statuses(result))
	assert.NoDirExists(t, usersTarget)

	high := trial.Mutant{Guard: 1, Value: source.High}
	hanging := trial.TestID{File: "src/elsewhere.rs", Key: "lib ends part::hangs_when_gutted"}
	outcomes, err := session.Abilities().Rerun(t.Context(), []trial.Rerun{{Test: hanging, Mutants: []trial.Mutant{high, {}}, Limit: 200 * time.Millisecond}})
	require.NoError(t, err)
	require.Len(t, outcomes[0], 1)
	assert.Equal(t, trial.TimedOut, outcomes[0][0].Status)
}

func TestSeedTakesOnlyFetchedPackages(t *testing.T) {
	tree := layOut(t, `
-- Cargo.lock --
[[package]]
name = "own"
[[package]]
name = "small-dep"
source = "registry+index"
-- target/debug/.fingerprint/own-0000000000000001/lib-own --
-- target/debug/deps/libown-0000000000000001.rlib --
-- target/debug/.fingerprint/small-dep-0000000000000002/lib-small_dep --
-- target/debug/deps/libsmall_dep-0000000000000002.rlib --
`)
	const kept = "debug/deps/libsmall_dep-0000000000000002.rlib"
	built := time.Now().Add(-time.Hour).Truncate(time.Second)
	require.NoError(t, os.Chtimes(tree.Abs("target/"+kept), built, built))
	p := &project{Workspace: trial.Workspace{Tree: tree, Launcher: &proc.Launcher{Env: []string{}}}, dir: ".", cache: t.TempDir()}
	require.NoError(t, os.Mkdir(p.targetDir(), 0o755))

	p.seed()

	seeded, err := fs.Glob(os.DirFS(p.targetDir()), "debug/*/*")
	require.NoError(t, err)
	assert.Equal(t, []string{"debug/.fingerprint/small-dep-0000000000000002", kept}, seeded)
	info, err := os.Stat(filepath.Join(p.targetDir(), kept))
	require.NoError(t, err)
	assert.WithinDuration(t, built, info.ModTime(), 0)
}

const halfBroken = `
-- Cargo.toml --
[workspace]
members = ["sound", "broken"]
-- sound/Cargo.toml --
[package]
name = "sound"
version = "0.1.0"
-- sound/src/lib.rs --
#[test] fn works() {}
-- broken/Cargo.toml --
[package]
name = "broken"
version = "0.1.0"
-- broken/src/lib.rs --
#[test] fn works() {}
fn é() -> u8 { "text" }
`

func TestABrokenPackageWithNoGuardCostsOnlyItsOwnTests(t *testing.T) {
	t.Parallel()
	result, err := runAll(t, start(t, halfBroken, []string{"sound/src/lib.rs"}))
	require.NoError(t, err)
	assert.Equal(t, map[string]trial.Status{"sound/src/lib.rs works": trial.Passed}, statuses(result))
	assert.Contains(t, result.Broken["broken/src/lib.rs"], "mismatched types")
}

func TestABrokenGuardedPackageGivesThePlaces(t *testing.T) {
	t.Parallel()
	_, err := runAll(t, start(t, halfBroken, []string{"broken/src/lib.rs"}))
	var failure *trial.BuildError
	require.ErrorAs(t, err, &failure)
	assert.Equal(t, []trial.Place{{File: "broken/src/lib.rs", Line: 2, Column: 17}}, failure.Places)
}
