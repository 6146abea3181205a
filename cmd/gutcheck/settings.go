package main

import (
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"gutcheck/features/config"
	"gutcheck/internal/secret"
	"gutcheck/internal/text"
)

// settings are the flags that gutcheck.toml can set too.
type settings struct {
	config.Config
	flags *pflag.FlagSet
}

// probeFlags declares the flags that say what to probe and how.
func probeFlags(flags *pflag.FlagSet) *settings {
	s := &settings{flags: flags}
	s.BindProbe(flags)
	return s
}

// runFlags declares only the flags that say how tests are run, for a command that picks its own scope.
func runFlags(flags *pflag.FlagSet) *settings {
	s := &settings{flags: flags}
	s.BindRun(flags)
	return s
}

// load merges the parsed flags over the gutcheck.toml that applies to dir. The result's Options are ready to run.
func (s *settings) load(c *call, dir string) (config.Config, error) {
	file, err := config.Find(dir)
	if err != nil {
		return s.Config, err
	}
	return s.over(c, file, dir)
}

// over is load for a file in hand.
func (s *settings) over(c *call, file config.File, dir string) (config.Config, error) {
	merged := s.Config
	err := merged.MergeFile(file, dir, s.flags.Changed)
	if merged.Verbose {
		merged.Options.Log = secret.New(os.Environ(), nil, nil).Lines(func(line string) { fmt.Fprintf(c.stderr, "$ %s\n", text.Line(line)) })
	}
	return merged, err
}
