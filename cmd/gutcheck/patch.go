package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"gutcheck/features/config"
	"gutcheck/features/report"
	"gutcheck/internal/text"
	"gutcheck/probe"
)

func init() {
	register(command{
		name: "patch", args: "[path]", summary: "prove a test with a breaking diff of your own",
		details: `
It applies the diff in a throwaway copy and runs the changed tests, or else those that reach the file.
Exit 0: a test failed with it. 1: the mutation survived. 2: it could not tell.`,
		setup: setupPatch,
	})
}

// mutation is a breaking diff of one file.
type mutation struct {
	Path  string `json:"path"  yaml:"path"`
	Patch string `json:"patch" yaml:"patch"`
}

func setupPatch(flags *pflag.FlagSet) action {
	path := flags.String("path", "", "the production `FILE` to break")
	diff := flags.String("patch", "", "the `FILE` that holds the unified diff, or - for the standard input")
	handoff := flags.String("handoff", "", "read both from the JSON or YAML `FILE`, as mutation: {path, patch}")
	since := flags.String("since", "", "tests count as changed since the merge base with `REF` (default: HEAD)")
	asJSON := flags.Bool("json", false, "print the result as JSON")
	settings := runFlags(flags)
	settings.BindColor(flags)
	return func(ctx context.Context, c *call) (int, error) {
		m, err := readMutation(*path, *diff, *handoff, c.stdin)
		if err != nil {
			return exitError, err
		}
		cfg, err := loadProbe(c, settings)
		if err != nil {
			return exitError, err
		}
		cfg.Options.Since = cmp.Or(*since, cfg.Options.Since, "HEAD")
		result, err := tryMutation(ctx, c, cfg, m)
		if err != nil {
			return exitError, err
		}
		if *asJSON {
			err = report.Encode(c.stdout, result)
		} else {
			w, style := styleFor(c.stdout, cfg)
			err = report.Patch(w, result, style)
		}
		switch {
		case err != nil || result.Killed:
			return exitClean, err
		case report.PatchSurvived(result):
			return exitFindings, nil
		}
		return exitError, errors.New(result.Detail)
	}
}

func tryMutation(ctx context.Context, c *call, cfg config.Config, m mutation) (probe.PatchResult, error) {
	defer showProgress(c.stderr, &cfg)()
	options := cfg.Options
	// These may come from gutcheck.toml, and would narrow or widen what is a run of its own.
	options.Lines, options.Deep, options.Audit, options.Shard = false, false, "", probe.Shard{}
	return probe.Patch(ctx, options, config.Within(options.Dir, m.Path), []byte(m.Patch))
}

func readMutation(path, diff, handoff string, stdin io.Reader) (mutation, error) {
	switch {
	case handoff != "" && path+diff != "":
		return mutation{}, errors.New("give either --handoff, or --path and --patch")
	case handoff != "":
		return readHandoff(handoff, stdin)
	case path == "":
		return mutation{}, errors.New("--path is missing: give the file to break and --patch, or give --handoff")
	case diff == "":
		return mutation{}, errors.New("--patch is missing: give the file that holds the breaking diff")
	case strings.Contains(diff, "\n@@") || strings.HasPrefix(diff, "@@"): // the diff itself, in place of its file
		return mutation{path, diff}, nil
	}
	content, err := readInput(diff, stdin)
	if err != nil {
		return mutation{}, fmt.Errorf("--patch: %w", err)
	}
	return mutation{path, string(text.Decode(content))}, nil
}

func readHandoff(path string, stdin io.Reader) (mutation, error) {
	content, err := readInput(path, stdin)
	if err != nil {
		return mutation{}, fmt.Errorf("--handoff: %w", err)
	}
	var handoff struct {
		Mutation *mutation `json:"mutation" yaml:"mutation"`
	}
	// YAML does not take all of JSON's escapes.
	unmarshal := yaml.Unmarshal
	if content = text.Decode(content); json.Valid(content) {
		unmarshal = json.Unmarshal
	}
	if err := unmarshal(content, &handoff); err != nil {
		return mutation{}, fmt.Errorf("%s is not JSON or YAML of the form mutation: {path, patch}: %w", path, err)
	}
	switch m := handoff.Mutation; {
	case m == nil:
		err = errors.New("the field mutation is missing: add mutation: {path, patch}")
	case strings.TrimSpace(m.Path) == "":
		err = errors.New("the field mutation.path is missing: add the file to break")
	case strings.TrimSpace(m.Patch) == "":
		err = errors.New("the field mutation.patch is missing: add the breaking diff")
	default:
		return *m, nil
	}
	return mutation{}, fmt.Errorf("%s: %w", path, err)
}
