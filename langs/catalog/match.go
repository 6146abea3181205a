package catalog

import (
	"cmp"
	"regexp"
	"slices"

	"gutcheck/internal/source"
	"gutcheck/internal/trial"
)

// Written is a test as it stands in a document.
type Written struct {
	Document *Document
	Test     *source.Test
}

// Match finds the definition of results[index]. If that is in doubt the Test is nil: such a test is never accused.
func (c *Catalog) Match(results []trial.TestResult, index int) Written {
	result := results[index]
	document := c.Document(cmp.Or(result.DeclaredIn, result.ID.File))
	if document == nil {
		return Written{}
	}
	var titled, placed []*source.Test
	for i := range document.Tests {
		test := &document.Tests[i]
		if test.Line <= result.Line && result.Line <= test.EndLine {
			placed = append(placed, test)
		}
		if test.Name == result.Title || (test.Pattern != "" && c.fits(test.Pattern, result.Title)) {
			titled = append(titled, test)
		}
	}
	if len(titled) == 0 {
		titled = placed
	}
	titled = narrow(titled, func(test *source.Test) bool { return slices.Contains(placed, test) })
	titled = narrow(titled, func(test *source.Test) bool { return !test.Disabled })
	titled = narrow(titled, func(test *source.Test) bool { return slices.Equal(test.Suite, result.Suite) })
	titled = narrow(titled, func(test *source.Test) bool { return test.Name == result.Title })
	if len(titled) == 1 {
		return Written{document, titled[0]}
	}
	// Tests of one name run in the order in which they are written.
	var namesakes []int
	for i, other := range results {
		if other.ID.File == result.ID.File && other.Title == result.Title && slices.Equal(other.Suite, result.Suite) {
			namesakes = append(namesakes, i)
		}
	}
	if len(namesakes) == len(titled) && titled[0].Name == result.Title {
		return Written{document, titled[slices.Index(namesakes, index)]}
	}
	return Written{Document: document}
}

// narrow keeps the tests that pass a filter, unless none does.
func narrow(tests []*source.Test, keep func(*source.Test) bool) []*source.Test {
	if !slices.ContainsFunc(tests, keep) {
		return tests
	}
	return slices.DeleteFunc(slices.Clone(tests), func(test *source.Test) bool { return !keep(test) })
}

func (c *Catalog) fits(pattern, title string) bool {
	type patternKey string
	compiled := source.Cached(c.Tree, patternKey(pattern), func() *regexp.Regexp {
		compiled, _ := regexp.Compile(pattern)
		return compiled
	})
	return compiled != nil && compiled.MatchString(title)
}
