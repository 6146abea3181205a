// Package explain puts the judge's verdicts into words, with the runs that they rest on. It decides nothing.
package explain

import (
	"fmt"
	"slices"
	"strings"

	"gutcheck/langs/catalog"
	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/internal/judge"
	"gutcheck/probe/internal/plan"
	"gutcheck/probe/internal/schedule"
	"gutcheck/probe/internal/scope"
	"gutcheck/probe/result"
)

// writer fills one report.
type writer struct {
	log    *evidence.Log
	plan   *plan.Plan
	report *result.Report
	// flags are those with which a replay must run.
	flags []string
}

// Change is the report of a change before any test has run.
func Change(change *scope.Change, settings plan.Settings) result.Report {
	report := result.Report{
		Schema: result.Schema, Runners: []string{}, Dir: change.Repo.Prefix, Since: change.Since, Base: change.Base, Shard: settings.Shard,
		Fingerprint: change.Fingerprint, Revision: change.Revision(), Complete: true, Warnings: slices.Clone(change.Warnings),
		ChangedFiles: len(change.Documents), ChangedTests: len(change.Tests), Unread: change.Unread, Unchecked: change.Unchecked,
		Sources: map[string]string{}, Narrowed: len(change.Files) > 0 || change.Focus.File != "",
	}
	if settings.Lines {
		report.Mutants = []result.LineMutant{}
	}
	report.Tally()
	return report
}

// Report is the report of a probe. stop says why it ended early, if it did; flags are those that a replay needs.
func Report(verdicts judge.Verdicts, log *evidence.Log, stop string, flags []string) result.Report {
	report := Change(log.Plan.Change, log.Plan.Settings)
	w := writer{log, log.Plan, &report, flags}
	w.warnOfRuns()
	if stop != "" {
		w.warn("%s before every test was run", stop)
		report.Complete, report.Unfinished = schedule.Decided(log), true
	}
	for _, function := range verdicts.Functions {
		report.Changes = append(report.Changes, w.row(function))
		report.Complete = report.Complete && function.Reason != result.ReasonNotProbed
		w.addSource(function.Target.Document)
	}
	for _, accusation := range verdicts.Accusations {
		report.Hollow = append(report.Hollow, w.hollowTest(accusation))
		w.addSource(accusation.Test.Written.Document)
	}
	for _, test := range verdicts.Tests {
		report.Tests = append(report.Tests, w.testRow(test))
		w.addSource(test.Written.Document)
	}
	for _, line := range verdicts.Lines {
		report.Mutants = append(report.Mutants, w.lineMutant(line))
	}
	for _, mutant := range w.plan.Skipped {
		report.SkippedMutants = append(report.SkippedMutants, w.skippedMutant(mutant))
	}
	w.addFailures(verdicts.Failures)
	if report.Runners = log.Runners(); len(report.Runners) > 0 {
		report.Runner = report.Runners[0]
	}
	report.Tally()
	return report
}

func (w writer) warnOfRuns() {
	for _, file := range w.plan.TestFiles() {
		if obstacle := w.log.Place(file).Obstacle; obstacle != "" {
			w.warn("%s was not run: %s", w.plan.Shown(file), shortened(obstacle))
		}
	}
	if w.log.BaselineTimedOut() {
		w.warn("the tests did not finish in %s with no mutant", schedule.BaselineLimit)
	}
}

func (w writer) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(w.report.Warnings, warning) {
		w.report.Warnings = append(w.report.Warnings, warning)
	}
}

func (w writer) addSource(document *catalog.Document) {
	w.report.Sources[w.plan.Shown(document.Path)] = strings.ToValidUTF8(string(document.Content), "\uFFFD")
}

// shortened keeps the start and the end of a runner's long text.
func shortened(message string) string {
	const longest = 3000
	if message = strings.TrimSpace(message); len(message) > longest {
		return strings.ToValidUTF8(message[:longest*2/3]+"\n…\n"+message[len(message)-longest/3:], "")
	}
	return message
}
