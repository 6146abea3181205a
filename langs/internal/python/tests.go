package python

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/internal/steps"
	"gutcheck/langs/internal/syntax"
)

const (
	assertPin   = "assert {call} == {result}"
	unittestPin = "self.assertEqual({call}, {result})"
)

var (
	skippingCalls  = set("pytest.skip pytest.xfail self.skipTest")
	seedsOrFreezes = regexp.MustCompile(`\bseed\(|freeze_time|time_machine|\bfreezer\b`)
)

// testFile is what the tests of one file have around them.
type testFile struct {
	tree *source.Tree
	path string
	root *syntax.Node
	// origins maps each imported name to its full dotted name.
	origins map[string]string
	// fromTestCode holds the names that are imported from other test code.
	fromTestCode map[string]bool
	// defined holds the names that the file itself defines, which hide the built-in ones.
	defined  map[string]bool
	helpers  map[string]*syntax.Node
	fixtures []fixtureInfo
	// steady is set when the file seeds its random numbers or freezes the clock.
	steady bool
}

func newTestFile(tree *source.Tree, name string, root *syntax.Node) *testFile {
	f := &testFile{
		tree: tree, path: name, root: root, steady: seedsOrFreezes.MatchString(root.Text()),
		origins: map[string]string{}, fromTestCode: map[string]bool{}, defined: map[string]bool{}, helpers: map[string]*syntax.Node{},
	}
	for _, each := range importsIn(root.Text()) {
		top, _, _ := strings.Cut(each.module, ".")
		bound, origin := cmp.Or(each.alias, each.name, top), strings.TrimSuffix(each.module+"."+each.name, ".")
		if each.alias == "" && each.name == "" {
			origin = top
		}
		f.origins[bound] = origin
		if tree != nil {
			files := each.files(tree, name)
			f.fromTestCode[bound] = len(files) > 0 && Language{}.Role(files[len(files)-1]) == source.TestCode
		}
	}
	f.findHelpers()
	f.fixtures = f.visibleFixtures()
	return f
}

// findHelpers keeps the functions whose bare name can mean nothing else.
func (f *testFile) findHelpers() {
	seen := map[string]bool{}
	for _, function := range outerFunctions(f.root) {
		name, isMethod := function.Get("name").Text(), ownerClass(function) != nil
		f.defined[name] = f.defined[name] || !isMethod
		isPlain := len(decoratorsOf(function)) == 0 || len(decoratorsOf(function)) == 1 && hasDecorator(function, "staticmethod", "classmethod")
		if seen[name] || !isPlain || function.Damaged || yields(function) || f.origins[name] != "" || isMethod && pureBuiltins[name] {
			delete(f.helpers, name)
		} else if !isTest(function) {
			f.helpers[name] = function
		}
		seen[name] = true
	}
}

// outerFunctions lists the functions and methods that are not inside another function.
func outerFunctions(root *syntax.Node) []*syntax.Node {
	var found []*syntax.Node
	root.Walk(func(n *syntax.Node) bool {
		if n.Is("function_definition") {
			found = append(found, n)
		}
		return !n.Is("function_definition", "expression_statement")
	})
	return found
}

func isTest(function *syntax.Node) bool {
	return strings.HasPrefix(function.Get("name").Text(), "test") && !hasDecorator(function, "fixture", "property")
}

func testDefinitions(root *syntax.Node) []*syntax.Node {
	return slices.DeleteFunc(outerFunctions(root), func(function *syntax.Node) bool { return !isTest(function) })
}

func (f *testFile) read() ([]source.Test, map[string]*steps.Node) {
	var tests []source.Test
	for _, function := range testDefinitions(f.root) {
		test := source.Test{
			Name: function.Get("name").Text(), Suite: enclosingNames(function), Line: function.Line, EndLine: lastToken(function).EndLine,
			Digest:   digest(append(decoratorsOf(function), function.Get("parameters"), function.Get("body"))...),
			Disabled: isDisabled(function), Pin: assertPin,
		}
		if strings.Contains(ownerClass(function).Get("superclasses").Text(), "TestCase") {
			test.Pin = unittestPin
		}
		if !function.Damaged {
			test.Body = f.lowerer().block(function.Get("body"))
			test.Body.Kids = append(f.surroundingChecks(function), test.Body.Kids...)
		}
		tests = append(tests, test)
	}
	helpers := map[string]*steps.Node{}
	for name, function := range f.helpers {
		helpers[name] = f.lowerer().function(function)
	}
	return tests, helpers
}

// isDisabled reports whether a test is skipped or expected to fail under every condition.
func isDisabled(test *syntax.Node) bool {
	if statements := statementsOf(test); len(statements) > 0 && skippingCalls[calleeOf(statements[0].Kid(0)).Text()] {
		return true
	}
	var marks []*syntax.Node
	for scope := test; scope != nil; scope = scope.Ancestor("class_definition", "module") {
		marks = append(marks, decoratorsOf(scope)...)
		for _, statement := range cmp.Or(scope.Get("body"), scope).Kids() {
			if assignment := statement.Child("assignment"); assignment.Get("left").Text() == "pytestmark" {
				marks = append(marks, assignment.Get("right"))
				marks = append(marks, assignment.Child("list").Kids()...)
			}
		}
	}
	return slices.ContainsFunc(marks, disables)
}

func disables(mark *syntax.Node) bool {
	first := mark.Get("arguments").Kid(0)
	switch lastName(calleeOf(mark)) {
	case "skip", "expectedFailure":
		return true
	case "skipif", "skipIf":
		return first.Is("true")
	case "xfail":
		return first == nil || first.Is("true") || first.Is("keyword_argument") && first.Get("name").Text() != "condition"
	}
	return false
}
