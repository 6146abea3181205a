package rust

import (
	"slices"
	"unicode"

	"gutcheck/internal/steps"
)

// lowering turns test code into steps.
type lowering struct {
	helpers map[string]*steps.Node
	// asserting and supportAsserting name the helpers that assert, in this file and in those beside it.
	asserting, supportAsserting map[string]bool
}

func step(at *node, kind steps.Kind, text string, kids ...*steps.Node) *steps.Node {
	return &steps.Node{Kind: kind, Text: text, Line: at.Line, Kids: slices.DeleteFunc(kids, func(kid *steps.Node) bool { return kid == nil })}
}

func block(at *node, kids ...*steps.Node) *steps.Node { return step(at, steps.Block, "", kids...) }

func check(at *node, name string, kind steps.Assertion, kids ...*steps.Node) *steps.Node {
	made := step(at, steps.Check, name, kids...)
	made.Assert, made.At = kind, at.Span.Start
	return made
}

// decidedAt gives one offset to the checks of code that was parsed apart from its file.
func decidedAt(lowered *steps.Node, offset int) *steps.Node {
	lowered.Walk(func(n *steps.Node) bool {
		if n.Kind == steps.Check {
			n.At = offset
		}
		return true
	})
	return lowered
}

// function lowers a fn or a closure.
func (l *lowering) function(n *node) *steps.Node {
	lowered := step(n, steps.Func, "", l.statements(n.Get("body"), !n.Is("function_item") || n.Get("return_type") != nil)...)
	for _, parameter := range n.Get("parameters").Kids() {
		if parameter.Is("parameter") {
			parameter = parameter.Get("pattern")
		}
		names := boundNames(parameter)
		if len(names) == 1 {
			lowered.Names = append(lowered.Names, names[0])
		} else if !parameter.Is("attribute_item") {
			whole := step(parameter, steps.Name, oneLine(parameter))
			lowered.Names = append(lowered.Names, whole.Text)
			lowered.Kids = slices.Insert(lowered.Kids, 0, bind(parameter, whole))
		}
	}
	return lowered
}

// statements lowers a block or a lone expression. If its value is wanted, its tail becomes a Return.
func (l *lowering) statements(body *node, isValue bool) []*steps.Node {
	kids := []*node{body}
	if body.Is("block") {
		kids = body.Kids()
	}
	var lowered []*steps.Node
	for i, n := range kids {
		isTail := isValue && i == len(kids)-1 && n.Child(";") == nil
		if n.Is("expression_statement") {
			n = n.Kid(0)
		}
		switch {
		case n == nil || isItem(n):
		case n.Is("let_declaration", "const_item", "static_item"):
			lowered = append(lowered, l.declaration(n)...)
		case isTail && !n.Is("return_expression"):
			lowered = append(lowered, step(n, steps.Return, "", l.expression(n)))
		default:
			lowered = append(lowered, l.statement(n))
		}
	}
	return lowered
}

func isItem(n *node) bool {
	return n.Is("function_item", "struct_item", "enum_item", "impl_item", "trait_item", "type_item", "mod_item", "use_declaration",
		"attribute_item", "inner_attribute_item", "extern_crate_declaration", "macro_definition", "empty_statement", "label")
}

func (l *lowering) statement(n *node) *steps.Node {
	switch {
	case n.Is("block"):
		return block(n, l.statements(n, false)...)
	case n.Is("if_expression", "match_expression"):
		return l.branches(n, false)
	case n.Is("async_block"):
		// Nothing polls a future that is dropped where it is made.
		lost := block(n, l.statements(n.Child("block"), false)...)
		lost.Walk(func(part *steps.Node) bool {
			if part.Kind == steps.Check {
				part.Muted = steps.Unawaited
			}
			return true
		})
		return lost
	}
	return l.expression(n)
}

func (l *lowering) declaration(n *node) []*steps.Node {
	pattern, value := n.Get("pattern"), l.expression(n.Get("value"))
	if pattern == nil {
		pattern = n.Get("name")
	}
	if otherwise := n.Get("alternative"); otherwise != nil {
		matched := step(n, steps.Name, "let "+oneLine(pattern))
		return []*steps.Node{
			{Kind: steps.Bind, Line: n.Line, Names: []string{matched.Text}, Declares: true, Kids: []*steps.Node{value}},
			matching(n, "let else", matched, pattern), bind(pattern, matched),
			step(n, steps.If, "", step(n, steps.Operator, "else"), block(n, l.statements(otherwise, false)...)),
		}
	}
	return []*steps.Node{bind(pattern, value)}
}

func bind(pattern *node, value *steps.Node) *steps.Node {
	made := step(pattern, steps.Bind, "", value)
	made.Names, made.Declares, made.Parts = boundNames(pattern), true, !pattern.Is("identifier", "mut_pattern", "ref_pattern", "_")
	return made
}

func boundNames(pattern *node) []string {
	var names []string
	pattern.Walk(func(n *node) bool {
		if n.Is("identifier", "shorthand_field_identifier", "self") && n.Field != "type" && !isConstructor(n.Text()) {
			names = append(names, n.Text())
		}
		return !n.Is("scoped_identifier") && n.Field != "condition"
	})
	return names
}

// isConstructor reports whether a name is by convention that of a struct, variant or constant.
func isConstructor(name string) bool { return name != "" && unicode.IsUpper(rune(name[0])) }

