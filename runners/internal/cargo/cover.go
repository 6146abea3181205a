package cargo

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gutcheck/internal/coverage"
	"gutcheck/internal/proc"
	"gutcheck/internal/trial"
)

// Cover runs the workspace's tests through cargo-llvm-cov.
func (Runner) Cover(ctx context.Context, workspace trial.Workspace, dir string) (coverage.Run, error) {
	target := filepath.Join(workspace.Cache, "cargo-llvm-cov")
	command := proc.Command{
		Args: []string{"cargo", "llvm-cov", "--version"}, Dir: filepath.Join(workspace.Root, dir),
		Env: slices.Concat(keepsSnapshots, []string{
			noDownload, "CARGO_LLVM_COV_SETUP=no", // or it would have rustup fetch LLVM's tools
			"CARGO_TARGET_DIR=" + target, "CARGO_BUILD_BUILD_DIR=" + target, "CARGO_LLVM_COV_TARGET_DIR", "CARGO_TERM_COLOR=never",
		}),
	}
	exit, err := workspace.Launcher.Run(ctx, command)
	if err != nil {
		return coverage.Run{}, err
	}
	if exit.Code != 0 {
		return coverage.Run{}, fmt.Errorf("%w: run `cargo install cargo-llvm-cov` and `rustup component add llvm-tools`, "+
			"or give another tool's export with --lcov, --cobertura or --llvm-cov", coverage.ErrNoTool)
	}
	export := filepath.Join(workspace.State, "lcov.info")
	run := coverage.Run{Exports: []coverage.Export{{Format: coverage.Lcov, Path: export, Dir: dir}}}
	command.Args = []string{"cargo", "llvm-cov", "--workspace", "--ignore-run-fail", "--lcov", "--output-path", export}
	err = run.Do(ctx, workspace.Launcher, command)
	run.Failed = run.Failed || strings.Contains(run.Output, "test result: FAILED")
	return run, err
}
