package evidence

import (
	"maps"
	"path"
	"slices"

	"gutcheck/probe/internal/plan"
)

const (
	// mostNearby is how many unchanged test files, or builds of them, are run to judge an edit.
	mostNearby = 4
	// mostLoaded is how many of the project's files a test may load, if it is to run for that and does not name the function.
	mostLoaded = 25
)

// staysNearby reports whether the target only asks about the edit to a function that is known to be tested. Unchanged
// tests far from it seldom bear on that, and in an application there are hundreds.
func (t *Target) staysNearby() bool {
	function := t.log.functions[t.Definition]
	return (t.Role == plan.OldBody || t.Role == plan.Mark) && !t.log.Plan.Settings.AllTests &&
		function != nil && function.Any((*Cover).Passes)
}

// farFiles returns the candidates that are left out: none if they are few and light, and otherwise all but the nearest that name
// the function, and those that are built with these or with a changed test. It does not depend on what has run.
func (t *Target) farFiles() map[string]bool {
	l, built, far := t.log, map[string]bool{}, map[string]bool{}
	for _, file := range l.Plan.TestFiles() {
		built[l.buildOf(file)] = true
	}
	changed := len(built)
	for _, sign := range l.Plan.Signs() {
		for file := range l.candidates(t, sign) {
			if placement := l.Place(file); built[l.buildOf(file)] || (placement.Unit == Unit{} && len(placement.Unopened) == 0) {
				continue
			}
			if sign == plan.NamesIt && len(built) < changed+mostNearby {
				built[l.buildOf(file)] = true
			} else {
				far[file] = true
			}
		}
	}
	for file := range far {
		built[l.buildOf(file)] = true
	}
	isHeavy := func(file string) bool { loaded, _ := l.Plan.Catalog.Loads(file); return len(loaded) > mostLoaded }
	if len(built) > changed+mostNearby || slices.ContainsFunc(slices.Collect(maps.Keys(far)), isHeavy) {
		return far
	}
	return nil
}

// buildOf names what has to be built or loaded to run a test file.
func (l *Log) buildOf(file string) string {
	if u := l.Place(file).Unit; u != (Unit{}) && l.Project(u.Project).BuildsFolders {
		return path.Dir(file)
	}
	return file
}

// Untried counts the test files that might reach the function, and were too far from it to be run for this target.
func (t *Target) Untried() (count int) {
	for file := range t.Search().far {
		if t.log.files[t.log.Place(file).Unit] == nil {
			count++
		}
	}
	return count
}
