package python

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/syntax"
)

// definition is a function that gets a row: a def, a named lambda, or a lambda outside any function.
type definition struct {
	// node is the def or the lambda; or just the keyword of a def that did not parse.
	node *syntax.Node
	name string
}

var (
	nameAfterDef = regexp.MustCompile(`^def\s+([^\s(\[:]+)`)
	isProtocol   = regexp.MustCompile(`\b(Protocol|Interface)\b`)
	starred      = regexp.MustCompile(`^[*/]`)
	constructors = set("__init__ __new__ __post_init__ __attrs_post_init__")
)

// definitions lists the functions that have a body, in source order.
func definitions(root *syntax.Node) []definition {
	var found []definition
	root.Walk(func(n *syntax.Node) bool {
		switch {
		case n.Is("function_definition") && !isBodiless(n):
			found = append(found, definition{n, n.Get("name").Text()})
		case n.Is("lambda") && n.Named:
			if name := lambdaName(n); name != "" {
				found = append(found, definition{n, name})
			}
		case n.Text() == "def" && len(n.Children) == 0 && !n.Parent.Is("function_definition", "string") && root.Damaged:
			if name := nameAfterDef.FindStringSubmatch(root.Text()[n.Span.Start-root.Span.Start:]); name != nil {
				found = append(found, definition{n, name[1]})
			}
		}
		return true
	})
	return found
}

// isBodiless reports whether a def only declares a signature.
func isBodiless(function *syntax.Node) bool {
	declares := hasDecorator(function, "overload", "abstractmethod", "abstractproperty") ||
		isProtocol.MatchString(ownerClass(function).Get("superclasses").Text())
	return !function.Damaged && !slices.ContainsFunc(statementsOf(function), func(statement *syntax.Node) bool {
		isPlaceholder := statement.Is("pass_statement") ||
			statement.Is("raise_statement") && lastName(calleeOf(statement.Kid(0))) == "NotImplementedError"
		return statement.Text() != "..." && (!declares || !isPlaceholder)
	})
}

// ownerClass returns the class of which a function is a method, or nil.
func ownerClass(function *syntax.Node) *syntax.Node {
	if owner := function.Ancestor("class_definition", "function_definition", "lambda"); owner.Is("class_definition") {
		return owner
	}
	return nil
}

// lambdaName returns "" for a callback, which belongs to the function around it.
func lambdaName(lambda *syntax.Node) string {
	holder := lambda.Parent
	for holder.Is("parenthesized_expression") {
		holder = holder.Parent
	}
	if name := lastName(holder.Get("left")); holder.Is("assignment") && name != "" {
		return name
	}
	switch key := holder.Get("key"); {
	case lambda.Ancestor("function_definition", "lambda") != nil:
		return handlerName(lambda)
	case key.Is("string"):
		return stringValue(key)
	case lastName(key) != "":
		return lastName(key)
	}
	if name := lastName(lambda.Ancestor("assignment").Get("left")); name != "" {
		return name
	}
	return "<lambda>"
}

// qualified puts the enclosing classes and functions before a name.
func qualified(n *syntax.Node, name string) string {
	return strings.Join(append(enclosingNames(n), name), ".")
}

func enclosingNames(n *syntax.Node) []string {
	var names []string
	for n = n.Ancestor("class_definition", "function_definition"); n != nil; n = n.Ancestor("class_definition", "function_definition") {
		names = slices.Insert(names, 0, n.Get("name").Text())
	}
	return names
}

func (d definition) describe(content []byte) source.Function {
	last := lastToken(d.node)
	function := source.Function{
		Name: d.name, Qualified: qualified(d.node, d.name), Line: d.node.Line, EndLine: last.EndLine, Registered: handlerName(d.node) != "",
		Span:   source.Span{Start: whole(d.node).Span.Start, End: last.Span.End},
		Digest: digest(whole(d.node)), Complexity: complexity(d.node), Untyped: d.node.Get("return_type") == nil,
	}
	if d.node.Get("body") == nil || d.node.Damaged && !endsAtDedent(content, function.Span) {
		function.Doubt = "its syntax could not be read"
		function.Digest = digest(d.node.Parent)
		return function
	}
	if class := ownerClass(d.node); class != nil && constructors[d.name] {
		function.CalledAs = []string{class.Get("name").Text()}
	}
	function.Returns = returnsOf(d.node)
	function.MayBeAbsent = function.Returns == source.ReturnsValue && mayBeAbsent(d.node)
	function.Delegates = function.Untyped && function.Returns == source.ReturnsValue && delegates(d.node)
	function.Values = wrongValues(d.node, function.Returns)
	function.TakesIdentity = function.Returns == source.ReturnsValue && d.takesIdentity()
	return function
}

// endsAtDedent reports whether the code after a span is indented no deeper than the span's first line.
func endsAtDedent(content []byte, span source.Span) bool {
	indent := span.Start - (bytes.LastIndexByte(content[:span.Start], '\n') + 1)
	_, rest, _ := bytes.Cut(content[span.End:], []byte("\n"))
	for line := range bytes.Lines(rest) {
		if code := bytes.TrimLeft(line, " \t\r\n"); len(code) > 0 && code[0] != '#' {
			return len(line)-len(code) <= indent
		}
	}
	return true
}

// receivers is 1 for a method, whose first parameter is not among a call's arguments, and otherwise 0.
func (d definition) receivers() int {
	first := d.node.Get("parameters").Kid(0)
	if ownerClass(d.node) == nil || hasDecorator(d.node, "staticmethod") || first == nil || strings.HasPrefix(first.Text(), "*") {
		return 0
	}
	if d.node.Is("lambda") && first.Text() != "self" {
		return 0
	}
	return 1
}

func (d definition) takesIdentity() bool {
	parameters := d.node.Get("parameters").Kids()
	if len(parameters) <= d.receivers() || starred.MatchString(parameters[d.receivers()].Text()) || yields(d.node) {
		return false
	}
	given, declared := parameters[d.receivers()].Get("type"), d.node.Get("return_type")
	if given != nil && declared != nil && !strings.Contains(declared.Text(), given.Text()) && !strings.Contains(given.Text(), declared.Text()) {
		return false
	}
	names := parameterNames(d.node)
	return len(names) > d.receivers() && !slices.ContainsFunc(results(d.node), func(result *syntax.Node) bool {
		return slices.ContainsFunc(alternatives(result), func(value *syntax.Node) bool { return value.Text() == names[d.receivers()] })
	})
}

func complexity(function *syntax.Node) int {
	count := 1
	function.Get("body").Walk(func(n *syntax.Node) bool {
		if n.Is("if_statement", "elif_clause", "for_statement", "while_statement", "except_clause", "except_group_clause",
			"case_clause", "conditional_expression", "boolean_operator", "for_in_clause", "if_clause") {
			count++
		}
		return !n.Is("function_definition") && (!n.Is("lambda") || lambdaName(n) == "")
	})
	return count
}
