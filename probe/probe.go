// Package probe guts each changed function and judges the tests by whether they notice.
package probe

import (
	"context"
	"errors"
	"time"
)

var errTimeBudget = errors.New("the time budget ran out")

// Run probes the changes. An error means that the probe could not run at all, and says what to do.
func Run(ctx context.Context, options Options) (Report, error) {
	started := time.Now()
	in, err := readInputs(ctx, options)
	if err != nil {
		return Report{}, err
	}
	var report Report
	memo := in.memo("reports", in.fingerprint)
	if memo.recall(&report) {
		report.Memoized = true
		return report, nil
	}
	changed, err := findScope(ctx, in)
	if err != nil {
		return Report{}, err
	}
	report = newReport(in, changed)
	if len(changed.functions) > 0 || len(changed.testFiles()) > 0 || (options.Regressions && len(changed.before) > 0) {
		if options.TimeBudget > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithDeadlineCause(ctx, started.Add(options.TimeBudget), errTimeBudget)
			defer cancel()
		}
		if err := examine(ctx, in, changed, &report); err != nil {
			return Report{}, in.secrets.Error(err)
		}
	}
	report.Tally()
	if ctx.Err() == nil && report.lasting() {
		memo.keep(report)
	}
	return report, nil
}

// Fingerprint identifies today's inputs for options.Dir and options.Since, and starts no test.
// It changes with any change to the base, source, tests, fixtures, configuration, lock files or linked dependencies.
func Fingerprint(ctx context.Context, options Options) (string, error) {
	in, err := readInputs(ctx, options)
	if err != nil {
		return "", err
	}
	return in.fingerprint, nil
}

func newReport(in *inputs, changed *scope) Report {
	report := Report{
		Schema: Schema, Runners: []string{}, Dir: in.repo.Prefix, Since: in.options.Since, Base: in.base, Shard: in.options.Shard,
		Fingerprint: in.fingerprint, Revision: changed.revision(in.base), Complete: true, Warnings: changed.warnings,
		ChangedFiles: len(changed.documents), ChangedTests: len(changed.tests), Unread: changed.unread, Unchecked: changed.unchecked,
		Sources: map[string]string{},
	}
	if in.options.Lines {
		report.Mutants = []LineMutant{}
	}
	return report
}

// examine runs the tests, and reports what it has if the time budget ends first.
func examine(ctx context.Context, in *inputs, changed *scope, report *Report) error {
	targets, err := makePlan(context.WithoutCancel(ctx), in, changed)
	if err != nil {
		return err
	}
	between := carryMemo(in, changed)
	targets.carried = recallCarryOver(between, changed)
	workplace, err := openLab(ctx, in)
	if err != nil {
		return err
	}
	defer workplace.close()
	x, err := conduct(ctx, workplace, changed, targets)
	for _, step := range []func(context.Context) error{x.bakeUnguarded, x.tryOldBodies, x.recheckFailures} {
		if err == nil {
			err = step(ctx)
		}
	}
	if x.rechecked = err == nil; x.rechecked {
		err = x.retryAtStart(ctx)
	}
	outOfTime := err != nil && errors.Is(context.Cause(ctx), errTimeBudget)
	if err == nil {
		err = x.cannotRun()
	}
	if full := workplace.copy.CheckSpace(); full != nil {
		return full
	}
	if err != nil && !outOfTime {
		return err
	}
	if outOfTime {
		x.warn("the time budget ran out before every test was run")
	}
	report.Complete = (!outOfTime || x.judged) && !targets.incomplete
	x.fill(report)
	if !outOfTime {
		between.keep(x.handOn(report))
	}
	return nil
}
