package evidence

import (
	"slices"

	"gutcheck/internal/list"
	"gutcheck/internal/text"
	"gutcheck/internal/trial"
	"gutcheck/probe/internal/plan"
)

// Guards is what the guarded copy holds.
type Guards struct {
	// Version changes whenever the copy must be built again.
	Version int
	// Fallbacks has the id of each guard and switch, with the number of builds that it broke.
	Fallbacks map[int]int
}

// standing is how one guard has fared: how many builds it broke, and why it is left out.
type standing struct {
	fallback int
	refusal  string
}

// mostFallbacks ends the rollback even if a language never refuses a guard.
const mostFallbacks = 3

// Guards lists those that are still wanted.
func (l *Log) Guards() Guards {
	guards := Guards{l.rollbacks, map[int]int{}}
	for id, guard := range l.guards {
		if guard.refusal == "" {
			guards.Fallbacks[id] = guard.fallback
		}
	}
	return guards
}

// Instrumented reports whether the languages have had their say on those guards.
func (l *Log) Instrumented() bool { return l.instrumented }

// Refusal says why the target has no guard, or is empty.
func (t *Target) Refusal() string { return t.log.guards[t.Guard].refusal }

// BrokeBuild reports whether the target's guard was ever blamed for a build.
func (t *Target) BrokeBuild() bool { return t.log.guards[t.Guard].fallback > 0 }

// BuildFailure is set when the project does not build with no guard left to blame.
func (l *Log) BuildFailure() *trial.BuildError { return l.broken }

func (l *Log) noteRefusals(refused map[int]string) {
	l.instrumented = true
	for id, refusal := range refused {
		if guard, ours := l.guards[id]; ours {
			l.guards[id] = standing{guard.fallback, refusal}
		}
	}
}

// rollBack takes out or simplifies what may have broken a build. The runs so far were made with other guards.
func (l *Log) rollBack(failure *trial.BuildError) {
	live := list.Filter(l.Plan.Targets, func(t *plan.Target) bool { return t.OwnsGuard() && l.guards[t.Guard].refusal == "" })
	if len(live) == 0 {
		l.broken = failure
		return
	}
	blamed, fallbacks := blame(live, failure.Places)
	for _, t := range blamed {
		guard := l.guards[t.Guard]
		if guard.fallback++; t.Edit != nil || guard.fallback > fallbacks {
			guard.refusal = "it does not compile when broken: " + text.FirstLine(failure.Output)
		}
		l.guards[t.Guard] = guard
	}
	l.rollbacks++
	l.startIndex()
}

// blame returns the targets that may have caused a compiler's errors, and how many plainer guards each may try.
func blame(live []*plan.Target, places []trial.Place) (blamed []*plan.Target, fallbacks int) {
	for _, place := range places {
		there := list.Filter(live, func(t *plan.Target) bool { return t.Holds(place.File, place.Line) })
		if switches := list.Filter(there, func(t *plan.Target) bool { return t.Edit != nil }); len(switches) > 0 {
			there = switches
		}
		blamed = append(blamed, there...)
	}
	if len(blamed) > 0 {
		return list.Distinct(blamed), mostFallbacks
	}
	inThoseFiles := list.Filter(live, func(t *plan.Target) bool {
		return slices.ContainsFunc(places, func(place trial.Place) bool { return place.File == t.Document.Path })
	})
	switch {
	case len(inThoseFiles) > 0:
		return inThoseFiles, 1
	case len(places) > 0:
		return live, 0 // errors only in files with no guard are most likely the project's own: one build with none will tell
	}
	return live, 1
}
