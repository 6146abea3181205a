package kotlin

import (
	"slices"
	"strings"

	"gutcheck/internal/steps"
	"gutcheck/langs/internal/jvm/junit"
	"gutcheck/langs/internal/syntax"
)

// lowering turns one body into steps, with assertions as plain calls.
type lowering struct {
	// locals tells an assignment to a variable from a store into a property, which others may check.
	locals map[string]bool
}

// lowerBody lowers a function's body, an init block or a lambda.
func lowerBody(body *syntax.Node) *steps.Node {
	l := lowering{locals: map[string]bool{}}
	return step(steps.Block, "", body, l.body(body)...)
}

func step(kind steps.Kind, text string, at *syntax.Node, kids ...*steps.Node) *steps.Node {
	return &steps.Node{Kind: kind, Text: text, Line: at.Line, At: at.Span.Start, Kids: kids}
}

func (l lowering) body(body *syntax.Node) []*steps.Node {
	if body.Child("=") != nil {
		return []*steps.Node{step(steps.Return, "", body, l.expression(body.Kid(-1)))}
	}
	nodes := body.Child("statements").Kids()
	statements := l.statements(nodes)
	// The last expression of a lambda is its value.
	if end := len(statements) - 1; body.Is("lambda_literal") && end >= 0 && !nodes[len(nodes)-1].Is(statementTypes...) {
		statements[end] = step(steps.Return, "", nodes[len(nodes)-1], statements[end])
	}
	return statements
}

var statementTypes = []string{
	"property_declaration", "function_declaration", "assignment", "for_statement", "while_statement", "do_while_statement",
	"jump_expression", "if_expression", "try_expression",
}

func (l lowering) statements(nodes []*syntax.Node) []*steps.Node {
	var lowered []*steps.Node
	for _, n := range nodes {
		lowered = append(lowered, l.statement(n))
	}
	return lowered
}

// block lowers braces with their statements, or the single statement of a branch.
func (l lowering) block(n *syntax.Node) *steps.Node {
	if n == nil {
		return &steps.Node{Kind: steps.Block}
	}
	if n.Child("{") != nil {
		return step(steps.Block, "", n, l.statements(n.Child("statements").Kids())...)
	}
	return step(steps.Block, "", n, l.statements(n.Kids())...)
}

func (l lowering) statement(n *syntax.Node) *steps.Node {
	switch n.Type {
	case "property_declaration":
		return l.declaration(n)
	case "function_declaration":
		bind := step(steps.Bind, "", n, l.closure(n, n.Child("function_body")))
		bind.Names, bind.Declares = []string{name(n.Child("simple_identifier"))}, true
		return bind
	case "assignment":
		return l.assignment(n)
	case "if_expression", "while_statement", "do_while_statement":
		branch := step(steps.If, "", n, l.expression(condition(n)))
		for _, kid := range n.Kids() {
			if kid.Is("control_structure_body") {
				branch.Kids = append(branch.Kids, l.block(kid))
			}
		}
		return branch
	case "for_statement":
		variables := n.Child("variable_declaration", "multi_variable_declaration")
		each := step(steps.Each, "", n, l.expression(n.Kid(slices.Index(n.Kids(), variables)+1)), l.block(n.Child("control_structure_body")))
		each.Names = variableNames(variables)
		return each
	case "try_expression":
		return l.try(n)
	}
	return l.expression(n)
}

// condition returns that of an if or a loop.
func condition(n *syntax.Node) *syntax.Node {
	for _, kid := range n.Kids() {
		if !kid.Is("control_structure_body") {
			return kid
		}
	}
	return nil
}

func variableNames(declaration *syntax.Node) []string {
	var names []string
	declaration.Walk(func(n *syntax.Node) bool {
		if n.Is("variable_declaration") {
			names = append(names, name(n.Child("simple_identifier")))
		}
		return !n.Is("variable_declaration")
	})
	return names
}

func (l lowering) declaration(n *syntax.Node) *steps.Node {
	bind := step(steps.Bind, "", n)
	if n.Child("=", "property_delegate") != nil {
		bind.Kids = []*steps.Node{l.expression(n.Kid(-1))}
	}
	bind.Names = variableNames(n.Child("variable_declaration", "multi_variable_declaration"))
	bind.Declares, bind.Parts = true, n.Child("multi_variable_declaration") != nil
	for _, declared := range bind.Names {
		l.locals[declared] = true
	}
	return bind
}

