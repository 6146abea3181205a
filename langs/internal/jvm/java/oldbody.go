package java

import (
	"fmt"
	"slices"
	"strings"

	"gutcheck/internal/list"
	"gutcheck/internal/source"
	"gutcheck/langs/internal/declared"
	"gutcheck/langs/internal/jvm"
	"gutcheck/langs/internal/syntax"
)

// hold turns the guarded body into "if (ON) { OLD } else { BODY }". Either branch may assign the final fields.
func (f function) hold(_ jvm.Guard, before jvm.OldBody) (held jvm.Held, refusal string) {
	old := findFunctions(before.Node)[0]
	if refusal := f.cannotHold(old); refusal != "" {
		return held, refusal
	}
	text := jvm.Flatten(old.body)
	if old.body.Is("block", "constructor_body") {
		span := old.guardedSpan()
		text = text[span.Start-old.body.Span.Start : span.End-old.body.Span.Start]
	} else if text += ";"; f.result != void {
		text = "return " + text
	}
	return jvm.Held{Before: fmt.Sprintf(" if (%s) {%s} else {", before.On, text), After: "}", At: f.guardedSpan().Start}, ""
}

func (f function) cannotHold(old function) (refusal string) {
	isTextBlock := func(n *syntax.Node) bool { return n.Is("string_literal") && n.Line != n.EndLine }
	delegation := old.body.Child("explicit_constructor_invocation")
	switch {
	case callShape(old.node) != callShape(f.node), old.result != f.result, !isSubset(thrownTypes(old.node), thrownTypes(f.node)), f.setsNewField(old):
		return source.Misfit
	case old.header() != f.header(), delegation != nil && delegation != old.body.Kid(0):
		return "more than its body changed"
	case old.body.Has(isTextBlock):
		return "its old body has a text block"
	case f.assignsWhatIsCaptured(old), old.assignsWhatIsCaptured(f):
		return "one body assigns a parameter that the other captures"
	}
	return ""
}

// callShape is what the callers of a function rely on.
func callShape(function *syntax.Node) string {
	parts := []*syntax.Node{function.Child("modifiers").Child("static"), function.Get("type")}
	parameters := function.Get("parameters").Kids()
	for _, parameter := range parameters {
		if parameter.Is("spread_parameter") {
			parts = append(parts, parameter.Kid(-2), parameter.Child("..."))
		}
		parts = append(parts, parameter.Get("type"), parameter.Get("dimensions"))
	}
	return fmt.Sprint(len(parameterNames(function)), syntax.Digest(nil, parts...))
}

// inertModifiers make no difference to a call that compiles.
var inertModifiers = []string{"public", "protected", "private", "final", "Override", "Deprecated", "SuppressWarnings"}

// header is all that the two bodies have to share.
func (f function) header() string {
	return strings.Join(parameterNames(f.node), ",") + syntax.Digest(func(n *syntax.Node) (string, bool) {
		if n.Is("modifiers") {
			kept := list.Filter(n.Children, func(modifier *syntax.Node) bool {
				return !slices.Contains(inertModifiers, modifier.Type) && !slices.Contains(inertModifiers, modifier.Get("name").Text())
			})
			if len(kept) > 0 {
				return syntax.Digest(nil, kept...), true
			}
		}
		return "", n.Is("modifiers")
	}, f.node.Child("modifiers"), f.node.Get("type_parameters"), f.node.Get("parameters"), f.body.Child("explicit_constructor_invocation"))
}

func thrownTypes(function *syntax.Node) []string {
	return list.Map(function.Child("throws").Kids(), simpleName)
}

func isSubset(some, all []string) bool {
	return list.Every(some, func(name string) bool { return slices.Contains(all, name) })
}

// setsNewField reports whether a constructor has to set a final field that its old body knows nothing of.
func (f function) setsNewField(old function) bool {
	words := declared.Words(old.node)
	return f.node.Is("constructor_declaration") && f.unsetFields() != "" && slices.ContainsFunc(f.node.Parent.Kids(), func(member *syntax.Node) bool {
		modifiers, declarator := member.Child("modifiers"), member.Child("variable_declarator")
		return declarator != nil && declarator.Get("value") == nil && modifiers.Child("final") != nil && modifiers.Child("static") == nil &&
			!words[declarator.Get("name").Text()]
	})
}

// assignsWhatIsCaptured reports whether a parameter would no longer be effectively final for the other body.
func (f function) assignsWhatIsCaptured(other function) bool {
	return f.body.Has(func(n *syntax.Node) bool {
		name := n.Kid(0).Text()
		if !n.Is("assignment_expression", "update_expression") || !slices.Contains(f.arguments(), name) {
			return false
		}
		isFinal := slices.ContainsFunc(other.node.Get("parameters").Kids(), func(parameter *syntax.Node) bool {
			return parameter.Get("name").Text() == name && parameter.Child("modifiers").Child("final") != nil
		})
		return isFinal || other.body.Has(func(closure *syntax.Node) bool {
			return closure.Is("lambda_expression", "class_body") && declared.Words(closure)[name]
		})
	})
}

func (f function) uses() map[string]bool {
	return jvm.FreeWords(f.node, func(n *syntax.Node) bool { return n == f.name || declaresVariable(n) }, func(n *syntax.Node) bool {
		return n.Field == "field" || n.Field == "name" && n.Parent.Is("method_invocation")
	})
}

// Declared lists the types and members of a file.
func (Dialect) Declared(root *syntax.Node) declared.File {
	file := declared.In(root)
	root.Walk(func(n *syntax.Node) bool {
		switch name := n.Get("name").Text(); {
		case n.Is("method_declaration", "constructor_declaration", "record_declaration"):
			file.Add(name, callShape(n))
		case n.Is("variable_declarator"):
			file.Add(name, simpleName(n.Parent.Get("type")))
		case n.Is(classTypes...), n.Is("enum_constant"):
			file.Add(name, "")
		}
		return !n.Is(namedTypes...) && !n.Is("block", "variable_declarator")
	})
	return file
}

// Imports leaves out those of a whole package.
func (Dialect) Imports(root *syntax.Node) (imports []jvm.Import) {
	for _, n := range root.Kids() {
		if path := n.Child("scoped_identifier"); n.Is("import_declaration") && n.Child("asterisk") == nil {
			imports = append(imports, jvm.Import{Name: path.Get("name").Text(), Path: path.Text(), Text: jvm.Flatten(n)})
		}
	}
	return imports
}
