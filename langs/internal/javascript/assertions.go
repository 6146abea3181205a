package javascript

import (
	"slices"
	"strings"

	"gutcheck/internal/steps"
)

// meaning is what a matcher says of the actual value. Any other matcher is a real check.
type meaning int

const (
	otherMeaning meaning = iota
	isTruthy
	isFalsy
	isTrue
	isFalse
	equals
	differs
	isNull
	exists
	hasType      // named by a string
	hasNamedType // named by the matcher: isString, toBeArray
	hasClass
	above
	atLeast
	below
	atMost
	raises
	negative
	fails
	passes
)

// matchers holds those of Jest, Vitest, Chai and should.js.
var matchers = byWord(map[meaning]string{
	isTruthy: "toBeTruthy ok", isFalsy: "toBeFalsy", isTrue: "true toBeTrue", isFalse: "false toBeFalse",
	equals: "toBe toEqual toStrictEqual toBeCloseTo toMatchObject equal equals eq eql eqls exactly deepEqual closeTo",
	isNull: "toBeNull toBeUndefined null undefined", exists: "toBeDefined exist exists",
	hasType: "toBeTypeOf a an type", hasClass: "toBeInstanceOf instanceof instanceOf",
	hasNamedType: "toBeString toBeNumber toBeBoolean toBeArray toBeObject toBeFunction String Number Boolean Array Object Function",
	above:        "toBeGreaterThan above gt greaterThan", atLeast: "toBeGreaterThanOrEqual least gte",
	below: "toBeLessThan below lt lessThan", atMost: "toBeLessThanOrEqual most lte",
	raises: "toThrow toThrowError toThrowErrorMatchingSnapshot toThrowErrorMatchingInlineSnapshot throw throws rejected rejectedWith",
})

// assertMethods holds those of node:assert, Chai's assert and AVA's t.
var assertMethods = byWord(map[meaning]string{
	isTruthy: "assert strict ok isOk truthy", isFalsy: "notOk isNotOk falsy", isTrue: "true isTrue", isFalse: "false isFalse",
	equals:  "equal strictEqual deepEqual deepStrictEqual partialDeepStrictEqual is same strictSame closeTo",
	differs: "notEqual notStrictEqual notDeepEqual notDeepStrictEqual not",
	isNull:  "isNull isUndefined notExists", exists: "exists isDefined isNotNull",
	hasType: "typeOf", hasClass: "instanceOf", hasNamedType: "isString isNumber isBoolean isArray isObject isFunction",
	above: "isAbove", atLeast: "isAtLeast", below: "isBelow", atMost: "isAtMost",
	raises:   "throws rejects throwsAsync isRejected",
	negative: "doesNotThrow doesNotReject doesNotMatch notThrows notThrowsAsync notRegex notInclude notMatch",
	fails:    "fail", passes: "pass",
})

var (
	// These words of a chain change nothing.
	fillers = strings.Fields("to be been is that which and has have with at of same but does still also deep not resolves eventually")
	// These members of a test's context assert nothing.
	contextTools = strings.Fields("test step log diagnostic comment timeout teardown before after beforeEach afterEach skip todo end " +
		"context mock signal name title task onTestFinished onTestFailed runOnly")
	relations = map[meaning]string{above: ">", atLeast: ">=", below: "<", atMost: "<="}
)

func (l *lowerer) check(kind steps.Assertion, name string, at *node, kids ...*steps.Node) *steps.Node {
	check := step(steps.Check, name, at, kids...)
	check.Assert, check.Muted = kind, l.muted
	if at != nil {
		check.At = at.Span.Start
	}
	return check
}

// isContext reports whether an identifier is the t of a test, of a subtest or of a helper, whatever it is called there.
func (l *lowerer) isContext(n *node) bool {
	if !n.Is("identifier") {
		return false
	}
	isIt := func(parameter *node) bool { return parameter.Text() == n.Text() }
	function := enclosingFunction(n)
	for function != nil && !slices.ContainsFunc(parameters(function), isIt) {
		function = enclosingFunction(function)
	}
	if function == nil || function == l.own {
		return function != nil && slices.Contains(l.given, n.Text())
	}
	if list := outermost(function).Parent; list.Is("arguments") {
		return isIt(parameters(function)[0]) && slices.Contains([]string{"test", "step", "macro", "try"}, calleeName(list.Parent))
	}
	member := n.Parent.Get("property").Text()
	return n.Text() == "t" || assertMethods[member] != otherMeaning || slices.Contains([]string{"expect", "like", "regex", "snapshot", "match"}, member)
}

// assertion lowers a chain that is one, and returns nil for any other.
func (l *lowerer) assertion(n *node) *steps.Node {
	c := l.canonical(n)
	if len(c) > 1 && l.isContext(bare(c[1].subject)) {
		switch member := c[1].name; {
		case slices.Contains(contextTools, member), c.last().call == nil && member != "expect":
			return nil
		case member == "assert" || member == "expect":
			c = c[1:]
		default:
			c[0].name = "assert"
		}
	}
	isProduction, _ := l.helpers.origin(c[0].name)
	switch should := c.index("should"); {
	case isProduction && should < 0, l.helpers.byName[c[0].name] != nil && should < 0:
	case c[0].name == "expect":
		return l.expectation(n, c)
	case c[0].name == "assert" && c.last().call != nil, should == 0 && c[0].call == nil && c.last().call != nil:
		return l.assertCall(n, c)
	case should == 0 && c[0].call != nil:
		return l.matchChain(n, at(arguments(c[0].call), 0), c[1:])
	case should > 0 && should < len(c)-1:
		return l.matchChain(n, c[should].subject, c[should+1:])
	}
	return nil
}

