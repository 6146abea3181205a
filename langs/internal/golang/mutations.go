package golang

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"gutcheck/internal/source"
)

// mutant is a line mutant, with the text that switches it on at run time.
type mutant struct {
	source.Mutation
	// around is wrapped in before and after, where switchMark stands for a call that returns 1 when the mutant is on.
	around        source.Span
	before, after string
}

// mutator finds the line mutants of one file.
type mutator struct {
	*file
	typed   typed
	mutants []mutant
}

// Mutations implements source.Mutator.
func (Language) Mutations(tree *source.Tree, name string, content []byte) ([]source.Mutation, error) {
	var mutations []source.Mutation
	for _, found := range mutantsOf(tree, name, content) {
		mutations = append(mutations, found.Mutation)
	}
	slices.SortStableFunc(mutations, func(a, b source.Mutation) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	return mutations, nil
}

type mutantsKey struct{ name, content string }

// mutantsOf lists outer mutants before inner ones, which is the order in which their switches nest.
func mutantsOf(tree *source.Tree, name string, content []byte) []mutant {
	return source.Cached(tree, mutantsKey{name, string(content)}, func() []mutant {
		var m mutator
		if m.file, m.typed = typeCheck(tree, name, content); m.damaged || !m.built() {
			return nil
		}
		ast.PreorderStack(m.syntax, nil, func(node ast.Node, stack []ast.Node) bool {
			if !slices.ContainsFunc(stack, isFunction) {
				return true
			}
			return m.visit(node, stack)
		})
		return m.mutants
	})
}

func isFunction(node ast.Node) bool {
	switch node.(type) {
	case *ast.FuncDecl, *ast.FuncLit:
		return true
	}
	return false
}

func (f *file) insertSwitches(edits *source.Edits, switches []source.Switch, refused map[int]string) (inserted int) {
	if len(switches) == 0 {
		return 0
	}
	left := map[source.Mutation]int{}
	for _, wanted := range switches {
		left[wanted.Mutation] = wanted.ID
	}
	for _, found := range mutantsOf(f.tree, f.path, f.content) {
		if id, wanted := left[found.Mutation]; wanted {
			call := strings.NewReplacer(switchMark, expand("@.Switch(%d)", id))
			edits.Wrap(found.around, call.Replace(found.before), call.Replace(found.after))
			delete(left, found.Mutation)
			inserted++
		}
	}
	for _, id := range left {
		refused[id] = "the file has no such mutant"
	}
	return inserted
}

// switchMark cannot be in Go source, even in a string.
const switchMark = "\x00"

// add records the mutant that puts replacement in place of a node. In the templates, # is the switch and $ the mutated node.
func (m *mutator) add(kind source.MutationKind, node ast.Node, replacement, before, after string) *mutant {
	fill := strings.NewReplacer("#", switchMark, "$", oneLine(replacement))
	m.mutants = append(m.mutants, mutant{
		source.Mutation{Kind: kind, Span: m.span(node), Original: m.text(node), Replacement: replacement},
		m.span(node), fill.Replace(before), fill.Replace(after),
	})
	return &m.mutants[len(m.mutants)-1]
}

// visit adds the mutants of one node, and reports whether those below it are of interest.
func (m *mutator) visit(node ast.Node, around []ast.Node) bool {
	parent := around[len(around)-1]
	if expr, ok := node.(ast.Expr); ok && isConditionOf(parent, expr) && !m.typed.isConstant(expr) {
		m.condition(expr, parent)
	}
	switch node := node.(type) {
	case *ast.FuncType, *ast.ArrayType:
		return false
	case *ast.GenDecl:
		return node.Tok == token.VAR
	case *ast.IfStmt:
		return node.Else != nil || node.Init != nil || !m.onlyLogs(node.Body)
	case *ast.CallExpr:
		return !m.isNoise(node) && identName(node.Fun) != "make"
	case *ast.BinaryExpr:
		m.binary(node, parent)
		return !m.typed.isConstant(node)
	case *ast.Ident:
		m.literal(node, parent)
	case ast.Stmt:
		if standsAlone(node, parent) {
			m.statement(node, around)
		}
	}
	return true
}

func isConditionOf(parent ast.Node, expr ast.Expr) bool {
	switch parent := parent.(type) {
	case *ast.IfStmt:
		return parent.Cond == expr
	case *ast.ForStmt:
		return parent.Cond == expr
	}
	return false
}

// standsAlone reports whether a statement is one of a list, where an if statement could take its place.
func standsAlone(statement ast.Stmt, parent ast.Node) bool {
	switch parent := parent.(type) {
	case *ast.BlockStmt, *ast.CaseClause:
		return true
	case *ast.CommClause:
		return parent.Comm != statement
	}
	return false
}

func (m *mutator) condition(condition ast.Expr, parent ast.Node) {
	if _, loops := parent.(*ast.ForStmt); !loops {
		m.add(source.ConditionTrue, condition, "true", "# != 0 || (", ")")
	}
	m.add(source.ConditionFalse, condition, "false", "# == 0 && (", ")")
}

var (
	negated = map[token.Token]token.Token{
		token.EQL: token.NEQ, token.NEQ: token.EQL, token.LSS: token.GEQ, token.GEQ: token.LSS, token.GTR: token.LEQ, token.LEQ: token.GTR,
	}
	moved   = map[token.Token]token.Token{token.LSS: token.LEQ, token.LEQ: token.LSS, token.GTR: token.GEQ, token.GEQ: token.GTR}
	swapped = map[token.Token]token.Token{
		token.ADD: token.SUB, token.SUB: token.ADD, token.MUL: token.QUO, token.QUO: token.MUL, token.REM: token.MUL,
		token.ADD_ASSIGN: token.SUB_ASSIGN, token.SUB_ASSIGN: token.ADD_ASSIGN, token.MUL_ASSIGN: token.QUO_ASSIGN,
		token.QUO_ASSIGN: token.MUL_ASSIGN, token.INC: token.DEC, token.DEC: token.INC,
	}
)

// withOperator returns a node's text with another operator at a position.
func (m *mutator) withOperator(node ast.Node, at token.Pos, from, to token.Token) string {
	text, offset := m.text(node), m.offset(at)-m.span(node).Start
	return text[:offset] + to.String() + text[offset+len(from.String()):]
}

func (m *mutator) binary(e *ast.BinaryExpr, parent ast.Node) {
	if m.typed.isConstant(e) {
		return
	}
	// Only one of the two copies is evaluated, so side effects happen once.
	const either = "(# != 0 && ($) || # == 0 && ("
	change := func(kind source.MutationKind, to token.Token, before, after string) {
		added := m.add(kind, e, m.withOperator(e, e.OpPos, e.Op, to), before, after)
		added.Left, added.Right = m.text(e.X), m.text(e.Y)
	}
	switch {
	case e.Op == token.LAND:
		change(source.LogicSwapped, token.LOR, either, "))")
	case e.Op == token.LOR:
		// && binds tighter, so a || b || c must keep its left half together.
		if left, ok := e.X.(*ast.BinaryExpr); ok && left.Op == token.LOR {
			added := m.add(source.LogicSwapped, e, "("+m.text(e.X)+") && "+m.text(e.Y), either, "))")
			added.Left, added.Right = m.text(e.X), m.text(e.Y)
			return
		}
		change(source.LogicSwapped, token.LAND, either, "))")
	case negated[e.Op] != 0:
		change(source.ComparisonNegated, negated[e.Op], "((# != 0) != (", "))")
		if moved[e.Op] != 0 && !clamps(e, parent) {
			change(source.ComparisonMoved, moved[e.Op], either, "))")
		}
	case swapped[e.Op] != 0 && m.changesArithmetic(e.Op, e, e.Y):
		if kind := m.typed.spell(e, m.file); kind != "" {
			change(source.ArithmeticSwapped, swapped[e.Op], "func() "+kind+" { if # != 0 { return $ }; return ", " }()")
		}
	}
}

// changesArithmetic rules out text, and operands with which the other operator is the same or does not compile.
func (m *mutator) changesArithmetic(operator token.Token, result, operand ast.Expr) bool {
	neutral := "1"
	if to := swapped[operator].String(); to[0] == '+' || to[0] == '-' {
		neutral = "0"
	}
	value := m.typed.constant(operand)
	return m.typed.is(result, types.IsNumeric) && value != neutral && value != "0"
}

func (m *mutator) literal(name *ast.Ident, parent ast.Node) {
	switch parent := parent.(type) {
	case *ast.IfStmt, *ast.ForStmt, *ast.SwitchStmt, *ast.IndexExpr:
		return
	case *ast.KeyValueExpr:
		if parent.Key == name {
			return
		}
	}
	if !m.typed.isConstant(name) {
		return
	}
	switch name.Name {
	case "true":
		m.add(source.BooleanFlipped, name, "false", "(# == 0 && ", ")")
	case "false":
		m.add(source.BooleanFlipped, name, "true", "(# != 0 || ", ")")
	}
}

func (m *mutator) statement(statement ast.Stmt, around []ast.Node) {
	const either = "if # != 0 { $ } else { "
	switch s := statement.(type) {
	case *ast.ExprStmt:
		if call := callIn(s); call != nil && !m.isNoise(call) && !housekeeping.MatchString(bareName(call.Fun)) {
			m.add(source.CallRemoved, s, "", "if # == 0 { ", " }")
		}
	case *ast.IncDecStmt:
		if !countsLoop(s.X, around) {
			m.add(source.ArithmeticSwapped, s, m.withOperator(s, s.TokPos, s.Tok, swapped[s.Tok]), either, " }")
		}
	case *ast.AssignStmt:
		if swapped[s.Tok] != 0 && m.changesArithmetic(s.Tok, s.Lhs[0], s.Rhs[0]) && !countsLoop(s.Lhs[0], around) {
			m.add(source.ArithmeticSwapped, s, m.withOperator(s, s.TokPos, s.Tok, swapped[s.Tok]), either, " }")
		}
	case *ast.ReturnStmt:
		m.returned(s)
	}
}

// returned replaces one result: the error on a path that fails, and otherwise the first value.
func (m *mutator) returned(s *ast.ReturnStmt) {
	if len(s.Results) == 0 {
		return
	}
	result := s.Results[0]
	if last := s.Results[len(s.Results)-1]; m.typed.isError(last) && m.isFailure(s, last) {
		result = last
	} else if identName(last) == "false" {
		return // the values beside a false flag are not meant to be read
	}
	replacement := m.typed.other(result)
	if replacement == "" {
		return
	}
	text, whole, part := m.text(s), m.span(s), m.span(result)
	mutated := text[:part.Start-whole.Start] + replacement + text[part.End-whole.Start:]
	added := m.add(source.ReturnReplaced, result, replacement, "", "")
	added.around, added.before = whole, "if "+switchMark+" != 0 { "+oneLine(mutated)+" }; "
}

// isFailure tells "return 0, err" from "return total, err".
func (m *mutator) isFailure(s *ast.ReturnStmt, last ast.Expr) bool {
	_, made := last.(*ast.CallExpr)
	return made || len(s.Results) == 1 || isNothing(s.Results[0])
}
