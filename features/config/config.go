// Package config holds gutcheck's settings. Each is declared once, as a flag, and gutcheck.toml sets it by that name.
package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/spf13/pflag"

	"gutcheck/probe"
	"gutcheck/selfcheck"
)

// Config is every setting. A zero field was not set.
type Config struct {
	// Path is the gutcheck.toml that was read, or "".
	Path string
	// Options are ready for probe.Run, with Dir and SelfCheck set.
	Options     probe.Options
	NoSelfCheck bool
	Verbose     bool
	FailOn      []string
	Color       string
	Gate        Gate
	Crap        Crap

	// The first entries of AllowWrite and AllowConnect, this many, came from flags.
	flaggedWrites, flaggedConnects int
}

// AllowOnly replaces what the file allows tests with what an earlier file did, and reports whether it allowed more.
func (c *Config) AllowOnly(earlier Config) (widened bool) {
	replace := func(list *[]string, flagged int, with []string) {
		widened = widened || slices.ContainsFunc((*list)[flagged:], func(entry string) bool { return !slices.Contains(with, entry) })
		*list = slices.Concat((*list)[:flagged], with)
	}
	replace(&c.Options.AllowWrite, c.flaggedWrites, earlier.Options.AllowWrite)
	replace(&c.Options.AllowConnect, c.flaggedConnects, earlier.Options.AllowConnect)
	return widened
}

// Gate is the [gate] table.
type Gate struct {
	Strict        bool
	Tries         int
	RequireReport bool
	Timeout       time.Duration
}

// Crap is the [crap] table.
type Crap struct {
	Threshold     float64
	CoverageFloor float64
}

// Load reads the gutcheck.toml nearest to dir, looking up to the repository's root. There need not be one.
func Load(dir string) (Config, error) {
	var config Config
	err := config.Merge(dir, nil)
	return config, err
}

// Merge is Load for a Config that flags have filled: the file sets only what was not given.
func (c *Config) Merge(dir string, given func(flag string) bool) error {
	file, err := Find(dir)
	if err != nil {
		return err
	}
	return c.MergeFile(file, dir, given)
}

// MergeFile is Merge with a file that was found earlier. A nil given says that no flag was.
func (c *Config) MergeFile(file File, dir string, given func(flag string) bool) error {
	if given == nil {
		given = noFlag
	}
	if !given(unconfined) {
		if err := c.readUsers(); err != nil {
			return err
		}
	}
	c.flaggedWrites, c.flaggedConnects = len(c.Options.AllowWrite), len(c.Options.AllowConnect)
	if c.Path = file.Path; c.Path != "" {
		if err := c.read(file.Text, dir, given); err != nil {
			return fmt.Errorf("%s: %w", c.Path, err)
		}
	}
	c.Options.Dir = dir
	if c.Options.Audit != "" {
		c.Options.Audit = Within(dir, c.Options.Audit)
	}
	c.Options.Lines = c.Options.Lines || c.Options.Audit != "" || given("max-mutants")
	if !c.NoSelfCheck {
		c.Options.SelfCheck = selfcheck.Check
	}
	return c.validate()
}

func noFlag(string) bool { return false }

func (c *Config) validate() error {
	for _, glob := range c.Options.Exclude {
		if !doublestar.ValidatePattern(glob) {
			return fmt.Errorf("exclude: %q is not a valid glob: close its brackets, or escape them with a backslash", glob)
		}
	}
	if c.Options.TestCommand == "" && (c.Options.CheckCommand != "" || c.Options.JUnitXML != "") {
		return errors.New("--check-command and --junit-xml describe a --test-command: give that too")
	}
	return nil
}