func (l lowering) assignment(n *syntax.Node) *steps.Node {
	target, value := n.Kid(0), l.expression(n.Kid(-1))
	if !l.locals[target.Text()] {
		return step(steps.Operator, "=", n, l.expression(target), value)
	}
	if n.Child("=") == nil {
		value = step(steps.Operator, "+=", n, l.expression(target.Kid(0)), value)
	}
	bind := step(steps.Bind, "", n, value)
	bind.Names = []string{target.Text()}
	return bind
}

func (l lowering) try(n *syntax.Node) *steps.Node {
	try := step(steps.Operator, junit.Try, n, l.block(n))
	for _, clause := range n.Kids() {
		if clause.Is("catch_block") {
			caught := step(steps.Name, simpleName(declaredType(clause)), clause)
			try.Kids = append(try.Kids, step(steps.Operator, junit.Catch, clause, caught, l.block(clause)))
		} else if clause.Is("finally_block") {
			try.Kids = append(try.Kids, l.block(clause))
		}
	}
	return try
}

func (l lowering) closure(n, body *syntax.Node) *steps.Node {
	closure := step(steps.Func, "", n, l.body(body)...)
	closure.Names = parameterNames(n)
	if list := n.Child("lambda_parameters"); list != nil {
		closure.Names = variableNames(list)
	} else if n.Is("lambda_literal") {
		closure.Names = []string{"it"}
	}
	return closure
}

// expressions lowers nodes whose values are used.
func (l lowering) expressions(nodes []*syntax.Node) []*steps.Node {
	var lowered []*steps.Node
	for _, n := range nodes {
		lowered = append(lowered, l.expression(n))
	}
	return lowered
}

func (l lowering) expression(n *syntax.Node) *steps.Node {
	if n == nil {
		return &steps.Node{Kind: steps.Operator, Text: "unreadable"}
	}
	switch n.Type {
	case "null":
		return step(steps.Null, "", n)
	case "simple_identifier", "interpolated_identifier", "this_expression", "super_expression":
		return step(steps.Name, name(n), n)
	case "parenthesized_expression", "interpolated_expression", "annotated_lambda":
		return l.expression(n.Kid(-1))
	case "property_declaration", "function_declaration", "assignment", "for_statement", "while_statement", "do_while_statement":
		return l.statement(n)
	case "string_literal":
		return l.text(n)
	case "navigation_expression":
		return l.member(n)
	case "indexing_expression":
		return step(steps.Part, "", n, l.expressions(append(n.Kids()[:1], n.Kid(-1).Kids()...))...)
	case "call_expression":
		return l.call(n)
	case "lambda_literal":
		return l.closure(n, n)
	case "anonymous_function":
		return l.closure(n, n.Child("function_body"))
	case "callable_reference":
		return l.reference(n)
	case "jump_expression":
		return l.jump(n)
	case "prefix_expression", "postfix_expression":
		return l.unary(n)
	case "if_expression":
		if kids := n.Kids(); len(kids) == 3 && kids[1].Child("{") == nil && kids[2].Child("{") == nil {
			return step(steps.Operator, "?:", n, l.expression(kids[0]), l.expression(kids[1].Kid(0)), l.expression(kids[2].Kid(0)))
		}
	}
	return l.other(n)
}

func (l lowering) other(n *syntax.Node) *steps.Node {
	switch {
	case isBinary(n):
		return l.binary(n)
	case n.Is("object_literal", "class_declaration"):
		// Returns in there are not those of the function around it.
		return step(steps.Func, "", n, step(steps.Operator, n.Type, n, l.expressions(n.Kids())...))
	case strings.HasSuffix(n.Type, "_literal") && !n.Is("collection_literal"):
		return step(steps.Const, n.Text(), n)
	case len(n.Kids()) == 0:
		return step(steps.Operator, n.Type+" "+n.Text(), n)
	}
	return step(steps.Operator, n.Type, n, l.expressions(n.Kids())...)
}

func (l lowering) jump(n *syntax.Node) *steps.Node {
	values := l.expressions(slices.DeleteFunc(n.Kids(), func(kid *syntax.Node) bool { return kid.Is("label") }))
	switch {
	case n.Child("throw") != nil:
		throw := step(steps.Check, "throw", n)
		throw.Assert = steps.Fail
		return throw
	case n.Child("return", "return@") != nil:
		return step(steps.Return, "", n, values...)
	}
	return step(steps.Operator, n.Text(), n)
}
