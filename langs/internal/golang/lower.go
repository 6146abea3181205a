package golang

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/steps"
)

// lowering turns one function of test code into steps.
type lowering struct {
	function
	code testCode
	// output is set for an Example.
	output *string
	// roles holds every local variable. Scopes are not told apart: the latest declaration of a name counts.
	roles     map[string]role
	addressed map[string]bool
	// hoisted are checks that stand within the statement being lowered.
	hoisted []*steps.Node
}

// role is what a variable is known to hold.
type role int

const (
	ordinary     role = iota
	tester            // a *testing.T or the like
	asserter          // testify's Assertions, or a suite
	isChecker         // matryer/is
	qtChecker         // quicktest's C
	okFlag            // the flag of a comma-ok result
	diffText          // what cmp.Diff returned
	typeToken         // a reflect.Type or Kind, or the text of %T
	closureValue      // a function literal, as declared
	reference         // a pointer or interface, which == compares by identity
)

func newLowering(f function, code testCode) *lowering {
	l := &lowering{function: f, code: code, roles: map[string]role{}, addressed: map[string]bool{}}
	for _, unary := range all[*ast.UnaryExpr](f.body) {
		if unary.Op == token.AND {
			l.addressed[identName(unary.X)] = true
		}
	}
	for _, selector := range all[*ast.SelectorExpr](f.body) {
		l.addressed[identName(selector.X)] = true // a method may have a pointer receiver
	}
	if f.receiver != "" {
		l.roles[f.receiver] = asserter // only the methods of suites are lowered
	}
	l.declare(f.signature)
	return l
}

var testerType = regexp.MustCompile(`^(T|B|F|TB|\w*TestingT|CollectT)$`)

// declare notes a function's parameters, and returns their names.
func (l *lowering) declare(signature *ast.FuncType) (names []string) {
	for _, result := range variables(signature.Results) {
		if result.usable() {
			l.roles[result.name.Name] = ordinary
		}
	}
	for _, param := range variables(signature.Params) {
		name := "_"
		if param.name != nil {
			name = param.name.Name
		}
		_, isPointer := param.kind.(*ast.StarExpr)
		switch library := l.libraryName(pointee(param.kind)); {
		case testerType.MatchString(bareName(param.kind)) && (library != "" || isPointer || name == "t"):
			l.roles[name] = tester
		case strings.HasSuffix(library, "quicktest.C"):
			l.roles[name] = qtChecker
		case strings.HasSuffix(library, ".Assertions"):
			l.roles[name] = asserter
		case library == "github.com/matryer/is.I":
			l.roles[name] = isChecker
		default:
			l.roles[name] = ordinary
		}
		names = append(names, name)
	}
	return names
}

func (l *lowering) node(at ast.Node, kind steps.Kind, text string, kids ...*steps.Node) *steps.Node {
	return &steps.Node{Kind: kind, Text: text, Line: l.line(at.Pos()), Kids: kids}
}

func (l *lowering) check(at ast.Node, assertion steps.Assertion, text string, kids ...*steps.Node) *steps.Node {
	check := l.node(at, steps.Check, text, kids...)
	check.Assert = assertion
	if branch, ok := at.(*ast.IfStmt); ok {
		at = branch.Cond
	}
	if l.path == l.code.path {
		check.At = l.offset(at.Pos())
	}
	return check
}

// mayFail notes that the current statement can fail the test in a way that is not followed.
func (l *lowering) mayFail(at ast.Node, why string) {
	l.hoisted = append(l.hoisted, l.check(at, steps.Other, why))
}

func (l *lowering) closure(at ast.Node, signature *ast.FuncType, body *ast.BlockStmt) *steps.Node {
	names := l.declare(signature)
	closure := l.node(at, steps.Func, "", l.statements(body.List)...)
	closure.Names = names
	// A bare return gives the named results.
	if results := variables(signature.Results); len(results) > 0 && results[0].usable() {
		for _, result := range results {
			closure.Kids = append(closure.Kids, l.node(result.name, steps.Return, "", l.node(result.name, steps.Name, result.name.Name)))
		}
	}
	return closure
}

