package decide

import (
	"slices"

	"gutcheck/features/report"
	"gutcheck/langs/inventory"
)

// weighDifference is for an edit that was seen to change a result that no test checks. A task that wrote tests meant
// to test its change, and is sent back.
func (v *Verdict) weighDifference(w work, f report.Finding) {
	if w.wroteTests() {
		v.hold(f)
	} else {
		v.flag(f)
	}
}

func (w work) wroteTests() bool {
	return slices.ContainsFunc(w.tests.After, func(test inventory.Test) bool {
		origin, old := w.tests.Origin(test)
		return !old || origin.Digest != test.Digest
	})
}
