package evidence

import (
	"path"
	"slices"

	"gutcheck/internal/list"
	"gutcheck/probe/internal/oracle"
	"gutcheck/probe/internal/plan"
)

// In an application hundreds of test files may load a function, and only an accusation is worth running them all.
// The limits count files, and not time, so that a verdict is the same on every machine.
const (
	// mostNearby is how many unchanged test files, or builds of them, are run because they name the function.
	mostNearby = 4
	// A test file weighs this, and one more for each file of the project that it loads.
	fileWeight = 10
	// lightFile is the most that one may weigh to be run for an edit, and affordable what all may weigh for a verdict.
	lightFile, affordable = 35, 1200
)

// searchRange is how far a search goes.
type searchRange int

const (
	everything searchRange = iota
	// forVerdict is for a function that no test has caught, where no test can be accused of that.
	forVerdict
	// forEdit asks whether a tested function's edit is pinned, and its lines are run.
	forEdit
)

func (t *Target) searchRange() searchRange {
	settings, function := t.log.Plan.Settings, t.log.functions[t.Definition]
	switch isEdit := t.Role == plan.OldBody || t.Role == plan.Mark; {
	case settings.AllTests:
	case isEdit && function != nil && function.Any((*Cover).Passes):
		return forEdit
	case isEdit && function != nil:
		return function.searchRange()
	case settings.Regressions && !settings.Hurried:
	case t.Role == plan.Reached && settings.Regressions, t.IsFunction() && t.Switched() && !t.mayAccuse():
		return forVerdict
	}
	return everything
}

// mayAccuse reports whether a test is hollow if no other catches the function, or if none runs it.
func (t *Target) mayAccuse() bool {
	return t.Unnoticed() && list.Remembered(&t.log.searches.accusers, t, func() bool {
		looksAtIt := func(test *Test) bool {
			seen := test.absenceInSource()
			return seen.Kind == oracle.OnlyLooksAt && slices.Contains(seen.Functions, t.Definition)
		}
		return t.Any(func(c *Cover) bool { return c.Oracle().Shape != "" || (c.Oracle().CallsIt && c.ranNoAssertion()) }) ||
			(len(t.covering) == 0 && slices.ContainsFunc(t.log.tests, looksAtIt))
	})
}

// allowance admits a function's candidates in order. What it admits does not depend on what has run.
type allowance struct {
	log *Log
	// built holds the builds that are paid for, and spent their weight, those of the changed tests aside.
	built        map[string]bool
	named, spent int
	most         int
}

func (t *Target) allowance(within searchRange) *allowance {
	a := &allowance{log: t.log, built: map[string]bool{}, most: affordable}
	for _, file := range t.log.Plan.TestFiles() {
		a.built[t.log.buildOf(file)] = true
	}
	if within == forEdit && !a.areFewAndLight(t) {
		a.most = 0
	}
	return a
}

func (a *allowance) areFewAndLight(t *Target) bool {
	others := map[string]bool{}
	for _, sign := range a.log.Plan.Signs() {
		for file := range a.log.candidates(t, sign) {
			if a.isFree(file) {
				continue
			}
			if others[a.log.buildOf(file)] = true; len(others) > mostNearby || (sign != plan.NamesIt && a.weight(file) > lightFile) {
				return false
			}
		}
	}
	return true
}

func (a *allowance) admits(file string, sign plan.Sign) bool {
	if a.isFree(file) {
		return true
	}
	isNearby := sign == plan.NamesIt && a.named < mostNearby
	if !isNearby && a.spent+a.weight(file) > a.most {
		return false
	}
	a.built[a.log.buildOf(file)], a.spent, a.named = true, a.spent+a.weight(file), a.named+1
	return true
}

// isFree is also true of a file that no project runs.
func (a *allowance) isFree(file string) bool {
	placement := a.log.Place(file)
	return a.built[a.log.buildOf(file)] ||
		(len(placement.Unopened) == 0 && (placement.Unit == Unit{} || a.log.Project(placement.Unit.Project).RunsEverything))
}

func (a *allowance) weight(file string) int { return fileWeight + a.log.Plan.CountLoaded(file) }

// buildOf names what has to be built or loaded to run a test file.
func (l *Log) buildOf(file string) string {
	if u := l.Place(file).Unit; u != (Unit{}) && l.Project(u.Project).BuildsFolders {
		return path.Dir(file)
	}
	return file
}

// inRange leaves out of an old body's tests the distant ones, which the search for another function happened to find.
func (t *Target) inRange() []*Cover {
	if t.Role != plan.OldBody || list.Every(t.covering, func(c *Cover) bool { return c.Changed }) {
		return t.covering
	}
	far := t.Search().far
	if near := list.Filter(t.covering, func(c *Cover) bool { return !far[c.File.File] }); slices.ContainsFunc(near, (*Cover).Passes) {
		return near
	}
	return t.covering
}

// Untried counts the test files that might reach the function, and were too far from it to be run for this target.
func (t *Target) Untried() (count int) {
	tried := t.inRange()
	for name := range t.Search().far {
		file := t.log.files[t.log.Place(name).Unit]
		inFile := func(c *Cover) bool { return c.File == file }
		if file == nil || (slices.ContainsFunc(t.covering, inFile) && !slices.ContainsFunc(tried, inFile)) {
			count++
		}
	}
	return count
}
