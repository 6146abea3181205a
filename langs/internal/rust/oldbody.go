package rust

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
)

// oldBody writes the statement that runs a function's old body in place of today's, or says why it cannot.
func (w *rewrite) oldBody(guard source.Guard) (statement, refusal string) {
	function := w.functions[guard.Function.Span.Start]
	before, err := moduleWith(w.file.tree, w.file.file, guard.Old.Content)
	if err != nil || function == nil {
		return "", "its syntax could not be read"
	}
	functions := functionsIn(before.body)
	i := slices.IndexFunc(functions, func(n *node) bool { return n.Span == guard.Old.Function.Span })
	if i < 0 || functions[i].Damaged || function.Damaged {
		return "", "its syntax could not be read"
	}
	old := functions[i]
	imports, found := lostImports(before.around(old), w.file.around(function), old)
	if !found || callShape(old) != callShape(function) || !fitsDeclarations(old, before.body, w.file.body) {
		return "", source.Misfit
	}
	rebinds, refusal := sharedSignature(old, function)
	body, isOneLine := flattened(old.Get("body"))
	switch {
	case refusal != "":
	case !isOneLine:
		refusal = "its old body has a raw string of several lines"
	case holds(old.Get("body"), "impl_item") || holds(old.Get("body"), "inner_attribute_item"):
		refusal = "its old body holds what cannot stand in a function twice"
	default:
		on := w.placed(function, fmt.Sprintf(
			`{ static OLD: [%[1]s::Guard; 2] = [%[1]s::Guard::new(%d, ""), %[1]s::Guard::new(%[3]d, "")]; OLD[0].only_if_on() || OLD[1].only_if_on() }`,
			runtime, guard.Old.ID, guard.Old.All))
		return fmt.Sprintf("if (%s) { %s%sreturn %s; } ", on, imports, rebinds, body), ""
	}
	if imports != "" {
		return "", source.Misfit // a rebuild would lack them
	}
	return "", refusal
}

// callShape is what the callers of a function rely on.
func callShape(function *node) string {
	parts := []*node{function.Child("function_modifiers").Child("async"), function.Get("return_type")}
	count := 0
	for _, parameter := range function.Get("parameters").Kids() {
		if parameter.Is("self_parameter") && parameter.Child("&") != nil {
			parts = append(parts, parameter)
		}
		if !parameter.Is("attribute_item") {
			parts, count = append(parts, parameter.Get("type")), count+1
		}
	}
	return fmt.Sprint(count, digest(parts...))
}

// sharedSignature returns the statements that give the old body its parameters as it declared them. Both versions
// have one callShape.
func sharedSignature(old, today *node) (rebinds, refusal string) {
	bounds := func(function *node) string {
		return digest(function.Child("function_modifiers").Child("unsafe"), function.Get("type_parameters"), function.Child("where_clause"))
	}
	was, is := old.Get("parameters").Kids(), today.Get("parameters").Kids()
	if bounds(old) != bounds(today) || len(was) != len(is) {
		return "", "its signature changed"
	}
	if holds(today.Get("return_type"), "abstract_type") {
		return "", "its two bodies return different types"
	}
	var patterns, values []string
	for i := range was {
		switch {
		case digest(was[i]) == digest(is[i]):
		case was[i].Get("pattern").Is("identifier") && is[i].Get("pattern").Is("identifier"):
			patterns = append(patterns, was[i].Child("mutable_specifier").Text()+" "+was[i].Get("pattern").Text())
			values = append(values, is[i].Get("pattern").Text())
		default:
			return "", "its parameters changed"
		}
	}
	if len(patterns) == 0 {
		return "", ""
	}
	return fmt.Sprintf("let (%s,) = (%s,); ", strings.Join(patterns, ", "), strings.Join(values, ", ")), ""
}

// lineBreak matches an escape in a string, or a line break with or without one before it.
var lineBreak = regexp.MustCompile(`\\\r?\n\s*|\\.|\r?\n`)

// flattened writes code on one line, with the same meaning. It cannot for a raw string of several lines.
func flattened(code *node) (text string, ok bool) {
	var flat strings.Builder
	whole, done := code.Text(), code.Span.Start
	copyUpTo := func(end int) {
		flat.WriteString(strings.NewReplacer("\r", "", "\n", " ").Replace(whole[done-code.Span.Start : end-code.Span.Start]))
	}
	ok = true
	code.Walk(func(n *node) bool {
		ok = ok && (!n.Is("raw_string_literal") || n.Line == n.EndLine)
		if !n.IsComment() && !n.Is("string_literal") {
			return true
		}
		copyUpTo(n.Span.Start)
		if done = n.Span.End; n.IsComment() {
			flat.WriteByte(' ')
			return false
		}
		flat.WriteString(lineBreak.ReplaceAllStringFunc(n.Text(), func(found string) string {
			switch {
			case !strings.Contains(found, "\n"):
				return found
			case found[0] == '\\':
				return ""
			}
			return `\n`
		}))
		return false
	})
	copyUpTo(code.Span.End)
	return flat.String(), ok
}
