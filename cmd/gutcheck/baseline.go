package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"gutcheck/features/check"
	"gutcheck/features/settle"
	"gutcheck/hooks"
	"gutcheck/internal/git"
	"gutcheck/internal/text"
)

func init() {
	register(command{
		name: "baseline", args: "[path]", summary: "record today's findings as backlog, which holds no gate",
		details: "Probes every function and line, and writes " + settle.BaselineFile + " at the repository's root.\n" +
			"With a folder, --since or --files, it updates only that part.",
		setup: setupBaseline,
	})
}

func setupBaseline(flags *pflag.FlagSet) action {
	settings := probeFlags(flags)
	noLines := flags.Bool("no-lines", false, "leave out line mutants, which only a strict gate needs")
	return func(ctx context.Context, c *call) (int, error) {
		dir, err := c.dir()
		if err != nil {
			return exitError, err
		}
		repo, err := git.Open(ctx, dir)
		if err != nil {
			return exitError, err
		}
		if (hooks.Gate{}).IsOpen(repo) {
			return exitError, errors.New("a task is open, and a task cannot add to the baseline: finish it and run gutcheck gate close, " +
				"or use gutcheck ignore ID --propose")
		}
		cfg, err := settings.load(c, dir)
		if err != nil {
			return exitError, err
		}
		if !flags.Changed("since") {
			cfg.Options.Since = ""
		}
		cfg.Options.Lines = !*noLines
		result, err := runProbe(ctx, c, cfg)
		if err != nil {
			return exitError, err
		}
		old, err := settle.Load(repo.Root, settle.BaselineFile)
		if err != nil {
			return exitError, err
		}
		backlog := settle.Backlog(old, result, repo.Prefix == "." && check.Whole(cfg.Options, result))
		if err := backlog.Save(repo.Root, settle.BaselineFile); err != nil {
			return exitError, err
		}
		fmt.Fprintf(c.stdout, "%s now holds %s (it held %d). Commit it.\n", settle.BaselineFile, text.Count(len(backlog), "finding"), len(old))
		if !result.Complete {
			fmt.Fprintln(c.stdout, "A limit ended the probe early, so some findings may be missing.")
		}
		return exitClean, nil
	}
}
