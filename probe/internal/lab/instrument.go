package lab

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"gutcheck/internal/list"
	"gutcheck/internal/source"
	"gutcheck/langs/catalog"
	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/internal/plan"
)

// instrument has each language insert what is still wanted in its files.
func (l *Lab) instrument(guards evidence.Guards) (source.Instrumented, error) {
	all := source.Instrumented{Files: map[string][]byte{}, Refused: map[int]string{}, OldLines: map[int][2]int{}}
	live := list.Filter(l.plan.Targets, func(t *plan.Target) bool {
		_, hasGuard := guards.Fallbacks[t.Guard]
		_, hasSwitch := guards.Fallbacks[t.Switch]
		if _, isMarker := t.Document.Language.(source.Marker); t.Role == plan.OldBody && !isMarker {
			all.Refused[t.Switch] = "its language cannot hold two bodies"
			return false
		}
		return hasGuard && hasSwitch && t.Role != plan.Identity
	})
	for language, files := range fileJobs(live, guards) {
		made, err := language.Instrument(source.Job{Tree: l.plan.Catalog.Tree, Root: l.copy.Root, State: l.copy.State, Files: files})
		if err != nil {
			return all, fmt.Errorf("insert the guards for %s: %w", language.Name(), err)
		}
		maps.Copy(all.Files, made.Files)
		maps.Copy(all.Refused, made.Refused)
		maps.Copy(all.OldLines, made.OldLines)
	}
	return all, nil
}

func fileJobs(targets []*plan.Target, guards evidence.Guards) map[source.Language][]source.FileJob {
	// The sort is stable, so an old body comes after its function's guard.
	slices.SortStableFunc(targets, func(a, b *plan.Target) int {
		return cmp.Or(cmp.Compare(a.Document.Path, b.Document.Path), a.Span().Start-b.Span().Start)
	})
	jobs := map[source.Language][]source.FileJob{}
	for _, own := range list.Group(targets, func(t *plan.Target) *catalog.Document { return t.Document }) {
		document := own[0].Document
		job := source.FileJob{Path: document.Path, Content: document.Content}
		for _, t := range own {
			switch t.Role {
			case plan.Line:
				job.Switches = append(job.Switches, source.Switch{ID: t.Guard, Mutation: t.Edit.Mutation, InfectionCheck: t.InfectionCheck})
			case plan.Mark:
				job.Marks = append(job.Marks, source.Mark{ID: t.Guard, Block: t.Block})
			case plan.OldBody:
				job.Guards[slices.IndexFunc(job.Guards, func(g source.Guard) bool { return g.ID == t.Guard })].Old = t.Old
			default:
				job.Guards = append(job.Guards, source.Guard{ID: t.Guard, Function: *t.Function, Fallback: guards.Fallbacks[t.Guard]})
			}
		}
		jobs[document.Language] = append(jobs[document.Language], job)
	}
	return jobs
}
