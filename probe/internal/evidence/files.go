package evidence

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/list"
	"gutcheck/internal/trial"
	"gutcheck/probe/internal/plan"
)

// Runs of whole files, with the mutant on from load. Only these can show that a mutant survives.

// exhaustion matches the errors with which runtimes end code that uses up the stack, memory or disk.
var exhaustion = regexp.MustCompile(strings.Join([]string{
	`Maximum call stack size exceeded|Invalid (string|(typed )?array( buffer)?) length|(Set|Map) maximum size exceeded`,
	`Array buffer allocation failed|heap out of memory|Cannot create a string longer than|maxBuffer length exceeded|ENOBUFS`,
	`RecursionError|MemoryError|StackOverflowError`,
	`makeslice: (len|cap) out of range|capacity overflow|memory allocation of \d+ bytes failed`,
	`ENOSPC|ENOMEM|EMFILE|(?i:no space left on device|cannot allocate memory|too many open files)`,
}, "|"))

// notLoaded matches the failure of a test that imports the patched file in its own body.
var notLoaded = regexp.MustCompile(`^\W*(SyntaxError|IndentationError)\b`)

// fair takes the red from an outcome that would be red whatever the test asserts. Exhaustion under a wrong value is
// an endless loop that the runtime stopped before we did; for a line mutant any exception is a kill.
func (t *Target) fair(outcome trial.Outcome) trial.Outcome {
	switch crashed := outcome.Status == trial.Crashed; {
	case crashed && (t.IsFunction() || t.Role == plan.Identity) && exhaustion.MatchString(outcome.Message):
		outcome.Status = trial.TimedOut
	case outcome.Status.Red() && t.IsOldCode() && t.misfits(outcome),
		outcome.Status.Red() && t.Role == plan.Patch && notLoaded.MatchString(outcome.Message):
		outcome.Status = trial.Unfinished
	}
	return outcome
}

func (t *Target) outcomesOf(result trial.Result) map[trial.TestID]trial.Outcome {
	outcomes := make(map[trial.TestID]trial.Outcome, len(result.Tests))
	for _, ran := range result.Tests {
		outcomes[ran.ID] = t.fair(ran.Outcome)
	}
	return outcomes
}

func (e *Entry) depth() Depth {
	if e.Run.Fresh {
		return FreshProcess
	}
	return WholeFile
}

func (m *Mutant) noteRun(e *Entry) {
	t := m.Target
	if e.Run.Mutant.Small != m.Small {
		return
	}
	m.doubted = slices.DeleteFunc(m.doubted, func(other *Entry) bool { return other.Project == e.Project && slices.Equal(other.Files, e.Files) })
	outcomes := t.outcomesOf(e.Result)
	if !e.Careful && t.inDoubt(e, outcomes) {
		m.doubted = append(m.doubted, e)
		return
	}
	anyHit, reached := hitIn(e.Result, t.Switch)
	if e.Rebuilt {
		anyHit, reached = trial.Hit{Wrong: t.log.Plan.Rewrite(m.ID()).Text}, true
	}
	m.noteValue(anyHit)
	if e.BuildError != nil {
		m.LoadFailure = e.BuildError.Output
	}
	timedOut := e.Result.TimedOut
	for _, u := range e.Units() {
		file := t.log.files[u]
		if file.Broken == "" {
			m.LoadFailure = cmp.Or(m.LoadFailure, e.Result.Broken[u.File])
		}
		loaded := e.BuildError == nil && e.Result.Broken[u.File] == ""
		if !loaded || !slices.ContainsFunc(e.Run.Skip, func(id trial.TestID) bool { return id.File == u.File }) {
			m.ran[u] = max(m.ran[u], e.depth())
		} else if e.Purpose == Screening {
			m.screened = append(m.screened, u)
		}
		for _, test := range file.Tests {
			if test.Passes() && ((!loaded && e.Purpose == Screening) || !m.saysNothing(e, test, e.isAsHoped(outcomes[test.ID]))) {
				m.noteTest(e, test, outcomes[test.ID], anyHit, reached)
				timedOut = timedOut || (t.coverOf[test] != nil && outcomes[test.ID].Status == trial.TimedOut)
			}
		}
	}
	if timedOut && !t.Any(m.Telling) {
		m.noteTimeOut()
	}
}

