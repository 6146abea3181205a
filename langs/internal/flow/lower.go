package flow

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/syntax"
)

// The grammars share most of their shapes, so one lowering serves them all.

func isFunction(n *syntax.Node) bool {
	return n.Named && n.Is("function_declaration", "function_expression", "generator_function", "generator_function_declaration",
		"arrow_function", "method_definition", "function_definition", "lambda", "method_declaration", "func_literal", "function_item",
		"closure_expression", "async_block", "constructor_declaration", "lambda_expression", "lambda_literal", "anonymous_function",
		"generator_expression")
}

func isName(n *syntax.Node) bool {
	return n.Is("identifier", "simple_identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern",
		"shorthand_field_identifier", "this", "this_expression", "self")
}

type lowering struct {
	*function
	Rules
}

func lowerFunction(n *syntax.Node, rules Rules) *function {
	l := lowering{&function{bySpan: map[source.Span]*node{}, private: map[string]bool{}}, rules}
	cmp.Or(n.Get("parameters"), n.Child("function_value_parameters")).Walk(func(part *syntax.Node) bool {
		if isName(part) {
			l.private[part.Text()] = true
		}
		// A default value names other variables.
		return part.Field != "value" && part.Field != "right"
	})
	l.body = &node{}
	if body := cmp.Or(n.Get("body"), n.Child("function_body", "statements")); body != nil && !n.Is("generator_expression") {
		l.body = l.lower(body)
	}
	l.body.walk(func(part *node) {
		if l.exposes(part) {
			part.walk(func(inner *node) { delete(l.private, inner.text) })
		}
	})
	return l.function
}

var sharing = regexp.MustCompile(`^(&|(global|nonlocal)\s)`)

// exposes reports whether other code may get at the variables in a node.
func (l lowering) exposes(n *node) bool {
	isMethod := n.kind == member && n.parent != nil && n.parent.kind == call && n.position() == 0
	return n.kind == closure || n.kind == other && sharing.MatchString(n.text) || isMethod && l.MethodsChangeValues
}

func (l lowering) lower(n *syntax.Node) *node {
	if n == nil {
		return &node{kind: block}
	}
	if kids := n.Kids(); len(kids) == 1 && n.Is("parenthesized_expression", "expression_statement", "expression_list", "else_clause",
		"control_structure_body", "function_body", "directly_assignable_expression", "lexical_declaration", "variable_declaration") {
		return l.lower(kids[0])
	}
	lowered := l.expression(n)
	if lowered == nil {
		lowered = l.statement(n)
	}
	lowered.text, l.bySpan[n.Span] = n.Text(), lowered
	return lowered
}

func (l lowering) with(kind kind, operator string, parts ...*syntax.Node) *node {
	kids := make([]*node, len(parts))
	for i, part := range parts {
		kids[i] = l.lower(part)
	}
	return joined(kind, operator, kids...)
}

func joined(kind kind, operator string, kids ...*node) *node {
	parent := &node{kind: kind, operator: operator, kids: kids}
	for _, kid := range kids {
		kid.parent = parent
	}
	return parent
}

var (
	literalType = regexp.MustCompile(`^(number|integer|float|string|true|false|null|nil|none|undefined|` +
		`(int|integer|float|real|hex|decimal_integer|hex_integer|decimal_floating_point|string|interpreted_string|char|character|rune|boolean|null)_literal)$`)
	sizeCall  = regexp.MustCompile(`^(len\([\w.]+\)|[\w.]+\.(len|length|size|is_empty|isEmpty)\(\))$`)
	spellings = map[string]string{"and": "&&", "or": "||", "not": "!", "is": "===", "is not": "!=="}
	loose     = map[string]string{"==": "===", "!=": "!==", "===": "==", "!==": "!="}
)

