package golang

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"strings"

	"gutcheck/internal/steps"
)

func (l *lowering) assignment(s *ast.AssignStmt) []*steps.Node {
	if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
		return l.bindAll(s.Lhs, s.Rhs, s.Tok == token.DEFINE)
	}
	changed := l.node(s, steps.Operator, strings.TrimSuffix(s.Tok.String(), "="), l.expr(s.Lhs[0]), l.expr(s.Rhs[0]))
	return []*steps.Node{l.store(s.Lhs[0], changed, false)}
}

func (l *lowering) declaration(decl ast.Decl) (lowered []*steps.Node) {
	for _, spec := range own[*ast.ValueSpec](decl) {
		if len(spec.Values) > 0 {
			if spec.Type != nil && spec.Names[0].Name == "_" && !isBuiltinType(types.ExprString(spec.Type)) {
				l.mayFail(spec, "var _") // the compiler checks that a result implements an interface
			}
			lowered = append(lowered, l.bindAll(expressions(spec.Names), spec.Values, true)...)
			continue
		}
		for _, name := range spec.Names {
			l.roles[name.Name] = ordinary
			lowered = append(lowered, l.store(name, l.node(spec, steps.Literal, "zero "+name.Name), true))
		}
	}
	return lowered
}

func (l *lowering) bindAll(targets, values []ast.Expr, declares bool) (lowered []*steps.Node) {
	if len(values) == 1 {
		return l.bindResults(targets, ast.Unparen(values[0]), declares)
	}
	for i := range min(len(targets), len(values)) {
		lowered = append(lowered, l.bindResults(targets[i:i+1], ast.Unparen(values[i]), declares)...)
	}
	return lowered
}

func (l *lowering) store(target ast.Expr, value *steps.Node, declares bool) *steps.Node {
	name := identName(target)
	if l.isState(name, declares) {
		return l.node(target, steps.Operator, "=", l.expr(target), value)
	}
	if l.mayChange(name, value) {
		value = l.node(target, steps.Literal, "variable", value)
	}
	bind := l.node(target, steps.Bind, "", value)
	bind.Names, bind.Declares = []string{name}, declares
	return bind
}

// mayChange reports whether a value that looks constant may be changed where the variable is not assigned:
// through its address, by a method, or in the slice that a conversion made.
func (l *lowering) mayChange(name string, value *steps.Node) bool {
	computed := false
	value.Walk(func(node *steps.Node) bool {
		computed = computed || node.Kind == steps.Call && !node.Builtin
		return !computed
	})
	return !computed && (value.Kind == steps.Call || l.addressed[name] && (value.Kind == steps.Const || value.Kind == steps.Operator))
}

// isState reports whether an assignment goes to a field, an element or a package's variable, which other code can see.
func (l *lowering) isState(name string, declares bool) bool {
	return name == "" || !declares && name != "_" && !l.isLocal(name)
}

var errorName = regexp.MustCompile(`^(e|err\w*|\w+Err(or)?\d*)$`)

// bindResults lowers the assignment of one expression, which may give several values.
func (l *lowering) bindResults(targets []ast.Expr, value ast.Expr, declares bool) []*steps.Node {
	if assertion, ok := value.(*ast.TypeAssertExpr); ok && len(targets) == 2 {
		return l.bindTypeTest(targets, assertion, declares)
	}
	bind, held := l.node(value, steps.Bind, "", l.expr(value)), l.roleOf(value)
	if _, isLiteral := value.(*ast.FuncLit); isLiteral && declares {
		held = closureValue
	}
	bind.Declares = declares
	for _, target := range targets {
		name := identName(target)
		if l.isState(name, declares) {
			return []*steps.Node{l.node(target, steps.Operator, "=", append(l.exprs(targets), bind.Kids[0])...)}
		}
		bind.Names, l.roles[name], held = append(bind.Names, name), held, ordinary
	}
	last := bind.Names[len(targets)-1]
	if call, ok := value.(*ast.CallExpr); ok {
		callee, known := l.projectCallee(call)
		if known && callee.shape().guarded() || !known && errorName.MatchString(last) {
			bind.Names, bind.ErrName = bind.Names[:len(targets)-1], last
		}
		if known && strings.HasSuffix(string(callee.shape()), okResult) {
			l.roles[last] = okFlag
		}
	}
	if bind.Parts = len(bind.Names) > 1; len(targets) == 1 && bind.ErrName == "" {
		return []*steps.Node{l.store(targets[0], bind.Kids[0], declares)}
	}
	return []*steps.Node{bind}
}

