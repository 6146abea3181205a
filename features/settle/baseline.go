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

// excuses is false for a finding that has become hollow or failing since it was recorded.
func (l Ledger) excuses(it item) bool {
	entry, listed := l[it.ID]
	return listed && (entry.Status == it.status || it.status != string(probe.Hollow) && it.status != statusFailing)
}

// LimitBaseline reopens the findings that the baseline settled and an earlier one would not have.
func LimitBaseline(r *probe.Report, earlier Ledger) {
	for _, it := range items(r) {
		if it.Settled != nil && it.Settled.Kind == probe.InBaseline && !earlier.excuses(it) {
			it.Settled = nil
		}
	}
}
