package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"gutcheck/features/config"
)

func init() {
	register(command{
		name: "allow-unconfined", summary: "let probes go on where tests cannot be confined, as on Windows",
		details: "Broken code can then delete your files or reach your servers. Where confinement works, it stays on.",
		setup:   setUpConsent,
	})
}

func setUpConsent(flags *pflag.FlagSet) action {
	undo := flags.Bool("undo", false, "take that back")
	return func(_ context.Context, c *call) (int, error) {
		if len(c.args) > 0 {
			return exitError, errors.New("this holds for all your projects: give no folder")
		}
		path, err := config.SaveUnconfined(!*undo)
		if err != nil {
			return exitError, err
		}
		outcome := "go on where tests cannot be confined. To take that back, add --undo"
		if *undo {
			outcome = "stop where tests cannot be confined"
		}
		_, err = fmt.Fprintf(c.stdout, "Saved in %s: probes %s.\n", path, outcome)
		return exitClean, err
	}
}
