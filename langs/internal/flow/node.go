package flow

import (
	"slices"

	"gutcheck/internal/source"
)

// node is a statement or an expression of any language, without parentheses and other wrappers.
type node struct {
	kind     kind
	operator string
	text     string
	kids     []*node
	parent   *node
}

type kind int

const (
	// other may change any state, write the names right under it, and run its parts in any order and any number of times.
	other      kind = iota
	name            // a variable
	literal         // a number, a string, null or a boolean
	member          // a field, an element, the length or the type of the first kid
	operation       // the operator on one or two kids
	call            // may change any state, but none of the variables that it is given
	closure         // a function inside the function
	block           // statements in order
	branch          // a condition, the way for true and the way for false
	loop            // a condition and a body
	assignment      // a target and its value
	exit            // leaves its block; the operator is its keyword
)

// function is a lowered function.
type function struct {
	body   *node
	bySpan map[source.Span]*node
	// private are the variables that nothing but the function's own assignments can change, and no closure sees.
	private       map[string]bool
	jumpsAnywhere bool
}

// holds reports whether the node or one below it fits.
func (n *node) holds(fits func(*node) bool) bool {
	return fits(n) || slices.ContainsFunc(n.kids, func(kid *node) bool { return kid.holds(fits) })
}

func (n *node) walk(visit func(*node)) {
	visit(n)
	for _, kid := range n.kids {
		kid.walk(visit)
	}
}

// isPure reports whether the node is an expression that can be evaluated again, or not at all, to no effect.
func (n *node) isPure() bool {
	return !n.holds(func(part *node) bool { return !slices.Contains([]kind{name, literal, member, operation}, part.kind) })
}

func (n *node) compares() bool { return relations[n.operator] != nil }

func (n *node) isLogic() bool { return n.operator == "&&" || n.operator == "||" || n.operator == "!" }

// decides returns the branch of whose condition the node is the whole or a clause, or nil.
func (n *node) decides() *node {
	for n.parent != nil && n.parent.isLogic() {
		n = n.parent
	}
	if n.parent != nil && n.parent.kind == branch && n.position() == 0 {
		return n.parent
	}
	return nil
}

func (n *node) position() int { return slices.Index(n.parent.kids, n) }

// leaves reports whether a statement never reaches the one after it.
func (n *node) leaves() bool {
	switch n.kind {
	case block:
		return len(n.kids) > 0 && n.kids[len(n.kids)-1].leaves()
	case branch:
		return n.kids[1].leaves() && n.kids[2].leaves()
	}
	return n.kind == exit
}
