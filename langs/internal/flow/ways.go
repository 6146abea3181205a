package flow

import (
	"cmp"
	"fmt"
	"maps"
	"strings"
)

// ending is how far one way of a branch could be followed.
type ending struct {
	// stop is the node before which, or after which, it could not be followed. It is nil if the way leaves.
	stop    *node
	isAfter bool
	// result is the statement that leaves, or the value of a branch that is an expression.
	result string
}

// run follows one way of a branch.
type run struct {
	*knowledge
	// stores holds the targets that it has changed, with their values.
	stores map[string]string
}

// endsAlike reports whether it makes no difference which way a branch takes.
func (k *knowledge) endsAlike(choice *node) bool {
	one, another := run{k.clone(), map[string]string{}}, run{k.clone(), map[string]string{}}
	return one.from(choice.kids[1]) == another.from(choice.kids[2]) && maps.Equal(one.stores, another.stores)
}

func (r run) from(n *node) ending {
	switch {
	case n.kind == block && len(n.kids) > 0:
		return r.from(n.kids[0])
	case n.kind == block, n.kind == loop && r.rulesOut(n.kids[0], true):
		return r.after(n)
	case n.kind == branch && r.rulesOut(n.kids[0], false):
		return r.from(n.kids[1])
	case n.kind == branch && r.rulesOut(n.kids[0], true):
		return r.from(n.kids[2])
	case n.kind == assignment && r.canCompare(n.kids[0]) && r.canCompare(n.kids[1]):
		r.assign(n)
		return r.after(n)
	case n.kind == exit:
		return r.leave(n)
	case r.canCompare(n):
		value := r.valueOf(n)
		end := r.after(n)
		end.result = value + ";" + end.result
		return end
	}
	return ending{stop: n}
}

func (r run) after(n *node) ending {
	switch parent := n.parent; {
	case parent == nil || parent.kind != block && (parent.kind != branch || n.position() == 0):
		return ending{stop: n, isAfter: true}
	case parent.kind == block && n.position() < len(parent.kids)-1:
		return r.from(parent.kids[n.position()+1])
	}
	return r.after(n.parent)
}

func (r run) rulesOut(condition *node, value bool) bool {
	return condition.isPure() && !satisfiable(r.truthIs(condition, value), r.facts)
}

// canCompare reports whether an expression means the same on either way.
func (r run) canCompare(n *node) bool {
	return n.isPure() && !n.holds(func(part *node) bool { return r.stores[part.text] != "" })
}

func (r run) assign(n *node) {
	target, value := n.kids[0], n.kids[1]
	if r.valueOf(target) == r.valueOf(value) {
		return
	}
	r.stores[target.text] = r.valueOf(value)
	number, isKnown := r.numberOf(value)()
	r.forget(n)
	if isKnown {
		r.numbers[r.key(target)] = number
	}
}

// leave drops the stores that nothing can see once the function has returned.
func (r run) leave(n *node) ending {
	if n.operator == "return" {
		maps.DeleteFunc(r.stores, func(target, _ string) bool {
			return r.private[target] && !n.holds(func(part *node) bool { return part.text == target })
		})
	}
	return ending{result: strings.TrimSuffix(n.text, ";")}
}

// valueOf gives the same text for two expressions only if they are equal.
func (r run) valueOf(n *node) string {
	if number, ok := r.numberOf(n)(); ok {
		return fmt.Sprint(number)
	}
	return cmp.Or(r.twins[r.key(n)], r.key(n))
}
