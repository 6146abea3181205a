package rust

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/cargotoml"
	"gutcheck/internal/source"
	"gutcheck/internal/steps"
)

const pin = "assert_eq!({call}, {result});"

// readTests describes a file's tests and doctests, and lowers the helpers that they may call.
func readTests(file *module, functions, helpers []*node) ([]source.Test, map[string]*steps.Node) {
	l := &lowering{helpers: map[string]*steps.Node{}, asserting: assertingNames(helpers)}
	if len(functions) > 0 {
		l.supportAsserting = supportAsserting(file)
	}
	inlined := inlinable(helpers)
	for name := range inlined {
		l.helpers[name] = nil
	}
	for name, helper := range inlined {
		l.helpers[name] = l.function(helper)
	}
	tests := doctests(file.body)
	for _, function := range functions {
		tests = append(tests, l.test(function))
	}
	slices.SortStableFunc(tests, func(a, b source.Test) int { return a.Line - b.Line })
	return tests, l.helpers
}

// inlinable returns the helpers that a bare name is sure to mean.
func inlinable(helpers []*node) map[string]*node {
	byName, count := map[string]*node{}, map[string]int{}
	for _, helper := range helpers {
		if name := helper.Get("name").Text(); ownerOf(helper) == nil {
			byName[name] = helper
			if count[name]++; count[name] > 1 || helper.Damaged || isBoundCheck(helper) {
				delete(byName, name)
			}
		}
	}
	return byName
}

// isBoundCheck reports whether a helper is an assertion for the compiler, such as fn is_send(_: impl Send) {}.
func isBoundCheck(helper *node) bool {
	return len(helper.Get("body").Kids()) == 0 && (helper.Get("type_parameters") != nil || holds(helper, "abstract_type"))
}

var assertion = regexp.MustCompile(`(?i)assert|panic!|unreachable!|snapshot|\b(verify|check|ensure|bail|expect_)\w*!?\s*\(`)

// assertingNames returns the names of the functions that assert, or call one of the others that does.
func assertingNames(functions []*node) map[string]bool {
	names := map[string]bool{}
	for grew := true; grew; {
		grew = false
		for _, function := range functions {
			name, body := function.Get("name").Text(), function.Get("body")
			if !names[name] && (assertion.MatchString(body.Text()) || isBoundCheck(function) || mentions(body, names)) {
				names[name], grew = true, true
			}
		}
	}
	return names
}

func mentions(body *node, names map[string]bool) (found bool) {
	body.Walk(func(n *node) bool {
		found = found || n.Is("identifier", "field_identifier") && names[n.Text()]
		return !found
	})
	return found
}

type supportKey string

var supportName = regexp.MustCompile(`(?i)test|mock|fixture|support|harness`)

// supportAsserting returns the asserting helpers that a package's tests share between files.
func supportAsserting(file *module) map[string]bool {
	owner := cargotoml.Owner(file.tree, file.file)
	if owner == nil {
		return nil
	}
	return source.Cached(file.tree, supportKey(owner.Dir), func() map[string]bool {
		var helpers []*node
		for _, name := range file.tree.Under(owner.Dir) {
			if path.Ext(name) != ".rs" || !supportName.MatchString(strings.TrimPrefix(name, owner.Dir)) || !sharesFunctions.Match(file.tree.Read(name)) {
				continue
			}
			helpers = append(helpers, slices.DeleteFunc(functionsIn(parseFile(file.tree, name).root), isTest)...)
		}
		return assertingNames(helpers)
	})
}

var sharesFunctions = regexp.MustCompile(`\bpub\b[^;{]*\b(fn|trait)\b`)

func (l *lowering) test(function *node) source.Test {
	test := source.Test{
		Name: function.Get("name").Text(), Line: function.Line, EndLine: function.EndLine, Pin: pin,
		Disabled: attribute(function, "ignore") != nil,
		Digest:   digest(append(attributes(function), function.Get("parameters"), function.Get("body"))...),
	}
	for mod := function.Ancestor("mod_item"); mod != nil; mod = mod.Ancestor("mod_item") {
		test.Suite = slices.Insert(test.Suite, 0, mod.Get("name").Text())
	}
	// The runner places a generated case at its attribute.
	if marker := attribute(function, testAttributes...); len(function.Get("parameters").Kids()) > 0 {
		test.Line = marker.Line
	}
	if !function.Damaged {
		test.Body = l.testBody(function)
	}
	return test
}

// plainAttributes add no check of their own to a test.
var plainAttributes = strings.Fields("test rstest case test_case test_matrix cfg cfg_attr allow expect ignore should_panic serial parallel traced_test doc awt")

func (l *lowering) testBody(function *node) *steps.Node {
	body := l.function(function)
	body.Kind, body.Names = steps.Block, nil
	result := function.Get("return_type")
	isJudgedOutside := result != nil && !strings.HasSuffix(lastSegment(result), "Result") ||
		slices.ContainsFunc(attributes(function), func(found *node) bool {
			return !slices.Contains(plainAttributes, lastSegment(found.Kid(0))) || strings.Contains(found.Text(), "=>")
		})
	switch {
	case attribute(function, "should_panic") != nil:
		return block(function, check(function, "should_panic", steps.Throws, body))
	case isJudgedOutside:
		return block(function, check(function, "", steps.Other, body))
	case result != nil:
		checkReturns(body)
	}
	return body
}

// checkReturns makes checks of the results of a test that returns a Result.
func checkReturns(body *steps.Node) {
	body.Walk(func(n *steps.Node) bool {
		if n.Kind == steps.Return && len(n.Kids) == 1 && (n.Kids[0].Kind != steps.Literal || n.Kids[0].Text != "Ok") {
			kind := steps.Other
			if n.Kids[0].Kind == steps.Call {
				kind = steps.NoError
			} else if n.Kids[0].Text == "Err" {
				kind = steps.Fail
			}
			n.Kids[0] = &steps.Node{Kind: steps.Check, Assert: kind, Text: "return", Line: n.Line, Kids: []*steps.Node{n.Kids[0]}}
			return false
		}
		return true
	})
}
