package javascript

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
)

func isFunction(n *node) bool {
	return n != nil && n.Named && n.Is("arrow_function", "function_expression", "function_declaration",
		"generator_function", "generator_function_declaration", "method_definition")
}

func isClass(n *node) bool {
	return n != nil && n.Named && n.Is("class", "class_declaration", "abstract_class_declaration")
}

func isField(n *node) bool { return n.Is("field_definition", "public_field_definition") }

func isCast(n *node) bool {
	return n.Is("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression", "type_assertion")
}

// bare strips parentheses and casts.
func bare(n *node) *node {
	for isCast(n) {
		if n.Is("type_assertion") {
			n = n.Kid(-1)
		} else {
			n = n.Kid(0)
		}
	}
	return n
}

// settled strips await too.
func settled(n *node) *node {
	for n = bare(n); n.Is("await_expression"); {
		n = bare(n.Kid(0))
	}
	return n
}

// outermost returns the expression with the parentheses and casts around it.
func outermost(n *node) *node {
	for isCast(n.Parent) {
		n = n.Parent
	}
	return n
}

// lastToken skips the comment that the grammar counts as part of a statement with no semicolon.
func lastToken(n *node) *node {
	for _, child := range slices.Backward(n.Children) {
		if !child.IsComment() && child.Span.End > child.Span.Start {
			return lastToken(child)
		}
	}
	return n
}

func operator(n *node) string { return n.Get("operator").Text() }

func arguments(call *node) []*node {
	list := call.Get("arguments")
	if list.Is("template_string") {
		return []*node{list}
	}
	return list.Kids()
}

func at(nodes []*node, index int) *node {
	if index < len(nodes) {
		return nodes[index]
	}
	return nil
}

// calleeName returns the bare name that a call has.
func calleeName(call *node) string {
	callee := bare(call.Get("function"))
	if callee.Is("member_expression") {
		return callee.Get("property").Text()
	}
	if callee.Is("identifier") {
		return callee.Text()
	}
	return ""
}

// walkOwn visits a function's body, less the functions and classes in it.
func walkOwn(function *node, visit func(*node)) {
	function.Get("body").Walk(func(n *node) bool {
		visit(n)
		return !isFunction(n) && !isClass(n)
	})
}

func enclosingFunction(n *node) *node {
	for n = n.Parent; n != nil && !isFunction(n); {
		n = n.Parent
	}
	return n
}

// parameters returns the pattern of each parameter, without its type or default.
func parameters(function *node) []*node {
	if single := function.Get("parameter"); single != nil {
		return []*node{single}
	}
	var patterns []*node
	for _, parameter := range function.Get("parameters").Kids() {
		if parameter.Is("required_parameter", "optional_parameter") {
			parameter = parameter.Get("pattern")
		}
		if parameter.Is("assignment_pattern") {
			parameter = parameter.Get("left")
		}
		if parameter != nil && !parameter.Is("this") {
			patterns = append(patterns, parameter)
		}
	}
	return patterns
}

// boundNames lists the variables that a pattern binds.
func boundNames(pattern *node) []string {
	var names []string
	pattern.Walk(func(n *node) bool {
		if n != pattern && (n.Field == "right" || n.Field == "key") {
			return false
		}
		if n.Is("identifier", "shorthand_property_identifier_pattern") {
			names = append(names, n.Text())
		}
		return true
	})
	return names
}

func isNothing(n *node) bool {
	n = bare(n)
	return n == nil || n.Is("undefined") || (n.Is("unary_expression") && operator(n) == "void")
}

func isString(n *node) bool {
	return n.Is("string") || (n.Is("template_string") && n.Child("template_substitution") == nil)
}

var escapes = compile(`(?s)(?:\\u[0-9a-fA-F]{4})+|\\(?:u\{[0-9a-fA-F]+\}|x[0-9a-fA-F]{2}|\r\n|.)`)

// unquote returns the value of a string literal, or the text of any other node.
func unquote(n *node) string {
	text := n.Text()
	if !n.Is("string", "template_string") || len(text) < 2 {
		return text
	}
	return unescape(text[1 : len(text)-1])
}

func unescape(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if !strings.Contains(text, `\`) {
		return text
	}
	return escapes().ReplaceAllStringFunc(text, func(escape string) string {
		if i := strings.IndexByte("nrtbfv0", escape[1]); i >= 0 {
			return "\n\r\t\b\f\v\x00"[i : i+1]
		}
		if len(escape) == 2 || (escape[1] != 'u' && escape[1] != 'x') {
			return strings.TrimPrefix(escape[1:], "\n")
		}
		var units []uint16
		for digits := range strings.SplitSeq(strings.Trim(escape[2:], "{}"), `\u`) {
			code, _ := strconv.ParseInt(digits, 16, 32)
			units = utf16.AppendRune(units, rune(code))
			if utf16.IsSurrogate(rune(code)) {
				units[len(units)-1] = uint16(code)
			}
		}
		return string(utf16.Decode(units))
	})
}

var identifierPattern = compile(`^[\w$[:^ascii:]]+$`)

// templatePart is some text of a template, and the substitution after it, if any.
type templatePart struct {
	text       string
	expression *node
}

func templateParts(template *node) []templatePart {
	var parts []templatePart
	text, start := template.Text(), 1
	for _, kid := range template.Kids() {
		if kid.Is("template_substitution") {
			parts = append(parts, templatePart{unescape(text[start : kid.Span.Start-template.Span.Start]), kid.Kid(0)})
			start = kid.Span.End - template.Span.Start
		}
	}
	return append(parts, templatePart{text: unescape(strings.TrimSuffix(text[min(start, len(text)):], "`"))})
}
