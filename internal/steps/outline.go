package steps

import (
	"slices"
	"strings"

	"gutcheck/internal/list"
)

// Contents is all that a test is made of, with the helpers that it leads to. Scopes and order are not told apart.
type Contents struct {
	// Nodes lists every node.
	Nodes []*Node
	// Helpers are those that it leads to, by name.
	Helpers map[string]*Node
	body    *Node
	binds   map[string][]*Node
}

// Outline lists the contents of a test's body.
func Outline(body *Node, helpers map[string]*Node) Contents {
	c := Contents{Helpers: map[string]*Node{}, body: body, binds: map[string][]*Node{}}
	var visit func(*Node) bool
	visit = func(n *Node) bool {
		c.Nodes = append(c.Nodes, n)
		for _, name := range n.bound() {
			c.binds[name] = append(c.binds[name], n)
		}
		if name := helperName(n); helpers[name] != nil && c.Helpers[name] == nil {
			c.Helpers[name] = helpers[name]
			helpers[name].Walk(visit)
		}
		return true
	}
	body.Walk(visit)
	return c
}

// bound lists the variables that a node gives a value.
func (n *Node) bound() []string {
	if n.ErrName != "" {
		return append(slices.Clip(n.Names), n.ErrName)
	}
	return n.Names
}

// helperName returns the name by which a node may stand for a helper.
func helperName(n *Node) string {
	if receiver := kid(n, 0); n.Kind == Name || n.Kind == Member && receiver != nil && receiver.Kind == Name && isSelf(receiver.Text) {
		return n.Text
	}
	return ""
}

// Checks lists the assertions, muted or not.
func (c Contents) Checks() []*Node { return c.OfKind(Check) }

// OfKind lists the nodes of one kind.
func (c Contents) OfKind(kind Kind) []*Node {
	return list.Filter(c.Nodes, func(n *Node) bool { return n.Kind == kind })
}

// Binds reports whether a name is a variable, a parameter or a helper of the test.
func (c Contents) Binds(name string) bool { return c.binds[name] != nil || c.Helpers[name] != nil }

// Resolved returns the expression that a variable holds, if it is given just one, and else the node.
func (c Contents) Resolved(n *Node) *Node {
	for range maxInlining {
		binds := c.binds[n.Text]
		if n.Kind != Name || len(binds) != 1 || binds[0].Kind != Bind || binds[0].Parts || len(binds[0].bound()) != 1 || kid(binds[0], 0) == nil {
			break
		}
		n = binds[0].Kids[0]
	}
	return n
}

// Strings lists the text of the string literals and regular expressions, without their quotes.
func (c Contents) Strings() []string {
	var found []string
	for _, n := range c.Nodes {
		quoted := strings.TrimLeft(n.Text, "rbRB")
		switch last := strings.LastIndexByte(n.Text, '/'); {
		case n.Kind == Const && strings.IndexAny(quoted, "\"'`") == 0:
			found = append(found, strings.Trim(quoted, quoted[:1]))
		case n.Kind == Literal && strings.HasPrefix(n.Text, "/") && last > 0:
			found = append(found, n.Text[1:last])
		}
	}
	return found
}

// OnlyReportsAMismatch reports whether a branch on a comparison of values does no more than print or return.
func (c Contents) OnlyReportsAMismatch() bool {
	return slices.ContainsFunc(c.OfKind(If), func(branch *Node) bool {
		operator, sides := Comparison(kid(branch, 0))
		return operator == "!=" && !slices.ContainsFunc(sides, func(side *Node) bool { return side.Kind == Null }) && kid(branch, 1) != nil &&
			list.Every(branch.Kids[1].Kids, func(step *Node) bool { return step.Builtin || step.Kind == Return })
	})
}
