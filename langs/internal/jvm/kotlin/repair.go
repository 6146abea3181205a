package kotlin

import (
	"slices"

	"gutcheck/langs/internal/syntax"
)

// precedence lists the binary expressions, loosest first.
var precedence = []string{
	"disjunction_expression", "conjunction_expression", "equality_expression", "comparison_expression", "check_expression",
	"elvis_expression", "infix_expression", "range_expression", "additive_expression", "multiplicative_expression", "as_expression",
}

// repair mends three faults of the grammar. It binds a prefix operator loosely, so that !a && b comes out as !(a && b),
// and likewise a call with type arguments; it leaves null out of the named nodes; and it ends a loop at a line break.
func repair(node *syntax.Node) {
	if node.Is("statements") && !node.Damaged {
		joinLoops(node)
	}
	for i, child := range node.Children {
		if child.Type == "null" {
			child.Named = true
		}
		if !child.Damaged && isMisbound(child) {
			var chain chain
			chain.add(child)
			child = chain.build(0)
			child.Parent, node.Children[i] = node, child
		}
		repair(child)
	}
}

func isBinary(n *syntax.Node) bool { return n.Is(precedence...) && len(n.Children) >= 3 }

func first(n *syntax.Node) *syntax.Node { return n.Children[0] }
func last(n *syntax.Node) *syntax.Node  { return n.Children[len(n.Children)-1] }

func isPrefix(n *syntax.Node) bool {
	return n.Is("prefix_expression") && len(n.Children) > 1 && !first(n).Named
}

func isPostfix(n *syntax.Node) bool {
	return n.Is("call_expression", "navigation_expression", "indexing_expression", "postfix_expression") && len(n.Children) > 1
}

// hidesOperator reports whether a binary operator stands in an expression outside any parentheses.
func hidesOperator(n *syntax.Node) bool {
	return isBinary(n) || isPrefix(n) && hidesOperator(last(n)) || isPostfix(n) && hidesOperator(first(n))
}

func isMisbound(n *syntax.Node) bool {
	if isBinary(n) {
		return isMisbound(first(n)) || isMisbound(last(n))
	}
	return hidesOperator(n)
}

// chain is a run of operands, with the binary nodes whose operators stand between them.
type chain struct{ operands, operators []*syntax.Node }

func (c *chain) add(n *syntax.Node) {
	start := len(c.operands)
	switch {
	case isBinary(n):
		c.add(first(n))
		c.operators = append(c.operators, n)
		c.add(last(n))
	case !hidesOperator(n):
		c.operands = append(c.operands, n)
	case isPrefix(n):
		c.add(last(n))
		c.operands[start] = adopt(n, first(n), c.operands[start])
	default:
		c.add(first(n))
		end := len(c.operands) - 1
		c.operands[end] = adopt(n, c.operands[end], last(n))
	}
}

// build takes operands for as long as their operators bind at least as tightly as a level.
func (c *chain) build(level int) *syntax.Node {
	left := c.operands[0]
	c.operands = c.operands[1:]
	for len(c.operators) > 0 && slices.Index(precedence, c.operators[0].Type) >= level {
		operator := c.operators[0]
		c.operators = c.operators[1:]
		left = adopt(operator, left, c.build(slices.Index(precedence, operator.Type)+1))
	}
	return left
}

// adopt gives a node a new first and last child.
func adopt(n, head, tail *syntax.Node) *syntax.Node {
	n.Children[0], n.Children[len(n.Children)-1] = head, tail
	head.Parent, tail.Parent = n, n
	n.Span.Start, n.Line, n.Column = head.Span.Start, head.Line, head.Column
	n.Span.End, n.EndLine = tail.Span.End, tail.EndLine
	return n
}
