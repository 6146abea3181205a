package kotlin

import (
	"slices"
	"strings"

	"gutcheck/langs/internal/syntax"
)

// joinLoops gives a loop the body that starts on the next line, which the grammar takes for the next statement.
func joinLoops(statements *syntax.Node) {
	kids := statements.Kids()
	for i := len(kids) - 2; i >= 0; i-- {
		loop, next := kids[i], kids[i+1]
		for len(loop.Children) > 0 && !lacksBody(loop) && last(loop).Named && !last(loop).IsComment() {
			loop = last(loop)
		}
		between := statements.Text()[kids[i].Span.End-statements.Span.Start : next.Span.Start-statements.Span.Start]
		if !lacksBody(loop) || strings.HasPrefix(strings.TrimSpace(between), ";") {
			continue
		}
		from, to := slices.Index(statements.Children, kids[i])+1, slices.Index(statements.Children, next)+1
		loop.Children = append(append(loop.Children, statements.Children[from:to-1]...), asBody(next, loop))
		statements.Children = slices.Delete(statements.Children, from, to)
		for outer := loop; outer != statements; outer = outer.Parent {
			outer.Span.End, outer.EndLine = next.Span.End, next.EndLine
		}
	}
}

func lacksBody(n *syntax.Node) bool {
	return n.Is("for_statement", "while_statement") && n.Child("control_structure_body", ";") == nil
}

// asBody makes a body of a statement. One in braces was read as a lambda.
func asBody(statement, loop *syntax.Node) *syntax.Node {
	body := *statement
	body.Type, body.Parent = "control_structure_body", loop
	if !statement.Is("lambda_literal") {
		body.Children = []*syntax.Node{statement}
	}
	for _, child := range body.Children {
		child.Parent = &body
	}
	return &body
}
