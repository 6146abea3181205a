package rust

import (
	"regexp"
	"slices"
	"strings"
)

// wholeBody returns the body in the words of a wrong value, if it is no more than a constant.
func (s *signature) wholeBody() string {
	statements := s.body().Kids()
	switch {
	case len(statements) == 0:
		return "()"
	case len(statements) > 1:
		return ""
	}
	only := statements[0]
	if only.Is("expression_statement") && only.Kid(0).Is("return_expression") {
		only = only.Kid(0).Kid(0)
	}
	return s.words(only)
}

var (
	numberSuffix = regexp.MustCompile(`(\.0*)?_?([iuf]\d+|[iu]size)?$`)
	conversions  = strings.Fields("into to_string to_owned to_vec into_iter")
)

// words writes a constant expression as builder writes the same value. Anything else is left as written.
func (s *signature) words(n *node) string {
	list := func(nodes []*node) string {
		var parts []string
		for _, part := range nodes {
			parts = append(parts, s.words(part))
		}
		return strings.Join(parts, ", ")
	}
	switch {
	case n.Is("integer_literal", "float_literal"):
		return numberSuffix.ReplaceAllString(n.Text(), "")
	case n.Is("identifier", "scoped_identifier", "type_identifier", "scoped_type_identifier"):
		if n.Text() == "Self" {
			return lastSegment(s.scope.bound["Self"].node)
		}
		return lastSegment(n)
	case n.Is("reference_expression"):
		return s.words(n.Get("value"))
	case n.Is("tuple_expression"):
		return "(" + list(n.Kids()) + ")"
	case n.Is("field_initializer"):
		return n.Kid(0).Text() + ": " + s.words(n.Get("value"))
	case n.Is("struct_expression"):
		return s.recordWords(n)
	case n.Is("macro_invocation") && oneLine(n) == "vec![]":
		return "[]"
	case !n.Is("call_expression"):
		return oneLine(n)
	}
	callee, args := n.Get("function"), n.Get("arguments").Kids()
	path := append([]string{"", ""}, segments(callee)...)
	owner, name := path[len(path)-2], path[len(path)-1]
	_, isCell := cells[owner]
	switch {
	case callee.Is("field_expression") && slices.Contains(conversions, callee.Get("field").Text()):
		return s.words(callee.Get("value"))
	case slices.Contains(lists, owner) || slices.Contains(tables, owner) || owner == "iter":
		if len(args) == 0 || name == "with_capacity" {
			return "[]"
		}
	case owner == "String" && len(args) == 0:
		return `""`
	case owner == "String" && name == "from", name == "new" && (isCell || pointers[owner] != "" || strings.HasPrefix(owner, "Atomic")):
		return list(args)
	case name == "default" && len(args) == 0:
		return "Default::default()"
	}
	return s.words(callee) + "(" + list(args) + ")"
}

// recordWords lists a struct's fields in the order of its definition.
func (s *signature) recordWords(n *node) string {
	inits := n.Get("body").Kids()
	if typ := s.scope.of(n.Get("name")).shape(); typ.item != nil {
		place := func(init *node) int {
			return slices.IndexFunc(fieldsOf(typ.item), func(f field) bool { return f.name == init.Kid(0).Text() })
		}
		slices.SortStableFunc(inits, func(a, b *node) int { return place(a) - place(b) })
	}
	var parts []string
	for _, init := range inits {
		parts = append(parts, s.words(init))
	}
	if len(parts) == 0 {
		return s.words(n.Get("name"))
	}
	return s.words(n.Get("name")) + " { " + strings.Join(parts, ", ") + " }"
}
