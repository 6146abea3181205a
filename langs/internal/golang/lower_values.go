package golang

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gutcheck/internal/steps"
)

func (l *lowering) exprs(list []ast.Expr) []*steps.Node {
	lowered := make([]*steps.Node, len(list))
	for i, expr := range list {
		lowered[i] = l.expr(expr)
	}
	return lowered
}

func (l *lowering) expr(expr ast.Expr) *steps.Node {
	switch e := ast.Unparen(expr).(type) {
	case nil:
		return &steps.Node{Kind: steps.Operator, Text: "omitted"}
	case *ast.BasicLit:
		return l.node(e, steps.Const, e.Value)
	case *ast.Ident:
		return l.name(e)
	case *ast.SelectorExpr:
		if l.library(e) != "" {
			return l.node(e, steps.Name, types.ExprString(e))
		}
		return l.node(e, steps.Part, e.Sel.Name, l.expr(e.X)) // not a Member: reading a field calls nothing in Go
	case *ast.IndexExpr:
		return l.node(e, steps.Part, "", l.expr(e.X), l.expr(e.Index))
	case *ast.SliceExpr:
		return l.node(e, steps.Part, ":", l.expr(e.X), l.expr(e.Low), l.expr(e.High))
	case *ast.StarExpr:
		return l.node(e, steps.Part, "*", l.expr(e.X))
	case *ast.TypeAssertExpr:
		if e.Type != nil && !isBuiltinType(types.ExprString(e.Type)) {
			l.mayFail(e, "type assertion")
			return l.node(e, steps.Operator, types.ExprString(e.Type), l.expr(e.X))
		}
		return l.expr(e.X)
	case *ast.UnaryExpr:
		return l.unary(e)
	case *ast.BinaryExpr:
		return l.binary(e)
	case *ast.CompositeLit:
		return l.literal(e)
	case *ast.FuncLit:
		return l.closure(e, e.Type, e.Body)
	case *ast.CallExpr:
		return l.call(e)
	}
	return l.node(expr, steps.Name, types.ExprString(expr)) // a type
}

func (l *lowering) name(e *ast.Ident) *steps.Node {
	switch e.Name {
	case "nil":
		return l.node(e, steps.Null, e.Name)
	case "true", "false":
		return l.node(e, steps.Const, e.Name)
	}
	name := l.node(e, steps.Name, e.Name)
	switch l.roles[e.Name] {
	case okFlag:
		return l.node(e, steps.Operator, "==", name, l.node(e, steps.Null, "nil"))
	case tester, asserter, isChecker, qtChecker:
		l.mayFail(e, e.Name) // whatever gets it can fail the test
	}
	return name
}

func (l *lowering) unary(e *ast.UnaryExpr) *steps.Node {
	operand := l.expr(e.X)
	switch {
	case e.Op == token.ARROW:
		l.mayFail(e, "receive") // by waiting for ever
	case e.Op == token.SUB && operand.Kind == steps.Const:
		return l.node(e, steps.Const, "-"+operand.Text)
	case e.Op == token.AND && operand.Kind == steps.Literal:
		return operand
	}
	return l.node(e, steps.Operator, e.Op.String(), operand)
}

func (l *lowering) binary(e *ast.BinaryExpr) *steps.Node {
	if e.Op != token.EQL && e.Op != token.NEQ {
		return l.node(e, steps.Operator, e.Op.String(), l.expr(e.X), l.expr(e.Y))
	}
	var equal *steps.Node
	switch left, right := l.roleOf(e.X), l.roleOf(e.Y); {
	case left == diffText && types.ExprString(e.Y) == `""`:
		equal = l.node(e, steps.Operator, "!", l.expr(e.X))
	case left == reference && right == reference:
		equal = l.node(e, steps.Operator, "is", l.expr(e.X), l.expr(e.Y))
	default:
		equal = l.equality(e, e.X, e.Y)
	}
	switch {
	case e.Op == token.EQL:
		return equal
	case equal.Kind == steps.Operator && equal.Text == "==":
		return l.node(e, steps.Operator, "!=", equal.Kids...)
	}
	return l.node(e, steps.Operator, "!", equal)
}

