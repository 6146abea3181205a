package python

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	grammar "github.com/smacker/go-tree-sitter/python"

	"gutcheck/langs/internal/syntax"
)

const byteOrderMark = "\xef\xbb\xbf"

var (
	typeParameters = regexp.MustCompile(`(?m)^[ \t]*(?:async[ \t]+)?(?:def|class|type)[ \t]+\w+[ \t]*\[`)
	templatePrefix = regexp.MustCompile(`(?i)[^\w"'\\%](r?t|tr)["']`)
	lazyImport     = regexp.MustCompile(`(?m)^[ \t]*(lazy[ \t]+)(import|from)\b`)
)

// parse builds the syntax tree. If the grammar stumbles, it tries again with newer syntax masked.
func parse(content []byte) (*syntax.Node, error) {
	root, err := syntax.Parse(grammar.GetLanguage(), content)
	if err == nil && root.Damaged {
		root, err = syntax.ParseMasked(grammar.GetLanguage(), content, masked(content))
	}
	root.Walk(func(n *syntax.Node) bool {
		n.Children = slices.DeleteFunc(n.Children, func(child *syntax.Node) bool { return child.Is("line_continuation") })
		return true
	})
	return root, err
}

// masked rewrites what the grammar does not know, keeping every offset: type parameters with defaults, template
// strings, lazy imports, and letters in encodings other than UTF-8.
func masked(content []byte) []byte {
	plain := bytes.Clone(content)
	for i, char := range plain {
		if char >= 0x80 && (i >= len(byteOrderMark) || !bytes.HasPrefix(content, []byte(byteOrderMark))) {
			plain[i] = 'x'
		}
	}
	for _, place := range typeParameters.FindAllIndex(plain, -1) {
		maskTypeParameters(plain[place[1]:])
	}
	for _, place := range templatePrefix.FindAllSubmatchIndex(plain, -1) {
		copy(plain[place[2]:], strings.ReplaceAll(strings.ToLower(string(plain[place[2]:place[3]])), "t", "f"))
	}
	for _, place := range lazyImport.FindAllSubmatchIndex(plain, -1) {
		keyword := string(plain[place[4]:place[5]])
		copy(plain[place[2]:], keyword+strings.Repeat(" ", place[3]-place[2]))
	}
	return plain
}

// maskTypeParameters leaves one plain name in the list that text starts with.
func maskTypeParameters(text []byte) {
	filler, depth := byte('T'), 1
	for i, char := range text {
		switch char {
		case '[':
			depth++
		case ']':
			depth--
		}
		if depth == 0 {
			return
		}
		if char != '\n' && char != '\r' {
			text[i], filler = filler, ' '
		}
	}
}

// unwrapped returns what stands in parentheses.
func unwrapped(n *syntax.Node) *syntax.Node {
	for n.Is("parenthesized_expression") && n.Kid(0) != nil {
		n = n.Kid(0)
	}
	return n
}

// lastName returns the last name of a plain or dotted name, or "".
func lastName(n *syntax.Node) string {
	if n.Is("attribute") {
		return n.Get("attribute").Text()
	}
	if n.Is("identifier") {
		return n.Text()
	}
	return ""
}

// calleeOf returns what a call calls, and any other expression as it is.
func calleeOf(n *syntax.Node) *syntax.Node {
	if n.Is("call") {
		return n.Get("function")
	}
	return n
}

// argumentsOf returns a call's arguments.
func argumentsOf(call *syntax.Node) []*syntax.Node {
	if only := call.Get("arguments"); only.Is("generator_expression") {
		return []*syntax.Node{only}
	}
	return call.Get("arguments").Kids()
}

// whole returns a definition together with its decorators.
func whole(definition *syntax.Node) *syntax.Node {
	if definition.Parent.Is("decorated_definition") {
		return definition.Parent
	}
	return definition
}

// decoratorsOf returns the expressions after the @ signs.
func decoratorsOf(definition *syntax.Node) []*syntax.Node {
	var decorators []*syntax.Node
	for _, kid := range whole(definition).Kids() {
		if kid.Is("decorator") {
			decorators = append(decorators, kid.Kid(0))
		}
	}
	return decorators
}

func hasDecorator(definition *syntax.Node, names ...string) bool {
	return slices.ContainsFunc(decoratorsOf(definition), func(decorator *syntax.Node) bool {
		return slices.Contains(names, lastName(calleeOf(decorator)))
	})
}

// parameterNames lists a function's parameters, without their stars.
func parameterNames(function *syntax.Node) []string {
	var names []string
	for _, parameter := range function.Get("parameters").Kids() {
		for parameter != nil && !parameter.Is("identifier") {
			parameter = parameter.Kid(0)
		}
		if parameter != nil {
			names = append(names, parameter.Text())
		}
	}
	return names
}

// ownNodes returns the nodes of the given types in a body, without entering the functions and classes in it.
func ownNodes(definition *syntax.Node, types ...string) []*syntax.Node {
	return definition.Get("body").Own(types, "function_definition", "lambda", "class_definition")
}

func isDocstring(statement *syntax.Node) bool {
	return statement.Is("expression_statement") && len(statement.Kids()) == 1 &&
		statement.Kid(0).Is("string", "concatenated_string") && statement.Kid(0).Child("interpolation") == nil
}

// statementsOf returns a function's statements, docstrings aside.
func statementsOf(function *syntax.Node) []*syntax.Node {
	return slices.DeleteFunc(function.Get("body").Kids(), isDocstring)
}

// lastToken returns the end of a node's code: the grammar counts the comments after a block as part of it.
func lastToken(n *syntax.Node) *syntax.Node {
	for _, child := range slices.Backward(n.Children) {
		if !child.IsComment() && child.Span.End > child.Span.Start {
			return lastToken(child)
		}
	}
	return n
}

// stringValue returns a string literal's text between its quotes.
func stringValue(literal *syntax.Node) string {
	return strings.TrimSuffix(strings.TrimPrefix(literal.Text(), literal.Child("string_start").Text()), literal.Child("string_end").Text())
}

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}
