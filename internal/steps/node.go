// Package steps is a small language-neutral tree for the bodies of tests, and the reading of what a test does
// with each result. Languages lower their syntax to it, so that the rules for empty tests and the lint exist once.
//
// When a language is unsure, it lowers to Operator or to a Check of kind Other: whatever stands under those
// counts as really checked, and can never get a test accused.
package steps

// Node is a statement or an expression. Parentheses, casts, await and the like are lowered to their operand.
type Node struct {
	Kind Kind
	Text string
	Line int
	// At is the offset in its file of the code that decides a Check, or 0 if that is not known.
	At   int
	Kids []*Node

	// Names are the variables of a Bind, the loop variables of an Each, or the parameters of a Func.
	Names []string
	// Declares marks a Bind that makes new variables in the current Block rather than assigning to outer ones.
	Declares bool
	// Parts marks a Bind that takes its value apart, so that each name holds a part of the result.
	// A Go "value, err :=" has the error in ErrName, and sets Parts only if several values remain.
	Parts   bool
	ErrName string
	// Builtin marks a Call of the language's own library that asserts nothing, changes no argument and gives
	// equal results for equal arguments: len, list, String, JSON.stringify, and printing and logging.
	Builtin bool
	// Volatile marks a Call or Member that reads the real clock or an unseeded random source.
	Volatile bool

	Assert Assertion // of a Check
	Muted  Muting    // of a Check
}

// Kind says what a Node is, and so what its Text and Kids mean.
type Kind int

// The kinds of node.
const (
	// Operator is any expression or statement with no kind of its own. These Texts have a meaning, whatever the
	// language's spelling: "!", "&&", "||", "??", "==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/", "%".
	// Deep equality (slices.Equal, reflect.DeepEqual, equals) is "=="; identity (Python's is) is not.
	// A store into a field or an element is "=". Text must tell different operations apart.
	Operator Kind = iota
	Const         // a number, string or boolean literal, as written in Text
	Null          // null, undefined, None, nil
	Name          // the variable or global Text
	Member        // field, property or method Text of Kids[0]
	Part          // an element, slice or spread of Kids[0]; any other Kids are the index
	Literal       // a list, map, set or record built from Kids; Text tells its type and keys apart
	Call          // Kids[0], usually a Name or Member, called with the other Kids; "new C(x)" is a Call of Name C
	Func          // a closure with parameters Names and statements Kids; an expression body is a Return
	TypeOf        // the name or token of the type of Kids[0]: typeof x, %T
	TypeTest      // whether Kids[0] is of the built-in type Text; a test for a project's class is an Operator
	Block         // statements Kids, in a scope of their own; an expression may stand as a statement
	Bind          // Names = Kids[0]; with no Kids, a declaration alone
	If            // condition Kids[0], then Blocks that may not run: branches, catch clauses, bodies of plain loops
	Each          // for Names in Kids[0], the other Kids; under a Truthy check, whether Kids[1] holds for all
	Return        // returns Kids[0], if any
	Check         // an assertion of kind Assert on Kids; Text is its name as written. Messages are left out
)

// Assertion is the kind of a Check.
type Assertion int

// The kinds of assertion. Most matchers lower to Truthy of an expression: toBeDefined(x) is x != Null,
// toBeTypeOf is a TypeTest, toBeGreaterThan is ">", and "if got != want { t.Error() }" is "!" of the condition.
const (
	// Other can fail in some way not listed: a matcher, a snapshot, a mock's calls, a fuzz target, a helper that
	// is not in sight, an enclosing hook or fixture that asserts. It may have no Kids.
	Other Assertion = iota
	// Truthy holds when Kids[0] is true.
	Truthy
	// Equal holds when the actual value Kids[0] equals the expected value Kids[1].
	Equal
	// NoError holds when Kids[0], an error or a result that carries one, is free of error: require.NoError, is_ok.
	// Comparing a Bind's ErrName with Null under Truthy means the same.
	NoError
	// Throws holds when running Kids throws or gives an error.
	Throws
	// Negative holds when something does not happen: doesNotThrow, assert_not_called, not.toContain.
	Negative
	// Fail always fails when reached: fail(), assert False, a throw in the test.
	Fail
)

// Muting says why a Check cannot fail its test.
type Muting int

// The ways in which an assertion is lost.
const (
	Live      Muting = iota
	Swallowed        // inside a try whose handler neither rethrows nor asserts
	Unawaited        // in or of a promise or coroutine that the test never waits for
	Uncalled         // expect(x) with no matcher, or a matcher that is named and never called
)

// Walk calls visit on the node and, where visit returns true, on what is below it, in source order.
func (n *Node) Walk(visit func(*Node) bool) {
	if n == nil || !visit(n) {
		return
	}
	for _, kid := range n.Kids {
		kid.Walk(visit)
	}
}

// Callee returns the bare name that a Call calls, or "".
func (n *Node) Callee() string {
	if n.Kind == Call && len(n.Kids) > 0 && (n.Kids[0].Kind == Name || n.Kids[0].Kind == Member) {
		return n.Kids[0].Text
	}
	return ""
}
