package javascript

import (
	"fmt"
	"slices"

	"gutcheck/internal/steps"
)

// lowerer turns one test or helper into steps.
type lowerer struct {
	*module
	helpers *helperSet
	// own is the test's function, if this is a test, and given names its parameters: the context, and done.
	own   *node
	given []string
	muted steps.Muting
	// views holds the variables that are a rendering, or a whole view of one.
	views map[string]string
}

func step(kind steps.Kind, text string, at *node, kids ...*steps.Node) *steps.Node {
	made := &steps.Node{Kind: kind, Text: text, Kids: kids}
	if at != nil {
		made.Line = at.Line
	}
	return made
}

func (l *lowerer) test(function *node, hasRows bool) *steps.Node {
	if function.Damaged {
		return nil
	}
	l.own = function
	for _, parameter := range parameters(function) {
		if name := parameter.Text(); parameter.Is("identifier") && (!hasRows || name == "done") {
			l.given = append(l.given, name)
		}
	}
	return step(steps.Block, "", function, l.body(function)...)
}

func (l *lowerer) macroCall(macro *node, values []*node) *steps.Node {
	callee := []*steps.Node{step(steps.Name, macro.Text(), macro), step(steps.Name, "t", macro)}
	return step(steps.Block, "", macro, step(steps.Call, "", macro, append(callee, l.expressions(values)...)...))
}

func (l *lowerer) function(n *node) *steps.Node {
	function := step(steps.Func, "", n)
	for i, pattern := range parameters(n) {
		name := pattern.Text()
		if !pattern.Is("identifier") {
			name = fmt.Sprintf("#%d", i)
			function.Kids = append(function.Kids, bind(pattern, step(steps.Name, name, pattern), true))
		}
		function.Names = append(function.Names, name)
	}
	function.Kids = append(function.Kids, l.body(n)...)
	if n.Damaged {
		function.Kids = append(function.Kids, l.check(steps.Other, "unreadable", n))
	}
	return function
}

func (l *lowerer) body(function *node) []*steps.Node {
	body := function.Get("body")
	if body.Is("statement_block") {
		return l.statements(body.Kids())
	}
	return []*steps.Node{step(steps.Return, "", body, l.expression(body))}
}

func (l *lowerer) statements(nodes []*node) []*steps.Node {
	var hoisted, lowered []*steps.Node
	for _, n := range nodes {
		switch {
		case isFunction(n):
			hoisted = append(hoisted, bind(n.Get("name"), l.function(n), true))
		case n.Is("lexical_declaration", "variable_declaration"):
			for _, declarator := range n.Kids() {
				lowered = append(lowered, l.declarator(declarator, n.Is("lexical_declaration"))...)
			}
		case n != nil && !n.Is("empty_statement", "type_alias_declaration", "interface_declaration"):
			lowered = append(lowered, l.statement(n))
		}
	}
	return append(hoisted, lowered...)
}

// declarator pairs off "[a, b] = [x, y]", also through Promise.all, so that each name holds a whole result.
func (l *lowerer) declarator(n *node, declares bool) (lowered []*steps.Node) {
	pattern, list := n.Get("name"), settled(n.Get("value"))
	if views := l.bindViews(pattern, list); views != nil {
		return views
	}
	if list.Get("function").Text() == "Promise.all" {
		list = at(arguments(list), 0)
	}
	hasGaps := len(pattern.Children) != 2*len(pattern.Kids())+1 || len(list.Kids()) != len(pattern.Kids())
	if !pattern.Is("array_pattern") || !list.Is("array") || hasGaps || pattern.Child("rest_pattern") != nil || list.Child("spread_element") != nil {
		return []*steps.Node{bind(pattern, l.optional(n.Get("value")), declares)}
	}
	for i, element := range list.Kids() {
		lowered = append(lowered, bind(pattern.Kid(i), l.expression(element), declares))
	}
	return lowered
}

func bind(pattern *node, value *steps.Node, declares bool) *steps.Node {
	bound := step(steps.Bind, "", pattern)
	bound.Names, bound.Declares, bound.Parts = boundNames(pattern), declares, !pattern.Is("identifier")
	if value != nil {
		bound.Kids = []*steps.Node{value}
	}
	return bound
}

func (l *lowerer) block(nodes ...*node) *steps.Node {
	if len(nodes) == 1 && nodes[0].Is("statement_block") {
		return step(steps.Block, "", nodes[0], l.statements(nodes[0].Kids())...)
	}
	return step(steps.Block, "", at(nodes, 0), l.statements(nodes)...)
}

