package java

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"gutcheck/internal/steps"
	"gutcheck/langs/internal/jvm"
)

// bodies holds the lowered functions of one file by bare name; overloads share a name.
type bodies map[string][]*steps.Node

// neverNull lists methods of the JDK whose result cannot be null.
var neverNull = regexp.MustCompile(`^(to[A-Z]\w*|asList|valueOf|copyOf\w*|of(Entries|Nullable|Days|Hours|Minutes|Seconds|Millis)?|` +
	`empty\w*|unmodifiable\w+|singleton\w*|build|format(ted)?|join|concat|repeat|reversed?|replace(All|First)?|` +
	`sub(string|List)|trim|strip\w*|split|encodeToString|getBytes|append|` +
	`collect|stream|map\w*|flatMap|filter|sorted|distinct|keySet|values|entrySet|` +
	`(plus|minus|with)\w*|add|subtract|multiply|divide|negate|abs|setScale|sum|count|size|length|now|between|randomUUID|normalize|` +
	`requireNonNull\w*|checkNotNull|orElseThrow|completedFuture|supplyAsync|then[A-Z]\w*)$`)

// mayBeNull reports whether a body can return null. It says yes unless the source shows otherwise, since a test for
// null is sound wherever null is possible.
func (b bodies) mayBeNull(body *steps.Node) bool { return b.returnsNull(body, 0) }

const maxIndirections = 4

func (b bodies) returnsNull(body *steps.Node, depth int) bool {
	return slices.ContainsFunc(jvm.Returned(body), func(value *steps.Node) bool { return b.isNullable(value, body, depth) })
}

func (b bodies) isNullable(value, body *steps.Node, depth int) bool {
	anyOf := func(values []*steps.Node) bool {
		return slices.ContainsFunc(values, func(kid *steps.Node) bool { return b.isNullable(kid, body, depth+1) })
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
		return !isConstantName(value.Text) && value.Text != "length"
	case value.Kind == steps.Call:
		return b.callIsNullable(value, depth) || value.Callee() == "orElse" && anyOf(value.Kids[1:])
	case value.Kind != steps.Operator:
		return true
	case value.Text == "?:":
		return anyOf(value.Kids[1:])
	}
	// Operators that are spelled with words stand for syntax that the lowering does not know.
	return value.Text != "" && unicode.IsLetter(rune(value.Text[0]))
}

func (b bodies) callIsNullable(call *steps.Node, depth int) bool {
	name := call.Callee()
	if local := b[name]; len(local) > 0 && call.Kids[0].Kind == steps.Name {
		return slices.ContainsFunc(local, func(body *steps.Node) bool { return b.returnsNull(body, depth+1) })
	}
	if name == "" {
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
