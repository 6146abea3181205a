// Package gotest runs Go tests: it builds each package's test binary once, and drives it through a harness.
package gotest

import (
	"context"
	_ "embed" // the planted project
	"fmt"
	"os"
	"os/exec"

	"gutcheck/internal/gobuild"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
	"gutcheck/runners/internal/installed"
)

//go:embed planted.txtar
var planted []byte

// Runner is "go test".
type Runner struct{}

// Name implements trial.Runner.
func (Runner) Name() string { return "go" }

// Languages implements trial.Runner.
func (Runner) Languages() []string { return []string{"go"} }

// Detect returns the folder of each module.
func (Runner) Detect(tree *source.Tree, _ bool) []string {
	var dirs []string
	for _, module := range gobuild.Modules(tree) {
		dirs = append(dirs, module.Dir)
	}
	return dirs
}

// Locate finds the go command on PATH.
func (Runner) Locate(_ context.Context, _ *source.Tree, dir string) (trial.Installation, error) {
	program, err := exec.LookPath("go")
	if err != nil {
		return trial.Installation{}, fmt.Errorf("%s is a Go module, but go is not on PATH: install it from https://go.dev/dl", dir)
	}
	return trial.Installation{Version: installed.Stamp(program) + " " + os.Getenv("GOTOOLCHAIN"), Planted: installed.Planted(planted)}, nil
}

// Start opens a module. Its packages are built when their tests are first asked for.
func (Runner) Start(ctx context.Context, workspace trial.Workspace, dir string) (trial.Session, error) {
	module, ok := gobuild.ModuleOf(workspace.Tree, dir)
	if !ok || module.Path == "" {
		return nil, fmt.Errorf("the go.mod in %s names no module: run `go mod init` there", dir)
	}
	tool, err := openToolchain(ctx, workspace, module)
	if err != nil {
		return nil, err
	}
	return &session{workspace: workspace, module: module, tool: tool, packages: map[string]*testPackage{}, binaries: map[string]int{}}, nil
}
