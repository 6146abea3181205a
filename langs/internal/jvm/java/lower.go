package java

import (
	"slices"
	"strings"

	"gutcheck/internal/steps"
	"gutcheck/langs/internal/jvm/junit"
	"gutcheck/langs/internal/syntax"
)

// lowering turns one body into steps, with assertions as plain calls.
type lowering struct {
	// locals tells an assignment to a variable from a store into a field, which others may check.
	locals map[string]bool
}

// lowerBody lowers a block, or the expression that is the body of a lambda.
func lowerBody(body *syntax.Node) *steps.Node {
	l := lowering{locals: map[string]bool{}}
	return step(steps.Block, "", body, l.body(body)...)
}

func step(kind steps.Kind, text string, at *syntax.Node, kids ...*steps.Node) *steps.Node {
	return &steps.Node{Kind: kind, Text: text, Line: at.Line, At: at.Span.Start, Kids: kids}
}

func (l lowering) body(body *syntax.Node) []*steps.Node {
	if body.Is("block", "constructor_body") {
		return l.statements(body.Kids())
	}
	return []*steps.Node{step(steps.Return, "", body, l.expression(body))}
}

func (l lowering) statements(nodes []*syntax.Node) []*steps.Node {
	var lowered []*steps.Node
	for _, n := range nodes {
		switch {
		case n.Is("local_variable_declaration"):
			for _, declarator := range n.Kids() {
				if declarator.Is("variable_declarator") {
					lowered = append(lowered, l.declaration(declarator))
				}
			}
		case n != nil && !n.Is("explicit_constructor_invocation"):
			lowered = append(lowered, l.statement(n))
		}
	}
	return lowered
}

func (l lowering) declaration(n *syntax.Node) *steps.Node {
	bind := step(steps.Bind, "", n, l.expressions(n.Get("value"))...)
	bind.Names, bind.Declares = []string{n.Get("name").Text()}, true
	l.locals[bind.Names[0]] = true
	return bind
}

func (l lowering) block(at *syntax.Node, nodes ...*syntax.Node) *steps.Node {
	return step(steps.Block, "", at, l.statements(nodes)...)
}

func (l lowering) statement(n *syntax.Node) *steps.Node {
	switch n.Type {
	case "block", "synchronized_statement", "labeled_statement":
		return l.block(n, n.Kids()...)
	case "expression_statement":
		return l.expression(n.Kid(0))
	case "return_statement":
		return step(steps.Return, "", n, l.expressions(n.Kid(0))...)
	case "throw_statement":
		throw := step(steps.Check, "throw", n)
		throw.Assert = steps.Fail
		return throw
	case "assert_statement":
		return step(steps.Call, "", n, step(steps.Name, "assert", n), l.expression(n.Kid(0)))
	case "if_statement":
		return step(steps.If, "", n, l.expression(n.Get("condition")), l.block(n, n.Get("consequence")), l.block(n, n.Get("alternative")))
	case "while_statement", "do_statement":
		return step(steps.If, "", n, l.expression(n.Get("condition")), l.block(n, n.Get("body")))
	case "for_statement":
		return l.loop(n)
	case "enhanced_for_statement":
		each := step(steps.Each, "", n, l.expression(n.Get("value")), l.block(n, n.Get("body")))
		each.Names = []string{n.Get("name").Text()}
		return each
	case "try_statement", "try_with_resources_statement":
		return l.try(n)
	}
	return l.expression(n)
}

func (l lowering) loop(n *syntax.Node) *steps.Node {
	in := func(field string) []*syntax.Node {
		return slices.DeleteFunc(n.Kids(), func(kid *syntax.Node) bool { return kid.Field != field })
	}
	loop := l.block(n, in("init")...)
	condition := step(steps.Operator, "for", n, l.expressions(n.Get("condition"))...)
	loop.Kids = append(loop.Kids, step(steps.If, "", n, condition, l.block(n, append(in("body"), in("update")...)...)))
	return loop
}

func (l lowering) try(n *syntax.Node) *steps.Node {
	body := l.block(n)
	for _, resource := range n.Get("resources").Kids() {
		if resource.Get("value") != nil {
			// Closing a resource is a use of it.
			body.Kids = append(body.Kids, l.declaration(resource), step(steps.Operator, "close", resource, l.expression(resource.Get("name"))))
		}
	}
	body.Kids = append(body.Kids, l.statements(n.Get("body").Kids())...)
	try := step(steps.Operator, junit.Try, n, body)
	for _, clause := range n.Kids() {
		switch clause.Type {
		case "catch_clause":
			catch := step(steps.Operator, junit.Catch, clause)
			for _, caught := range clause.Child("catch_formal_parameter").Child("catch_type").Kids() {
				catch.Kids = append(catch.Kids, step(steps.Name, simpleName(caught), caught))
			}
			catch.Kids = append(catch.Kids, l.block(clause, clause.Get("body").Kids()...))
			try.Kids = append(try.Kids, catch)
		case "finally_clause":
			try.Kids = append(try.Kids, l.block(clause, clause.Kids()...))
		}
	}
	return try
}

