package javascript

import (
	"fmt"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/mutate"
)

// Mutations implements source.Mutator.
func (Language) Mutations(tree *source.Tree, path string, content []byte) ([]source.Mutation, error) {
	m, err := parseModule(tree, path, content)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	return mutate.Mutations(m.mutants()), nil
}

func (m *module) mutants() []mutate.Mutant {
	var functions []*mutate.Node
	done := 0
	for _, f := range m.functions() {
		if f.node.Span.Start >= done && !f.node.Damaged {
			functions, done = append(functions, mutate.From(f.node, m.view)), f.node.Span.End
		}
	}
	return mutate.List(m.content, functions, mutate.Dialect{
		True: "true", False: "false", NoCall: "void 0", PrintSwap: m.printSwap, InPlace: []source.Skip{source.Hangs},
	})
}

var forms = map[string]mutate.Form{
	"type_annotation": mutate.Opaque, "type_arguments": mutate.Opaque, "type_parameters": mutate.Opaque,
	"type_alias_declaration": mutate.Opaque, "interface_declaration": mutate.Opaque, "enum_declaration": mutate.Opaque,
	"literal_type": mutate.Opaque, "decorator": mutate.Opaque,
	"true": mutate.Boolean, "false": mutate.Boolean, "call_expression": mutate.Call, "parenthesized_expression": mutate.Group,
	"binary_expression": mutate.Operation, "assignment_expression": mutate.Operation, "augmented_assignment_expression": mutate.Operation,
	"statement_block": mutate.Block, "expression_statement": mutate.Block, "else_clause": mutate.Block, "await_expression": mutate.Block,
	"if_statement": mutate.Branch, "ternary_expression": mutate.Branch,
	"for_statement": mutate.Loop, "while_statement": mutate.Loop, "do_statement": mutate.Loop,
}

func (m *module) view(n *node) mutate.Node {
	view := mutate.Node{Form: forms[n.Type], Defaults: isLogical(n) && suppliesDefault(n)}
	if m.isRune(n) {
		return mutate.Node{Form: mutate.Block} // only what it is given can change
	}
	if view.Form == mutate.Opaque || n.Is("parenthesized_expression", "expression_statement", "empty_statement", "statement_block") {
		return view
	}
	if n.Is("call_expression") {
		view.Callee = m.calleeOf(n)
	}
	view.Fails = n.Is("throw_statement") || strings.HasPrefix(view.Callee+".", "assert.") || strings.HasSuffix(n.Get("constructor").Text(), "Error")
	outer := n
	for outer.Parent.Is("parenthesized_expression") || outer.Parent.Is("expression_statement") && outer.Parent.Field == "condition" {
		outer = outer.Parent
	}
	isReturned := outer.Parent.Is("return_statement") || (outer.Field == "body" && outer.Parent.Is("arrow_function"))
	switch {
	case n.Is("true", "false"):
		view.Fixed = outer.Field == "condition"
	case outer.Field == "condition", isReturned && m.guessValue(n, 0).shape.kind() == "boolean":
		view.Tested = true
	case isReturned:
		view.Others = m.otherResults(n)
	case outer.Parent.Is("expression_statement"):
		view.Removable = settled(n).Is("call_expression") && !settled(n).Get("function").Is("super")
	}
	return view
}

// calleeOf spells out the logger of the package "debug", which is itself a function.
func (m *module) calleeOf(call *node) string {
	callee := call.Get("function").Text()
	if made := m.values[callee].Get("value").Get("function"); made != nil &&
		(m.imports[made.Text()].specifier == "debug" || made.Get("function").Text() == "require" && unquote(made.Get("arguments").Kid(0)) == "debug") {
		return "logger.debug"
	}
	return callee
}

// suppliesDefault reports whether a chain of && and || ends in a literal or stands as a statement.
func suppliesDefault(chain *node) bool {
	for isLogical(outermost(chain).Parent) {
		chain = outermost(chain).Parent
	}
	last := bare(chain.Get("right"))
	return literalKinds[last.Type] != "" || last.Is("array", "object", "null", "assignment_expression") || isNothing(last) ||
		isFunction(last) || outermost(chain).Parent.Is("expression_statement")
}

// otherResults returns what to return in place of an expression, if anything is surely different and of use.
func (m *module) otherResults(n *node) []string {
	function := enclosingFunction(n)
	switch {
	case isNothing(n) || n.Is("null") || m.resultOf(function).returns != source.ReturnsValue:
		return nil
	case bare(function.Get("body")) == n && outermost(function).Parent.Is("arguments", "jsx_expression") &&
		n.Is("assignment_expression", "augmented_assignment_expression", "update_expression"):
		return nil // a concise callback that only has an effect
	case n.Is("number") && n.Text() == "0":
		return []string{"1"}
	case n.Is("number"):
		return []string{"0"}
	case isString(n) && unquote(n) == "":
		return []string{`"gutcheck"`}
	case n.Is("string", "template_string"):
		return []string{`""`}
	case n.Is("array") && len(n.Kids()) > 0:
		return []string{"[]"}
	}
	return []string{"undefined"}
}

func (m *module) printSwap(swap *mutate.Mutant) bool {
	n := swap.Node.Tree()
	isText := func(field string) bool { return m.guessValue(bare(n.Get(field)), 0).shape.kind() == "string" }
	if swap.Kind == source.LogicSwapped {
		swap.Replacement = groupedLogic(n, swap.With)
		// Reading past the end of a list does not throw here, so nothing would end the loop.
		if swap.With == "||" && swap.Skip == "" && n.InConditionOf("for_statement", "while_statement", "do_statement") {
			swap.Skip, swap.Aside = source.Hangs, true
		}
	}
	return !n.Get("operator").Is("in", "*=", "/=") && (swap.Kind != source.ArithmeticSwapped || !isText("left") && !isText("right"))
}

// groupedLogic writes a swapped && or || with the parentheses that keep its operands and its place.
func groupedLogic(n *node, with string) string {
	grouped := func(operand *node) string {
		if with == "&&" && isLogical(operand) && operator(operand) == "||" {
			return "(" + operand.Text() + ")"
		}
		return operand.Text()
	}
	text := grouped(n.Get("left")) + " " + with + " " + grouped(n.Get("right"))
	if with == "||" && isLogical(n.Parent) && operator(n.Parent) == "&&" {
		return "(" + text + ")"
	}
	return text
}
