package schedule

import (
	"slices"

	"gutcheck/internal/list"
	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/internal/plan"
)

// tryAccusations asks for every run that an accusation must rest on. A test that one of them clears is never accused.
func (s scheduler) tryAccusations() requests {
	var functions []*evidence.Target
	var suspects []*evidence.Cover
	var reds []lead
	for _, t := range s.log.Targets(plan.Changed, plan.Called) {
		if own := t.Suspects(); len(own) > 0 {
			functions, suspects = append(functions, t), append(suspects, own...)
			for _, m := range t.Mutants() {
				reds = append(reds, lead{m, list.Filter(own, m.Red)})
			}
		}
	}
	var onOld, onValues []question
	for _, c := range list.Filter(suspects, func(c *evidence.Cover) bool { return c.Changed }) {
		onOld = append(onOld, switchedOnly(attemptsOn(c.OldCode())))
		if caught, _ := c.Catch(); caught == nil {
			onValues = append(onValues, attemptsOn(c.Functions()))
		}
	}
	return s.first(
		func(scheduler) requests { return repeatQuickly(reds) },
		func(scheduler) requests { return screenSuspects(suspects) },
		func(s scheduler) requests { return s.answer(onOld) },
		func(s scheduler) requests {
			return s.prove(list.Filter(functions, func(t *evidence.Target) bool { return t.Role == plan.Changed }))
		},
		func(s scheduler) requests { return s.repeatInFiles(reds) },
		func(s scheduler) requests {
			return s.fill(slices.Concat(list.Map(functions, (*evidence.Target).FreshGaps)...))
		},
		func(s scheduler) requests {
			return s.fill(slices.Concat(list.Map(functions, (*evidence.Target).OtherGaps)...))
		},
		func(s scheduler) requests { return s.answer(onValues) },
	)
}

// screenSuspects clears, on the fast path, the tests that only look empty.
func screenSuspects(suspects []*evidence.Cover) requests {
	var wanted requests
	for _, c := range list.Filter(suspects, (*evidence.Cover).Rerunnable) {
		if untried := list.Filter(c.Target.Mutants(), func(m *evidence.Mutant) bool { return !m.WasTried(c) }); len(untried) > 0 {
			wanted = append(wanted, rerun(evidence.Screening, c, untried, 1))
		}
	}
	return wanted
}

func (s scheduler) fill(gaps []evidence.Gap) requests {
	var wanted requests
	for _, own := range list.Group(gaps, func(gap evidence.Gap) *evidence.Mutant { return gap.Mutant }) {
		units := slices.Concat(list.Map(own, func(gap evidence.Gap) []evidence.Unit { return gap.Units })...)
		wanted = append(wanted, s.under(own[0].Mutant, list.Distinct(units), own[0].Depth)...)
	}
	return wanted
}

// explainTest judges the functions that the test in focus calls, and runs that test under each of their values.
func (s scheduler) explainTest() requests {
	targets := list.Filter(s.switched(plan.Called), (*evidence.Target).ExplainsTest)
	if wanted := s.prove(targets); len(wanted) > 0 {
		return wanted
	}
	var gaps []evidence.Gap
	for _, t := range targets {
		for _, a := range attemptsOn(t.Where(func(c *evidence.Cover) bool { return c.Changed && c.Passes() })) {
			if a.mutant.Under(a.test) == nil {
				gaps = append(gaps, wholeFileGap(question{a})...)
			}
		}
	}
	return s.fill(gaps)
}