func (m *Mutant) noteTest(e *Entry, test *Test, outcome trial.Outcome, anyHit trial.Hit, reached bool) {
	t := m.Target
	if outcome.Status.Red() && len(e.Result.Refused) > 0 {
		outcome.Status, m.Refused = trial.Unfinished, e.Result.Refused // the refusal may be all that failed it
	}
	hit, own := outcome.Hits[t.Switch]
	if !own {
		hit = anyHit
	}
	run := fileRun{Outcome: outcome, reached: reached, standIn: hit.StandIn, alone: e.Alone, depth: e.depth()}
	if e.Purpose == Screening && isGreen(outcome) {
		run.depth = InRerun
	}
	if i := slices.IndexFunc(e.Leads, func(lead Lead) bool { return lead.Test == test.ID }); i >= 0 && t.coverOf[test] != nil {
		run.redsNeeded, run.mayWaver = e.Leads[i].Reds, test.failedOnce || (t.IsFunction() && t.coverOf[test].Oracle().Shape != "")
	}
	o := m.observation(test)
	// Each run on the base starts the runner anew, and proves no function.
	o.brief = t.Role == plan.Base && len(t.log.Plan.Functions) > 0 && !test.wavered && test.LooksSound()
	o.noteRun(run)
	if o.red() && t.coverOf[test] == nil && t.takesStrays() {
		t.join(&Cover{Test: test, Shared: true, stray: true})
	}
	m.noteCatch(t.coverOf[test])
}

// takesStrays is false where a red in a test that never reached the target says nothing: it may only read the source.
func (t *Target) takesStrays() bool {
	return t.IsFunction() || (t.Switched() && t.Role != plan.OldBodies)
}

// inDoubt reports whether a run gave less than plain reds and greens. Another run may have left state behind, removed its
// files, taken its port, or kept a child process with no environment from learning the mutant; and a busy machine must not pass
// for a hang, since with the other value caught that would make a proof.
func (t *Target) inDoubt(e *Entry, outcomes map[trial.TestID]trial.Outcome) bool {
	switch _, reached := hitIn(e.Result, t.Switch); {
	case e.Lost || (e.Result.TimedOut && t.IsFunction()):
		return true
	case e.Result.Reused && (len(e.Result.Broken) > 0 || !reached):
		return true
	case e.Alone && !e.Result.Reused:
		return len(e.Result.Broken) > 0
	case len(e.Result.Refused) > 0:
		return true
	}
	doubt := false
	for _, u := range e.Units() {
		for _, test := range t.log.files[u].Tests {
			outcome, c := outcomes[test.ID], t.coverOf[test]
			_, hit := outcome.Hits[t.Switch]
			switch red := outcome.Status.Red(); {
			case !test.Passes():
			case c == nil:
				doubt = doubt || (red && t.takesStrays())
			case red && c.Promise() < unpromising:
				return false // a lead, which is repeated alone anyway
			default:
				expected := outcome.Status == trial.Passed || (red && c.OnErrorPath())
				doubt = doubt || !expected || (!hit && !c.Shared)
			}
		}
	}
	return doubt
}

// hitIn merges what a guard saw anywhere in a run.
func hitIn(result trial.Result, guard int) (trial.Hit, bool) {
	all := trial.Hits{}
	for _, file := range slices.Sorted(maps.Keys(result.Shared)) {
		if hit, ok := result.Shared[file][guard]; ok {
			all.Add(guard, hit)
		}
	}
	for _, ran := range result.Tests {
		if hit, ok := ran.Hits[guard]; ok {
			all.Add(guard, hit)
		}
	}
	hit, ok := all[guard]
	return hit, ok
}

// noteControl takes in a run with no mutant. If a lead fails there, it may pass only after the files before its own:
// the mutant then starts on that file again, with those.
func (m *Mutant) noteControl(e *Entry) {
	l := m.Target.log
	outcomes := m.Target.outcomesOf(e.Result)
	for _, u := range e.Units() {
		file := l.files[u]
		failed := func(test *Test) bool { return outcomes[test.ID].Status != trial.Passed }
		tests := list.Filter(file.Tests, func(test *Test) bool { return !m.saysNothing(e, test, !failed(test)) })
		failedLead := func(test *Test) bool { o := m.seen[test]; return failed(test) && o.red() && o.WantsControl() }
		startAgain := len(e.After) == 0 && len(l.Predecessors(u)) > 0 && slices.ContainsFunc(tests, failedLead)
		if startAgain {
			file.Companions = l.Predecessors(u)
			delete(m.ran, u)
		}
		for _, test := range tests {
			if o := m.seen[test]; startAgain && o != nil && !o.Steady {
				delete(m.seen, test)
			} else {
				o.noteControl(!failed(test))
			}
		}
	}
}
