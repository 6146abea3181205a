package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"gutcheck/features/check"
	"gutcheck/features/settle"
)

func init() {
	register(command{
		name: "ignore", args: "ID [path]", summary: "record that a finding needs no test",
		details: "An ignore is a person's decision, kept in " + settle.IgnoresFile + ". An agent uses --propose,\n" +
			"and a person agrees by running this again without it.",
		setup: setupIgnore,
	})
}

func setupIgnore(flags *pflag.FlagSet) action {
	reason := flags.String("reason", "", "why it needs no test, as `TEXT`")
	propose := flags.Bool("propose", false, "only propose it: the finding still counts as missed, but holds no task")
	remove := flags.Bool("remove", false, "take back an ignore or a proposal")
	return func(ctx context.Context, c *call) (int, error) {
		id, repo, err := findingArgs(ctx, c)
		if err != nil {
			return exitError, err
		}
		var entry settle.Entry
		done := "Ignored %s. Commit %s.\n"
		switch {
		case *remove && (*propose || *reason != ""):
			err = errors.New("--remove takes no --reason or --propose")
		case *remove:
			done = "Removed %s from %s.\n"
			entry, err = check.Unignore(ctx, repo.Root, id)
		case *propose:
			done = "Proposed to ignore %s, in %s. It still counts as missed: tell the user why.\n"
			fallthrough
		default:
			entry, err = check.Ignore(ctx, repo.Root, id, *reason, *propose)
		}
		if err != nil {
			return exitError, err
		}
		_, err = fmt.Fprintf(c.stdout, done, entry, settle.IgnoresFile)
		return exitClean, err
	}
}
