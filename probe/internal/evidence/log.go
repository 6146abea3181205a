// Package evidence is the log of a probe's runs, and the questions that can be asked of it.
//
// The log only grows. Append keeps an index of it, so that questions are cheap; nothing else writes to that index,
// and the same entries always give the same answers. What is known of a target comes from the baseline runs and
// from the runs that name its own mutants, and from no others.
package evidence

import (
	"slices"

	"gutcheck/internal/list"
	"gutcheck/internal/trial"
	"gutcheck/langs/catalog"
	"gutcheck/probe/internal/plan"
)

// Log holds every run of one plan.
type Log struct {
	Plan    *plan.Plan
	entries []Entry

	guards        map[int]standing
	rollbacks     int
	broken        *trial.BuildError
	interruptions int
	located       map[int]bool
	index
}

// index is what is known since the guards last changed.
type index struct {
	instrumented bool
	projects     map[int]*Entry
	files        map[Unit]*File
	tests        []*Test
	testByID     map[trial.TestID]*Test
	targets      []*Target
	byGuard      map[int][]*Target
	// cases and skipped are about the changed tests, and handlers the marks of caught errors.
	cases     map[catalog.Written][]*Test
	skipped   map[catalog.Written]bool
	handlers  []*Target
	functions map[catalog.Definition]*Target
	baselines int
	timedOut  bool
	searches  searches
}

// New returns an empty log.
func New(p *plan.Plan) *Log {
	l := &Log{Plan: p, guards: map[int]standing{}, located: map[int]bool{}}
	for _, t := range p.Targets {
		if t.OwnsGuard() || t.Role == plan.OldBody {
			l.guards[t.Switch] = standing{refusal: t.Function.Doubt}
		}
	}
	l.startIndex()
	return l
}

func (l *Log) startIndex() {
	l.index = index{
		projects: map[int]*Entry{}, files: map[Unit]*File{}, testByID: map[trial.TestID]*Test{}, byGuard: map[int][]*Target{},
		cases: map[catalog.Written][]*Test{}, skipped: map[catalog.Written]bool{}, functions: map[catalog.Definition]*Target{},
	}
	for _, planned := range l.Plan.Targets {
		t := &Target{Target: planned, log: l}
		l.targets, l.byGuard[t.Guard] = append(l.targets, t), append(l.byGuard[t.Guard], t)
		if t.IsFunction() {
			l.functions[t.Definition] = t
		}
		if t.Block.Handler {
			l.handlers = append(l.handlers, t)
		}
	}
}

// Append adds what a batch gave.
func (l *Log) Append(entries ...Entry) {
	for _, e := range entries {
		l.entries = append(l.entries, e)
		l.note(&e)
	}
}

func (l *Log) note(e *Entry) {
	if e.Opened.Located {
		l.located[e.Project] = true
	}
	switch {
	case e.Interrupted:
		l.interruptions++
	case e.BuildError != nil && !e.Rebuilt && e.Kind != AtStart:
		l.rollBack(e.BuildError)
	case e.Kind == Instrument:
		l.noteInstrumented(e)
	case e.Kind == Open:
		l.projects[e.Project], l.searches = e, searches{}
	case e.Kind == Baseline:
		l.noteBaseline(e)
	case e.Kind == Rerun:
		l.noteRerun(e)
	case e.Kind == Compare:
		l.noteCompared(e)
	case e.Kind == Mutated:
		l.Mutant(e.Mutants[0]).noteRun(e)
	case e.Kind == Control:
		for _, mutant := range e.Mutants {
			l.Mutant(mutant).noteControl(e)
		}
	default:
		l.noteSecondOpinion(e)
	}
}

// Entries lists every run so far.
func (l *Log) Entries() []Entry { return slices.Clip(l.entries) }

// Interruptions counts the times that the probe was stopped in the middle of a run.
func (l *Log) Interruptions() int { return l.interruptions }

// Targets lists those that have one of the roles.
func (l *Log) Targets(roles ...plan.Role) []*Target {
	return list.Filter(l.targets, func(t *Target) bool { return slices.Contains(roles, t.Role) })
}

// guarded returns a function's target, or nil if it has no guard.
func (l *Log) guarded(function catalog.Definition) *Target {
	if t := l.functions[function]; t != nil && t.Switched() {
		return t
	}
	return nil
}

// Mutant returns what is known of one mutant.
func (l *Log) Mutant(id plan.Mutant) *Mutant { return l.targets[id.Target].Mutant(id.Value) }
