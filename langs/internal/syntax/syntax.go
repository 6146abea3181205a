// Package syntax wraps tree-sitter for the languages that use it.
package syntax

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	sitter "github.com/smacker/go-tree-sitter"

	"gutcheck/internal/source"
)

// MaxDepth is the deepest nesting that Parse accepts, far above what people write, so that walks cannot
// exhaust the stack.
const MaxDepth = 5000

// patience is the time that the parser gets for each MiB begun, of which real code needs under a second. Ambiguous or
// broken text can take it minutes.
const patience = 10 * time.Second

// Node is a syntax node, copied out of the parser so that walking it costs no cgo calls.
// The methods that look something up accept a nil Node, so they can be chained.
type Node struct {
	Type          string
	Field         string // its field name in Parent, if any
	Named         bool
	Missing       bool // made up by the parser to recover from an error
	Damaged       bool // is or holds an error or a missing node
	Span          source.Span
	Line, EndLine int // from 1
	Column        int // from 0, in bytes
	Parent        *Node
	Children      []*Node
	content       []byte
}

// Parse parses content with a grammar. Syntax errors give Damaged nodes, not an error.
func Parse(grammar *sitter.Language, content []byte) (*Node, error) {
	return ParseMasked(grammar, content, content)
}

// ParseMasked parses masked, a copy of content of the same length in which syntax that the grammar does not know
// was blanked out. The nodes' text comes from content.
func ParseMasked(grammar *sitter.Language, content, masked []byte) (*Node, error) {
	return parseWithin(patience+patience*time.Duration(len(masked)>>20), grammar, content, masked)
}

// parseWithin leaves the parser behind at the limit, since it does not look at its own clock in its slowest steps.
func parseWithin(limit time.Duration, grammar *sitter.Language, content, masked []byte) (*Node, error) {
	type parsed struct {
		root *Node
		err  error
	}
	done := make(chan parsed, 1)
	go func() {
		root, err := parse(limit, grammar, content, masked)
		done <- parsed{root, err}
	}()
	select {
	case result := <-done:
		return result.root, result.err
	case <-time.After(limit):
		return nil, tooSlow(limit)
	}
}

func tooSlow(limit time.Duration) error {
	return fmt.Errorf("the parser made no sense of it in %s", limit)
}

func parse(limit time.Duration, grammar *sitter.Language, content, masked []byte) (*Node, error) {
	parser := sitter.NewParser()
	defer parser.Close()
	parser.SetLanguage(grammar)
	parser.SetOperationLimit(int(limit.Microseconds()))
	tree, err := parser.ParseCtx(context.Background(), nil, masked)
	if err != nil {
		return nil, tooSlow(limit)
	}
	defer tree.Close()
	cursor := sitter.NewTreeCursor(tree.RootNode())
	defer cursor.Close()
	return copyNode(cursor, content, nil, 0)
}

func copyNode(cursor *sitter.TreeCursor, content []byte, parent *Node, depth int) (*Node, error) {
	if depth > MaxDepth {
		return nil, fmt.Errorf("the code nests more than %d deep", MaxDepth)
	}
	from := cursor.CurrentNode()
	start := from.StartPoint()
	node := &Node{
		Type: from.Type(), Field: cursor.CurrentFieldName(), Named: from.IsNamed(),
		Span: source.Span{Start: int(from.StartByte()), End: int(from.EndByte())},
		Line: int(start.Row) + 1, EndLine: int(from.EndPoint().Row) + 1, Column: int(start.Column),
		Parent: parent, content: content,
	}
	if parent == nil || parent.Damaged {
		node.Missing = from.IsMissing()
		node.Damaged = node.Missing || node.Type == "ERROR" || from.HasError()
	}
	if !cursor.GoToFirstChild() {
		return node, nil
	}
	for more := true; more; more = cursor.GoToNextSibling() {
		child, err := copyNode(cursor, content, node, depth+1)
		if err != nil {
			return nil, err
		}
		node.Children = append(node.Children, child)
	}
	cursor.GoToParent()
	return node, nil
}