// branches lowers an if or a match. Where its value is wanted, that is computed from the values of all branches.
func (l *lowering) branches(n *node, isValue bool) *steps.Node {
	subject := step(n, steps.Name, "match "+oneLine(n.Get("value")))
	branch := func(body *node, before ...*steps.Node) *steps.Node {
		if body == nil {
			return nil
		}
		if isValue {
			return step(body, steps.Func, "", append(before, l.statements(body, true)...)...)
		}
		return block(body, append(before, l.statements(body, false)...)...)
	}
	var start, condition *steps.Node
	var arms []*steps.Node
	if n.Is("if_expression") {
		condition = l.expression(n.Get("condition"))
		arms = []*steps.Node{branch(n.Get("consequence")), branch(n.Get("alternative").Kid(0))}
	} else {
		start, condition = step(n, steps.Bind, "", l.expression(n.Get("value"))), subject
		start.Names, start.Declares = []string{subject.Text}, true
		for _, arm := range n.Get("body").Kids() {
			if pattern := arm.Get("pattern"); pattern != nil {
				guard := step(pattern, steps.If, "", l.expression(pattern.Get("condition")))
				arms = append(arms, branch(arm.Get("value"), bind(pattern, subject), guard))
			}
		}
	}
	if isValue {
		return step(n, steps.Operator, "branch "+digest(n), append([]*steps.Node{start, step(n, steps.If, "", condition)}, arms...)...)
	}
	return block(n, start, step(n, steps.If, "", append([]*steps.Node{condition}, arms...)...))
}

func (l *lowering) all(nodes []*node) []*steps.Node {
	var lowered []*steps.Node
	for _, n := range nodes {
		if !n.Is("attribute_item", "label", "mutable_specifier") {
			lowered = append(lowered, l.expression(n))
		}
	}
	return lowered
}

func (l *lowering) expression(n *node) *steps.Node {
	if n == nil {
		return nil
	}
	if lowered := l.control(n); lowered != nil {
		return lowered
	}
	switch n.Type {
	case "integer_literal", "float_literal", "string_literal", "raw_string_literal", "char_literal", "boolean_literal", "unit_expression":
		return step(n, steps.Const, n.Text())
	case "identifier", "self", "scoped_identifier", "generic_function":
		if n.Text() == "None" {
			return step(n, steps.Null, "None")
		}
		return step(n, steps.Name, oneLine(n))
	case "parenthesized_expression", "await_expression", "reference_expression", "shorthand_field_initializer", "field_initializer":
		return l.expression(n.Kid(-1))
	case "unary_expression":
		if n.Child("*") != nil {
			return l.expression(n.Kid(0))
		}
		return step(n, steps.Operator, n.Children[0].Text(), l.expression(n.Kid(0)))
	case "binary_expression", "compound_assignment_expr":
		return step(n, steps.Operator, n.Get("operator").Text(), l.expression(n.Get("left")), l.expression(n.Get("right")))
	case "assignment_expression":
		return l.assignment(n)
	case "type_cast_expression":
		return step(n, steps.Operator, "as "+oneLine(n.Get("type")), l.expression(n.Get("value")))
	case "field_expression":
		return step(n, steps.Member, n.Get("field").Text(), l.expression(n.Get("value")))
	case "index_expression":
		return step(n, steps.Part, "", l.all(n.Kids())...)
	case "tuple_expression", "array_expression":
		return step(n, steps.Literal, n.Type+n.Child(";").Text(), l.all(n.Kids())...)
	case "struct_expression":
		return l.record(n)
	case "try_expression":
		return check(n, "?", steps.NoError, l.expression(n.Kid(0)))
	case "call_expression":
		return l.call(n)
	case "macro_invocation":
		return decidedAt(l.macro(n), n.Span.Start)
	}
	return step(n, steps.Operator, oneLine(n), l.all(n.Kids())...)
}

// control lowers the expressions that hold statements, and returns nil for any other.
func (l *lowering) control(n *node) *steps.Node {
	switch n.Type {
	case "closure_expression":
		return l.function(n)
	case "unsafe_block", "async_block", "const_block":
		return l.control(n.Child("block"))
	case "block":
		return step(n, steps.Call, "", step(n, steps.Func, "", l.statements(n, true)...))
	case "if_expression", "match_expression":
		return l.branches(n, true)
	case "let_condition":
		value := step(n, steps.Name, "let "+oneLine(n))
		keep := step(n, steps.Bind, "", l.expression(n.Get("value")))
		keep.Names, keep.Declares = []string{value.Text}, true
		return step(n, steps.Operator, oneLine(n.Get("pattern")), keep, bind(n.Get("pattern"), value), value)
	case "for_expression":
		each := step(n, steps.Each, "", append([]*steps.Node{l.expression(n.Get("value"))}, l.statements(n.Get("body"), false)...)...)
		each.Names = boundNames(n.Get("pattern"))
		return each
	case "while_expression":
		return step(n, steps.If, "", l.expression(n.Get("condition")), l.statement(n.Get("body")))
	case "loop_expression":
		return step(n, steps.If, "", step(n, steps.Operator, "loop"), l.statement(n.Get("body")))
	case "break_expression":
		return step(n, steps.Operator, "=", l.all(n.Kids())...)
	case "return_expression":
		return step(n, steps.Return, "", l.expression(n.Kid(0)))
	}
	return nil
}

func (l *lowering) assignment(n *node) *steps.Node {
	left, right := n.Get("left"), l.expression(n.Get("right"))
	if left.Is("identifier") {
		made := step(n, steps.Bind, "", right)
		made.Names = []string{left.Text()}
		return made
	}
	return step(n, steps.Operator, "=", l.expression(left), right)
}

func (l *lowering) record(n *node) *steps.Node {
	text, fields := oneLine(n.Get("name")), n.Get("body").Kids()
	for _, field := range fields {
		text += " " + field.Kid(0).Text()
	}
	return step(n, steps.Literal, text, l.all(fields)...)
}
