// Package plan decides what to break: the targets of a probe, their guards and their mutants. It starts no test.
package plan

import (
	"context"
	"maps"
	"slices"

	"gutcheck/internal/list"
	"gutcheck/internal/source"
	"gutcheck/langs/catalog"
	"gutcheck/probe/internal/oracle"
	"gutcheck/probe/internal/scope"
	"gutcheck/probe/result"
)

// Settings are the options of a probe that shape its plan. probe.Options describes them.
type Settings struct {
	Shard                               result.Shard
	Runner                              string
	TestCommand, CheckCommand, JUnitXML string
	MaxProbes, MaxMutants               int
	AllTests, Regressions, Isolate      bool
	Hurried, Lines, Deep                bool
	Mutant                              string
	Uncommitted                         map[string][]byte
}

// Plan is the targets of one probe, and the projects whose tests may reach them. It never changes once it is made.
type Plan struct {
	*scope.Change
	Settings Settings
	Targets  []*Target
	// Projects has the deepest first.
	Projects []Project
	// Skipped are the line mutants that are listed and not tried.
	Skipped []catalog.Mutant

	// BodiesOnly is set when the old bodies are all that the base's production code differs in, additions aside.
	BodiesOnly bool

	lastGuard   int
	changedData []*catalog.Document
	// lackAssertions is set when some test in question has none.
	lackAssertions bool
	assertions     map[catalog.Written][]*Target
	searches       searches
}

// Make plans the probe of a change.
func Make(ctx context.Context, change *scope.Change, settings Settings) (*Plan, error) {
	p, err := start(change, settings)
	if err != nil {
		return nil, err
	}
	p.changedData = p.withChangedData()
	functions := p.addChangedFunctions()
	p.addCalledFunctions(functions)
	p.addOldCode()
	if err := p.addMarks(ctx); err != nil {
		return nil, err
	}
	if settings.Regressions {
		p.addEditedFiles()
	}
	if settings.Lines {
		err = p.addLines(ctx, functions)
	}
	return p, err
}

// ForPatch plans the run of one patched file under the changed tests or, with none, those that reach the file.
func ForPatch(change *scope.Change, settings Settings, document *catalog.Document, patched []byte) (*Plan, error) {
	p, err := start(change, settings)
	if err != nil {
		return nil, err
	}
	for i := 0; len(change.Tests) == 0 && i < len(document.Functions); i++ {
		p.addGuarded(catalog.Definition{Document: document, Function: &document.Functions[i]}, Reached)
	}
	if len(change.Tests) == 0 && len(p.Targets) == 0 {
		p.addGuarded(wholeFile(document), Reached)
	}
	p.add(&Target{Definition: wholeFile(document), Role: Patch, rewrite: func() map[string][]byte {
		return map[string][]byte{document.Path: patched}
	}})
	return p, nil
}

func start(change *scope.Change, settings Settings) (*Plan, error) {
	projects, err := DetectProjects(change.Inputs, settings)
	return &Plan{Change: change, Settings: settings, Projects: projects}, err
}

// InRole lists the targets that have one of the roles.
func (p *Plan) InRole(roles ...Role) []*Target {
	return list.Filter(p.Targets, func(t *Target) bool { return slices.Contains(roles, t.Role) })
}

func (p *Plan) add(t *Target) *Target {
	t.Index, p.Targets = len(p.Targets), append(p.Targets, t)
	return t
}

func (p *Plan) addGuarded(definition catalog.Definition, role Role) *Target {
	added := p.add(&Target{Definition: definition, Role: role, Guard: p.nextGuard()})
	if added.Switch = added.Guard; added.IsFunction() {
		added.ID = definition.ID()
	}
	return added
}

func (p *Plan) nextGuard() int {
	p.lastGuard++
	return p.lastGuard
}

