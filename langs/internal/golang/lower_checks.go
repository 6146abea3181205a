package golang

import (
	"fmt"
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gutcheck/internal/steps"
)

const (
	testify   = "github.com/stretchr/testify/"
	goCmp     = "github.com/google/go-cmp/cmp"
	quicktest = "github.com/frankban/quicktest"
	gomega    = "github.com/onsi/gomega"
)

var (
	failingMethod = regexp.MustCompile(`^(Errorf?|Fatalf?|Fail|FailNow)$`)
	failingCall   = regexp.MustCompile(`^log\.(Fatal|Panic)|^` + testify + `(assert|require)\.Fail`)
	// assertPackage matches the libraries whose functions take the test's T, then the values.
	assertPackage = regexp.MustCompile(`^(` + testify + `(assert|require)|gotest\.tools(/v3)?/assert|github\.com/(alecthomas|go-playground)/assert/v2)\.`)
)

// testingMethod returns the name of the method of a testing.T that is called, or "".
func (l *lowering) testingMethod(call *ast.CallExpr) string {
	if method, ok := call.Fun.(*ast.SelectorExpr); ok {
		if owner := l.roleOf(method.X); owner == tester || owner == qtChecker || owner == asserter && method.Sel.Name == "Run" {
			return method.Sel.Name
		}
	}
	return ""
}

func (l *lowering) fails(call *ast.CallExpr) bool {
	return failingMethod.MatchString(l.testingMethod(call)) || identName(call.Fun) == "panic" || failingCall.MatchString(l.library(call.Fun))
}

// assertion lowers a call of the testing package or of an assertion library, and returns nil for any other.
func (l *lowering) assertion(call *ast.CallExpr) *steps.Node {
	library, name, owner := l.library(call.Fun), bareName(call.Fun), ordinary
	if method, ok := call.Fun.(*ast.SelectorExpr); ok {
		owner = l.roleOf(method.X)
	}
	switch held := l.roleOf(call); {
	case l.fails(call):
		return l.check(call, steps.Fail, l.text(call.Fun))
	case held == tester || held == asserter || held == isChecker || held == qtChecker:
		return l.node(call, steps.Operator, name)
	case owner == qtChecker && (name == "Assert" || name == "Check"):
		return l.quicktest(call, call.Args)
	case l.testingMethod(call) != "":
		return l.testing(call, name)
	case assertPackage.MatchString(library) && len(call.Args) > 0 && l.roleOf(call.Args[0]) == tester:
		return l.matcher(call, name, call.Args[1:], strings.HasPrefix(library, testify))
	case owner == asserter || owner == isChecker:
		return l.matcher(call, name, call.Args, owner == asserter)
	case (library == quicktest+".Assert" || library == quicktest+".Check") && len(call.Args) > 0:
		return l.quicktest(call, call.Args[1:])
	case l.output != nil && strings.HasPrefix(library, "fmt.Print"):
		return l.printed(call)
	}
	return l.expectation(call)
}

func (l *lowering) testing(call *ast.CallExpr, method string) *steps.Node {
	var last ast.Expr
	if len(call.Args) > 0 {
		last = call.Args[len(call.Args)-1]
	}
	switch literal, isLiteral := last.(*ast.FuncLit); {
	case isLiteral && (method == "Run" || method == "Cleanup"):
		l.declare(literal.Type)
		body := l.block(literal.Body)
		body.Kids = append(l.exprs(call.Args[:len(call.Args)-1]), body.Kids...)
		return body
	case method == "Run" || method == "Fuzz" || method == "Cleanup":
		return l.check(call, steps.Other, l.text(call.Fun), l.exprs(call.Args)...)
	case strings.HasPrefix(method, "Log") || strings.HasPrefix(method, "Skip") || method == "Parallel" || method == "Helper":
		quiet := l.node(call, steps.Call, "", append([]*steps.Node{l.node(call, steps.Name, "t."+method)}, l.exprs(call.Args)...)...)
		quiet.Builtin = true
		return quiet
	}
	// Each TempDir is another, and Setenv changes what later calls see.
	return l.node(call, steps.Call, "", append([]*steps.Node{l.node(call, steps.Name, fmt.Sprint("t.", method, "@", call.Pos()))}, l.exprs(call.Args)...)...)
}

