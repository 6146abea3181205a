package explain

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gutcheck/internal/list"
	"gutcheck/internal/source"
	"gutcheck/internal/text"
	"gutcheck/langs/catalog"
	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/internal/judge"
	"gutcheck/probe/internal/plan"
	"gutcheck/probe/result"
)

// addFailures lists the tests that fail with no mutant: the changed ones, and the others.
func (w writer) addFailures(failures []judge.Failure) {
	listed := map[string]bool{}
	for _, f := range failures {
		failing := w.failingTest(f)
		if cause := f.File.AtStartFailure(); cause != "" {
			w.warn("the failing tests could not be run as the code was before the change: %s", text.FirstLine(cause))
		}
		switch {
		case listed[failing.ID] || (f.Changed && !w.plan.Settings.Shard.Has(failing.ID)):
		case f.Cause != judge.OwnFault:
			w.warnOf(f, failing)
		case f.Changed:
			w.report.Failing, listed[failing.ID] = append(w.report.Failing, failing), true
		default:
			w.report.OtherFailing, listed[failing.ID] = append(w.report.OtherFailing, failing), true
		}
	}
}

func (w writer) warnOf(f judge.Failure, failing result.FailingTest) {
	switch cause := text.FirstLine(failing.Message); {
	case f.Cause == judge.Refusal:
		w.warn("%s was refused %s, so its failures give no evidence. %s", failing.File, f.File.Refused[0], allowing(f.File.Refused))
	case f.Cause == judge.NoRunner:
		w.warn("some tests were not run: %s", strings.Join(strings.Fields(failing.Message), " "))
	case f.Cause == judge.Guards && f.Test == nil:
		w.warn("%s does not load with the guards in place: %s", failing.File, cause)
	case f.Cause == judge.Guards:
		w.warn("%q in %s fails with the guards in place and not without: it is flaky, or can see them (%s)", failing.Name, failing.File, cause)
	case f.Cause == judge.GuardsUntried:
		w.warn("%q in %s failed, and no time was left to run it without the guards", failing.Name, failing.File)
		w.report.Complete = false
	default:
		w.warn("%q in %s fails, and no time was left to see whether it did before the change", failing.Name, failing.File)
		w.report.Complete = false
	}
}

func (w writer) failingTest(f judge.Failure) result.FailingTest {
	if f.Test != nil {
		return result.FailingTest{Finding: findingOf(f.Test), Test: w.reference(f.Test), Message: shortened(f.Test.FailureText()), FailedBefore: f.FailedBefore}
	}
	shown := w.plan.Shown(f.File.File)
	return result.FailingTest{
		Finding: result.Finding{ID: catalog.ID(f.File.File, "file")}, Test: result.Test{Place: result.Place{File: shown, Line: 1}, Name: shown},
		Message: shortened(f.File.Broken), FailedBefore: f.FailedBefore,
	}
}

func findingOf(t *evidence.Test) result.Finding {
	if t.Written.Test != nil {
		return result.Finding{ID: t.Written.ID()}
	}
	return result.Finding{ID: catalog.ID(t.ID.File, "run", t.ID.Key)}
}

// CannotStart is the error for a probe whose project does not build, or whose runner does not work.
func CannotStart(log *evidence.Log) error {
	if failure := log.BuildFailure(); failure != nil {
		return result.Broken("the project does not build, even with no guard in it; fix this and run again:\n" + shortened(failure.Output))
	}
	if _, failure := log.AroundChange(); failure != "" {
		return errors.New(failure)
	}
	return nil
}

// NothingRan is the error for a finished probe in which no test at all could be run.
func NothingRan(log *evidence.Log) error {
	p := log.Plan
	if len(log.Tests()) > 0 {
		return nil
	}
	damagedSource := slices.ContainsFunc(p.Documents, func(d *catalog.Document) bool { return d.Role == source.Production && d.Damaged })
	broken := list.Filter(log.Files(), func(f *evidence.File) bool { return f.Broken != "" && !f.LoadsUnguarded() && len(f.Refused) == 0 })
	// To a gate, a file that does not load is a finding if it is a changed test, or if what it imports was taken away.
	isFinding := func(f *evidence.File) bool {
		return p.Settings.Regressions && (p.IsChangedFile(f.File) || p.RemovesCode())
	}
	if len(broken) > 0 && (damagedSource || !slices.ContainsFunc(broken, isFinding)) {
		return result.Broken(fmt.Sprintf("no test could be run, because %s does not load; fix this, or install what is missing, and run again:\n%s",
			p.Shown(broken[0].File), shortened(broken[0].Broken)))
	}
	for _, t := range log.Targets(plan.Changed) {
		if obstacle := t.Obstacle(); obstacle.Reason == result.ReasonNoRunner && len(log.Files()) == 0 {
			return fmt.Errorf("no test could be run. %s. Name the runner with --runner, or give --test-command", shortened(obstacle.Detail))
		}
	}
	return nil
}
