package flow

import (
	"fmt"
	"maps"
	"slices"
)

// knowledge is what holds at one point of a function. Nothing is ever retracted: a write gives a variable a new
// version, of which the earlier facts do not speak.
type knowledge struct {
	*function
	facts    []*formula
	unknowns map[string]*unknown
	versions map[string]int
	// state counts the points at which anything but a private variable may have changed.
	state int
	// numbers and twins give, by key, a term's value and another term that equals it.
	numbers map[string]float64
	twins   map[string]string
}

// knowledgeAt follows the path from the function's start to a node.
func (f *function) knowledgeAt(n *node) *knowledge {
	parent := n.parent
	if parent == nil {
		return &knowledge{function: f, unknowns: map[string]*unknown{}, versions: map[string]int{}, numbers: map[string]float64{}, twins: map[string]string{}}
	}
	k, position := f.knowledgeAt(parent), n.position()
	if parent.kind == other || parent.kind == loop {
		k.forget(parent)
	}
	switch {
	case position == 0:
	case parent.kind == branch, parent.kind == loop:
		k.assume(parent.kids[0], position == 1)
	case parent.isLogic():
		k.assume(parent.kids[0], parent.operator == "&&")
	case parent.kind != other:
		for _, earlier := range parent.kids[:position] {
			k.pass(earlier)
		}
	}
	return k
}

func (k *knowledge) assume(condition *node, value bool) {
	k.facts = append(k.facts, k.truthIs(condition, value))
}

// pass moves on to after a statement.
func (k *knowledge) pass(n *node) {
	switch {
	case n.kind == branch && n.kids[1].leaves():
		k.assume(n.kids[0], false)
		k.pass(n.kids[2])
	case n.kind == branch && n.kids[2].leaves():
		k.assume(n.kids[0], true)
		k.forget(n.kids[1])
	default:
		k.forget(n)
	}
}

// forget gives a new version to all that a node may change.
func (k *knowledge) forget(n *node) {
	n.walk(func(part *node) {
		isWritten := part.parent != nil && (part.parent.kind == other || part.parent.kind == assignment && part.position() == 0)
		if isWritten && part.kind == name {
			k.versions[part.text]++
		}
		if part.kind == other || part.kind == call || isWritten && !k.private[part.text] {
			k.state++
		}
	})
}

// key names the present value of a term.
func (k *knowledge) key(term *node) string {
	version := 0
	term.walk(func(part *node) {
		if part.kind == name {
			version += k.versions[part.text]
		}
	})
	if term.holds(func(part *node) bool { return part.kind == member || part.kind == name && !k.private[part.text] }) {
		return k.keyInState(term.text, version)
	}
	return fmt.Sprint(term.text, "@", version)
}

// keyInState is for what a call may change: also the truth or the order of a private variable, which may hold a list.
func (k *knowledge) keyInState(text string, version int) string {
	return fmt.Sprint(text, "@", version, ".", k.state)
}

// equate takes two terms to be equal.
func (k *knowledge) equate(left, right *node) {
	if value, ok := k.numberOf(right)(); ok {
		k.numbers[k.key(left)] = value
	} else if value, ok := k.numberOf(left)(); ok {
		k.numbers[k.key(right)] = value
	} else {
		k.twins[k.key(left)] = k.key(right)
	}
}

func (k *knowledge) clone() *knowledge {
	copied := *k
	copied.facts, copied.versions, copied.numbers = slices.Clone(k.facts), maps.Clone(k.versions), maps.Clone(k.numbers)
	return &copied
}
