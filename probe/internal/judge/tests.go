package judge

import (
	"cmp"
	"slices"

	"gutcheck/internal/list"
	"gutcheck/internal/trial"
	"gutcheck/langs/catalog"
	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/result"
)

// Test is the verdict on a changed test.
type Test struct {
	Written catalog.Written
	Status  result.TestStatus
	Reason  result.Reason
	// Case is the run that the verdict rests on, if there is one. Mutant is what turns it red there, as Cover.
	Case   *evidence.Test
	Mutant *mutant
	Cover  *cover
	// Detail is the text of what kept it from running.
	Detail  string
	Refused []trial.Refusal
}

// judgeTest gives the first status that fits, of the table in docs/verdicts.md.
func judgeTest(log *evidence.Log, written catalog.Written, verdicts Verdicts) Test {
	cases := log.Cases(written)
	if i := slices.IndexFunc(verdicts.Failures, func(f Failure) bool { return f.Test != nil && f.Test.Written == written }); i >= 0 {
		return ofFailure(written, verdicts.Failures[i])
	}
	if len(cases) == 0 {
		return notRun(log, written, verdicts.Failures)
	}
	for _, c := range cases {
		if pin := c.Pin(); pin != nil {
			return Test{Written: written, Status: result.TestPins, Case: c, Mutant: pin.Target.Mutants()[0], Cover: pin}
		}
	}
	if i := slices.IndexFunc(verdicts.Accusations, func(a Accusation) bool { return a.Test.Written == written }); i >= 0 {
		return Test{Written: written, Status: result.TestHollow, Reason: result.Reason(verdicts.Accusations[i].Shape), Case: verdicts.Accusations[i].Test}
	}
	if slices.ContainsFunc(cases, (*evidence.Test).AwaitsOldCode) {
		return Test{Written: written, Status: result.TestUnverifiable, Reason: result.ReasonNotProbed, Case: cases[0]}
	}
	for _, c := range cases {
		if m, as := c.Catch(); m != nil {
			return Test{Written: written, Status: result.TestCatches, Case: c, Mutant: m, Cover: as}
		}
	}
	return uncaught(written, cases)
}

func ofFailure(written catalog.Written, f Failure) Test {
	test := Test{Written: written, Status: result.TestUnverifiable, Case: f.Test, Detail: f.File.Broken}
	switch f.Cause {
	case OwnFault:
		test.Status = result.TestFailing
	case Refusal:
		test.Reason, test.Refused = result.ReasonNeedsAccess, f.File.Refused
	case Guards:
		test.Reason = result.ReasonFlaky
	case GuardsUntried, StartUntried:
		test.Reason = result.ReasonNotProbed
	}
	return test
}

// notRun is for a test of which the runner gave no result, or only that it was skipped.
func notRun(log *evidence.Log, written catalog.Written, failures []Failure) Test {
	placement := log.Place(written.Document.Path)
	file := log.File(placement.Unit)
	test := func(status result.TestStatus, reason result.Reason) Test {
		return Test{Written: written, Status: status, Reason: reason, Detail: placement.Obstacle}
	}
	switch broken := slices.IndexFunc(failures, func(f Failure) bool { return f.Test == nil && f.File == file }); {
	case written.Test.Disabled:
		return test(result.TestSkipped, result.ReasonSwitchedOff)
	case broken >= 0:
		return ofFailure(written, failures[broken])
	case placement.Obstacle != "":
		return test(result.TestUnverifiable, result.ReasonNoRunner)
	case len(placement.Unopened) > 0 || (placement.Unit.File != "" && file == nil):
		return test(result.TestUnverifiable, result.ReasonNotProbed)
	case file != nil && len(file.Refused) > 0:
		return ofFailure(written, Failure{File: file, Cause: Refusal})
	case file == nil || log.WasSkipped(written):
		return test(result.TestSkipped, result.ReasonNotRun)
	case log.BaselineTimedOut() || slices.ContainsFunc(file.Tests, func(t *evidence.Test) bool { return t.Written.Test == nil }):
		return test(result.TestUnverifiable, result.ReasonNoEvidence) // it may be among those that could not be told apart
	}
	return test(result.TestSkipped, result.ReasonNotRun)
}

// uncaught is for a test that nothing turned red, and that is not accused.
func uncaught(written catalog.Written, cases []*evidence.Test) Test {
	test := Test{Written: written, Status: result.TestUnverifiable, Case: cases[0]}
	ran := false
	for _, one := range cases {
		if one.Status == trial.TimedOut {
			test.Reason = result.ReasonTimeout
		} else if !one.Passes() {
			test.Reason = result.ReasonNoEvidence
		}
		for _, c := range one.Functions() {
			ran, test.Reason = ran || c.Ran(), cmp.Or(test.Reason, whyNotGreen(c))
		}
		test.Reason = cmp.Or(test.Reason, whyNotJudged(one))
	}
	switch {
	case cases[0].MustNotFail() && (test.Reason == "" || test.Reason == result.ReasonCrashOnly):
		test.Status, test.Reason = result.TestIdle, result.ReasonMustNotFail
	case test.Reason == "" && ran:
		test.Status, test.Reason = result.TestIdle, result.ReasonUnnoticed
	case test.Reason == "":
		test.Status, test.Reason = result.TestIdle, result.ReasonNoFunction
	}
	return test
}

// whyNotGreen says why a test is not known to pass under every wrong value of a function, or "".
func whyNotGreen(c *cover) result.Reason {
	for _, m := range c.Target.Mutants() {
		switch seen := m.Under(c); {
		case m.Green(c, evidence.InRerun):
		case c.Flaky():
			return result.ReasonFlaky
		case m.Red(c) && !m.TurnsRed(c), seen != nil && m.LoadFailure != "":
			return result.ReasonCrashOnly
		case seen == nil || m.Red(c):
			return result.ReasonNotProbed
		case seen.Status == trial.TimedOut || m.TimedOut:
			return result.ReasonTimeout
		default:
			return result.ReasonNoEvidence
		}
	}
	return ""
}

// whyNotJudged says why a test that stays green is still not known to be idle, or "".
func whyNotJudged(t *evidence.Test) result.Reason {
	isSuspect := func(c *cover) bool { return slices.Contains(c.Target.Suspects(), c) }
	switch suspected := list.Filter(t.Functions(), isSuspect); {
	case t.AwaitsFreshRun(), slices.ContainsFunc(suspected, func(c *cover) bool { return !c.Target.Confirmed() }):
		return result.ReasonNotProbed
	case len(suspected) > 0 && !t.PassesOnOldCode():
		return result.ReasonNoEvidence
	case t.CallsUnguarded():
		return result.ReasonNoGuard
	}
	return ""
}
