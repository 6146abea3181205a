package report

import (
	"fmt"
	"slices"
	"strings"

	"gutcheck/internal/text"
	"gutcheck/probe"
)

// editFindings are about the edit to a function, whatever its verdict.
func editFindings(r probe.Report, change probe.Change) []Finding {
	var found []Finding
	of := func(rule Rule, command string) Finding {
		return Finding{
			Finding: change.Finding, Place: change.Place, Rule: rule, Subject: nameOf(change), Message: rule.Summary, Advice: rule.Help, Verify: command,
		}
	}
	if showsUnpinned(change) {
		found = append(found, of(UnpinnedChange, verifySince(r, change.ID)))
		found[0].addContrast(change.Contrast)
	}
	if len(change.UnrunLines) > 0 {
		f := of(UnrunLines, verifySince(r, change.ID))
		f.Line, f.Message = change.UnrunLines[0], "No test runs the changed "+LineRanges(change.UnrunLines)+"."
		found = append(found, f)
	}
	for i := range found {
		found[i].Message += change.LeftOut()
	}
	if change.IdentitySurvives != nil && *change.IdentitySurvives {
		found = append(found, of(IdentitySurvives, ""))
	}
	return found
}

// showsUnpinned is false where the verdict has said more: that the tests pass whatever the function does.
// It is also false where both versions agreed on inputs that ran all of the change.
func showsUnpinned(change probe.Change) bool {
	return change.Unpinned() && !change.Agreed() && change.Status != probe.Untested && change.Status != probe.Hollow
}

// LineRanges words sorted line numbers, as in "lines 3-5, 9".
func LineRanges(lines []int) string {
	if len(lines) == 1 {
		return fmt.Sprint("line ", lines[0])
	}
	var ranges []string
	for first := 0; first < len(lines); {
		last := first
		for last+1 < len(lines) && lines[last+1] == lines[last]+1 {
			last++
		}
		if last == first {
			ranges = append(ranges, fmt.Sprint(lines[first]))
		} else {
			ranges = append(ranges, fmt.Sprintf("%d-%d", lines[first], lines[last]))
		}
		first = last + 1
	}
	return "lines " + strings.Join(ranges, ", ")
}

// editSentences says what keeps proven functions from the tick.
func editSentences(r probe.Report) []string {
	var sentences []string
	switch unpinned := slices.DeleteFunc(slices.Clone(r.Changes), func(c probe.Change) bool { return !showsUnpinned(c) }); {
	case len(unpinned) == 1:
		sentences = append(sentences, "No test pins the change to "+nameOf(unpinned[0])+".")
	case len(unpinned) > 1:
		sentences = append(sentences, fmt.Sprintf("No test pins the change to %d of them.", len(unpinned)))
	}
	sentences = append(sentences, agreedSentences(r)...)
	if r.Summary.UnrunLines > 0 {
		sentences = append(sentences, "No test runs "+text.Count(r.Summary.UnrunLines, "changed line")+".")
	}
	return sentences
}

// oldBodyFact says what the tests made of a function's old body, if that is known.
func oldBodyFact(dir string, change probe.Change) Fact {
	fact := Fact{Label: "old body"}
	switch {
	case change.PinnedBy != nil:
		fact.Text = "fails " + listTests(dir, []probe.Test{*change.PinnedBy})
	case change.Agreed():
		fact.Text = "fails no test, and shows " + change.Comparison.String()
	case change.Unpinned():
		fact.Text = "fails no test"
	case change.ChangePinned != nil:
		fact.Text = "fails a test"
	}
	return fact
}

// earnsTick says that all of the change was checked and found sound. Settling a finding does not earn it.
func earnsTick(r probe.Report) bool {
	s := r.Summary
	gaps := s.Functions - s.Proven + s.UnrunLines + len(r.Hollow) + len(r.Failing) + len(r.OtherFailing)
	unchecked := r.Unfinished || len(r.Unread)+len(r.Unchecked) > 0 ||
		slices.ContainsFunc(r.Tests, func(test probe.ChangedTest) bool { return test.Status == probe.TestUnverifiable && !isUntold(r, test) })
	// With no function changed, only a test that fails on the old code shows that the change is checked.
	shown := s.Proven > 0 || r.TestSummary.Pins > 0
	return shown && gaps == 0 && !unchecked && !slices.ContainsFunc(r.Changes, showsUnpinned)
}
