package jvm

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"gutcheck/internal/source"
	"gutcheck/internal/steps"
)

// Results is what the source says of the results of one file's functions.
type Results struct {
	// Bodies holds each function's lowered body by bare name; overloads share a name.
	Bodies map[string][]*steps.Node
}

// neverNull lists methods of the JDK and of Kotlin's library whose result cannot be null.
var neverNull = regexp.MustCompile(`^(to[A-Z]\w*|as(List|Sequence|Flow)|\w+Of|of(Entries|Nullable|Days|Hours|Minutes|Seconds|Millis)?|` +
	`empty\w*|unmodifiable\w+|singleton\w*|build\w*|copy|format(ted)?|join(ToString)?|concat|repeat|reverse[d]?|replace(All|First\w*)?|` +
	`sub(string|List)\w*|trim\w*|strip\w*|split|(upper|lower)case|pad(Start|End)|remove(Pre|Suf)fix|encodeToString|getBytes|` +
	`collect|stream|map\w*|flatMap|filter\w*|sorted\w*|distinct\w*|groupBy|associate\w*|take|drop|chunked|zip|keySet|values|entrySet|` +
	`(plus|minus|with)\w*|add|subtract|multiply|divide|negate|abs|setScale|sum|count|size|length|now|between|randomUUID|resolve|normalize|` +
	`requireNonNull\w*|requireNotNull|checkNotNull|orElseThrow|orEmpty|completedFuture|supplyAsync|then[A-Z]\w*|append)$`)

// MayBeNull reports whether a body can return null. It says yes unless the source shows otherwise, since a test for
// null is sound wherever null is possible.
func (r Results) MayBeNull(body *steps.Node) bool { return r.returnsNull(body, 0) }

const maxIndirections = 4

func (r Results) returnsNull(body *steps.Node, depth int) bool {
	return slices.ContainsFunc(Returned(body), func(value *steps.Node) bool { return r.isNullable(value, body, depth) })
}

func (r Results) isNullable(value, body *steps.Node, depth int) bool {
	anyOf := func(values []*steps.Node) bool {
		return slices.ContainsFunc(values, func(kid *steps.Node) bool { return r.isNullable(kid, body, depth+1) })
	}
	switch {
	case depth > maxIndirections:
		return true
	case value.Kind == steps.Const, value.Kind == steps.Literal, value.Kind == steps.Func, value.Kind == steps.TypeTest:
		return false
	case value.Kind == steps.Name:
		assigned := assignments(body, value.Text)
		return value.Text != "this" && !isConstantName(value.Text) && (len(assigned) == 0 || anyOf(assigned))
	case value.Kind == steps.Member:
		return !isConstantName(value.Text) && value.Text != "size" && value.Text != "length"
	case value.Kind == steps.Call:
		return r.callIsNullable(value, depth) || value.Callee() == "orElse" && anyOf(value.Kids[1:])
	case value.Kind != steps.Operator:
		return true
	case value.Text == "?:":
		return anyOf(value.Kids[1:])
	case value.Text == "??":
		return anyOf(value.Kids[len(value.Kids)-1:])
	}
	// Operators that are spelled with words stand for syntax that the lowering does not know.
	return value.Text != "" && unicode.IsLetter(rune(value.Text[0])) && value.Text != "template"
}

func (r Results) callIsNullable(call *steps.Node, depth int) bool {
	name := call.Callee()
	if bodies := r.Bodies[name]; len(bodies) > 0 && call.Kids[0].Kind == steps.Name {
		return slices.ContainsFunc(bodies, func(body *steps.Node) bool { return r.returnsNull(body, depth+1) })
	}
	if name == "" || strings.HasSuffix(name, "OrNull") {
		return true
	}
	return !unicode.IsUpper(rune(name[0])) && name != "orElse" && !neverNull.MatchString(name)
}

func isConstantName(name string) bool { return len(name) > 1 && strings.ToUpper(name) == name }

// assignments returns the values that a body gives to a variable of its own.
func assignments(body *steps.Node, variable string) []*steps.Node {
	var values []*steps.Node
	declared := false
	body.Walk(func(n *steps.Node) bool {
		if n.Kind == steps.Bind && !n.Parts && slices.Contains(n.Names, variable) {
			values, declared = append(values, n.Kids...), declared || n.Declares
		}
		return true
	})
	if !declared {
		return nil
	}
	return values
}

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
