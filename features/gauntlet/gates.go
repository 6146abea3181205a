package gauntlet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gutcheck/features/check"
	"gutcheck/features/crap"
	"gutcheck/features/report"
	"gutcheck/features/settle"
	"gutcheck/langs/inventory"
	"gutcheck/probe"
)

const (
	coverageFloor = 70
	cardsLimit    = 6000
)

func gateCoder(ctx context.Context, in *inspection) (string, error) {
	result, err := in.probeStory(ctx, false)
	return report.Summary(result), err
}

// probeStory probes all that changed since the run began, and refuses a failing or hollow test.
func (in *inspection) probeStory(ctx context.Context, lines bool) (probe.Report, error) {
	options := in.settings.Options
	options.Dir, options.Since, options.Lines = in.work.Root, in.run.Base, lines
	options.AllTests, options.Regressions = true, true
	options.Files, options.Shard, options.Audit, options.MaxProbes, options.MaxMutants, options.TimeBudget = nil, probe.Shard{}, "", 0, 0, 0
	result, err := check.Run(ctx, options)
	if _, broken := errors.AsType[*probe.BrokenError](err); broken {
		return result, refuse("the tests cannot run: %v", err)
	} else if err != nil {
		return result, err
	}
	if err := in.keepOwnersDecisions(&result); err != nil {
		return result, err
	}
	held := slices.DeleteFunc(report.Findings(result), func(f report.Finding) bool {
		return f.Settled != nil || !slices.Contains([]report.Rule{report.HollowTest, report.HollowFunction, report.FailingTest}, f.Rule)
	})
	if len(held) > 0 {
		return result, refuse("every test must pass, and none may be hollow.\n\n%s", report.Cards(held, cardsLimit))
	}
	return result, nil
}

// keepOwnersDecisions lets a test's finding be settled only in the user's checkout, and not by a stage.
func (in *inspection) keepOwnersDecisions(result *probe.Report) error {
	ignores, err := settle.Load(in.run.repo.Root, settle.IgnoresFile)
	if err != nil {
		return err
	}
	baseline, err := settle.Load(in.run.repo.Root, settle.BaselineFile)
	if err != nil {
		return err
	}
	decide := func(f *probe.Finding, status probe.TestStatus) {
		ignore, ignored := ignores[f.ID]
		if f.Settled = nil; baseline.Excuses(f.ID, string(status)) || (ignored && !ignore.Proposed) {
			f.Settled = &probe.Settlement{Kind: probe.Ignored}
		}
	}
	for i := range result.Hollow {
		decide(&result.Hollow[i].Finding, probe.TestHollow)
	}
	for _, tests := range [][]probe.FailingTest{result.Failing, result.OtherFailing} {
		for i := range tests {
			decide(&tests[i].Finding, probe.TestFailing)
		}
	}
	return nil
}

func gateCleaner(ctx context.Context, in *inspection) (string, error) {
	if err := in.checkAssertionsKept(ctx); err != nil {
		return "", err
	}
	if _, err := in.probeStory(ctx, false); err != nil {
		return "", err
	}
	settings := in.settings
	measured, err := crap.Measure(ctx, crap.Options{
		Dir: in.work.Root, Since: in.run.Base, Threshold: settings.Crap.Threshold, CoverageFloor: cmp.Or(settings.Crap.CoverageFloor, coverageFloor),
		Runner: settings.Options.Runner, BuildCommand: settings.Options.BuildCommand,
		Env: settings.Options.Env, AllowWrite: settings.Options.AllowWrite, Log: settings.Options.Log, Exclude: settings.Options.Exclude,
	})
	if err != nil {
		return "", err
	}
	if !measured.Passed() {
		return "", refuse("the story's functions must be under the CRAP threshold, and coverage above its floor.\n\n%s", measured.Text())
	}
	return "The story's functions are under the CRAP threshold, and no assertion was lost.", nil
}

func (in *inspection) checkAssertionsKept(ctx context.Context) error {
	edits, err := inventory.Since(ctx, in.work, in.run.inbound())
	if err != nil {
		return err
	}
	if lost := edits.Lineage().LostAssertions(); len(lost) > 0 {
		return refuse("%s lost an assertion. Put it back: this stage may move or add assertions, and not remove or disable one.", listed(lost))
	}
	return nil
}

func gateHardener(ctx context.Context, in *inspection) (string, error) {
	result, err := in.probeStory(ctx, true)
	if err != nil {
		return "", err
	}
	open := slices.DeleteFunc(report.Findings(result), func(f report.Finding) bool {
		isJustified := (f.Settled != nil && f.Settled.Reason != "") || justifies(in.report, f.ID)
		return isJustified || (f.Rule != report.SurvivedMutant && f.Rule != report.UncoveredMutant)
	})
	if len(open) > 0 {
		return "", refuse("each line mutant must be killed, or justified in %s by a line with its id and the reason.\n\n%s", reportPath, report.Cards(open, cardsLimit))
	}
	score := result.Score
	return fmt.Sprintf("%d of %d line mutants killed, %d justified, %d inconclusive.",
		score.Killed, score.Total+score.Ignored, score.Survived+score.Uncovered+score.Ignored, score.Inconclusive), nil
}

var reasonWord = regexp.MustCompile(`\pL{3,}`)

// justifies reports whether a line of the report has the id, and then words.
func justifies(stageReport, id string) bool {
	for line := range strings.Lines(stageReport) {
		if _, reason, found := strings.Cut(line, id); found && reasonWord.MatchString(reason) {
			return true
		}
	}
	return false
}
