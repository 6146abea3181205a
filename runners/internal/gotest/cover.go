package gotest

import (
	"context"
	"path/filepath"

	"gutcheck/internal/coverage"
	"gutcheck/internal/gobuild"
	"gutcheck/internal/proc"
	"gutcheck/internal/trial"
)

// Cover runs the module's tests, counting what they run in any of its packages.
func (Runner) Cover(ctx context.Context, workspace trial.Workspace, dir string) (coverage.Run, error) {
	module, _ := gobuild.ModuleOf(workspace.Tree, dir)
	tool, err := openToolchain(ctx, workspace, module)
	if err != nil {
		return coverage.Run{}, err
	}
	profile := filepath.Join(workspace.State, "cover.out")
	run := coverage.Run{Exports: []coverage.Export{{Format: coverage.GoProfile, Path: profile, Dir: dir}}}
	err = run.Do(ctx, workspace.Launcher, proc.Command{
		Args: []string{"go", "test", "-vet=off", "-coverpkg=./...", "-coverprofile=" + profile, "./..."},
		Dir:  filepath.Join(workspace.Root, dir), Env: tool.testEnv,
	})
	return run, err
}
