package python

import (
	"regexp"
	"slices"

	"gutcheck/internal/steps"
	"gutcheck/langs/internal/syntax"
)

var catchesAssertions = regexp.MustCompile(`\b(AssertionError|Exception|BaseException)\b`)

// lowerer turns the statements of a test into steps.
type lowerer struct {
	*testFile
	// swallowed is set where a failed assertion is caught and dropped.
	swallowed bool
}

func (f *testFile) lowerer() lowerer { return lowerer{testFile: f} }

func node(kind steps.Kind, text string, at *syntax.Node, kids ...*steps.Node) *steps.Node {
	made := &steps.Node{Kind: kind, Text: text, Kids: slices.DeleteFunc(kids, func(kid *steps.Node) bool { return kid == nil })}
	if at != nil {
		made.Line = at.Line
	}
	return made
}

func check(kind steps.Assertion, text string, at *syntax.Node, kids ...*steps.Node) *steps.Node {
	made := node(steps.Check, text, at, kids...)
	made.Assert = kind
	if at != nil {
		made.At = at.Span.Start
	}
	return made
}

// assertion is a check that fails by AssertionError, which a handler can swallow.
func (l lowerer) assertion(kind steps.Assertion, text string, at *syntax.Node, kids ...*steps.Node) *steps.Node {
	made := check(kind, text, at, kids...)
	if l.swallowed {
		made.Muted = steps.Swallowed
	}
	return made
}

func (l lowerer) block(n *syntax.Node) *steps.Node {
	block := node(steps.Block, "", n)
	for _, statement := range n.Kids() {
		if lowered := l.statement(statement); lowered != nil {
			block.Kids = append(block.Kids, lowered)
		}
	}
	return block
}

func (l lowerer) function(n *syntax.Node) *steps.Node {
	l.swallowed = false // it may be called from anywhere
	function := node(steps.Func, "", n)
	function.Names = parameterNames(n)
	if n.Is("lambda") {
		function.Kids = []*steps.Node{node(steps.Return, "", n, l.expression(n.Get("body")))}
	} else {
		function.Kids = l.block(n.Get("body")).Kids
	}
	return function
}

func (l lowerer) statement(n *syntax.Node) *steps.Node {
	switch n.Type {
	case "pass_statement", "import_statement", "import_from_statement", "global_statement", "nonlocal_statement":
		return nil
	case "expression_statement":
		return l.expressionStatement(n)
	case "assert_statement":
		return l.assertStatement(n)
	case "raise_statement":
		return l.raiseStatement(n)
	case "return_statement":
		return node(steps.Return, "", n, l.expressions(n.Kids())...)
	case "if_statement":
		return l.ifStatement(n, n.Kids()[2:])
	case "while_statement":
		return node(steps.If, "", n, l.expression(n.Get("condition")), l.block(n.Get("body")), l.elseBlock(n))
	case "for_statement":
		each := node(steps.Each, "", n, l.expression(n.Get("right")), l.block(n.Get("body")), l.elseBlock(n))
		each.Names = boundNames(n.Get("left"))
		return each
	case "with_statement":
		return l.withItems(n.Child("with_clause").Kids(), n.Get("body"))
	case "try_statement":
		return l.tryStatement(n)
	case "delete_statement":
		return node(steps.Operator, "del", n, l.expressions(n.Kids())...)
	case "function_definition":
		return l.bind(n.Get("name"), l.function(n))
	case "block":
		return l.block(n)
	case "break_statement", "continue_statement":
		return node(steps.Operator, n.Text(), n)
	}
	return l.unread(n)
}

// unread lowers a statement with no form of its own: all that it uses counts as checked.
func (l lowerer) unread(n *syntax.Node) *steps.Node {
	parts := node(steps.If, "", n, node(steps.Operator, n.Type, n))
	for _, kid := range n.Kids() {
		switch {
		case kid.Is("function_definition"):
			parts.Kids[0].Kids = append(parts.Kids[0].Kids, l.function(kid))
		case kid.Is("block", "case_clause", "class_definition", "decorated_definition"):
			parts.Kids = append(parts.Kids, l.unreadBlock(kid))
		default:
			parts.Kids[0].Kids = append(parts.Kids[0].Kids, l.expression(kid))
		}
	}
	return parts
}

func (l lowerer) unreadBlock(n *syntax.Node) *steps.Node {
	if n.Is("block") && !n.Parent.Is("class_definition") {
		return l.block(n)
	}
	return node(steps.Block, "", n, l.unread(n))
}

func (l lowerer) expressionStatement(n *syntax.Node) *steps.Node {
	value := unwrapped(n.Kid(0))
	for value.Is("await") {
		value = unwrapped(value.Kid(0))
	}
	switch {
	case isDocstring(n), value.Is("ellipsis"):
		return nil
	case len(n.Kids()) > 1:
		return node(steps.Block, "", n, l.expressions(n.Kids())...)
	case value.Is("call"):
		return l.call(value, true)
	case value.Is("attribute") && assertName.MatchString(lastName(value)):
		uncalled := check(steps.Other, lastName(value), n, l.expression(value.Get("object")))
		uncalled.Muted = steps.Uncalled
		return uncalled
	}
	return l.expression(value)
}

func (l lowerer) assertStatement(n *syntax.Node) *steps.Node {
	condition := unwrapped(n.Kid(0))
	switch {
	case condition.Is("false", "none") || condition.Text() == "0":
		return l.assertion(steps.Fail, "assert", n)
	case condition.Is("tuple") && len(condition.Kids()) > 0: // assert (x, "message") always holds
		return node(steps.Block, "", n, l.expression(condition), l.assertion(steps.Truthy, "assert", n, node(steps.Const, "True", n)))
	}
	lowered := l.expression(condition)
	if lowered.Kind == steps.Operator && lowered.Text == "==" && len(lowered.Kids) == 2 {
		return l.assertion(steps.Equal, "assert", n, lowered.Kids...)
	}
	return l.assertion(steps.Truthy, "assert", n, lowered)
}

