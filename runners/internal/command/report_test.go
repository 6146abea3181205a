package command

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/source"
	"gutcheck/internal/trial"
)

func newTree(t *testing.T, files map[string]string) *source.Tree {
	t.Helper()
	root := t.TempDir()
	for name, content := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(root, name), []byte(content), 0o644))
	}
	return source.NewTree(root, slices.Collect(maps.Keys(files)))
}

// Every test has a namesake, so that a name alone finds none of them.
var suites = map[string]string{
	"tests/test_cart.py":  "class TestTotal:\n    def test_works(self, n):\n        pass\n",
	"tests/test_label.py": "class TestTotal:\n    def test_works(self):\n        pass\n",
	"web/cart.test.js":    "describe('cart', () => {\n  it('works', () => {});\n  it.each([1])('adds %i', () => {});\n});\nit('twin', () => {});",
	"web/label.test.js":   "describe('label', () => {\n  it('works', () => {});\n});\nit('twin', () => {});",
	"cart/cart_test.go":   "package cart\nimport \"testing\"\nfunc TestWorks(t *testing.T) {}",
	"label/label_test.go": "package label\nimport \"testing\"\nfunc TestWorks(t *testing.T) {}",
	"src/cart.rs":         "mod tests {\n#[test]\nfn rounds() {}\n}",
	"src/label.rs":        "mod tests {\n#[test]\nfn rounds() {}\n}",
	"tests/it.rs":         "#[test]\nfn rounds() {}",

	"src/test/java/shop/CartTest.java":  "package shop;\nclass CartTest {\n@Test void adds() {}\n}",
	"src/test/java/shop/LabelTest.java": "package shop;\nclass LabelTest {\n@Test void adds() {}\n}",
}

func TestCasesAreFoundInTheTree(t *testing.T) {
	tests := indexOf(newTree(t, suites), ".")
	for _, c := range []struct{ dialect, suite, attributes, want string }{
		{"pytest", `name="pytest"`, `classname="tests.test_cart.TestTotal" name="test_works[a.b]"`, "tests/test_cart.py:2"},
		{"jest-junit", `name="label"`, `classname="label works" name="label works"`, "web/label.test.js:2"},
		{"jest-junit, each", `name="cart"`, `classname="cart adds 1" name="cart adds 1"`, "web/cart.test.js:3"},
		{"jest-junit, ambiguous", `name="undefined"`, `classname=" twin" name=" twin"`, wholeCommand + ":0"},
		{"vitest", `name="web/cart.test.js"`, `classname="web/cart.test.js" name="twin"`, "web/cart.test.js:5"},
		{"vitest, nested", `name="web/cart.test.js"`, `classname="web/cart.test.js" name="cart &gt; works"`, "web/cart.test.js:2"},
		{"mocha", `name="Mocha Tests"`, `classname="label" name="works"`, "web/label.test.js:2"},
		{"mocha-junit-reporter", `name="Root Suite" file="/copy/web/label.test.js"`, `classname="twin" name="twin"`, "web/label.test.js:4"},
		{"node", `name="cart"`, `classname="test" name="works"`, "web/cart.test.js:2"},
		{"surefire", `name="shop.LabelTest"`, `classname="shop.LabelTest" name="adds(int)[2]"`, "src/test/java/shop/LabelTest.java:3"},
		{"gotestsum", `name="example.com/m/label"`, `classname="example.com/m/label" name="TestWorks/empty_cart"`, "label/label_test.go:3"},
		{"nextest", `name="shop"`, `classname="shop" name="label::tests::rounds"`, "src/label.rs:3"},
		{"nextest, integration", `name="shop::it"`, `classname="shop::it" name="rounds"`, "tests/it.rs:2"},
		{"a file that is not there", `name="x"`, `name="works" file="gone.test.js"`, wholeCommand + ":0"},
	} {
		cases := parseReport([]byte("<testsuites><testsuite " + c.suite + "><testcase " + c.attributes + "/></testsuite></testsuites>"))
		require.Len(t, cases, 1, c.dialect)
		found := tests.result(cases[0])
		assert.Equal(t, c.want, fmt.Sprint(found.ID.File, ":", found.Line), c.dialect)
	}
}

func TestOutcomes(t *testing.T) {
	for content, want := range map[string]trial.Status{
		`<system-out>Error</system-out>`:                                                      trial.Passed,
		`<flakyFailure message="first try"/>`:                                                 trial.Passed,
		`<skipped type="todo"/><failure/>`:                                                    trial.Skipped,
		`<failure message="assert 1 == 2">x.py:3: AssertionError</failure>`:                   trial.Failed,
		"<failure>Error: \x1b[2mexpect(\x1b[22mreceived).toBe&#27;[2m&#x0;</failure>":         trial.Failed,
		`<failure message="Failed" type="">cart_test.go:7: got 3</failure>`:                   trial.Failed,
		`<failure message="TypeError: bad operand">assert f() + 1</failure>`:                  trial.Crashed,
		`<failure message="Failed" type="">panic: runtime error: index</failure>`:             trial.Crashed,
		`<error message="failed on setup"/>`:                                                  trial.Crashed,
		`<failure type="testTimeoutFailure" message="test timed out after 5ms"/>`:             trial.TimedOut,
		`<failure>Error: thrown: "Exceeded timeout of 5000 ms for a test."</failure>`:         trial.TimedOut,
		`<error type="java.util.concurrent.TimeoutException" message="a() timed out"/>`:       trial.TimedOut,
		`<failure message="Failed: Timeout (&gt;1.0s) from pytest-timeout."/>`:                trial.TimedOut,
		`<failure type="test timeout"/>`:                                                      trial.TimedOut,
		`<failure message="expected: &lt;TimeoutException&gt;" type="AssertionFailedError"/>`: trial.Failed,
		`<failure message="assert 'x' == 'test timed out after 5'"/>`:                         trial.Failed,
		`<failure message="test timed out after 5ms">code: 'ERR_ASSERTION'</failure>`:         trial.Failed,
		`<failure message="assert 'x' == 'test abort (unknown)'"/>`:                           trial.Failed,
		`<failure type="cancelledByParent" message="did not finish before its parent"/>`:      trial.Unfinished,
	} {
		cases := parseReport([]byte(`<testsuite><testcase name="t">` + content + `</testcase></testsuite>`))
		require.Len(t, cases, 1, content)
		assert.Equal(t, want, cases[0].outcome().Status, content)
	}
}

func TestEncodingsAndDamage(t *testing.T) {
	for content, want := range map[string][]string{
		"\uFEFF<testsuite><testcase name='é'/></testsuite>":                                         {"é"},
		"<?xml version='1.0' encoding='ISO-8859-1'?><testsuite><testcase name='\xe9'/></testsuite>": {"é"},
		"<?xml version='1.0' encoding='UTF-8'?><testsuite><testcase name='a\xff'/></testsuite>":     {"a\uFFFD"},
		"<testsuite><testcase name='a'/><testcase name=":                                            nil,
		"<project><testcase name='a'/></project>":                                                   nil,
	} {
		var got []string
		for _, c := range parseReport([]byte(content)) {
			got = append(got, c.Name)
		}
		assert.Equal(t, want, got, content)
	}
}
