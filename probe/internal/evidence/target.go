package evidence

import (
	"slices"

	"gutcheck/internal/list"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
	"gutcheck/probe/internal/difference"
	"gutcheck/probe/internal/oracle"
	"gutcheck/probe/internal/plan"
)

// Target is what the log shows of one planned target.
type Target struct {
	*plan.Target
	log *Log
	// Compared is what came of calling an old body or a line mutant beside today's code, if that was asked for.
	Compared *difference.Finding
	// covering are the tests that the baseline showed to reach it. strays did not, and went red under one of its
	// mutants: they may read what another test cached.
	covering, strays []*Cover
	coverOf          map[*Test]*Cover
	// joined is the length of the log when the last covering test was found.
	joined                         int
	reached, sawAbsent, sawPresent bool
	mutants                        map[source.Value]*Mutant
}

// Cover is a test, as it bears on one target.
type Cover struct {
	*Test
	Target *Target
	// Seen is what the guard saw in the baseline run.
	Seen trial.Hit
	// Shared is set when the target ran outside the test itself: at load, or to fill a cache.
	Shared bool
	// Uninfected is set when the line mutant would have had the original's value each time that this test ran it.
	Uninfected bool

	// around is what the guard saw outside the test, in its file.
	around trial.Hit
	stray  bool
	oracle *oracle.Oracle
}

func (t *Target) join(c *Cover) {
	if t.coverOf == nil {
		t.coverOf = map[*Test]*Cover{}
	}
	c.Target, t.coverOf[c.Test] = t, c
	if c.stray {
		t.strays = append(t.strays, c)
		return
	}
	t.covering, t.joined, c.covers = append(t.covering, c), len(t.log.entries), append(c.covers, c)
	t.sawAbsent, t.sawPresent = t.sawAbsent || c.Seen.Absent, t.sawPresent || c.Seen.Present
	for _, m := range t.mutants {
		delete(m.ran, c.File.Unit)
	}
}

// forget drops a test's failed baseline run, for one that passed.
func (t *Target) forget(test *Test) {
	if t.coverOf[test] != nil {
		t.covering = list.Filter(t.covering, func(c *Cover) bool { return c.Test != test })
		delete(t.coverOf, test)
	}
}

// Covering lists the tests that reach the target. A stray counts while it is red under one of the target's mutants.
func (t *Target) Covering() []*Cover {
	if len(t.strays) == 0 {
		return t.inRange()
	}
	return slices.Concat(t.inRange(), list.Filter(t.strays, func(c *Cover) bool {
		return slices.ContainsFunc(t.Mutants(), func(m *Mutant) bool { return m.Red(c) })
	}))
}

// Where lists the covering tests that fit.
func (t *Target) Where(fits func(*Cover) bool) []*Cover { return list.Filter(t.Covering(), fits) }

// Any reports whether a covering test fits.
func (t *Target) Any(fits func(*Cover) bool) bool { return slices.ContainsFunc(t.Covering(), fits) }

// CoverOf returns a test as it bears on the target, or nil if it does not reach it.
func (t *Target) CoverOf(test *Test) *Cover {
	if c := t.coverOf[test]; c != nil && !c.stray {
		return c
	}
	return nil
}

// Mutant returns what is known of the target under one value.
func (t *Target) Mutant(value source.Value) *Mutant {
	return list.Remembered(&t.mutants, value, func() *Mutant {
		return &Mutant{Target: t, Value: value, seen: map[*Test]*Observation{}, ran: map[Unit]Depth{}, rerunAt: map[Purpose]int{}}
	})
}

// Mutants lists those that decide the target's verdict.
func (t *Target) Mutants() []*Mutant {
	// With no declared type and no result seen, it is in effect a function that returns nothing.
	if f := t.Function; t.IsFunction() && f.Untyped && f.Returns == source.ReturnsValue && (!f.MayBeAbsent || f.Delegates) && t.sawAbsent && !t.sawPresent {
		return []*Mutant{t.Mutant(source.Empty)}
	}
	return list.Map(t.Values(), t.Mutant)
}

// Open lists the mutants that no test has caught yet.
func (t *Target) Open() []*Mutant {
	return list.Filter(t.Mutants(), func(m *Mutant) bool { return !m.Caught() })
}

