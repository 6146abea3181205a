package rust

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"gutcheck/internal/cargotoml"
	"gutcheck/internal/source"
)

// module is a Rust module: a file, or a mod block in one. Its neighbours are loaded when a name leads to them.
type module struct {
	tree   *source.Tree
	file   string
	dir    string // where its submodules' files are
	parent *module
	body   *node
	// declaration is its mod item in the parent.
	declaration *node
	items       map[string]*node    // types and modules
	imports     map[string][]string // by the name that they bring in
	globs       [][]string
}

type (
	syntaxKey string
	fileKey   string
	childKey  struct{ declaration *node }
)

type parsedFile struct {
	content []byte
	root    *node
	err     error
}

func parseFile(tree *source.Tree, file string) parsedFile {
	return source.Cached(tree, syntaxKey(file), func() parsedFile {
		content := tree.Read(file)
		root, err := parse(content)
		return parsedFile{content, root, err}
	})
}

// moduleWith returns the module of a file, as it would be with this content.
func moduleWith(tree *source.Tree, file string, content []byte) (*module, error) {
	current := moduleOf(tree, file)
	if parsed := parseFile(tree, file); bytes.Equal(content, parsed.content) {
		return current, parsed.err
	}
	root, err := parse(content)
	return newModule(module{tree: tree, file: file, dir: current.dir, parent: current.parent, declaration: current.declaration, body: root}), err
}

// moduleOf returns the module of a file. One that no other is seen to declare counts as the root of a crate.
func moduleOf(tree *source.Tree, file string) *module {
	return source.Cached(tree, fileKey(file), func() *module {
		found := module{tree: tree, file: file, dir: path.Dir(file), body: parseFile(tree, file).root}
		own := strings.TrimSuffix(strings.TrimSuffix(file, "/mod.rs"), ".rs")
		for _, candidate := range parentFiles(tree, file, path.Dir(own)) {
			parent := moduleOf(tree, candidate)
			if declaration := parent.items[path.Base(own)]; declaration.Is("mod_item") && declaration.Get("body") == nil {
				found.parent, found.declaration, found.dir = parent, declaration, own
				break
			}
		}
		return newModule(found)
	})
}

// parentFiles lists the files that may declare the modules of a folder.
func parentFiles(tree *source.Tree, file, dir string) []string {
	roots := []string{path.Join(dir, "lib.rs"), path.Join(dir, "main.rs")}
	if owner := cargotoml.Owner(tree, file); owner != nil && path.Dir(owner.LibRoot()) == dir {
		roots = append(roots, owner.LibRoot())
	}
	if slices.Contains(roots, file) {
		return nil
	}
	return slices.DeleteFunc(append(roots, path.Join(dir, "mod.rs"), dir+".rs"), func(name string) bool {
		return name == file || !tree.Has(name)
	})
}

func newModule(m module) *module {
	m.items, m.imports = map[string]*node{}, map[string][]string{}
	for _, item := range m.body.Kids() {
		switch name := strings.TrimPrefix(item.Get("name").Text(), "r#"); item.Type {
		case "struct_item", "enum_item", "union_item", "type_item", "trait_item", "mod_item":
			if m.items[name] == nil {
				m.items[name] = item
			}
		case "use_declaration":
			m.addImport(nil, item.Get("argument"))
		}
	}
	return &m
}

func (m *module) addImport(prefix []string, clause *node) {
	switch {
	case clause.Is("use_list"):
		for _, kid := range clause.Kids() {
			m.addImport(prefix, kid)
		}
	case clause.Is("scoped_use_list"):
		m.addImport(slices.Concat(prefix, segments(clause.Get("path"))), clause.Get("list"))
	case clause.Is("use_wildcard"):
		m.globs = append(m.globs, slices.Concat(prefix, segments(clause.Kid(0))))
	case clause.Is("use_as_clause"):
		m.imports[clause.Get("alias").Text()] = slices.Concat(prefix, segments(clause.Get("path")))
	case clause.Is("self") && len(prefix) > 0:
		m.imports[prefix[len(prefix)-1]] = prefix
	default:
		m.imports[lastSegment(clause)] = slices.Concat(prefix, segments(clause))
	}
}

// child returns the module that a mod item of m declares, or nil.
func (m *module) child(declaration *node) *module {
	dir := path.Join(m.dir, strings.TrimPrefix(declaration.Get("name").Text(), "r#"))
	if body := declaration.Get("body"); body != nil {
		return source.Cached(m.tree, childKey{declaration}, func() *module {
			return newModule(module{tree: m.tree, file: m.file, dir: dir, parent: m, declaration: declaration, body: body})
		})
	}
	for _, file := range []string{dir + ".rs", dir + "/mod.rs"} {
		if m.tree.Has(file) {
			return moduleOf(m.tree, file)
		}
	}
	return nil
}

// around returns the innermost module of m's file that holds a node.
func (m *module) around(n *node) *module {
	if declaration := n.Ancestor("mod_item"); declaration != nil {
		return m.around(declaration).child(declaration)
	}
	return m
}

func (m *module) root() *module {
	for m.parent != nil {
		m = m.parent
	}
	return m
}

// same compares modules by place, since one may be read from another version of its file.
func (m *module) same(other *module) bool { return m.file == other.file && m.dir == other.dir }

// within reports whether m is outer or one of its descendants, and so sees its private items.
func (m *module) within(outer *module) bool {
	return m != nil && outer != nil && (m.same(outer) || m.parent.within(outer))
}

// conditions returns the cfg predicates under which the file is part of its crate.
func (m *module) conditions() []string {
	found := conditions(m.body)
	for ; m != nil; m = m.parent {
		found = append(found, conditions(m.declaration)...)
	}
	return found
}