// raiseStatement fails the test, unless it stands in a nested function, which stubs use to play an error.
func (l lowerer) raiseStatement(n *syntax.Node) *steps.Node {
	isStub := n.Ancestor("function_definition").Ancestor("function_definition") != nil
	if isStub && lastName(calleeOf(n.Kid(0))) != "AssertionError" {
		return check(steps.Other, "raise", n)
	}
	return l.assertion(steps.Fail, "raise", n)
}

func (l lowerer) ifStatement(n *syntax.Node, alternatives []*syntax.Node) *steps.Node {
	lowered := node(steps.If, "", n, l.expression(n.Get("condition")), l.block(n.Get("consequence")))
	if len(alternatives) == 0 {
		// "if wrong: fail()" is an assertion.
		if then := lowered.Kids[1].Kids; len(then) == 1 && then[0].Kind == steps.Check && then[0].Assert == steps.Fail && n.Ancestor("except_clause") == nil {
			then[0].Assert, then[0].Kids = steps.Truthy, []*steps.Node{node(steps.Operator, "!", n, lowered.Kids[0])}
			then[0].At = n.Span.Start
			return then[0]
		}
		return lowered
	}
	otherwise := l.block(alternatives[0].Get("body"))
	if alternatives[0].Is("elif_clause") {
		otherwise = node(steps.Block, "", alternatives[0], l.ifStatement(alternatives[0], alternatives[1:]))
	}
	lowered.Kids = append(lowered.Kids, otherwise)
	return lowered
}

func (l lowerer) elseBlock(n *syntax.Node) *steps.Node {
	if clause := n.Child("else_clause"); clause != nil {
		return l.block(clause.Get("body"))
	}
	return nil
}

// withItems lowers a with statement from its first context manager inward.
func (l lowerer) withItems(items []*syntax.Node, body *syntax.Node) *steps.Node {
	if len(items) == 0 {
		return l.block(body)
	}
	manager, target := unwrapped(items[0].Get("value")), (*syntax.Node)(nil)
	if manager.Is("as_pattern") {
		manager, target = unwrapped(manager.Kid(0)), manager.Get("alias")
	}
	name := lastName(calleeOf(manager))
	if name == "suppress" && catchesAssertions.MatchString(manager.Text()) {
		l.swallowed = true
	}
	inner := l.withItems(items[1:], body)
	if kind, ok := blockAssertions[name]; ok {
		return check(kind, name, manager, inner)
	}
	entered := l.expression(manager)
	if manager.Is("call") {
		entered = l.call(manager, true)
	}
	if target != nil {
		entered = l.bind(target, node(steps.Part, "", manager, entered))
	}
	if name == "catch_warnings" { // warnings are turned into errors there, to show that there is none
		return node(steps.Block, "", manager, entered, check(steps.Negative, name, manager), inner)
	}
	return node(steps.Block, "", manager, entered, inner)
}

func (l lowerer) tryStatement(n *syntax.Node) *steps.Node {
	guarded, decided := l, false
	handlers := node(steps.If, "", n, node(steps.Operator, "except", n))
	for _, clause := range n.Kids() {
		if !clause.Is("except_clause", "except_group_clause") {
			continue
		}
		handler := l.block(clause.Child("block"))
		handlers.Kids = append(handlers.Kids, handler)
		if caught := clause.Kid(0); !decided && (caught.Is("block") || catchesAssertions.MatchString(caught.Text())) {
			// A handler that notes the failure, for a later assertion to find, does not swallow it.
			decided, guarded.swallowed = true, l.swallowed || onlyReports(handler)
		}
	}
	lowered := node(steps.Block, "", n, guarded.block(n.Get("body")))
	if len(handlers.Kids) > 1 {
		lowered.Kids = append(lowered.Kids, handlers)
	}
	for _, clause := range []string{"else_clause", "finally_clause"} {
		if found := n.Child(clause); found != nil {
			lowered.Kids = append(lowered.Kids, l.block(found.Child("block")))
		}
	}
	return lowered
}

// onlyReports is true of a handler that does nothing but print, log or leave.
func onlyReports(handler *steps.Node) bool {
	return !slices.ContainsFunc(handler.Kids, func(step *steps.Node) bool {
		leavesQuietly := step.Kind == steps.Return && len(step.Kids) == 0 || step.Text == "continue"
		return !step.Builtin && !leavesQuietly
	})
}

// bind assigns a value to a variable, to several, or to a field or element.
func (l lowerer) bind(target *syntax.Node, value *steps.Node) *steps.Node {
	if target.Is("as_pattern_target") && target.Kid(0) != nil {
		target = target.Kid(0)
	}
	storesElsewhere := false
	target.Walk(func(n *syntax.Node) bool {
		storesElsewhere = storesElsewhere || n.Is("attribute", "subscript")
		return true
	})
	if storesElsewhere {
		return node(steps.Operator, "=", target, l.expression(target), value)
	}
	bound := node(steps.Bind, "", target, value)
	bound.Names, bound.Parts = boundNames(target), len(target.Kids()) > 0
	return bound
}

func boundNames(target *syntax.Node) []string {
	var names []string
	target.Walk(func(n *syntax.Node) bool {
		if n.Is("identifier", "as_pattern_target") && len(n.Children) == 0 {
			names = append(names, n.Text())
		}
		return true
	})
	return names
}
