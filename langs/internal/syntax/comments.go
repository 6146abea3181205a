package syntax

import (
	"bytes"
	"strings"

	"gutcheck/internal/source"
)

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
