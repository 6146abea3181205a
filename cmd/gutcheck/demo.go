package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"gutcheck/features/config"
	"gutcheck/features/report"
	"gutcheck/internal/proc"
	"gutcheck/probe"
	"gutcheck/selfcheck"
)

const (
	demoOpening = `A planted project gets two fixes and a new function, each with a new test. The tests pass, with full coverage.
gutcheck runs them on the old code, and with each function returning wrong values:

`
	demoClosing = `
The hollow test hid a real bug: the total adds price and quantity, so 2 items at 250 cost 252.
The regression test for free shipping tries 5001, not 5000, so it would pass with the fix undone.
To try more on the project:  cd %s && gutcheck --since HEAD
On your own code:            gutcheck --since origin/main
`
)

// runDemo exits 0 once the planted fake tests are caught, since that is the demo working.
func runDemo(ctx context.Context, c *call, cfg config.Config, out *output) (int, error) {
	if len(c.args) > 0 {
		return exitError, errors.New("--demo brings its own project: give no folder")
	}
	stop := showProgress(c.stderr, &cfg)
	dir, result, err := selfcheck.Demo(ctx, probe.Options{Lines: cfg.Options.Lines, Deep: cfg.Options.Deep, Progress: cfg.Options.Progress})
	stop()
	if err != nil {
		return exitError, err
	}
	doc := report.FromRun(result)
	if out.format != "text" {
		return exitClean, out.write(c, doc, cfg)
	}
	return exitClean, out.deliver(c, cfg, doc.Summary, func(w io.Writer, style report.Style) error {
		fmt.Fprint(w, demoOpening)
		err := report.Write(w, out.format, doc, style)
		fmt.Fprintf(w, demoClosing, proc.Quote(dir))
		return err
	})
}
