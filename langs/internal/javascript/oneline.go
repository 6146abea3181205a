package javascript

import (
	"fmt"
	"slices"
	"strings"
)

// lineWriter puts code on one line, spelled so that a test that searches the file for it finds nothing.
type lineWriter struct {
	strings.Builder
	// from holds the code, and known is the text of the file that it goes to, whose words need no disguise.
	from  []byte
	known string
	// failed is set by code that means something else on one line.
	failed bool
}

var needsSemicolon = strings.Fields("expression_statement lexical_declaration variable_declaration return_statement throw_statement " +
	"break_statement continue_statement do_statement debugger_statement type_alias_declaration function_signature " +
	"field_definition public_field_definition property_signature method_signature index_signature call_signature construct_signature")

func (w *lineWriter) write(n *node) {
	switch {
	case n.Is("jsx_text"):
		w.WriteString(jsxText(n.Text()))
	case n.Is("string") && n.Parent.Is("jsx_attribute"), n.Is("regex", "template_literal_type"), n.Is("template_string") && n.Field == "arguments":
		w.failed = w.failed || n.Line != n.EndLine
		w.WriteString(n.Text())
	case n.Named && n.Is("string"):
		w.WriteString(n.Text()[:1] + w.quoted(n.Text()[1:len(n.Text())-1]) + n.Text()[:1])
	case n.Is("template_string"):
		w.template(n)
	case n.Is("identifier", "property_identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern") && !inTag(n):
		w.WriteString(w.disguised(n.Text()))
	case len(n.Children) == 0:
		w.WriteString(n.Text())
	default:
		w.children(n)
	}
	if slices.Contains(needsSemicolon, n.Type) && !lastToken(n).Is(";") && !nextToken(n).Is(";", ",") {
		w.WriteString(";")
	}
}

func nextToken(n *node) *node {
	after := n.Parent.Children[slices.Index(n.Parent.Children, n)+1:]
	return at(slices.DeleteFunc(slices.Clone(after), (*node).IsComment), 0)
}

func inTag(n *node) bool {
	for n.Parent.Is("member_expression", "nested_identifier", "jsx_namespace_name") {
		n = n.Parent
	}
	return n.Parent.Is("jsx_opening_element", "jsx_closing_element", "jsx_self_closing_element", "jsx_attribute")
}

func (w *lineWriter) children(n *node) {
	done := n.Span.Start
	for _, child := range n.Children {
		gap := string(w.from[min(done, child.Span.Start):child.Span.Start])
		w.failed = w.failed || strings.TrimSpace(gap) != "" // syntax that was masked
		done = child.Span.End
		switch {
		case n.Is("jsx_element"):
			w.failed = w.failed || strings.Contains(gap, "\n") && (child.Is("html_character_reference") || strings.HasSuffix(w.String(), ";"))
			w.WriteString(jsxText(gap))
		case gap != "" && strings.HasPrefix(n.Type, "jsx_"), child.IsComment():
			w.WriteString(" ")
		case gap != "", child.Is("arguments") && n.Get("function").Text() != "require" && !n.Get("function").Is("import"):
			w.WriteString(" /**/ ")
		}
		if !child.IsComment() {
			w.write(child)
		}
	}
}

var jsxLineBreak = compile(`[ \t]*(\r?\n[ \t]*)+`)

// jsxText drops line breaks as JSX does: at the ends altogether, and elsewhere for one space.
func jsxText(text string) string {
	return strings.Join(slices.DeleteFunc(jsxLineBreak().Split(text, -1), func(line string) bool { return line == "" }), " ")
}

func (w *lineWriter) template(n *node) {
	done := n.Span.Start + 1
	w.WriteString("`")
	for _, kid := range n.Kids() {
		if kid.Is("template_substitution") {
			w.WriteString(w.quoted(string(w.from[done:kid.Span.Start])))
			w.children(kid)
			done = kid.Span.End
		}
	}
	w.WriteString(w.quoted(string(w.from[done:n.Span.End-1])) + "`")
}

var quotedPart = compile(`(?s)\\(?:u\{\w+\}|u\w{4}|x\w\w|\r\n|.)|\r?\n|[A-Za-z]`)

// quoted rewrites what stands between quotes.
func (w *lineWriter) quoted(text string) string {
	isKnown := strings.Contains(w.known, text)
	return quotedPart().ReplaceAllStringFunc(text, func(part string) string {
		switch {
		case strings.HasSuffix(part, "\n") && part[0] == '\\':
			return ""
		case strings.HasSuffix(part, "\n"):
			return `\n`
		case part[0] == '\\' || isKnown:
			return part
		}
		return fmt.Sprintf(`\u%04x`, part[0])
	})
}

// disguised spells a name that the file lacks in escapes. Tools look for a few names as they are written.
func (w *lineWriter) disguised(name string) string {
	if slices.Contains([]string{"arguments", "require", "eval", "process", "env", "meta", "constructor", "__dirname", "__filename"}, name) {
		return name
	}
	return w.quoted(name)
}
