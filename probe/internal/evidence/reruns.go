package evidence

import (
	"slices"
	"time"

	"gutcheck/internal/list"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
)

// The fast path: one test, rerun by itself under mutants and controls in turn. It can prove, and never accuses.

const (
	quickTest = 100 * time.Millisecond
	slowTest  = time.Second
)

// Rounds is how often each of some values must fail a test in a rerun, so that one that fails at random does not
// pass for a catch. Where reruns are slow it is the least that a proof takes.
func (c *Cover) Rounds(values int) int {
	const oldCodeReds, reds, loneReds = 3, 4, 6
	switch {
	case c.failedOnce:
		return waveringReds
	case c.Duration > slowTest, c.onlyAddsItself():
		return max(1, leastReds/values)
	case c.Target.IsOldCode():
		return oldCodeReds
	case c.Duration > quickTest:
		return reds / values
	case c.Target.IsFunction() && len(c.Target.Mutants()) == 1:
		return loneReds // its proof rests on this value alone
	}
	return reds
}

// onlyAddsItself reports whether other tests have settled the target, and this one looks sound. A chance red could
// then neither prove a function nor clear a hollow test.
func (c *Cover) onlyAddsItself() bool {
	return len(c.Target.Open()) == 0 && c.LooksSound()
}

// LooksSound reports whether the test is steady, and has no empty shape for any function that it runs.
func (t *Test) LooksSound() bool {
	looksEmpty := func(c *Cover) bool { return c.Target.IsFunction() && (c.Oracle().Shape != "" || c.ranNoAssertion()) }
	return !t.failedOnce && !slices.ContainsFunc(t.covers, looksEmpty)
}

// noteRerun records a rerun. A red is steady only if every control passed and it came each time.
func (l *Log) noteRerun(e *Entry) {
	t, test := l.targets[e.Mutants[0].Target], l.testByID[e.Rerun.Test]
	byValue, reds, controlFailed := map[source.Value][]trial.Outcome{}, 0, false
	var redTime time.Duration
	for i, outcome := range e.Outcomes[:min(len(e.Outcomes), len(e.Rerun.Mutants))] {
		outcome, on := t.fair(outcome), e.Rerun.Mutants[i]
		if on.Guard == 0 {
			controlFailed = controlFailed || outcome.Status != trial.Passed
		} else if on.Small == t.Mutant(on.Value).Small {
			byValue[on.Value] = append(byValue[on.Value], outcome)
		}
		if t.isRed(outcome) {
			reds, redTime = reds+1, redTime+outcome.Duration
		}
	}
	leftState := t.leftStateBehind(e)
	test.wavered = test.wavered || (controlFailed && !leftState) || len(e.Outcomes) == 1
	test.passedAlone = test.passedAlone || (len(e.Outcomes) > 0 && isGreen(e.Outcomes[0]))
	test.cannotRerun = test.cannotRerun || leftState || len(e.Outcomes) == 0
	for _, m := range list.Map(e.Mutants, l.Mutant) {
		o := m.observation(test)
		m.rerunAt[e.Purpose] = len(l.entries)
		if controlFailed {
			o.failsByItself = true
		} else if runs := byValue[m.Value]; len(runs) > 0 {
			enough := redTime >= trial.SlowReds || len(runs) >= t.coverOf[test].Rounds(len(e.Mutants)) || signature.MatchString(runs[0].Message)
			m.noteReruns(t.coverOf[test], runs, e.Purpose != Screening && reds >= 2 && enough)
		}
		if e.Purpose == Repeat && !o.Steady {
			if m.repeats, o.Repeated = m.repeats+1, true; leftState {
				m.repeats++ // each try costs a new process, and the next test most likely shares the set-up
			}
		}
	}
}

// leftStateBehind reports whether a rerun passed twice, failed under its mutant, and ended with the very next control:
// a test that fails half way does not clean up.
func (t *Target) leftStateBehind(e *Entry) bool {
	o := e.Outcomes
	return len(o) == 4 && len(e.Rerun.Mutants) >= 4 && e.Rerun.Mutants[1].Guard == 0 && isGreen(o[0]) && isGreen(o[1]) && t.isRed(o[2]) && !isGreen(o[3])
}

func (t *Target) isRed(outcome trial.Outcome) bool {
	_, hit := outcome.Hits[t.Switch]
	return hit && outcome.Status.Red()
}

func isGreen(outcome trial.Outcome) bool { return outcome.Status == trial.Passed }

func (m *Mutant) noteReruns(c *Cover, runs []trial.Outcome, mayProve bool) {
	t, first, o := m.Target, runs[0], m.observation(c.Test)
	allRed := list.Every(runs, t.isRed)
	wasRed, wasGreen := o.Depth == InRerun && o.red(), o.Depth == InRerun && o.green(InRerun)
	c.wavered = c.wavered || ((wasRed || slices.ContainsFunc(runs, t.isRed)) && (wasGreen || slices.ContainsFunc(runs, isGreen)))
	steady := mayProve && allRed
	if o.Steady || o.flaky || (o.ran && !steady) {
		return
	}
	hit, reached := first.Hits[t.Switch]
	o.Status, o.Message, o.reached, o.StandIn, o.Depth, o.Steady, o.ran = first.Status, first.Message, reached, hit.StandIn, InRerun, steady, true
	m.noteValue(hit)
	if m.noteCatch(c); first.Status == trial.TimedOut {
		m.noteTimeOut()
	}
}
