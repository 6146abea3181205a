package probe

import (
	"slices"
	"strings"

	"gutcheck/langs/catalog"
)

// fill judges every target and writes the findings into the report.
func (x *experiment) fill(report *Report) {
	x.blameBrokenFiles()
	var accusations []accusation
	functions := slices.Concat(x.plan.inRole(changedFunction, calledFunction), x.plan.cut)
	slices.SortStableFunc(functions, func(a, b *target) int { return strings.Compare(a.Function.Name, b.Function.Name) })
	for _, t := range functions {
		if row, carried := x.carriedRow(t); carried {
			report.Changes = append(report.Changes, row)
			x.addSource(report, t.Document)
			continue
		}
		if len(t.open()) == len(t.values()) && t.exhausted {
			for _, w := range t.witnesses {
				w.stance.isSubject = isSubject(x.catalog, w, t.Function)
			}
		}
		v := judge(&t.record)
		accusations = addAccusations(accusations, t, accused(t, v))
		if t.role == changedFunction || x.explainsTest(t) {
			row := x.row(t, v)
			x.addAdvisories(t, &row)
			report.Changes = append(report.Changes, row)
			x.addSource(report, t.Document)
			report.Complete = report.Complete && v.reason != ReasonNotProbed
		}
	}
	for _, a := range accusations {
		report.Hollow = append(report.Hollow, x.hollowTest(a))
		x.addSource(report, a.written.Document)
	}
	for _, t := range x.plan.inRole(lineMutant) {
		report.Mutants = append(report.Mutants, x.lineMutant(t))
	}
	for _, mutant := range x.plan.skipped {
		report.SkippedMutants = append(report.SkippedMutants, x.skippedMutant(mutant))
	}
	x.addFailures(report)
	report.Warnings = append(report.Warnings, x.warnings...)
	if report.Runners = x.runnersUsed(); len(report.Runners) > 0 {
		report.Runner = report.Runners[0]
	}
}

func (x *experiment) addSource(report *Report, document *catalog.Document) {
	report.Sources[x.shown(document.Path)] = strings.ToValidUTF8(string(document.Content), "\uFFFD")
}

func addAccusations(accusations []accusation, t *target, hollow []*witness) []accusation {
	for _, w := range hollow {
		i := slices.IndexFunc(accusations, func(a accusation) bool { return a.written == w.written })
		if i < 0 {
			accusations = append(accusations, accusation{w.written, []*target{t}, w})
		} else if !slices.Contains(accusations[i].targets, t) {
			accusations[i].targets = append(accusations[i].targets, t)
		}
	}
	return accusations
}
