package golang

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"gutcheck/langs/internal/convention"
)

var (
	// handlerField matches the fields that hold a command's or a server's handler.
	handlerField = regexp.MustCompile(`^((Persistent)?(Pre|Post)?RunE?|Action|\w*Handler(Func)?|On[A-Z]\w*)$`)
	requestType  = regexp.MustCompile(`\b(http\.ResponseWriter|(gin|echo)\.Context|fiber\.Ctx)\b`)
)

// handlerNames names the function literals of a body that are registered for a route, an event or a command.
func (f *file) handlerNames(body ast.Node) map[*ast.FuncLit]string {
	names := map[*ast.FuncLit]string{}
	ast.PreorderStack(body, nil, func(node ast.Node, stack []ast.Node) bool {
		if literal, ok := node.(*ast.FuncLit); ok {
			if name := f.handlerName(literal, stack); name != "" {
				names[literal] = name
			}
		}
		return true
	})
	return names
}

// handlerName looks through the calls that wrap the literal, such as http.HandlerFunc.
func (f *file) handlerName(literal *ast.FuncLit, stack []ast.Node) string {
	var given ast.Node = literal
	for _, outer := range slices.Backward(stack) {
		if field, ok := outer.(*ast.KeyValueExpr); ok && handlerField.MatchString(identName(field.Key)) {
			return identName(field.Key)
		}
		call, ok := outer.(*ast.CallExpr)
		if !ok || call.Fun == given {
			break
		}
		callee := f.text(call.Fun)
		r := convention.Registration{
			Method: callee[strings.LastIndexByte(callee, '.')+1:], TakesRequest: requestType.MatchString(f.text(literal.Type)),
		}
		if first := call.Args[0]; first != given {
			text, ok := first.(*ast.BasicLit)
			r.Label, r.IsText = keyName(f.text(first)), ok && text.Kind == token.STRING
		}
		if r.Method = strings.TrimSpace(r.Method); r.AddsHandler() {
			if strings.ContainsAny(callee, "(\n") {
				callee = r.Method
			}
			return r.Name(callee)
		}
		given = call
	}
	return ""
}
