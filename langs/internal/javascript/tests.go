package javascript

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/internal/steps"
)

var (
	testNames  = strings.Fields("test it specify xit xtest xspecify fit")
	suiteNames = strings.Fields("describe context suite xdescribe xcontext fdescribe")
	// Any other property of test is a hook, a macro or a setting.
	testModifiers = strings.Fields("only skip ignore todo each for concurrent sequential serial shuffle failing fails if skipIf runIf todoIf describe suite prop")
)

// definition is a call that defines a test or a suite.
type definition struct {
	call              *node
	isSuite           bool
	disabled, focused bool
	table             []*node // the arguments of each or for
}

func (m *module) definitionOf(call *node) (definition, bool) {
	if !call.Is("call_expression") {
		return definition{}, false
	}
	c := m.canonical(call)
	root := c[0].name
	if base := bare(m.values[root].Get("value")); base.Is("call_expression") && calleeName(base) == "extend" && slices.Contains(testNames, m.canonical(base)[0].name) {
		root = "test"
	}
	isModified := !slices.ContainsFunc(c[1:], func(l link) bool { return l.name != "" && !slices.Contains(testModifiers, l.name) })
	isUnfinished := slices.Contains([]string{"each", "for", "if", "skipIf", "runIf", "todoIf", "prop"}, c.last().name)
	isSuite := slices.Contains(suiteNames, root) || c.has("describe", "suite")
	if !isModified || isUnfinished || (!slices.Contains(suiteNames, root) && !slices.Contains(testNames, root)) || len(arguments(call)) == 0 {
		return definition{}, false
	}
	d := definition{call: call, isSuite: isSuite}
	d.disabled = root[0] == 'x' || c.has("skip", "ignore", "todo", "failing", "fails") || hasOption(call, "skip", "ignore", "todo", "fails")
	d.focused = root[0] == 'f' || c.has("only") || hasOption(call, "only")
	if i := c.index("each", "for", "prop"); i >= 0 {
		d.table = arguments(c[i].call)
	}
	return d, true
}

// hasOption reports whether an options argument surely turns one of the names on.
func hasOption(call *node, names ...string) bool {
	return slices.ContainsFunc(arguments(call), func(options *node) bool {
		return options.Is("object") && slices.ContainsFunc(options.Kids(), func(option *node) bool {
			value := option.Get("value")
			return slices.Contains(names, keyName(option.Get("key"))) && (value.Is("true") || isString(value))
		})
	})
}

// startsTests reports whether a file with an ordinary name defines tests as it loads.
func (m *module) startsTests() bool {
	return slices.ContainsFunc(m.root.Kids(), func(statement *node) bool {
		d, ok := m.definitionOf(settled(statement.Kid(0)))
		if !ok || !statement.Is("expression_statement") {
			return false
		}
		root := chainOf(d.call)[0].name
		from, isImported := m.imports[root]
		isRunners := slices.Contains(testLibraries, from.specifier) || (!isImported && m.values[root] == nil)
		return isRunners && slices.ContainsFunc(arguments(d.call), isFunction)
	})
}

// suite is a describe block, or the file.
type suite struct {
	parent            *suite
	titles            []string
	disabled, focused bool
	// asserts is set when something in it other than a test does, such as a hook or a stub.
	asserts bool
}

func (s *suite) assertsForItsTests() bool {
	return s != nil && (s.asserts || s.parent.assertsForItsTests())
}

type placedTest struct {
	definition
	suite *suite
}

// tests reads the tests and helpers under a node.
func (m *module) tests(root *node) ([]source.Test, map[string]*steps.Node) {
	if root == nil {
		return nil, nil
	}
	helpers := m.findHelpers(root)
	var placed []placedTest
	var visit func(n *node, in *suite, inHelper bool)
	visit = func(n *node, in *suite, inHelper bool) {
		d, isDefinition := m.definitionOf(n)
		switch {
		case isDefinition && !d.isSuite:
			placed = append(placed, placedTest{d, in})
			return
		case isDefinition:
			title, _ := titleOf(d)
			in = &suite{parent: in, titles: append(slices.Clip(in.titles), title), disabled: in.disabled || d.disabled, focused: in.focused || d.focused}
			inHelper = false
		case n.Is("call_expression") && !inHelper:
			in.asserts = in.asserts || helpers.asserts(n)
		}
		for _, child := range n.Children {
			visit(child, in, inHelper || helpers.isOne[n])
		}
	}
	visit(root, &suite{}, false)

	var tests []source.Test
	for _, each := range placed {
		tests = append(tests, m.test(each, helpers))
	}
	return tests, helpers.lowered()
}

