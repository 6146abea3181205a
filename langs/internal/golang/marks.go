package golang

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/blocks"
	"gutcheck/langs/internal/syntax"
)

// Blocks implements source.Marker.
func (Language) Blocks(tree *source.Tree, path string, content []byte) []source.Block {
	o := parse(tree, path, content).blockTree()
	return blocks.Plain(o.grammar().Find(o.root))
}

// blockTree is a file's syntax in the form that package blocks walks.
type blockTree struct {
	*file
	root  *syntax.Node
	nodes map[*syntax.Node]ast.Node
}

func (f *file) blockTree() blockTree {
	o := blockTree{f, &syntax.Node{}, map[*syntax.Node]ast.Node{}}
	if f.damaged {
		return o
	}
	parent := o.root
	ast.Inspect(f.syntax, func(node ast.Node) bool {
		switch node.(type) {
		case nil:
			parent = parent.Parent
		case *ast.CommentGroup:
			return false
		default:
			n := &syntax.Node{Span: f.span(node), Parent: parent}
			o.nodes[n], parent.Children = node, append(parent.Children, n)
			parent = n
		}
		return true
	})
	return o
}

func (o blockTree) grammar() blocks.Grammar {
	return blocks.Grammar{IsFunction: o.isFunction, Body: o.body, IsIdle: o.isIdle, Interrupts: o.interrupts, IsHandler: o.isHandler}
}

func is[Node ast.Node](node ast.Node) bool {
	_, ok := node.(Node)
	return ok
}

func (o blockTree) isFunction(n *syntax.Node) bool {
	return is[*ast.FuncDecl](o.nodes[n]) || is[*ast.FuncLit](o.nodes[n])
}

func (o blockTree) body(n *syntax.Node) ([]*syntax.Node, bool) {
	parent := o.nodes[n.Parent]
	switch node := o.nodes[n].(type) {
	case *ast.BlockStmt:
		return n.Children, !is[*ast.SwitchStmt](parent) && !is[*ast.TypeSwitchStmt](parent) && !is[*ast.SelectStmt](parent)
	case *ast.CaseClause:
		return n.Children[len(n.Children)-len(node.Body):], true
	case *ast.CommClause:
		return n.Children[len(n.Children)-len(node.Body):], true
	case *ast.IfStmt:
		return []*syntax.Node{n}, is[*ast.IfStmt](parent)
	}
	return nil, false
}

func (o blockTree) isIdle(n *syntax.Node) bool {
	if declaration, ok := o.nodes[n].(*ast.DeclStmt); ok {
		return declaration.Decl.(*ast.GenDecl).Tok != token.VAR
	}
	return is[*ast.EmptyStmt](o.nodes[n])
}

// interrupts holds before a label too, since a goto may enter there.
func (o blockTree) interrupts(n *syntax.Node) bool {
	node := o.nodes[n]
	if !is[ast.Stmt](node) {
		return false
	}
	after := n.Parent.Children[slices.Index(n.Parent.Children, n)+1:]
	next := slices.IndexFunc(after, func(sibling *syntax.Node) bool { return !o.isIdle(sibling) })
	return is[*ast.ReturnStmt](node) || is[*ast.BranchStmt](node) || next >= 0 && is[*ast.LabeledStmt](o.nodes[after[next]])
}

func (o blockTree) function(n *syntax.Node) (*ast.FuncType, *ast.BlockStmt) {
	for !o.isFunction(n) {
		n = n.Parent
	}
	if literal, ok := o.nodes[n].(*ast.FuncLit); ok {
		return literal.Type, literal.Body
	}
	decl := o.nodes[n].(*ast.FuncDecl)
	return decl.Type, decl.Body
}

var errorTests = []string{"errors.Is", "errors.As", "os.IsNotExist", "os.IsExist", "os.IsPermission", "os.IsTimeout"}

// isHandler holds for the branch of a recover, and for that of an error which goes no further.
func (o blockTree) isHandler(body *syntax.Node) bool {
	branch, ok := o.nodes[body.Parent].(*ast.IfStmt)
	if !ok || o.nodes[body] != branch.Body {
		return false
	}
	signature, around := o.function(body)
	tested := ""
	switch condition := ast.Unparen(branch.Cond).(type) {
	case *ast.BinaryExpr:
		if condition.Op != token.NEQ || identName(condition.Y) != "nil" {
			return false
		}
		tested = identName(condition.X)
		if isRecover(condition.X) {
			return true
		}
	case *ast.CallExpr:
		if slices.Contains(errorTests, o.libraryName(condition.Fun)) && len(condition.Args) > 0 {
			tested = identName(condition.Args[0])
		}
	}
	for name, value := range assignments(around) {
		if name == tested && isRecover(value) {
			return true
		}
	}
	return errorName.MatchString(tested) && !handsOn(signature, branch.Body)
}

func isRecover(expr ast.Expr) bool {
	call, ok := expr.(*ast.CallExpr)
	return ok && identName(call.Fun) == "recover"
}

func handsOn(signature *ast.FuncType, branch *ast.BlockStmt) bool {
	results := variables(signature.Results)
	givesError := len(results) > 0 && strings.HasSuffix(strings.ToLower(bareName(results[len(results)-1].kind)), "error")
	return slices.ContainsFunc(own[*ast.ReturnStmt](branch), func(s *ast.ReturnStmt) bool {
		return givesError && (len(s.Results) == 0 || identName(s.Results[len(s.Results)-1]) != "nil")
	}) || slices.ContainsFunc(own[*ast.CallExpr](branch), func(call *ast.CallExpr) bool {
		name := strings.ToLower(bareName(call.Fun))
		return strings.HasPrefix(name, "panic") || strings.HasPrefix(name, "fatal") || name == "exit"
	})
}

func (f *file) insertMarks(edits *source.Edits, marks []source.Mark, refused map[int]string) (inserted int) {
	if len(marks) == 0 {
		return 0
	}
	o := f.blockTree()
	for id, block := range o.grammar().Marked(o.root, marks, refused) {
		hit := expand("@.Switch(%d); ", id)
		switch first := block.First; first {
		case nil:
			edits.Insert(block.Body.Span.Start+1, hit)
		case block.Body: // else if
			edits.Wrap(first.Span, "{ "+hit, " }")
		default:
			start, ok := o.entrance(first)
			if !ok {
				refused[id] = "its label is used both by a goto and by a loop"
				continue
			}
			edits.Insert(start, hit)
		}
		inserted++
	}
	return inserted
}

// entrance is where every way into a statement leads: after its label for a goto, and before it for a break or continue.
func (o blockTree) entrance(statement *syntax.Node) (offset int, ok bool) {
	labeled, ok := o.nodes[statement].(*ast.LabeledStmt)
	if !ok {
		return statement.Span.Start, true
	}
	_, body := o.function(statement)
	usedBy := map[bool]bool{}
	for _, jump := range own[*ast.BranchStmt](body) {
		if jump.Label != nil && jump.Label.Name == labeled.Label.Name {
			usedBy[jump.Tok == token.GOTO] = true
		}
	}
	if usedBy[true] {
		return o.offset(labeled.Colon) + 1, !usedBy[false] && !is[*ast.LabeledStmt](labeled.Stmt)
	}
	return statement.Span.Start, !is[*ast.LabeledStmt](labeled.Stmt)
}
