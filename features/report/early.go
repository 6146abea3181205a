package report

import (
	"fmt"
	"slices"

	"gutcheck/probe"
)

// early are the findings that further runs do not take back, and that are worth interrupting for.
var early = []Rule{HollowTest, SurvivedMutant, OneSided, Untested}

// EarlyLines words the new findings of a probe that is still running, one to a line.
func EarlyLines(r probe.Report) []string {
	var lines []string
	for _, f := range Findings(r) {
		if slices.Contains(early, f.Rule) && f.Settled == nil {
			lines = append(lines, fmt.Sprintf("%s %s %s", f.Rule.Label, where(f.Place), f.Subject))
		}
	}
	return lines
}
