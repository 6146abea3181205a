package javascript

import (
	"slices"
	"strings"

	"gutcheck/internal/source"
)

// result is what the source says of a function's result.
type result struct {
	returns              source.Returns
	mayBeAbsent, untyped bool
	isGenerator          bool
	declared             *shape
}

func isGenerator(function *node) bool { return function.Child("*") != nil }

func (m *module) resultOf(function *node) result {
	annotation := function.Get("return_type")
	declared, isNullable := m.declaredShape(annotation)
	r := result{declared: declared, isGenerator: isGenerator(function)}
	hasValue := slices.ContainsFunc(returned(function), func(value *node) bool { return !isNothing(value) })
	kind := declared.settled().kind()
	switch {
	case r.isGenerator:
	case kind == "undefined", isConstructor(function), function.Child("set") != nil, returnsToLeave(function), returnsToCancel(function),
		!declared.settled().isKnown() && !hasValue && !isNullable:
		r.returns = source.ReturnsNothing
		if throws(function) {
			r.returns = source.ReturnsError
		}
	case !declared.settled().isKnown():
		r.untyped = true
		r.mayBeAbsent = isNullable || !m.guess(function).present
	default:
		r.mayBeAbsent = isNullable
	}
	return r
}

// returned lists the expressions that a function returns; a bare return gives nil.
func returned(function *node) []*node {
	if body := function.Get("body"); !body.Is("statement_block") {
		return []*node{body}
	}
	var values []*node
	walkOwn(function, func(n *node) {
		if n.Is("return_statement") {
			values = append(values, n.Kid(0))
		}
	})
	return values
}

// lookups are built-in methods for which nothing is an answer.
var lookups = strings.Fields("get find findLast at pop shift match exec")

// delegates reports whether each return only hands on the result of a call, as in "return done(error)".
func delegates(function *node) bool {
	return !slices.ContainsFunc(returned(function), func(value *node) bool {
		call := settled(value)
		if isLogical(call) && operator(call) == "&&" {
			call = settled(call.Get("right"))
		}
		return !isNothing(value) && (!call.Is("call_expression") || slices.Contains(lookups, calleeName(call)))
	})
}

// throws reports whether the function's own body has a throw that it does not catch.
func throws(function *node) bool {
	found := false
	walkOwn(function, func(n *node) {
		if !n.Is("throw_statement") {
			return
		}
		for n != function && (n.Field != "body" || n.Parent.Get("handler") == nil) {
			n = n.Parent
		}
		found = found || n == function
	})
	return found
}

// fallsThrough reports whether running a statement may go on to the next.
func fallsThrough(n *node) bool {
	switch {
	case n.Is("return_statement", "throw_statement"):
		return false
	case n.Is("statement_block", "switch_default"):
		return !slices.ContainsFunc(n.Kids(), func(kid *node) bool { return !fallsThrough(kid) })
	case n.Is("else_clause", "catch_clause"):
		return fallsThrough(n.Kid(-1))
	case n.Is("if_statement"):
		return fallsThrough(n.Get("consequence")) || fallsThrough(n.Get("alternative"))
	case n.Is("try_statement"):
		return fallsThrough(n.Get("body")) || (n.Get("handler") != nil && fallsThrough(n.Get("handler")))
	case n.Is("switch_statement"):
		return fallsThrough(n.Get("body").Child("switch_default")) || strings.Contains(n.Text(), "break")
	}
	return true
}

// statementsOf returns a body's statements, less its directives and a constructor's call of super.
func statementsOf(function *node) []*node {
	start := guardOffset(function)
	return slices.DeleteFunc(function.Get("body").Kids(), func(n *node) bool { return n.Span.Start < start || n.Is("empty_statement") })
}

// onlyResult returns the expression of a function that does nothing but return it.
func onlyResult(function *node) *node {
	if body := function.Get("body"); !body.Is("statement_block") {
		return bare(body)
	}
	if statements := statementsOf(function); len(statements) == 1 && statements[0].Is("return_statement") {
		return bare(statements[0].Kid(0))
	}
	return nil
}

// valuesFor lists the wrong values, less any that is all that the body does.
func (m *module) valuesFor(function *node, r result) []source.Value {
	isBlock := function.Get("body").Is("statement_block")
	statements := statementsOf(function)
	isEmpty := isBlock && (len(statements) == 0 || len(statements) == 1 && statements[0].Is("return_statement") && statements[0].Kid(0) == nil)
	var values []source.Value
	switch r.returns {
	case source.ReturnsNothing:
		if !isEmpty && (isBlock || !bare(function.Get("body")).Is("undefined")) {
			values = append(values, source.High)
		}
	case source.ReturnsError:
		values = append(values, source.High)
		if len(statements) != 1 || !statements[0].Is("throw_statement") {
			values = append(values, source.Low)
		}
	default:
		for _, value := range []source.Value{source.High, source.Low} {
			if !isWrongValue(onlyResult(function), r.declared.settled(), value) && (!isEmpty || value == source.High) {
				values = append(values, value)
			}
		}
	}
	return values
}

// isWrongValue reports whether an expression is a constant that equals the wrong value.
func isWrongValue(n *node, declared *shape, value source.Value) bool {
	isHigh := value == source.High
	switch n = settled(n); {
	case n == nil:
		return false
	case declared.kind() == "enum":
		return declared.isEnd(n, isHigh)
	case n.Is("true", "false"):
		return n.Is("true") == isHigh
	case isString(n):
		return !isHigh && unquote(n) == ""
	case n.Is("array"):
		return !isHigh && len(n.Kids()) == 0
	case n.Is("new_expression"):
		return !isHigh && len(arguments(n)) == 0 && slices.Contains([]string{"Map", "Set"}, n.Get("constructor").Text())
	case n.Get("function").Text() == "Promise.resolve":
		return isWrongValue(at(arguments(n), 0), declared, value)
	case n.Is("object"):
		return (!isHigh || len(n.Kids()) > 0) && !slices.ContainsFunc(n.Kids(), func(field *node) bool {
			return !field.Get("value").Is("null") && !isWrongValue(field.Get("value"), nil, value)
		})
	}
	return false
}

// takesIdentity reports whether returning the first argument would be both plausible and wrong.
func takesIdentity(function *node, r result) bool {
	first := at(parameters(function), 0)
	if r.returns != source.ReturnsValue || r.isGenerator || !first.Is("identifier") {
		return false
	}
	if want, given := function.Get("return_type"), first.Parent.Get("type"); want != nil && given != nil {
		if !strings.Contains(want.Kid(0).Text(), given.Kid(0).Text()) {
			return false
		}
	}
	var isFirst func(*node) bool
	isFirst = func(n *node) bool {
		switch n = settled(n); {
		case n.Is("ternary_expression"):
			return isFirst(n.Get("consequence")) || isFirst(n.Get("alternative"))
		case isLogical(n):
			return isFirst(n.Get("left")) || isFirst(n.Get("right"))
		}
		return n.Text() == first.Text()
	}
	return !slices.ContainsFunc(returned(function), isFirst)
}

func isLogical(n *node) bool {
	return n.Is("binary_expression") && slices.Contains([]string{"&&", "||", "??"}, operator(n))
}
