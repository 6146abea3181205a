package steps

import (
	"fmt"
	"slices"
	"strings"
)

// Contains reports whether the node, or one below it, fits.
func (n *Node) Contains(fits func(*Node) bool) bool {
	found := false
	n.Walk(func(part *Node) bool {
		found = found || fits(part)
		return !found
	})
	return found
}

// IsLiteral reports whether an expression is written out in full.
func (n *Node) IsLiteral() bool {
	return n != nil && !n.Contains(func(part *Node) bool {
		return part.Kind != Const && part.Kind != Null && part.Kind != Literal && (part.Kind != Operator || len(part.Kids) == 0)
	})
}

// Spelled is equal for two expressions that are written alike.
func (n *Node) Spelled() string {
	var out strings.Builder
	n.Walk(func(part *Node) bool {
		fmt.Fprintf(&out, "%d %q %d;", part.Kind, part.Text, len(part.Kids))
		return true
	})
	return out.String()
}

// Root returns what a chain of calls, members and parts starts from.
func (n *Node) Root() *Node {
	for (n.Kind == Call || n.Kind == Member || n.Kind == Part) && kid(n, 0) != nil {
		n = n.Kids[0]
	}
	return n
}

// Equality returns the two sides of an assertion that they are equal, in either spelling.
func (n *Node) Equality() (actual, expected *Node, ok bool) {
	operands := n.Kids
	if n.Assert == Truthy && len(operands) == 1 {
		operator, sides := Comparison(operands[0])
		if operator != "==" {
			return nil, nil, false
		}
		operands = sides
	} else if n.Assert != Equal {
		return nil, nil, false
	}
	if len(operands) != 2 || operands[0] == nil || operands[1] == nil {
		return nil, nil, false
	}
	if operands[0].IsLiteral() && !operands[1].IsLiteral() {
		return operands[1], operands[0], true
	}
	return operands[0], operands[1], true
}

var negations = map[string]string{"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">", "in": "not in", "not in": "in"}

func isNot(n *Node) bool { return n != nil && n.Kind == Operator && n.Text == "!" && len(n.Kids) == 1 }

// Comparison returns the operator and sides of a condition, with any negation worked in.
func Comparison(condition *Node) (operator string, sides []*Node) {
	if condition == nil || condition.Kind != Operator {
		return "", nil
	}
	if isNot(condition) {
		operator, sides = Comparison(condition.Kids[0])
		return negations[operator], sides
	}
	if negations[condition.Text] == "" || len(condition.Kids) != 2 {
		return "", nil
	}
	return condition.Text, condition.Kids
}

// RulesOut reports whether an assertion only says that something is not there, or must not happen.
func (n *Node) RulesOut() bool {
	name := strings.ToLower(n.Text)
	switch condition := kid(n, 0); n.Assert {
	case Fail, Negative, NoError:
		return true
	case Other:
		return name == "raise" || slices.ContainsFunc([]string{"not", "never", "iferror", "fail"}, func(word string) bool { return strings.Contains(name, word) })
	case Truthy:
		if operator, sides := Comparison(condition); operator != "" {
			return operator == "not in" || operator == "!=" && sides[0].Kind != Null && sides[1].Kind != Null
		}
		for isNot(condition) && isNot(condition.Kids[0]) {
			condition = condition.Kids[0].Kids[0]
		}
		return isNot(condition) && condition.Contains(func(part *Node) bool {
			return part.Kind == Operator && (part.Text == "&&" || part.Text == "==") || part.Kind == Call && len(part.Kids) > 1
		})
	}
	return false
}
