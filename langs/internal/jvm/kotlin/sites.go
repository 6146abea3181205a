package kotlin

import (
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/jvm"
	"gutcheck/langs/internal/syntax"
)

// Switch writes an if, which is an expression here.
func (Dialect) Switch(site jvm.Site, on string) (before, after string) {
	if site.Kind == source.CallRemoved {
		return "if (!" + on + ") { ", " }"
	}
	return "(if (" + on + ") (" + site.Inline + ") else ", ")"
}

// oneLine refuses text in which a line break may end a statement or belong to a string.
func oneLine(n *syntax.Node) (string, bool) {
	return jvm.Flatten(n), n.Line == n.EndLine || !strings.Contains(n.Text(), "{") && !strings.Contains(n.Text(), `"""`)
}

func sites(functions []function) []jvm.Site {
	found := jvm.Sites{OneLine: oneLine}
	for _, f := range functions {
		returned := []*syntax.Node{f.expression()}
		for _, jump := range f.own("jump_expression") {
			if jump.Child("return") != nil {
				returned = append(returned, jump.Kid(0))
			}
		}
		f.body.Walk(func(n *syntax.Node) bool {
			if n.Damaged || isNoise(n) {
				return false
			}
			if slices.Contains(returned, n) && !hasModifier(f.node, "tailrec") {
				found.Returned(n, f.result)
			}
			visit(&found, n)
			return true
		})
	}
	slices.SortStableFunc(found.List, func(a, b jvm.Site) int { return a.Span.Start - b.Span.Start })
	return found.List
}

// isNoise reports whether nothing in a node is worth mutating. Local classes and functions have mutants of their own.
func isNoise(n *syntax.Node) bool {
	switch n.Type {
	case "class_body", "function_declaration", "annotation", "when_condition", "string_literal", "function_value_parameters":
		return true
	case "jump_expression":
		return n.Child("throw") != nil
	case "call_expression":
		return jvm.IsLogging(n.Text()) || slices.Contains([]string{"contract", "assert", "error", "TODO"}, n.Kid(0).Text())
	case "annotated_lambda":
		// The message of require and check.
		return throwers[n.Parent.Parent.Kid(0).Kid(0).Text()] != ""
	case "if_expression":
		body := n.Child("control_structure_body")
		only := body.Kid(0)
		if only.Is("statements") && len(only.Kids()) == 1 {
			only = only.Kid(0)
		}
		return n.Child("else") == nil && only.Is("call_expression") && jvm.IsLogging(only.Text())
	}
	return false
}

func visit(found *jvm.Sites, n *syntax.Node) {
	switch n.Type {
	case "if_expression", "while_statement", "do_while_statement":
		if tested := condition(n); tested != nil && !tested.Is("boolean_literal") && !casts(tested) {
			found.Condition(tested, !n.Is("if_expression"))
		}
	case "boolean_literal":
		if !n.Parent.Is("while_statement", "do_while_statement") {
			found.Boolean(n)
		}
	case "comparison_expression", "equality_expression", "conjunction_expression", "disjunction_expression":
		if isBinary(n) && !casts(n) {
			found.Binary(n, first(n), operatorOf(n), last(n), isBinary(n.Parent))
		}
		for _, operand := range n.Kids() {
			if isBinary(n) && !casts(operand) && !steersLoop(n) {
				found.Clause(operand, operatorOf(n).Text())
			}
		}
	case "additive_expression", "multiplicative_expression":
		if isBinary(n) && isArithmetic(n) {
			found.Binary(n, first(n), operatorOf(n), last(n), false)
		}
	case "call_expression":
		if isStatement(n) && !casts(n) {
			found.Replace(n, source.CallRemoved, unit)
		}
	}
}

func steersLoop(n *syntax.Node) bool {
	tested := condition(n.Ancestor("while_statement", "do_while_statement"))
	return jvm.Contains(tested, func(inner *syntax.Node) bool { return inner == n })
}

var smartCast = regexp.MustCompile(`\bis\b|\bnull\b|Null|!!|\bas\b|\?\.|\?:`)

// casts reports whether code after an expression may rely on a smart cast that it makes, which a switch would lose.
func casts(n *syntax.Node) bool { return smartCast.MatchString(n.Text()) }

// isArithmetic leaves out strings, which "-" does not take, and constants, whose type depends on where they stand.
func isArithmetic(n *syntax.Node) bool {
	isText := func(operand *syntax.Node) bool {
		return operand.Is("string_literal", "character_literal") || operand.Is("simple_identifier") && jvm.Contains(n.Ancestor("source_file"), func(declared *syntax.Node) bool {
			return declared.Is("parameter", "class_parameter", "variable_declaration") &&
				declared.Child("simple_identifier").Text() == operand.Text() && declaredType(declared) == "String"
		})
	}
	for chain := n; isBinary(chain); chain = first(chain) {
		if isText(first(chain)) || isText(last(chain)) {
			return false
		}
	}
	return jvm.Contains(n, func(inner *syntax.Node) bool { return inner.Is("simple_identifier") })
}

// isStatement reports whether nothing takes the value of an expression: the last one of a lambda or branch may be used.
func isStatement(n *syntax.Node) bool {
	list := n.Parent
	switch {
	case !list.Is("statements"):
		return false
	case list.Kid(-1) != n, list.Parent.Is("function_body", "anonymous_initializer", "secondary_constructor"):
		return true
	case !list.Parent.Is("control_structure_body"):
		return false
	}
	owner := list.Parent.Parent
	return owner.Is("for_statement", "while_statement", "do_while_statement") || owner.Is("if_expression") && isStatement(owner)
}
