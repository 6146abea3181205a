// Package intent reads what a test says of itself, in its name and its comments.
package intent

import (
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/steps"
	"gutcheck/internal/text"
	"gutcheck/langs/catalog"
)

const mishap = `(throw\w*|threw|rais\w*|crash\w*|panic\w*|fail\w*|err|\w*errors?|errored|\w*exceptions?|npe|hangs?|hanging|block(s|ing)?|leak\w*|` +
	`reject\w*|blow\w*|blew|explod\w*|break|die|abort\w*|overflow\w*|recurs\w*|loop\w*|segfault\w*|complain\w*|chok\w*)`

var (
	// noCrash says so outright.
	noCrash = regexp.MustCompile(`\b(no|not|\w+n t|doesnt|dont|wont|cannot|never|without|used to|would|previously|avoids?|prevents?)( \w+){0,2} ` + mishap + `\b|` +
		`\b(smoke|nothrow|noexcept|nopanic|swallow\w*|tolera\w*|surviv\w*|graceful\w*|deadlock\w*|concurren\w*|races?|leaks?|thread ?safe\w*|best effort)\b`)
	// runsToItsEnd names what a test with no assertion can show. Beside an assertion, the same words are everyday ones.
	runsToItsEnd = regexp.MustCompile(`\b(twice|(re)?load(s|able)?|import(s|ed|able)?|compil\w*|type ?checks?|idempoten\w*|no ?op|suppress\w*|silent\w*|quiet\w*|` +
		`crash\w*|panic\w*|safe\w*|harmless|terminates|boots?|starts|renders?|(un)?mounts?|sanity|double (close|free|stop)|(get|got|reach\w*) (here|this))\b`)
	// takesItsInput does too, unless the test prints what it should have checked.
	takesItsInput = regexp.MustCompile(`\b(accept\w*|allow\w*|permit\w*|valid|ok|okay|fine|succe\w*|pass(es)?|handles?|ignor\w*|skips?|completes|runs|nil|null|none|missing|regression)\b`)

	docstringAfterHeader = regexp.MustCompile(`(?s):\s*\n\s*[rR]?(""".*?"""|'''.*?''')`)
	displayName          = regexp.MustCompile(`@DisplayName\(".*"\)`)
	printing             = regexp.MustCompile(`(?i)print|log|dbg|debug|info|diagnostic`)
)

// SaysNoCrash reports whether a test says outright that not failing is its point, whatever else it asserts.
func SaysNoCrash(written catalog.Written) bool { return says(written, "", noCrash) }

// MustNotFail reports whether a test's name, or a comment in or above it, says that not failing is its point.
// The full name is the runner's, if there is one.
func MustNotFail(written catalog.Written, fullName string) bool {
	if says(written, fullName, noCrash) {
		return true
	}
	outline := steps.Outline(written.Test.Body, written.Document.Helpers)
	prints := slices.ContainsFunc(outline.Nodes, func(n *steps.Node) bool { return n.Builtin && printing.MatchString(n.Callee()) })
	return len(outline.Checks()) == 0 && (says(written, fullName, runsToItsEnd) || !prints && says(written, "", takesItsInput))
}

// IsAboutLoading reports whether a test says that getting as far as its body is what it shows.
func IsAboutLoading(written catalog.Written) bool {
	return SaysNoCrash(written) || says(written, "", runsToItsEnd)
}

func says(written catalog.Written, fullName string, phrase *regexp.Regexp) bool {
	test, code := written.Test, written.Text()
	said := slices.Concat(test.Suite, []string{test.Name, fullName, docstringAfterHeader.FindString(code), displayName.FindString(code)})
	from := test.Line
	for above := strings.Split(written.Document.Lines(1, from-1), "\n"); from > 1 && from-2 < len(above) && isAttribute(above[from-2]); {
		from--
	}
	for _, comment := range slices.Backward(written.Document.Comments) {
		if comment.Line <= test.EndLine && (comment.EndLine >= from || comment.EndLine == from-1 && !comment.Trailing) {
			said, from = append(said, comment.Text), min(from, comment.Line)
		}
	}
	return slices.ContainsFunc(said, func(sentence string) bool { return phrase.MatchString(text.Words(sentence)) })
}

func isAttribute(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "@") || strings.HasPrefix(line, "#[")
}
