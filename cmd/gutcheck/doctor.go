package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"gutcheck/features/doctor"
	"gutcheck/hooks"
	"gutcheck/internal/text"
)

func init() {
	register(command{
		name: "doctor", args: "[path]", summary: "show the languages, runners, confinement and hooks here, and how to fix them",
		details: "Tries each runner on a planted project, and runs none of your tests. Exit 0: all is well. 1: something is wrong.",
		setup:   func(*pflag.FlagSet) action { return runDoctor },
	})
}

func runDoctor(ctx context.Context, c *call) (int, error) {
	dir, err := c.dir()
	if err != nil {
		return exitError, err
	}
	faults := doctor.Run(ctx, dir, func(ctx context.Context, out io.Writer) (installed, working bool, err error) {
		installer := hooks.Installer{Dir: dir, Out: out}
		working, err = installer.Check(ctx)
		return installer.HasHooks(ctx), working, err
	}, c.stdout)
	if err := ctx.Err(); err != nil || faults == 0 {
		return exitClean, err
	}
	_, err = fmt.Fprintf(c.stdout, "\n%s to fix.\n", text.Count(faults, "thing"))
	return exitFindings, err
}
