package kotlin

import (
	"slices"

	"gutcheck/internal/steps"
	"gutcheck/langs/internal/jvm/junit"
	"gutcheck/langs/internal/syntax"
)

func (l lowering) text(n *syntax.Node) *steps.Node {
	if n.Child("interpolated_identifier", "interpolated_expression") == nil {
		return step(steps.Const, n.Text(), n)
	}
	return step(steps.Operator, "template", n, l.expressions(n.Kids())...)
}

func (l lowering) member(n *syntax.Node) *steps.Node {
	owner, member := l.expression(n.Kid(0)), name(n.Kid(-1).Kid(-1))
	switch {
	case owner.Kind == steps.Operator && owner.Text == junit.ClassLiteral && member == "java":
		return owner
	case n.Kid(-1).Child("?.") != nil:
		owner = step(steps.Operator, "safe", n, owner)
	case member == "size" && n.Parent.Is("comparison_expression"):
		return step(steps.Call, "", n, step(steps.Member, member, n, owner)) // as Java writes it
	}
	return step(steps.Member, member, n, owner)
}

func (l lowering) reference(n *syntax.Node) *steps.Node {
	if n.Child("class") != nil {
		return classLiteral(n.Kid(0).Text(), n)
	}
	called := step(steps.Call, "", n, step(steps.Name, name(n.Kid(-1)), n))
	if len(n.Kids()) > 1 {
		called.Kids = append(called.Kids, step(steps.Name, name(n.Kid(0)), n))
	}
	// Its caller chooses the arguments and gets the result, so neither is in sight.
	return step(steps.Func, "", n, step(steps.Operator, "::", n, called))
}

func classLiteral(typeText string, at *syntax.Node) *steps.Node {
	return step(steps.Operator, junit.ClassLiteral, at, step(steps.Name, simpleName(typeText), at))
}

// call puts type arguments first among the arguments, and a trailing lambda last.
func (l lowering) call(n *syntax.Node) *steps.Node {
	suffix := n.Kid(-1)
	call := l.expression(n.Kid(0))
	// The grammar reads f(x) { y } as a call of the result of f(x).
	if !n.Kid(0).Is("call_expression") || suffix.Child("value_arguments") != nil {
		call = step(steps.Call, "", n, call)
	}
	for _, argument := range suffix.Child("type_arguments").Kids() {
		call.Kids = append(call.Kids, classLiteral(argument.Text(), argument))
	}
	for _, argument := range suffix.Child("value_arguments").Kids() {
		value := l.expression(argument.Kid(-1))
		if argument.Child("=") != nil {
			value = step(steps.Operator, "named "+argument.Kid(0).Text(), argument, value)
		}
		call.Kids = append(call.Kids, value)
	}
	if lambda := suffix.Child("annotated_lambda"); lambda != nil {
		call.Kids = append(call.Kids, l.expression(lambda))
	}
	return call
}

func (l lowering) unary(n *syntax.Node) *steps.Node {
	operand, operator := l.expression(n.Kid(-1)), first(n)
	if n.Is("postfix_expression") {
		operator = last(n)
	}
	switch {
	case operator.Named, operator.Is("!!"):
		return operand
	case operator.Is("-") && operand.Kind == steps.Const:
		return step(steps.Const, "-"+operand.Text, n)
	case operator.Is("!"):
		return step(steps.Operator, "!", n, operand)
	case operator.Is("++", "--"):
		return step(steps.Operator, "=", n, operand)
	}
	return step(steps.Operator, operator.Type+"x", n, operand)
}

// operatorOf returns the operator of a binary expression.
func operatorOf(n *syntax.Node) *syntax.Node {
	return n.Children[1+slices.IndexFunc(n.Children[1:], func(child *syntax.Node) bool { return !child.IsComment() })]
}

func (l lowering) binary(n *syntax.Node) *steps.Node {
	left, operator := l.expression(first(n)), operatorOf(n).Text()
	switch operator {
	case "as":
		return left
	case "is":
		return junit.TypeTest(left, simpleName(last(n).Text()))
	case "as?", "!is":
		return step(steps.Operator, operator+" "+last(n).Text(), n, left)
	case "?:":
		operator = "??"
	}
	right := l.expression(last(n))
	if n.Is("infix_expression") {
		return step(steps.Call, "", n, step(steps.Member, operator, n, left), right)
	}
	return step(steps.Operator, operator, n, left, right)
}
