package javascript

import (
	"slices"
	"strings"
	"unicode"

	"gutcheck/internal/steps"
)

// wholeViews are the members of what Testing Library renders that stand for all that a component or a hook gave.
var wholeViews = []string{"container", "baseElement", "result"}

// element lowers a component in JSX as the call of it that rendering makes. It returns nil for a plain tag.
func (l *lowerer) element(n *node) *steps.Node {
	tag, parts := n, []*node(nil)
	if n.Is("jsx_element") {
		tag, parts = n.Get("open_tag"), slices.DeleteFunc(slices.Clone(n.Kids()), func(kid *node) bool { return kid.Is("jsx_opening_element", "jsx_closing_element") })
	}
	name := tag.Get("name")
	if name == nil || !name.Is("member_expression") && !unicode.IsUpper([]rune(name.Text() + " ")[0]) {
		return nil
	}
	props := step(steps.Literal, "props "+digest(n), n)
	for _, attribute := range tag.Kids() {
		if attribute.Is("jsx_attribute") {
			parts = append(parts, attribute.Kids()[1:]...)
		} else if attribute.Is("jsx_expression") {
			parts = append(parts, attribute)
		}
	}
	props.Kids = l.statementsOrExpressions(parts)
	return step(steps.Call, "", n, l.expression(name), props)
}

// rendered returns the element or the call of a hook that Testing Library is asked to render, or nil.
func (m *module) rendered(call *node) *node {
	if call = settled(call); !call.Is("call_expression") {
		return nil
	}
	from, subject := m.imports[call.Get("function").Text()], bare(at(arguments(call), 0))
	switch {
	case !strings.HasPrefix(from.specifier, "@testing-library/"):
	case from.name == "render" && subject.Is("jsx_element", "jsx_self_closing_element"):
		return subject
	case from.name == "renderHook" && isFunction(subject) && len(parameters(subject)) == 0:
		return onlyResult(subject)
	}
	return nil
}

// rendering lowers a call of render or renderHook, and a whole view of it, as the result of what is rendered.
// It returns nil for any other expression.
func (l *lowerer) rendering(n *node) *steps.Node {
	if n.Is("member_expression") && l.viewOf(n) != "" {
		return l.expression(n.Get("object"))
	}
	subject := l.rendered(n)
	if subject == nil {
		return nil
	}
	options := step(steps.Literal, "options", n, l.expressions(arguments(n)[1:])...)
	return step(steps.Operator, ":=", n, options, l.expression(subject))
}

// viewOf says what part of a rendering an expression is: "rendering", one of wholeViews, "current" or "".
func (l *lowerer) viewOf(n *node) string {
	switch n = settled(n); {
	case l.rendered(n) != nil:
		return "rendering"
	case n.Is("identifier"):
		return l.views[n.Text()]
	case n.Is("member_expression"):
		of, name := l.viewOf(n.Get("object")), n.Get("property").Text()
		if of == "rendering" && slices.Contains(wholeViews, name) || of == "result" && name == "current" {
			return name
		}
	}
	return ""
}

// bindViews follows a declaration that takes a rendering, whole or apart, with a binding for each whole view.
func (l *lowerer) bindViews(pattern, value *node) (lowered []*steps.Node) {
	if l.views == nil {
		l.views = map[string]string{}
	}
	if pattern.Is("identifier") {
		l.views[pattern.Text()] = l.viewOf(value)
	}
	if !pattern.Is("object_pattern") || l.viewOf(value) != "rendering" {
		return nil
	}
	const held = "#rendering"
	whole := step(steps.Bind, "", pattern, l.expression(value))
	whole.Names, whole.Declares = []string{held}, true
	lowered = append(lowered, whole, bind(pattern, step(steps.Name, held, pattern), true))
	for _, field := range pattern.Kids() {
		if name := field.Text(); slices.Contains(wholeViews, name) {
			view := step(steps.Bind, "", field, step(steps.Name, held, field))
			view.Names, view.Declares, l.views[name] = []string{name}, true, name
			lowered = append(lowered, view)
		}
	}
	return lowered
}

// renders reports whether a test gets its results by rendering, so that no plain call could pin one.
func (m *module) renders(test *node) bool {
	found := false
	test.Walk(func(n *node) bool {
		found = found || n.Is("jsx_element", "jsx_self_closing_element") || n.Is("call_expression") && m.rendered(n) != nil
		return !found
	})
	return found
}
