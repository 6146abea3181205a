package plan

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"gutcheck/internal/list"
	"gutcheck/internal/source"
	"gutcheck/langs/catalog"
)

// addOldCode takes the change back in three ways: each edited function by itself, all of them at once, and the whole
// of the production code. The first two need no build of their own, and keep the names that the tests import.
func (p *Plan) addOldCode() {
	if len(p.Before) == 0 && len(p.Functions) == 0 || p.Base == "" {
		return
	}
	all, placed := p.nextGuard(), 0
	for _, function := range p.InRole(Changed) {
		if old := p.oldVersion(function.Definition); old != nil {
			d, added := function.Definition, p.add(&Target{Definition: function.Definition, Role: OldBody, Guard: function.Guard, Switch: p.nextGuard()})
			added.Old = &source.OldBody{ID: added.Switch, All: all, Content: p.Before[d.Document.Path].Content, Function: *old}
			added.rewrite = sync.OnceValue(func() map[string][]byte { return map[string][]byte{d.Document.Path: p.withOldBodies(d.Document, d)} })
			placed++
		}
	}
	edited := list.Filter(p.Functions, func(d catalog.Definition) bool { return p.oldVersion(d) != nil })
	p.BodiesOnly = placed == len(edited) && len(p.changedData) == 0 && p.Focus.File == ""
	if files := p.productionBefore(); len(files) > 0 && len(p.Tests) > 0 {
		whole := wholeFile(p.Before[files[0]])
		p.add(&Target{Definition: whole, Role: OldBodies, Switch: all})
		p.add(&Target{Definition: whole, Role: Base, rewrite: sync.OnceValue(p.baseFiles)})
	}
}

func (p *Plan) productionBefore() []string {
	return list.Filter(slices.Sorted(maps.Keys(p.Before)), func(path string) bool { return p.Before[path].Role == source.Production })
}

// oldVersion returns a function as the base has it, or nil for a new one.
func (p *Plan) oldVersion(d catalog.Definition) *source.Function {
	before := p.Before[d.Document.Path]
	if before == nil {
		return nil
	}
	// Of namesakes, it is the one in the same position among those that were edited.
	edited := func(own, other *catalog.Document) []source.Function {
		return list.Filter(own.Functions, func(f source.Function) bool {
			return f.Qualified == d.Function.Qualified &&
				!slices.ContainsFunc(other.Functions, func(g source.Function) bool { return g.Qualified == f.Qualified && g.Digest == f.Digest })
		})
	}
	old, current := edited(before, d.Document), edited(d.Document, before)
	i := slices.IndexFunc(current, func(f source.Function) bool { return f.Span == d.Function.Span })
	if len(old) != len(current) || i < 0 {
		return nil
	}
	return &old[i]
}

// withOldBodies returns a file with the base's versions of some of its functions in it.
func (p *Plan) withOldBodies(document *catalog.Document, functions ...catalog.Definition) []byte {
	before := p.Before[document.Path]
	var spliced []byte
	done := 0
	for _, d := range functions {
		if old := p.oldVersion(d); old != nil && d.Function.Span.Start >= done { // a nested one comes with the outer
			spliced = append(append(spliced, document.Content[done:d.Function.Span.Start]...), before.Content[old.Span.Start:old.Span.End]...)
			done = d.Function.Span.End
		}
	}
	spliced = append(spliced, document.Content[done:]...)
	if refitter, ok := document.Language.(source.Refitter); ok {
		return refitter.Refit(p.Catalog.Tree, document.Path, spliced, before.Content)
	}
	return spliced
}

// baseFiles puts the production code back. A file that holds tests too keeps them, and gets its old bodies.
func (p *Plan) baseFiles() map[string][]byte {
	files := map[string][]byte{}
	for _, path := range p.productionBefore() {
		files[path] = p.Before[path].Content
	}
	for _, document := range list.Filter(p.Documents, func(d *catalog.Document) bool { return d.Role == source.Production }) {
		switch {
		case p.Before[document.Path] == nil:
			files[document.Path] = nil
		case len(document.Tests) > 0:
			files[document.Path] = p.withOldBodies(document, list.Filter(p.Functions, func(d catalog.Definition) bool { return d.Document == document })...)
		}
	}
	return files
}

