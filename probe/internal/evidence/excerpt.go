package evidence

import (
	"slices"
	"time"

	"gutcheck/internal/list"
	"gutcheck/internal/trial"
	"gutcheck/probe/internal/plan"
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

// Preview lists the tests to leave out of a file's first run under old code that takes a build: all but the changed
// ones, if those look sound and stand alone. Their passes then count as a rerun's do.
func (m *Mutant) Preview(u Unit) (skip []trial.TestID) {
	t := m.Target
	file := t.log.files[u]
	if !t.IsOldCode() || file == nil || file.needsItsOrder || slices.Contains(m.screened, u) {
		return nil
	}
	var saving, cost time.Duration
	for _, test := range file.Tests {
		switch c := t.coverOf[test]; {
		case c == nil || !test.Changed || (t.Role == plan.Base && test.Pin() != nil):
			skip, saving = append(skip, test.ID), saving+test.Duration
		case test.passedAlone && test.LooksSound() && c.Rerunnable():
			cost += test.Duration
		default:
			return nil
		}
	}
	if t.Role == plan.OldBody {
		saving -= cost + file.StartUp // the whole file follows, unless one fails
	}
	if saving < leastSaving || len(skip) == len(file.Tests) {
		return nil
	}
	return skip
}

// isAsHoped reports whether an outcome in an excerpt can be believed without the tests that were left out.
func (e *Entry) isAsHoped(outcome trial.Outcome) bool {
	return outcome.Status.Red() || (e.Purpose == Screening && (isGreen(outcome) || outcome.Status == trial.Unfinished))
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
