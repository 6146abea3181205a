package probe

import (
	"context"
	"hash/fnv"
	"maps"
	"slices"

	"gutcheck/internal/source"
	"gutcheck/langs/catalog"
)

// target is something to break: a function, through its guard, or a line, through its switch.
type target struct {
	catalog.Definition
	role   role
	id     string
	guard  int
	mutant *catalog.Mutant // of a line
	// tripwire, unless 0, is hit where the line mutant would have had another value.
	tripwire int
	// fallback counts the builds that its guard broke, and refusal says why it has none.
	fallback int
	refusal  string

	record
	// pending are the files that might still hold a test of it.
	pending *candidates
	// pinned says whether a test fails with its old body, and pinNote adds what is known.
	pinned  *bool
	pinNote string
}

// role is why a target is probed.
type role int

const (
	changedFunction role = iota // gets a row
	calledFunction              // a test that may be empty calls it
	lineMutant
	identityStub
	tracedFunction // only which tests reach it is wanted
)

// plan is the targets of one probe.
type plan struct {
	targets []*target
	// cut are the changed functions that MaxProbes leaves out.
	cut []*target
	// skipped are the line mutants that are listed and not tried.
	skipped []catalog.Mutant
	// incomplete is set when a cap left anything out.
	incomplete bool
	carried    carryOver
	lastID     int
}

// mostTestFilesRead bounds the search for old tests that may be empty. One beyond it is spared if it calls other functions.
const mostTestFilesRead = 200

func makePlan(ctx context.Context, in *inputs, s *scope) (*plan, error) {
	p := &plan{}
	changedTests := s.testFiles()
	functions := slices.DeleteFunc(slices.Clone(s.functions), func(d catalog.Definition) bool { return !in.options.Shard.has(d.ID()) })
	// Under a cap or a time budget, what the changed tests are about goes first.
	inChangedTest := func(d catalog.Definition) bool {
		return slices.ContainsFunc(changedTests, func(path string) bool { return in.catalog.Mentions(path, d.Function.Name) })
	}
	functions = slices.Concat(filter(functions, inChangedTest), slices.DeleteFunc(slices.Clone(functions), inChangedTest))
	if most := in.options.MaxProbes; most > 0 && len(functions) > most {
		for _, definition := range functions[most:] {
			p.cut = append(p.cut, &target{Definition: definition, id: definition.ID(), record: record{function: definition.Function}})
		}
		functions, p.incomplete = functions[:most], true
	}
	guarded := map[*source.Function]bool{}
	for _, definition := range functions {
		guarded[definition.Function] = true
		added := p.add(definition, changedFunction)
		if in.options.Deep && definition.Function.TakesIdentity {
			p.add(definition, identityStub).guard = added.guard
		}
	}
	withCallees := suspects(in.catalog, s, functions)
	if in.options.Focus.File != "" {
		withCallees = append(withCallees, s.tests...)
	}
	for _, written := range withCallees {
		for _, callee := range projectCallees(in.catalog, written) {
			if !guarded[callee.Function] {
				guarded[callee.Function] = true
				p.add(callee, calledFunction)
			}
		}
	}
	if in.options.Regressions {
		p.addFiles(in, s)
	}
	if !in.options.Lines {
		return p, nil
	}
	return p, p.addLines(ctx, in, s, functions)
}

func (p *plan) add(definition catalog.Definition, why role) *target {
	added := &target{Definition: definition, role: why, id: definition.ID(), guard: p.nextID(), refusal: definition.Function.Doubt}
	p.targets = append(p.targets, added)
	return added
}

func (p *plan) nextID() int {
	p.lastID++
	return p.lastID
}

// addFile asks for the tests that may load a file, whatever functions it has.
func (p *plan) addFile(document *catalog.Document) {
	p.add(catalog.Definition{Document: document, Function: &source.Function{Doubt: "it stands for a whole file"}}, tracedFunction)
}

// addFiles adds the files that were edited or deleted, since a constant or a helper can break a test too.
func (p *plan) addFiles(in *inputs, s *scope) {
	for _, path := range slices.Sorted(maps.Keys(s.before)) {
		if source.Within(path, in.repo.Prefix) && !in.excluded(path) {
			p.addFile(s.before[path])
		}
	}
}

func (p *plan) inRole(roles ...role) []*target {
	return filter(p.targets, func(t *target) bool { return slices.Contains(roles, t.role) })
}

// suspects lists the tests whose other calls may have to be gutted before they can be accused: changed tests
// that may be empty, and old ones that assert nothing and call a changed function.
func suspects(sources *catalog.Catalog, s *scope, functions []catalog.Definition) []catalog.Written {
	found := filter(s.tests, func(w catalog.Written) bool {
		reading := sources.Reading(w.Document, w.Test)
		for _, use := range reading.Uses {
			if !w.Test.Disabled && mayBeEmpty(reading, use) {
				return true
			}
		}
		return false
	})
	var files []string
	for _, definition := range functions {
		files = append(files, definition.Document.Path)
		files = append(files, sources.Mentioning(sources.Files(source.TestCode), definition.Function.Name)...)
	}
	slices.Sort(files)
	files = slices.Compact(files)
	files = files[:min(len(files), mostTestFilesRead)]
	catalog.Each(files, func(_ int, path string) { sources.Document(path) })
	for _, path := range files {
		document := sources.Document(path)
		for i := 0; document != nil && i < len(document.Tests); i++ {
			reading := sources.Reading(document, &document.Tests[i])
			calls := func(d catalog.Definition) bool { _, ok := reading.Uses[d.Function.Name]; return ok }
			if !reading.Asserts && slices.ContainsFunc(functions, calls) {
				found = append(found, catalog.Written{Document: document, Test: &document.Tests[i]})
			}
		}
	}
	return found
}

func (s Shard) has(id string) bool {
	hash := fnv.New32a()
	hash.Write([]byte(id))
	return s.Count <= 1 || int(hash.Sum32()%uint32(s.Count)) == s.Index-1
}

func filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
