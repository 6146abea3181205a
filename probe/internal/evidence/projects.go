package evidence

import (
	"cmp"
	"slices"

	"gutcheck/internal/list"
	"gutcheck/probe/internal/plan"
)

// mostCompanions bounds the files that are run before one whose tests pass only after others.
const mostCompanions = 12

// Placement says which project runs a test file.
type Placement struct {
	// Unit is zero if none does. Obstacle then says why, unless the file is simply not among a working project's tests.
	Unit     Unit
	Obstacle string
	// Unopened, if not empty, holds the project that must be opened before that is known.
	Unopened []int
}

// Place finds the project that runs a test file.
func (l *Log) Place(file string) Placement {
	return list.Remembered(&l.searches.placements, file, func() Placement {
		obstacle, covered := "", false
		for i, project := range l.Plan.Projects {
			if !project.Covers(file) {
				continue
			}
			opening := l.projects[i]
			if opening == nil {
				return Placement{Unopened: []int{i}}
			}
			if opening.Opened.RunsEverything {
				return Placement{Unit: Unit{i, opening.Opened.TestFiles[0]}}
			}
			if _, listed := slices.BinarySearch(opening.Opened.TestFiles, file); listed {
				return Placement{Unit: Unit{i, file}}
			}
			covered, obstacle = true, cmp.Or(obstacle, opening.Failure)
		}
		if !covered {
			obstacle = "no test runner was found for it"
		}
		return Placement{Obstacle: obstacle}
	})
}

// changedFiles lists the files whose nearest projects must work.
func (l *Log) changedFiles() []string {
	targets := l.Plan.InRole(plan.Changed, plan.Reached)
	return list.Distinct(slices.Concat(l.Plan.TestFiles(), list.Map(targets, func(t *plan.Target) string { return t.Document.Path })))
}

// AroundChange returns the projects nearest to a changed file that are yet to be opened, or why none of them can run.
func (l *Log) AroundChange() (unopened []int, failure string) {
	for _, file := range l.changedFiles() {
		around := l.Plan.Around(file)
		if own := list.Filter(around, func(project int) bool { return l.projects[project] == nil }); len(own) > 0 {
			unopened = append(unopened, own...)
		} else if len(around) > 0 && list.Every(around, func(project int) bool { return l.projects[project].Failure != "" }) {
			return nil, l.projects[around[0]].Failure
		}
	}
	return unopened, ""
}

// WholeSuites lists the units of the open projects that cannot choose files.
func (l *Log) WholeSuites() []Unit {
	var units []Unit
	for i := range l.Plan.Projects {
		if opened := l.Project(i); opened.RunsEverything {
			units = append(units, Unit{i, opened.TestFiles[0]})
		}
	}
	return units
}

// Project is what a project's runner said of itself, if it was opened.
func (l *Log) Project(position int) Opened {
	if opening := l.projects[position]; opening != nil {
		return opening.Opened
	}
	return Opened{}
}

// Runners names those that were used, sorted.
func (l *Log) Runners() []string {
	names := []string{}
	for project := range l.located {
		names = append(names, l.Plan.Projects[project].Runner.Name())
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Predecessors are the files that the project's own command would run just before a unit.
func (l *Log) Predecessors(u Unit) []string {
	files := l.Project(u.Project).TestFiles
	position, _ := slices.BinarySearch(files, u.File)
	return files[max(0, position-mostCompanions):position]
}
