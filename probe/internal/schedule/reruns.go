package schedule

import (
	"cmp"
	"slices"
	"time"

	"gutcheck/internal/list"
	"gutcheck/internal/trial"
	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/internal/plan"
)

const (
	screenedTests = 12
	// firstScreened go ahead of the rest, since one red is enough and each may sit out a waitFor.
	firstScreened   = 3
	screeningTime   = 3 * time.Second
	rerunLimitFloor = 2 * time.Second
	// mostRepeats gives way to whole files where reds keep failing to repeat.
	mostRepeats = 4
)

// lead is a mutant with the tests whose reds under it are yet to be repeated.
type lead struct {
	mutant *evidence.Mutant
	tests  []*evidence.Cover
}

// leadsOf lists the reds that would catch a mutant that is still open.
func leadsOf(targets []*evidence.Target) []lead {
	var leads []lead
	for _, t := range targets {
		for _, m := range t.Open() {
			leads = append(leads, lead{m, t.Where(m.Telling)})
		}
	}
	return leads
}

// tryQuickly tries each target's most promising tests, then screens some more, and repeats every red found.
func (s scheduler) tryQuickly(targets []*evidence.Target) requests {
	var wanted requests
	for _, t := range targets {
		open := t.Open()
		had := func(purpose evidence.Purpose) bool {
			return list.Every(open, func(m *evidence.Mutant) bool { return m.WasRerun(purpose) })
		}
		switch repeats := repeatQuickly(leadsOf([]*evidence.Target{t})); {
		case len(repeats) > 0:
			wanted = append(wanted, repeats...)
		case !had(evidence.FirstTry):
			wanted = append(wanted, firstTries(untried(t, open), open)...)
		case !had(evidence.Screening):
			all := screenings(untried(t, open), open)
			if len(all) > 2*firstScreened {
				all = all[:firstScreened]
			}
			wanted = append(wanted, all...)
		default:
			if rest := restOfScreening(t, open); !s.savesLittle(rest) {
				wanted = append(wanted, rest...)
			}
		}
	}
	return wanted
}

// repeatQuickly picks, for each mutant, the cheapest test whose red the fast path has not tried to repeat.
func repeatQuickly(leads []lead) requests {
	var wanted requests
	for _, l := range leads {
		tests := list.Filter(l.tests, func(c *evidence.Cover) bool { return c.Rerunnable() && !l.mutant.Under(c).Repeated })
		if len(tests) > 0 && l.mutant.Repeats() < mostRepeats {
			cheapest := slices.MinFunc(tests, func(a, b *evidence.Cover) int { return cmp.Compare(a.Duration, b.Duration) })
			wanted = append(wanted, rerun(evidence.Repeat, cheapest, []*evidence.Mutant{l.mutant}, cheapest.Rounds(1)))
		}
	}
	return wanted
}

// untried lists the tests that some of the mutants have yet to meet, the most promising first.
func untried(t *evidence.Target, mutants []*evidence.Mutant) []*evidence.Cover {
	tests := t.Where(func(c *evidence.Cover) bool {
		// An unchanged test most likely passes with an old body, as it did at the base, and only whole files can show that.
		mayFail := !c.Uninfected && (c.Changed || !t.IsOldCode())
		return mayFail && slices.ContainsFunc(mutants, func(m *evidence.Mutant) bool { return m.Under(c) == nil }) && c.Rerunnable()
	})
	slices.SortStableFunc(tests, func(a, b *evidence.Cover) int {
		return cmp.Or(cmp.Compare(a.Promise(), b.Promise()), cmp.Compare(cost(a), cost(b)))
	})
	return tests
}

// cost favours a changed test: it is most likely about the change, and needs a verdict of its own anyway.
func cost(c *evidence.Cover) time.Duration {
	const favour = 4
	if c.Changed {
		return c.Duration / favour
	}
	return c.Duration
}