func (l *lowering) block(body *ast.BlockStmt) *steps.Node {
	return l.node(body, steps.Block, "", l.statements(body.List)...)
}

// statements moves deferred calls to the end, where they see what was assigned after them.
func (l *lowering) statements(list []ast.Stmt) []*steps.Node {
	outer := l.hoisted
	var lowered, deferred []*steps.Node
	for _, statement := range list {
		l.hoisted = nil
		next := l.statement(statement)
		next = slices.Concat(l.hoisted, next)
		_, isDeferred := statement.(*ast.DeferStmt)
		if call := callIn(statement); isDeferred || call != nil && l.testingMethod(call) == "Cleanup" {
			deferred = slices.Concat(next, deferred)
		} else {
			lowered = append(lowered, next...)
		}
	}
	l.hoisted = outer
	return append(lowered, deferred...)
}

func callIn(statement ast.Stmt) *ast.CallExpr {
	if plain, ok := statement.(*ast.ExprStmt); ok {
		call, _ := ast.Unparen(plain.X).(*ast.CallExpr)
		return call
	}
	return nil
}

func (l *lowering) statement(statement ast.Stmt) []*steps.Node {
	one := func(node *steps.Node) []*steps.Node { return []*steps.Node{node} }
	switch s := statement.(type) {
	case *ast.ExprStmt:
		return one(l.effect(s.X))
	case *ast.AssignStmt:
		return l.assignment(s)
	case *ast.DeclStmt:
		return l.declaration(s.Decl)
	case *ast.IncDecStmt:
		return one(l.store(s.X, l.node(s, steps.Operator, s.Tok.String()[:1], l.expr(s.X), l.node(s, steps.Const, "1")), false))
	case *ast.SendStmt:
		return one(l.node(s, steps.Operator, "<-", l.expr(s.Chan), l.expr(s.Value)))
	case *ast.DeferStmt:
		return one(l.expr(s.Call))
	case *ast.GoStmt:
		l.mayFail(s, "go") // by a race or a deadlock
		return one(l.expr(s.Call))
	case *ast.ReturnStmt:
		if len(s.Results) > 1 {
			return one(l.node(s, steps.Return, "", l.node(s, steps.Operator, "results", l.exprs(s.Results)...)))
		}
		return one(l.node(s, steps.Return, "", l.exprs(s.Results)...))
	case *ast.BranchStmt:
		return one(l.node(s, steps.Operator, s.Tok.String()))
	case *ast.LabeledStmt:
		return l.statement(s.Stmt)
	case *ast.BlockStmt:
		return one(l.block(s))
	case *ast.IfStmt:
		return one(l.node(s, steps.Block, "", append(l.statement(s.Init), l.branch(s)...)...))
	case *ast.RangeStmt:
		return one(l.each(s))
	case *ast.ForStmt:
		start := l.statement(s.Init)
		loop := l.node(s, steps.If, "for", l.expr(s.Cond), l.block(s.Body), l.node(s, steps.Block, "", l.statement(s.Post)...))
		return one(l.node(s, steps.Block, "", append(start, loop)...))
	case *ast.SwitchStmt:
		if chain := asIfChain(s); chain != nil {
			return l.statement(chain)
		}
		return one(l.node(s, steps.Block, "", append(l.statement(s.Init), l.choice(s, s.Tag, s.Body)...)...))
	case *ast.TypeSwitchStmt:
		subject := all[*ast.TypeAssertExpr](s.Assign)[0].X
		return one(l.node(s, steps.Block, "", append(l.statement(s.Init), l.choice(s, subject, s.Body)...)...))
	case *ast.SelectStmt:
		return l.choice(s, nil, s.Body)
	}
	return nil
}

