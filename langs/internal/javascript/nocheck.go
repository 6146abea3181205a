package javascript

import (
	"bytes"
	"path"
	"strings"

	"gutcheck/internal/source"
)

// stopTypeChecks keeps tsc and ts-jest from reporting on the file, since guards and switches are not written to
// pass them. The comment that does so needs a line of its own, so the first line break that means nothing goes.
func (w *rewriter) stopTypeChecks() {
	if isComponent(w.path) {
		return
	}
	for _, n := range w.root.Children {
		if i := strings.Index(n.Text(), "@ts-check"); n.IsComment() && i >= 0 {
			w.edits.Insert(n.Span.Start+i+len("@ts-"), "no")
			return
		}
	}
	if !isTypeScript(w.path) && !checksJavaScript(w.tree, path.Dir(w.path)) {
		return
	}
	start := len(w.content) - len(bytes.TrimPrefix(w.content, byteOrderMark))
	if bytes.HasPrefix(w.content[start:], []byte("#!")) {
		start = bytes.IndexByte(w.content, '\n') + 1
	}
	// Jest and others read their settings from a block comment only if it comes first.
	if first := w.firstToken(start); first.IsComment() && strings.HasPrefix(first.Text(), "/*") {
		start = first.Span.End
		if rest, _, _ := bytes.Cut(w.content[start:], []byte("\n")); len(bytes.TrimSpace(rest)) == 0 {
			w.edits.Insert(start, " // @ts-nocheck")
			return
		}
	}
	w.edits.Insert(start, "// @ts-nocheck\n")
	if idle, found := w.idleLineBreak(start); found {
		w.edits.Replace(idle, " ")
	}
}

func (w *rewriter) firstToken(start int) *node {
	for _, n := range w.root.Children {
		if n.Span.Start >= start {
			return n
		}
	}
	return nil
}

// idleLineBreak finds the first line break between two tokens that neither ends a statement nor a comment.
func (w *rewriter) idleLineBreak(start int) (idle source.Span, found bool) {
	var last *node
	consider := func(end int) {
		gap := w.content[last.Span.End:end]
		at := bytes.LastIndexByte(gap, '\n')
		isSpare := last.Is(";", "{", ",", "(") || bytes.Count(gap, []byte("\n")) > 1
		if at >= 0 && isSpare && last.Span.End >= start {
			idle, found = source.Span{Start: last.Span.End + at, End: last.Span.End + at + 1}, true
			if at > 0 && gap[at-1] == '\r' {
				idle.Start--
			}
		}
	}
	w.root.Walk(func(n *node) bool {
		isToken := len(n.Children) == 0 || n.Is("string", "template_string", "jsx_element")
		if found || !isToken {
			return !found
		}
		if last != nil && last.Span.End <= n.Span.Start {
			consider(n.Span.Start)
		}
		if n.Span.End > n.Span.Start {
			last = n
		}
		return false
	})
	if !found && last != nil {
		consider(len(w.content))
	}
	return idle, found
}