func firstTries(tests []*evidence.Cover, mutants []*evidence.Mutant) requests {
	if len(tests) == 0 {
		return nil
	}
	best := tests[0]
	if best.Seen.Kind == trial.Number && len(mutants) > 1 {
		return requests{rerun(evidence.FirstTry, best, mutants, 1)} // both reds will most likely show their number
	}
	wanted := requests{rerun(evidence.FirstTry, best, mutants, best.Rounds(len(mutants)))}
	if i := slices.IndexFunc(tests, func(c *evidence.Cover) bool { return opposes(c, best) }); i >= 0 {
		wanted = append(wanted, rerun(evidence.FirstTry, tests[i], mutants, tests[i].Rounds(len(mutants))))
	}
	return wanted
}

// opposes reports whether two tests saw different booleans, so that each may catch what the other cannot.
func opposes(a, b *evidence.Cover) bool {
	return a.Seen.Kind == trial.Boolean && len(a.Seen.Calls) > 0 && len(b.Seen.Calls) > 0 && a.Seen.Calls[0].Result != b.Seen.Calls[0].Result
}

func restOfScreening(t *evidence.Target, open []*evidence.Mutant) requests {
	const mostFirstTries = 2
	wasTried := func(c *evidence.Cover) bool {
		return slices.ContainsFunc(open, func(m *evidence.Mutant) bool { return m.WasTried(c) })
	}
	if len(t.Where(wasTried)) > mostFirstTries+firstScreened {
		return nil
	}
	rest := screenings(slices.DeleteFunc(untried(t, open), wasTried), open)
	if len(rest) <= firstScreened {
		return nil
	}
	return rest[:min(len(rest), screenedTests-firstScreened)]
}

// savesLittle reports whether slow screenings cost a good share of the whole files, which a survivor needs anyway.
func (s scheduler) savesLittle(screenings requests) bool {
	const slow, share = 200 * time.Millisecond, 3
	var cost, whole time.Duration
	for _, own := range list.Group(screenings, func(r evidence.Request) string { return r.Rerun.Test.File }) {
		for _, test := range s.log.File(evidence.Unit{Project: own[0].Project, File: own[0].Rerun.Test.File}).Tests {
			whole += test.Duration * time.Duration(len(own[0].Mutants))
			if slices.ContainsFunc(own, func(r evidence.Request) bool { return r.Rerun.Test == test.ID }) {
				cost += test.Duration * time.Duration(1+len(own[0].Mutants))
			}
		}
	}
	return s.log.Baselines() > 1 && cost > slow && share*cost > whole
}

func screenings(tests []*evidence.Cover, mutants []*evidence.Mutant) requests {
	var wanted requests
	var cost time.Duration
	for i, c := range tests[:min(len(tests), screenedTests)] {
		if cost += c.Duration * time.Duration(1+len(mutants)); i == 0 || cost < screeningTime {
			wanted = append(wanted, rerun(evidence.Screening, c, mutants, 1))
		}
	}
	return wanted
}

// rerun asks for one test under each mutant, some rounds over. Unless it only screens, a control stands before each
// mutant and two before the first, or a test that passes every other time would seem to catch everything.
func rerun(purpose evidence.Purpose, c *evidence.Cover, mutants []*evidence.Mutant, rounds int) evidence.Request {
	var control trial.Mutant
	turns := []trial.Mutant{control}
	for range rounds {
		for _, m := range mutants {
			if purpose != evidence.Screening {
				turns = append(turns, control)
			}
			turns = append(turns, switchFor(m, c))
		}
	}
	return evidence.Request{
		Kind: evidence.Rerun, Purpose: purpose, Project: c.File.Project,
		Mutants: list.Map(mutants, func(m *evidence.Mutant) plan.Mutant { return m.ID() }),
		Rerun:   trial.Rerun{Test: c.ID, Mutants: turns, Limit: rerunLimitFloor + 10*c.Duration},
	}
}

// switchFor builds a mutant's value from what one test saw, or from what any did.
func switchFor(m *evidence.Mutant, preferred ...*evidence.Cover) trial.Mutant {
	on := trial.Mutant{Guard: m.Target.Switch, Value: m.Value, Small: m.Small}
	if m.Target.IsOldCode() {
		return on
	}
	for _, tests := range [][]*evidence.Cover{preferred, m.Target.Covering()} {
		for _, c := range tests {
			if len(c.Seen.Sample) > 0 && (c.Seen.Present || on.Sample == nil) {
				if on.Sample = c.Seen.Sample; c.Seen.Present {
					return on
				}
			}
		}
	}
	return on
}
