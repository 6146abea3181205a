package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"gutcheck/internal/git"
)

func init() {
	register(command{
		name: "pre-commit", args: "[path]", summary: "as a hook of pre-commit: probe what it was asked to check",
		details: "That is the range of --from-ref, or what differs from HEAD, or on a clean checkout everything.", setup: setupPreCommit,
	})
}

func setupPreCommit(flags *pflag.FlagSet) action {
	settings, out := probeFlags(flags), outputFlags(flags)
	settings.BindColor(flags)
	settings.BindFailOn(flags)
	return func(ctx context.Context, c *call) (int, error) {
		if err := out.resolve(); err != nil {
			return exitError, err
		}
		cfg, err := loadProbe(c, settings)
		if err == nil && !flags.Changed("since") {
			cfg.Options.Since, err = preCommitBase(ctx, cfg.Options.Dir, cfg.Options.Since)
		}
		if err != nil {
			return exitError, err
		}
		return probeAndReport(ctx, c, cfg, out)
	}
}

// preCommitBase relies on pre-commit skipping a hook that has no files: on a clean checkout, it was given them all.
func preCommitBase(ctx context.Context, dir, forAll string) (string, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return "", err
	}
	head := repo.Head(ctx)
	if from, to := os.Getenv("PRE_COMMIT_FROM_REF"), os.Getenv("PRE_COMMIT_TO_REF"); from != "" && to != "" {
		if end, _ := repo.Run(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", to+"^{commit}"); !repo.IsAncestor(ctx, end, head) {
			return "", fmt.Errorf("the range ends at %s, and gutcheck runs the files that are here: check it out first", to)
		}
		return from, nil
	}
	// Git names the index for the hooks of a commit.
	if os.Getenv("GIT_INDEX_FILE") != "" {
		return "HEAD", nil
	}
	changes, err := repo.Run(ctx, "status", "--porcelain", "--untracked-files=no")
	if changes != "" {
		return "HEAD", err
	}
	return forAll, err
}