func (l *lowerer) statement(n *node) *steps.Node {
	switch n.Type {
	case "expression_statement":
		return l.muting(l.lostPromise(n), func() *steps.Node { return l.expression(n.Kid(0)) })
	case "statement_block":
		return l.block(n)
	case "labeled_statement":
		return l.block(n.Kid(-1))
	case "return_statement":
		return step(steps.Return, "", n, l.expressions(n.Kids())...)
	case "throw_statement":
		return l.check(steps.Fail, "throw", n, l.expressions(n.Kids())...)
	case "if_statement":
		return l.ifStatement(n)
	case "for_in_statement":
		each := step(steps.Each, "", n, l.expression(n.Get("right")), l.block(n.Get("body")))
		each.Names = boundNames(n.Get("left"))
		if operator(n) == "in" {
			each.Kids[0] = step(steps.Operator, "keys", n, each.Kids[0])
		}
		return each
	case "for_statement", "while_statement", "do_statement":
		return l.loop(n)
	case "switch_statement":
		branches := step(steps.If, "", n, l.expression(n.Get("value")))
		for _, branch := range n.Get("body").Kids() {
			branches.Kids = append(branches.Kids, l.block(branch.Kids()...))
		}
		return branches
	case "try_statement":
		return l.tryStatement(n)
	}
	return l.expression(n)
}

// ifStatement reads "if (wrong) throw" as the assertion that it is.
func (l *lowerer) ifStatement(n *node) *steps.Node {
	condition, then := l.expression(n.Get("condition")), l.block(n.Get("consequence"))
	if n.Get("alternative") != nil {
		return step(steps.If, "", n, condition, then, l.block(n.Get("alternative").Kid(0)))
	}
	if len(then.Kids) == 1 && then.Kids[0].Kind == steps.Check && then.Kids[0].Assert == steps.Fail {
		return l.check(steps.Truthy, then.Kids[0].Text, n, not(condition))
	}
	return step(steps.If, "", n, condition, then)
}

func (l *lowerer) loop(n *node) *steps.Node {
	condition := n.Get("condition")
	if condition.Is("expression_statement") {
		condition = condition.Kid(0)
	}
	rounds := step(steps.If, "", n, l.expression(condition), l.block(n.Get("body"), n.Get("increment")))
	return step(steps.Block, "", n, append(l.statements([]*node{n.Get("initializer")}), rounds)...)
}

func (l *lowerer) tryStatement(n *node) *steps.Node {
	handler, muted := n.Get("handler"), steps.Live
	if handler != nil && swallows(handler.Get("body")) {
		muted = steps.Swallowed
	}
	whole := step(steps.Block, "", n, l.muting(muted, func() *steps.Node { return l.block(n.Get("body")) }))
	if handler != nil {
		whole.Kids = append(whole.Kids, step(steps.If, "", handler, step(steps.Operator, "catch", handler), l.block(handler.Get("body"))))
	}
	if finalizer := n.Get("finalizer"); finalizer != nil {
		whole.Kids = append(whole.Kids, l.block(finalizer.Get("body")))
	}
	return whole
}

// swallows reports whether a handler's body does no more than log.
func swallows(body *node) bool {
	isHarmless := func(n *node) bool {
		return n == nil || n.Is("null", "undefined") || (n.Is("call_expression") && chainOf(n)[0].name == "console")
	}
	if !body.Is("statement_block") {
		return isHarmless(body)
	}
	return !slices.ContainsFunc(body.Kids(), func(statement *node) bool {
		return !statement.Is("expression_statement", "return_statement", "empty_statement") || !isHarmless(statement.Kid(0))
	})
}

func (l *lowerer) muting(why steps.Muting, lower func() *steps.Node) *steps.Node {
	outer := l.muted
	if outer == steps.Live {
		l.muted = why
	}
	defer func() { l.muted = outer }()
	return lower()
}

// lostPromise reports whether a statement of the test starts work that the test surely does not wait for.
func (l *lowerer) lostPromise(statement *node) steps.Muting {
	call := bare(statement.Kid(0))
	if !call.Is("call_expression") || l.own == nil || enclosingFunction(statement) != l.own {
		return steps.Live
	}
	c := l.canonical(call)
	isDeferred := c.has("then", "resolves", "rejects", "eventually", "setTimeout", "setImmediate") ||
		(c.last().name == "forEach" && at(arguments(call), 0).Child("async") != nil)
	if !isDeferred || l.waitsAfter(statement) {
		return steps.Live
	}
	return steps.Unawaited
}

var waitingCalls = []string{"plan", "assertions", "hasAssertions", "tick", "runAll", "runAllTimers", "advanceTimersByTime", "runOnlyPendingTimers"}

func (l *lowerer) waitsAfter(statement *node) bool {
	waits := false
	l.own.Walk(func(n *node) bool {
		isOwnAndLater := n.Span.Start >= statement.Span.End && enclosingFunction(n) == l.own
		waits = waits || (isOwnAndLater && n.Is("await", "return")) || l.isDone(n) ||
			(n.Is("call_expression") && slices.Contains(waitingCalls, calleeName(n)))
		return !waits
	})
	return waits
}

// isDone reports whether a node calls, or hands on, a parameter of the test.
func (l *lowerer) isDone(n *node) bool {
	return n.Is("identifier") && slices.Contains(l.given, n.Text()) && (n.Field == "function" || n.Parent.Is("arguments"))
}