// equality lowers a comparison of two values, which may be a test for a built-in type.
func (l *lowering) equality(at ast.Node, left, right ast.Expr) *steps.Node {
	for _, pair := range [][2]ast.Expr{{left, right}, {right, left}} {
		if name := l.builtinTypeNamed(pair[1]); name != "" && l.roleOf(pair[0]) == typeToken {
			return l.node(at, steps.TypeTest, name, l.expr(pair[0]))
		}
	}
	return l.node(at, steps.Operator, "==", l.expr(left), l.expr(right))
}

// typeSubject returns the value whose type or kind a call gives, or nil.
func (l *lowering) typeSubject(call *ast.CallExpr) ast.Expr {
	switch library := l.library(call.Fun); {
	case library == "reflect.TypeOf" && len(call.Args) == 1:
		return call.Args[0]
	case library == "fmt.Sprintf" && len(call.Args) == 2 && types.ExprString(call.Args[0]) == `"%T"`:
		return call.Args[1]
	}
	method, _ := call.Fun.(*ast.SelectorExpr)
	if method == nil || !slices.Contains([]string{"Kind", "String", "Name"}, method.Sel.Name) {
		return nil
	}
	if l.roleOf(method.X) == typeToken {
		return method.X
	}
	if inner, ok := method.X.(*ast.CallExpr); ok && method.Sel.Name == "Kind" && l.library(inner.Fun) == "reflect.ValueOf" && len(inner.Args) == 1 {
		return inner.Args[0]
	}
	return nil
}

// builtinTypeNamed returns "int" for "int", reflect.Int or reflect.TypeOf(0), and "" for a project's type or anything else.
func (l *lowering) builtinTypeNamed(expr ast.Expr) string {
	if kind, ok := strings.CutPrefix(l.library(expr), "reflect."); ok {
		return strings.ToLower(kind)
	}
	if text, err := strconv.Unquote(types.ExprString(expr)); err == nil && isBuiltinType(text) {
		return text
	}
	if call, ok := expr.(*ast.CallExpr); ok && l.library(call.Fun) == "reflect.TypeOf" && len(call.Args) == 1 {
		return builtinTypeOf(call.Args[0])
	}
	return ""
}

// builtinTypeOf returns the type of an expression that shows its type, if that is built in.
func builtinTypeOf(sample ast.Expr) string {
	name := ""
	switch sample := sample.(type) {
	case *ast.BasicLit:
		return strings.ToLower(sample.Kind.String())
	case *ast.Ident:
		if sample.Name == "true" || sample.Name == "false" {
			name = "bool"
		}
	case *ast.CompositeLit:
		name = types.ExprString(sample.Type)
	case *ast.CallExpr:
		name = types.ExprString(sample.Fun)
	}
	if isBuiltinType(name) {
		return name
	}
	return ""
}

func (l *lowering) literal(e *ast.CompositeLit) *steps.Node {
	literal := l.node(e, steps.Literal, "")
	if e.Type != nil {
		literal.Text = types.ExprString(e.Type)
	}
	for _, element := range e.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			if literal.Text += " " + types.ExprString(pair.Key); identName(pair.Key) == "" || l.isLocal(identName(pair.Key)) {
				literal.Kids = append(literal.Kids, l.expr(pair.Key))
			}
			element = pair.Value
		}
		literal.Kids = append(literal.Kids, l.expr(element))
	}
	return literal
}

