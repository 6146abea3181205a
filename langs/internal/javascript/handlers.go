package javascript

import (
	"slices"
	"strings"

	"gutcheck/langs/internal/convention"
)

// handlerName names a function that is registered for a route, an event or a command. It is "" for any other.
func handlerName(function *node) string {
	// It may be wrapped on the way: app.get('/users', asyncHandler(f)).
	for given := outermost(function); given.Parent.Is("arguments") && given.Parent.Parent.Is("call_expression"); {
		call := given.Parent.Parent
		callee := bare(call.Get("function"))
		r := convention.Registration{Method: calleeName(call), TakesRequest: takesRequest(function)}
		if label := given.Parent.Kid(0); label != given && !isFunction(bare(label)) {
			r.Label, r.IsText = unquote(label), label.Is("string", "template_string")
		}
		subject := chainSubject(callee)
		r.TakesRequest = r.TakesRequest || calleeName(subject) == "route"
		isMethod := callee.Is("member_expression")
		switch {
		case r.AddsHandler() && (isMethod || r.TakesRequest || r.IsText) && (r.TakesRequest || !isAwaited(call)):
			if subject != nil {
				return r.Name(calleeName(subject) + "('" + unquote(arguments(subject)[0]) + "')." + r.Method)
			}
			return r.Name(targetName(callee))
		case isMethod:
			return ""
		}
		given = outermost(call)
	}
	return ""
}

// chainSubject returns the call that says what a chain is about: route('/users') or command('add').
func chainSubject(callee *node) *node {
	for call := bare(callee.Get("object")); call.Is("call_expression"); call = bare(bare(call.Get("function")).Get("object")) {
		if name := calleeName(call); (name == "route" || name == "command") && isString(at(arguments(call), 0)) {
			return call
		}
	}
	return nil
}

// isAwaited reports whether a listener is added inside "new Promise", where it is a step of the function that waits for it.
func isAwaited(call *node) bool {
	for around := enclosingFunction(call); around != nil; around = enclosingFunction(around) {
		list := outermost(around).Parent
		if !list.Is("arguments") {
			break
		}
		if list.Parent.Get("constructor").Text() == "Promise" {
			return true
		}
	}
	return false
}

var (
	requestName  = compile(`^_*(req|request)?$`)
	responseName = compile(`^_*(res|resp|response|reply)$`)
	contextName  = compile(`^(req|request|ctx)$`)
)

func takesRequest(function *node) bool {
	return len(answerers(function)) > 0 || contextName().MatchString(at(parameters(function), 0).Text())
}

// answerers lists the parameters through which a handler answers: the res and next of (req, res, next).
func answerers(function *node) []*node {
	all := parameters(function)
	for i := 1; i < len(all); i++ {
		if responseName().MatchString(all[i].Text()) && (requestName().MatchString(all[i-1].Text()) || all[i-1].Is("object_pattern")) {
			return all[i:]
		}
	}
	return nil
}

// returnsToLeave reports whether a handler has no result but that of answering, as in "return res.status(404).end()",
// which nobody reads.
func returnsToLeave(function *node) bool {
	through := answerers(function)
	return len(through) > 0 && !slices.ContainsFunc(returned(function), func(value *node) bool {
		root := settled(value)
		isCall := root.Is("call_expression")
		for root.Is("call_expression", "member_expression") {
			root = bare(root.Kid(0))
		}
		return !isNothing(value) && (!isCall || !slices.ContainsFunc(through, func(each *node) bool { return each.Text() == root.Text() }))
	})
}

// returnsToCancel reports whether the handler of a DOM event has no result but a "return false" beside preventDefault.
func returnsToCancel(function *node) bool {
	event := at(parameters(function), 0)
	if event == nil || function.Get("return_type") != nil {
		return false
	}
	handlesEvent := strings.HasSuffix(event.Parent.Get("type").Text(), "Event") || strings.Contains(function.Text(), event.Text()+".preventDefault()")
	return handlesEvent && function.Get("body").Is("statement_block") &&
		!slices.ContainsFunc(returned(function), func(value *node) bool { return !isNothing(value) && !bare(value).Is("false") })
}
