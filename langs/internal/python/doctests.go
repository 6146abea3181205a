package python

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/internal/steps"
	"gutcheck/langs/internal/syntax"
)

var (
	exampleLine = regexp.MustCompile(`(?m)^\s*(?:>>>|\.\.\.) (.*)`)
	calledName  = regexp.MustCompile(`(\w+)\(`)
)

// doctests lists the docstrings that hold examples. Whether they are run is for the runner to say.
func doctests(root *syntax.Node, file string) []source.Test {
	var tests []source.Test
	root.Walk(func(n *syntax.Node) bool {
		docstring := cmp.Or(n.Get("body"), n).Kid(0)
		if n.Is("module", "class_definition", "function_definition") && isDocstring(docstring) && strings.Contains(docstring.Text(), ">>> ") {
			name := qualified(n, n.Get("name").Text())
			if n == root {
				name = path.Base(strings.TrimSuffix(strings.TrimSuffix(file, ".py"), "/__init__"))
			}
			tests = append(tests, source.Test{
				Name: name, Pattern: `^(.*\.)?` + regexp.QuoteMeta(strings.ToValidUTF8(name, "")) + "$", Line: docstring.Line, EndLine: docstring.EndLine,
				Digest: examplesDigest(docstring.Text()), Pin: ">>> {call}\n{result}", Body: exampleChecks(docstring),
			})
		}
		return !n.Is("function_definition", "expression_statement")
	})
	return tests
}

// examplesDigest covers each example and the output under it, and not the prose around them.
func examplesDigest(docstring string) string {
	var examples []string
	inExample := false
	for line := range strings.Lines(docstring) {
		line = strings.Trim(line, " \t\r\n")
		inExample = strings.Contains(line, ">>> ") || inExample && strings.Trim(line, `"'`) != ""
		if inExample {
			examples = append(examples, line)
		}
	}
	return textDigest(strings.Join(examples, "\n"))
}

// exampleChecks takes every call in the examples as checked, since doctest compares all that they print.
func exampleChecks(docstring *syntax.Node) *steps.Node {
	check := &steps.Node{Kind: steps.Check, Assert: steps.Other, Text: "doctest", Line: docstring.Line}
	for _, example := range exampleLine.FindAllStringSubmatch(docstring.Text(), -1) {
		for _, name := range calledName.FindAllStringSubmatch(example[1], -1) {
			callee := node(steps.Name, name[1], docstring)
			call := node(steps.Call, "", docstring, callee)
			call.Builtin = pureBuiltins[name[1]]
			check.Kids = append(check.Kids, call)
		}
	}
	return node(steps.Block, "", docstring, check)
}
