package report

import (
	"fmt"
	"slices"

	"gutcheck/internal/text"
	"gutcheck/probe"
)

// failOnRules gives the rules behind each word that --fail-on takes.
var failOnRules = map[string][]Rule{
	"failing": {FailingTest}, "untested": {Untested}, "one-sided": {OneSided},
	"unverifiable": {Unverifiable, NotProbed, NotProbedTest}, "not-probed": {NotProbed, NotProbedTest},
	"idle": {IdleTest}, "skipped": {SkippedTest},
}

// Fails says whether a report has an open finding that is hollow, a missed line mutant, or of a kind in failOn.
// The error is for line mutants that could not be judged, and a change that could not be read: neither is a pass.
func Fails(r probe.Report, failOn []string) (bool, error) {
	open := stillOpen(Findings(r))
	if red := ofRule(open, FailingTest); r.Score != nil && len(red) > 0 {
		return false, fmt.Errorf("the baseline is red, so line mutants cannot be judged: make %q (%s) pass first", red[0].Subject, where(red[0].Place))
	}
	for _, f := range open {
		if f.Rule.Level == Error || slices.ContainsFunc(failOn, func(kind string) bool { return slices.Contains(failOnRules[kind], f.Rule) }) {
			return true, nil
		}
	}
	// An untested function is unpinned too, although it has no finding that says so.
	if slices.Contains(failOn, "unpinned") && slices.ContainsFunc(r.Changes, func(c probe.Change) bool { return c.Unpinned() && !excused(c.Finding) }) {
		return true, nil
	}
	if onlyUnread(r) {
		return false, fmt.Errorf("nothing was checked, because %s could not be read: split it, or exclude it in gutcheck.toml", r.Unread[0])
	}
	if len(r.Unread) > 0 && (slices.Contains(failOn, "not-probed") || slices.Contains(failOn, "unverifiable")) {
		return true, nil
	}
	if unsure := ofRule(open, InconclusiveMutant); len(unsure) > 0 {
		return false, fmt.Errorf("the run is inconclusive: the tests gave no result for %s", text.Count(len(unsure), "line mutant"))
	}
	return false, nil
}

func ofRule(findings []Finding, rule Rule) []Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.Rule != rule })
}
