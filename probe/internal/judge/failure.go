package judge

import (
	"slices"

	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/internal/plan"
)

// Failure is a test that fails with no mutant or, if Test is nil, a test file that does not load.
type Failure struct {
	File    *evidence.File
	Test    *evidence.Test
	Changed bool
	Cause   Cause
	// FailedBefore is set if it was seen to fail before the change too.
	FailedBefore bool
}

// Cause is what a failure comes of.
type Cause int

// The causes.
const (
	OwnFault      Cause = iota
	Refusal             // confinement refused something in its run
	Guards              // it does not fail without them
	GuardsUntried       // the run without them is missing
	StartUntried        // the run on the code before the change is missing
	NoRunner            // its runner could not start
)

func failures(log *evidence.Log) []Failure {
	var found []Failure
	for _, file := range log.Files() {
		if file.Broken != "" {
			found = append(found, Failure{File: file, Changed: log.Plan.IsChangedFile(file.File)})
		}
	}
	for _, test := range log.Tests() {
		if test.Status.Red() {
			found = append(found, Failure{File: test.File, Test: test, Changed: test.Changed})
		}
	}
	found = slices.DeleteFunc(found, func(f Failure) bool { return !concernsFocus(log, f) })
	for i, f := range found {
		found[i].Cause, found[i].FailedBefore = causeOf(log, f), f.File.FailedAtStart(f.Test)
	}
	return found
}

func causeOf(log *evidence.Log, f Failure) Cause {
	switch {
	case len(f.File.Refused) > 0:
		return Refusal
	case f.File.Unstarted:
		return NoRunner
	case log.WantsUnguarded(f.File):
		return GuardsUntried
	case f.Test == nil && f.File.LoadsUnguarded(), f.Test != nil && f.Test.PassesUnguarded():
		return Guards
	case log.WantsAtStart(f.File) && log.MayPredate(f.File.File, f.Changed):
		return StartUntried
	}
	return OwnFault
}

// concernsFocus reports whether a failure bears on what the probe is focused on, if anything.
func concernsFocus(log *evidence.Log, f Failure) bool {
	return log.Plan.Focus.File == "" || f.Changed || slices.ContainsFunc(log.Targets(plan.Changed), func(t *evidence.Target) bool {
		if f.Test == nil {
			return log.Plan.Names(f.File.File, t.Definition)
		}
		c := t.CoverOf(f.Test)
		return c != nil && !c.Shared
	})
}
