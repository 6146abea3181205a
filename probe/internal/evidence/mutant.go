package evidence

import (
	"slices"

	"gutcheck/internal/list"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
	"gutcheck/probe/internal/plan"
	"gutcheck/probe/result"
)

// Mutant is what the log shows of one planned mutant.
type Mutant struct {
	Target *Target
	Value  source.Value
	// Text is the wrong value in short, and StandIn is set if that is not of the function's own type.
	Text    string
	StandIn bool
	// Small is set once a huge number made a test hang, so that a small one takes its place.
	Small    bool
	TimedOut bool
	// LoadFailure is the runner's text for code that did not build or load under it.
	LoadFailure string
	// Refused is what confinement refused a test that then failed under it.
	Refused []trial.Refusal

	seen   map[*Test]*Observation
	ran    map[Unit]Depth
	caught bool
	// screened lists the files of which only a Preview ran at first.
	screened []Unit
	// doubted holds the runs whose results may be another run's doing.
	doubted []*Entry
	// rerunAt is the length of the log at the last rerun for each purpose, and repeats counts those that came to nothing.
	rerunAt map[Purpose]int
	repeats int
}

// Depth orders the ways to run a test by what a green one shows.
type Depth int

// The depths.
const (
	InRerun Depth = iota
	WholeFile
	FreshProcess
)

// ID names the mutant in the plan.
func (m *Mutant) ID() plan.Mutant { return plan.Mutant{Target: m.Target.Index, Value: m.Value} }

// Under returns how a test did under the mutant, or nil if it has not run.
func (m *Mutant) Under(c *Cover) *Observation {
	if o := m.seen[c.Test]; o != nil && o.ran {
		return o
	}
	return nil
}

// WasTried reports whether a run of the test under the mutant was asked for, whatever came of it.
func (m *Mutant) WasTried(c *Cover) bool { return m.seen[c.Test] != nil }

// Red reports whether the test failed with the mutant in effect, and has not shown that to be chance.
func (m *Mutant) Red(c *Cover) bool { return m.Under(c).red() }

// Green reports whether the test passed with the mutant in effect.
func (m *Mutant) Green(c *Cover, least Depth) bool { return m.Under(c).green(least) }

// Discount says why a test's red says nothing of a wrong value, or "" if it does.
func (m *Mutant) Discount(c *Cover) result.Reason {
	t := m.Target
	if !m.Red(c) || (!t.IsFunction() && t.Role != plan.Identity) || t.Function.Returns != source.ReturnsValue || m.Value == source.Empty {
		return ""
	}
	switch o, seen := c.Oracle(), m.Under(c); {
	case c.OnErrorPath():
		return result.ReasonErrorPath
	case (o.Shape != "" || o.AssertsNothing) && (seen.Status == trial.Crashed || seen.StandIn), o.PresenceOnly && seen.StandIn:
		return result.ReasonCrashOnly
	}
	return ""
}

// Telling reports whether the test failed in a way that counts, repeated or not.
func (m *Mutant) Telling(c *Cover) bool { return m.Red(c) && m.Discount(c) == "" }

// CaughtBy reports whether such a red was repeated between controls.
func (m *Mutant) CaughtBy(c *Cover) bool { return m.Telling(c) && m.Under(c).Steady }

// Caught reports whether any test catches the mutant.
func (m *Mutant) Caught() bool { return m.caught }

// Settled reports whether every covering test has run under the mutant, and every red that counts was repeated.
func (m *Mutant) Settled() bool {
	return len(m.Waiting()) == 0 && !m.Target.Any(func(c *Cover) bool { return m.Telling(c) && !m.Under(c).Steady })
}

// Survives reports whether some test passes under the mutant, and none that might reach it fails.
func (m *Mutant) Survives() bool {
	t := m.Target
	return !m.caught && t.Any(func(c *Cover) bool { return m.Green(c, WholeFile) }) && m.Settled() && t.Search().Done()
}

// Least is the depth at which whole files run under the mutant.
func (m *Mutant) Least() Depth {
	t := m.Target
	// An accusation would need a fresh process anyway.
	if t.log.Plan.Settings.Isolate || (t.IsFunction() && t.Any(func(c *Cover) bool { return c.Oracle().Shape != "" })) {
		return FreshProcess
	}
	return WholeFile
}

// Waiting lists the files that reach the target and have yet to run under the mutant, the most promising first.
func (m *Mutant) Waiting() []Unit {
	t, least := m.Target, m.Least()
	if t.IsFunction() && t.Rebuilt() { // with no guard, nothing shows which tests reach it
		return m.NotRun(t.startedNear(), least)
	}
	waiting := t.Where(func(c *Cover) bool { return c.Passes() && m.ran[c.File.Unit] < least })
	slices.SortStableFunc(waiting, func(a, b *Cover) int { return int(a.Promise() - b.Promise()) })
	return list.Distinct(list.Map(waiting, func(c *Cover) Unit { return c.File.Unit }))
}

// NotRun keeps the files that have not run under the mutant at a depth.
func (m *Mutant) NotRun(units []Unit, least Depth) []Unit {
	return list.Filter(units, func(u Unit) bool { return m.ran[u] < least })
}

// FilesRun counts the files that have run under the mutant.
func (m *Mutant) FilesRun() int { return len(m.ran) }

// Doubted lists the runs to make again with care, since another run, or a busy machine, may have caused their results.
func (m *Mutant) Doubted() []*Entry { return m.doubted }

// WasRerun reports whether the mutant had a rerun for a purpose since the last covering test was found.
func (m *Mutant) WasRerun(purpose Purpose) bool { return m.rerunAt[purpose] > m.Target.joined }

// Repeats counts the reruns that failed to repeat a red.
func (m *Mutant) Repeats() int { return m.repeats }

func (m *Mutant) observation(test *Test) *Observation {
	return list.Remembered(&m.seen, test, func() *Observation { return &Observation{} })
}

func (m *Mutant) noteValue(hit trial.Hit) {
	if m.Text == "" || (m.StandIn && hit.Wrong != "" && !hit.StandIn) {
		m.Text, m.StandIn = hit.Wrong, hit.StandIn
	}
}

func (m *Mutant) noteCatch(c *Cover) { m.caught = m.caught || (c != nil && m.CaughtBy(c)) }

// noteTimeOut starts a wrong value again with a small number, once, since a huge one can hang a sound test.
func (m *Mutant) noteTimeOut() {
	t := m.Target
	m.TimedOut = true
	mayHoldNumber := !t.Any(func(c *Cover) bool { return c.Seen.Kind == trial.Boolean || c.Seen.Kind == trial.Text })
	if !m.Small && !m.caught && t.IsFunction() && t.Switched() && t.Function.Returns == source.ReturnsValue && mayHoldNumber {
		m.Small, m.Text, m.doubted = true, "", nil
		clear(m.ran)
		clear(m.seen)
		clear(m.rerunAt)
	}
}
