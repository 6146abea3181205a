package python

import (
	"strings"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/mutate"
	"gutcheck/langs/internal/syntax"
)

// Mutations implements source.Mutator.
func (Language) Mutations(_ *source.Tree, _ string, content []byte) ([]source.Mutation, error) {
	root, err := parse(content)
	if err != nil {
		return nil, err
	}
	var functions []*mutate.Node
	root.Walk(func(n *syntax.Node) bool {
		if !n.Is("function_definition", "lambda") {
			return true
		}
		functions = append(functions, mutate.From(n, view))
		return false
	})
	return mutate.Mutations(mutate.List(content, functions, mutate.Dialect{True: "True", False: "False", NoCall: "None", PrintSwap: printSwap})), nil
}

var forms = map[string]mutate.Form{
	"ERROR": mutate.Opaque, "type": mutate.Opaque, "decorator": mutate.Opaque, "parameters": mutate.Opaque,
	"lambda_parameters": mutate.Opaque, "case_pattern": mutate.Opaque, "string": mutate.Opaque,
	"true": mutate.Boolean, "false": mutate.Boolean, "call": mutate.Call, "parenthesized_expression": mutate.Group,
	"comparison_operator": mutate.Operation, "boolean_operator": mutate.Operation, "binary_operator": mutate.Operation,
	"assignment": mutate.Operation, "augmented_assignment": mutate.Operation,
	"block": mutate.Block, "expression_statement": mutate.Block, "else_clause": mutate.Block, "await": mutate.Block,
	"if_statement": mutate.Branch, "elif_clause": mutate.Branch, "conditional_expression": mutate.Branch, "while_statement": mutate.Loop,
}

func view(n *syntax.Node) mutate.Node {
	view := mutate.Node{Form: forms[n.Type], Fails: n.Is("assert_statement", "raise_statement")}
	switch {
	case n.Is("function_definition") && hasDecorator(n, compilers...), n.Is("if_statement") && lastName(n.Get("condition")) == "TYPE_CHECKING":
		return mutate.Node{Form: mutate.Opaque}
	case n.Damaged && view.Form != mutate.Opaque:
		return mutate.Node{Fixed: true}
	case n.Is("parenthesized_expression"): // Python's own tree has no node for it
		return view
	case n.Is("call"):
		view.Callee = n.Get("function").Text()
	case n.Is("boolean_operator"):
		view.Defaults = suppliesDefault(n)
	}
	outer := n
	for outer.Parent.Is("parenthesized_expression") {
		outer = outer.Parent
	}
	switch holder := outer.Parent; {
	case holder.Damaged:
	case outer.Field == "condition", holder.Is("if_clause"), holder.Is("conditional_expression") && holder.Kid(1) == outer:
		view.Tested = true
		view.Fixed = n.Is("integer") || n.Is("true", "false") && holder.Is("while_statement") || strings.Contains(n.Text(), ":=")
	case holder.Is("boolean_operator"):
		view.Fixed = strings.Contains(n.Text(), ":=")
	case holder.Is("return_statement"):
		view.Others = otherResults(n)
	case holder.Is("expression_statement") && len(holder.Kids()) == 1:
		if n.Is("await") {
			n = n.Kid(0)
		}
		view.Removable = n.Is("call") && lastName(calleeOf(n)) != "__init__"
	}
	return view
}

// suppliesDefault reports whether a chain of "and" and "or" ends in a literal or stands as a statement.
func suppliesDefault(chain *syntax.Node) bool {
	for chain.Parent.Is("boolean_operator", "parenthesized_expression") {
		chain = chain.Parent
	}
	return chain.Parent.Is("expression_statement") ||
		unwrapped(unwrapped(chain).Get("right")).Is("string", "integer", "float", "none", "true", "false", "list", "tuple", "dictionary", "set", "lambda")
}

// printSwap keeps to what a switch can hold: a whole expression of Python's own tree.
func printSwap(swap *mutate.Mutant) bool {
	switch n := swap.Node.Tree(); n.Type {
	case "binary_operator":
		return !joinsSequences(n)
	case "boolean_operator": // "a or b or c" is one node there
		chain := n
		for chain.Parent.Is("boolean_operator") && chain.Parent.Get("operator").Text() == n.Get("operator").Text() {
			chain = chain.Parent
		}
		text, start := chain.Text(), chain.Span.Start
		swap.Span, swap.Original, swap.Replacement = chain.Span, text, text[:n.Span.Start-start]+swap.Replacement+text[n.Span.End-start:]
	case "augmented_assignment": // "a -= b" is "a += -b"
		step := unwrapped(n.Get("right"))
		swap.Span, swap.Original, swap.Replacement = step.Span, step.Text(), "-"+step.Text()
		if step.Is("binary_operator") {
			swap.Replacement = "-(" + step.Text() + ")"
		}
		return n.Get("operator").Is("+=", "-=") && isNumber(step)
	}
	return true
}

// joinsSequences recognizes the joining and formatting of texts and lists, whose mutants only crash.
func joinsSequences(n *syntax.Node) bool {
	if n = unwrapped(n); n.Is("binary_operator") {
		return joinsSequences(n.Get("left")) || joinsSequences(n.Get("right"))
	}
	return n.Is("string", "concatenated_string", "list", "tuple", "list_comprehension") || calleeOf(n).Text() == "str" ||
		n.Child("slice") != nil
}

// isNumber is true of what is plainly a number, so that it can be negated.
func isNumber(n *syntax.Node) bool {
	if n.Is("binary_operator") {
		return n.Get("operator").Is("*", "/", "//", "-") && !joinsSequences(n)
	}
	return n.Is("integer", "float") || n.Is("call") && calleeOf(n).Text() == "len"
}

// otherResults gives the empty value of a result's type where the source shows that, and else None.
func otherResults(value *syntax.Node) []string {
	switch {
	case isNone(value), value.Is("true", "false"), emptyValue.MatchString(value.Text()), value.Text() == "NotImplemented":
	case value.Is("comparison_operator", "not_operator"):
		return []string{"True", "False"}
	case value.Is("string", "concatenated_string") && !strings.ContainsAny(value.Child("string_start").Text(), "bB"):
		return []string{`""`}
	case value.Is("list", "list_comprehension"):
		return []string{"[]"}
	case value.Is("dictionary", "dictionary_comprehension"):
		return []string{"{}"}
	case value.Text() == "0":
		return []string{"1"}
	case value.Is("integer", "float") && value.Text() != "0.0":
		return []string{"0"}
	case !strings.Contains(value.Text(), "yield") && returnsOf(value.Ancestor("function_definition")) == source.ReturnsValue:
		return []string{"None"}
	}
	return nil
}
