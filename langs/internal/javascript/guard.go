package javascript

import (
	"fmt"
	"slices"
	"strings"

	"gutcheck/internal/source"
)

// guardEntry is what the run-time is told of a function; see Guard in its types.d.ts.
type guardEntry struct {
	Name        string     `json:"name"`
	Nothing     bool       `json:"nothing,omitempty"`
	Generator   bool       `json:"generator,omitempty"`
	Declared    *shape     `json:"declared,omitempty"`
	Guessed     *shape     `json:"guessed,omitempty"`
	FixedLength bool       `json:"fixedLength,omitempty"`
	Fluent      bool       `json:"fluent,omitempty"`
	Old         []int      `json:"old,omitempty"`
	Call        *callEntry `json:"call,omitempty"`
}

func (w *rewriter) addGuards(guards []source.Guard) (placed []guard) {
	bySpan := map[source.Span]*node{}
	for _, f := range w.functions() {
		bySpan[f.node.Span] = f.node
	}
	for _, asked := range guards {
		switch function := bySpan[asked.Function.Span]; {
		case function == nil || hasDoubtfulBounds(function):
			w.refused[asked.ID] = "its syntax could not be read"
		case asked.Fallback > 0:
			w.refused[asked.ID] = "the project does not build with a guard in it"
		default:
			g := guard{w, function, asked.ID, fmt.Sprintf("__gutcheck%d", asked.ID), w.resultOf(function)}
			w.table[asked.ID] = g.entry(asked.Function.Name)
			g.open(g.oldBranch(asked.Old))
			placed = append(placed, g)
		}
		if refusal := w.refused[asked.ID]; refusal != "" && asked.Old != nil {
			w.refused[asked.Old.ID] = refusal
		}
	}
	return placed
}

// guard is the rewriting of one function. The run-time's watch.cjs shows what it comes to.
type guard struct {
	*rewriter
	function *node
	id       int
	variable string
	result
}

func (g guard) entry(name string) guardEntry {
	entry := guardEntry{Name: name, Nothing: g.returns != source.ReturnsValue, Generator: g.isGenerator, Declared: g.declared}
	if entry.Nothing || entry.Generator {
		return entry
	}
	values := returned(g.function)
	entry.Guessed = g.guess(g.function).shape
	entry.Fluent = !onlyResult(g.function).Is("this")
	entry.FixedLength = len(values) > 0 && !slices.ContainsFunc(values, func(value *node) bool {
		list := bare(value)
		return !list.Is("array") || list.Child("spread_element") != nil || len(list.Kids()) < 2 || len(list.Kids()) != len(bare(values[0]).Kids())
	})
	return entry
}

// guardOffset returns where a guard goes in a block body: after the directives, and after a constructor's super().
func guardOffset(function *node) int {
	body := function.Get("body")
	offset, inPrologue := body.Span.Start+1, true
	for _, statement := range body.Kids() {
		inPrologue = inPrologue && isDirective(statement)
		if inPrologue || isSuperCall(statement) {
			offset = lastToken(statement).Span.End
		}
	}
	return offset
}

func (g guard) open(oldBranch string) {
	body, v := g.function.Get("body"), g.variable
	before := fmt.Sprintf(`var %s%s=typeof %s=="function"?%[3]s(%d,%s,%s):{};`, v, g.typed(":any"), enter, g.id, g.argumentsText(), g.selfText())
	// As never, the wrong value leaves an inferred result type alone.
	leave, classes, after := "return "+v+".value"+g.typed(" as never"), "", ""
	if g.isGenerator {
		leave = "return yield* " + v + ".value" + g.typed(" as never[]")
	} else if isConstructor(g.function) {
		leave = g.constructorExit()
	}
	isTraced := g.returns == source.ReturnsValue
	if isTraced && body.Is("statement_block") {
		after = ";" + v + ".result=void 0"
	}
	hasTry := isTraced && !redeclaresFunction(g.function)
	if hasTry {
		after += fmt.Sprintf("}catch(%sError){throw %[1]s.error=%[1]sError}", v)
	}
	if hasTry && !g.isGenerator {
		classes = g.classesText()
		after += fmt.Sprintf("finally{if(%s.on)%s}", v, leave)
	}
	before += g.againBranch(leave) + oldBranch + fmt.Sprintf("if(%s.on&&%[1]s.gut(%s)){%s}", v, classes, leave)
	if hasTry {
		before += "try{"
	}
	if body.Is("statement_block") {
		g.wrap(source.Span{Start: guardOffset(g.function), End: body.Span.End - 1}, ";"+before, after)
	} else {
		g.wrap(body.Span, "{"+before+"return ", after+"}")
	}
}

// constructorExit calls super itself where the constructor does so only in a branch.
func (g guard) constructorExit() string {
	exit, start := "return", guardOffset(g.function)
	walkOwn(g.function, func(n *node) {
		if n.Is("super") && n.Field == "function" && n.Span.Start >= start {
			exit = "super(...arguments);return"
		}
	})
	return exit
}

