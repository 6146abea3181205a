package python

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/syntax"
)

// oldBody is the base's version of a function. Its statements become a branch of today's, so that it gains no frame.
type oldBody struct {
	tree       *source.Tree
	file       source.FileJob
	old, today *syntax.Node
}

// plan writes an old body as runtime/old.py reads it. Its text is in hexadecimal, where no test can find it.
func (o oldBody) plan(asked *source.OldBody, base *syntax.Node, refused map[int]string) string {
	for _, found := range definitions(base) {
		if whole(found.node).Span.Start == asked.Function.Span.Start {
			o.old = found.node
		}
	}
	imports, refusal := o.fit()
	if refusal != "" {
		refused[asked.ID] = refusal
		return "None"
	}
	return fmt.Sprintf(`(%d, %d, "%x", "%x")`, asked.ID, asked.All, imports, o.old.Text())
}

// fit returns the import statements that only the old body needs, or why it cannot be a branch.
func (o oldBody) fit() (imports, refusal string) {
	if o.old.Get("body") == nil || o.old.Damaged || o.today.Damaged || !utf8.ValidString(o.old.Text()) {
		return "", "its old body could not be read"
	}
	then, now := bindingsAround(o.old), bindingsAround(o.today)
	oldLocals, locals, oldFree := bindings(o.old), bindings(o.today), freeNames(o.old)
	for _, name := range oldFree {
		if then[name] == nil || now[name] != nil {
			continue
		}
		statement := importOf(o.tree, o.file.Path, then[name])
		switch {
		case o.today.Ancestor("module").Has(func(n *syntax.Node) bool { return n.Is("wildcard_import") }):
			refusal = "a name that its old body uses may be gone"
		case statement == "":
			return "", source.Misfit
		case o.old.Is("lambda") || !then[name].Parent.Parent.Is("module"):
			refusal = "its old body needs an import that is gone"
		}
		imports += statement
		oldLocals[name] = then[name]
	}
	switch {
	case o.usesLostMember():
		return "", source.Misfit
	case heading(o.old) != heading(o.today):
		return "", "it was another kind of function"
	case !o.takesSameArguments():
		return "", "its parameters were too different"
	case slices.ContainsFunc(oldFree, func(name string) bool { return locals[name] != nil || readsLocals[name] }),
		slices.ContainsFunc(freeNames(o.today), func(name string) bool { return oldLocals[name] != nil }),
		!maps.Equal(asSet(outerDeclarations(o.old)), asSet(outerDeclarations(o.today))):
		return "", "its two bodies use a name in different ways"
	}
	return imports, refusal
}

var readsLocals = set("locals eval exec")

func asSet[T comparable](items []T) map[T]bool {
	members := map[T]bool{}
	for _, item := range items {
		members[item] = true
	}
	return members
}

// heading sums up what cannot be switched. A decorator may act on the types too.
func heading(function *syntax.Node) string {
	parts := decoratorsOf(function)
	if slices.ContainsFunc(parts, func(n *syntax.Node) bool { return !plainDecorators[lastName(n)] }) {
		parts = append(parts, function.Get("parameters"), function.Get("return_type"))
	}
	return fmt.Sprint(function.Type, function.Child("async") != nil, yields(function), digest(append(parts, function.Get("type_parameters"))...))
}

var plainDecorators = set("staticmethod classmethod property setter")

// takesSameArguments allows today's version more parameters at the end, if they have defaults. By the time that the
// body starts, a default cannot be told from an argument, so one that changed needs a rebuild.
func (o oldBody) takesSameArguments() bool {
	olds, todays := o.old.Get("parameters").Kids(), o.today.Get("parameters").Kids()
	if len(todays) < len(olds) {
		return false
	}
	for i, today := range todays {
		if i < len(olds) && withoutType(olds[i]) != withoutType(today) {
			return false
		}
		if i >= len(olds) && today.Get("value") == nil && !today.Is("keyword_separator") {
			return false
		}
	}
	return true
}

func withoutType(parameter *syntax.Node) string {
	if parameter.Is("typed_parameter", "default_parameter", "typed_default_parameter") {
		return digest(parameter.Kid(0), parameter.Get("value"))
	}
	return digest(parameter)
}

func mentions(content []byte, word string) bool {
	return regexp.MustCompile(`\b` + regexp.QuoteMeta(word) + `\b`).Match(content)
}

// usesLostMember reports whether the old body uses a member of its class that the file no longer has.
func (o oldBody) usesLostMember() bool {
	class := ownerClass(o.old)
	if class == nil {
		return false
	}
	members := bindings(class)
	return o.old.Has(func(n *syntax.Node) bool {
		name, owner := n.Get("attribute").Text(), n.Get("object").Text()
		return (owner == "self" || owner == "cls") && members[name] != nil && !mentions(o.file.Content, name)
	})
}

// importOf returns a statement for one clause of an import, or "" for any other node and for what is no longer there.
func importOf(tree *source.Tree, path string, clause *syntax.Node) string {
	if !clause.Parent.Is("import_statement", "import_from_statement") {
		return ""
	}
	statement := "import " + strings.Join(strings.Fields(clause.Text()), " ") + "\n"
	if from := clause.Parent.Get("module_name"); from != nil {
		statement = "from " + from.Text() + " " + statement
	}
	if slices.ContainsFunc(importsIn(statement), func(each imported) bool { return each.isGone(tree, path) }) {
		return ""
	}
	return statement
}

// isGone reports whether an import of the project's own code would fail.
func (i imported) isGone(tree *source.Tree, from string) bool {
	count := func(module, name string) int { return len(imported{module: module, name: name}.files(tree, from)) }
	parent := i.module[:max(strings.LastIndexByte(i.module, '.'), 0)]
	if strings.HasPrefix(i.module, ".") && strings.Trim(parent, ".") == "" {
		parent = i.module[:len(parent)+1]
	}
	files := imported{module: i.module}.files(tree, from)
	switch {
	case len(files) == 0 && !strings.HasPrefix(i.module, "."): // a library
		return false
	case parent != i.module && len(files) == count(parent, ""):
		return true
	case i.name == "" || count(i.module, i.name) > len(files):
		return false
	}
	return len(files) == 0 || !mentions(tree.Read(files[len(files)-1]), i.name)
}

// Refit implements source.Refitter: it brings back the imports that the old functions use.
func (Language) Refit(tree *source.Tree, path string, spliced, older []byte) []byte {
	root, err := parse(spliced)
	base, baseErr := parse(older)
	if err != nil || baseErr != nil {
		return spliced
	}
	then, imports := bindings(base), ""
	for _, name := range freeNames(root) {
		if then[name] != nil {
			imports += importOf(tree, path, then[name])
		}
	}
	for _, statement := range root.Kids() {
		if start := statement.Span.Start; !isDocstring(statement) && !statement.Is("future_import_statement") {
			return slices.Concat(spliced[:start], []byte(imports), spliced[start:])
		}
	}
	return spliced
}
