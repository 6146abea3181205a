package javascript

import (
	"maps"
	"slices"
	"strings"

	"gutcheck/internal/source"
)

// oldBody is the base's version of a guarded function. It runs as a function inside today's, which gives it the same
// this, super, private names and closure.
type oldBody struct {
	guard
	base *module
	old  *node
	line *lineWriter
}

// oldBranch returns the statement that runs the old body, and notes in the table which switches lead there.
func (g guard) oldBranch(asked *source.OldBody) string {
	if asked == nil {
		return ""
	}
	o := oldBody{guard: g, base: g.older(asked.Content), line: &lineWriter{from: asked.Content, known: string(g.content)}}
	if o.base != nil {
		o.base.root.Walk(func(n *node) bool {
			if isFunction(n) && n.Span == asked.Function.Span {
				o.old = n
			}
			return n.Span.Start <= asked.Function.Span.Start && asked.Function.Span.End <= n.Span.End
		})
	}
	branch, refusal := o.branch()
	if refusal != "" {
		g.refused[asked.ID] = refusal
		return ""
	}
	entry := g.table[g.id]
	entry.Old = []int{asked.ID, asked.All}
	g.table[g.id] = entry
	return branch
}

// older parses the base's version of the file, once. It is nil if that cannot be done.
func (w *rewriter) older(content []byte) *module {
	if w.base == nil {
		w.base, _ = parseModule(w.tree, w.path, content)
	}
	return w.base
}

func (o oldBody) branch() (branch, refusal string) {
	if o.old == nil || o.old.Damaged || o.function.Damaged {
		return "", "its old body could not be read"
	}
	requires, imports, refusal := o.findNames()
	switch {
	case refusal != "":
		return "", refusal
	case heading(o.old) != heading(o.function):
		return "", "it was another kind of function"
	case !o.runsNested():
		return "", "its old body cannot run inside today's"
	}
	if !o.writeCall() {
		return "", "its parameters were too different"
	}
	call := o.line.String()
	if o.line.failed || !o.parses(call) {
		return "", "its old body does not go on one line"
	}
	maps.Copy(o.broughtImports, imports)
	switch {
	case o.isGenerator:
		call = "yield*(" + call + o.typed(" as Generator<never,never,any>") + ")"
	case o.function.Child("async") != nil:
		call = "await(" + call + o.typed(" as never") + ")"
	default:
		call += o.typed(" as never")
	}
	return "if(" + o.variable + ".old){" + requires + "return " + call + "}", ""
}

func (o oldBody) parses(call string) bool {
	root, err := parse(o.dialect, []byte(call), []byte(call))
	return err == nil && !root.Damaged
}

// heading sums up what stands before the guard, parameters and types aside: that part cannot be switched.
func heading(function *node) string {
	parts := slices.DeleteFunc(slices.Concat(decoratorsBefore(function), function.Children), func(n *node) bool {
		return slices.Contains([]string{"body", "parameters", "parameter", "return_type", "type_parameters"}, n.Field) || n.Is("accessibility_modifier")
	})
	before, _ := splitAtGuard(function)
	return digest(slices.Concat(parts, before)...)
}

func splitAtGuard(function *node) (before, after []*node) {
	body := function.Get("body")
	if !body.Is("statement_block") {
		return nil, []*node{body}
	}
	statements, offset := body.Kids(), guardOffset(function)
	count := 0
	for count < len(statements) && statements[count].Span.Start < offset {
		count++
	}
	return statements[:count:count], statements[count:]
}