// matcher lowers the assertions whose meaning is the same in each library that has them.
func (l *lowering) matcher(call *ast.CallExpr, name string, args []ast.Expr, expectedFirst bool) *steps.Node {
	text := l.text(call.Fun)
	truthy := func(operator string, kids ...*steps.Node) *steps.Node {
		return l.check(call, steps.Truthy, text, l.node(call, steps.Operator, operator, kids...))
	}
	is := func(count int, names ...string) bool {
		return len(args) >= count && slices.Contains(names, strings.TrimSuffix(name, "f"))
	}
	switch {
	case is(2, "Equal", "EqualValues", "Exactly", "DeepEqual") && expectedFirst:
		return l.equal(call, args[1], args[0])
	case is(2, "Equal"), is(2, "DeepEqual") && len(args) == 2:
		return l.equal(call, args[0], args[1])
	case is(2, "NotEqual"):
		return truthy("!=", l.exprs(args[:2])...)
	case is(1, "True"):
		return l.check(call, steps.Truthy, text, l.expr(args[0]))
	case is(1, "False"):
		return truthy("!", l.expr(args[0]))
	case is(1, "Nil", "IsNil"):
		return truthy("==", l.expr(args[0]), l.node(call, steps.Null, "nil"))
	case is(1, "NotNil", "IsNotNil"):
		return truthy("!=", l.expr(args[0]), l.node(call, steps.Null, "nil"))
	case is(1, "NoError", "NoErr", "NilError"):
		return l.check(call, steps.NoError, text, l.expr(args[0]))
	case is(1, "Error", "Panics"):
		return l.check(call, steps.Throws, text, l.expr(args[0]))
	case is(1, "NotPanics"):
		return l.check(call, steps.Negative, text, l.expr(args[0]))
	case is(2, "IsType") && builtinTypeOf(args[0]) != "":
		return l.check(call, steps.Truthy, text, l.node(call, steps.TypeTest, builtinTypeOf(args[0]), l.expr(args[1])))
	case is(2, "Greater", "GreaterOrEqual", "Less", "LessOrEqual"):
		return truthy(strings.NewReplacer("Greater", ">", "Less", "<", "OrEqual", "=", "f", "").Replace(name), l.exprs(args[:2])...)
	}
	return l.check(call, steps.Other, text, l.exprs(args)...)
}

func (l *lowering) equal(call *ast.CallExpr, actual, expected ast.Expr) *steps.Node {
	same := l.equality(call, actual, expected)
	if same.Kind == steps.TypeTest {
		return l.check(call, steps.Truthy, l.text(call.Fun), same)
	}
	return l.check(call, steps.Equal, l.text(call.Fun), same.Kids...)
}

// quicktest lowers c.Assert(got, qt.Equals, want).
func (l *lowering) quicktest(call *ast.CallExpr, args []ast.Expr) *steps.Node {
	if len(args) < 2 || !strings.HasPrefix(l.library(args[1]), quicktest) {
		return l.check(call, steps.Other, l.text(call.Fun), l.exprs(args)...)
	}
	name := strings.NewReplacer("Equals", "Equal", "IsTrue", "True", "IsFalse", "False").Replace(bareName(args[1]))
	return l.matcher(call, name, slices.Concat(args[:1], args[2:]), false)
}

// expectation lowers gomega's Expect(got).To(Equal(want)). Its other matchers are calls of unknown meaning.
func (l *lowering) expectation(call *ast.CallExpr) *steps.Node {
	method, _ := call.Fun.(*ast.SelectorExpr)
	if method == nil || len(call.Args) == 0 {
		return nil
	}
	subject, _ := method.X.(*ast.CallExpr)
	matcher, _ := call.Args[0].(*ast.CallExpr)
	if subject == nil || matcher == nil || bareName(subject.Fun) != "Expect" || len(subject.Args) != 1 {
		return nil
	}
	if (method.Sel.Name == "To" || method.Sel.Name == "Should") && l.library(matcher.Fun) == gomega+".Equal" && len(matcher.Args) == 1 {
		return l.equal(call, subject.Args[0], matcher.Args[0])
	}
	return l.check(call, steps.Other, l.text(call.Fun), l.expr(subject.Args[0]), l.expr(matcher))
}

// printed lowers what an Example prints, which its output comment checks.
func (l *lowering) printed(call *ast.CallExpr) *steps.Node {
	output, args := strings.TrimSpace(*l.output), call.Args
	if bareName(call.Fun) == "Printf" && len(args) == 2 {
		format, _ := strconv.Unquote(types.ExprString(args[0]))
		lines := strings.Split(output, "\n")
		if strings.TrimSpace(format) == "%T" && !slices.ContainsFunc(lines, func(line string) bool { return !isBuiltinType(line) }) {
			return l.check(call, steps.Truthy, "Output", l.node(call, steps.TypeTest, output, l.expr(args[1])))
		}
	}
	if len(args) == 1 && output == "true" {
		return l.check(call, steps.Truthy, "Output", l.expr(args[0]))
	}
	return l.check(call, steps.Other, "Output", append(l.exprs(args), l.node(call, steps.Name, "output"))...)
}
