package syntax

import (
	"bytes"
	"math"
	"strings"

	"gutcheck/internal/source"
)

// FirstCodeLine returns the line at which the comments that open a file end.
func (n *Node) FirstCodeLine() int {
	for _, kid := range n.Kids() {
		if !kid.Is("hash_bang_line", "shebang", "shebang_line") {
			return kid.Line
		}
	}
	return math.MaxInt
}

// Comments lists the comments under a node.
func Comments(root *Node) []source.Comment {
	var comments []source.Comment
	root.Walk(func(n *Node) bool {
		if !n.IsComment() {
			return true
		}
		lineStart := bytes.LastIndexByte(n.content[:n.Span.Start], '\n') + 1
		text := strings.TrimRight(n.Text(), "\r\n") // some grammars include the line's end
		comments = append(comments, source.Comment{
			Line: n.Line, EndLine: n.Line + strings.Count(text, "\n"),
			Text:     strings.TrimSpace(strings.TrimLeft(strings.TrimSuffix(text, "*/"), "/*#!")),
			Trailing: len(bytes.TrimSpace(n.content[lineStart:n.Span.Start])) > 0,
		})
		return false
	})
	return comments
}