func (l lowering) expressions(nodes ...*syntax.Node) []*steps.Node {
	var lowered []*steps.Node
	for _, n := range nodes {
		if n != nil {
			lowered = append(lowered, l.expression(n))
		}
	}
	return lowered
}

func (l lowering) expression(n *syntax.Node) *steps.Node {
	if n == nil {
		return &steps.Node{Kind: steps.Operator, Text: "unreadable"}
	}
	switch n.Type {
	case "null_literal":
		return step(steps.Null, "", n)
	case "identifier", "this", "super":
		return step(steps.Name, n.Text(), n)
	case "class_literal":
		return step(steps.Operator, junit.ClassLiteral, n, step(steps.Name, simpleName(n.Kid(0)), n))
	case "parenthesized_expression", "cast_expression":
		return l.expression(n.Kid(-1))
	case "field_access":
		return step(steps.Member, n.Get("field").Text(), n, l.expression(n.Get("object")))
	case "array_access":
		return step(steps.Part, "", n, l.expression(n.Get("array")), l.expression(n.Get("index")))
	case "array_initializer":
		return step(steps.Literal, "array", n, l.expressions(n.Kids()...)...)
	case "array_creation_expression":
		return step(steps.Literal, n.Get("type").Text(), n, l.expressions(n.Kid(-1))...)
	case "method_invocation", "object_creation_expression":
		return l.call(n)
	case "lambda_expression":
		closure := step(steps.Func, "", n, l.body(n.Get("body"))...)
		closure.Names = parameterNames(n)
		return closure
	case "method_reference":
		called := step(steps.Call, "", n, step(steps.Member, n.Children[len(n.Children)-1].Text(), n, l.expression(n.Kid(0))))
		// Its caller chooses the arguments and gets the result, so neither is in sight.
		return step(steps.Func, "", n, step(steps.Operator, "::", n, called))
	case "ternary_expression":
		return step(steps.Operator, "?:", n, l.expressions(n.Kids()...)...)
	case "instanceof_expression":
		if n.Get("name") == nil && n.Get("right") != nil {
			return junit.TypeTest(l.expression(n.Get("left")), simpleName(n.Get("right")))
		}
	case "binary_expression", "unary_expression", "assignment_expression", "update_expression":
		return l.operation(n)
	}
	return l.other(n)
}

func (l lowering) other(n *syntax.Node) *steps.Node {
	switch {
	case strings.HasSuffix(n.Type, "_literal"), n.Is("true", "false"):
		return step(steps.Const, n.Text(), n)
	case len(n.Kids()) == 0:
		return step(steps.Operator, n.Type+" "+n.Text(), n)
	case n.Is("class_body"):
		// Returns in there are not those of the function around it.
		return step(steps.Func, "", n, l.statements(n.Kids())...)
	}
	return step(steps.Operator, n.Type, n, l.statements(n.Kids())...)
}

func (l lowering) call(n *syntax.Node) *steps.Node {
	callee := step(steps.Name, n.Get("name").Text(), n)
	if object := n.Get("object"); n.Is("object_creation_expression") {
		callee.Text = simpleName(n.Get("type"))
	} else if object != nil && !object.Is("this") {
		callee = step(steps.Member, callee.Text, n, l.expression(object))
	}
	arguments := l.expressions(append(n.Get("arguments").Kids(), n.Child("class_body"))...)
	return step(steps.Call, "", n, append([]*steps.Node{callee}, arguments...)...)
}

func (l lowering) operation(n *syntax.Node) *steps.Node {
	operator, operands := n.Get("operator").Text(), l.expressions(n.Kids()...)
	isPlain := func(operand *steps.Node) bool { return operand.Kind == steps.Const || operand.Kind == steps.Null }
	switch {
	case len(operands) == 0:
	case n.Is("update_expression"), n.Is("assignment_expression"):
		if operands[0].Kind != steps.Name || !l.locals[operands[0].Text] {
			return step(steps.Operator, "=", n, operands...)
		}
		bind := step(steps.Bind, "", n, operands[len(operands)-1])
		if operator != "=" {
			bind.Kids[0] = step(steps.Operator, "+= "+operator, n, operands...)
		}
		bind.Names = []string{operands[0].Text}
		return bind
	case operator == "-" && len(operands) == 1 && operands[0].Kind == steps.Const:
		return step(steps.Const, "-"+operands[0].Text, n)
	case operator == "-" && len(operands) == 1:
		operator = "-x"
	case (operator == "==" || operator == "!=") && !slices.ContainsFunc(operands, isPlain):
		operator += "=" // between objects this is identity
	}
	return step(steps.Operator, operator, n, operands...)
}
