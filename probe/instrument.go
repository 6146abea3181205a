package probe

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/internal/trial"
	"gutcheck/langs/catalog"
)

// instrument returns the files to write over the copy, and notes the targets that a language refuses.
func (l *lab) instrument(targets []*target) (map[string][]byte, error) {
	targets = filter(targets, func(t *target) bool { return t.refusal == "" })
	overlay := map[string][]byte{}
	for language, files := range fileJobs(targets) {
		result, err := language.Instrument(source.Job{Tree: l.catalog.Tree, Root: l.copy.Root, State: l.copy.State, Files: files})
		if err != nil {
			return nil, fmt.Errorf("insert the guards for %s: %w", language.Name(), err)
		}
		maps.Copy(overlay, result.Files)
		for _, t := range targets {
			if refusal, refused := result.Refused[t.guard]; refused {
				t.refusal = refusal
			}
		}
	}
	return overlay, nil
}

func fileJobs(targets []*target) map[source.Language][]source.FileJob {
	var documents []*catalog.Document
	byDocument := map[*catalog.Document]*source.FileJob{}
	for _, t := range slices.SortedStableFunc(slices.Values(targets), func(a, b *target) int { return a.start() - b.start() }) {
		job := byDocument[t.Document]
		if job == nil {
			job = &source.FileJob{Path: t.Document.Path, Content: t.Document.Content}
			byDocument[t.Document], documents = job, append(documents, t.Document)
		}
		if t.mutant != nil {
			job.Switches = append(job.Switches, source.Switch{ID: t.guard, Mutation: t.mutant.Mutation, InfectionCheck: t.tripwire})
		} else if t.role != identityStub {
			job.Guards = append(job.Guards, source.Guard{ID: t.guard, Function: *t.Function, Fallback: t.fallback})
		}
	}
	slices.SortFunc(documents, func(a, b *catalog.Document) int { return strings.Compare(a.Path, b.Path) })
	jobs := map[source.Language][]source.FileJob{}
	for _, document := range documents {
		jobs[document.Language] = append(jobs[document.Language], *byDocument[document])
	}
	return jobs
}

func (t *target) start() int {
	if t.mutant != nil {
		return t.mutant.Span.Start
	}
	return t.Function.Span.Start
}

func (t *target) holds(place trial.Place) bool {
	first, last := t.Function.Line, t.Function.EndLine
	if t.mutant != nil {
		first, _ = t.Document.Position(t.mutant.Span.Start)
		last, _ = t.Document.Position(t.mutant.Span.End)
	}
	return t.Document.Path == place.File && first <= place.Line && place.Line <= last
}

// mostFallbacks ends the retreat even if a language never refuses a guard.
const mostFallbacks = 3

// retreat takes out or simplifies what may have broken a build, and reports whether there was anything left to blame.
func (p *plan) retreat(failure *trial.BuildError) bool {
	live := filter(p.targets, func(t *target) bool { return t.refusal == "" })
	var blamed []*target
	for _, place := range failure.Places {
		there := filter(live, func(t *target) bool { return t.holds(place) })
		if switches := filter(there, func(t *target) bool { return t.mutant != nil }); len(switches) > 0 {
			there = switches
		}
		blamed = append(blamed, there...)
	}
	isGuess := len(blamed) == 0
	if isGuess {
		blamed = filter(live, func(t *target) bool {
			return slices.ContainsFunc(failure.Places, func(place trial.Place) bool { return place.File == t.Document.Path })
		})
	}
	// Errors only in files that have no guard are most likely the project's own: one build with none will tell.
	isElsewhere := len(blamed) == 0 && len(failure.Places) > 0
	if len(blamed) == 0 {
		blamed = live
	}
	for _, t := range filter(live, func(t *target) bool { return slices.Contains(blamed, t) }) {
		if t.fallback++; t.mutant != nil || t.fallback > mostFallbacks || (isGuess && t.fallback > 1) || isElsewhere {
			t.refusal = "it does not compile when broken: " + firstLine(failure.Output)
		}
	}
	return len(blamed) > 0
}
