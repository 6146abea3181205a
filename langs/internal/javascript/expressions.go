package javascript

import (
	"slices"
	"strings"

	"gutcheck/internal/steps"
)

func (l *lowerer) expressions(nodes []*node) []*steps.Node {
	lowered := make([]*steps.Node, len(nodes))
	for i, n := range nodes {
		lowered[i] = l.expression(n)
	}
	return lowered
}

func (l *lowerer) optional(n *node) *steps.Node {
	if n == nil {
		return nil
	}
	return l.expression(n)
}

func not(operand *steps.Node) *steps.Node {
	return &steps.Node{Kind: steps.Operator, Text: "!", Line: operand.Line, Kids: []*steps.Node{operand}}
}

func (l *lowerer) expression(n *node) *steps.Node {
	switch n = settled(n); {
	case n == nil || n.Is("null", "undefined"):
		return step(steps.Null, n.Text(), n)
	case n.Is("number", "true", "false"):
		return step(steps.Const, n.Text(), n)
	case isString(n):
		return step(steps.Const, `"`+unquote(n)+`"`, n)
	case n.Is("regex"):
		return step(steps.Literal, n.Text(), n)
	case n.Is("identifier", "this", "shorthand_property_identifier"):
		return step(steps.Name, n.Text(), n)
	case isFunction(n):
		return l.function(n)
	case n.Is("call_expression", "member_expression"):
		if check := l.assertion(n); check != nil {
			return check
		}
		if shown := l.rendering(n); shown != nil {
			return shown
		}
		return l.access(n)
	case n.Is("jsx_element", "jsx_self_closing_element"):
		if call := l.element(n); call != nil {
			return call
		}
	case n.Is("new_expression"):
		return l.call(n, n.Get("constructor"))
	case n.Is("subscript_expression", "spread_element"):
		return step(steps.Part, "", n, l.expressions(n.Kids())...)
	case n.Is("array", "object"):
		return l.literal(n)
	case n.Is("assignment_expression") && n.Get("left").Is("identifier", "array_pattern", "object_pattern") && n.Parent.Is("expression_statement"):
		return bind(n.Get("left"), l.expression(n.Get("right")), false)
	}
	return l.operation(n)
}

func (l *lowerer) literal(n *node) *steps.Node {
	literal := step(steps.Literal, n.Type, n)
	for _, member := range n.Kids() {
		if key := member.Get("key"); key != nil {
			if key.Is("computed_property_name") {
				literal.Kids = append(literal.Kids, l.expression(key.Kid(0)))
			}
			literal.Text += " " + keyName(key)
			member = member.Get("value")
		} else if member.Is("shorthand_property_identifier") {
			literal.Text += " " + member.Text()
		}
		literal.Kids = append(literal.Kids, l.expression(member))
	}
	return literal
}

var spellings = map[string]string{"===": "==", "!==": "!="}

func (l *lowerer) operation(n *node) *steps.Node {
	kids, text := n.Kids(), operator(n)
	switch {
	case text == "typeof":
		return step(steps.TypeOf, "", n, l.expression(n.Get("argument")))
	case text == "void":
		return l.expression(n.Get("argument"))
	case text == "instanceof":
		return l.instanceOf(l.expression(n.Get("left")), n.Get("right"))
	case text == "-" && n.Get("argument").Is("number"):
		return step(steps.Const, n.Text(), n)
	case n.Is("assignment_expression", "augmented_assignment_expression"):
		text = "="
	case n.Is("yield_expression"):
		text = "yield"
	case spellings[text] != "":
		text = spellings[text]
	case text == "":
		text = n.Type + " " + digest(n)
	}
	return step(steps.Operator, text, n, l.statementsOrExpressions(kids)...)
}

// statementsOrExpressions lowers the parts of syntax that has no kind of its own, which may hold either.
func (l *lowerer) statementsOrExpressions(nodes []*node) []*steps.Node {
	var lowered []*steps.Node
	for _, n := range nodes {
		switch {
		case n.Is("statement_block"):
			lowered = append(lowered, l.block(n))
		case !n.Is("string_fragment", "escape_sequence", "jsx_text", "type_arguments", "type_annotation"):
			lowered = append(lowered, l.expression(n))
		}
	}
	return lowered
}

// Errors are left out: which one was thrown is a real check.
var builtinClasses = strings.Fields("Object Array Function String Number Boolean BigInt Symbol Date RegExp Map Set WeakMap WeakSet " +
	"Promise Buffer Uint8Array ArrayBuffer URL URLSearchParams")

func (l *lowerer) instanceOf(value *steps.Node, class *node) *steps.Node {
	if name := class.Text(); slices.Contains(builtinClasses, name) && l.isGlobal(name) {
		return step(steps.TypeTest, name, class, value)
	}
	return step(steps.Operator, "instanceof", class, value, l.expression(class))
}

