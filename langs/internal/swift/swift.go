// Package swift finds the functions of Swift files and counts their complexity.
package swift

import (
	"bytes"
	"fmt"
	"path"
	"regexp"
	"strings"

	grammar "github.com/smacker/go-tree-sitter/swift"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/convention"
	"gutcheck/langs/internal/syntax"
)

var (
	notProduction = regexp.MustCompile(`(^|/)([^/]*Tests|tests?|\.build|DerivedData|testdata)/` +
		`|(^|/)Package(@swift-[\d.]+)?\.swift$|Tests\.swift$`)
	// directive matches the lines of conditional compilation, which the grammar does not know in every place.
	directive = regexp.MustCompile(`(?m)^([ \t]*#(?:if|elseif|else|endif)\b[^\r\n]*|\x{FEFF})`)
	// newerWord matches words that the grammar does not know, or not in every place, and that no count depends on.
	newerWord = regexp.MustCompile(`\b(package|consuming|borrowing|sending|try|nonisolated\(\w+\)) +[a-zA-Z(\[]|(~Copyabl)e\b`)
	// typedThrow matches the error type after "throws".
	typedThrow = regexp.MustCompile(`\bthrows(\([\w. ]+\))`)
)

// IsProduction classifies a file by its path.
func IsProduction(name string) bool {
	dir, base := path.Split(name)
	return strings.HasSuffix(name, ".swift") && !notProduction.MatchString(name) && !convention.IsVendored(dir) && !convention.IsGeneratedPath(dir, base)
}

// Parse lists the functions, initializers, subscripts, computed properties and observers that have a body.
func Parse(path string, content []byte) (*source.File, error) {
	root, err := syntax.ParseMasked(grammar.GetLanguage(), content, mask(content))
	if err != nil {
		return nil, fmt.Errorf("%s was not read: %w", path, err)
	}
	file := &source.File{Path: path, Role: source.Production, Comments: syntax.Comments(root), Damaged: root.Damaged}
	root.Walk(func(n *syntax.Node) bool {
		if name := functionName(n); name != "" {
			file.Functions = append(file.Functions, source.Function{
				Name: name, Qualified: qualified(n, name), Line: firstLine(n), EndLine: n.EndLine, Span: n.Span,
				Digest: syntax.Digest(nil, n), Complexity: complexity(n),
			})
		}
		return true
	})
	return file, nil
}

// mask blanks out what the grammar would stumble on, keeping every offset.
func mask(content []byte) []byte {
	masked := bytes.Clone(content)
	for _, unknown := range []*regexp.Regexp{directive, newerWord, typedThrow} {
		syntax.BlankGroups(masked, masked, unknown, ' ')
	}
	return masked
}

var accessors = map[string]string{
	"computed_getter": "get", "computed_setter": "set", "computed_modify": "_modify", "willset_clause": "willSet", "didset_clause": "didSet",
}

// functionName returns "" for a node that is no function. A closure belongs to the function around it, and is one
// itself only as the value of a type's or a file's property.
func functionName(n *syntax.Node) string {
	switch {
	case n.Is("function_declaration") && n.Child("function_body") != nil:
		return n.Get("name").Text()
	case n.Is("init_declaration", "deinit_declaration") && n.Child("function_body") != nil:
		return strings.TrimSuffix(n.Type, "_declaration")
	case n.Is("computed_property") && n.Child("statements") != nil:
		return propertyName(n)
	case accessors[n.Type] != "" && n.Child("{") != nil:
		return propertyName(n) + "." + accessors[n.Type]
	case n.Is("property_declaration") && n.Parent.Is("source_file", "class_body", "enum_class_body") && holdsClosure(n.Get("value")):
		return n.Get("name").Text()
	}
	return ""
}

func holdsClosure(value *syntax.Node) bool {
	return value.Is("lambda_literal") || value.Is("call_expression") && value.Kid(0).Is("lambda_literal")
}

func propertyName(n *syntax.Node) string {
	owner := n.Ancestor("property_declaration", "subscript_declaration")
	if owner.Is("subscript_declaration") {
		return "subscript"
	}
	return owner.Get("name").Text()
}

func qualified(n *syntax.Node, name string) string {
	for n = n.Parent; n != nil; n = n.Parent {
		if n.Is("class_declaration") { // also a struct, enum, actor or extension
			name = n.Get("name").Text() + "." + name
		} else if outer := functionName(n); outer != "" {
			name = outer + "." + name
		}
	}
	return name
}

// firstLine is the one below any attributes.
func firstLine(n *syntax.Node) int {
	for _, child := range n.Children {
		if !child.Is("modifiers", "attribute") && !child.IsComment() {
			return child.Line
		}
	}
	return n.Line
}

func complexity(function *syntax.Node) int {
	count := 1
	function.Walk(func(n *syntax.Node) bool {
		if n != function && functionName(n) != "" {
			return false
		}
		if n.Is("if_statement", "guard_statement", "for_statement", "while_statement", "repeat_while_statement", "catch_block",
			"ternary_expression", "conjunction_expression", "disjunction_expression", "nil_coalescing_expression") ||
			n.Is("where_keyword") && n.Ancestor("type_constraints") == nil ||
			n.Is("switch_entry") && n.Child("default_keyword") == nil {
			count++
		}
		if n.Is("if_statement", "guard_statement", "while_statement") {
			count += furtherConditions(n)
		}
		return true
	})
	return count
}

// furtherConditions counts the commas that mean "and". Those of a tuple pattern are the statement's children too.
func furtherConditions(statement *syntax.Node) (count int) {
	depth := 0
	for _, child := range statement.Children {
		switch {
		case child.Is("("):
			depth++
		case child.Is(")"):
			depth--
		case child.Is(",") && depth == 0:
			count++
		}
	}
	return count
}
