package javascript

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"strings"
)

// digest hashes code without its layout, its style of quotes, its semicolons or its trailing commas.
func digest(nodes ...*node) string {
	hash := sha256.New()
	for _, n := range nodes {
		writeShape(hash, n)
	}
	return hex.EncodeToString(hash.Sum(nil)[:12])
}

func writeShape(w io.Writer, n *node) {
	if n == nil || n.IsComment() {
		return
	}
	if text, ok := normalText(n); ok {
		if text != "" {
			_, _ = io.WriteString(w, text+"\x00")
		}
		return
	}
	if onlyWrapsLines(n) {
		writeShape(w, n.Kid(0))
		return
	}
	_, _ = io.WriteString(w, "\x01")
	var last *node
	for _, child := range n.Children {
		isHole := n.Is("array", "array_pattern") && last.Is(",", "[")
		if !child.Is(",") || isHole {
			writeShape(w, child)
		}
		if !child.IsComment() {
			last = child
		}
	}
	_, _ = io.WriteString(w, "\x02")
}

// onlyWrapsLines reports whether a node is the parentheses that a formatter adds when it breaks a long expression.
func onlyWrapsLines(n *node) bool {
	return n.Is("parenthesized_expression") && len(n.Kids()) == 1 && (n.Kid(0).Is("jsx_element", "jsx_self_closing_element") ||
		n.Parent.Is("return_statement", "throw_statement", "arrow_function", "variable_declarator"))
}

// normalText returns the text that stands for a whole node, if it has one.
func normalText(n *node) (string, bool) {
	switch {
	case n.Is(";", "empty_statement") && !n.Parent.Is("for_statement"):
		return "", true
	case n.Field == "parameter" && n.Parent.Is("arrow_function"):
		return "(" + n.Text(), true
	case n.Is("formal_parameters") && len(n.Kids()) == 1 && identifierPattern().MatchString(n.Kid(0).Text()):
		return "(" + n.Kid(0).Text(), true
	case n.Field == "key" && n.Is("property_identifier"), n.Named && n.Is("string"):
		return `"` + unquote(n), true
	case n.Is("jsx_text"):
		return strings.Join(strings.Fields(n.Text()), " "), true
	case n.Is("jsx_expression") && len(n.Kids()) == 0:
		return "", true
	case n.Is("template_string"):
		var text strings.Builder
		for _, part := range templateParts(n) {
			text.WriteString("`" + part.text + digest(part.expression))
		}
		return text.String(), true
	}
	if len(n.Children) > 0 {
		return "", false
	}
	return n.Text(), true
}
