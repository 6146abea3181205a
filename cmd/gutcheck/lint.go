package main

import (
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"gutcheck/features/config"
	"gutcheck/features/lint"
)

func init() {
	register(command{
		name: "lint", args: "[path]", summary: "check test files without running them",
		details: "The path is a folder or one file. Exit 0: no finding. 1: findings. 2: an error.\n" +
			"A comment with gutcheck:allow RULE, on or above a line or its test, silences a finding.",
		setup: setUpLint,
	})
}

func setUpLint(flags *pflag.FlagSet) action {
	var options lint.Options
	flags.StringVar(&options.Since, "since", "", "check only the tests that changed since the merge base of `REF` and HEAD")
	flags.StringSliceVar(&options.Disable, "disable", nil, "do not apply the rules in `LIST`")
	var color string
	flags.Var(config.Choice(&color, "auto", "always", "never"), "color", "use colour `WHEN`: auto, always or never")
	out := outputFlags(flags)
	return func(ctx context.Context, c *call) (int, error) {
		dir, err := c.dir()
		if err != nil {
			return exitError, err
		}
		if err := out.resolve(); err != nil {
			return exitError, err
		}
		options.Path = dir
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			dir = filepath.Dir(dir)
		}
		cfg, err := config.Load(dir)
		if err != nil {
			return exitError, err
		}
		if options.Exclude = cfg.Options.Exclude; color != "" {
			cfg.Color = color
		}
		doc, err := lint.Run(ctx, options)
		if err != nil {
			return exitError, err
		}
		if err := out.write(c, doc, cfg); err != nil {
			return exitError, err
		}
		if len(doc.Findings) > 0 {
			return exitFindings, nil
		}
		return exitClean, nil
	}
}