func (l *lowerer) expectation(n *node, c chain) *steps.Node {
	if c[0].call == nil && len(c) > 1 && c[1].name == "soft" {
		c = c[1:]
	}
	switch {
	case c[0].call != nil:
		return l.matchChain(n, at(arguments(c[0].call), 0), c[1:])
	case c.has("fail", "unreachable"):
		return l.check(steps.Fail, c.String(), n)
	case isDropped(n):
		return l.check(steps.Other, c.String(), n, l.expressions(c.arguments())...)
	}
	return step(steps.Operator, c.String(), n, l.expressions(c.arguments())...) // a pattern, such as expect.any(Number)
}

// matchChain lowers what follows expect(actual) or actual.should.
func (l *lowerer) matchChain(n, actual *node, c chain) *steps.Node {
	words := slices.DeleteFunc(slices.Clone(c), func(word link) bool {
		return word.call == nil && (slices.Contains(fillers, word.name) || (len(c) > 1 && word != c.last() && (word.name == "a" || word.name == "an")))
	})
	value := l.expression(actual)
	isJestStyle := len(words) == 1 && strings.HasPrefix(words[0].name, "to")
	needsCall := isJestStyle || len(words) == 1 && (matchers[words[0].name] == equals || relations[matchers[words[0].name]] != "")
	if isDropped(n) && (len(words) == 0 || (needsCall && words[0].call == nil)) {
		check := l.check(steps.Other, "expect", n, value)
		check.Muted = steps.Uncalled
		return check
	}
	name := c.String()
	switch {
	case c.has("rejects"):
		return l.check(steps.Throws, name, n, append([]*steps.Node{value}, l.expressions(c.arguments())...)...)
	case len(words) != 1:
		return l.match(n, name, otherMeaning, value, c.arguments())
	case !c.has("not"):
		return l.match(n, words[0].name, matchers[words[0].name], value, c.arguments())
	}
	opposites := map[meaning]meaning{isTruthy: isFalsy, isFalsy: isTruthy, equals: differs, isNull: exists, exists: isNull}
	opposite, isKnown := opposites[matchers[words[0].name]]
	if !isKnown {
		opposite = negative
	}
	return l.match(n, name, opposite, value, c.arguments())
}

func (l *lowerer) assertCall(n *node, c chain) *steps.Node {
	args := c.arguments()
	meant := assertMethods[c.last().name]
	if c.last().name == "exist" {
		meant = exists
	}
	if c.has("not") && c.last().name != "not" {
		meant = negative
	}
	switch {
	case meant == fails:
		return l.check(steps.Fail, c.String(), n)
	case meant == passes:
		return l.check(steps.Truthy, c.String(), n, step(steps.Const, "true", n))
	case len(args) == 0 || c.last().name == "plan":
		return l.check(steps.Other, c.String(), n)
	}
	return l.match(n, c.last().name, meant, l.expression(args[0]), args[1:])
}

// match lowers one matcher, given the actual value and the arguments after it.
func (l *lowerer) match(n *node, name string, meant meaning, actual *steps.Node, rest []*node) *steps.Node {
	if condition := l.condition(name, meant, actual, at(rest, 0)); condition != nil {
		return l.check(steps.Truthy, name, n, condition)
	}
	switch meant {
	case equals:
		return l.check(steps.Equal, name, n, actual, l.expression(at(rest, 0)))
	case isTrue:
		return l.check(steps.Equal, name, n, actual, step(steps.Const, "true", n))
	case isFalse:
		return l.check(steps.Equal, name, n, actual, step(steps.Const, "false", n))
	case isNull:
		return l.check(steps.Equal, name, n, actual, step(steps.Null, "null", n))
	}
	kind := map[meaning]steps.Assertion{raises: steps.Throws, negative: steps.Negative}[meant]
	return l.check(kind, name, n, append([]*steps.Node{actual}, l.expressions(rest)...)...)
}

// condition returns the expression that a matcher requires to be true, for those that have one.
func (l *lowerer) condition(name string, meant meaning, actual *steps.Node, expected *node) *steps.Node {
	compared := func(relation string, other *steps.Node) *steps.Node {
		return &steps.Node{Kind: steps.Operator, Text: relation, Line: actual.Line, Kids: []*steps.Node{actual, other}}
	}
	typed := func(name string) *steps.Node {
		return &steps.Node{Kind: steps.TypeTest, Text: name, Line: actual.Line, Kids: []*steps.Node{actual}}
	}
	pattern := strings.Replace(expected.Get("function").Text(), "jasmine.", "expect.", 1)
	switch {
	case meant == isTruthy:
		return actual
	case meant == isFalsy:
		return not(actual)
	case meant == exists, meant == equals && pattern == "expect.anything":
		return compared("!=", step(steps.Null, "null", expected))
	case meant == differs:
		return compared("!=", l.expression(expected))
	case relations[meant] != "":
		return compared(relations[meant], l.expression(expected))
	case meant == hasType && isString(expected) && unquote(expected) != "error" && unquote(expected) != "null":
		return typed(unquote(expected))
	case meant == hasNamedType:
		return typed(strings.TrimPrefix(strings.TrimPrefix(name, "toBe"), "is"))
	case meant == hasClass:
		return l.instanceOf(actual, expected)
	case meant == equals && pattern == "expect.any":
		return l.instanceOf(actual, at(arguments(expected), 0))
	}
	return nil
}
