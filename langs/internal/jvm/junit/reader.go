package junit

import (
	"regexp"
	"slices"

	"gutcheck/internal/steps"
)

// Texts of the Operators by which a language passes on what has no kind of its own.
const (
	// ClassLiteral has the class's simple name as a Name in Kids[0]. Kotlin's type arguments are passed so too.
	ClassLiteral = "class"
	// Try has the body, then a Catch for each handler, then the finally block if any.
	Try = "try"
	// Catch has a Name for each type that it catches, then the handler.
	Catch = "catch"
)

// reader turns the calls of assertion libraries into Checks. It returns new nodes and leaves its input as it was.
type reader struct {
	// messageFirst and messageLast say which libraries the file imports: JUnit 4 takes the message first.
	messageFirst, messageLast bool
	// helpers holds the names of the file's own functions, and opaque those that steps cannot read through.
	helpers, opaque map[string]bool
	pin             string

	testsEquality bool
	constructed   map[string]bool
}

var checkName = regexp.MustCompile(`^(assert|expect|check|verify|coVerify|confirmVerified|should|must|require|fail|await|approve|` +
	`andExpect|inOrder|ensure|validate|then$|thenThrownBy|forAll)`)

// statement reads a node whose value is dropped.
func (r *reader) statement(n *steps.Node) *steps.Node {
	switch {
	case n.Kind == steps.Operator && n.Text == Try:
		return r.try(n)
	case n.Kind == steps.Block, n.Kind == steps.Func:
		return withKids(n, r.statements(n.Kids))
	case n.Kind == steps.If, n.Kind == steps.Each:
		return withKids(n, append([]*steps.Node{r.value(n.Kids[0])}, r.statements(n.Kids[1:])...))
	case n.Kind == steps.Return && len(n.Kids) == 1 && !passesValueOn(n.Kids[0]):
		// The body of a lambda or of a Kotlin function may be just an assertion.
		if check := r.assertion(n.Kids[0]); check != nil && check.Muted == steps.Live {
			return check
		}
		if isScope(n.Kids[0]) {
			return r.statement(n.Kids[0])
		}
	case isScope(n):
		return r.scope(n)
	case n.Callee() == "runCatching" && receiverOf(n) == nil && len(n.Kids) == 2 && n.Kids[1].Kind == steps.Func && r.mayAssert(r.scope(n)):
		return swallowed(r.scope(n)) // nothing looks at its Result
	default:
		if check := r.assertion(n); check != nil {
			return check
		}
	}
	return r.value(n)
}

func (r *reader) statements(nodes []*steps.Node) []*steps.Node { return mapped(nodes, r.statement) }

// value reads a node whose value is used, so that whatever looks like an assertion in it may be one.
func (r *reader) value(n *steps.Node) *steps.Node {
	switch {
	case n.Kind == steps.Func:
		return r.statement(n)
	case n.Kind == steps.Block, n.Kind == steps.If, n.Kind == steps.Each, n.Kind == steps.Operator && n.Text == Try:
		return r.statement(n)
	case isThrows(n.Callee()):
		return check(n, steps.Throws, mapped(n.Kids[1:], r.operand)...)
	case r.looksLikeCheck(n):
		return check(n, steps.Other, r.operand(n))
	}
	read := annotate(withKids(n, mapped(n.Kids, r.value)))
	// In the closure of one of these, a bare name may be a member of the value at hand.
	if slices.Contains([]string{"apply", "run", "with"}, n.Callee()) && r.mayAssert(read) {
		return check(n, steps.Other, read)
	}
	return read
}

// operand reads what an assertion is given. A call there is never itself an assertion, whatever its name.
func (r *reader) operand(n *steps.Node) *steps.Node {
	if n.Kind == steps.Func || n.Kind == steps.Block || n.Kind == steps.Operator && n.Text == Try {
		return r.statement(n)
	}
	read := annotate(withKids(n, mapped(n.Kids, r.operand)))
	switch receiver := receiverOf(read); {
	case receiver != nil && len(read.Kids) == 1 && read.Callee() == "isPresent":
		return operator("!=", receiver, null(n))
	case receiver != nil && len(read.Kids) == 2 && read.Callee() == "equals" && !r.exercisesEquals(receiver, read.Kids[1]):
		return operator("==", receiver, read.Kids[1])
	}
	return read
}

// looksLikeCheck reports whether a chain of calls has a link that is named like an assertion, or an unreadable helper.
func (r *reader) looksLikeCheck(n *steps.Node) bool {
	for ; n.Kind == steps.Call || n.Kind == steps.Member; n = n.Kids[0] {
		name := n.Callee()
		if r.isHelper(n) {
			return false
		}
		if name != "" && (checkName.MatchString(name) || r.opaque[name]) {
			return true
		}
	}
	return false
}

