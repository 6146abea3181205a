package evidence

import (
	"slices"
	"time"

	"gutcheck/internal/list"
	"gutcheck/internal/trial"
)

// A red that a whole slow file showed is repeated in an excerpt of that file. Like the fast path, that can only prove.

const (
	// leastSaving is what an excerpt must spare to be worth the chance that its tests need the others.
	leastSaving = 300 * time.Millisecond
	// mostUnchangedLeads is enough, since one steady red catches a mutant, and only a changed test needs a verdict of its own.
	mostUnchangedLeads = 2
)

// Excerpt picks, from the red tests of one file, those to repeat, and the tests of the file to leave out meanwhile.
// A test keeps all those before it if it has wavered, or an excerpt of its file has failed.
func Excerpt(reds []*Cover) (leads []*Cover, skip []trial.TestID) {
	all := reds[0].File.Tests
	isRed := func(test *Test) bool { return slices.ContainsFunc(reds, func(c *Cover) bool { return c.Test == test }) }
	unchanged := list.Filter(all, func(test *Test) bool { return !test.Changed && isRed(test) })
	if steady := list.Filter(unchanged, func(test *Test) bool { return !test.wavered }); len(steady) > 0 {
		unchanged = steady
	}
	unchanged = unchanged[:min(len(unchanged), mostUnchangedLeads)]
	var saving time.Duration
	isNeeded := false
	for _, test := range slices.Backward(all) {
		isLead := (test.Changed && isRed(test)) || slices.Contains(unchanged, test)
		if isNeeded = isNeeded || (isLead && (test.wavered || test.File.needsItsOrder)); !isLead && !isNeeded {
			skip, saving = append(skip, test.ID), saving+test.Duration
		}
	}
	if saving < leastSaving {
		return reds, nil
	}
	return list.Filter(reds, func(c *Cover) bool { return !slices.Contains(skip, c.ID) }), skip
}

// saysNothing reports whether a run left a test out, or left out tests before it and then did not end as hoped.
// The test's red is then repeated from the start, with all those before it.
func (m *Mutant) saysNothing(e *Entry, test *Test, asHoped bool) bool {
	if isSkipped := slices.Contains(e.Run.Skip, test.ID); isSkipped || asHoped || len(e.Run.Skip) == 0 {
		return isSkipped
	}
	before := test.File.Tests[:slices.Index(test.File.Tests, test)]
	if !slices.ContainsFunc(before, func(other *Test) bool { return slices.Contains(e.Run.Skip, other.ID) }) {
		return false
	}
	o := m.observation(test)
	test.wavered, test.File.needsItsOrder = true, true
	o.reds, o.last, o.brief = min(o.reds, 1), otherRun, false
	return true
}
