package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"gutcheck/features/check"
	"gutcheck/internal/git"
)

func init() {
	register(command{
		name: "verify", args: "ID [path]", summary: "probe one finding again",
		details: "Exits 0 once a test catches it, 1 while none does, and 2 when it could not tell.",
		setup:   setupVerify,
	})
}

func setupVerify(flags *pflag.FlagSet) action {
	settings := runFlags(flags)
	since := flags.String("since", "", "compare with `REF`, for a test or an unpinned function (default: as the last probe did)")
	return func(ctx context.Context, c *call) (int, error) {
		id, repo, err := findingArgs(ctx, c)
		if err != nil {
			return exitError, err
		}
		cfg, err := settings.load(c, repo.Root)
		if err != nil {
			return exitError, err
		}
		cfg.Options.Since = *since
		stop := showProgress(c.stderr, &cfg)
		verification, err := check.Verify(ctx, cfg.Options, id)
		stop()
		if err != nil {
			return exitError, err
		}
		_, err = fmt.Fprintln(c.stdout, verification.Text)
		if !verification.Fixed {
			return exitFindings, err
		}
		return exitClean, err
	}
}

// findingArgs reads the arguments "ID [path]". An id means the same in every folder of a repository.
func findingArgs(ctx context.Context, c *call) (id string, repo git.Repo, err error) {
	if len(c.args) == 0 {
		return "", repo, errors.New("give a finding's id, as shown by gutcheck --format agent")
	}
	id, c.args = c.args[0], c.args[1:]
	dir, err := c.dir()
	if err != nil {
		return "", repo, err
	}
	repo, err = git.Open(ctx, dir)
	return id, repo, err
}
