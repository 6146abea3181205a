package python

import (
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/steps"
	"gutcheck/langs/internal/convention"
	"gutcheck/langs/internal/syntax"
)

var (
	assertName   = regexp.MustCompile(`(?i)^_*(assert|expect($|_))`)
	checkingName = regexp.MustCompile(`(?i)^_*(assert|expect|check|verify|should|must|require|ensure|snapshot)`)
	negativeName = regexp.MustCompile(`(?i)^assert_?(not_(called|awaited)|no_?logs)`)

	pureBuiltins = set(`abs bool bytes dict enumerate float format frozenset int len list max min print repr reversed round set
		sorted str sum tuple zip`)
	pureLibrary = set(`json.dumps pprint.pprint pprint.pformat copy.copy copy.deepcopy dataclasses.asdict dataclasses.astuple
		traceback.print_exc decimal.Decimal fractions.Fraction datetime.date datetime.datetime datetime.time datetime.timedelta
		pathlib.Path range`)
	builtinTypes = set("bool bytearray bytes complex dict float frozenset int list object set str tuple")
	abstractType = regexp.MustCompile(`^(typing|collections\.abc|numbers)\.[A-Z]\w*$`)
	volatile     = regexp.MustCompile(`^(time\.(time|monotonic|perf_counter)(_ns)?|datetime\.date(time)?\.(now|utcnow|today)|` +
		`(numpy\.)?random\.[a-z]\w*|uuid\.uuid[14]|secrets\.\w+|os\.urandom)$`)

	// blockAssertions are about what a block or a callable does.
	blockAssertions = map[string]steps.Assertion{
		"raises": steps.Throws, "RaisesGroup": steps.Throws, "assertRaises": steps.Throws, "assertRaisesRegex": steps.Throws,
		"assertRaisesMessage": steps.Throws, "warns": steps.Other, "deprecated_call": steps.Other, "assertWarns": steps.Other,
		"assertWarnsRegex": steps.Other, "assertLogs": steps.Other, "assertNoLogs": steps.Negative,
		"does_not_raise": steps.Negative, "not_raises": steps.Negative,
	}
	// unittestOperators gives the comparison that each method of TestCase asserts.
	unittestOperators = map[string]string{
		"assertEqual": "==", "assertEquals": "==", "assertListEqual": "==", "assertDictEqual": "==", "assertSetEqual": "==",
		"assertTupleEqual": "==", "assertSequenceEqual": "==", "assertMultiLineEqual": "==", "assertCountEqual": "==",
		"assertAlmostEqual": "==", "assertNotEqual": "!=", "assertIs": "is", "assertIsNot": "is not", "assertIn": "in",
		"assertNotIn": "not in", "assertGreater": ">", "assertGreaterEqual": ">=", "assertLess": "<", "assertLessEqual": "<=",
	}
)

// origin returns a plain or dotted name in full, through the file's imports.
func (f *testFile) origin(n *syntax.Node) string {
	if n.Is("attribute") {
		return f.origin(n.Get("object")) + "." + lastName(n)
	}
	if full := f.origins[n.Text()]; full != "" {
		return full
	}
	if f.defined[n.Text()] {
		return "." + n.Text()
	}
	return n.Text()
}

func (f *testFile) isBuiltinType(n *syntax.Node) bool {
	if n = unwrapped(n); n.Is("tuple", "binary_operator") {
		return len(n.Kids()) > 0 && !slices.ContainsFunc(n.Kids(), func(kid *syntax.Node) bool { return !f.isBuiltinType(kid) })
	}
	return builtinTypes[f.origin(n)] || abstractType.MatchString(f.origin(n))
}

// call lowers a call. One that stands alone, with its result unused, is there for its effect, which may be to assert.
func (l lowerer) call(n *syntax.Node, standsAlone bool) *steps.Node {
	callee, arguments := unwrapped(n.Get("function")), argumentsOf(n)
	if known := l.builtinForm(n, l.origin(callee), arguments); known != nil {
		return known
	}
	if known := l.knownAssertion(n, callee, arguments); known != nil {
		return known
	}
	origin := l.origin(callee)
	lowered := node(steps.Call, "", n, append([]*steps.Node{l.expression(callee)}, l.expressions(arguments)...)...)
	lowered.Builtin = pureBuiltins[origin] || pureLibrary[origin] || convention.IsLogging(origin)
	lowered.Volatile = !l.steady && volatile.MatchString(origin) && lastName(callee) != "default_rng"
	if !l.mayAssert(callee, arguments, standsAlone) {
		return lowered
	}
	kind := steps.Other
	if negativeName.MatchString(lastName(callee)) {
		kind = steps.Negative
	}
	// The arguments are what it checks, so they stand under the check itself.
	checked := slices.Clone(lowered.Kids[1:])
	lowered.Kids = lowered.Kids[:1]
	return l.assertion(kind, lastName(callee), n, append(checked, lowered)...)
}

