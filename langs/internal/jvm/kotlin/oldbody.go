package kotlin

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gutcheck/internal/list"
	"gutcheck/internal/source"
	"gutcheck/langs/internal/declared"
	"gutcheck/langs/internal/jvm"
	"gutcheck/langs/internal/syntax"
)

// hold turns the guarded body into "if (ON) { OLD } else { BODY }". Where the type is left to the compiler, that would
// widen it, so there the old body has to take the type of today's: "unless(ON) { BODY }.or { OLD }".
func (f function) hold(guard jvm.Guard, before jvm.OldBody) (held jvm.Held, refusal string) {
	old := findFunctions(before.Node)[0]
	if refusal := f.cannotHold(old); refusal != "" {
		return held, refusal
	}
	// An expression takes no return but that of the guard's lambda.
	labelled := map[int]string{}
	for _, jump := range old.own("jump_expression") {
		if keyword := jump.Child("return"); keyword != nil && f.expression() != nil && f.result != unit && !f.isPlain(guard) {
			labelled[keyword.Span.End] = "@" + guard.Variable() + " "
		}
	}
	text, ok := oneLine(before.Content, old.body, old.guardedSpan(), labelled)
	span := f.guardedSpan()
	switch {
	case !ok:
		return held, "its old body cannot be written on one line"
	case f.result == "":
		return jvm.Held{Before: fmt.Sprintf("%s.Guard.unless(%s) { ", guard.Stub, before.On), After: " }.or { " + text + " }", At: span.End}, ""
	case f.node.Is("lambda_literal"):
	case f.result == unit:
		text += "; kotlin.Unit"
	case old.expression() == nil:
		text += "; " + guard.Stub + ".Guard.unreachable()"
	case f.expression() == nil:
		text = "return " + text
	}
	return jvm.Held{Before: fmt.Sprintf(" if (%s) { %s } else { ", before.On, text), After: " } ", At: span.Start}, ""
}

func (f function) cannotHold(old function) (refusal string) {
	bothDeclare := old.result != "" && f.result != ""
	switch {
	case parameterTypes(old.node) != parameterTypes(f.node),
		bothDeclare && old.result != f.result, hasModifier(old.node, "suspend") != hasModifier(f.node, "suspend"), f.setsNewProperty(old):
		return source.Misfit
	case old.header() != f.header(), old.node.Type != f.node.Type:
		return "more than its body changed"
	case !bothDeclare && !f.node.Is("lambda_literal") && (old.expression() == nil || f.expression() == nil && f.result == ""),
		old.result == "" && f.result == unit:
		return "its two bodies may return different types"
	case f.node.Is("lambda_literal") && old.body.Has(func(n *syntax.Node) bool { return n.Is("return@") }):
		return "its old body returns to a label"
	}
	return ""
}

// inertModifiers make no difference to a call that compiles.
var inertModifiers = []string{"public", "protected", "private", "internal", "open", "override", "final"}

// header is all that the two bodies have to share, the default values of parameters among it.
func (f function) header() string {
	parts := list.Filter(f.node.Child("modifiers").Kids(), func(modifier *syntax.Node) bool {
		return !slices.Contains(inertModifiers, modifier.Text()) && !strings.HasPrefix(modifier.Text(), "@Suppress")
	})
	for _, child := range f.node.Children {
		if child.Is("type_parameters", "type_constraints", "function_value_parameters", "lambda_parameters", "parameter_with_optional_type", "constructor_delegation_call") {
			parts = append(parts, child)
		}
	}
	if first := f.body.Child("statements").Kid(0); first.Kid(0).Text() == "contract" {
		parts = append(parts, first)
	}
	return syntax.Digest(func(n *syntax.Node) (string, bool) {
		if strings.HasSuffix(n.Type, "_literal") {
			return n.Text(), true
		}
		return "", n.Is(",")
	}, parts...)
}

// receiver returns the type that an extension extends, or "".
func receiver(declaration *syntax.Node) string {
	if i := slices.Index(declaration.Children, declaration.Child(".")); i > 0 {
		return declaration.Children[i-1].Text()
	}
	return ""
}

func parameterTypes(declaration *syntax.Node) string {
	return receiver(declaration) + strings.Join(list.Map(parameters(declaration), declaredType), ",")
}

// callShapes lists the types with which a function can be called: all of them, and less each default at the end.
func callShapes(declaration *syntax.Node) []string {
	types := list.Map(parameters(declaration), declaredType)
	shapes := []string{receiver(declaration) + strings.Join(types, ",")}
	for i, parameter := range slices.Backward(parameters(declaration)) {
		siblings := parameter.Parent.Children
		if next := siblings[min(slices.Index(siblings, parameter)+1, len(siblings)-1)]; !next.Is("=") && parameter.Child("=") == nil {
			break
		}
		shapes = append(shapes, receiver(declaration)+strings.Join(types[:i], ","))
	}
	return shapes
}

// setsNewProperty reports whether a constructor has to set a property that its old body knows nothing of.
func (f function) setsNewProperty(old function) bool {
	was, is := declared.Words(old.node), declared.Words(f.node)
	return f.node.Is(constructorTypes...) && slices.ContainsFunc(f.node.Parent.Kids(), func(member *syntax.Node) bool {
		return isBlank(member) && is[propertyName(member)] && !was[propertyName(member)]
	})
}

func (f function) uses() map[string]bool {
	return jvm.FreeWords(f.node, func(n *syntax.Node) bool {
		return n.Is("simple_identifier") && (n.Parent == f.node || n.Parent.Is("parameter", "variable_declaration"))
	}, func(n *syntax.Node) bool { return n.Is("simple_identifier") && n.Parent.Is("navigation_suffix") })
}

// Declared lists the types, functions and properties of a file.
func (Dialect) Declared(root *syntax.Node) declared.File {
	file := declared.In(root)
	root.Walk(func(n *syntax.Node) bool {
		switch {
		case n.Is("function_declaration"), n.Is(classTypes...):
			for _, shape := range callShapes(n) {
				file.Add(cmp.Or(n.Child("simple_identifier"), n.Child("type_identifier")).Text(), shape)
			}
		case n.Is("property_declaration", "enum_entry"), n.Is("class_parameter") && n.Child("binding_pattern_kind", "val", "var") != nil:
			file.Add(propertyName(n), "")
		}
		return !n.Is(namedTypes...) && !n.Is("property_declaration")
	})
	return file
}

// Imports leaves out those of a whole package.
func (Dialect) Imports(root *syntax.Node) (imports []jvm.Import) {
	root.Walk(func(n *syntax.Node) bool {
		if path := n.Child("identifier"); n.Is("import_header") && n.Child("wildcard_import", ".*") == nil {
			name := cmp.Or(n.Child("import_alias").Kid(0), path.Kid(-1)).Text()
			imports = append(imports, jvm.Import{Name: name, Path: path.Text(), Text: fmt.Sprintf("import %s as %s;", path.Text(), name)})
		}
		return n.Is("source_file", "import_list")
	})
	return imports
}
