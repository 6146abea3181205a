package golang

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"sync"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/convention"
	"gutcheck/langs/internal/mutate"
)

// mutator holds the line mutants of one file.
type mutator struct {
	*file
	typed   typed
	mutants []mutate.Mutant
	// returns holds the statement of each result that is replaced.
	returns map[ast.Node]*ast.ReturnStmt
}

// Mutations implements source.Mutator.
func (Language) Mutations(tree *source.Tree, name string, content []byte) ([]source.Mutation, error) {
	return mutate.Mutations(mutatorOf(tree, name, content).mutants), nil
}

type mutatorKey struct{ name, content string }

func mutatorOf(tree *source.Tree, name string, content []byte) *mutator {
	return source.Cached(tree, mutatorKey{name, string(content)}, func() *mutator {
		m := &mutator{returns: map[ast.Node]*ast.ReturnStmt{}}
		if m.file, m.typed = typeCheck(tree, name, content); m.damaged || !m.built() {
			return m
		}
		var functions []*mutate.Node
		ast.Inspect(m.syntax, func(node ast.Node) bool {
			if isFunction(node) {
				functions = append(functions, m.view(node, nil))
			}
			return !isFunction(node)
		})
		m.mutants = mutate.List(content, functions, mutate.Dialect{True: "true", False: "false", PrintSwap: m.printSwap})
		return m
	})
}

func isFunction(node ast.Node) bool {
	switch node.(type) {
	case *ast.FuncDecl, *ast.FuncLit:
		return true
	}
	return false
}

func (m *mutator) view(node, parent ast.Node) *mutate.Node {
	n := &mutate.Node{Span: m.span(node), Syntax: node}
	if expr, ok := node.(ast.Expr); ok {
		n.Tested, n.Fixed = isConditionOf(parent, expr), m.typed.isConstant(expr)
		if m.returns[node] != nil {
			n.Others = []string{m.typed.other(expr)}
		}
	}
	m.describe(n, node, parent)
	ast.Inspect(node, func(child ast.Node) bool {
		if child != node && child != nil && n.Form != mutate.Opaque {
			n.Children = append(n.Children, m.view(child, node))
		}
		return child == node
	})
	if n.Callee == "make" && len(n.Children) == 4 {
		n.Children[3].Skip = source.Equivalent // the capacity
	}
	return n
}

func (m *mutator) describe(n *mutate.Node, node, parent ast.Node) {
	operation := func(operator token.Token, at token.Pos) {
		span := source.Span{Start: m.offset(at), End: m.offset(at) + len(operator.String())}
		n.Form, n.Operators = mutate.Operation, []mutate.Operator{{Span: span, Text: operator.String()}}
	}
	switch node := node.(type) {
	case *ast.FuncType, *ast.ArrayType:
		n.Form = mutate.Opaque
	case *ast.GenDecl:
		if node.Tok != token.VAR {
			n.Form = mutate.Opaque
		}
	case *ast.IfStmt:
		n.Form = mutate.Branch
	case *ast.ForStmt:
		n.Form = mutate.Loop
	case *ast.BlockStmt:
		n.Form = mutate.Block
	case *ast.ParenExpr:
		n.Form = mutate.Group
	case *ast.ExprStmt:
		call := callIn(node)
		n.Form, n.Removable = mutate.Block, call != nil && standsAlone(node, parent) && identName(call.Fun) != "panic"
		if n.Removable {
			n.Skip = skippedCalls[m.typed.callee(call)]
		}
	case *ast.CallExpr:
		n.Form, n.Callee = mutate.Call, m.text(node.Fun)
		n.Fails = slices.Contains([]string{"panic", "fmt.Errorf", "errors.New"}, n.Callee)
		if byType := unwrapReceiver.Replace(m.typed.callee(node)); convention.IsLogging(byType) {
			n.Callee = byType
		}
	case *ast.BinaryExpr:
		if n.Form = mutate.Opaque; !n.Fixed {
			operation(node.Op, node.OpPos)
		}
	case *ast.IncDecStmt:
		if standsAlone(node, parent) {
			operation(node.Tok, node.TokPos)
		}
	case *ast.AssignStmt:
		if standsAlone(node, parent) {
			operation(node.Tok, node.TokPos)
		}
	case *ast.Ident:
		if n.Fixed && (node.Name == "true" || node.Name == "false") {
			n.Form, n.Fixed = mutate.Boolean, !canFlip(node, parent)
		}
	case *ast.ReturnStmt:
		if result := m.replacedResult(node); result != nil && m.typed.other(result) != "" && standsAlone(node, parent) {
			m.returns[result] = node
		}
	}
}

var unwrapReceiver = strings.NewReplacer("(*", "", "(", "", ")", "")

