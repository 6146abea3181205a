package javascript

import (
	"strings"

	"gutcheck/internal/source"
)

// module is one parsed file.
type module struct {
	tree *source.Tree
	path string
	// dialect is the extension that its code would have in a file of its own.
	dialect string
	content []byte
	root    *node
	imports map[string]imported
	// types and values are the declarations at the top level, by name.
	types, values map[string]*node
	pin           string // the file's way to assert a value, once known
}

// imported is where a local name comes from. Its name there is "default", or "*" for the whole module.
type imported struct{ specifier, name string }

func parseModule(tree *source.Tree, path string, content []byte) (*module, error) {
	code, dialect := codeOf(path, content)
	root, err := parse(dialect, content, code)
	if err != nil {
		return nil, err
	}
	m := &module{
		tree: tree, path: path, dialect: dialect, content: content, root: root,
		imports: map[string]imported{}, types: map[string]*node{}, values: map[string]*node{},
	}
	root.Walk(func(n *node) bool {
		switch n.Type {
		case "import_statement":
			m.readImport(n)
		case "variable_declarator":
			m.readRequire(n)
		}
		return true
	})
	for _, statement := range root.Kids() {
		m.readDeclaration(statement)
	}
	return m, nil
}

type moduleKey struct{ path string }

// load returns the module that a specifier names, if it is in the tree.
func (m *module) load(specifier string) *module {
	target, _ := resolve(m.tree, m.path, specifier)
	if target == "" {
		return nil
	}
	return source.Cached(m.tree, moduleKey{target}, func() *module {
		loaded, _ := parseModule(m.tree, target, m.tree.Read(target)) // one that cannot be read tells nothing
		return loaded
	})
}

func (m *module) readImport(statement *node) {
	specifier := unquote(statement.Get("source"))
	if clause := statement.Child("import_require_clause"); clause != nil {
		m.imports[clause.Kid(0).Text()] = imported{unquote(clause.Get("source")), "*"}
	}
	for _, clause := range statement.Child("import_clause").Kids() {
		switch clause.Type {
		case "identifier":
			m.imports[clause.Text()] = imported{specifier, "default"}
		case "namespace_import":
			m.imports[clause.Kid(0).Text()] = imported{specifier, "*"}
		case "named_imports":
			for _, each := range clause.Kids() {
				m.imports[each.Kid(-1).Text()] = imported{specifier, unquote(each.Get("name"))}
			}
		}
	}
}

func (m *module) readRequire(declarator *node) {
	value, name := settled(declarator.Get("value")), "*"
	if value.Is("member_expression") {
		value, name = settled(value.Get("object")), value.Get("property").Text()
	}
	loader := value.Get("function").Text()
	if (loader != "require" && loader != "import") || !isString(at(arguments(value), 0)) {
		return
	}
	specifier, pattern := unquote(arguments(value)[0]), declarator.Get("name")
	if pattern.Is("identifier") {
		m.imports[pattern.Text()] = imported{specifier, name}
	}
	for _, field := range pattern.Kids() {
		if field.Is("pair_pattern") {
			m.imports[field.Get("value").Text()] = imported{specifier, unquote(field.Get("key"))}
		} else {
			m.imports[field.Text()] = imported{specifier, field.Text()}
		}
	}
}

func (m *module) readDeclaration(statement *node) {
	name := statement.Get("name").Text()
	switch {
	case statement.Is("export_statement", "ambient_declaration"):
		m.readDeclaration(statement.Kid(-1))
	case statement.Is("lexical_declaration", "variable_declaration"):
		for _, declarator := range statement.Kids() {
			m.values[declarator.Get("name").Text()] = declarator
		}
	case statement.Is("type_alias_declaration", "interface_declaration", "enum_declaration"):
		m.types[name] = statement
	case isClass(statement):
		m.types[name], m.values[name] = statement, statement
	case isFunction(statement):
		m.values[name] = statement
	}
}

// isGlobal reports whether a name means what the language gives it.
func (m *module) isGlobal(name string) bool {
	from, isImported := m.imports[name]
	if isImported {
		return isBuiltinModule(from.specifier)
	}
	return m.values[name] == nil
}

// inSourceTests returns the block of "if (import.meta.vitest)", if there is one.
func (m *module) inSourceTests() *node {
	for _, statement := range m.root.Kids() {
		if statement.Is("if_statement") && strings.Contains(statement.Get("condition").Text(), "import.meta.vitest") {
			return statement.Get("consequence")
		}
	}
	return nil
}
