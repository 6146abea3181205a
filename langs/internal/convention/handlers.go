package convention

import (
	"regexp"
	"slices"
	"strings"
)

// Registration is a call that is given a function, inside another function.
type Registration struct {
	// Method is the bare name that is called.
	Method string
	// Label is the first argument, unless that is the function: the value of a string, or else its source.
	Label  string
	IsText bool
	// TakesRequest is set when the function's parameters are those of a request handler.
	TakesRequest bool
}

// Methods are compared in lower case, with no underscores.
var (
	routeMethods = strings.Fields("get post put patch delete del head options all any ws websocket method methodfunc")
	hookMethods  = strings.Fields(`use handlefunc addurlrule addroute addapiroute addhook seterrorhandler setnotfoundhandler onerror
		notfound noroute setrequesthandler setnotificationhandler action`)
	// These need a label: without one, as in results.subscribe(f), the function is a step of the work.
	eventMethods = strings.Fields(`on once addeventlistener addlistener prependlistener addeventhandler addhandler addexceptionhandler
		subscribe handle tool addtool registertool registercommand`)
	streamEvents = strings.Fields("data end readable drain finish")
	routePath    = regexp.MustCompile(`^([A-Z]+ +\S*)?[/*]`)
)

// AddsHandler reports whether the call keeps the function, to answer a route, an event or a command later.
// Running the function around it then says nothing of the handler, so that gets a row of its own.
func (r Registration) AddsHandler() bool {
	switch method := strings.ToLower(strings.ReplaceAll(r.Method, "_", "")); {
	case slices.Contains(hookMethods, method):
		return true
	case slices.Contains(eventMethods, method):
		return r.Label != "" && (!r.IsText || !slices.Contains(streamEvents, r.Label))
	case slices.Contains(routeMethods, method):
		return r.TakesRequest || r.IsText && routePath.MatchString(r.Label)
	default:
		return r.TakesRequest && slices.Contains([]string{"createserver", "createsecureserver", "serve", "listenandserve"}, method)
	}
}

// Name names the handler after the call, whose callee is given: app.get('/users').
func (r Registration) Name(callee string) string {
	if r.IsText {
		return callee + "('" + r.Label + "')"
	}
	if strings.ContainsAny(r.Label, "{(\n") {
		return callee + "()"
	}
	return callee + "(" + r.Label + ")"
}
