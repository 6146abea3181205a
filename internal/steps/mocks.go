package steps

import (
	"regexp"
	"slices"
	"strings"
)

// tellsAMock matches the calls that give a mock its result.
var tellsAMock = regexp.MustCompile(`^(mock(Return|Resolved)Value(Once)?|mockImplementation(Once)?|fn|method|callsFake|returns|resolves|returnValue|` +
	`(then|will|do)?Return|thenResolve|return_const|returning|setattr)$`)

// echoesAMock reports whether an assertion calls a mock itself, and expects what the test told that mock to return.
func (c Contents) echoesAMock(check *Node) bool {
	actual, expected, ok := check.Equality()
	if !ok {
		return false
	}
	actual, expected = c.Resolved(actual), c.Resolved(expected)
	if actual.Kind != Call && (actual.Kind != Member || actual.Text != "return_value") || kid(actual, 0) == nil {
		return false
	}
	mock := actual.Kids[0]
	if mock.Root().Kind != Name || mock.Contains(func(n *Node) bool { return n.Kind == Call }) {
		return false
	}
	return slices.ContainsFunc(c.OfKind(Block), func(block *Node) bool {
		return slices.ContainsFunc(block.Kids, func(step *Node) bool {
			return step != nil && step.Kind != Block && names(step, mock.Text) && names(step, mock.Root().Text) &&
				step.Contains(func(n *Node) bool { return told(n) != nil && c.Resolved(told(n)).Spelled() == expected.Spelled() })
		})
	})
}

// told returns the result that a step gives a mock, or nil.
func told(n *Node) *Node {
	if len(n.Kids) == 0 {
		return nil
	}
	last := n.Kids[len(n.Kids)-1]
	switch {
	case n.Kind == Literal && n.Text == "return_value=", n.Kind == Operator && (n.Text == "returns" || n.Text == "=" && n.Kids[0].Text == "return_value"):
	case len(n.Kids) > 1 && tellsAMock.MatchString(n.Callee()):
	default:
		return nil
	}
	if last != nil && last.Kind == Func && len(last.Kids) == 1 && last.Kids[0].Kind == Return {
		return kid(last.Kids[0], 0)
	}
	return last
}

// names reports whether a step has a name in it: as a variable, a member, a key or a string.
func names(step *Node, name string) bool {
	return step.Contains(func(n *Node) bool {
		return slices.Contains(n.Names, name) || slices.Contains(strings.FieldsFunc(n.Text, func(r rune) bool { return strings.ContainsRune(` ="'.`, r) }), name)
	})
}
