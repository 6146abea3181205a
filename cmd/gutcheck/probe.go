package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/spf13/pflag"

	"gutcheck/features/check"
	"gutcheck/features/config"
	"gutcheck/features/report"
	"gutcheck/internal/buildinfo"
	"gutcheck/internal/text"
	"gutcheck/probe"
)

func init() {
	register(command{
		args:    "[path]",
		summary: "tell whether the changed tests test the change, and whether any test notices a broken function",
		details: `
  gutcheck --since origin/main        probe what this branch changed, committed or not
  gutcheck --explain src/cart.js:12   show the receipt for one function or test
  gutcheck --demo                     see a real catch in a planted project

Exit 0: nothing is hollow. 1: something is, or a line mutant was missed. 2: it could not tell.`,
		setup: setupProbe,
	})
}

func setupProbe(flags *pflag.FlagSet) action {
	settings, out := probeFlags(flags), outputFlags(flags)
	settings.BindColor(flags)
	settings.BindFailOn(flags)
	explain := flags.String("explain", "", "show the receipt for the function or test at `FILE:LINE`")
	demo := flags.Bool("demo", false, "probe a planted project")
	version := flags.BoolP("version", "v", false, "show the version")
	return func(ctx context.Context, c *call) (int, error) {
		if *version {
			_, err := fmt.Fprintln(c.stdout, "gutcheck", buildinfo.Version())
			return exitClean, err
		}
		if err := out.resolve(); err != nil {
			return exitError, err
		}
		if *demo {
			return runDemo(ctx, c, settings.Config, out)
		}
		cfg, err := loadProbe(c, settings)
		if err != nil {
			return exitError, err
		}
		if flags.Changed("explain") {
			return runExplain(ctx, c, cfg, out, *explain)
		}
		return probeAndReport(ctx, c, cfg, out)
	}
}

func probeAndReport(ctx context.Context, c *call, cfg config.Config, out *output) (int, error) {
	result, err := runProbe(ctx, c, cfg)
	if err != nil {
		out.path = "" // after Ctrl-C, what is known so far is printed, and replaces no saved report
	}
	if err == nil || result.Unfinished {
		err = errors.Join(err, out.write(c, report.FromRun(result), cfg))
	}
	if err != nil {
		return exitError, err
	}
	return exitCode(result, cfg.FailOn)
}

func loadProbe(c *call, settings *settings) (config.Config, error) {
	if len(c.args) > 0 && !exists(c.args[0]) {
		if near := text.Nearest(c.args[0], wordsAfter(command{})); near != "" {
			return config.Config{}, fmt.Errorf("%s is neither a folder nor a command: did you mean gutcheck %s?", c.args[0], near)
		}
	}
	dir, err := c.dir()
	if err != nil {
		return config.Config{}, err
	}
	return settings.load(c, dir)
}

// runProbe probes with progress shown.
func runProbe(ctx context.Context, c *call, cfg config.Config) (probe.Report, error) {
	defer showProgress(c.stderr, &cfg)()
	sayEarly(ctx, c.stderr, &cfg)
	return check.Run(ctx, cfg.Options)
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

// A column may follow the line, as editors copy it.
var fileAndLine = regexp.MustCompile(`^(.+?):([1-9]\d{0,8})(?::\d+)?$`)

func runExplain(ctx context.Context, c *call, cfg config.Config, out *output, place string) (int, error) {
	match := fileAndLine.FindStringSubmatch(place)
	if match == nil {
		return exitError, fmt.Errorf("--explain takes FILE:LINE, such as src/cart.js:12, not %q", place)
	}
	line, _ := strconv.Atoi(match[2])
	cfg.Options.Focus = probe.Place{File: config.Within(cfg.Options.Dir, match[1]), Line: line}
	if !exists(filepath.Join(cfg.Options.Dir, cfg.Options.Focus.File)) {
		return exitError, fmt.Errorf("there is no file %s: give its path as the report shows it", match[1])
	}
	result, err := runProbe(ctx, c, cfg)
	switch {
	case err != nil:
	case len(result.Changes)+len(result.Tests)+len(result.Hollow)+len(result.Failing)+len(result.OtherFailing) == 0:
		err = fmt.Errorf("there is no receipt for %s: give a line of a function or a test that is not excluded", place)
	case out.format == "text":
		err = out.deliver(c, cfg, report.Summary(result), func(w io.Writer, style report.Style) error { return report.Explain(w, result, style) })
	default:
		err = out.write(c, report.FromRun(result), cfg)
	}
	if err != nil {
		return exitError, err
	}
	return exitCode(result, cfg.FailOn)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
