// Package mutate decides which line mutants exist, and which of them are skipped. A language describes its functions
// as Nodes, and prints the edits that its own syntax needs.
package mutate

import (
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/syntax"
)

// Node is a piece of a function. Its zero value is code that has no mutant of its own.
type Node struct {
	Form Form
	Span source.Span
	// Children are in source order. Those of an Operation are its operands, and Operators[i] follows Children[i].
	Children  []*Node
	Operators []Operator
	// Callee is what a Call calls, as written.
	Callee string
	// Syntax is the language's own node.
	Syntax any

	// Tested marks a condition.
	Tested bool
	// Fixed means that true or false cannot take its place: it is constant, or later code needs a name that it binds.
	Fixed bool
	// Defaults marks a logical Operation that picks a value or runs a statement, and so has no clauses.
	Defaults bool
	// Removable marks a call whose result is not used, or the statement that holds it.
	Removable bool
	// Others are what to return in its place.
	Others []string
	// Fails marks code that raises an error, words one or asserts.
	Fails bool
	// Skip holds for its mutants and those below it.
	Skip source.Skip

	parent *Node
}

// Form is what a Node is.
type Form int

// The forms.
const (
	Other     Form = iota
	Opaque         // nothing below it is mutated: a type, a constant, a function that has mutants of its own
	Boolean        // a literal
	Operation      // an operator with its operands, or an assignment
	Call
	Group  // parentheses
	Block  // only holds statements or one expression
	Branch // a condition, and the ways between which it picks
	Loop
)

// Operator is the operator of an Operation.
type Operator struct {
	Span source.Span
	Text string
}

// From makes the Node of a syntax tree. Describe fills in all but the span, the children and the operators.
func From(n *syntax.Node, describe func(*syntax.Node) Node) *Node {
	made := describe(n)
	made.Span, made.Syntax = n.Span, n
	if made.Form == Opaque {
		return &made
	}
	for _, child := range n.Children {
		switch {
		case child.IsComment():
		case child.Named || child.Is("null"): // a keyword in Kotlin's grammar
			made.Children = append(made.Children, From(child, describe))
		case made.Form != Operation || len(made.Children) == 0:
		case len(made.Operators) < len(made.Children):
			made.Operators = append(made.Operators, Operator{child.Span, strings.Join(strings.Fields(child.Text()), " ")})
		default: // the second word of "not in"
			operator := &made.Operators[len(made.Operators)-1]
			operator.Span.End, operator.Text = child.Span.End, operator.Text+" "+child.Text()
		}
	}
	return &made
}

// Tree returns the syntax of a Node that From made.
func (n *Node) Tree() *syntax.Node { return n.Syntax.(*syntax.Node) }

func (n *Node) is(forms ...Form) bool { return n != nil && slices.Contains(forms, n.Form) }

func (n *Node) operator() string {
	if !n.is(Operation) || len(n.Operators) == 0 {
		return ""
	}
	return n.Operators[0].Text
}

// inside descends through nodes of the forms for as long as they hold just one other.
func (n *Node) inside(forms ...Form) *Node {
	for n.is(forms...) && len(n.Children) == 1 {
		n = n.Children[0]
	}
	return n
}

// holder returns the nearest node above that has none of the forms, or nil.
func (n *Node) holder(forms ...Form) *Node {
	for n = n.parent; n.is(forms...); {
		n = n.parent
	}
	return n
}

// has reports whether the node or one below it fits.
func (n *Node) has(fits func(*Node) bool) bool {
	return n != nil && (fits(n) || slices.ContainsFunc(n.Children, func(child *Node) bool { return child.has(fits) }))
}

func (n *Node) isCondition() bool {
	return n.Tested || n.is(Group, Block) && len(n.Children) == 1 && n.Children[0].isCondition()
}

// ways returns what a Branch picks between. The ways after an "elif" stand beside it.
func (n *Node) ways() []*Node {
	ways := slices.DeleteFunc(slices.Clone(n.Children), (*Node).isCondition)
	if n.parent.is(Branch) {
		ways = append(ways, n.parent.Children[slices.Index(n.parent.Children, n)+1:]...)
	}
	return ways
}

// steersLoop reports whether the node is, or is part of, the condition of a loop.
func (n *Node) steersLoop() bool {
	return n.parent != nil && (n.parent.is(Loop) && n.isCondition() || n.parent.steersLoop())
}
