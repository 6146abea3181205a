package junit

import (
	"slices"
	"strings"
	"unicode"

	"gutcheck/internal/steps"
)

// A matcher says what holds of an actual value. It returns nil when its arguments do not fit.
type matcher struct {
	arguments int
	read      func(r *reader, call, actual *steps.Node, arguments []*steps.Node) *steps.Node
}

func truthy(arguments int, holds func(actual *steps.Node, arguments []*steps.Node) *steps.Node) matcher {
	return matcher{arguments, func(_ *reader, call, actual *steps.Node, arguments []*steps.Node) *steps.Node {
		return check(call, steps.Truthy, holds(actual, arguments))
	}}
}

func compares(text string) matcher {
	return truthy(1, func(actual *steps.Node, arguments []*steps.Node) *steps.Node {
		return operator(text, actual, arguments[0])
	})
}

var (
	isTrue    = truthy(0, func(actual *steps.Node, _ []*steps.Node) *steps.Node { return actual })
	isFalse   = truthy(0, func(actual *steps.Node, _ []*steps.Node) *steps.Node { return operator("!", actual) })
	isNull    = truthy(0, func(actual *steps.Node, _ []*steps.Node) *steps.Node { return operator("==", actual, null(actual)) })
	isNotNull = truthy(0, func(actual *steps.Node, _ []*steps.Node) *steps.Node { return operator("!=", actual, null(actual)) })
	isOfType  = truthy(1, func(actual *steps.Node, arguments []*steps.Node) *steps.Node {
		if class := arguments[0]; class.Kind == steps.Operator && class.Text == ClassLiteral {
			return TypeTest(actual, class.Kids[0].Text)
		}
		return operator("instanceof", actual, arguments[0])
	})
	isEqual = matcher{1, func(r *reader, call, actual *steps.Node, arguments []*steps.Node) *steps.Node {
		if r.exercisesEquals(actual, arguments[0]) {
			return check(call, steps.Other, actual, arguments[0])
		}
		return check(call, steps.Equal, actual, arguments[0])
	}}
)

// static lists the assertions of JUnit and kotlin.test, which take the actual value last.
var static = map[string]matcher{
	"assertEquals": isEqual, "assertArrayEquals": isEqual, "assertIterableEquals": isEqual, "assertContentEquals": isEqual,
	"assertNotEquals": compares("!="), "assertTrue": isTrue, "assert": isTrue, "assertFalse": isFalse,
	"assertNull": isNull, "assertNotNull": isNotNull, "assertInstanceOf": isOfType, "assertIs": isOfType,
}

// fluent lists the links of an assertThat chain, and Kotest's matchers.
var fluent = map[string]matcher{
	"isEqualTo": isEqual, "isEqualByComparingTo": isEqual, "containsExactlyElementsOf": isEqual, "isNotEqualTo": compares("!="),
	"isTrue": isTrue, "isFalse": isFalse, "isNull": isNull, "isNotNull": isNotNull, "isPresent": isNotNull,
	"isInstanceOf": isOfType, "isGreaterThan": compares(">"), "isGreaterThanOrEqualTo": compares(">="),
	"isLessThan": compares("<"), "isLessThanOrEqualTo": compares("<="),
	"shouldBe": isEqual, "shouldNotBe": compares("!="), "shouldBeNull": isNull, "shouldNotBeNull": isNotNull,
	"shouldBeTrue": isTrue, "shouldBeFalse": isFalse, "shouldBeInstanceOf": isOfType,
}

var hamcrest = map[string]matcher{
	"is": isEqual, "equalTo": isEqual, "nullValue": isNull, "notNullValue": isNotNull, "instanceOf": isOfType, "isA": isOfType,
}

var descriptions = []string{"as", "describedAs", "withFailMessage", "overridingErrorMessage"}

func isThrows(name string) bool {
	return slices.Contains([]string{"assertThrows", "assertThrowsExactly", "assertFails", "assertFailsWith", "shouldThrow", "expectThrows"}, name)
}

// assertion reads a statement that is a known assertion, or returns nil.
func (r *reader) assertion(n *steps.Node) *steps.Node {
	if root := chainRoot(n); root != nil && !r.helpers[root.Callee()] {
		return r.chain(n, root)
	}
	name := n.Callee()
	if name == "" || r.helpers[name] {
		return nil
	}
	arguments := mapped(n.Kids[1:], r.operand)
	if match, ok := fluent[name]; ok && strings.HasPrefix(name, "should") && receiverOf(n) != nil && len(arguments) == match.arguments {
		return match.read(r, n, r.operand(receiverOf(n)), arguments)
	}
	if !isStatic(n) {
		return nil
	}
	switch name {
	case "fail":
		return check(n, steps.Fail)
	case "assertDoesNotThrow", "shouldNotThrowAny":
		return check(n, steps.Negative, arguments...)
	case "assertThat":
		return r.hamcrest(n, arguments)
	}
	if match, ok := static[name]; ok {
		if arguments = r.lessMessage(arguments, match.arguments+1); arguments != nil {
			return match.read(r, n, arguments[match.arguments], arguments[:match.arguments])
		}
	}
	return nil
}

