package evidence

import (
	"slices"

	"gutcheck/internal/list"
	"gutcheck/probe/internal/oracle"
	"gutcheck/probe/internal/plan"
	"gutcheck/probe/result"
)

// Gap is a run that an accusation needs, and that has not been made.
type Gap struct {
	Mutant *Mutant
	Units  []Unit
	Depth  Depth
}

// Shape is the way in which the test is empty for the function, by its source and by what the runs showed. A test that
// pins the change has none.
func (c *Cover) Shape() result.Shape {
	shape := c.Oracle().Shape
	if !c.Shared && c.Oracle().CallsIt && c.ranNoAssertion() {
		shape = result.NeverAsserts
	}
	if shape == "" || c.Pin() != nil || c.MustNotFail() {
		return ""
	}
	return shape
}

// Suspects are the tests that are empty for the target, may be accused on its account, and have not been cleared by a
// steady red.
func (t *Target) Suspects() []*Cover {
	mutants := t.Mutants()
	if !t.IsFunction() || !t.Switched() || len(mutants) == 0 {
		return nil
	}
	mayBeHollow := t.Role == plan.Changed && t.Unnoticed()
	return t.Where(func(c *Cover) bool {
		return (mayBeHollow || c.Changed) && c.Shape() != "" && c.Usable() && (mayBeHollow || c.AccusableAlone()) &&
			!slices.ContainsFunc(mutants, func(m *Mutant) bool { return m.Red(c) && m.Under(c).Steady })
	})
}

// AccusableAlone reports whether an empty test may be accused whatever other tests make of the function.
func (c *Cover) AccusableAlone() bool {
	if !c.Changed || !c.File.log.Plan.Owns(c.Written) || (c.Shape() == result.SelfComparison && oracle.AboutSameness(c.Name)) {
		return false
	}
	caught, _ := c.Catch()
	return caught == nil
}

// StaysGreen reports whether an empty test passed under every mutant of the target, in a fresh process.
func (c *Cover) StaysGreen() bool {
	return list.Every(c.Target.Mutants(), func(m *Mutant) bool { return m.Green(c, FreshProcess) }) && c.Shape() != ""
}

// FreshGaps are the runs in a fresh process that are missing. For a changed function that nothing has caught they take
// in every file that might reach it, since a cache that one file fills may be checked by another.
func (t *Target) FreshGaps() []Gap {
	units := list.Map(t.Suspects(), func(c *Cover) Unit { return c.File.Unit })
	if len(units) > 0 && t.Role == plan.Changed && t.Unnoticed() {
		units = append(units, t.startedNear()...)
	}
	units = list.Distinct(units)
	var gaps []Gap
	for _, m := range t.Mutants() {
		if len(m.NotRun(units, FreshProcess)) > 0 {
			gaps = append(gaps, Gap{m, units, FreshProcess})
		}
	}
	return gaps
}

// OtherGaps are the missing runs of the suspects with something else that they call gutted, and with old bodies in place.
func (t *Target) OtherGaps() []Gap {
	var gaps []Gap
	for _, suspect := range list.Filter(t.Suspects(), (*Cover).StaysGreen) {
		others, _ := suspect.otherCalls()
		if suspect.Changed {
			others = append(others, list.Filter(suspect.OldCode(), func(c *Cover) bool { return c.Target.Switched() })...)
		}
		for _, other := range others {
			for _, m := range other.Target.Mutants() {
				if units := m.NotRun([]Unit{other.File.Unit}, WholeFile); len(units) > 0 && !m.Red(other) {
					gaps = append(gaps, Gap{m, units, WholeFile})
				}
			}
		}
	}
	return gaps
}

// Confirmed reports whether every run that an accusation takes was made.
func (t *Target) Confirmed() bool {
	return len(t.FreshGaps())+len(t.OtherGaps()) == 0 && !slices.ContainsFunc(t.Suspects(), func(c *Cover) bool { return c.Changed && c.AwaitsOldCode() })
}

// Alone reports whether it is known that gutting nothing else that the test calls turns it red.
func (c *Cover) Alone() bool {
	others, allGuarded := c.otherCalls()
	return allGuarded && list.Every(others, func(other *Cover) bool {
		return list.Every(other.Target.Mutants(), func(m *Mutant) bool { return m.Green(other, WholeFile) })
	})
}

// otherCalls returns the test as it bears on each other function that it calls and reaches.
func (c *Cover) otherCalls() (others []*Cover, allGuarded bool) {
	l, allGuarded := c.Target.log, true
	for _, callee := range oracle.Callees(l.Plan.Catalog, c.Written) {
		if f := l.guarded(callee); f == nil {
			allGuarded = allGuarded && !l.Plan.Catalog.LoadsFile(c.Written.Document.Path, callee.Document.Path)
		} else if other := f.CoverOf(c.Test); other != nil && other != c {
			others = append(others, other)
		}
	}
	return others, allGuarded
}

// ExplainsTest reports whether the probe is focused on a test that reaches this unchanged function, which then gets a row.
func (t *Target) ExplainsTest() bool {
	return t.log.Plan.Focus.File != "" && t.Role == plan.Called && t.Any(func(c *Cover) bool { return c.Changed })
}
