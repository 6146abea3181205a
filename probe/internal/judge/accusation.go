package judge

import (
	"slices"

	"gutcheck/internal/list"
	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/internal/plan"
	"gutcheck/probe/result"
)

// Accusation is a test as written, with the functions whose gutting it does not notice.
type Accusation struct {
	// Test is its run for the first of them.
	Test      *cover
	Survivors []*evidence.Target
}

// accused lists a function's hollow tests.
func accused(f Function) []*cover {
	t := f.Target
	var empty []*cover
	switch {
	case !t.Accuses:
	case f.Status == result.Hollow:
		empty = list.Filter(f.RestsOn, func(c *cover) bool { return c.Changed || t.Role == plan.Changed })
	case f.Status == result.Proven:
		empty = t.Where(func(c *cover) bool { return c.AccusableAlone() && c.StaysGreen() && c.Alone() })
	}
	// A parametrized test is hollow only if all of its cases are.
	return list.Filter(empty, func(c *cover) bool {
		return !t.Any(func(other *cover) bool { return other.Written == c.Written && !slices.Contains(empty, other) })
	})
}

func addAccusations(accusations []Accusation, hollow []*cover) []Accusation {
	for _, c := range hollow {
		i := slices.IndexFunc(accusations, func(a Accusation) bool { return a.Test.Written == c.Written })
		if i < 0 {
			accusations = append(accusations, Accusation{c, []*evidence.Target{c.Target}})
		} else if !slices.Contains(accusations[i].Survivors, c.Target) {
			accusations[i].Survivors = append(accusations[i].Survivors, c.Target)
		}
	}
	return accusations
}