// isStatic reports whether a call has no receiver but the class of an assertion library.
func isStatic(call *steps.Node) bool {
	receiver := receiverOf(call)
	return receiver == nil || slices.Contains([]string{"Assert", "Assertions", "MatcherAssert", "TestCase", "test"}, receiver.Text)
}

// lessMessage returns the wanted number of arguments, or nil if it is unclear which those are.
func (r *reader) lessMessage(arguments []*steps.Node, wanted int) []*steps.Node {
	unclear := func(n *steps.Node) bool {
		return n.Kind == steps.Func || n.Kind == steps.Operator && strings.HasPrefix(n.Text, "named ")
	}
	switch {
	case len(arguments) < wanted, len(arguments) > wanted && r.messageFirst == r.messageLast:
		return nil
	case len(arguments) > wanted && r.messageFirst && isText(arguments[0]):
		arguments = arguments[1:]
	case len(arguments) > wanted && r.messageFirst && (arguments[wanted].Kind != steps.Const || isText(arguments[wanted]) || wanted == 1):
		return nil
	}
	if slices.ContainsFunc(arguments[:wanted], unclear) {
		return nil
	}
	// assertNotNull(x) { ... } goes on to check x in its closure.
	if rest := arguments[wanted:]; len(rest) > 0 && rest[0].Kind == steps.Func && len(rest[0].Names) > 0 && !isText(lastValue(rest[0])) {
		return nil
	}
	return arguments[:wanted]
}

func lastValue(closure *steps.Node) *steps.Node {
	if len(closure.Kids) == 1 && closure.Kids[0].Kind == steps.Return && len(closure.Kids[0].Kids) == 1 {
		return closure.Kids[0].Kids[0]
	}
	return closure
}

func isText(n *steps.Node) bool {
	return n.Kind == steps.Const && strings.HasPrefix(n.Text, `"`) ||
		n.Kind == steps.Operator && (n.Text == "template" || n.Text == "+" && slices.ContainsFunc(n.Kids, isText))
}

func (r *reader) hamcrest(call *steps.Node, arguments []*steps.Node) *steps.Node {
	if len(arguments) != 2 && len(arguments) != 3 {
		return nil
	}
	actual, expected := arguments[len(arguments)-2], arguments[len(arguments)-1]
	for expected.Callee() == "is" && len(expected.Kids) == 2 && hamcrest[expected.Kids[1].Callee()].read != nil {
		expected = expected.Kids[1]
	}
	if match, ok := hamcrest[expected.Callee()]; ok && len(expected.Kids) == match.arguments+1 {
		return match.read(r, call, actual, expected.Kids[1:])
	}
	return nil
}

// chainRoot returns the assertThat(x) at the start of a chain, or nil.
func chainRoot(n *steps.Node) *steps.Node {
	for ; n.Kind == steps.Call || n.Kind == steps.Member; n = n.Kids[0] {
		if n.Callee() == "assertThat" && len(n.Kids) == 2 && isStatic(n) {
			return n
		}
	}
	return nil
}

// chain reads assertThat(x).a().b() as one check for each link. One link that is not known makes it all one check.
func (r *reader) chain(last, root *steps.Node) *steps.Node {
	var checks []*steps.Node
	for link := last; link != root; {
		member, arguments := link, []*steps.Node(nil) // Kotlin writes isNotNull() as a property
		if link.Kind == steps.Call {
			member, arguments = link.Kids[0], link.Kids[1:]
		}
		match, known := fluent[member.Text]
		if member.Kind != steps.Member || !slices.Contains(descriptions, member.Text) && (!known || len(arguments) != match.arguments) {
			return check(root, steps.Other, r.operand(last))
		}
		if known {
			checks = slices.Insert(checks, 0, match.read(r, root, r.operand(root.Kids[1]), mapped(arguments, r.operand)))
		}
		link = member.Kids[0]
	}
	switch len(checks) {
	case 0:
		unfinished := check(root, steps.Truthy, r.operand(root.Kids[1]))
		unfinished.Muted = steps.Uncalled
		return unfinished
	case 1:
		return checks[0]
	}
	return &steps.Node{Kind: steps.Block, Line: root.Line, Kids: checks}
}

// exercisesEquals reports whether a comparison is there to test equality itself, as that of two new objects is.
func (r *reader) exercisesEquals(a, b *steps.Node) bool {
	isNew := func(n *steps.Node) bool {
		for n.Callee() == "hashCode" && receiverOf(n) != nil {
			n = receiverOf(n)
		}
		return isConstruction(n) || n.Kind == steps.Name && r.constructed[n.Text]
	}
	return r.testsEquality && a.Kind != steps.Const && b.Kind != steps.Const || isNew(a) && isNew(b)
}

func isConstruction(n *steps.Node) bool {
	name := n.Callee()
	return name != "" && unicode.IsUpper(rune(name[0]))
}
