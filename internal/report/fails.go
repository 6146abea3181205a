// Package report words a probe's result, in every format.
package report

import (
	"fmt"
	"slices"

	"gutcheck/internal/text"
	"gutcheck/probe"
)

// Fails says whether a report has an open finding that is hollow, a missed line mutant, or of a kind in failOn.
// The error is for line mutants that could not be judged, which is never a pass.
func Fails(r probe.Report, failOn []string) (bool, error) {
	if red := slices.Concat(r.Failing, r.OtherFailing); r.Score != nil && len(red) > 0 {
		return false, fmt.Errorf("the baseline is red: %q (%s:%d) fails with no mutant, so make it pass first", red[0].Name, red[0].File, red[0].Line)
	}
	failed, inconclusive := false, 0
	for _, test := range r.Hollow {
		failed = failed || test.Settled == nil
	}
	for _, test := range r.Failing {
		failed = failed || test.Settled == nil && slices.Contains(failOn, "failing")
	}
	for _, change := range r.Changes {
		failed = failed || change.Settled == nil && (change.Status == probe.Hollow || slices.Contains(failOn, string(change.Status)))
	}
	for _, mutant := range r.Mutants {
		if mutant.Settled == nil {
			failed = failed || mutant.Status == probe.MutantSurvived || mutant.Status == probe.MutantUncovered
			if mutant.Status == probe.MutantInconclusive {
				inconclusive++
			}
		}
	}
	if !failed && inconclusive > 0 {
		return false, fmt.Errorf("the run is inconclusive: %s timed out or crashed the runner", text.Count(inconclusive, "line mutant"))
	}
	return failed, nil
}