// access lowers a call or a property read that is no assertion.
func (l *lowerer) access(n *node) *steps.Node {
	if n.Is("member_expression") {
		return step(steps.Member, n.Get("property").Text(), n, l.expression(n.Get("object")))
	}
	callee, args := bare(n.Get("function")), arguments(n)
	name, first := calleeName(n), bare(at(args, 0))
	switch {
	case len(args) == 1 && (callee.Text() == "Array.isArray" || callee.Text() == "Buffer.isBuffer"):
		return step(steps.TypeTest, callee.Get("object").Text(), n, l.expression(first))
	case len(args) == 2 && name == "isDeepStrictEqual":
		return step(steps.Operator, "==", n, l.expressions(args)...)
	case len(args) == 1 && callee.Text() == "Boolean":
		return not(not(l.expression(first)))
	case name == "every" && isFunction(first) && len(parameters(first)) == 1 && onlyResult(first) != nil && callee.Is("member_expression"):
		each := step(steps.Each, "", n, l.expression(callee.Get("object")), l.expression(onlyResult(first)))
		each.Names = boundNames(parameters(first)[0])
		return each
	case name == "catch" && isFunction(first) && swallows(first.Get("body")):
		return l.muting(steps.Swallowed, func() *steps.Node { return l.call(n, callee) })
	}
	call := l.call(n, callee)
	if (name == "log" || name == "diagnostic" || name == "comment") && l.isContext(callee.Get("object")) {
		call.Builtin = true
	}
	if !call.Builtin && l.mayCheck(n) {
		return l.check(steps.Other, name, n, call)
	}
	return call
}

var (
	pureCallee = compile(`^(String|Number|BigInt|Array|Set|Map|parseInt|parseFloat|isNaN|isFinite|structuredClone|require|` +
		`JSON\.\w+|Math\.\w+|Number\.\w+|console\.\w+|Array\.(from|of|fromAsync)|Promise\.(all|resolve)|Buffer\.from|` +
		`Object\.(keys|values|entries|fromEntries|hasOwn|is|isFrozen|getPrototypeOf))$`)
	volatileCallee = compile(`^(Date\.now|Math\.random|performance\.now|process\.hrtime(\.bigint)?|(crypto\.)?random(UUID|Bytes|Int))$`)
)

func (l *lowerer) call(n, callee *node) *steps.Node {
	var lowered *steps.Node
	if callee = bare(callee); callee.Is("member_expression") {
		lowered = l.access(callee)
	} else {
		lowered = l.expression(callee)
	}
	call := step(steps.Call, "", n, append([]*steps.Node{lowered}, l.expressions(arguments(n))...)...)
	if root := chainOf(callee)[0].name; l.isGlobal(root) || root == "Date" {
		name := callee.Text()
		call.Volatile = volatileCallee().MatchString(name) || (name == "Date" && len(arguments(n)) == 0)
		call.Builtin = !call.Volatile && (pureCallee().MatchString(name) || name == "Date" || callee.Is("import"))
	}
	return call
}

var (
	assertingName = compile(`^(assert|expect|should|(get|find)(All)?By|waitFor)($|[A-Z_])`)
	// A project's own functions have these names too, so they count only where the result is dropped.
	checkingName = compile(`^(assert|expect|should|check|verify|validate|ensure|must|require|fail|reject|done)($|[A-Z_])`)
)

// mayCheck reports whether a call may be an assertion that is not known here.
func (l *lowerer) mayCheck(call *node) bool {
	name, root := calleeName(call), chainOf(call)[0].name
	isDirect := bare(call.Get("function")).Is("identifier")
	if isDirect && l.helpers.byName[name] != nil {
		return false
	}
	isProduction, isThirdParty := l.helpers.origin(root)
	switch {
	case isDirect && slices.Contains(l.given, name):
		return len(arguments(call)) > 0 || enclosingFunction(call) != l.own
	case l.helpers.isUnseenHelper(root), assertingName().MatchString(name) && !isProduction:
		return true
	case slices.ContainsFunc(arguments(call), func(argument *node) bool { return l.isDone(argument) || l.isContext(argument) }):
		return true
	}
	return isDropped(call) && (checkingName().MatchString(name) || isThirdParty || (isDirect && l.isOutOfSight(name)))
}

var knownGlobals = strings.Fields("setTimeout setImmediate setInterval clearTimeout clearInterval queueMicrotask resolve")

// isOutOfSight reports whether a function is neither imported nor written here: a global that a set-up file made,
// a parameter, or what some other call returned.
func (l *lowerer) isOutOfSight(name string) bool {
	_, isImported := l.imports[name]
	if isImported || slices.Contains(knownGlobals, name) {
		return false
	}
	declaration := l.values[name]
	if declaration == nil {
		return l.own == nil || declarationIn(l.own.Get("body"), name) == nil
	}
	isProduction, _ := l.helpers.origin(chainOf(declaration.Get("value"))[0].name)
	return !isProduction
}

// isDropped reports whether nothing but the runner, or a caller, can use an expression's value.
func isDropped(n *node) bool {
	for isCast(n.Parent) || n.Parent.Is("await_expression") {
		n = n.Parent
	}
	return n.Parent.Is("expression_statement", "return_statement", "arrow_function")
}
