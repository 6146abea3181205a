package result

import (
	"cmp"
	"math"
	"slices"
)

// Summary counts the rows of Report.Changes. NotProbed rows count as Unverifiable too.
type Summary struct {
	Files        int `json:"files"`
	Functions    int `json:"fns"`
	Proven       int `json:"proven"`
	Hollow       int `json:"hollow"`
	OneSided     int `json:"oneSided"`
	Unverifiable int `json:"unverifiable"`
	Untested     int `json:"untested"`
	NotProbed    int `json:"notProbed"`
	// Unpinned counts the edited functions whose old body passes the tests, and UnrunLines the changed lines that none runs.
	Unpinned   int `json:"unpinned"`
	UnrunLines int `json:"unrunLines"`
}

// Totals are the counts that scripts written for gutcheck for Node read.
type Totals struct {
	// Probes counts the functions that were gutted, and Capped those that a limit cut off.
	Probes int `json:"probes"`
	Capped int `json:"capped"`
	// Caught counts the proven functions, Scored those and the hollow tests, and Percent is their ratio.
	Caught  int  `json:"caught"`
	Scored  int  `json:"scored"`
	Percent *int `json:"pct"`
}

// Score counts the line mutants. Total leaves out the invalid, the ignored and the skipped ones.
type Score struct {
	Total        int `json:"total"`
	Killed       int `json:"killed"`
	Survived     int `json:"survived"`
	Uncovered    int `json:"uncovered"`
	Inconclusive int `json:"inconclusive"`
	Invalid      int `json:"invalid"`
	Ignored      int `json:"ignored"`
	Skipped      int `json:"skipped,omitempty"`
	// Percent is Killed out of Total, or null with no mutant.
	Percent *float64 `json:"percent"`
}

// Tally sorts the report's lists by place and derives its counts from them. Call it after changing a list.
func (r *Report) Tally() {
	r.Changes = sortedByPlace(r.Changes, func(c Change) Place { return c.Place })
	r.Tests = sortedByPlace(r.Tests, func(t ChangedTest) Place { return t.Place })
	r.Hollow = sortedByPlace(r.Hollow, func(t HollowTest) Place { return t.Place })
	r.Failing = sortedByPlace(r.Failing, func(t FailingTest) Place { return t.Place })
	r.OtherFailing = sortedByPlace(r.OtherFailing, func(t FailingTest) Place { return t.Place })
	r.Complete = r.Complete && len(r.Unread) == 0
	r.Summary, r.TestSummary = summarize(r.Changes), summarizeTests(r.Tests)
	r.Totals = Totals{Capped: r.Summary.NotProbed, Caught: r.Summary.Proven, Scored: r.Summary.Proven + len(r.Hollow)}
	for _, change := range r.Changes {
		if len(change.Evidence.Values) > 0 {
			r.Probes++
		}
	}
	if r.Scored > 0 {
		r.Percent = new(int(math.Round(100 * float64(r.Caught) / float64(r.Scored))))
	}
	if r.Mutants != nil {
		slices.SortFunc(r.Mutants, func(a, b LineMutant) int {
			return cmp.Or(comparePlaces(a.Place, b.Place), cmp.Compare(a.Column, b.Column), cmp.Compare(a.ID, b.ID))
		})
		r.SkippedMutants = sortedByPlace(r.SkippedMutants, func(m SkippedMutant) Place { return m.Place })
		r.Score = score(r.Mutants)
		r.Score.Skipped = len(r.SkippedMutants)
	}
}

// sortedByPlace never returns nil, so that JSON shows an empty list.
func sortedByPlace[T any](list []T, place func(T) Place) []T {
	sorted := append([]T{}, list...)
	slices.SortStableFunc(sorted, func(a, b T) int { return comparePlaces(place(a), place(b)) })
	return sorted
}

func comparePlaces(a, b Place) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
}

func summarize(changes []Change) Summary {
	files, count, notProbed, unpinned, unrun := map[string]bool{}, map[Status]int{}, 0, 0, 0
	for _, change := range changes {
		files[change.File] = true
		count[change.Status]++
		if change.Evidence.Reason == ReasonNotProbed {
			notProbed++
		}
		if change.Unpinned() {
			unpinned++
		}
		unrun += len(change.UnrunLines)
	}
	return Summary{
		Files: len(files), Functions: len(changes), Proven: count[Proven], Hollow: count[Hollow], OneSided: count[OneSided],
		Unverifiable: count[Unverifiable], Untested: count[Untested], NotProbed: notProbed, Unpinned: unpinned, UnrunLines: unrun,
	}
}

func score(mutants []LineMutant) *Score {
	count, ignored := map[MutantStatus]int{}, 0
	for _, mutant := range mutants {
		if mutant.Settled != nil && mutant.Settled.Kind == Ignored && mutant.Status != MutantKilled {
			ignored++
		} else {
			count[mutant.Status]++
		}
	}
	s := &Score{
		Total: len(mutants) - ignored - count[MutantInvalid], Killed: count[MutantKilled], Survived: count[MutantSurvived],
		Uncovered: count[MutantUncovered], Inconclusive: count[MutantInconclusive], Invalid: count[MutantInvalid], Ignored: ignored,
	}
	if s.Total > 0 {
		s.Percent = new(math.Round(1000*float64(s.Killed)/float64(s.Total)) / 10)
	}
	return s
}