// Text returns the node's source.
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	return string(n.content[n.Span.Start:n.Span.End])
}

// Is reports whether the node has one of the types.
func (n *Node) Is(types ...string) bool { return n != nil && slices.Contains(types, n.Type) }

// IsComment reports whether the node is a comment, in any grammar.
func (n *Node) IsComment() bool {
	return n.Is("comment", "line_comment", "block_comment", "multiline_comment", "html_comment")
}

// Get returns the first child in a field.
func (n *Node) Get(field string) *Node {
	return n.first(func(child *Node) bool { return child.Field == field })
}

// Child returns the first child of one of the types.
func (n *Node) Child(types ...string) *Node {
	return n.first(func(child *Node) bool { return child.Is(types...) })
}

func (n *Node) first(wanted func(*Node) bool) *Node {
	if n != nil {
		if i := slices.IndexFunc(n.Children, wanted); i >= 0 {
			return n.Children[i]
		}
	}
	return nil
}

// Kids returns the named children, comments aside.
func (n *Node) Kids() []*Node {
	if n == nil {
		return nil
	}
	var kids []*Node
	for _, child := range n.Children {
		if child.Named && !child.IsComment() {
			kids = append(kids, child)
		}
	}
	return kids
}

// Kid returns one of Kids, or nil. A negative index counts from the end.
func (n *Node) Kid(index int) *Node {
	kids := n.Kids()
	if index < 0 {
		index += len(kids)
	}
	if index < 0 || index >= len(kids) {
		return nil
	}
	return kids[index]
}

// Ancestor returns the nearest enclosing node of one of the types.
func (n *Node) Ancestor(types ...string) *Node {
	for n != nil {
		if n = n.Parent; n.Is(types...) {
			return n
		}
	}
	return nil
}

// InConditionOf reports whether the node is, or is part of, the condition of a node of one of the types.
func (n *Node) InConditionOf(types ...string) bool {
	return n != nil && (n.Field == "condition" && n.Parent.Is(types...) || n.Parent.InConditionOf(types...))
}

// Walk calls visit on the node and, where visit returns true, on what is below it, in source order.
func (n *Node) Walk(visit func(*Node) bool) {
	if n == nil || !visit(n) {
		return
	}
	for _, child := range n.Children {
		child.Walk(visit)
	}
}

// Own lists the nodes of the wanted types at or below the node, without entering those of the nested types.
func (n *Node) Own(wanted []string, nested ...string) []*Node {
	var found []*Node
	n.Walk(func(part *Node) bool {
		if part.Named && part.Is(wanted...) {
			found = append(found, part)
		}
		return !part.Is(nested...)
	})
	return found
}

// Has reports whether the node or one below it fits.
func (n *Node) Has(fits func(*Node) bool) bool {
	return n != nil && (fits(n) || slices.ContainsFunc(n.Children, func(child *Node) bool { return child.Has(fits) }))
}

// Digest hashes the shape and tokens of nodes, without comments or layout. Where rewrite is given and returns
// ok, its text stands for that node: "" drops a docstring or a trailing comma, and a string can lose its quotes.
func Digest(rewrite func(*Node) (text string, ok bool), nodes ...*Node) string {
	hash := sha256.New()
	var write func(*Node)
	write = func(n *Node) {
		if n == nil || n.IsComment() {
			return
		}
		text, ok := "", false
		if rewrite != nil {
			text, ok = rewrite(n)
		}
		if !ok && len(n.Children) > 0 {
			hash.Write([]byte{1})
			for _, child := range n.Children {
				write(child)
			}
			hash.Write([]byte{2})
			return
		}
		if !ok {
			text = n.Text()
		}
		if text != "" {
			hash.Write(append([]byte(text), 0))
		}
	}
	for _, node := range nodes {
		write(node)
	}
	return hex.EncodeToString(hash.Sum(nil)[:12])
}
