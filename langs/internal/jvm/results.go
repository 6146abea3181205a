package jvm

import (
	"regexp"
	"slices"

	"gutcheck/internal/source"
	"gutcheck/internal/steps"
)

// Returned lists the values that a body returns, those of its closures aside.
func Returned(body *steps.Node) []*steps.Node {
	var values []*steps.Node
	body.Walk(func(n *steps.Node) bool {
		if n.Kind == steps.Return {
			values = append(values, n.Kids...)
		}
		return n.Kind != steps.Func
	})
	return values
}

var emptyFactory = regexp.MustCompile(`^(of|empty(List|Set|Map|Array|Sequence)|(list|set|map|array)Of|mutable\w+Of|ArrayList|HashSet|HashMap)$`)

// Values returns the wrong values of a function with a lowered body, less one that is all that the body does.
func Values(returns source.Returns, body *steps.Node) []source.Value {
	var only *steps.Node
	if len(body.Kids) == 1 {
		only = body.Kids[0]
	}
	switch {
	case returns == source.ReturnsNothing && len(body.Kids) == 0:
		return nil
	case returns == source.ReturnsNothing, returns == source.ReturnsError && only != nil && only.Assert == steps.Fail:
		return []source.Value{source.High}
	case only == nil || only.Kind != steps.Return || len(only.Kids) == 0:
		return []source.Value{source.High, source.Low}
	}
	value := only.Kids[0]
	switch {
	case value.Kind == steps.Const && value.Text == "true":
		return []source.Value{source.Low}
	case value.Kind == steps.Const && (value.Text == "false" || value.Text == `""`),
		value.Kind == steps.Call && len(value.Kids) == 1 && emptyFactory.MatchString(value.Callee()):
		return []source.Value{source.High}
	}
	return []source.Value{source.High, source.Low}
}

// ReturnsName reports whether some branch of a body returns a variable as it is.
func ReturnsName(body *steps.Node, name string) bool {
	isName := func(n *steps.Node) bool { return n.Kind == steps.Name && n.Text == name }
	return slices.ContainsFunc(Returned(body), func(value *steps.Node) bool {
		return isName(value) || (value.Text == "?:" || value.Text == "??") && slices.ContainsFunc(value.Kids, isName)
	})
}
