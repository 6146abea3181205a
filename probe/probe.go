// Package probe breaks each changed function and judges the tests by whether they notice.
package probe

import (
	"cmp"
	"context"
	"errors"
	"time"

	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/internal/explain"
	"gutcheck/probe/internal/judge"
	"gutcheck/probe/internal/lab"
	"gutcheck/probe/internal/plan"
	"gutcheck/probe/internal/schedule"
	"gutcheck/probe/internal/scope"
)

var errTimeBudget = errors.New("the time budget ran out")

// Run probes the changes. An error means that the probe could not run at all, and says what to do. If ctx ends while
// tests run, that error comes with a report of what is known so far. A probe that was cut off, in whatever way,
// carries on from there when it is next run on the same inputs.
func Run(ctx context.Context, options Options) (Report, error) {
	budget, cancel := withBudget(ctx, options.TimeBudget)
	defer cancel()
	in, err := scope.Read(ctx, options.forScope())
	if err != nil {
		return Report{}, err
	}
	stored := options.storeFor(in)
	if report, ok := stored.Conclusion(); ok {
		report.Memoized = true
		return report, nil
	}
	change, err := scope.Find(ctx, in)
	if err != nil {
		return Report{}, err
	}
	if len(change.Functions)+len(change.TestFiles()) == 0 && (!options.Regressions || len(change.Before) == 0) {
		return explain.Change(change, options.forPlan()), nil
	}
	if options.Sized != nil {
		options.Sized(Size{len(change.Functions), len(change.Tests), len(change.TestFiles())})
	}
	planned, err := plan.Make(ctx, change, options.forPlan())
	if err != nil {
		return Report{}, err
	}
	log := evidence.New(planned)
	progress := newTracker(options, log, func(known judge.Verdicts) Report { return explain.Report(known, log, "", nil) })
	err = conduct(budget, progress, stored)
	if stop := context.Cause(budget); stop != nil && errors.Is(err, stop) {
		return explain.Report(judge.All(log), log, whyStopped(stop), options.replayFlags(in)), ctx.Err()
	}
	if err = cmp.Or(err, explain.NothingRan(log)); err != nil {
		stored.Discard()
		return Report{}, err
	}
	report := explain.Report(judge.All(log), log, "", options.replayFlags(in))
	stored.Conclude(report)
	return report, nil
}

// conduct makes runs until the log holds all that can be learnt.
func conduct(ctx context.Context, progress *tracker, stored *evidence.Store) error {
	options, log := progress.options, progress.log
	options.Progress = progress.stage
	workplace, err := lab.Open(ctx, log.Plan, options.forLab())
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	log.Append(stored.Entries()...) // only now, since whoever had the copy may have added to them
	for batch := schedule.Next(log); len(batch.Requests) > 0 && err == nil; batch = schedule.Next(log) {
		progress.update()
		var entries []evidence.Entry
		entries, err = workplace.Run(ctx, batch)
		log.Append(entries...)
		stored.Append(entries)
	}
	return log.Plan.Secrets.Error(cmp.Or(workplace.Close(), err, explain.CannotStart(log)))
}

func withBudget(ctx context.Context, budget time.Duration) (context.Context, context.CancelFunc) {
	if budget == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, budget, errTimeBudget)
}

func whyStopped(cause error) string {
	if errors.Is(cause, errTimeBudget) {
		return errTimeBudget.Error()
	}
	return "the probe was interrupted"
}

// Fingerprint identifies today's inputs for options.Dir and options.Since, and starts no test.
// It changes with any change to the base, source, tests, fixtures, configuration, lock files or linked dependencies.
func Fingerprint(ctx context.Context, options Options) (string, error) {
	in, err := scope.Read(ctx, options.forScope())
	if err != nil {
		return "", err
	}
	return in.Fingerprint, nil
}
