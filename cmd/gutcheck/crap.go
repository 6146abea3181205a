package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"gutcheck/features/config"
	"gutcheck/features/crap"
	"gutcheck/internal/coverage"
	"gutcheck/internal/git"
)

func init() {
	register(command{
		name: "crap", args: "[dirs]", summary: "score each function's complexity against its coverage",
		details: "CRAP = complexity² × (1 − coverage)³ + complexity. Each export flag can be repeated. With none, the tests\n" +
			"run in a copy with their runner's own coverage. Exit 0: passed. 1: over the threshold. 2: could not measure.",
		setup: setUpCrap,
	})
}

var exportFlags = []struct {
	format coverage.Format
	usage  string
}{
	{coverage.Lcov, "read coverage from the lcov tracefile `FILE`"},
	{coverage.Cobertura, "read coverage from the Cobertura XML `FILE`"},
	{coverage.JaCoCo, "read coverage from the JaCoCo XML `FILE`"},
	{coverage.GoProfile, "read coverage from the Go cover profile `FILE`"},
	{coverage.LLVM, "read coverage from `FILE`, the JSON of llvm-cov export"},
	{coverage.XCResult, "read coverage from Xcode's result `BUNDLE`, through xcrun xccov"},
}

func setUpCrap(flags *pflag.FlagSet) action {
	s := &settings{flags: flags}
	since := flags.String("since", "", "score only the functions that changed since the merge base with `REF`")
	threshold := flags.Float64("threshold", crap.DefaultThreshold, "fail a function that scores over `N`")
	floor := flags.Float64("coverage-floor", 0, "also fail if the total coverage is under `PERCENT`")
	exports := make([]*[]string, len(exportFlags))
	for i, flag := range exportFlags {
		exports[i] = flags.StringArray(string(flag.format), nil, flag.usage)
	}
	flags.StringArrayVar(&s.Options.Exclude, "exclude", nil, "do not score the files that match `GLOB` (repeatable)")
	flags.StringVar(&s.Options.Runner, "runner", "", "with no export, use the runner `NAME` in place of the detected ones")
	flags.StringVar(&s.Options.BuildCommand, "build-command", "", "with no export, run `CMD` before the tests")
	flags.BoolVar(&s.Verbose, "verbose", false, "print every command that is run")
	asJSON := flags.Bool("json", false, "write every function's score as JSON")
	return func(ctx context.Context, c *call) (int, error) {
		cfg, err := s.load(c, crapDir(ctx, c.args))
		if err != nil {
			return exitError, err
		}
		if *threshold == 0 {
			return exitError, errors.New("--threshold is 0: give a number from 1, which is the lowest score")
		}
		if flags.Changed("threshold") {
			cfg.Crap.Threshold = *threshold
		}
		if flags.Changed("coverage-floor") {
			cfg.Crap.CoverageFloor = *floor
		}
		stop := showProgress(c.stderr, &cfg)
		options := crapOptions(cfg)
		options.Paths, options.Since = c.args, *since
		for i, flag := range exportFlags {
			for _, path := range *exports[i] {
				options.Exports = append(options.Exports, coverage.Export{Format: flag.format, Path: path})
			}
		}
		result, err := crap.Measure(ctx, options)
		stop()
		if err != nil {
			return exitError, err
		}
		return writeCrap(c.stdout, result, *asJSON)
	}
}

func crapOptions(cfg config.Config) crap.Options {
	run := cfg.Options
	return crap.Options{
		Dir: run.Dir, Threshold: cfg.Crap.Threshold, CoverageFloor: cfg.Crap.CoverageFloor, Exclude: run.Exclude,
		Runner: run.Runner, BuildCommand: run.BuildCommand, Env: run.Env, AllowWrite: run.AllowWrite, Log: run.Log, Progress: run.Progress,
	}
}

// crapDir is the project's folder: the current one, unless the paths lie in another repository, or the only one has
// settings of its own.
func crapDir(ctx context.Context, paths []string) string {
	if len(paths) == 0 {
		return "."
	}
	first, _ := filepath.Abs(paths[0])
	info, err := os.Stat(first)
	if err != nil {
		return "." // Measure explains
	}
	if !info.IsDir() {
		first = filepath.Dir(first)
	}
	here, _ := git.Open(ctx, ".")
	there, _ := git.Open(ctx, first)
	current, _ := os.Getwd()
	relative, _ := filepath.Rel(current, first)
	isHere := here.Root == there.Root && (here.Root != "" || filepath.IsLocal(relative))
	ours, _ := config.Find(".")
	theirs, _ := config.Find(first)
	switch {
	case isHere && (len(paths) > 1 || ours.Path == theirs.Path):
		return "."
	case len(paths) == 1:
		return first
	case there.Root != "":
		return there.Root
	}
	return filepath.Dir(first)
}

func writeCrap(w io.Writer, result crap.Result, asJSON bool) (code int, err error) {
	if asJSON {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(result)
	} else {
		_, err = io.WriteString(w, result.Text())
	}
	if err != nil || result.Passed() {
		return exitClean, err
	}
	return exitFindings, nil
}