// addChangedFunctions returns those that are probed.
func (p *Plan) addChangedFunctions() []catalog.Definition {
	functions := list.Filter(p.Functions, func(d catalog.Definition) bool { return p.Settings.Shard.Has(d.ID()) })
	// Under a cap or a time budget, what the changed tests are about goes first.
	changedTests := p.TestFiles()
	inChangedTest := func(d catalog.Definition) bool {
		return slices.ContainsFunc(changedTests, func(path string) bool { return p.Catalog.Mentions(path, d.Function.Name) })
	}
	functions = list.Distinct(slices.Concat(list.Filter(functions, inChangedTest), functions))
	if most := p.Settings.MaxProbes; most > 0 && len(functions) > most {
		for _, definition := range functions[most:] {
			p.add(&Target{Definition: definition, Role: Capped, ID: definition.ID()})
		}
		functions = functions[:most]
	}
	for _, definition := range functions {
		function := p.addGuarded(definition, Changed)
		if p.Settings.Deep && definition.Function.TakesIdentity {
			p.add(&Target{Definition: definition, Role: Identity, Guard: function.Guard, Switch: function.Guard})
		}
	}
	return functions
}

// addCalledFunctions guards what else the tests in question call, where gutting that may clear or judge them.
func (p *Plan) addCalledFunctions(changed []catalog.Definition) {
	callsChanged := func(w catalog.Written) bool {
		uses := p.Catalog.Reading(w.Document, w.Test).Uses
		return slices.ContainsFunc(changed, func(d catalog.Definition) bool { return uses[d.Function.Name].Called })
	}
	tests := list.Filter(p.OwnTests(), func(w catalog.Written) bool {
		return oracle.MayBeEmpty(p.Catalog, w) || (p.JudgesTests() && !w.Test.Disabled && !callsChanged(w))
	})
	var callees []catalog.Definition
	for _, written := range slices.Concat(tests, p.testsWithNoAssertion(changed)) {
		p.lackAssertions = p.lackAssertions || !oracle.HasAssertion(p.Catalog, written)
		callees = append(callees, oracle.Callees(p.Catalog, written)...)
	}
	for _, callee := range list.Distinct(slices.Concat(changed, callees, p.besideChangedData()))[len(changed):] {
		p.addGuarded(callee, Called)
	}
}

// JudgesTests reports whether each changed test gets a verdict. With no base every test is changed, and that would
// take many times as long as the suite.
func (p *Plan) JudgesTests() bool { return p.Base != "" || p.Focus.File != "" }

// OwnTests are the changed tests of this shard.
func (p *Plan) OwnTests() []catalog.Written {
	return list.Filter(p.Tests, p.Owns)
}

// Owns reports whether a test belongs to this shard.
func (p *Plan) Owns(test catalog.Written) bool {
	return p.Settings.Shard.Count <= 1 || p.Settings.Shard.Has(test.ID())
}

// mostTestFilesRead bounds the search for old tests that may be empty. One beyond it is never accused if it calls other functions.
const mostTestFilesRead = 200

// testsWithNoAssertion lists those, changed or not, that call one of the functions.
func (p *Plan) testsWithNoAssertion(functions []catalog.Definition) []catalog.Written {
	var files []string
	for _, definition := range functions {
		files = append(files, definition.Document.Path)
		files = append(files, p.Catalog.Mentioning(p.Catalog.Files(source.TestCode), definition.Function.Name)...)
	}
	slices.Sort(files)
	files = slices.Compact(files)
	files = files[:min(len(files), mostTestFilesRead)]
	catalog.Each(files, func(_ int, path string) { p.Catalog.Document(path) })
	var found []catalog.Written
	for _, path := range files {
		document := p.Catalog.Document(path)
		for i := 0; document != nil && i < len(document.Tests); i++ {
			reading := p.Catalog.Reading(document, &document.Tests[i])
			calls := func(d catalog.Definition) bool { _, ok := reading.Uses[d.Function.Name]; return ok }
			if !reading.Asserts && slices.ContainsFunc(functions, calls) {
				found = append(found, catalog.Written{Document: document, Test: &document.Tests[i]})
			}
		}
	}
	return found
}

// addEditedFiles asks for the tests that may load an edited or deleted file, since a constant can break a test too.
func (p *Plan) addEditedFiles() {
	for _, path := range slices.Sorted(maps.Keys(p.Before)) {
		if p.Probes(path) {
			p.addGuarded(wholeFile(p.Before[path]), Reached)
		}
	}
}

func wholeFile(document *catalog.Document) catalog.Definition {
	return catalog.Definition{Document: document, Function: &source.Function{Doubt: "it stands for a whole file"}}
}
