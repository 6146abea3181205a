package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/pflag"

	"gutcheck/features/report"
	"gutcheck/probe"
)

func init() {
	register(command{
		name:    "report",
		args:    "FILE.json...",
		summary: "render a saved run in any format, or merge the runs of shards",
		details: "It runs no test. A FILE of - is the standard input.\nExit 0: the report was written. With --fail-on, the exit code is that of the probe.",
		setup:   setupReport,
	})
}

func setupReport(flags *pflag.FlagSet) action {
	settings, out := &settings{flags: flags}, outputFlags(flags)
	settings.BindColor(flags)
	settings.BindFailOn(flags)
	return func(_ context.Context, c *call) (int, error) {
		result, err := readReports(c.args, c.stdin)
		if err == nil {
			err = out.write(c, report.FromRun(result), settings.Config)
		}
		if err != nil || !flags.Changed("fail-on") {
			return exitClean, err
		}
		return exitCode(result, settings.FailOn)
	}
}

// readReports reads one whole report, or merges those of all shards.
func readReports(paths []string, stdin io.Reader) (probe.Report, error) {
	if len(paths) == 0 {
		return probe.Report{}, errors.New("give the file that gutcheck --json --output FILE saved")
	}
	var parts []probe.Report
	for _, path := range paths {
		content, err := readInput(path, stdin)
		if err != nil {
			return probe.Report{}, err
		}
		part, err := report.Parse(content)
		if err != nil {
			return probe.Report{}, fmt.Errorf("%s: %w", path, err)
		}
		parts = append(parts, part)
	}
	return report.Merge(parts)
}

// readInput reads a file, or the standard input for "-".
func readInput(path string, stdin io.Reader) ([]byte, error) {
	if path == "-" {
		return io.ReadAll(stdin)
	}
	return os.ReadFile(path)
}
