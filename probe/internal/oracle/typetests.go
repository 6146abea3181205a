package oracle

import (
	"bytes"
	"regexp"

	"gutcheck/langs/catalog"
)

var typeAssertion = regexp.MustCompile(`\b(expectTypeOf|expectType|expectAssignable|assertType|assert_type)[(<]`)

// assertsStaticTypes reports whether a test is written for a type checker, whose verdict no run can show.
func assertsStaticTypes(written catalog.Written) bool {
	line := 0
	for text := range bytes.Lines(written.Document.Content) {
		if line++; line > written.Test.EndLine {
			break
		}
		if line >= written.Test.Line && typeAssertion.Match(text) {
			return true
		}
	}
	return false
}
