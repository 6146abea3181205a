package main

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/spf13/pflag"

	"gutcheck/internal/buildinfo"
	"gutcheck/internal/report"
	"gutcheck/probe"
)

func init() {
	register(command{
		args:    "[path]",
		summary: "tell, for each changed function, whether any test notices when it is broken",
		setup:   setupProbe,
	})
}

func setupProbe(flags *pflag.FlagSet) action {
	settings := probeFlags(flags)
	settings.BindFailOn(flags)
	settings.BindColor(flags)
	flags.Bool("json", false, "the same as --format json")
	version := flags.Bool("version", false, "show the version")
	return func(ctx context.Context, c *call) (int, error) {
		if *version {
			_, err := fmt.Fprintln(c.stdout, "gutcheck", buildinfo.Version())
			return exitClean, err
		}
		dir, err := c.dir()
		if err != nil {
			return exitError, err
		}
		config, err := settings.load(c, dir)
		if err != nil {
			return exitError, err
		}
		result, err := probe.Run(ctx, config.Options)
		if err != nil {
			return exitError, err
		}
		encoder := json.NewEncoder(c.stdout)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		if err := encoder.Encode(result); err != nil {
			return exitError, err
		}
		return exitCode(result, config.FailOn)
	}
}

// exitCode judges a report. The error says why a run that has a report still could not tell.
func exitCode(result probe.Report, failOn []string) (int, error) {
	failed, err := report.Fails(result, failOn)
	switch {
	case err != nil:
		return exitError, err
	case failed:
		return exitFindings, nil
	}
	return exitClean, nil
}
