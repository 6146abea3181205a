package evidence

import (
	"slices"

	"gutcheck/internal/trial"
	"gutcheck/probe/internal/plan"
)

// mostBaselines bounds the tries of a file whose tests fail with the guards and pass without.
const mostBaselines = 4

func (l *Log) noteSecondOpinion(e *Entry) {
	for _, u := range e.Units() {
		if e.Kind == Unguarded {
			l.files[u].unguarded = e
		} else {
			l.files[u].atStart = e
		}
	}
}

func (f *File) anyRed(matters func(*Test) bool) bool {
	return slices.ContainsFunc(f.Tests, func(t *Test) bool { return t.Status.Red() && matters(t) })
}

// failsInSetUp reports whether every test of the file threw before it ran any guarded code.
func (f *File) failsInSetUp() bool {
	return len(f.Tests) > 0 && !slices.ContainsFunc(f.Tests, func(t *Test) bool { return t.Status != trial.Crashed || len(t.Hits) > 0 })
}

// WantsRetry reports whether a file's failures deserve another baseline run: a test may pass only after others, or
// fail at random, and a refusal in a run of several files may be another file's.
func (l *Log) WantsRetry(f *File) bool {
	if f.Unstarted || f.Runs == 1 && l.awaitsAnother(f) {
		return false
	}
	if f.Runs == 1 {
		return f.Broken != "" || len(f.Refused) > 0 || f.anyRed(func(t *Test) bool { return len(t.Hits) > 0 || t.Changed || l.Plan.Settings.Regressions })
	}
	return f.Runs < mostBaselines && f.anyRed((*Test).PassesUnguarded)
}

// WantsPredecessors reports whether it matters enough that a file's failing tests may pass only after other files: they
// would be reported, or may be what catches a function.
func (l *Log) WantsPredecessors(f *File) bool {
	mayCatch := func(c *Cover) bool {
		return c.Target.Role != plan.Called && !c.Target.IsOldCode() && c.Target.WantsTests()
	}
	return f.Runs == 1 && len(f.Refused) == 0 && (f.Broken != "" || l.Plan.Settings.Regressions ||
		f.anyRed(func(t *Test) bool { return t.Changed || slices.ContainsFunc(t.covers, mayCatch) }))
}

// WantsUnguarded reports whether a file's failures must yet be seen with no guards, so that no test is blamed for those.
func (l *Log) WantsUnguarded(f *File) bool {
	return f.unguarded == nil && !f.Unstarted && len(f.Refused) == 0 &&
		(f.Broken != "" || f.anyRed(func(t *Test) bool { return t.Changed || l.Plan.Settings.Regressions }))
}

// WantsAtStart reports whether a file's failures must yet be tried on the code as it was before the change.
func (l *Log) WantsAtStart(f *File) bool {
	return f.atStart == nil && !f.Unstarted && len(f.Refused) == 0 && ((f.Broken != "" && !f.LoadsUnguarded() && l.MayPredate(f.File, l.Plan.IsChangedFile(f.File))) ||
		f.anyRed(func(t *Test) bool { return !t.PassesUnguarded() && l.MayPredate(t.ID.File, t.Changed) }))
}

// MayPredate reports whether a failure may be older than the change, where that is asked.
func (l *Log) MayPredate(file string, changed bool) bool {
	return l.Plan.Settings.Regressions && l.Plan.Base != "" && (!changed || l.Plan.Settings.Uncommitted[file] != nil)
}

// LoadsUnguarded reports whether a broken file was seen to load with no guards.
func (f *File) LoadsUnguarded() bool {
	return f.Broken != "" && f.unguarded != nil && f.unguarded.Result.Broken[f.File] == ""
}

// PassesUnguarded reports whether a failing test was seen not to fail with no guards.
func (t *Test) PassesUnguarded() bool {
	return t.Status.Red() && t.File.unguarded != nil && !t.File.unguarded.outcomeOf(t).Status.Red()
}

// FailureText is the runner's text for a failing test, from a run with no guards if there was one.
func (t *Test) FailureText() string {
	if t.File.unguarded != nil && !t.PassesUnguarded() {
		return t.File.unguarded.outcomeOf(t).Message
	}
	return t.Message
}

// FailedAtStart reports whether a test, or with nil the whole file, was seen not to work before the change.
func (f *File) FailedAtStart(t *Test) bool {
	e := f.atStart
	return e != nil && (e.BuildError != nil || e.Result.Broken[f.File] != "" || (t != nil && e.outcomeOf(t).Status.Red()))
}

// AtStartFailure says why the file could not be run as the code was before the change, or is empty.
func (f *File) AtStartFailure() string {
	if f.atStart == nil {
		return ""
	}
	return f.atStart.Failure
}

func (e *Entry) outcomeOf(t *Test) trial.Outcome {
	if i := slices.IndexFunc(e.Result.Tests, func(ran trial.TestResult) bool { return ran.ID == t.ID }); i >= 0 {
		return e.Result.Tests[i].Outcome
	}
	return trial.Outcome{}
}
