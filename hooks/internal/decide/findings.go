package decide

import (
	"fmt"
	"slices"

	"gutcheck/features/report"
	"gutcheck/internal/text"
	"gutcheck/probe"
)

const (
	oldTestAdvice = "Find out whether your change or the test is wrong, and fix that one. Do not rewrite the expectation to match the new result."
	newTestAdvice = "Make it pass, or say that the spec is wrong. Keep the test either way."
)

var brokenTest = report.Rule{ID: "broken-test", Label: "failing"}

// weighFindings holds the task on the probe's open findings that are the task's own doing.
func (v *Verdict) weighFindings(w work, result probe.Report, start string) {
	// The probe compares with a commit. If that is just where the task started, all that it finds is the task's.
	allOwn := !w.dirty && result.Base == start
	var earlier, failedBefore, inconclusive, notRun []string
	gaps := map[report.Rule][]string{}
	for _, f := range report.Findings(result) {
		if f.Settled != nil {
			continue
		}
		switch f.Rule {
		case report.FailingTest:
			if !v.weighFailure(w, f, result, allOwn) {
				failedBefore = append(failedBefore, f.Subject)
			}
		case report.HollowTest, report.HollowFunction:
			if allOwn || w.caused(f, result) {
				v.hold(f)
			} else {
				earlier = append(earlier, f.Subject)
			}
		case report.UnpinnedChange, report.UnrunLines, report.IdleTest, report.SkippedTest:
			switch {
			case !allOwn && !w.caused(f, result):
			case f.Differs:
				v.weighDifference(w, f)
			default:
				gaps[f.Rule] = append(gaps[f.Rule], gapName(f, result))
			}
		case report.SurvivedMutant, report.UncoveredMutant:
			if v.Strict && (allOwn || w.caused(f, result)) {
				v.hold(f)
			}
		case report.InconclusiveMutant:
			switch {
			case !v.Strict || (!allOwn && !w.caused(f, result)):
			case slices.ContainsFunc(result.Mutants, func(m probe.LineMutant) bool { return m.ID == f.ID && m.Hung() }):
				inconclusive = append(inconclusive, f.ID)
			default:
				notRun = append(notRun, f.ID)
			}
		}
	}
	v.noteGaps(gaps)
	if len(earlier) > 0 {
		v.note("Hollow since before the task, so not holding it: %s.", Some(earlier))
	}
	if len(failedBefore) > 0 {
		v.note("Failing since before the task, so not holding it: %s.", Some(failedBefore))
	}
	if len(inconclusive) > 0 {
		v.note("%s hung or crashed the tests: %s. %s", text.Count(len(inconclusive), "line mutant"), Some(inconclusive),
			"If the edit makes a loop endless, run gutcheck ignore ID --propose --reason TEXT.")
	}
	if len(notRun) > 0 {
		v.note("The tests gave no result for %s: %s.", text.Count(len(notRun), "line mutant"), Some(notRun))
	}
	if len(inconclusive)+len(notRun) > 0 && v.Outcome == Done {
		v.Outcome = Unknown
	}
}

// noteGaps names what holds no task, since it may be as it should: that is for the person to say.
func (v *Verdict) noteGaps(gaps map[report.Rule][]string) {
	for _, note := range []struct {
		rule  report.Rule
		words string
	}{
		{report.UnpinnedChange, "The tests also pass with the old body of %s: fine for a refactoring, a gap for a fix."},
		{report.UnrunLines, "Changed, and run by no test: %s."},
		{report.IdleTest, "Idle, since nothing that was tried makes it fail: %s."},
		{report.SkippedTest, "Skipped, so it checks nothing here: %s."},
	} {
		if names := gaps[note.rule]; len(names) > 0 {
			v.note(note.words, Some(names))
		}
	}
}

func gapName(f report.Finding, result probe.Report) string {
	at := slices.IndexFunc(result.Changes, func(c probe.Change) bool { return c.ID == f.ID })
	if f.Rule == report.UnrunLines && at >= 0 {
		return fmt.Sprintf("%s (%s, %s)", f.Subject, f.File, report.LineRanges(result.Changes[at].UnrunLines))
	}
	return fmt.Sprintf("%s (%s:%d)", f.Subject, f.File, f.Line)
}

// weighFailure holds or flags the task for a failing test, unless that failed before the task and was left alone.
func (v *Verdict) weighFailure(w work, f report.Finding, result probe.Report, allOwn bool) (blamed bool) {
	isIt := func(t probe.FailingTest) bool { return t.ID == f.ID }
	old, touched := w.history(f.File, f.Line)
	touched = touched || (allOwn && slices.ContainsFunc(result.Failing, isIt))
	switch {
	case !old:
		f.Message, f.Advice = "This task's own test fails.", newTestAdvice
		v.hold(f)
	case touched:
		f.Message, f.Advice = "This test is from before the task, which edited it, and it fails.", oldTestAdvice
		v.hold(f)
	case slices.ContainsFunc(slices.Concat(result.Failing, result.OtherFailing), func(t probe.FailingTest) bool { return isIt(t) && t.FailedBefore }):
		return false
	default:
		f.Rule, f.Message, f.Advice = brokenTest, "This test is from before the task, and now fails.", oldTestAdvice
		v.flag(f)
	}
	return true
}

// caused reports whether the task touched the finding's test or one of its functions.
func (w work) caused(f report.Finding, result probe.Report) bool {
	at := slices.IndexFunc(result.Hollow, func(test probe.HollowTest) bool { return test.ID == f.ID })
	_, touched := w.history(f.File, f.Line)
	switch {
	case f.Rule == report.IdleTest || f.Rule == report.SkippedTest:
		return touched
	case at < 0:
		return w.code.FunctionChanged(f.File, f.Line)
	}
	survivors := result.Hollow[at].Survivors
	return touched || slices.ContainsFunc(result.Changes, func(c probe.Change) bool {
		return (slices.Contains(survivors, c.Function) || slices.Contains(survivors, c.Qualified)) && w.code.FunctionChanged(c.File, c.Line)
	})
}
