package python

import (
	"strings"

	"gutcheck/langs/internal/convention"
	"gutcheck/langs/internal/syntax"
)

// handlerName names a lambda that a function registers for a route or an event. It is "" for any other.
func handlerName(lambda *syntax.Node) string {
	given := lambda
	if given.Parent.Is("keyword_argument") {
		given = given.Parent
	}
	if !lambda.Is("lambda") || !given.Parent.Is("argument_list") || lambda.Ancestor("function_definition", "lambda") == nil {
		return ""
	}
	call := given.Parent.Parent
	if call.Get("function").Is("call") { // a decorator, applied by hand: app.get("/users")(f)
		call = call.Get("function")
	}
	callee := call.Get("function")
	r := convention.Registration{Method: lastName(callee)}
	if label := call.Get("arguments").Kid(0); label.Is("string") {
		r.Label, r.IsText = stringValue(label), true
	} else if label != given && !label.Is("keyword_argument") {
		r.Label = label.Text()
	}
	r.TakesRequest = lambda.Get("parameters").Kid(0).Text() == "request"
	switch {
	case !callee.Is("attribute") || !r.AddsHandler() && (r.Method != "route" || !r.IsText):
		return ""
	case strings.ContainsAny(callee.Text(), "(\n"):
		return r.Name(r.Method)
	}
	return r.Name(callee.Text())
}
