package catalog

import (
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/langs"
)

type linksKey string

func (c *Catalog) links(path string) source.Links {
	return source.Cached(c.Tree, linksKey(path), func() source.Links {
		if language, _ := langs.For(path); language != nil {
			return language.Links(c.Tree, path)
		}
		return source.Links{}
	})
}

// Loads returns the files that path loads, directly or not, itself included, and whether one of them may run
// project code by a way that cannot be seen.
func (c *Catalog) Loads(path string) (files map[string]bool, open bool) {
	return c.loadsUntil(path, "")
}

// LoadsDirectly reports whether path itself names the file that it loads.
func (c *Catalog) LoadsDirectly(path, wanted string) bool {
	return slices.Contains(c.links(path).Files, wanted)
}

// LinksAreExact reports whether a file can reach only what it loads, unless it is open.
func (c *Catalog) LinksAreExact(path string) bool { return c.links(path).Exact }

// LoadsFile reports whether path loads one file. It reads no further once it has found it.
func (c *Catalog) LoadsFile(path, wanted string) bool {
	files, _ := c.loadsUntil(path, wanted)
	return files[wanted]
}

func (c *Catalog) loadsUntil(path, wanted string) (files map[string]bool, open bool) {
	files = map[string]bool{path: true}
	for queue := []string{path}; len(queue) > 0 && !files[wanted]; queue = queue[1:] {
		links := c.links(queue[0])
		open = open || links.Open
		for _, next := range links.Files {
			if !files[next] {
				files[next], queue = true, append(queue, next)
			}
		}
	}
	return files, open
}

// Definition is one function of one document.
type Definition struct {
	Document *Document
	Function *source.Function
}

// Answers reports whether a call of name may be a call of the function.
func Answers(function *source.Function, name string) bool {
	return function.Name == name || slices.Contains(function.CalledAs, name)
}

// LocalNames returns name and what it stands for by the imports of one file.
func (c *Catalog) LocalNames(path, name string) []string {
	return c.withAliases([]string{name}, path, name)
}

func (c *Catalog) withAliases(names []string, path, name string) []string {
	for _, alias := range c.links(path).Aliases {
		if alias.Name == name && !slices.Contains(names, alias.Of) {
			names = append(names, alias.Of)
		}
	}
	return names
}

// Callees returns the project functions that a call of name in the file at path may be a call of.
func (c *Catalog) Callees(path, name string) []Definition {
	type calleesKey struct{ path, name string }
	return source.Cached(c.Tree, calleesKey{path, name}, func() []Definition {
		var found []Definition
		names := c.LocalNames(path, name)
		for i := 0; i < len(names); i++ {
			holders := c.holders(path, names[i], source.Production)
			Each(holders, func(_ int, holder string) { c.Document(holder) })
			for _, holder := range holders {
				names = c.withAliases(names, holder, names[i])
				found = appendAnswering(found, c.Document(holder), names[i])
			}
		}
		return found
	})
}

func appendAnswering(found []Definition, document *Document, name string) []Definition {
	if document == nil {
		return found
	}
	for i := range document.Functions {
		if definition := (Definition{document, &document.Functions[i]}); Answers(definition.Function, name) && !slices.Contains(found, definition) {
			found = append(found, definition)
		}
	}
	return found
}

// IsHelper reports whether name, in the file at path, may be a function of test code, and so may assert.
func (c *Catalog) IsHelper(path, name string) bool {
	loaded, open := c.Loads(path)
	return slices.ContainsFunc(c.LocalNames(path, name), func(name string) bool {
		return slices.ContainsFunc(c.holders(path, name, source.TestCode), func(holder string) bool {
			if !open && !loaded[holder] {
				return false
			}
			document := c.Document(holder)
			return document != nil && (document.Helpers[name] != nil || strings.HasPrefix(name, defaultExport))
		})
	})
}

const defaultExport = "default@"

// holders returns the files of a role that may define or re-export a name that the file at path uses.
func (c *Catalog) holders(path, name string, role source.Role) []string {
	const fewFiles, sample = 60, 240
	if file, isDefault := strings.CutPrefix(name, defaultExport); isDefault {
		if _, found := slices.BinarySearch(c.Files(role), file); found {
			return []string{file}
		}
		return nil
	}
	likely := c.Files(role)
	// Of a common name, a sample shows that it has many holders, and the rest need not be read.
	isCommon := func(paths []string) bool { return len(c.Mentioning(paths, name)) > fewFiles }
	if isCommon(likely[:min(len(likely), sample)]) || (len(likely) > sample && isCommon(likely)) {
		loaded, _ := c.Loads(path)
		likely = slices.DeleteFunc(slices.Clone(likely), func(holder string) bool { return !loaded[holder] })
	}
	return c.Mentioning(likely, name)
}