// skippedCalls are those of the standard library whose removal changes no result, or stops the program for good.
var skippedCalls = map[string]source.Skip{
	"(*strings.Builder).Grow": source.Equivalent, "(*bytes.Buffer).Grow": source.Equivalent,
	"runtime.Gosched": source.Equivalent, "runtime.KeepAlive": source.Equivalent,
	"(*sync.Mutex).Lock": source.Hangs, "(*sync.Mutex).Unlock": source.Hangs,
	"(*sync.RWMutex).Lock": source.Hangs, "(*sync.RWMutex).Unlock": source.Hangs,
	"(*sync.RWMutex).RLock": source.Hangs, "(*sync.RWMutex).RUnlock": source.Hangs,
	"(sync.Locker).Lock": source.Hangs, "(sync.Locker).Unlock": source.Hangs, "(*sync.WaitGroup).Done": source.Hangs,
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

func canFlip(literal *ast.Ident, parent ast.Node) bool {
	switch parent := parent.(type) {
	case *ast.IfStmt, *ast.ForStmt, *ast.SwitchStmt, *ast.IndexExpr:
		return false
	case *ast.KeyValueExpr:
		return parent.Key != literal
	}
	return true
}

// replacedResult is the error on a path that fails, and otherwise the first value. It may be nil.
func (m *mutator) replacedResult(s *ast.ReturnStmt) ast.Expr {
	if len(s.Results) == 0 {
		return nil
	}
	last := s.Results[len(s.Results)-1]
	_, made := last.(*ast.CallExpr)
	switch {
	case m.typed.isError(last) && (made || isNothing(s.Results[0])):
		return last
	case identName(last) == "false":
		return nil // the values beside a false flag are not meant to be read
	}
	return s.Results[0]
}

func (m *mutator) printSwap(swap *mutate.Mutant) bool {
	operands := swap.Node.Children
	first, last := operands[0].Syntax.(ast.Expr), operands[len(operands)-1].Syntax.(ast.Expr)
	if left, _ := first.(*ast.BinaryExpr); swap.With == "&&" && left != nil && left.Op == token.LOR {
		swap.Replacement = "(" + swap.Left + ") && " + swap.Right // && binds tighter
	}
	if swap.Kind != source.ArithmeticSwapped || len(operands) == 1 {
		return true
	}
	if swap.With[0] == '/' && m.typed.constant(last) == "0" {
		return false
	}
	if result, ok := swap.Node.Syntax.(ast.Expr); ok {
		return m.typed.is(result, types.IsNumeric) && m.typed.spell(result, m.file) != ""
	}
	return m.typed.is(first, types.IsNumeric)
}

func (f *file) insertSwitches(edits *source.Edits, switches []source.Switch, refused map[int]string) (inserted int) {
	mutator := sync.OnceValue(func() *mutator { return mutatorOf(f.tree, f.path, f.content) })
	for wanted, found := range mutate.Switches(switches, func() []mutate.Mutant { return mutator().mutants }, refused) {
		around, before, after := mutator().switchOf(found)
		on := expand("@.Switch(%d)", wanted.ID)
		edits.Wrap(around, strings.ReplaceAll(before, switchMark, on), after)
		if wanted.InfectionCheck != 0 {
			before, after := found.InfectionCheck(expand("@.Switch(%d) != 0", wanted.InfectionCheck))
			edits.Wrap(around, before, after)
		}
		inserted++
	}
	return inserted
}

// switchMark stands for a call that returns 1 when the mutant is on. It cannot be in Go source, even in a string.
const switchMark = "\x00"

// switchOf returns the text that goes around a span to switch a mutant on. Only one of the original and its mutated
// copy is evaluated, so side effects happen once.
func (m *mutator) switchOf(found mutate.Mutant) (around source.Span, before, after string) {
	const on, off = switchMark + " != 0", switchMark + " == 0"
	expr, isExpr := found.Node.Syntax.(ast.Expr)
	switch mutated := oneLine(found.Replacement); {
	case found.Kind == source.ReturnReplaced:
		whole := m.span(m.returns[expr])
		mutated = string(m.content[whole.Start:found.Span.Start]) + mutated + string(m.content[found.Span.End:whole.End])
		return whole, "if " + on + " { " + oneLine(mutated) + " }; ", ""
	case found.Kind == source.CallRemoved:
		return found.Span, "if " + off + " { ", " }"
	case !isExpr:
		return found.Span, "if " + on + " { " + mutated + " } else { ", " }"
	case found.With == "true":
		return found.Span, "(" + on + " || (", "))"
	case found.With == "false":
		return found.Span, "(" + off + " && (", "))"
	case found.Kind == source.ComparisonNegated:
		return found.Span, "((" + on + ") != (", "))"
	case found.Kind == source.ArithmeticSwapped:
		return found.Span, "func() " + m.typed.spell(expr, m.file) + " { if " + on + " { return " + mutated + " }; return ", " }()"
	default:
		return found.Span, "(" + on + " && (" + mutated + ") || " + off + " && (", "))"
	}
}
