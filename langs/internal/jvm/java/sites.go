package java

import (
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/jvm"
	"gutcheck/langs/internal/syntax"
)

// Switch writes a conditional expression, or an if around a call that is removed.
func (Dialect) Switch(site jvm.Site, on string) (before, after string) {
	if site.Kind == source.CallRemoved {
		return "{if (!" + on + ") {", "}}"
	}
	return "(" + on + " ? (" + site.Inline + ") : ", ")"
}

func sites(functions []function) []jvm.Site {
	found := jvm.Sites{OneLine: func(n *syntax.Node) (string, bool) { return jvm.Flatten(n), !strings.Contains(n.Text(), `"""`) }}
	for _, f := range functions {
		returns := f.own("return_statement")
		f.body.Walk(func(n *syntax.Node) bool {
			if n.Damaged && !n.Is("block", "constructor_body") || isNoise(n) {
				return false
			}
			if slices.Contains(returns, n) && n.Kid(0) != nil && !assigns(n) {
				found.Returned(n.Kid(0), f.result)
			}
			visit(&found, n)
			return true
		})
	}
	slices.SortStableFunc(found.List, func(a, b jvm.Site) int { return a.Span.Start - b.Span.Start })
	return found.List
}

// isNoise reports whether nothing in a node is worth mutating. Local classes hold functions of their own.
func isNoise(n *syntax.Node) bool {
	switch n.Type {
	case "class_body", "switch_label", "annotation", "assert_statement", "throw_statement":
		return true
	case "method_invocation":
		return jvm.IsLogging(n.Text())
	case "expression_statement":
		return n.Kid(0).Is("method_invocation") && jvm.IsLogging(n.Text())
	case "block":
		return len(n.Kids()) > 0 && !slices.ContainsFunc(n.Kids(), func(kid *syntax.Node) bool { return !isLogStatement(kid) })
	case "if_statement":
		return n.Get("alternative") == nil && isLogStatement(n.Get("consequence"))
	}
	return false
}

func isLogStatement(n *syntax.Node) bool { return n.Is("expression_statement", "block") && isNoise(n) }

func visit(found *jvm.Sites, n *syntax.Node) {
	switch n.Type {
	case "if_statement", "ternary_expression", "while_statement", "do_statement", "for_statement":
		condition := n.Get("condition")
		if condition.Is("parenthesized_expression") {
			condition = condition.Kid(0)
		}
		if condition != nil && !condition.Is("true", "false") && !assigns(condition) {
			found.Condition(condition, !n.Is("if_statement", "ternary_expression"))
		}
	case "true", "false":
		// The compiler relies on while (true) to know that what follows is never reached.
		if n.Field != "condition" && n.Parent.Field != "condition" {
			found.Boolean(n)
		}
	case "binary_expression":
		if !isConstant(n) && !isText(n) && !assigns(n) {
			found.Binary(n, n.Get("left"), n.Get("operator"), n.Get("right"), n.Parent.Is("binary_expression"))
		}
		for _, operand := range n.Kids() {
			if !assigns(operand) && !n.InConditionOf("while_statement", "do_statement", "for_statement") {
				found.Clause(operand, n.Get("operator").Text())
			}
		}
	case "expression_statement":
		// In the arm of a switch, a call may be the value.
		if n.Kid(0).Is("method_invocation") && !n.Parent.Is("switch_rule") && !assigns(n) {
			found.Replace(n, source.CallRemoved, ";")
		}
	}
}

// assigns reports whether code after an expression may need a variable that it binds or sets.
func assigns(n *syntax.Node) bool {
	return jvm.Contains(n, func(inner *syntax.Node) bool {
		return inner.Is("assignment_expression", "record_pattern") || inner.Is("instanceof_expression") && inner.Get("name") != nil
	})
}

// isConstant finds arithmetic that the compiler folds, and may narrow to a byte or a char.
func isConstant(n *syntax.Node) bool {
	return !jvm.Contains(n, func(inner *syntax.Node) bool { return inner.Is("identifier", "this") })
}

// isText reports whether the source shows that an expression is a string, which "-" does not take.
func isText(n *syntax.Node) bool {
	switch {
	case n == nil:
		return false
	case n.Is("binary_expression"):
		return n.Get("operator").Is("+") && (isText(n.Get("left")) || isText(n.Get("right")))
	case n.Is("parenthesized_expression", "ternary_expression", "field_access"):
		return isText(n.Kid(-1))
	case n.Is("method_invocation"):
		name := n.Get("name").Text()
		return slices.Contains(textMethods, name) || declaredAsText(n, name)
	}
	return n.Is("string_literal") || n.Is("identifier") && declaredAsText(n, n.Text())
}

var textMethods = []string{"toString", "substring", "trim", "strip", "format", "join", "toUpperCase", "toLowerCase", "repeat", "replace", "name", "getName"}

func declaredAsText(use *syntax.Node, name string) bool {
	return jvm.Contains(use.Ancestor("program"), func(n *syntax.Node) bool {
		return n.Field == "type" && n.Text() == "String" && jvm.Contains(n.Parent, func(declared *syntax.Node) bool {
			return declared.Field == "name" && declared.Text() == name && (declared.Parent == n.Parent || declared.Parent.Parent == n.Parent)
		})
	})
}
