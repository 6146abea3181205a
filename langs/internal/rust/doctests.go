package rust

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/internal/steps"
)

var (
	fence      = regexp.MustCompile("^\\s*(```+|~~~+)\\s*(.*?)\\s*$")
	rustTag    = regexp.MustCompile(`^(rust|should_panic|no_run|ignore(-.*)?|compile_fail|test_harness|standalone_crate|edition\d+|E\d+)$`)
	hiddenLine = regexp.MustCompile(`^\s*#( |$)`)
)

// example is a fenced block in a doc comment.
type example struct {
	first  *node
	marker string
	tags   []string
	lines  []string
}

// doctests lists the Rust examples in a file's /// and //! comments.
func doctests(root *node) []source.Test {
	var tests []source.Test
	var open *example
	root.Walk(func(n *node) bool {
		if !n.Is("line_comment") || n.Get("doc") == nil {
			return true
		}
		line := strings.TrimRight(n.Text()[len("///"):], "\r\n")
		if open != nil && n.Line != open.first.Line+len(open.lines)+1 {
			open = nil
		}
		switch match := fence.FindStringSubmatch(line); {
		case match != nil && open == nil:
			open = &example{first: n, marker: match[1], tags: strings.FieldsFunc(match[2], func(r rune) bool { return r == ',' || r == ' ' })}
		case match != nil && strings.HasPrefix(match[1], open.marker):
			if len(open.tags) == 0 || slices.ContainsFunc(open.tags, rustTag.MatchString) {
				tests = append(tests, open.test())
			}
			open = nil
		case open != nil:
			open.lines = append(open.lines, hiddenLine.ReplaceAllString(line, ""))
		}
		return false
	})
	return tests
}

func (e *example) test() source.Test {
	code := strings.Join(e.lines, "\n")
	test := source.Test{
		Name: "doctest of " + documented(e.first), Pattern: fmt.Sprintf(`^.*\(line %d\)$`, e.first.Line),
		Line: e.first.Line, EndLine: e.first.Line + len(e.lines) + 1, Pin: pin, Digest: strings.Join(strings.Fields(code), " "),
		Disabled: slices.ContainsFunc(e.tags, func(tag string) bool { return tag == "ignore" || tag == "no_run" || tag == "compile_fail" }),
	}
	main := parseAt(e.first.Line, "fn main() {\n"+code+"\n}").Kid(0)
	if main == nil {
		return test
	}
	test.Digest = digest(main)
	// An example that asserts nothing is there to be read and compiled, and is not a hollow test.
	if !assertion.MatchString(code) || len(functionsIn(main)) > 1 || slices.Contains(e.tags, "should_panic") {
		return test
	}
	test.Body = decidedAt((&lowering{}).function(main), 0)
	test.Body.Kind = steps.Block
	return test
}

// documented names the item that a doc comment is about.
func documented(comment *node) string {
	if comment.Get("inner") == nil {
		siblings := comment.Parent.Children
		for _, next := range siblings[slices.Index(siblings, comment):] {
			if next.Get("name") != nil {
				return qualified(next)
			}
			if next.Named && !next.IsComment() && !next.Is("attribute_item") {
				break
			}
		}
	}
	return "the module"
}
