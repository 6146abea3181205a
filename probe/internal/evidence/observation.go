package evidence

import (
	"regexp"

	"gutcheck/internal/trial"
)

// How many reds in whole files it takes to believe one. The last, and each from the third on, follows a control.
const (
	leastReds    = 2
	usualReds    = 3
	waveringReds = 6
	// mostHopefulReds bounds the runs that wait for a green from a test whose control failed.
	mostHopefulReds = 5
)

// signature is in a failure's text only if a wrong value got there, which no flaky test can fake.
var signature = regexp.MustCompile(`987,?654,?321|gutcheck-wrong`)

// Observation is one test under one mutant.
type Observation struct {
	// Status and Message are those of the run that says most.
	Status  trial.Status
	Message string
	StandIn bool
	Depth   Depth
	// Steady is set when the red was repeated, between passes with no mutant.
	Steady bool
	// Repeated is set once the fast path has tried for that.
	Repeated bool

	// ran is set once there was such a run, and reached when the mutant was in effect in it.
	ran, reached bool
	// flaky is set when its reds turned out not to be the mutant's doing, or not every time.
	flaky bool
	// reds counts those in a row in whole files, and last is the latest step in repeating them.
	reds int
	last step
	// brief is set when the least reds will do.
	brief bool
	// controlFailed is set when one between its reds did, and failsByItself when any run of its with no mutant did.
	controlFailed, failsByItself bool
}

type step int

const (
	otherRun step = iota
	redAlone
	passedControl
)

func (o *Observation) red() bool { return o != nil && o.Status.Red() && o.reached && !o.flaky }

func (o *Observation) green(least Depth) bool {
	return o != nil && o.Status == trial.Passed && o.reached && !o.flaky && o.Depth >= least
}

// WantsControl reports whether the next step in repeating a red is a run with no mutant.
func (o *Observation) WantsControl() bool {
	return o.last == redAlone && (o.reds >= 2 || o.brief) && !o.controlFailed
}

// RedsNeeded is how often a test must fail in whole files, so that one that fails at random does not pass for a catch.
func (m *Mutant) RedsNeeded(c *Cover) int {
	if (c.wavered || c.failedOnce || (c.stray && m.Target.Switched())) && !signature.MatchString(m.Under(c).Message) {
		return waveringReds
	}
	if m.Under(c).brief {
		return leastReds
	}
	return usualReds
}

// fileRun is how one test did in one run of its whole file.
type fileRun struct {
	trial.Outcome
	reached, standIn, alone bool
	depth                   Depth
	// redsNeeded is set when the run was made to repeat this test's red.
	redsNeeded int
	// mayWaver is set when a green counts even though reds came before it.
	mayWaver bool
}

// noteRun takes in a run of the whole file. A test that once passed under a mutant does not reliably catch it, so
// later reds at that depth are chance.
func (o *Observation) noteRun(run fileRun) {
	if o.Steady || o.flaky || o.green(run.depth) {
		return
	}
	controlled := o.last == passedControl
	o.Status, o.Message, o.reached, o.StandIn, o.Depth, o.ran = run.Status, run.Message, run.reached, run.standIn, run.depth, true
	if o.last = otherRun; !o.red() {
		// Red twice, green with no mutant, then green: the mutant itself may make the test waver.
		o.flaky, o.reds = controlled && !run.mayWaver && !o.failsByItself, 0
		return
	}
	if o.reds++; run.alone {
		o.last = redAlone
	}
	o.Steady = controlled && run.alone && run.redsNeeded > 0 && o.reds >= run.redsNeeded
	o.flaky = o.controlFailed && o.reds >= mostHopefulReds
}

func (o *Observation) noteControl(passed bool) {
	switch {
	case !o.red() || o.Steady:
	case !passed:
		o.controlFailed, o.failsByItself, o.last = true, true, otherRun
	case o.WantsControl():
		o.last = passedControl
	}
}

// Controlled reports whether the latest step in repeating a red was a control that passed.
func (o *Observation) Controlled() bool { return o.last == passedControl }