// mayAssert reports whether a call may hold assertions that cannot be followed.
func (l lowerer) mayAssert(callee *syntax.Node, arguments []*syntax.Node, standsAlone bool) bool {
	name, receiver := lastName(callee), callee.Get("object")
	onSelf := receiver.Text() == "self" || receiver.Text() == "cls"
	if helper := l.helpers[name]; helper != nil && (receiver == nil || onSelf) {
		return slices.ContainsFunc(arguments, func(argument *syntax.Node) bool {
			return argument.Is("keyword_argument", "list_splat", "dictionary_splat")
		})
	}
	if onSelf {
		return name != "subTest" && name != "skipTest"
	}
	first, _, _ := strings.Cut(callee.Text(), ".")
	isTestCode := l.fromTestCode[first] || receiver == nil && l.defined[name] || receiver != nil && l.helpers[name] != nil && standsAlone
	givenTheTest := slices.ContainsFunc(arguments, func(argument *syntax.Node) bool { return argument.Text() == "self" })
	isChecker := checkingName.MatchString(name) || checkingName.MatchString(first)
	return isTestCode || givenTheTest || assertName.MatchString(name) || standsAlone && isChecker
}

// builtinForm lowers the built-in functions that have a kind of step of their own.
func (l lowerer) builtinForm(n *syntax.Node, origin string, arguments []*syntax.Node) *steps.Node {
	switch {
	case origin == "isinstance" && len(arguments) == 2:
		return l.instanceTest(arguments[0], arguments[1])
	case origin == "math.isclose" && len(arguments) > 1 && !arguments[1].Is("keyword_argument"):
		return l.comparison("==", arguments[0], arguments[1])
	case len(arguments) != 1:
		return nil
	case origin == "bool":
		return node(steps.Operator, "!", n, node(steps.Operator, "!", n, l.expression(arguments[0])))
	case origin == "type":
		return node(steps.TypeOf, "", n, l.expression(arguments[0]))
	case origin == "callable":
		return node(steps.TypeTest, "function", n, l.expression(arguments[0]))
	case origin == "all" && arguments[0].Is("generator_expression", "list_comprehension"):
		return l.clauses(arguments[0].Kids()[1:], arguments[0].Get("body"))
	case origin == "asyncio.run", lastName(n.Get("function")) == "run_until_complete":
		return l.expression(arguments[0])
	}
	return nil
}

func (l lowerer) instanceTest(value, class *syntax.Node) *steps.Node {
	if l.isBuiltinType(class) {
		return node(steps.TypeTest, class.Text(), value, l.expression(value))
	}
	return node(steps.Operator, "isinstance", value, l.expression(value), l.expression(class))
}

// knownAssertion lowers the assertions of pytest and unittest.
func (l lowerer) knownAssertion(n, callee *syntax.Node, arguments []*syntax.Node) *steps.Node {
	name := lastName(callee)
	isMethod := callee.Get("object").Text() == "self" && l.helpers[name] == nil
	if !isMethod && !strings.HasPrefix(l.origin(callee), "pytest.") {
		return nil
	}
	if kind, ok := blockAssertions[name]; ok && len(arguments) > 1 { // raises(Error, function, argument)
		return check(kind, name, n, node(steps.Call, "", n, l.expressions(arguments[1:])...))
	}
	if name == "fail" && isMethod {
		return l.assertion(steps.Fail, name, n)
	}
	if name == "fail" {
		return check(steps.Fail, name, n) // pytest's failure is no Exception
	}
	positional := arguments
	if i := slices.IndexFunc(arguments, func(a *syntax.Node) bool { return a.Is("keyword_argument", "list_splat", "dictionary_splat") }); i >= 0 {
		positional = arguments[:i]
	}
	condition := l.unittestCondition(name, positional)
	switch {
	case condition == nil:
		return nil
	case condition.Kind == steps.Operator && condition.Text == "==":
		return l.assertion(steps.Equal, name, n, condition.Kids...)
	}
	return l.assertion(steps.Truthy, name, n, condition)
}

func (l lowerer) unittestCondition(name string, arguments []*syntax.Node) *steps.Node {
	if len(arguments) == 0 {
		return nil
	}
	first := arguments[0]
	switch name {
	case "assertTrue":
		return l.expression(first)
	case "assertFalse":
		return node(steps.Operator, "!", first, l.expression(first))
	case "assertIsNone":
		return node(steps.Operator, "==", first, l.expression(first), node(steps.Null, "None", first))
	case "assertIsNotNone":
		return node(steps.Operator, "!=", first, l.expression(first), node(steps.Null, "None", first))
	}
	if len(arguments) > 1 && name == "assertIsInstance" {
		return l.instanceTest(first, arguments[1])
	}
	if operator, ok := unittestOperators[name]; ok && len(arguments) > 1 {
		return l.comparison(operator, first, arguments[1])
	}
	return nil
}