// effect lowers an expression that stands as a statement. A call that may fail the test checks all that it is given.
func (l *lowering) effect(expr ast.Expr) *steps.Node {
	before := len(l.hoisted)
	lowered := l.expr(expr)
	call, isCall := ast.Unparen(expr).(*ast.CallExpr)
	if !isCall || lowered.Kind != steps.Call || lowered.Builtin || len(l.hoisted) == before || l.isReadInPlace(call) {
		return lowered
	}
	l.hoisted = l.hoisted[:before]
	return l.check(expr, steps.Other, lowered.Callee(), lowered)
}

// branch reads "if got != want { t.Error() }" as an assertion. What else the failing branch does cannot matter.
func (l *lowering) branch(s *ast.IfStmt) []*steps.Node {
	condition := l.expr(s.Cond)
	if failure := l.failure(s.Body.List); failure != nil {
		check := l.check(s, steps.Truthy, l.text(failure.Fun), l.node(s.Cond, steps.Operator, "!", condition))
		return append([]*steps.Node{check}, l.statement(s.Else)...)
	}
	if otherwise, ok := s.Else.(*ast.BlockStmt); ok && l.failure(otherwise.List) != nil {
		return []*steps.Node{l.check(s, steps.Truthy, l.text(l.failure(otherwise.List).Fun), condition), l.block(s.Body)}
	}
	return []*steps.Node{l.node(s, steps.If, "", append([]*steps.Node{condition, l.block(s.Body)}, l.statement(s.Else)...)...)}
}

// failure returns the call by which some statements are sure to fail the test, or nil.
func (l *lowering) failure(list []ast.Stmt) *ast.CallExpr {
	for _, statement := range list {
		if call := callIn(statement); call != nil && l.fails(call) {
			return call
		}
		skips := slices.ContainsFunc(own[*ast.CallExpr](statement), func(call *ast.CallExpr) bool { return strings.HasPrefix(bareName(call.Fun), "Skip") })
		if skips || len(own[*ast.ReturnStmt](statement))+len(own[*ast.BranchStmt](statement)) > 0 {
			break
		}
	}
	return nil
}

// asIfChain returns the if statement that a switch with no tag stands for, or nil.
func asIfChain(s *ast.SwitchStmt) *ast.IfStmt {
	var rest ast.Stmt
	for _, clause := range slices.Backward(s.Body.List) {
		clause, ok := clause.(*ast.CaseClause)
		if !ok || s.Tag != nil || len(clause.List) > 1 || clause.List == nil && rest != nil {
			return nil
		}
		body := &ast.BlockStmt{Lbrace: clause.Colon, List: clause.Body}
		if clause.List == nil {
			rest = body
		} else {
			rest = &ast.IfStmt{If: clause.Pos(), Cond: clause.List[0], Body: body, Else: rest}
		}
	}
	chain, _ := rest.(*ast.IfStmt)
	if chain != nil {
		chain.Init = s.Init
	}
	return chain
}

func (l *lowering) choice(s ast.Stmt, subject ast.Expr, body *ast.BlockStmt) []*steps.Node {
	_, byValue := s.(*ast.SwitchStmt)
	cases := l.node(s, steps.Operator, "switch", l.expr(subject))
	choice := l.node(s, steps.If, "switch", cases)
	for _, clause := range body.List {
		switch clause := clause.(type) {
		case *ast.CaseClause:
			if byValue {
				cases.Kids = append(cases.Kids, l.exprs(clause.List)...)
			}
			choice.Kids = append(choice.Kids, l.node(clause, steps.Block, "", l.statements(clause.Body)...))
		case *ast.CommClause:
			choice.Kids = append(choice.Kids, l.node(clause, steps.Block, "", append(l.statement(clause.Comm), l.statements(clause.Body)...)...))
		}
	}
	return []*steps.Node{choice}
}

func (l *lowering) each(s *ast.RangeStmt) *steps.Node {
	each := l.node(s, steps.Each, "", l.expr(s.X))
	for _, target := range []ast.Expr{s.Key, s.Value} {
		if name := identName(target); name != "" && name != "_" {
			each.Names, l.roles[name] = append(each.Names, name), ordinary
		}
	}
	each.Kids = append(each.Kids, l.block(s.Body))
	return each
}
