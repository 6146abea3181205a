package main

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"gutcheck/features/config"
	"gutcheck/features/report"
	"gutcheck/internal/git"
	"gutcheck/internal/text"
	"gutcheck/probe"
)

// largeProbe is the number of functions from which a probe of everything says how to do less.
const largeProbe = 100

// sayEarly writes on w what a person should not have to wait for: the size of a large probe, and a long one's findings.
func sayEarly(ctx context.Context, w io.Writer, cfg *config.Config) {
	options, started, said := cfg.Options, time.Now(), map[string]bool{}
	say := func(line string) {
		if terminalWidth(w) > 0 {
			fmt.Fprint(w, clearLine)
		}
		fmt.Fprintln(w, "gutcheck: "+text.Line(line))
	}
	cfg.Options.Sized = func(size probe.Size) {
		if options.Since == "" && size.Functions >= largeProbe {
			say(fmt.Sprintf("probing everything: %s, and %s in %s. To probe only this branch, run: gutcheck --since %s",
				text.Count(size.Functions, "function"), text.Count(size.Tests, "test"), text.Count(size.TestFiles, "file"), mainBranch(ctx, options.Dir)))
		}
	}
	cfg.Options.Interim = func(known probe.Report) {
		if time.Since(started) < logInterval {
			return
		}
		for _, line := range report.EarlyLines(known) {
			if !said[line] {
				said[line] = true
				say("so far: " + line)
			}
		}
	}
}

func mainBranch(ctx context.Context, dir string) string {
	repo, err := git.Open(ctx, dir)
	for _, ref := range []string{"origin/HEAD", "origin/main", "origin/master", "main", "master"} {
		if err != nil {
			break
		}
		if name, missing := repo.Run(ctx, "rev-parse", "--abbrev-ref", "--verify", "--quiet", ref); missing == nil {
			return strings.TrimSpace(name)
		}
	}
	return "BRANCH"
}