func (m *module) test(t placedTest, helpers *helperSet) source.Test {
	test := source.Test{
		Suite: t.suite.titles, Line: t.call.Line, EndLine: t.call.EndLine,
		Disabled: t.disabled || t.suite.disabled, Focused: t.focused || t.suite.focused,
	}
	test.Name, test.Pattern = titleOf(t.definition)
	rest := definingArguments(t.call)
	if hasTitle(t.call, helpers) {
		rest = rest[1:]
	} else {
		test.Pattern = anyTitle
	}
	test.Digest = digest(slices.Concat(t.table, rest)...)
	rest = slices.DeleteFunc(slices.Clone(rest), func(n *node) bool { return n == at(rest, 0) && n.Is("object") })
	body := bare(at(rest, 0))
	l := &lowerer{module: m, helpers: helpers}
	switch {
	case body == nil:
		test.Disabled = true
	case isFunction(body):
		test.Disabled = test.Disabled || skipsItself().MatchString(body.Get("body").Kid(0).Text())
		test.Body = l.test(body, t.table != nil)
	case helpers.byName[body.Text()] != nil:
		test.Body = l.macroCall(body, rest[1:])
		test.Pattern = anyTitle // a macro may make its own title
	}
	if test.Body != nil && t.suite.assertsForItsTests() {
		test.Body.Kids = append(test.Body.Kids, &steps.Node{Kind: steps.Check, Text: "hook", Line: test.EndLine})
	}
	if !m.renders(t.call) {
		test.Pin = m.pinFor(t.call, body)
	}
	return test
}

var skipsItself = compile(`^(return\s+)?(this|t|ctx|context)\.(skip|todo)\(\s*(['"` + "`" + `)])`)

func hasTitle(call *node, helpers *helperSet) bool {
	first := definingArguments(call)[0]
	isMacro := helpers.byName[first.Text()] != nil && !slices.ContainsFunc(arguments(call), isFunction)
	return !isFunction(first) && !first.Is("object") && !isMacro
}

const anyTitle = `(?s)^.*$`

var placeholder = compile(`%[sdifjoOpc#$%]|\$[\w#]+(\.\w+)*`)

// titleOf returns a title as written, and a pattern for it if the runner's may differ.
func titleOf(d definition) (title, pattern string) {
	first := bare(definingArguments(d.call)[0])
	if isFunction(first) {
		return first.Get("name").Text(), anyTitle
	}
	quote := func(text string) string {
		fixed := []string{text}
		if d.table != nil {
			fixed = placeholder().Split(text, -1)
		}
		for i, part := range fixed {
			fixed[i] = regexp.QuoteMeta(part)
		}
		return strings.Join(fixed, ".*")
	}
	title, pattern = unquote(first), titlePattern(first, quote)
	if pattern == regexp.QuoteMeta(title) {
		return title, ""
	}
	return title, "(?s)^" + pattern + "$"
}

func titlePattern(n *node, quote func(string) string) string {
	switch n = bare(n); {
	case isString(n):
		return quote(unquote(n))
	case n.Is("template_string"):
		var fixed []string
		for _, part := range templateParts(n) {
			fixed = append(fixed, quote(part.text))
		}
		return strings.Join(fixed, ".*")
	case n.Is("binary_expression") && operator(n) == "+":
		return titlePattern(n.Get("left"), quote) + titlePattern(n.Get("right"), quote)
	}
	return ".*"
}

// pins are the ways to assert a value, each with a sign that a test is written that way.
var pins = []struct {
	sign lazyRegexp
	pin  string
}{
	{compile(`\bt\.assert\.`), "t.assert.deepStrictEqual({call}, {result});"},
	{compile(`\)\s*\.(not\.)?to\.`), "expect({call}).to.deep.equal({result});"},
	{compile(`\.should\.`), "{call}.should.eql({result});"},
	{compile(`\bexpect\(`), "expect({call}).toEqual({result});"},
	{compile(`\bassert(Equals|Exists|StrictEquals)\(|\bDeno\.test\b`), "assertEquals({call}, {result});"},
	{compile(`\bassert\b`), "assert.deepStrictEqual({call}, {result});"},
	{compile(`\bt\.(is|true|truthy|deepEqual|pass)\(|['"]ava['"]`), "t.deepEqual({call}, {result});"},
	{compile(`['"]node:test['"]`), "assert.deepStrictEqual({call}, {result});"},
}

func (m *module) pinFor(call, body *node) string {
	pin := pinIn([]byte(call.Text()))
	if pin == "" {
		pin = m.filePin()
	}
	if body.Child("async") != nil && strings.Contains(body.Text(), "await ") {
		return strings.Replace(strings.Replace(pin, "({call}", "(await {call}", 1), "{call}.", "(await {call}).", 1)
	}
	return pin
}

func (m *module) filePin() string {
	if m.pin == "" {
		m.pin = cmp.Or(pinIn(m.content), "expect({call}).toEqual({result});")
	}
	return m.pin
}

func pinIn(text []byte) string {
	for _, each := range pins {
		if each.sign().Match(text) {
			return each.pin
		}
	}
	return ""
}