// runsNested is false for the few things that mean something else in an inner function.
func (o oldBody) runsNested() bool {
	uses := func(word string) bool {
		return o.old.Get("body").Has(func(n *node) bool { return len(n.Children) == 0 && n.Text() == word })
	}
	assignsParameter := o.old.Has(func(n *node) bool {
		return n.Is("assignment_expression", "augmented_assignment_expression", "update_expression") &&
			(slices.Contains(parameterNames(o.old), n.Kid(0).Text()) || n.Kid(0).Get("object").Text() == "arguments")
	})
	// A bundler fails the whole file if it cannot find such a module.
	loadsOther := o.old.Has(func(n *node) bool {
		return (n.Get("function").Is("import") || n.Get("function").Text() == "require") &&
			!strings.Contains(o.line.known, n.Get("arguments").Kid(0).Text()) && !isBuiltinModule(unquote(n.Get("arguments").Kid(0)))
	})
	usesArguments := uses("arguments")
	declaresState := isConstructor(o.old) && o.old.Has(o.isRune)
	return !loadsOther && !declaresState && !uses("eval") && (!usesArguments || !assignsParameter) && (!o.isGenerator || !usesArguments && !uses("super"))
}

func parameterNames(function *node) []string {
	var names []string
	for _, pattern := range parameters(function) {
		names = append(names, boundNames(pattern)...)
	}
	return names
}

func parameterList(function *node) *node {
	if single := function.Get("parameter"); single != nil {
		return single
	}
	return function.Get("parameters")
}

// writeCall writes the old function and a call of it. With the same parameters as today it takes their values, so
// that no default is computed twice.
func (o oldBody) writeCall() bool {
	isSame := digest(parameterList(o.old)) == digest(parameterList(o.function))
	passed, ok := strings.Join(parameterNames(o.function), ","), true
	if !isSame {
		passed, ok = o.originalArguments()
	}
	w := o.line
	w.WriteString("(")
	if o.old.Child("async") != nil {
		w.WriteString("async ")
	}
	if o.isGenerator {
		w.WriteString("function*")
	}
	if isSame {
		w.WriteString("(" + passed + ")")
	} else {
		w.write(parameterList(o.old))
	}
	if !o.isGenerator {
		w.WriteString("=>")
	}
	w.WriteString("{")
	if !o.old.Get("body").Is("statement_block") {
		w.WriteString("return ")
	}
	_, statements := splitAtGuard(o.old)
	for _, statement := range statements {
		w.write(statement)
	}
	if o.isGenerator {
		w.WriteString("}).call(this," + passed + ")")
	} else {
		w.WriteString("})(" + passed + ")")
	}
	return ok
}

// parameter is a pattern with its default.
type parameter struct{ pattern, fallback *node }

func parametersWithDefaults(function *node) []parameter {
	var found []parameter
	for _, pattern := range parameters(function) {
		if pattern.Parent.Is("assignment_pattern") {
			found = append(found, parameter{pattern, pattern.Parent.Get("right")})
		} else {
			found = append(found, parameter{pattern, pattern.Parent.Get("value")})
		}
	}
	return found
}

// originalArguments writes what the caller passed. Today's parameters are bound before the guard, so that must have
// no effect, and must not throw where the old ones would not.
func (o oldBody) originalArguments() (string, bool) {
	olds, news := parametersWithDefaults(o.old), parametersWithDefaults(o.function)
	hasEffect := parameterList(o.function).Has(func(n *node) bool {
		return n.Is("call_expression", "new_expression", "member_expression", "assignment_expression", "update_expression", "array_pattern", "decorator") ||
			n.Is("object_pattern") && n.Ancestor("object_pattern") != nil
	})
	isTold := outermost(o.function).Parent.Is("arguments") && len(olds) != len(news) // a framework may go by its length
	if hasEffect || isTold || isConstructor(o.old) || parameterList(o.old).Has(func(n *node) bool { return n.Is("this", "decorator") }) {
		return "", false
	}
	for i, today := range news {
		if today.pattern.Is("object_pattern") && (i >= len(olds) || !olds[i].pattern.Is("object_pattern") || olds[i].fallback != nil && today.fallback == nil) {
			return "", false
		}
	}
	if !o.function.Is("arrow_function") {
		return "...arguments", true
	}
	var passed []string
	for i, old := range olds {
		if i >= len(news) || !news[i].pattern.Is("identifier") || old.pattern.Is("rest_pattern") ||
			news[i].fallback != nil && digest(news[i].fallback) != digest(old.fallback) {
			return "", false
		}
		passed = append(passed, news[i].pattern.Text())
	}
	return strings.Join(passed, ","), true
}
