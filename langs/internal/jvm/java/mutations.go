package java

import (
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/jvm"
	"gutcheck/langs/internal/mutate"
	"gutcheck/langs/internal/syntax"
)

// Switch writes a conditional expression, or an if around a call that is removed.
func (Dialect) Switch(kind source.MutationKind, mutated, on string) (before, after string) {
	if kind == source.CallRemoved {
		return "{if (!" + on + ") {", "}}"
	}
	return "(" + on + " ? (" + mutated + ") : ", ")"
}

func mutants(content []byte, functions []function) []mutate.Mutant {
	var bodies []*mutate.Node
	for _, f := range functions {
		returns := f.own("return_statement")
		bodies = append(bodies, mutate.From(f.body, func(n *syntax.Node) mutate.Node {
			view := view(n)
			if slices.Contains(returns, n.Parent) && !assigns(n) {
				view.Others = jvm.OtherResults(n, f.result)
			}
			return view
		}))
	}
	return mutate.List(content, bodies, mutate.Dialect{
		True: "true", False: "false", NoCall: ";", PrintSwap: printSwap, InPlace: []source.Skip{source.Equivalent},
	})
}

var forms = map[string]mutate.Form{
	"class_body": mutate.Opaque, "switch_label": mutate.Opaque, "annotation": mutate.Opaque,
	"true": mutate.Boolean, "false": mutate.Boolean, "method_invocation": mutate.Call, "parenthesized_expression": mutate.Group,
	"binary_expression": mutate.Operation, "assignment_expression": mutate.Operation,
	"block": mutate.Block, "expression_statement": mutate.Block, "if_statement": mutate.Branch, "ternary_expression": mutate.Branch,
	"while_statement": mutate.Loop, "do_statement": mutate.Loop, "for_statement": mutate.Loop,
}

func view(n *syntax.Node) mutate.Node {
	if n.Damaged && !n.Is("block", "constructor_body") {
		return mutate.Node{Form: mutate.Opaque}
	}
	view := mutate.Node{Form: forms[n.Type], Fails: n.Is("assert_statement", "throw_statement")}
	isWrapped := n.Parent.Is("parenthesized_expression")
	if n.Field == "condition" && !n.Is("parenthesized_expression") || isWrapped && n.Parent.Field == "condition" {
		// The compiler relies on while (true) to know that what follows is never reached.
		view.Tested, view.Fixed = !isWrapped || !n.Parent.Parent.Is("switch_expression"), n.Is("true", "false")
	}
	view.Fixed = view.Fixed || (view.Tested || isWrapped || n.Parent.Is("binary_expression")) && assigns(n)
	switch n.Type {
	case "method_invocation":
		view.Callee = n.Get("object").Text() + "." + n.Get("name").Text()
	case "expression_statement": // in the arm of a switch, a call may be the value
		view.Removable = n.Kid(0).Is("method_invocation") && !n.Parent.Is("switch_rule") && !assigns(n)
	}
	return view
}

func printSwap(swap *mutate.Mutant) bool {
	n := swap.Node.Tree()
	if swap.With == "||" && n.Parent.Is("binary_expression") {
		swap.Replacement = "(" + swap.Replacement + ")"
	}
	return !assigns(n) && !isConstant(n) && !isText(n) && !strings.Contains(swap.Original, `"""`)
}

// assigns reports whether code after an expression may need a variable that it binds or sets.
func assigns(n *syntax.Node) bool {
	return n.Has(func(inner *syntax.Node) bool {
		return inner.Is("assignment_expression", "record_pattern") || inner.Is("instanceof_expression") && inner.Get("name") != nil
	})
}

// isConstant finds arithmetic that the compiler folds, and may narrow to a byte or a char.
func isConstant(n *syntax.Node) bool {
	return !n.Has(func(inner *syntax.Node) bool { return inner.Is("identifier", "this") })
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
	return use.Ancestor("program").Has(func(n *syntax.Node) bool {
		return n.Field == "type" && n.Text() == "String" && n.Parent.Has(func(declared *syntax.Node) bool {
			return declared.Field == "name" && declared.Text() == name && (declared.Parent == n.Parent || declared.Parent.Parent == n.Parent)
		})
	})
}