// expression returns nil for anything but a name, a literal, a member, an operation, a call or a closure.
func (l lowering) expression(n *syntax.Node) *node {
	kids := n.Kids()
	switch {
	case isFunction(n):
		return l.with(closure, "", kids...)
	case isName(n):
		return &node{kind: name}
	case literalType.MatchString(n.Type) && n.Child("interpolation", "interpolated_identifier", "interpolated_expression") == nil:
		return &node{kind: literal}
	case n.Is("member_expression", "attribute", "selector_expression", "field_expression", "field_access", "navigation_expression"),
		n.Is("unary_expression") && n.Child("typeof") != nil:
		return l.with(member, "", n.Kid(0))
	case n.Is("subscript_expression", "subscript", "index_expression", "array_access"):
		return l.with(member, "", kids...)
	case n.Is("call_expression", "call", "method_invocation"):
		return l.call(n)
	case n.Is("unary_expression", "not_operator", "prefix_expression") && len(kids) == 1 && slices.Contains([]string{"!", "-"}, l.operatorOf(n)):
		return l.with(operation, l.operatorOf(n), kids...)
	case n.Is("binary_expression", "binary_operator", "boolean_operator", "comparison_operator", "conjunction_expression", "disjunction_expression",
		"comparison_expression", "equality_expression", "additive_expression", "multiplicative_expression") && len(kids) == 2:
		return l.with(operation, l.operatorOf(n), kids...)
	}
	return nil
}

// operatorOf gives == for the equality that goes with < and >, and === for any other.
func (l lowering) operatorOf(n *syntax.Node) string {
	var tokens []string
	for _, child := range n.Children {
		if !child.Named {
			tokens = append(tokens, strings.Fields(child.Text())...)
		}
	}
	operator := strings.Join(tokens, " ")
	if l.LooseEquality {
		operator = cmp.Or(loose[operator], operator)
	}
	return cmp.Or(spellings[operator], operator)
}

func (l lowering) call(n *syntax.Node) *node {
	var parts []*syntax.Node
	for _, kid := range n.Kids() {
		if kid.Is("arguments", "argument_list") {
			parts = append(parts, kid.Kids()...)
		} else {
			parts = append(parts, kid)
		}
	}
	if sizeCall.MatchString(n.Text()) {
		return l.with(member, "", parts...)
	}
	return l.with(call, "", parts...)
}

var keyword = regexp.MustCompile(`^\w+`)

func (l lowering) statement(n *syntax.Node) *node {
	kids := n.Kids()
	switch {
	case n.Is("block", "statement_block", "constructor_body", "statements") && n.Child("label") == nil:
		return l.with(block, "", kids...)
	case n.Is("if_statement", "if_expression", "elif_clause", "ternary_expression", "conditional_expression"):
		return l.branch(n)
	case n.Is("while_statement", "while_expression") && len(kids) == 2, n.Is("for_statement") && len(kids) == 2 && kids[0].Is("binary_expression") && kids[0].Field == "":
		return l.with(loop, "", kids...)
	case n.Is("return_statement", "return_expression", "throw_statement", "raise_statement", "jump_expression",
		"break_statement", "break_expression", "continue_statement", "continue_expression"):
		return l.with(exit, keyword.FindString(n.Text()), kids...)
	case n.Is("goto_statement"):
		l.jumpsAnywhere = true
	}
	if assigned := l.assignment(n); assigned != nil {
		return assigned
	}
	return l.with(other, "", kids...)
}

func (l lowering) branch(n *syntax.Node) *node {
	condition, then, otherwise := n.Get("condition"), n.Get("consequence"), n.Get("alternative")
	switch {
	case n.Is("conditional_expression"):
		condition, then, otherwise = n.Kid(1), n.Kid(0), n.Kid(2)
	case n.Is("elif_clause"):
		otherwise = n.Parent.Kid(slices.Index(n.Parent.Kids(), n) + 1)
	case condition == nil:
		condition, then, otherwise = n.Kid(0), n.Kid(1), n.Kid(2)
	}
	choice := l.with(branch, "", condition, then, otherwise)
	if start := n.Get("initializer"); start != nil {
		return joined(other, "", l.lower(start), choice)
	}
	return choice
}

// assignment returns nil for anything but "target = value".
func (l lowering) assignment(n *syntax.Node) *node {
	if n.Is("local_variable_declaration") && len(n.Kids()) == 2 {
		n = n.Kid(1)
	}
	declares := n.Is("variable_declarator", "short_var_declaration", "let_declaration", "property_declaration")
	assigns := n.Is("assignment", "assignment_expression", "assignment_statement") && n.Child("=") != nil
	if !declares && !assigns || n.Child("=", ":=") == nil || n.Get("alternative") != nil {
		return nil
	}
	assigned := l.with(assignment, "", cmp.Or(n.Get("pattern"), n.Child("variable_declaration"), n.Kid(0)), n.Kid(-1))
	if target := assigned.kids[0]; target.kind == name && (declares || l.AssignmentDeclares) {
		l.private[target.text] = true
	}
	return assigned
}
