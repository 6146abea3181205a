package judge

import (
	"slices"

	"gutcheck/internal/list"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/internal/plan"
	"gutcheck/probe/result"
)

type (
	cover  = evidence.Cover
	mutant = evidence.Mutant
)

// Function is the verdict on one function, with the tests that it rests on.
type Function struct {
	Target  *evidence.Target
	Status  result.Status
	Reason  result.Reason
	RestsOn []*cover
	// Obstacle is set when that is the reason.
	Obstacle evidence.Obstacle
	// Skipped are the tests of it that skipped themselves, when that is the reason.
	Skipped []*evidence.Test
	// FarFiles counts the test files that might give it a better verdict, and were not run.
	FarFiles int
	Change
}

func verdict(t *evidence.Target, status result.Status, reason result.Reason, restsOn []*cover) Function {
	return Function{Target: t, Status: status, Reason: reason, RestsOn: restsOn}
}

func unverifiable(t *evidence.Target, reason result.Reason, restsOn []*cover) Function {
	return verdict(t, result.Unverifiable, reason, restsOn)
}

// untested is not said of a function whose test would have run elsewhere.
func untested(t *evidence.Target, reason result.Reason, restsOn []*cover) Function {
	if skipped := t.SkippedTests(); len(skipped) > 0 {
		return Function{Target: t, Status: result.Unverifiable, Reason: result.ReasonNotRun, Skipped: skipped}
	}
	return verdict(t, result.Untested, reason, restsOn)
}

func hindered(t *evidence.Target) Function {
	obstacle := t.Obstacle()
	return Function{Target: t, Status: result.Unverifiable, Reason: obstacle.Reason, Obstacle: obstacle}
}

// judgeFunction gives the first row that fits, of the table in docs/verdicts.md.
func judgeFunction(t *evidence.Target) Function {
	mutants := t.Mutants()
	catchers := t.Where(func(c *cover) bool {
		return slices.ContainsFunc(mutants, func(m *mutant) bool { return m.CaughtBy(c) })
	})
	switch {
	case len(catchers) > 0 && len(t.Open()) == 0:
		return verdict(t, result.Proven, "", catchers)
	case !t.Exhausted() && t.Refusal() != "":
		return hindered(t)
	case t.Role == plan.Capped || !t.Exhausted():
		return unverifiable(t, result.ReasonNotProbed, nil)
	case len(catchers) > 0 && slices.ContainsFunc(mutants, (*mutant).Survives):
		return verdict(t, result.OneSided, result.ReasonOneDirection, catchers)
	case len(catchers) > 0 && t.Any((*cover).Flaky):
		return unverifiable(t, result.ReasonFlaky, t.Where((*cover).Flaky)) // the other value may well survive it
	case len(catchers) > 0:
		return verdict(t, result.Proven, "", catchers)
	case t.Obstacle().Reason != "":
		return hindered(t)
	}
	return judgeUncaught(t)
}

func judgeUncaught(t *evidence.Target) Function {
	mutants, usable := t.Mutants(), t.Where((*cover).Usable)
	allSurvive := len(mutants) > 0 && list.Every(mutants, (*mutant).Survives)
	empty := t.Where(isEmpty)
	switch {
	case allSurvive && !t.Confirmed():
		return unverifiable(t, result.ReasonNotProbed, nil)
	case allSurvive && len(empty) > 0 && list.Every(t.Covering(), gaveEvidence):
		return verdict(t, result.Hollow, "", empty)
	case len(t.Covering()) == 0 && t.Function.Unbuilt != "":
		return unverifiable(t, result.ReasonNotBuilt, nil)
	case len(t.Covering()) == 0:
		return untested(t, result.ReasonUnreached, nil)
	case len(mutants) == 0:
		return unverifiable(t, result.ReasonNoGuard, usable)
	case len(usable) == 0:
		return unverifiable(t, whyNoEvidence(t), t.Covering())
	}
	return judgeWeak(t, usable, allSurvive)
}

// judgeWeak is for a function that passing tests reach, that none catches, and that is not hollow.
func judgeWeak(t *evidence.Target, usable []*cover, allSurvive bool) Function {
	onErrorPath := t.Where(checksErrorPath)
	onPresence := list.Filter(usable, func(c *cover) bool { return allSurvive && c.Oracle().PresenceOnly })
	checksMore := slices.ContainsFunc(usable, func(c *cover) bool {
		o := c.Oracle()
		return o.ChecksResult && o.Shape == "" && !o.PresenceOnly && !c.OnErrorPath()
	})
	crashes := t.Where(func(c *cover) bool { return isDiscounted(c, result.ReasonCrashOnly) })
	interested := list.Filter(usable, func(c *cover) bool { return allSurvive && (c.Oracle().ChecksResult || c.IsAbout()) })
	switch {
	case len(onPresence) > 0 && !checksMore:
		return verdict(t, result.OneSided, result.ReasonPresenceOnly, slices.Concat(onPresence, onErrorPath))
	case len(onErrorPath) > 0 && !checksMore:
		return verdict(t, result.OneSided, result.ReasonErrorPath, onErrorPath)
	case allSurvive && len(usable) < len(t.Covering()):
		return unverifiable(t, whyNoEvidence(t), t.Where(func(c *cover) bool { return !c.Usable() }))
	case allSurvive && len(interested) == 0:
		return untested(t, result.ReasonUnnoticed, usable)
	case allSurvive && t.Any((*cover).StaysGreen) && !list.Every(t.Covering(), gaveEvidence):
		return unverifiable(t, whyNoEvidence(t), interested)
	case allSurvive:
		return unverifiable(t, result.ReasonRelationUnbound, interested)
	case len(crashes) > 0:
		return unverifiable(t, result.ReasonCrashOnly, crashes)
	}
	return unverifiable(t, whyNoEvidence(t), t.Covering())
}

// gaveEvidence reports whether a test ran to its end under every value, in a fresh process.
func gaveEvidence(c *cover) bool {
	return list.Every(c.Target.Mutants(), func(m *mutant) bool { return m.Green(c, evidence.FreshProcess) || m.Red(c) })
}

func checksErrorPath(c *cover) bool {
	if mutants := c.Target.Mutants(); len(mutants) == 1 && mutants[0].Value == source.Empty {
		return c.Usable() && c.Oracle().ChecksResult && mutants[0].Survives()
	}
	return isDiscounted(c, result.ReasonErrorPath)
}

func isDiscounted(c *cover, as result.Reason) bool {
	return slices.ContainsFunc(c.Target.Mutants(), func(m *mutant) bool { return m.Discount(c) == as })
}

func whyNoEvidence(t *evidence.Target) result.Reason {
	switch mutants := t.Mutants(); {
	case t.Any((*cover).Flaky):
		return result.ReasonFlaky
	case slices.ContainsFunc(mutants, func(m *mutant) bool { return m.TimedOut }), t.Any(func(c *cover) bool { return c.Status == trial.TimedOut }):
		return result.ReasonTimeout
	case t.Any(func(c *cover) bool { return c.Status.Red() }):
		return result.ReasonFailing
	case slices.ContainsFunc(mutants, func(m *mutant) bool { return m.LoadFailure != "" }):
		return result.ReasonCrashOnly
	}
	return result.ReasonNoEvidence
}