func (r *reader) isHelper(call *steps.Node) bool {
	return call.Kind == steps.Call && call.Kids[0].Kind == steps.Name && r.helpers[call.Callee()] && !r.opaque[call.Callee()]
}

// mayAssert reports whether read steps hold a check, or a call of a helper that may.
func (r *reader) mayAssert(body *steps.Node) bool {
	found := false
	body.Walk(func(n *steps.Node) bool {
		found = found || n.Kind == steps.Check || r.isHelper(n)
		return !found
	})
	return found
}

// passesValueOn reports whether an assertion returns its operand, which the caller may go on to check.
func passesValueOn(n *steps.Node) bool {
	return slices.Contains([]string{"assertNotNull", "assertInstanceOf", "assertIs", "shouldNotBeNull", "shouldBeInstanceOf"}, n.Callee()) ||
		chainRoot(n) != nil && slices.Contains([]string{"isNotNull", "isInstanceOf", "isPresent"}, n.Callee())
}

// isScope reports whether a call only runs the closures that it is given.
func isScope(n *steps.Node) bool {
	return slices.Contains([]string{"assertAll", "runTest", "runBlocking", "runBlockingTest"}, n.Callee()) &&
		len(n.Kids) > 1 && n.Kids[len(n.Kids)-1].Kind == steps.Func
}

func (r *reader) scope(call *steps.Node) *steps.Node {
	block := &steps.Node{Kind: steps.Block, Line: call.Line}
	for _, argument := range call.Kids[1:] {
		if argument.Kind != steps.Func {
			if argument.Kind != steps.Const && call.Callee() == "assertAll" {
				block.Kids = append(block.Kids, check(call, steps.Other, r.operand(argument)))
			}
			continue
		}
		body := slices.Clone(argument.Kids)
		if last := len(body) - 1; last >= 0 && body[last].Kind == steps.Return && len(body[last].Kids) == 1 {
			body[last] = body[last].Kids[0]
		}
		block.Kids = append(block.Kids, &steps.Node{Kind: steps.Block, Line: argument.Line, Kids: r.statements(body)})
	}
	return block
}

func (r *reader) try(n *steps.Node) *steps.Node {
	body := r.statement(n.Kids[0])
	block := &steps.Node{Kind: steps.Block, Line: n.Line, Kids: []*steps.Node{body}}
	for _, clause := range n.Kids[1:] {
		if clause.Text != Catch {
			block.Kids = append(block.Kids, r.statement(clause))
			continue
		}
		last := len(clause.Kids) - 1
		handler := r.statement(clause.Kids[last])
		if slices.ContainsFunc(clause.Kids[:last], catchesAssertions) && onlyPrints(handler) {
			swallowed(body)
		}
		caught := &steps.Node{Kind: steps.Operator, Text: Catch, Line: clause.Line}
		block.Kids = append(block.Kids, &steps.Node{Kind: steps.If, Line: clause.Line, Kids: []*steps.Node{caught, handler}})
	}
	return block
}

// swallowed mutes the checks of read steps, but for those that may fail in another way than by throwing.
func swallowed(body *steps.Node) *steps.Node {
	body.Walk(func(n *steps.Node) bool {
		if n.Kind == steps.Check && n.Assert != steps.Other {
			n.Muted = steps.Swallowed
		}
		return true
	})
	return body
}

// catchesAssertions is false for Exception: a failed assertion is an Error.
func catchesAssertions(caught *steps.Node) bool {
	return slices.Contains([]string{"Throwable", "Error", "AssertionError", "AssertionFailedError"}, caught.Text)
}

func onlyPrints(handler *steps.Node) bool {
	return !slices.ContainsFunc(handler.Kids, func(n *steps.Node) bool { return !n.Builtin })
}

func mapped(nodes []*steps.Node, read func(*steps.Node) *steps.Node) []*steps.Node {
	var results []*steps.Node
	for _, node := range nodes {
		results = append(results, read(node))
	}
	return results
}

func withKids(n *steps.Node, kids []*steps.Node) *steps.Node {
	copied := *n
	copied.Kids = kids
	return &copied
}

func check(call *steps.Node, kind steps.Assertion, kids ...*steps.Node) *steps.Node {
	return &steps.Node{Kind: steps.Check, Assert: kind, Text: call.Callee(), Line: call.Line, At: call.At, Kids: kids}
}

func operator(text string, kids ...*steps.Node) *steps.Node {
	return &steps.Node{Kind: steps.Operator, Text: text, Line: kids[0].Line, Kids: kids}
}

func null(near *steps.Node) *steps.Node { return &steps.Node{Kind: steps.Null, Line: near.Line} }

// receiverOf returns what a method is called on, or nil.
func receiverOf(call *steps.Node) *steps.Node {
	if call.Kind == steps.Call && call.Kids[0].Kind == steps.Member {
		return call.Kids[0].Kids[0]
	}
	return nil
}
