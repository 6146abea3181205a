// Package blocks splits functions into the code that runs as one, for any language that fills in a Grammar.
package blocks

import (
	"cmp"
	"iter"
	"slices"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/syntax"
)

// Grammar tells a language's nodes apart.
type Grammar struct {
	// IsFunction holds for a function, a lambda or any other code that runs later. Blocks stand only inside them.
	IsFunction func(*syntax.Node) bool
	// Body says whether a node is the body of a function, branch, loop, case or handler, and gives its statements.
	// A body without brackets is its own only statement, even if it is an expression.
	Body func(*syntax.Node) (statements []*syntax.Node, isBody bool)
	// IsIdle holds for a statement that needs no test to run it, such as a docstring or the declaration of a type.
	IsIdle func(*syntax.Node) bool
	// Interrupts holds for a node that may keep the next statement from running, such as a return or a yield.
	// A statement with a body of its own always may.
	Interrupts func(*syntax.Node) bool
	// IsHandler holds for a body that only a caught error leads to.
	IsHandler func(*syntax.Node) bool
}

// Found is a block and its place.
type Found struct {
	source.Block
	// First is the statement of Body that the block starts with. It is nil in a handler that does nothing.
	Body, First *syntax.Node
}

// Find lists the blocks of a file in source order, less those of functions that did not parse.
func (g Grammar) Find(root *syntax.Node) []Found {
	var found []Found
	var visit func(n *syntax.Node, inFunction bool)
	visit = func(n *syntax.Node, inFunction bool) {
		if g.IsFunction(n) {
			inFunction = !n.Damaged
		}
		if inFunction {
			if statements, isBody := g.Body(n); isBody {
				found = append(found, g.split(n, statements)...)
			}
		}
		for _, child := range n.Children {
			visit(child, inFunction)
		}
	}
	visit(root, false)
	slices.SortStableFunc(found, func(a, b Found) int { return cmp.Compare(a.Spans[0].Start, b.Spans[0].Start) })
	return found
}

func (g Grammar) split(body *syntax.Node, statements []*syntax.Node) []Found {
	var found []Found
	isOpen := false
	for _, statement := range statements {
		if g.IsIdle(statement) {
			continue
		}
		head, goesOn := g.head(statement)
		if !isOpen && head.End > head.Start {
			found, isOpen = append(found, Found{Body: body, First: statement}), true
		}
		if head.End > head.Start {
			found[len(found)-1].Spans = append(found[len(found)-1].Spans, head)
		}
		isOpen = isOpen && goesOn
	}
	if g.IsHandler(body) {
		if len(found) == 0 {
			found = []Found{{Block: source.Block{Spans: []source.Span{{Start: body.Span.Start, End: body.Span.Start + 1}}}, Body: body}}
		}
		found[0].Handler = true
	}
	return found
}

// head returns a statement up to its first body, and whether the next statement is sure to follow.
func (g Grammar) head(statement *syntax.Node) (head source.Span, goesOn bool) {
	head, goesOn = source.Span{Start: statement.Span.Start, End: statement.Span.Start}, true
	isCompound := false
	statement.Walk(func(n *syntax.Node) bool {
		if isCompound || n.IsComment() {
			return false
		}
		// A statement that is a body is either its own only statement, or bare brackets.
		if inner, isBody := g.Body(n); isBody && (n != statement || !slices.Contains(inner, n)) {
			isCompound = true
			return false
		}
		goesOn = goesOn && !g.Interrupts(n)
		if len(n.Children) == 0 || g.IsFunction(n) {
			head.End = n.Span.End
			return false
		}
		return true
	})
	if !isCompound {
		head = statement.Span
	}
	return head, goesOn && !isCompound
}

// Plain drops the places.
func Plain(found []Found) []source.Block {
	plain := make([]source.Block, len(found))
	for i, each := range found {
		plain[i] = each.Block
	}
	return plain
}

// Marked pairs the id of each mark with its block, and refuses a mark that has none.
func (g Grammar) Marked(root *syntax.Node, marks []source.Mark, refused map[int]string) iter.Seq2[int, Found] {
	return func(yield func(int, Found) bool) {
		if len(marks) == 0 {
			return
		}
		byStart := map[source.Span]Found{}
		for _, each := range g.Find(root) {
			byStart[each.Spans[0]] = each
		}
		for _, mark := range marks {
			found, ok := byStart[mark.Block.Spans[0]]
			if !ok {
				refused[mark.ID] = "its block could not be found"
			} else if !yield(mark.ID, found) {
				return
			}
		}
	}
}
