package check

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gutcheck/features/report"
	"gutcheck/internal/git"
	"gutcheck/internal/text"
	"gutcheck/probe"
)

// Verification is what a probe of one finding showed.
type Verification struct {
	// Fixed is set once a test catches the finding.
	Fixed bool
	// Text names that test, or holds the cards of what is still wrong.
	Text string
}

// Verify probes the one function, test or line mutant with an id, whatever has been decided about it.
// It compares with options.Since, or else with the base of the last report if the finding rests on that.
// The error is for an unknown id, and for a probe that could not tell.
func Verify(ctx context.Context, options probe.Options, id string) (Verification, error) {
	options.Files, options.Shard, options.Audit, options.Deep = nil, probe.Shard{}, "", false
	options.MaxProbes, options.MaxMutants = 0, 0
	found, err := probe.Locate(ctx, options, id)
	if err != nil {
		return Verification{}, err
	}
	options.Focus, options.Lines = found.Place, found.Kind == probe.FoundMutant
	if options.Lines {
		options.Mutant, options.Since = id, ""
	} else if repo, err := git.Open(ctx, options.Dir); err == nil && options.Since == "" {
		options.Since = recordedBase(repo, id)
	}
	result, err := probe.Run(ctx, options)
	if err != nil {
		return Verification{}, err
	}
	keepTestInFocus(options, &result)
	switch found.Kind {
	case probe.FoundMutant:
		return verifyMutant(result, id)
	case probe.FoundTest:
		return verifyTest(result, id, found)
	}
	return verifyFunction(result, id)
}

func fixed(id, what string, by probe.Test) Verification {
	return Verification{true, text.Line(fmt.Sprintf("%s is caught: %q (%s:%d) fails %s.", id, by.Name, by.File, by.Line, what))}
}

// stillOpen shows the cards of the findings that match.
func stillOpen(result probe.Report, id string, matches func(report.Finding) bool) Verification {
	findings := slices.DeleteFunc(report.Findings(result), func(f report.Finding) bool { return !matches(f) })
	return Verification{Text: fmt.Sprintf("%s is still open.\n\n%s", id, report.Cards(findings, 0))}
}

func verifyMutant(result probe.Report, id string) (Verification, error) {
	at := slices.IndexFunc(result.Mutants, func(m probe.LineMutant) bool { return m.ID == id })
	if at < 0 {
		return Verification{}, fmt.Errorf("%s was not tried: see whether gutcheck.toml excludes its file", id)
	}
	switch mutant := result.Mutants[at]; {
	case mutant.Status == probe.MutantKilled && mutant.KilledBy != nil:
		return fixed(id, fmt.Sprintf("with %s in place of %s", text.Clip(mutant.Replacement, 60), text.Clip(mutant.Original, 60)), *mutant.KilledBy), nil
	case mutant.Status == probe.MutantKilled:
		return Verification{true, id + " is caught: the test command fails with that edit."}, nil
	case mutant.Status == probe.MutantSurvived || mutant.Status == probe.MutantUncovered:
		return stillOpen(result, id, func(f report.Finding) bool { return f.ID == id || f.Rule == report.FailingTest }), nil
	default:
		return Verification{}, fmt.Errorf("%s is %s: %s", id, mutant.Status, mutant.Detail)
	}
}

func verifyFunction(result probe.Report, id string) (Verification, error) {
	at := slices.IndexFunc(result.Changes, func(c probe.Change) bool { return c.ID == id })
	if at < 0 {
		return Verification{}, fmt.Errorf("%s was not probed: see whether gutcheck.toml excludes its file", id)
	}
	change := result.Changes[at]
	switch by, named := catcher(change, func(probe.Test) bool { return true }); {
	case change.Status == probe.Proven && (change.Unpinned() && !change.Agreed() || len(change.UnrunLines) > 0):
	case change.Status == probe.Proven && change.PinnedBy != nil:
		return fixed(id, "with the old body of "+change.Function, *change.PinnedBy), nil
	case change.Status == probe.Proven && result.Base != "" && len(result.Failing)+len(result.OtherFailing) > 0: // it may be the one meant to pin it
	case change.Status == probe.Proven && named:
		return fixed(id, "when "+change.Function+" is gutted", by), nil
	case change.Status == probe.Proven:
		return Verification{true, text.Line(fmt.Sprintf("%s is caught: the tests fail when %s is gutted.", id, change.Function))}, nil
	case change.Status == probe.Unverifiable && len(change.Evidence.Values) == 0 && change.Evidence.Reason != probe.ReasonFailing:
		return Verification{}, fmt.Errorf("%s is unverifiable (%s): %s %s", id, change.Evidence.Reason, change.Evidence.Detail, change.Evidence.Advice)
	}
	return stillOpen(result, id, func(f report.Finding) bool {
		return f.ID == id || f.Rule == report.HollowTest || f.Rule == report.FailingTest
	}), nil
}

func verifyTest(result probe.Report, id string, found probe.Found) (Verification, error) {
	own := func(f report.Finding) bool {
		unloadable := f.Rule == report.FailingTest && f.Place == probe.Place{File: found.File, Line: 1}
		return f.ID == id || f.Place == found.Place || unloadable
	}
	var row probe.ChangedTest
	if len(result.Tests) > 0 {
		row = result.Tests[0]
	}
	switch {
	case row.Status == probe.TestUnverifiable && row.Reason != probe.ReasonCrashOnly:
		return Verification{}, errors.New(text.Line(fmt.Sprintf("%s is unverifiable (%s): %s %s", id, row.Reason, row.Evidence.Detail, row.Evidence.Advice)))
	case slices.ContainsFunc(report.Findings(result), own):
		return stillOpen(result, id, own), nil
	case row.Status == probe.TestPins:
		return fixed(id, "on the old code", row.Test), nil
	case row.Status == probe.TestCatches && len(row.Evidence.Values) > 0:
		return fixed(id, "when "+row.Evidence.Values[0].Function+" is gutted", row.Test), nil
	}
	return Verification{}, fmt.Errorf("%s was not judged: see whether gutcheck.toml excludes its file", id)
}

// catcher returns a test, among those that match, whose failure caught one of the function's wrong values.
func catcher(change probe.Change, matches func(probe.Test) bool) (probe.Test, bool) {
	for _, value := range change.Evidence.Values {
		for _, run := range value.Runs {
			red := run.Gutted == "failed" || run.Gutted == "crashed"
			if value.Fate == probe.Caught && red && run.Discounted == "" && run.File != "" && matches(run.Test) {
				return run.Test, true
			}
		}
	}
	return probe.Test{}, false
}