var (
	// pure matches the functions that change no argument and give equal results for equal arguments, and those that print.
	pure = regexp.MustCompile(`^(len|cap|min|max|append|real|imag|complex|print|println|any)$` +
		`|^(strings|bytes|strconv|math|math/bits|unicode|unicode/utf8|errors|path|cmp)\.` +
		`|^fmt\.(Sprint|Print|Errorf)|^log\.Print|^log/slog\.(Debug|Info|Warn|Error)$|^reflect\.(TypeOf|ValueOf)$|^time\.(Date|Duration|Unix)$` +
		`|^slices\.(Contains|Index|Collect|Sorted|Clone|Concat|Values|All|Max|Min|IsSorted|Equal)|^maps\.(Keys|Values|Collect|Clone|All|Equal)`)
	deepEqual = regexp.MustCompile(`^(reflect\.DeepEqual|(slices|maps|bytes)\.Equal|` + goCmp + `\.Equal|` + testify + `assert\.ObjectsAreEqual)$`)
	volatile  = regexp.MustCompile(`^time\.(Now|Since|Until)$|^(math|crypto)/rand(/v2)?\.([^N]|N$|Norm)`)
	// mayAssert matches the names of functions that may panic when something is wrong.
	mayAssert = regexp.MustCompile(`(?i)^(assert|expect|check|verify|should|must|require)`)
	mustName  = regexp.MustCompile(`(?i)^(assert|must)`)
)

func (l *lowering) call(call *ast.CallExpr) *steps.Node {
	if assertion := l.assertion(call); assertion != nil {
		return assertion
	}
	library, name := l.library(call.Fun), bareName(call.Fun)
	switch subject := l.typeSubject(call); {
	case subject != nil:
		return l.node(call, steps.Operator, "type "+name, l.expr(subject))
	case deepEqual.MatchString(library) && len(call.Args) == 2:
		return l.equality(call, call.Args[0], call.Args[1])
	case l.roleOf(call) == diffText:
		return l.node(call, steps.Operator, "!=", l.exprs(call.Args)...)
	case identName(call.Fun) == "make" || identName(call.Fun) == "new":
		return l.node(call, steps.Literal, name, l.exprs(call.Args)...)
	}
	before := len(l.hoisted)
	lowered := l.node(call, steps.Call, "", append([]*steps.Node{l.callee(call)}, l.exprs(call.Args)...)...)
	_, isProjects := l.projectCallee(call)
	lowered.Builtin = !isProjects && (pure.MatchString(library) || pure.MatchString(identName(call.Fun)) || isBuiltinType(types.ExprString(call.Fun)))
	lowered.Volatile = volatile.MatchString(library)
	if l.isReadInPlace(call) {
		// Giving it the test's T says nothing that its body does not.
		l.hoisted = append(l.hoisted[:before], slices.DeleteFunc(l.hoisted[before:], func(check *steps.Node) bool {
			return slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return identName(arg) == check.Text })
		})...)
		return lowered
	}
	if l.mayCheck(call) {
		l.mayFail(call, name)
	}
	return lowered
}

// isReadInPlace reports whether a call is of a helper or of one of the test's own closures.
func (l *lowering) isReadInPlace(call *ast.CallExpr) bool {
	name := identName(uninstantiated(call.Fun))
	if l.isLocal(name) {
		return l.roles[name] == closureValue
	}
	_, isHelper := l.code.helpers[name]
	return isHelper
}

// callee keeps the package in the name of another project's function, so that os.Open is not taken for the project's Open.
func (l *lowering) callee(call *ast.CallExpr) *steps.Node {
	called := ast.Unparen(call.Fun)
	if generic := uninstantiated(called); l.library(generic) != "" || identName(generic) != "" && !l.isLocal(identName(generic)) {
		called = generic
	}
	selector, ok := called.(*ast.SelectorExpr)
	if !ok || l.library(selector) != "" && l.imported(identName(selector.X)) == nil {
		return l.expr(called)
	}
	return l.node(selector, steps.Member, selector.Sel.Name, l.expr(selector.X))
}

// mayCheck reports whether a call that is not read in place may fail the test without being given its T.
func (l *lowering) mayCheck(call *ast.CallExpr) bool {
	name := bareName(call.Fun)
	if _, known := l.projectCallee(call); mustName.MatchString(name) || !known && mayAssert.MatchString(name) || name == "Wait" {
		return true
	}
	return slices.ContainsFunc(l.code.methods, func(method function) bool {
		return method.name == name && slices.ContainsFunc(all[*ast.CallExpr](method.body), func(inner *ast.CallExpr) bool {
			return identName(inner.Fun) == "panic" || failingMethod.MatchString(bareName(inner.Fun))
		})
	})
}