// withChangedData lists the edited files that differ outside their functions: in a constant, a table or a type.
func (p *Plan) withChangedData() []*catalog.Document {
	return list.Filter(p.Documents, func(d *catalog.Document) bool {
		before := p.Before[d.Path]
		return before != nil && d.Role == source.Production && !slices.Equal(outsideFunctions(d), outsideFunctions(before))
	})
}

// besideChangedData lists functions that may read such data. A red on the old code counts only in a test that runs one.
func (p *Plan) besideChangedData() []catalog.Definition {
	const most = 50
	var functions []catalog.Definition
	for _, document := range p.changedData {
		for i := 0; i < len(document.Functions) && len(functions) < most && len(p.Tests) > 0; i++ {
			functions = append(functions, catalog.Definition{Document: document, Function: &document.Functions[i]})
		}
	}
	return functions
}

// noData matches a line that only brings in a name, closes a bracket, or marks a test in a production file.
var noData = regexp.MustCompile(`^(import\b|from \S+ import\b|(pub )?use |export .* from |(const|let|var) .* = require\(|(\w+ )?"[\w./-]+"$|[\])};,]*$|` +
	`#\[(cfg\(test\)|(\w+::)*test\b|ignore\b|should_panic\b).*\]$|mod tests? \{$)`)

// outsideFunctions lists a file's lines of code that are part of no function and no test.
func outsideFunctions(document *catalog.Document) []string {
	inside := map[int]bool{}
	leaveOut := func(first, last int) {
		for line := first; line <= last; line++ {
			inside[line] = true
		}
	}
	for _, function := range document.Functions {
		leaveOut(function.Line, function.EndLine)
	}
	for _, test := range document.Tests {
		leaveOut(test.Line, test.EndLine)
	}
	for _, comment := range list.Filter(document.Comments, func(c source.Comment) bool { return !c.Trailing }) {
		leaveOut(comment.Line, comment.EndLine)
	}
	var lines []string
	number := 0
	for line := range bytes.Lines(document.Content) {
		if number++; !inside[number] && !noData.Match(bytes.TrimSpace(line)) {
			lines = append(lines, strings.Join(strings.Fields(string(line)), ""))
		}
	}
	return lines
}

// ImportsNewFile reports whether a test file itself imports, by name, production code that the base lacks.
func (p *Plan) ImportsNewFile(file string) bool {
	return list.Remembered(&p.searches.importsNew, file, func() bool {
		return !p.Catalog.LinksAreExact(file) && slices.ContainsFunc(p.Documents, func(d *catalog.Document) bool {
			return d.Role == source.Production && p.Before[d.Path] == nil && len(d.Functions) > 0 && p.Catalog.LoadsDirectly(file, d.Path) &&
				bytes.Contains(p.Catalog.Tree.Read(file), []byte(baseName(d.Path)))
		})
	})
}

// IsNewName reports whether today's changed production files have a word that the base's versions lack.
func (p *Plan) IsNewName(name string) bool { before, today := p.whoHas(name); return today && !before }

// IsGoneName is the reverse.
func (p *Plan) IsGoneName(name string) bool { before, today := p.whoHas(name); return before && !today }

func (p *Plan) whoHas(name string) (before, today bool) {
	word := regexp.MustCompile(`(^|[^\w$])` + regexp.QuoteMeta(name) + `($|[^\w$])`)
	has := func(d *catalog.Document) bool { return d.Role == source.Production && word.Match(d.Content) }
	return slices.ContainsFunc(slices.Collect(maps.Values(p.Before)), has), slices.ContainsFunc(p.Documents, has)
}
