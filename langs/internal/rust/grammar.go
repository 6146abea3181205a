package rust

import (
	"bytes"
	"regexp"
	"strings"

	grammar "github.com/smacker/go-tree-sitter/rust"

	"gutcheck/langs/internal/syntax"
)

type node = syntax.Node

// newerSyntax matches what the grammar does not know. Blanking the groups leaves older syntax of the same shape.
var newerSyntax = []*regexp.Regexp{
	regexp.MustCompile(`\b(unsafe)\s+extern\s*(?:"[\w-]*"\s*)?\{`),
	regexp.MustCompile(`\b(safe)\s+(?:fn|static)\b`),
	regexp.MustCompile(`\b(unsafe)\s+static\b`),
	regexp.MustCompile(`#\[\s*(unsafe\s*\()[^\]]*(\))\s*\]`),
	regexp.MustCompile(`&(raw\s+(?:const|mut))\b`),
	regexp.MustCompile(`(\+\s*use\s*<[^>]*>)`),
	regexp.MustCompile(`\bimpl\s+(use\s*<[^>]*>\s*\+)`),
	regexp.MustCompile(`\b(async)\s*(?:move\s*)?\|`),
	regexp.MustCompile(`[^\w"\\](c)r?#*"`),
	regexp.MustCompile(`(?m)(?:^|[,{|])\s*(\.\.=?)\s*-?\w+\s*=>`),
	regexp.MustCompile(`\b(dyn\s+)?(?:Fn|FnMut|FnOnce)\([^()]*\)\s*(->\s*!)`),
}

// parse reads a file. Where newer syntax or a macro hides its items, it tries again with those blanked out.
func parse(content []byte) (*node, error) {
	masked := bytes.Clone(content)
	root, err := syntax.Parse(grammar.GetLanguage(), content)
	if err == nil && root.Damaged {
		for _, pattern := range newerSyntax {
			syntax.BlankGroups(masked, content, pattern, ' ')
		}
		root, err = syntax.ParseMasked(grammar.GetLanguage(), content, masked)
	}
	if err == nil && unwrapItemMacros(root, masked) {
		return syntax.ParseMasked(grammar.GetLanguage(), content, masked)
	}
	return root, err
}

// unwrapItemMacros blanks the wrappers of macros such as cfg_if! that hold plain items, and reports whether it did.
func unwrapItemMacros(root *node, masked []byte) (changed bool) {
	root.Walk(func(n *node) bool {
		if !n.Is("macro_invocation") {
			return n.Is("source_file", "mod_item", "impl_item", "declaration_list", "expression_statement")
		}
		body := n.Child("token_tree")
		groups := []*node{body}
		if lastSegment(n.Get("macro")) == "cfg_if" {
			groups = bracedGroups(body)
		}
		if !strings.HasPrefix(lastSegment(n.Get("macro")), "cfg_") || body.Child("{") == nil {
			return false
		}
		for _, group := range groups {
			if items := reparse(group, "", ""); items == nil {
				return false
			}
		}
		from := n.Span.Start
		for _, group := range groups {
			syntax.Blank(masked[from:group.Span.Start+1], ' ')
			from = group.Span.End - 1
		}
		syntax.Blank(masked[from:n.Span.End], ' ')
		changed = true
		return false
	})
	return changed
}

func bracedGroups(tokens *node) []*node {
	var groups []*node
	for _, kid := range tokens.Kids() {
		if kid.Is("token_tree") && kid.Child("{") != nil {
			groups = append(groups, kid)
		}
	}
	return groups
}

// reparse reads what stands between a token tree's brackets as code, between two texts that give it a context.
// The nodes have the file's lines, and spans of their own. It returns nil if the result is not Rust.
func reparse(tokens *node, before, after string) *node {
	text := tokens.Text()
	if len(text) < 2 {
		return nil
	}
	return parseAt(tokens.Line, before+text[1:len(text)-1]+"\n"+after)
}

// parseAt parses a piece of code that starts on a line of some file, or returns nil.
func parseAt(line int, code string) *node {
	root, err := syntax.Parse(grammar.GetLanguage(), []byte(code))
	if err != nil || root.Damaged {
		return nil
	}
	root.Walk(func(n *node) bool {
		n.Line, n.EndLine = n.Line+line-1, n.EndLine+line-1
		return true
	})
	return root
}

// oneLine writes a node without its comments and line breaks.
func oneLine(n *node) string {
	var text strings.Builder
	end := 0
	n.Walk(func(part *node) bool {
		isLeaf := len(part.Children) == 0 || part.Is("string_literal", "raw_string_literal")
		if isLeaf && !part.IsComment() {
			if text.Len() > 0 && part.Span.Start > end {
				text.WriteByte(' ')
			}
			text.WriteString(part.Text())
			end = part.Span.End
		}
		return !isLeaf && !part.IsComment()
	})
	return text.String()
}

// segments returns the names of a path, without its type arguments. It is nil for anything else.
func segments(n *node) []string {
	switch {
	case n.Is("identifier", "type_identifier", "primitive_type", "self", "super", "crate"):
		return []string{n.Text()}
	case n.Is("scoped_identifier", "scoped_type_identifier"):
		return append(segments(n.Get("path")), n.Get("name").Text())
	case n.Is("generic_type", "generic_type_with_turbofish"):
		return segments(n.Get("type"))
	case n.Is("generic_function"):
		return segments(n.Get("function"))
	}
	return nil
}

func lastSegment(n *node) string {
	if names := segments(n); len(names) > 0 {
		return names[len(names)-1]
	}
	return ""
}

// digest ignores pub, which changes no behaviour, and the trailing commas that come and go with the layout.
func digest(nodes ...*node) string {
	return syntax.Digest(func(n *node) (string, bool) {
		if n.Is("string_literal", "raw_string_literal") {
			return strings.ReplaceAll(n.Text(), "\r\n", "\n"), true
		}
		return "", n.Is("visibility_modifier") || n.Is(",") && isLayoutComma(n)
	}, nodes...)
}

func isLayoutComma(comma *node) bool {
	if comma.Parent.Is("match_arm") {
		return true
	}
	siblings := comma.Parent.Children
	for i := len(siblings) - 1; i >= 0; i-- {
		if last := siblings[i]; !last.IsComment() && !last.Is(")", "]", "}", ">") {
			makesATuple := comma.Parent.Is("tuple_expression", "tuple_type") && len(comma.Parent.Kids()) == 1
			return last == comma && !makesATuple
		}
	}
	return false
}
