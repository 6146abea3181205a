package javascript

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gutcheck/internal/source"
)

func (m *module) mentions(word string) bool {
	return regexp.MustCompile(`(^|[^\w$])` + regexp.QuoteMeta(word) + `($|[^\w$])`).Match(m.content)
}

// findNames checks that each name of the old body still means the same. For those of imports that are gone it returns
// the requires to run before the body, and by name the imports to add to the file.
func (o oldBody) findNames() (requires string, imports map[string]string, refusal string) {
	then, now, hiding := declarationsAround(o.old), declarationsAround(o.function), declarations(o.function)
	maps.Copy(hiding, declarations(o.function.Get("body")))
	imports = map[string]string{}
	if o.usesLostMember() {
		return "", nil, source.Misfit
	}
	for _, name := range freeNames(o.old) {
		from, isImport := o.base.imports[name]
		switch {
		case then[name] == nil || now[name] != nil:
			if hiding[name] != nil {
				refusal = "today's body hides a name that the old one uses"
			}
		case !isImport || !o.canLoad(from):
			return "", nil, source.Misfit
		case o.mentions(name) || !isBuiltinModule(from.specifier) && !o.loads(from.specifier):
			refusal = "its old body needs an import that is gone"
		case then[name].Is("import_statement") && then[name].Child("import_require_clause") == nil:
			imports[name] = importText(o.line, name, from)
		case isRequire(then[name]):
			requires += requireText(o.line, name, from)
		default:
			refusal = "its old body needs an import that is gone"
		}
	}
	return requires, imports, refusal
}

// usesLostMember reports whether the old body uses a member of its class that today's neither declares nor uses.
func (o oldBody) usesLostMember() bool {
	then, now := o.old.Ancestor("class_body"), o.function.Ancestor("class_body")
	return o.old.Has(func(n *node) bool {
		name := ownMember(n)
		return name != "" && declaresMember(then, name) && !declaresMember(now, name) &&
			!now.Has(func(use *node) bool { return ownMember(use) == name })
	})
}

// ownMember returns the x of this.x.
func ownMember(n *node) string {
	if !n.Get("object").Is("this") {
		return ""
	}
	return n.Get("property").Text()
}

// declaresMember counts the fields that a TypeScript constructor declares as its parameters.
func declaresMember(class *node, name string) bool {
	return slices.ContainsFunc(class.Kids(), func(member *node) bool {
		return member.Get("name").Text() == name || member.Get("property").Text() == name ||
			isFunction(member) && isConstructor(member) && slices.ContainsFunc(parameters(member), func(p *node) bool {
				return p.Text() == name && p.Parent.Child("accessibility_modifier", "readonly") != nil
			})
	})
}

func isRequire(declarator *node) bool {
	return declarator.Is("variable_declarator") && strings.HasPrefix(declarator.Get("value").Text(), "require(") &&
		(declarator.Get("name").Is("identifier") || declarator.Get("value").Is("call_expression"))
}

func (m *module) loads(specifier string) bool {
	for name, from := range m.imports {
		if from.specifier == specifier && declarations(m.root)[name] != nil {
			return true
		}
	}
	return false
}

// canLoad reports whether an import would still find what it names.
func (m *module) canLoad(from imported) bool {
	target := m.load(from.specifier)
	if target == nil {
		_, isKnown := resolve(m.tree, m.path, from.specifier)
		return isKnown
	}
	isCommonJS := target.root.Child("export_statement") == nil
	if from.name == "*" || isCommonJS {
		return from.name == "*" || from.name == defaultName || target.mentions(from.name)
	}
	return slices.ContainsFunc(target.root.Kids(), func(statement *node) bool {
		exported := map[string]*node{}
		declareAll(exported, []*node{statement})
		if statement.Child(defaultName) != nil {
			exported = map[string]*node{defaultName: statement}
		}
		for _, specifier := range statement.Child("export_clause").Kids() {
			exported[specifier.Kid(-1).Text()] = specifier
		}
		return statement.Is("export_statement") && exported[from.name] != nil
	})
}

func importText(w *lineWriter, name string, from imported) string {
	clause := "{" + w.disguised(from.name) + " as " + w.disguised(name) + "}"
	switch from.name {
	case "*":
		clause = "* as " + w.disguised(name)
	case defaultName:
		clause = w.disguised(name)
	}
	return "import " + clause + " from " + strconv.Quote(from.specifier) + ";"
}

func requireText(w *lineWriter, name string, from imported) string {
	text := "const " + w.disguised(name) + "=require(" + strconv.Quote(from.specifier) + ")"
	if from.name != "*" {
		text += "." + w.disguised(from.name)
	}
	return text + ";"
}

// addImports puts the imports of old bodies before the file's first statement, since not every compiler hoists them.
func (w *rewriter) addImports() {
	text := ""
	for _, name := range slices.Sorted(maps.Keys(w.broughtImports)) {
		text += w.broughtImports[name]
	}
	if text != "" {
		w.wrap(w.firstStatement().Span, text, "")
	}
}

func (m *module) firstStatement() *node {
	return at(slices.DeleteFunc(m.root.Kids(), func(n *node) bool { return isDirective(n) || n.Is("hash_bang_line") }), 0)
}

// Refit implements source.Refitter: it brings back the imports that the old functions use.
func (Language) Refit(tree *source.Tree, path string, spliced, older []byte) []byte {
	m, err := parseModule(tree, path, spliced)
	base, baseErr := parseModule(tree, path, older)
	if err != nil || baseErr != nil || m.firstStatement() == nil {
		return spliced
	}
	then, text, plain := declarations(base.root), "", &lineWriter{known: string(older)}
	for _, name := range freeNames(m.root) {
		from, isImport := base.imports[name]
		switch {
		case !isImport || !m.canLoad(from):
		case then[name].Is("import_statement"):
			text += importText(plain, name, from)
		case isRequire(then[name]):
			text += requireText(plain, name, from)
		}
	}
	start := m.firstStatement().Span.Start
	return slices.Concat(spliced[:start], []byte(text), spliced[start:])
}
