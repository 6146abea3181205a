package java

import (
	"gutcheck/langs/internal/blocks"
	"gutcheck/langs/internal/jvm"
	"gutcheck/langs/internal/syntax"
)

// Grammar tells the bodies of Java.
func (Dialect) Grammar() blocks.Grammar {
	return blocks.Grammar{
		IsFunction: func(n *syntax.Node) bool { return n.Is(namedTypes...) || n.Is("lambda_expression") },
		Body:       statementsOf,
		// Nothing may stand before a call of super or this.
		IsIdle: func(n *syntax.Node) bool {
			return n.Is(classTypes...) || n.Is("explicit_constructor_invocation", "switch_label", ";")
		},
		Interrupts: func(n *syntax.Node) bool {
			return n.Is("return_statement", "break_statement", "continue_statement", "yield_statement", "throw_statement")
		},
		IsHandler: func(n *syntax.Node) bool { return n.Parent.Is("catch_clause") },
	}
}

var statementLists = []string{"block", "constructor_body", "switch_block_statement_group"}

func statementsOf(n *syntax.Node) (statements []*syntax.Node, isBody bool) {
	switch {
	case n.Is(statementLists...):
		return n.Kids(), true
	case n.Parent.Is("if_statement") && (n.Field == "consequence" || n.Field == "alternative"),
		n.Parent.Is("while_statement", "do_statement", "for_statement", "enhanced_for_statement", "lambda_expression") && n.Field == "body",
		n.Parent.Is("switch_rule") && n.Is("expression_statement", "throw_statement"):
		return []*syntax.Node{n}, true
	}
	return nil, false
}

func mark(found blocks.Found, _, hit string) (jvm.Insertion, bool) {
	body := found.Body
	switch {
	case body.Is(statementLists...):
		return jvm.Before(found, hit+"; "), true
	case body.Parent.Is("lambda_expression"):
		// Only the compiler knows whether the lambda returns its expression, so that has to stay one.
		operand := firstOperand(body)
		if operand == nil || isConstant(body) {
			return jvm.Insertion{}, false
		}
		return jvm.Insertion{Span: operand.Span, Before: "(" + hit + " ? " + operand.Text() + " : ", After: ")"}, true
	case body.Is("expression_statement") && body.Parent.Is("switch_rule") && givesValue(body.Ancestor("switch_expression")):
		return jvm.Insertion{Span: body.Span, Before: "{" + hit + "; yield ", After: "}"}, true
	}
	return jvm.Insertion{Span: body.Span, Before: "{" + hit + "; ", After: "}"}, true
}

// givesValue tells a switch expression from a switch statement, which the grammar does not.
func givesValue(n *syntax.Node) bool {
	if n.Parent.Is("expression_statement") {
		return n.Parent.Parent.Is("switch_rule")
	}
	_, isBody := statementsOf(n)
	return n.Parent.Is("lambda_expression") || !isBody && !n.Parent.Is(statementLists...) && !n.Parent.Is("labeled_statement")
}

// firstOperand returns a variable or literal that an expression evaluates before it calls anything, or nil.
func firstOperand(n *syntax.Node) *syntax.Node {
	switch {
	case n.Is("identifier", "true", "false", "decimal_integer_literal"), n.Is("string_literal") && n.Line == n.EndLine:
		return n
	case n.Is("method_invocation", "field_access") && n.Get("object") != nil && !isQualifier(n.Get("object")):
		return firstOperand(n.Get("object"))
	case n.Is("method_invocation", "object_creation_expression"):
		return firstOperand(n.Get("arguments").Kid(0))
	case n.Is("assignment_expression", "cast_expression"):
		return firstOperand(n.Kid(-1))
	case n.Is("binary_expression", "unary_expression", "ternary_expression", "instanceof_expression", "parenthesized_expression", "array_access", "switch_expression"):
		return firstOperand(n.Kid(0))
	}
	return nil
}

// isQualifier holds for a chain of names that may be a package or a class, since it starts with no variable in sight.
func isQualifier(n *syntax.Node) bool {
	if n.Is("field_access") {
		return isQualifier(n.Get("object"))
	}
	isDeclaration := func(other *syntax.Node) bool { return declaresVariable(other) && other.Text() == n.Text() }
	return n.Is("this", "super") || n.Is("identifier") && !n.Ancestor("program").Has(isDeclaration)
}

func declaresVariable(n *syntax.Node) bool {
	return n.Is("identifier") && (n.Field == "parameters" || n.Parent.Is("inferred_parameters", "type_pattern") ||
		n.Field == "name" && n.Parent.Is("variable_declarator", "formal_parameter", "catch_formal_parameter", "enhanced_for_statement", "resource", "instanceof_expression"))
}