// redeclaresFunction reports whether a function declared in the body shares its name with a var or another
// function. That is allowed in a body, and not in the try block that the body would become.
func redeclaresFunction(function *node) bool {
	counts := map[string]int{}
	walkOwn(function, func(n *node) {
		switch {
		case isFunction(n) && n.Parent == function.Get("body"):
			counts[n.Get("name").Text()]++
		case n.Is("variable_declarator") && n.Parent.Is("variable_declaration"), n.Is("for_in_statement") && n.Child("var") != nil:
			for _, name := range boundNames(n.Kid(0)) {
				counts[name]++
			}
		}
	})
	return slices.ContainsFunc(function.Get("body").Kids(), func(n *node) bool { return isFunction(n) && counts[n.Get("name").Text()] > 1 })
}

func (g guard) argumentsText() string {
	if !g.function.Is("arrow_function") {
		return "arguments"
	}
	var values []string
	rest := ""
	for _, pattern := range parameters(g.function) {
		if pattern.Is("rest_pattern") && pattern.Kid(0).Is("identifier") {
			rest = ".concat(" + pattern.Kid(0).Text() + ")"
		} else {
			values = append(values, rebuild(pattern))
		}
	}
	return "[" + strings.Join(values, ",") + "]" + rest
}

// rebuild writes the value that a parameter's pattern took apart, as far as it was kept.
func rebuild(pattern *node) string {
	var parts []string
	switch pattern.Type {
	case "identifier":
		return pattern.Text()
	case "assignment_pattern":
		return rebuild(pattern.Get("left"))
	case "array_pattern":
		for _, element := range pattern.Kids() {
			parts = append(parts, rebuild(element))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case "object_pattern":
		for _, field := range pattern.Kids() {
			if field.Is("object_assignment_pattern") {
				field = field.Get("left")
			}
			if key := field.Get("key"); key.Is("property_identifier") {
				parts = append(parts, key.Text()+":"+rebuild(field.Get("value")))
			} else if field.Is("shorthand_property_identifier_pattern") {
				parts = append(parts, field.Text())
			}
		}
		return "{" + strings.Join(parts, ",") + "}"
	}
	return "void 0"
}

// selfText avoids this where reading it could throw: in a constructor, or an arrow in one, before super().
func (g guard) selfText() string {
	if g.returns != source.ReturnsValue || (g.function.Is("arrow_function") && !isField(g.function.Parent)) {
		return "void 0"
	}
	return "this"
}

const maxClasses = 8

// classesText lists the classes that a result may have, for a process that has not yet seen one. It takes only
// names that are already used as values, since using an imported type as a value would keep its import.
func (g guard) classesText() string {
	var names []string
	add := func(name *node) {
		text := name.Text()
		if name.Is("identifier", "type_identifier") && !slices.Contains(names, text) && len(names) < maxClasses {
			names = append(names, text)
		}
	}
	g.function.Walk(func(n *node) bool {
		if n.Is("new_expression") && !g.isGlobal(n.Get("constructor").Text()) {
			add(n.Get("constructor"))
		}
		return true
	})
	if class := g.values[g.declared.settled().named("").Class]; isClass(class) {
		add(class.Get("name"))
	}
	for i, name := range names {
		names[i] = "function(){return " + name + "}"
	}
	return "[" + strings.Join(names, ",") + "]"
}

// watchResults shows the run-time what the function returns and yields, and what a closure that it returns gives.
func (g guard) watchResults() {
	if g.returns != source.ReturnsValue {
		return
	}
	walkOwn(g.function, func(n *node) {
		switch value := n.Kid(0); {
		case n.Is("return_statement") && value == nil:
			g.wrap(n.Children[0].Span, "", " "+g.variable+".result=void 0"+missingSemicolon(n))
		case n.Is("yield_expression") && value != nil && n.Child("*") != nil:
			g.watch(value, "parts")
		case n.Is("yield_expression") && value != nil:
			g.watch(value, "part")
		}
	})
	watched := map[*node]bool{}
	for _, value := range returned(g.function) {
		g.watch(value, "result")
		closure := g.closureOf(value)
		if closure == nil || watched[closure] {
			continue
		}
		watched[closure] = true
		for _, inner := range returned(closure) {
			g.watch(inner, "part")
		}
	}
}

// closureOf returns the function that a returned expression is, if it is written inside the guarded one.
func (g guard) closureOf(value *node) *node {
	if value = bare(value); value.Is("identifier") {
		value = bare(at(assignedValues(value), 0))
	}
	if !isFunction(value) || isGenerator(value) || enclosingFunction(value) != g.function || g.isGenerator {
		return nil
	}
	return value
}

func (g guard) watch(value *node, slot string) {
	if value != nil {
		g.wrap(value.Span, " "+g.variable+"."+slot+"=(", ")"+missingSemicolon(value.Parent))
	}
}

// missingSemicolon ends a return statement that relied on its line break, so that the next line cannot continue it.
func missingSemicolon(statement *node) string {
	if statement.Is("return_statement") && statement.Child(";") == nil {
		return ";"
	}
	return ""
}
