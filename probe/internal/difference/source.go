package difference

import (
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/list"
	"gutcheck/internal/source"
	"gutcheck/langs/catalog"
	"gutcheck/probe/internal/difference/spell"
	"gutcheck/probe/internal/difference/vary"
)

var readsClock = regexp.MustCompile(`Date\.now\(|new Date\(\)|performance\.now\(|hrtime|\btime\.(?:Now|Since|Until|time|time_ns|monotonic)\(|\.(?:now|utcnow|today)\(`)

func textOf(content []byte, f *source.Function) string {
	return string(content[f.Span.Start:f.Span.End])
}

// versions returns today's text of the function, and the old one if it has that.
func (r *rival) versions() []string {
	texts := []string{textOf(r.Document.Content, r.Function)}
	if r.Old != nil {
		texts = append(texts, textOf(r.Old.Content, &r.Old.Function))
	}
	return texts
}

func outsideFunctions(document *catalog.Document) string {
	var outside strings.Builder
	done := 0
	for _, f := range document.Functions {
		if f.Span.Start >= done {
			outside.Write(document.Content[done:f.Span.Start])
			done = f.Span.End
		}
	}
	outside.Write(document.Content[done:])
	return outside.String()
}

func (r *rival) refusalInSource() string {
	versions := r.versions()
	if slices.ContainsFunc(versions, readsClock.MatchString) {
		return "it reads the clock"
	}
	if r.Old != nil && r.readsChangedConstant(versions[1]) {
		return "a constant that its old body reads has changed too"
	}
	return ""
}

// readsChangedConstant follows an old body through the changed files. Beside today's constant it would be a version
// that never existed.
func (r *rival) readsChangedConstant(old string) bool {
	edited := list.Filter(r.plan.Documents, func(d *catalog.Document) bool { return d.Role == source.Production && r.plan.Before[d.Path] != nil })
	helpers := map[string][]string{}
	for _, document := range edited {
		before := r.plan.Before[document.Path]
		for i, f := range before.Functions {
			helpers[f.Name] = append(helpers[f.Name], textOf(before.Content, &before.Functions[i]))
		}
	}
	texts := []string{old}
	for at := 0; at < len(texts); at++ {
		for _, name := range word.FindAllString(prose.ReplaceAllString(texts[at], `""`), -1) {
			texts = append(texts, helpers[name]...)
			delete(helpers, name)
		}
	}
	reached := strings.Join(texts, "\n")
	constants := func(d *catalog.Document) []string {
		return strings.Fields(vary.Definitions(outsideFunctions(d), reached))
	}
	return slices.ContainsFunc(edited, func(d *catalog.Document) bool { return !slices.Equal(constants(r.plan.Before[d.Path]), constants(d)) })
}

// changedLines returns the lines that only one version has, or those of a line mutant.
func (r *rival) changedLines() []string {
	if r.Old == nil {
		first, _ := r.Document.Position(r.Edit.Span.Start)
		last, _ := r.Document.Position(r.Edit.Span.End)
		lines := strings.Split(string(r.Document.Content), "\n")
		return lines[first-1 : min(last, len(lines))]
	}
	versions := list.Map(r.versions(), func(text string) []string { return list.Map(strings.Split(text, "\n"), strings.TrimSpace) })
	return list.Filter(slices.Concat(versions...), func(line string) bool {
		return !slices.Contains(versions[0], line) || !slices.Contains(versions[1], line)
	})
}

func (c *contest) source() vary.Source {
	const mostLinks = 12
	document, tree := c.function.Document, c.plan.Catalog.Tree
	changed, functions, constants := []string{}, []string{textOf(document.Content, c.function.Function)}, []string{outsideFunctions(document)}
	for _, r := range c.rivals {
		changed, functions = append(changed, r.changedLines()...), append(functions, r.versions()...)
	}
	// The helpers in its file often hold the texts and numbers that its own lines hang on.
	named := word.FindAllString(strings.Join(functions, "\n"), -1)
	for i, helper := range document.Functions {
		if slices.Contains(named, helper.Name) {
			functions = append(functions, textOf(document.Content, &document.Functions[i]))
		}
	}
	if before := c.plan.Before[document.Path]; before != nil {
		constants = append(constants, outsideFunctions(before))
	}
	read := func(paths []string) string {
		return strings.Join(list.Map(paths[:min(len(paths), mostLinks)], func(path string) string { return string(tree.Read(path)) }), "\n")
	}
	return vary.Source{
		Language: document.Language.Name(), Changed: strings.Join(list.Distinct(changed), "\n"), Function: strings.Join(list.Distinct(functions), "\n"),
		File: string(document.Content), Constants: strings.Join(constants, "\n"),
		Types: read(document.Language.Links(tree, document.Path).Files), Tests: read(c.Files),
	}
}

// setting is that of the file in which a test stands.
func (c *contest) setting(test string) spell.Setting {
	return list.Remembered(&c.settings, test, func() spell.Setting { return c.readSetting(test) })
}

func (c *contest) readSetting(test string) spell.Setting {
	file, key, _ := strings.Cut(test, "::")
	if !slices.Contains(c.Files, file) {
		file = c.Files[0]
	}
	own := c.function.Document
	setting := spell.Setting{Language: own.Language.Name(), Name: c.function.Function.Name, Source: string(own.Content), Names: &spell.Names{}}
	if document := c.plan.Catalog.Document(file); document != nil {
		setting.Tests = string(document.Content)
		for _, written := range document.Tests {
			if setting.Pin == "" || written.Pin != "" && strings.Contains(key, written.Name) {
				setting.Pin = written.Pin
			}
		}
	}
	return setting
}
