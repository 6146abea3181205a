package schedule

import (
	"slices"

	"gutcheck/internal/list"
	"gutcheck/langs/catalog"
	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/internal/plan"
)

// attempt is one test under one mutant.
type attempt struct {
	mutant *evidence.Mutant
	test   *evidence.Cover
}

// question is whether one test, as written, steadily fails in any of some attempts.
type question []attempt

func (a attempt) red() bool { return a.mutant.TurnsRed(a.test) && !a.mutant.Under(a.test).Steady }

// quick reports whether the attempt has yet to be made, and can be on the fast path.
func (a attempt) quick() bool {
	return !a.mutant.WasTried(a.test) && a.test.Target.Switched() && a.test.Rerunnable()
}

// answer makes the attempts, the most promising first, and repeats the first red of each question.
func (s scheduler) answer(questions []question) requests {
	var quick requests
	var reds []lead
	var gaps []evidence.Gap
	for _, q := range questions {
		if i := slices.IndexFunc(q, attempt.red); i >= 0 {
			own := lead{q[i].mutant, []*evidence.Cover{q[i].test}}
			if repeat := repeatQuickly([]lead{own}); len(repeat) > 0 {
				quick = append(quick, repeat...)
				continue
			}
			reds = append(reds, own)
		} else if untried := list.Filter(q, attempt.quick); len(untried) > 0 {
			quick = append(quick, tryFirst(untried, len(untried) == len(q))...)
			continue
		}
		gaps = append(gaps, wholeFileGap(q)...)
	}
	return s.first(
		func(scheduler) requests { return quick },
		func(s scheduler) requests { return s.repeatInFiles(byMutant(reds)) },
		func(s scheduler) requests { return s.fill(gaps) },
	)
}

// tryFirst asks for a proof at once where a red is likely, and otherwise screens the attempts.
func tryFirst(untried question, isFirst bool) requests {
	if first := untried[0]; isFirst && first.test.Target.IsFunction() {
		return requests{rerun(evidence.FirstTry, first.test, []*evidence.Mutant{first.mutant}, first.test.Rounds(1))}
	}
	byTest := list.Group(untried, func(a attempt) *evidence.Cover { return a.test })
	return list.Map(byTest[:min(len(byTest), screenedTests)], func(own []attempt) evidence.Request {
		return rerun(evidence.Screening, own[0].test, list.Map(own, func(a attempt) *evidence.Mutant { return a.mutant }), 1)
	})
}

// wholeFileGap is the first attempt that the fast path did not show to be green.
func wholeFileGap(q question) []evidence.Gap {
	for _, a := range q {
		units := a.mutant.NotRun([]evidence.Unit{a.test.File.Unit}, evidence.WholeFile)
		settled := a.mutant.Green(a.test, evidence.InRerun) || (a.mutant.Red(a.test) && !a.red())
		if len(units) > 0 && !settled && a.test.Target.Switched() {
			return []evidence.Gap{{Mutant: a.mutant, Units: units, Depth: evidence.WholeFile}}
		}
	}
	return nil
}

// byMutant lets the tests of one file share the runs that repeat their reds.
func byMutant(leads []lead) []lead {
	return list.Map(list.Group(leads, func(l lead) *evidence.Mutant { return l.mutant }), func(own []lead) lead {
		return lead{own[0].mutant, slices.Concat(list.Map(own, func(l lead) []*evidence.Cover { return l.tests })...)}
	})
}

// changedTests lists the passing cases of each changed test that is not yet known to pin the change.
func (s scheduler) changedTests() [][]*evidence.Test {
	if !s.log.Plan.JudgesTests() {
		return nil
	}
	all := list.Map(s.log.Plan.OwnTests(), func(w catalog.Written) []*evidence.Test { return list.Filter(s.log.Cases(w), (*evidence.Test).Passes) })
	return list.Filter(all, func(cases []*evidence.Test) bool {
		return list.Every(cases, func(t *evidence.Test) bool { return t.Pin() == nil })
	})
}

func attemptsOn(covers []*evidence.Cover) (q question) {
	for _, c := range covers {
		for _, m := range c.Target.Mutants() {
			q = append(q, attempt{m, c})
		}
	}
	return q
}

func onOldCode(cases []*evidence.Test) question {
	return attemptsOn(slices.Concat(list.Map(cases, (*evidence.Test).OldCode)...))
}

func switchedOnly(q question) question {
	return list.Filter(q, func(a attempt) bool { return a.test.Target.Switched() })
}

// judgeTests runs each changed test with the old bodies in place and, unless it pins the change, under wrong values.
// No test waits for another's old code, so the quick runs of all of them come first and share a batch.
func (s scheduler) judgeTests() requests {
	var questions []question
	for _, cases := range s.changedTests() {
		if onOld := switchedOnly(onOldCode(cases)); len(s.answer([]question{onOld})) > 0 {
			questions = append(questions, onOld)
		} else if list.Every(cases, func(t *evidence.Test) bool { caught, _ := t.Catch(); return caught == nil }) {
			questions = append(questions, attemptsOn(slices.Concat(list.Map(cases, (*evidence.Test).Functions)...)))
		}
	}
	return s.answer(questions)
}

// confirmAbsences runs in a fresh process each file with a test that is to be accused of running no function.
func (s scheduler) confirmAbsences() requests {
	var units []evidence.Unit
	for _, test := range s.log.Tests() {
		if test.AwaitsFreshRun() {
			units = append(units, test.File.Unit)
		}
	}
	wanted := s.withNoMutant(evidence.Baseline, list.Distinct(units))
	for i := range wanted {
		wanted[i].Run.Fresh = true
	}
	return wanted
}

// seekUnrunLines looks for tests that run the changed lines that none has so far.
func (s scheduler) seekUnrunLines() requests {
	return s.widen(list.Filter(s.log.Targets(plan.Mark), func(t *evidence.Target) bool { return len(t.Lines) > 0 && t.Unrun() }), (*evidence.Target).Search)
}
