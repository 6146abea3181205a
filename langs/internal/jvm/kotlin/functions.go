package kotlin

import (
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/internal/steps"
	"gutcheck/langs/internal/jvm"
	"gutcheck/langs/internal/syntax"
)

// function is a function, an accessor, a constructor, an init block, or a lambda that none of those holds.
type function struct {
	node *syntax.Node
	name string
	// body holds the braces and statements, or the "=" and the expression.
	body *syntax.Node
	// result is the declared type as written: "Unit" for none, "" where it is left to the compiler.
	result string
}

const unit = "Unit"

var (
	constructorTypes = []string{"anonymous_initializer", "secondary_constructor"}
	namedTypes       = append([]string{"function_declaration", "getter", "setter"}, constructorTypes...)
	closureTypes     = []string{"lambda_literal", "anonymous_function"}
)

func findFunctions(root *syntax.Node) []function {
	var found []function
	root.Walk(func(n *syntax.Node) bool {
		if f := asFunction(n); f.body != nil && f.name != "" {
			if f.result == "" && f.body.Child("{") != nil && !n.Is("lambda_literal", "getter") {
				f.result = unit
			}
			found = append(found, f)
		}
		return true
	})
	return found
}

func asFunction(n *syntax.Node) function {
	body := n.Child("function_body")
	switch {
	case n.Is("function_declaration"):
		return function{n, name(n.Child("simple_identifier")), body, declaredType(n)}
	case n.Is("getter"):
		return function{n, propertyName(property(n)), body, declaredType(property(n).Child("variable_declaration"))}
	case n.Is("setter"):
		return function{n, propertyName(property(n)), body, unit}
	case n.Is(constructorTypes...) && n.Child("{") != nil:
		return function{n, name(n.Ancestor(classTypes...).Child("type_identifier")), n, unit}
	case !n.Is(closureTypes...) || n.Ancestor(slices.Concat(namedTypes, closureTypes)...) != nil:
		return function{}
	}
	owner := n.Ancestor("property_declaration", "class_parameter", "enum_entry")
	if n.Is("anonymous_function") {
		return function{n, propertyName(owner), body, declaredType(n)}
	}
	result := ""
	if signature := owner.Child("variable_declaration").Child("function_type"); n.Parent == owner && signature != nil {
		result = jvm.Flatten(signature.Kid(-1))
	}
	return function{n, propertyName(owner), n, result}
}

// property returns an accessor's property. The grammar makes one on a line of its own the property's sibling.
func property(accessor *syntax.Node) *syntax.Node {
	if accessor.Parent.Is("property_declaration") {
		return accessor.Parent
	}
	siblings := accessor.Parent.Children
	for _, sibling := range slices.Backward(siblings[:slices.Index(siblings, accessor)]) {
		if sibling.Is("property_declaration") {
			return sibling
		}
	}
	return nil
}

func propertyName(declaration *syntax.Node) string {
	if variable := declaration.Child("variable_declaration"); variable != nil {
		declaration = variable
	}
	return name(declaration.Child("simple_identifier"))
}

func define(functions []function, digest func(...*syntax.Node) string) []jvm.Definition {
	var definitions []jvm.Definition
	for _, f := range functions {
		described := f.describe(lowerBody(f.body))
		described.Digest = digest(f.node)
		definitions = append(definitions, jvm.Definition{Function: described, Guard: f.guard, Hold: f.hold, Uses: f.uses, Node: f.node})
	}
	return definitions
}

var (
	absentType = regexp.MustCompile(`\?$|^(\w+\.)*(Result|Optional)<`)
	givesNull  = regexp.MustCompile(`(else|->) null\b|OrNull\b|\.find\b|\bas\?|\brunCatching\b|\bOptional\b`)
)

func (f function) describe(body *steps.Node) source.Function {
	described := source.Function{
		Name: f.name, Qualified: f.qualified(), Line: f.node.Line, EndLine: f.node.EndLine, Span: f.node.Span, Complexity: f.complexity(),
	}
	if keyword := f.node.Child("fun", "constructor", "get", "set"); keyword != nil {
		described.Line = keyword.Line
	}
	if f.node.Is("getter") {
		described.CalledAs = []string{"get" + strings.ToUpper(f.name[:1]) + f.name[1:]}
	} else if f.node.Is(constructorTypes...) {
		described.CalledAs = []string{f.name}
	}
	switch {
	case f.result != unit:
		// For a type that is left to the compiler, the guard reports whether it is nullable.
		described.Untyped = f.result == ""
		described.MayBeAbsent = absentType.MatchString(f.result) || described.Untyped && givesNull.MatchString(f.body.Text())
	case f.thrown() != "":
		described.Returns = source.ReturnsError
	default:
		described.Returns = source.ReturnsNothing
	}
	described.Values = jvm.Values(described.Returns, body)
	if list := parameters(f.node); len(list) > 0 && f.result != "" && len(f.arguments()) == len(list) {
		described.TakesIdentity = declaredType(list[0]) == f.result && !jvm.ReturnsName(body, f.arguments()[0]) &&
			!strings.Contains(f.node.Child("function_value_parameters").Text(), "vararg")
	}
	switch closing := f.body.Child("}"); {
	case f.result == "Nothing":
		described.Doubt = "it never returns"
	case f.body.Damaged && (closing == nil || closing.Missing), closing == nil && f.expression() == nil:
		described.Doubt = "its syntax could not be read"
	}
	return described
}

// expression returns the expression that is the body, or nil.
func (f function) expression() *syntax.Node {
	if f.body.Child("=") == nil {
		return nil
	}
	return f.body.Kid(-1)
}

func (f function) qualified() string {
	names := []string{f.name}
	for outer := f.node.Parent; outer != nil; outer = outer.Parent {
		if outer.Is(classTypes...) {
			names = slices.Insert(names, 0, name(outer.Child("type_identifier")))
		} else if outer.Is("function_declaration", "enum_entry") {
			names = slices.Insert(names, 0, name(outer.Child("simple_identifier")))
		}
	}
	return strings.Join(names, ".")
}

// own lists the nodes of a type in the body, and not in the functions inside it. A lambda's are included, since a
// bare return in one leaves the function.
func (f function) own(nodeType string) []*syntax.Node {
	return f.body.Own([]string{nodeType}, "function_declaration", "anonymous_function", "class_body")
}

var throwers = map[string]string{
	"require": "IllegalArgumentException", "requireNotNull": "IllegalArgumentException",
	"check": "IllegalStateException", "checkNotNull": "IllegalStateException", "error": "IllegalStateException",
}

var className = regexp.MustCompile(`^(\w+\.)*[A-Z]\w*$`)

// thrown returns the class that the body first throws, "Exception" if it does not show, or "" if it throws nothing.
func (f function) thrown() string {
	for _, jump := range f.own("jump_expression") {
		if jump.Child("throw") != nil {
			if class := jump.Kid(0).Kid(0).Text(); className.MatchString(class) {
				return class
			}
			return "Exception"
		}
	}
	for _, call := range f.own("call_expression") {
		if class := throwers[call.Kid(0).Text()]; class != "" {
			return class
		}
	}
	return ""
}

func (f function) complexity() int {
	count := 1
	f.body.Walk(func(n *syntax.Node) bool {
		if n.Is("if", "for", "while", "catch", "&&", "||", "?:") || n.Is("when_entry") && n.Child("else") == nil {
			count++
		}
		return !n.Is("function_declaration", "class_body")
	})
	return count
}
