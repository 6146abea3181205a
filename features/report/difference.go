package report

import (
	"cmp"
	"fmt"
	"strings"

	"gutcheck/internal/text"
	"gutcheck/probe"
)

// addContrast says on a card what came of calling the two versions side by side.
func (f *Finding) addContrast(contrast probe.Contrast) {
	if contrast.Comparison != nil {
		f.Facts = append(f.Facts, Fact{"search", contrast.Comparison.String()})
	}
	d := contrast.Difference
	if d == nil {
		return
	}
	subject := d.Call
	if d.Part != "" {
		subject = "After " + d.Call + ", " + d.Part
	}
	if f.Rule == UnpinnedChange {
		f.Message = subject + " " + ending(d.Other, "was ", "threw ") + " and " + ending(d.Today, "is now ", "now throws ") + "."
	} else {
		f.Message = subject + " " + ending(d.Today, "is ", "throws ") + ", and with this edit " + ending(d.Other, "is ", "throws ") + "."
	}
	f.Differs, f.Code, f.Advice = true, d.Assertion, "Add a test of this case."
	if d.OwnInput {
		f.Message, f.Advice = f.Message+" A test makes this very call, and does not check that.", "Make the test check it."
	} else {
		f.Message += " No test notices."
	}
	if d.Test != nil {
		f.tests = []probe.Test{*d.Test}
	}
	if f.Code != "" {
		f.Advice += " " + pinsCaution
	}
}

func ending(shown, gives, throws string) string {
	if thrown, ok := strings.CutPrefix(shown, "throws "); ok {
		return throws + thrown
	}
	return gives + shown
}

// differsFirst orders two findings of one rule.
func differsFirst(a, b Finding) int {
	rank := map[bool]int{false: 1}
	return cmp.Compare(rank[a.Differs], rank[b.Differs])
}

// agreedSentences names the unpinned functions that keep the tick.
func agreedSentences(r probe.Report) []string {
	var names []string
	inputs := 0
	for _, change := range r.Changes {
		if change.Unpinned() && change.Agreed() {
			names, inputs = append(names, nameOf(change)), inputs+change.Comparison.Inputs
		}
	}
	switch len(names) {
	case 0:
		return nil
	case 1:
		return []string{fmt.Sprintf("%s showed no difference from its old body in %s.", names[0], text.Count(inputs, "input"))}
	}
	return []string{fmt.Sprintf("%d showed no difference from their old bodies in %s.", len(names), text.Count(inputs, "input"))}
}
