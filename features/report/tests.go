package report

import (
	"cmp"
	"slices"

	"gutcheck/internal/text"
	"gutcheck/probe"
)

// testRules has the statuses whose row is the finding. Hollow and failing tests have lists of their own.
var testRules = map[probe.TestStatus]Rule{probe.TestIdle: IdleTest, probe.TestSkipped: SkippedTest, probe.TestUnverifiable: UnverifiableTest}

// testFindings keeps tests with the same reason together, so that a terminal says it once.
func testFindings(r probe.Report) []Finding {
	var found []Finding
	for _, test := range r.Tests {
		rule, isFinding := testRules[test.Status]
		if !isFinding || isUntold(r, test) {
			continue
		}
		if test.Reason == probe.ReasonNotProbed {
			rule = NotProbedTest
		}
		found = append(found, Finding{
			Finding: test.Finding, Place: test.Place, Rule: rule, Subject: test.Name, Verify: verifySince(r, test.ID),
			Message: cmp.Or(test.Evidence.Detail, rule.Summary), Advice: cmp.Or(test.Evidence.Advice, rule.Help),
		})
	}
	slices.SortStableFunc(found, func(a, b Finding) int { return cmp.Compare(a.Message, b.Message) })
	return found
}

// isUntold is for a test of a --test-command that gives no result for any one test. Its functions' verdicts say all that is known.
func isUntold(r probe.Report, test probe.ChangedTest) bool {
	s := r.TestSummary
	return slices.Equal(r.Runners, []string{"command"}) && s.Unverifiable+s.Skipped == s.Tests &&
		test.Status == probe.TestUnverifiable && test.Reason == probe.ReasonNoEvidence
}

func hasRow(r probe.Report, id string) bool {
	return slices.ContainsFunc(r.Tests, func(test probe.ChangedTest) bool { return test.ID == id })
}

// testSentences answers whether the diff's tests test the diff, and counts the hollow and failing tests that have no row.
func testSentences(r probe.Report) []string {
	var sentences []string
	others := slices.DeleteFunc(stillOpen(Findings(r)), func(f Finding) bool { return hasRow(r, f.ID) })
	other := ""
	if len(r.Tests) > 0 {
		sentences, other = append(sentences, testVerdicts(r)), "other "
	}
	if slices.ContainsFunc(r.Tests, func(test probe.ChangedTest) bool { return isUntold(r, test) }) {
		sentences = append(sentences, "Judging each test takes a --junit-xml report that names it.")
	}
	if accused := counts(
		tally{len(ofRule(others, HollowTest)), other + "hollow test", true}, tally{len(ofRule(others, FailingTest)), other + "failing test", true},
	); accused != "" {
		sentences = append(sentences, accused+".")
	}
	// A test file that does not load, or was not read, may hold changed tests.
	if r.Since != "" && !r.Narrowed && len(r.Changes) > 0 && r.ChangedTests+len(r.Tests)+len(r.Failing)+len(r.Unread) == 0 {
		sentences = append(sentences, "No test was added or edited.")
	}
	return sentences
}

func testVerdicts(r probe.Report) string {
	open, settled, added := map[probe.TestStatus]int{}, map[probe.SettlementKind]int{}, 0
	for _, test := range r.Tests {
		if excused(test.Finding) {
			settled[test.Settled.Kind]++
		} else {
			open[test.Status]++
		}
		if test.New {
			added++
		}
	}
	noun := "new or edited test"
	switch {
	case added == len(r.Tests):
		noun = "new test"
	case r.Since == "" || r.Narrowed: // a test in focus need not have changed
		noun = "test"
	case added == 0:
		noun = "edited test"
	}
	return text.Count(len(r.Tests), noun) + ": " + counts(
		verb(open[probe.TestPins], "pins the change", "pin the change"), verb(open[probe.TestCatches], "catches wrong values", "catch wrong values"),
		tally{n: open[probe.TestHollow], word: "hollow"}, tally{n: open[probe.TestFailing], word: "failing"},
		tally{n: open[probe.TestIdle], word: "idle"}, tally{n: open[probe.TestSkipped], word: "skipped"},
		tally{n: open[probe.TestUnverifiable], word: "unverifiable"},
		tally{n: settled[probe.Ignored], word: "ignored"}, tally{n: settled[probe.InBaseline], word: "in the baseline"},
	) + "."
}

func verb(n int, singular, plural string) tally {
	if n == 1 {
		return tally{n: n, word: singular}
	}
	return tally{n: n, word: plural}
}

var testOrder = []probe.TestStatus{
	probe.TestHollow, probe.TestFailing, probe.TestIdle, probe.TestSkipped, probe.TestUnverifiable, probe.TestPins, probe.TestCatches,
}

func worstTestsFirst(tests []probe.ChangedTest) []probe.ChangedTest {
	return slices.SortedStableFunc(slices.Values(tests), func(a, b probe.ChangedTest) int {
		return slices.Index(testOrder, a.Status) - slices.Index(testOrder, b.Status)
	})
}
