package oracle

import (
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/list"
	"gutcheck/internal/source"
	"gutcheck/internal/text"
	"gutcheck/internal/trial"
	"gutcheck/langs/catalog"
)

// IsSubject reports whether a test is about a function: its name mentions it, or it calls no other.
// A test whose source cannot be read may be about any function that test code mentions.
func IsSubject(sources *catalog.Catalog, written catalog.Written, ran trial.TestResult, function *source.Function) bool {
	if written.Document == nil {
		return len(sources.Mentioning(sources.Files(source.TestCode), function.Name)) > 0
	}
	if written.Test == nil || written.Test.Body == nil {
		return sources.Mentions(written.Document.Path, function.Name)
	}
	if mentions(ran.Title, function.Name) || slices.ContainsFunc(ran.Suite, func(suite string) bool { return text.Squeezed(suite) == text.Squeezed(function.Name) }) {
		return true
	}
	reading := sources.Reading(written.Document, written.Test)
	callees := func(name string) []catalog.Definition { return sources.Callees(written.Document.Path, name) }
	calls := func(name string) bool {
		return slices.ContainsFunc(callees(name), func(d catalog.Definition) bool { return d.Function == function })
	}
	// A test that calls no project function itself checks what its fixtures and hooks got.
	return (slices.ContainsFunc(calledNames(reading), calls) || reading.Asserts && sources.Mentions(written.Document.Path, function.Name)) &&
		list.Every(calledNames(reading), func(name string) bool { return calls(name) || len(callees(name)) == 0 })
}

// mentions matches whole words, in any spelling: "drop empty" mentions dropEmpty, and "catalog" does not mention log.
func mentions(title, name string) bool {
	return text.Words(name) != "" && strings.Contains(" "+text.Words(title)+" ", " "+text.Words(name)+" ")
}

// aboutSameness matches the name of a test whose point is that a second call gives what the first did.
var aboutSameness = regexp.MustCompile(`(?i)determin|stab(le|ility)|idempoten|cach|memoi[sz]|consisten|reproduc|repeat|same|pure|` +
	`mutat|modif|clobber|unchanged|twice|side.?effect|reus(e|ab)|stateless`)

// AboutSameness reports whether a test's name says that sameness is its point.
func AboutSameness(name string) bool { return aboutSameness.MatchString(name) }
