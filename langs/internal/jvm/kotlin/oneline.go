package kotlin

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/syntax"
)

// bareCode returns a file with blanks for its comments, and underscores for its literals.
func bareCode(content []byte) []byte {
	tokens := lexer{text: content, masked: bytes.Clone(content), code: bytes.Clone(content)}
	return tokens.run()
}

var (
	// awaitsMore matches the end of a line that cannot end a statement, and closes the start of one that cannot start one.
	awaitsMore = regexp.MustCompile(`([({\[,;=.:&|*/%]|[^+]\+|[^-]-|->|\s[<>]|\b(else|try|finally|do))$`)
	closes     = regexp.MustCompile(`^([)}\]]|(else|catch|finally)\b)`)
	elseEntry  = regexp.MustCompile(`^else\s*->`)
)

// oneLine writes a span of a body with semicolons for the line breaks that end statements, and a label on the returns
// at some offsets. It gives up unless the text itself bears out what the grammar made of each line break.
func oneLine(content []byte, body *syntax.Node, span source.Span, labelled map[int]string) (text string, ok bool) {
	ends, starts, comments, ok := layout(body)
	code := bareCode(content[:span.End])
	var flat strings.Builder
	var open []byte
	last := span.Start // the end of the last token
	for at := span.Start; at < span.End && ok; {
		next := at
		for next < span.End && (content[next] <= ' ' || comments[next] > 0) {
			next = max(next+1, comments[next])
		}
		if next == at || code[at] == '_' {
			open = nest(open, code[at])
			flat.WriteString(labelled[at])
			flat.WriteByte(content[at])
			at, last = at+1, at+1
			continue
		}
		above, below := code[max(span.Start, last-8):last], code[next:]
		switch {
		case !bytes.Contains(content[at:next], []byte("\n")), len(above) == 0, len(below) == 0:
		case ends[last] != "" && starts[next] && (elseEntry.Match(below) || !goesOn.Match(below) && !closes.Match(below) && below[0] != '{'):
			flat.WriteString(ends[last])
		default:
			inBrackets := len(open) > 0 && open[len(open)-1] != '{'
			ok = ends[last] == "" || !starts[next]
			ok = ok && (inBrackets || awaitsMore.Match(above) || goesOn.Match(below) || closes.Match(below) || starts[next] && code[last-1] == ')')
		}
		flat.WriteByte(' ')
		at = next
	}
	return flat.String() + labelled[span.End], ok
}

func nest(open []byte, c byte) []byte {
	switch {
	case c == '(' || c == '[' || c == '{':
		return append(open, c)
	case (c == ')' || c == ']' || c == '}') && len(open) > 0:
		return open[:len(open)-1]
	}
	return open
}

// layout finds where statements end and with what, where they and branches start, and the end of each comment by its start.
func layout(body *syntax.Node) (ends map[int]string, starts map[int]bool, comments map[int]int, ok bool) {
	ends, starts, comments, ok = map[int]string{}, map[int]bool{}, map[int]int{}, true
	body.Walk(func(n *syntax.Node) bool {
		switch {
		case n.IsComment():
			comments[n.Span.Start] = n.Span.End
		case n.Is("string_literal") && n.Line != n.EndLine, n.Is("getter", "setter") && n.Parent.Is("class_body"):
			ok = false
		case n.Is("control_structure_body"):
			starts[n.Span.Start] = true
		case n.Is("when_entry"), n.Named && n.Parent.Is("statements", "class_body"):
			starts[n.Span.Start] = true
			if n.Is("function_declaration") && n.Parent.Is("statements") {
				ends[lastToken(n)] = "; ; ;" // the compiler counts up to two as part of the function
			} else if !n.Is("label", "annotation") {
				ends[lastToken(n)] = cmp.Or(ends[lastToken(n)], ";")
			}
		}
		return !n.Is("string_literal")
	})
	return ends, starts, comments, ok
}

// lastToken returns the end of a node, less the comments and space that the grammar counts to it.
func lastToken(n *syntax.Node) int {
	for i := len(n.Children) - 1; i >= 0 && !n.Is("string_literal"); i-- {
		child := n.Children[i]
		if hidden := strings.TrimSpace(n.Text()[child.Span.End-n.Span.Start:]); i == len(n.Children)-1 && hidden != "" {
			break
		}
		if !child.IsComment() {
			return lastToken(child)
		}
	}
	return n.Span.Start + len(strings.TrimRight(n.Text(), " \t\r\n"))
}
