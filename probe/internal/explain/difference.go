package explain

import (
	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/result"
)

// contrast is what came of calling today's code beside a version that all tests pass with.
func (w writer) contrast(rival *evidence.Target) result.Contrast {
	if rival == nil || rival.Compared == nil {
		return result.Contrast{}
	}
	found := rival.Compared.Contrast
	if found.Difference != nil {
		placed := *found.Difference
		for _, c := range rival.Owner().Covering() {
			if c.ID.String() == rival.Compared.Test {
				placed.Test = new(w.reference(c.Test))
			}
		}
		found.Difference = &placed
	}
	return found
}
