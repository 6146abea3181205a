package java

import (
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/internal/steps"
	"gutcheck/langs/internal/jvm"
	"gutcheck/langs/internal/syntax"
)

// function is a method, a constructor, or a lambda that no method holds.
type function struct {
	node, name, body *syntax.Node
	// result is the declared type as written: "void" for none, "" for a lambda whose type is not in sight.
	result string
}

const void = "void"

var (
	constructorTypes = []string{"constructor_declaration", "compact_constructor_declaration"}
	namedTypes       = append([]string{"method_declaration"}, constructorTypes...)
)

func findFunctions(root *syntax.Node) []function {
	var found []function
	root.Walk(func(n *syntax.Node) bool {
		switch {
		case n.Get("body") == nil || n.Get("name") == nil && !n.Is("lambda_expression"):
		case n.Is("method_declaration"):
			found = append(found, function{n, n.Get("name"), n.Get("body"), typeText(n.Get("type")) + n.Get("dimensions").Text()})
		case n.Is(constructorTypes...):
			found = append(found, function{n, n.Get("name"), n.Get("body"), void})
		case n.Is("lambda_expression") && n.Ancestor(append([]string{"lambda_expression"}, namedTypes...)...) == nil:
			if owner := n.Ancestor(append([]string{"variable_declarator", "enum_constant"}, classTypes...)...); owner.Get("name") != nil {
				found = append(found, function{n, owner.Get("name"), n.Get("body"), lambdaResult(n)})
			}
		}
		return true
	})
	return found
}

// typeText returns a type on one line and without annotations, which a local variable may not take.
func typeText(node *syntax.Node) string {
	if node.Is("annotated_type") {
		node = node.Kid(-1)
	}
	if node == nil {
		return ""
	}
	return jvm.Flatten(node)
}

// functionalResults gives the result of the JDK's functional interfaces; "last" is their last type argument.
var functionalResults = []struct {
	name   *regexp.Regexp
	result string
}{
	{regexp.MustCompile(`^(Runnable|(Bi|Int|Long|Double)?Consumer)$`), void},
	{regexp.MustCompile(`^((Bi|Int|Long|Double)?Predicate|BooleanSupplier)$`), "boolean"},
	{regexp.MustCompile(`^(Comparator|ToInt(Bi)?Function|Int(Supplier|UnaryOperator|BinaryOperator))$`), "int"},
	{regexp.MustCompile(`^(ToLong(Bi)?Function|Long(Supplier|UnaryOperator|BinaryOperator))$`), "long"},
	{regexp.MustCompile(`^(ToDouble(Bi)?Function|Double(Supplier|UnaryOperator|BinaryOperator))$`), "double"},
	{regexp.MustCompile(`^((Bi|Int|Long|Double)?Function|Supplier|Callable|UnaryOperator|BinaryOperator)$`), "last"},
}

func lambdaResult(lambda *syntax.Node) string {
	if declared := lambda.Parent.Parent.Get("type"); lambda.Parent.Is("variable_declarator") {
		for _, known := range functionalResults {
			last := declared.Child("type_arguments").Kid(-1)
			switch {
			case !known.name.MatchString(simpleName(declared)):
			case known.result != "last":
				return known.result
			case !last.Is("wildcard"):
				return typeText(last)
			}
		}
	}
	if body := lambda.Get("body"); body.Is("block") && len(jvm.Returned(lowerBody(body))) == 0 {
		return void
	}
	return ""
}

func define(functions []function) []jvm.Definition {
	byName := bodies{}
	lowered := make([]*steps.Node, len(functions))
	for i, f := range functions {
		lowered[i] = lowerBody(f.body)
		byName[f.name.Text()] = append(byName[f.name.Text()], lowered[i])
	}
	var definitions []jvm.Definition
	for i, f := range functions {
		definitions = append(definitions, jvm.Definition{Function: f.describe(lowered[i], byName), Guard: f.guard, Hold: f.hold, Uses: f.uses, Node: f.node})
	}
	return definitions
}

func (f function) describe(body *steps.Node, neighbours bodies) source.Function {
	described := source.Function{
		Name: f.name.Text(), Qualified: f.qualified(), Line: f.name.Line, EndLine: f.node.EndLine, Span: f.node.Span,
		Digest: syntax.Digest(nil, f.node), Complexity: f.complexity(),
	}
	if f.node.Is("lambda_expression") {
		described.Line = f.node.Line
	} else if f.node.Is(constructorTypes...) {
		described.CalledAs = []string{described.Name}
	}
	switch {
	case f.result != void:
		described.MayBeAbsent = f.declaresAbsence() || boxes[f.result] == "" && neighbours.mayBeNull(body)
	case f.thrown() != nil:
		described.Returns = source.ReturnsError
	default:
		described.Returns = source.ReturnsNothing
	}
	described.Values = jvm.Values(described.Returns, body)
	if first := f.node.Get("parameters").Child("formal_parameter"); first != nil && first == f.node.Get("parameters").Kid(0) {
		described.TakesIdentity = typeText(first.Get("type")) == f.result && !jvm.ReturnsName(body, first.Get("name").Text())
	}
	if f.body.Damaged && (!f.body.Is("block", "constructor_body") || f.body.Child("}") == nil || f.body.Child("}").Missing) {
		described.Doubt = "its syntax could not be read"
	}
	return described
}

var optionalType = regexp.MustCompile(`\bOptional(Int|Long|Double)?\b`)

func (f function) declaresAbsence() bool {
	declared := annotations(f.node)
	_, nullable := declared["Nullable"]
	_, checkForNull := declared["CheckForNull"]
	return nullable || checkForNull || optionalType.MatchString(f.result)
}

func (f function) qualified() string {
	names := []string{f.name.Text()}
	for outer := f.node.Parent; outer != nil; outer = outer.Parent {
		name := outer.Get("name")
		if name != nil && name != f.name && outer.Is(slices.Concat(classTypes, namedTypes, []string{"enum_constant"})...) {
			names = slices.Insert(names, 0, name.Text())
		}
	}
	return strings.Join(names, ".")
}

// own lists the nodes of some types that the function itself runs, and not its lambdas or local classes.
func (f function) own(types ...string) []*syntax.Node {
	return f.body.Own(types, "lambda_expression", "class_body")
}

// thrown returns what the body's first throw statement throws, or nil.
func (f function) thrown() *syntax.Node {
	if throws := f.own("throw_statement"); len(throws) > 0 {
		return throws[0].Kid(0)
	}
	return nil
}

func (f function) complexity() int {
	count := 1
	f.body.Walk(func(n *syntax.Node) bool {
		if !n.Named && n.Is("if", "for", "while", "case", "catch", "&&", "||") || n.Is("ternary_expression") {
			count++
		}
		return !n.Is("class_body")
	})
	return count
}
