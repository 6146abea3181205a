package evidence

import (
	"regexp"
	"slices"

	"gutcheck/internal/list"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
	"gutcheck/probe/internal/plan"
)

// The exceptions of old code that does not fit today's tests or callers: those that always say so, and those that do
// if the name in them is one that the change added or took away.
var (
	misfit      = regexp.MustCompile(`ImportError|ModuleNotFoundError|Cannot find module|does not provide an export|unexpected keyword argument|positional argument|NoSuchMethodError|NoClassDefFoundError`)
	missingName = regexp.MustCompile(`(?:has no attribute|does not have the attribute|name) '(\w+)'|([\w$]+)\)? is not (?:defined|a function|a constructor)|property "?([\w$]+)"? (?:is not defined|does not exist)`)
)

func (t *Target) misfits(outcome trial.Outcome) bool {
	p := t.log.Plan
	return (outcome.Status == trial.Crashed && misfit.MatchString(outcome.Message)) ||
		slices.ContainsFunc(missingName.FindAllStringSubmatch(outcome.Message, -1), func(match []string) bool {
			name := match[1] + match[2] + match[3]
			return p.IsNewName(name) || (t.Role != plan.Base && p.IsGoneName(name))
		})
}

// Misfit reports whether the target is an old body that no build could take.
func (t *Target) Misfit() bool { return t.log.guards[t.Switch].refusal == source.Misfit }

// noteOldCode makes a changed test that ran a project function cover the old code as a whole.
func (l *Log) noteOldCode(test *Test) {
	ranFunction := slices.ContainsFunc(test.covers, func(c *Cover) bool { return c.Target.IsFunction() && c.Ran() })
	if !test.Changed || !ranFunction || !l.Plan.Owns(test.Written) {
		return
	}
	shared := slices.ContainsFunc(test.covers, func(c *Cover) bool { return c.Target.Role == plan.OldBody && !c.Rerunnable() })
	for _, t := range l.byGuard[0] {
		if t.Role == plan.Base || (t.Role == plan.OldBodies && len(test.oldBodies()) > 1) {
			t.join(&Cover{Test: test, Shared: shared})
		}
	}
}

// Ran reports whether the test itself ran the target. Where a runner cannot tell its tests apart, the source must say.
func (c *Cover) Ran() bool {
	return !c.Shared || c.Oracle().CallsIt || c.Written.Test == nil
}

func (t *Test) oldBodies() []*Cover {
	return list.Filter(t.covers, func(c *Cover) bool { return c.Target.Role == plan.OldBody })
}

// Pin returns the test as it bears on old code that it steadily fails on, or nil.
func (t *Test) Pin() *Cover {
	for _, c := range t.covers {
		if c.Target.IsOldCode() && c.Target.Mutants()[0].CaughtBy(c) {
			return c
		}
	}
	return nil
}

// OldCode lists the versions of the old code that the test must pass on to be said not to pin the change, the
// cheapest first. It gives the next only when those before it leave that open.
func (t *Test) OldCode() []*Cover {
	bodies, in := t.oldBodies(), func(role plan.Role) []*Cover {
		return list.Filter(t.covers, func(c *Cover) bool { return c.Target.Role == role })
	}
	wanted := list.Filter(bodies, func(c *Cover) bool { return c.Target.Switched() })
	allSwitched := len(wanted) == len(bodies)
	if all := in(plan.OldBodies); len(wanted) > 1 && len(all) > 0 {
		wanted = all
	}
	passes := func(c *Cover) bool { return c.Target.Mutants()[0].Green(c, InRerun) }
	if !list.Every(wanted, hasResult) || (allSwitched && list.Every(wanted, passes) && t.File.log.Plan.BodiesOnly) {
		return wanted
	}
	base := in(plan.Base)
	if t.needsNewFile() {
		base = nil
	}
	if wanted = append(wanted, base...); !list.Every(base, hasResult) || (len(base) > 0 && passes(base[0])) {
		return wanted
	}
	return append(wanted, list.Filter(bodies, func(c *Cover) bool { return c.Target.Rebuilt() })...)
}

// needsNewFile reports whether the test cannot run on the base, which lacks a file that it uses. One that may be
// accused is tried there all the same.
func (t *Test) needsNewFile() bool {
	p := t.File.log.Plan
	callsNew := func(c *Cover) bool {
		return c.Target.Role == plan.Changed && p.Before[c.Target.Document.Path] == nil && c.Oracle().CallsIt && p.IsNewName(c.Target.Function.Name)
	}
	return t.LooksSound() && (p.ImportsNewFile(t.File.File) || slices.ContainsFunc(t.covers, callsNew))
}

// hasResult reports whether a run under old code has said all that it will.
func hasResult(c *Cover) bool {
	m := c.Target.Mutants()[0]
	return m.Green(c, InRerun) || (m.Under(c) != nil && m.Under(c).Depth >= WholeFile && !m.Red(c))
}

// PassesOnOldCode reports whether the test is known not to pin the change: it passes, in whole files, on the base or
// with the old body of each edited function that it runs.
func (t *Test) PassesOnOldCode() bool {
	wanted := t.OldCode()
	passes := func(c *Cover) bool { return c.Target.Mutants()[0].Green(c, WholeFile) }
	passesOn := func(role plan.Role) bool {
		return slices.ContainsFunc(wanted, func(c *Cover) bool { return c.Target.Role == role && passes(c) })
	}
	return t.Pin() == nil && list.Every(wanted, hasResult) && (passesOn(plan.Base) || list.Every(t.oldBodies(), func(c *Cover) bool {
		return passes(c) || (c.Target.Switched() && passesOn(plan.OldBodies))
	}))
}

// AwaitsOldCode reports whether runs are missing that may show the test to pin the change.
func (t *Test) AwaitsOldCode() bool { return t.Pin() == nil && !list.Every(t.OldCode(), hasResult) }
