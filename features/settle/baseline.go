package settle

import (
	"maps"

	"gutcheck/probe"
)

// Backlog returns the baseline after a report: the report's findings that no one has ignored, and those old
// entries that it did not judge. A whole report has judged every function and test, and with line mutants all of them.
func Backlog(old Ledger, r probe.Report, whole bool) Ledger {
	backlog := maps.Clone(old)
	if whole {
		maps.DeleteFunc(backlog, func(_ string, entry Entry) bool { return r.Score != nil || !isMutantStatus(entry.Status) })
	}
	unprobed := map[string]bool{}
	for _, change := range r.Changes {
		unprobed[change.ID] = change.Evidence.Reason == probe.ReasonNotProbed
	}
	for _, test := range r.Tests {
		unprobed[test.ID] = test.Reason == probe.ReasonNotProbed
		if test.Status == probe.TestPins || test.Status == probe.TestCatches {
			delete(backlog, test.ID)
		}
	}
	for _, it := range items(&r) {
		switch {
		case unprobed[it.ID]:
		case it.open && (it.Settled == nil || it.Settled.Kind != probe.Ignored):
			backlog[it.ID] = Entry{ID: it.ID, File: it.file, Name: it.name, Status: it.status}
		default:
			delete(backlog, it.ID)
		}
	}
	return backlog
}

func isMutantStatus(status string) bool {
	switch probe.MutantStatus(status) {
	case probe.MutantSurvived, probe.MutantUncovered, probe.MutantInconclusive:
		return true
	}
	return false
}

// Excuses says whether a baseline covers a finding: not if it has become hollow, failing or unpinned since it was recorded.
func (l Ledger) Excuses(id, status string) bool {
	entry, listed := l[id]
	return listed && (entry.Status == status || status != string(probe.Hollow) && status != statusFailing && status != statusUnpinned)
}

func (l Ledger) excusesItem(it item) bool {
	if _, listed := l[it.ID]; !listed && it.registeredIn != "" {
		return l.Excuses(it.registeredIn, it.status)
	}
	return l.Excuses(it.ID, it.status)
}

// LimitBaseline reopens the findings that the baseline settled and an earlier one would not have.
func LimitBaseline(r *probe.Report, earlier Ledger) {
	for _, it := range items(r) {
		if it.Settled != nil && it.Settled.Kind == probe.InBaseline && !earlier.excusesItem(it) {
			it.Settled = nil
		}
	}
	copyToRows(r)
}
