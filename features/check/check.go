// Package check is the one door through which commands and hooks probe: it adds to the probe the decisions that
// people have recorded about findings, and keeps the last whole report for the gate.
package check

import (
	"context"
	"errors"

	"gutcheck/features/settle"
	"gutcheck/internal/git"
	"gutcheck/probe"
)

// Run probes the changes and marks the findings that are settled. Its error is that of probe.Run.
func Run(ctx context.Context, options probe.Options) (probe.Report, error) {
	repo, err := git.Open(ctx, options.Dir)
	if err != nil {
		return probe.Report{}, err
	}
	var stuck error
	if !narrowed(options) {
		stuck = forget(repo)
	}
	decisions, err := settle.Read(repo.Root)
	if err != nil {
		return probe.Report{}, err
	}
	if tell := options.Interim; tell != nil {
		options.Interim = func(known probe.Report) { decisions.Apply(&known); tell(known) }
	}
	report, err := probe.Run(ctx, options)
	if err == nil && !narrowed(options) && report.Complete {
		remember(repo, options, report)
	}
	keepTestInFocus(options, &report)
	if decisions.Apply(&report); err != nil {
		return report, errors.Join(err, stuck)
	}
	report.Warnings = append(report.Warnings, staleIgnores(ctx, repo, options, report, decisions.Unmatched(report))...)
	return report, nil
}

// Whole reports whether a probe judged every function and test of its folder.
func Whole(options probe.Options, report probe.Report) bool {
	return options.Since == "" && !narrowed(options) && report.Complete
}

// narrowed reports whether the options pick only a part of the change.
func narrowed(options probe.Options) bool {
	return len(options.Files) > 0 || options.Focus != probe.Place{} || options.Shard.Count > 1 || options.Audit != ""
}