// BindProbe declares the flags that say what to probe and how.
func (c *Config) BindProbe(flags *pflag.FlagSet) {
	o := &c.Options
	flags.StringVar(&o.Since, "since", o.Since, "probe what changed since the merge base with `REF` (default: everything)")
	flags.Var(List(&o.Files), "files", "keep only the test or source files whose path contains one of `A,B`")
	flags.Var(repeated{&o.Exclude}, "exclude", "neither probe nor run the files that match `GLOB` (repeatable)")
	flags.BoolVar(&o.Lines, "lines", o.Lines, "also mutate the changed lines")
	flags.Var(Count(&o.MaxMutants), "max-mutants", "try at most `N` line mutants, spread over the functions")
	flags.StringVar(&o.Audit, "file", o.Audit, "mutate every line of `PATH`, changed or not")
	flags.BoolVar(&o.Deep, "deep", o.Deep, "also try each function returning its first argument")
	flags.Var(Count(&o.MaxProbes), "max-probes", "probe at most `N` functions")
	flags.Var(Seconds(&o.TimeBudget), "time-budget", "stop probing after `SECONDS`")
	flags.BoolVar(&o.Regressions, "regressions", o.Regressions, "run every test that may reach a change, to find those that it broke")
	flags.Var(shard{&o.Shard}, "shard", "take share `K/N` of the work, with K from 1")
	c.BindRun(flags)
}

// BindRun declares the part of BindProbe's flags that say how tests are run.
func (c *Config) BindRun(flags *pflag.FlagSet) {
	o := &c.Options
	flags.StringVar(&o.Runner, "runner", o.Runner, "use the runner `NAME` in place of the detected ones")
	flags.StringVar(&o.BuildCommand, "build-command", o.BuildCommand, "run `CMD` first, for tests that import build output")
	flags.StringVar(&o.TestCommand, "test-command", o.TestCommand, "run the tests with `CMD`, for a runner that gutcheck lacks")
	flags.StringVar(&o.CheckCommand, "check-command", o.CheckCommand, "compile with `CMD` before --test-command")
	flags.StringVar(&o.JUnitXML, "junit-xml", o.JUnitXML, "read the results of --test-command from `GLOB`")
	flags.Var(repeated{&o.AllowWrite}, "allow-write", "let tests write to `PATH`, outside the copy (repeatable)")
	flags.Var(repeated{&o.AllowConnect}, "allow-connect", "let tests reach `HOST:PORT`, or a Unix socket (repeatable)")
	c.bindUnconfined(flags)
	flags.Var(Count(&o.Jobs), "jobs", "start at most `N` runs at a time (default: by the machine)")
	flags.BoolVar(&o.AllTests, "all-tests", o.AllTests, "also try distant tests, and those with no sign of reaching a function")
	flags.BoolVar(&o.Isolate, "isolate", o.Isolate, "start a fresh process for every run")
	flags.BoolVar(&o.NoCache, "no-cache", o.NoCache, "neither read nor store remembered verdicts")
	flags.BoolVar(&c.NoSelfCheck, "no-self-check", c.NoSelfCheck, "skip the planted check of each runner")
	flags.Bool("no-fallback", false, "has no effect: an empty diff is never widened to the whole suite")
	flags.BoolVar(&c.Verbose, "verbose", c.Verbose, "print every command that is run")
}

// BindFailOn declares --fail-on.
func (c *Config) BindFailOn(flags *pflag.FlagSet) {
	optional := []string{"failing", "unpinned", "idle", "skipped", "untested", "one-sided", "unverifiable", "not-probed"}
	flags.Var(List(&c.FailOn, append([]string{"hollow"}, optional...)...), "fail-on", "also exit 1 on `LIST`: "+strings.Join(optional, ", "))
}

// BindColor declares --color.
func (c *Config) BindColor(flags *pflag.FlagSet) {
	flags.Var(Choice(&c.Color, "auto", "always", "never"), "color", "`WHEN` to use colour: auto, always or never")
}

func (g *Gate) bind(flags *pflag.FlagSet) {
	flags.BoolVar(&g.Strict, "strict", g.Strict, "")
	flags.Var(Count(&g.Tries), "tries", "")
	flags.BoolVar(&g.RequireReport, "require-report", g.RequireReport, "")
	flags.Var(Seconds(&g.Timeout), "timeout", "")
}

func (c *Crap) bind(flags *pflag.FlagSet) {
	flags.Float64Var(&c.Threshold, "threshold", c.Threshold, "")
	flags.Float64Var(&c.CoverageFloor, "coverage-floor", c.CoverageFloor, "")
}
