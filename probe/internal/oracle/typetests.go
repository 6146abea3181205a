package oracle

import (
	"regexp"

	"gutcheck/langs/catalog"
)

var typeAssertion = regexp.MustCompile(`\b(expectTypeOf|expectType|expectAssignable|assertType|assert_type)[(<]`)

// assertsStaticTypes reports whether a test is written for a type checker, whose verdict no run can show.
func assertsStaticTypes(written catalog.Written) bool {
	return typeAssertion.MatchString(written.Text())
}