// bindTypeTest lowers "text, ok := value.(string)".
func (l *lowering) bindTypeTest(targets []ast.Expr, assertion *ast.TypeAssertExpr, declares bool) []*steps.Node {
	const held = "asserted value"
	subject := l.node(assertion, steps.Bind, "", l.expr(assertion.X))
	subject.Names, subject.Declares = []string{held}, true
	kind, name := steps.Operator, types.ExprString(assertion.Type)
	if isBuiltinType(name) {
		kind = steps.TypeTest
	}
	l.roles[identName(targets[0])], l.roles[identName(targets[1])] = ordinary, ordinary
	return []*steps.Node{
		subject,
		l.store(targets[0], l.node(assertion, steps.Name, held), declares),
		l.store(targets[1], l.node(assertion, kind, name, l.node(assertion, steps.Name, held)), declares),
	}
}

var typeWord = regexp.MustCompile(`[\pL_][\pL\d_.]*`)

// isBuiltinType accepts types such as "int" and "map[string][]any", as written or as %T prints them.
func isBuiltinType(name string) bool {
	words := typeWord.FindAllString(name, -1)
	for _, word := range words {
		if !isBasic(word) && word != "map" && word != "any" && word != "interface" {
			return false
		}
	}
	return len(words) > 0 && !strings.Contains(name, "(")
}

func (l *lowering) roleOf(expr ast.Expr) role {
	call, ok := ast.Unparen(expr).(*ast.CallExpr)
	if !ok {
		if selector, ok := expr.(*ast.SelectorExpr); ok && (selector.Sel.Name == "t" || selector.Sel.Name == "tb") {
			return tester
		}
		return l.roles[identName(expr)]
	}
	owner := ordinary
	if method, ok := call.Fun.(*ast.SelectorExpr); ok {
		owner = l.roleOf(method.X)
	}
	switch library, name := l.library(call.Fun), bareName(call.Fun); {
	case library == testify+"assert.New" || library == testify+"require.New", owner == asserter && (name == "Require" || name == "Assert"):
		return asserter
	case owner == asserter && name == "T":
		return tester
	case strings.HasPrefix(library, "github.com/matryer/is.New"), owner == isChecker && strings.HasPrefix(name, "New"):
		return isChecker
	case library == quicktest+".New":
		return qtChecker
	case library == goCmp+".Diff" && len(call.Args) == 2:
		return diffText
	case l.typeSubject(call) != nil:
		return typeToken
	case l.returnsReference(call):
		return reference
	}
	return ordinary
}

func (l *lowering) returnsReference(call *ast.CallExpr) bool {
	callee, known := l.projectCallee(call)
	if !known || !callee.shape().hasValue() {
		return false
	}
	switch kind := variables(callee.signature.Results)[0].kind; callee.underlying(kind).(type) {
	case *ast.StarExpr, *ast.ChanType, *ast.InterfaceType:
		return true
	case *ast.SelectorExpr:
		return callee.mayHoldNil(kind)
	}
	return false
}

// projectCallee finds the repository's function that a call is of. With no types at hand, a method is known if
// all the methods of its name that the file can see return alike.
func (l *lowering) projectCallee(call *ast.CallExpr) (callee function, known bool) {
	name, wantMethod := bareName(call.Fun), false
	homes := []*pkg{l.pkg()}
	selector, selects := uninstantiated(call.Fun).(*ast.SelectorExpr)
	if selects && l.library(selector) != "" {
		homes = []*pkg{l.imported(identName(selector.X))}
	} else {
		wantMethod = selects
		for qualifier := range l.imports {
			if selects || strings.HasPrefix(qualifier, ".") {
				homes = append(homes, l.imported(qualifier))
			}
		}
	}
	if _, isHelper := l.code.helpers[name]; !selects && (isHelper || l.isLocal(name)) {
		return function{}, false
	}
	for _, home := range homes {
		if home == nil {
			continue
		}
		for _, candidate := range home.functions[name] {
			if (candidate.qualified != name) != wantMethod {
				continue
			}
			if known && candidate.shape() != callee.shape() {
				return function{}, false
			}
			callee, known = candidate, true
		}
	}
	return callee, known
}

func (l *lowering) isLocal(name string) bool {
	_, local := l.roles[name]
	return local
}

// library is libraryName for a test's body, where a variable may hide a package and a dot import may provide a name.
func (l *lowering) library(expr ast.Expr) string {
	expr = uninstantiated(ast.Unparen(expr))
	if selector, ok := expr.(*ast.SelectorExpr); ok && l.isLocal(identName(selector.X)) {
		return ""
	}
	if name := identName(expr); l.imports["."+gomega] != "" && (name == "Expect" || name == "Equal") {
		return gomega + "." + name
	}
	return l.libraryName(expr)
}
