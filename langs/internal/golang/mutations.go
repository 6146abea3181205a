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
	left := map[source.Mutation]source.Switch{}
	for _, wanted := range switches {
		left[wanted.Mutation] = wanted
	}
	for _, found := range mutantsOf(f.tree, f.path, f.content) {
		if wanted, ok := left[found.Mutation]; ok {
			call := strings.NewReplacer(switchMark, expand("@.Switch(%d)", wanted.ID))
			edits.Wrap(found.around, call.Replace(found.before), call.Replace(found.after))
			if wanted.InfectionCheck != 0 {
				before, after := found.InfectionCheck(expand("@.Switch(%d) != 0", wanted.InfectionCheck))
				edits.Wrap(found.around, before, after)
			}
			delete(left, found.Mutation)
			inserted++
		}
	}
	for _, wanted := range left {
		refused[wanted.ID] = "the file has no such mutant"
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
		m.clauses(node, around)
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

// withOperator returns a node's text with another operator at a position.
func (m *mutator) withOperator(node ast.Node, at token.Pos, from token.Token, to string) string {
	text, offset := m.text(node), m.offset(at)-m.span(node).Start
	return text[:offset] + to + text[offset+len(from.String()):]
}

func (m *mutator) binary(e *ast.BinaryExpr, parent ast.Node) {
	if m.typed.isConstant(e) {
		return
	}
	// Only one of the two copies is evaluated, so side effects happen once.
	const either = "(# != 0 && ($) || # == 0 && ("
	for _, swap := range source.Swaps(e.Op.String()) {
		replacement, before, after := m.withOperator(e, e.OpPos, e.Op, swap.With), either, "))"
		switch left, _ := e.X.(*ast.BinaryExpr); {
		case e.Op == token.LOR && left != nil && left.Op == token.LOR:
			// && binds tighter, so a || b || c must keep its left half together.
			replacement = "(" + m.text(e.X) + ") && " + m.text(e.Y)
		case swap.Kind == source.ComparisonNegated:
			before = "((# != 0) != ("
		case swap.Kind == source.ComparisonMoved && clamps(e, parent):
			continue
		case swap.Kind == source.ArithmeticSwapped:
			kind := m.typed.spell(e, m.file)
			if kind == "" || !m.changesArithmetic(swap, e, e.Y) {
				continue
			}
			before, after = "func() "+kind+" { if # != 0 { return $ }; return ", " }()"
		}
		added := m.add(swap.Kind, e, replacement, before, after)
		added.Left, added.Right = m.text(e.X), m.text(e.Y)
	}
}

// clauses takes each operand of && or || out in turn, but not in a loop's condition, which might then never end.
func (m *mutator) clauses(e *ast.BinaryExpr, around []ast.Node) {
	clause, joins := source.ClauseOf(e.Op.String())
	steers := func(node ast.Node) bool {
		loop, ok := node.(*ast.ForStmt)
		return ok && loop.Cond != nil && loop.Cond.Pos() <= e.Pos() && e.End() <= loop.Cond.End()
	}
	if !joins || m.typed.isConstant(e) || slices.ContainsFunc(around, steers) {
		return
	}
	before := map[token.Token]string{token.LAND: "(# != 0 || (", token.LOR: "(# == 0 && ("}[e.Op]
	for _, operand := range []ast.Expr{ast.Unparen(e.X), ast.Unparen(e.Y)} {
		if chain, _ := operand.(*ast.BinaryExpr); (chain == nil || chain.Op != e.Op) && !m.typed.isConstant(operand) {
			m.add(clause.Kind, operand, clause.With, before, "))")
		}
	}
}

// changesArithmetic rules out text, and operands with which the other operator is the same or does not compile.
func (m *mutator) changesArithmetic(swap source.Swap, result, operand ast.Expr) bool {
	neutral := "1"
	if swap.With[0] == '+' || swap.With[0] == '-' {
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
		if swap := source.Swaps(s.Tok.String())[0]; !countsLoop(s.X, around) {
			m.add(swap.Kind, s, m.withOperator(s, s.TokPos, s.Tok, swap.With), either, " }")
		}
	case *ast.AssignStmt:
		for _, swap := range source.Swaps(s.Tok.String()) {
			if m.changesArithmetic(swap, s.Lhs[0], s.Rhs[0]) && !countsLoop(s.Lhs[0], around) {
				m.add(swap.Kind, s, m.withOperator(s, s.TokPos, s.Tok, swap.With), either, " }")
			}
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
