// Package cargo runs Rust tests. It has cargo build the test programs once, and then starts them itself,
// one process for each test, so that every hit belongs to a known test.
package cargo

import (
	"context"
	_ "embed" // for the planted project
	"fmt"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"

	"gutcheck/internal/cargotoml"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
	"gutcheck/runners/internal/installed"
)

//go:embed planted.txtar
var planted []byte

// noDownload stops rustup from fetching a toolchain that the project pins.
const noDownload = "RUSTUP_AUTO_INSTALL=0"

// Runner is cargo test.
type Runner struct{}

// Name implements trial.Runner.
func (Runner) Name() string { return "cargo" }

// Languages implements trial.Runner.
func (Runner) Languages() []string { return []string{"rust"} }

// Detect returns the root of each workspace, and each package that is in none.
func (Runner) Detect(tree *source.Tree, _ bool) []string {
	var dirs []string
	for _, name := range tree.Named(cargotoml.Name) {
		manifest := cargotoml.In(tree, path.Dir(name))
		if manifest != nil && !isForeign(manifest.Dir) && (manifest.IsWorkspace() || !isMember(tree, manifest)) {
			dirs = append(dirs, manifest.Dir)
		}
	}
	return dirs
}

func isForeign(dir string) bool {
	return slices.ContainsFunc(strings.Split(dir, "/"), func(folder string) bool {
		return slices.Contains([]string{"vendor", "target", "third_party", "node_modules", "testdata", "fixtures", "fuzz"}, folder)
	})
}

func isMember(tree *source.Tree, manifest *cargotoml.Manifest) bool {
	root := cargotoml.Nearest(tree, manifest.Dir, (*cargotoml.Manifest).IsWorkspace)
	return root != nil && !slices.ContainsFunc(root.Workspace.Exclude, func(excluded string) bool {
		return source.Within(manifest.Dir, path.Join(root.Dir, excluded))
	})
}

// Locate asks for the version in the project's folder, where rustup picks the project's toolchain.
func (Runner) Locate(ctx context.Context, tree *source.Tree, dir string) (trial.Installation, error) {
	command := exec.CommandContext(ctx, "cargo", "--version")
	command.Dir, command.Env = tree.Abs(dir), append(os.Environ(), noDownload)
	version, err := command.CombinedOutput()
	if err != nil {
		return trial.Installation{}, fmt.Errorf("cargo does not run in %s (%w): install the project's Rust toolchain with rustup\n%s", dir, err, version)
	}
	installation := trial.Installation{Version: strings.TrimSpace(string(version)), Planted: installed.Planted(planted)}
	for _, name := range tree.Named("rust-toolchain", "rust-toolchain.toml") {
		if source.Within(dir, path.Dir(name)) {
			installation.Planted[path.Base(name)] = tree.Read(name)
		}
	}
	return installation, nil
}

// Start reads the workspace. Test programs are built when a run first needs them.
func (Runner) Start(ctx context.Context, workspace trial.Workspace, dir string) (trial.Session, error) {
	project, err := openProject(ctx, workspace, dir)
	if err != nil {
		return nil, err
	}
	return newSession(project), nil
}