// Unnoticed reports whether no mutant is caught.
func (t *Target) Unnoticed() bool { return !slices.ContainsFunc(t.Mutants(), (*Mutant).Caught) }

// Switched reports whether the target's mutants can be switched on in the guarded copy.
func (t *Target) Switched() bool {
	return t.Switch != 0 && t.Role != plan.Mark && t.Role != plan.Reached && t.Refusal() == "" && t.log.guards[t.Switch].refusal == ""
}

// Rebuilt reports whether the target's mutants are written into the source instead.
func (t *Target) Rebuilt() bool {
	if t.Role == plan.OldBody && (t.Refusal() != "" || t.Misfit()) {
		return false // with no guard, nothing shows which tests reach it
	}
	return !t.Switched() && len(t.Values()) > 0 &&
		list.Every(t.Values(), func(value source.Value) bool { return t.log.Plan.Rewrite(t.Mutant(value).ID()).Files != nil })
}

// WantsTests reports whether more tests could still change the verdict.
func (t *Target) WantsTests() bool { return len(t.Open()) > 0 || len(t.Mutants())+len(t.covering) == 0 }

// Exhausted reports whether every test that might reach the target has run under each mutant that is not caught.
func (t *Target) Exhausted() bool {
	return (t.Switched() || (t.Rebuilt() && !t.Unnoticed())) && (!t.WantsTests() || t.Search().Done()) && list.Every(t.Open(), (*Mutant).Settled)
}

// Oracle is what the test's source says of its interest in the target.
func (c *Cover) Oracle() oracle.Oracle {
	if c.oracle == nil {
		c.oracle = new(oracle.Read(c.Target.log.Plan.Catalog, c.Written, c.Target.Function, c.Seen))
	}
	return *c.oracle
}

// IsAbout reports whether the target is the test's subject.
func (c *Cover) IsAbout() bool {
	return oracle.IsSubject(c.Target.log.Plan.Catalog, c.Written, c.TestResult, c.Target.Function)
}

// Usable reports whether the test passes with no mutant, and gave steady results under the target's own.
func (c *Cover) Usable() bool { return c.Passes() && !c.Flaky() }

// Flaky reports whether the test did not give the same result twice.
func (c *Cover) Flaky() bool {
	for _, m := range c.Target.mutants {
		if o := m.seen[c.Test]; o != nil && o.flaky {
			return true
		}
	}
	return c.PassesUnguarded()
}

// OnErrorPath reports whether the test only saw the function throw or return nothing. It falls back on the test's
// source where the guard could not tell how the calls ended.
func (c *Cover) OnErrorPath() bool {
	switch {
	case c.Shared:
	case c.Oracle().IgnoresValue && (c.Seen.Absent || c.Seen.Threw):
		return true // its other calls cannot have been what failed it
	case c.Seen.Present || c.Seen.Absent || c.Seen.Threw:
		return c.Seen.ErrorPathOnly()
	}
	return c.Oracle().WantsErrorOnly || c.Seen.ErrorPathOnly()
}

// Rerunnable reports whether the test can be tried on the fast path. One that repeats a call of its set-up cannot:
// that result may be its expected value, which stays right in a warm process, and would make a self-comparison red.
func (c *Cover) Rerunnable() bool {
	l := c.Target.log
	return !c.Shared && !c.wavered && !c.cannotRerun && c.Passes() && !l.Plan.Settings.Isolate && l.Project(c.File.Project).CanRerun &&
		!slices.ContainsFunc(c.Seen.Calls, func(call trial.Call) bool { return slices.Contains(c.around.Calls, call) }) &&
		(!c.around.MayOmitCalls() || !c.Oracle().ChecksResult)
}

// Promise is how likely a test is to catch a mutant.
type Promise int

// The likeliest come first.
const (
	checksTheResult Promise = iota
	passesThrough
	checksPresence
	unpromising
	hopeless
)

// Promise ranks the test.
func (c *Cover) Promise() Promise {
	switch {
	case c.Uninfected:
		return hopeless
	case c.Target.IsOldCode() && c.Changed:
		return checksTheResult
	case c.Target.IsOldCode():
		return passesThrough
	}
	switch o := c.Oracle(); {
	case c.OnErrorPath() || o.Shape != "" || o.AssertsNothing:
		return unpromising
	case o.PresenceOnly:
		return checksPresence
	case o.ChecksResult:
		return checksTheResult
	}
	return passesThrough
}
