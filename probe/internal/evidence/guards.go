package evidence

import (
	"cmp"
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
	// lines are those of an old body.
	lines [2]int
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

func (l *Log) noteInstrumented(e *Entry) {
	l.instrumented = true
	for id, guard := range l.guards {
		guard.refusal, guard.lines = cmp.Or(guard.refusal, e.Refused[id]), e.OldLines[id]
		l.guards[id] = guard
	}
}

// rollBack takes out or simplifies what may have broken a build. The runs so far were made with other guards.
func (l *Log) rollBack(failure *trial.BuildError) {
	live := list.Filter(l.Plan.Targets, func(t *plan.Target) bool {
		return (t.OwnsGuard() || t.Role == plan.OldBody) && l.guards[t.Switch].refusal == "" && l.guards[t.Guard].refusal == ""
	})
	if len(live) == 0 {
		l.broken = failure
		return
	}
	blamed, fallbacks := l.blame(live, failure.Places)
	for _, t := range blamed {
		guard := l.guards[t.Switch]
		if guard.fallback++; !isGuard(t) || guard.fallback > fallbacks {
			guard.refusal = "it does not compile when broken: " + text.FirstLine(failure.Output)
		}
		l.guards[t.Switch] = guard
	}
	l.rollbacks++
	l.startIndex()
}

// isGuard is false for what has no plainer form to fall back on: a switch, a mark or an old body.
func isGuard(t *plan.Target) bool { return t.IsFunction() || t.Role == plan.Reached }

// blame returns the targets that may have caused a compiler's errors, and how many plainer guards each may try.
func (l *Log) blame(live []*plan.Target, places []trial.Place) (blamed []*plan.Target, fallbacks int) {
	// What is there besides the guards goes first, since verdicts do not rest on it.
	extras := func(targets []*plan.Target) []*plan.Target {
		if found := list.Filter(targets, func(t *plan.Target) bool { return !isGuard(t) }); len(found) > 0 {
			return found
		}
		return targets
	}
	for _, place := range places {
		blamed = append(blamed, extras(list.Filter(live, func(t *plan.Target) bool { return l.holds(t, place) }))...)
	}
	if len(blamed) > 0 {
		return list.Distinct(blamed), mostFallbacks
	}
	inThoseFiles := list.Filter(live, func(t *plan.Target) bool {
		return slices.ContainsFunc(places, func(place trial.Place) bool { return place.File == t.Document.Path })
	})
	switch {
	case len(inThoseFiles) > 0:
		return extras(inThoseFiles), 1
	case len(places) > 0:
		return live, 0 // errors only in files with no guard are most likely the project's own: one build with none will tell
	}
	return extras(live), 1
}

func (l *Log) holds(t *plan.Target, place trial.Place) bool {
	if t.Role != plan.OldBody {
		return t.Holds(place.File, place.Line)
	}
	lines := l.guards[t.Switch].lines
	return t.Document.Path == place.File && (place.Line == t.Function.Line || (lines[0] <= place.Line && place.Line <= lines[1]))
}
