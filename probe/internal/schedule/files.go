package schedule

import (
	"encoding/json"
	"slices"
	"time"

	"gutcheck/internal/list"
	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/internal/plan"
)

// tryWholeFiles runs ever more of the files that reach each target, under each mutant that is not caught.
func (s scheduler) tryWholeFiles(targets []*evidence.Target) requests {
	var wanted requests
	for _, t := range targets {
		for _, m := range t.Open() {
			wanted = append(wanted, s.under(m, nextFiles(m, m.Waiting()), m.Least())...)
		}
	}
	return wanted
}

func nextFiles(m *evidence.Mutant, waiting []evidence.Unit) []evidence.Unit {
	const firstFiles, growth = 2, 8
	return waiting[:min(len(waiting), max(firstFiles, growth*m.FilesRun()))]
}

// under asks for whole files under a mutant.
func (s scheduler) under(m *evidence.Mutant, units []evidence.Unit, depth evidence.Depth) requests {
	if len(units) == 0 {
		return nil
	}
	like := evidence.Request{Kind: evidence.Mutated, Mutants: []plan.Mutant{m.ID()}}
	like.Run.Fresh = depth == evidence.FreshProcess
	like.Run.Reuse, like.Run.Usual = true, s.slowTests(units)
	if m.Target.Rebuilt() {
		like.Rebuilt, like.Careful, like.Run.Rewritten = true, true, true
		// No guard shows that the mutant was in effect, so a pass that could help to accuse a test comes from a new process.
		like.Run.Reuse = m.Target.IsOldCode() && !m.Target.Any(func(c *evidence.Cover) bool { return c.Changed && !c.LooksSound() })
		return s.byProject(like, units)
	}
	like.Run.Mutant, like.Run.Samples = switchFor(m), map[string]json.RawMessage{}
	for _, c := range m.Target.Covering() {
		if c.Seen.Present && len(c.Seen.Sample) > 0 && slices.Contains(units, c.File.Unit) {
			like.Run.Samples[c.ID.String()] = c.Seen.Sample
		}
	}
	return s.byProject(like, units)
}

func (s scheduler) slowTests(units []evidence.Unit) map[string]time.Duration {
	const slow = 50 * time.Millisecond
	usual := map[string]time.Duration{}
	for _, file := range list.Filter(list.Map(units, s.log.File), func(file *evidence.File) bool { return file != nil }) {
		for _, test := range file.Tests {
			if test.Duration > slow {
				usual[test.ID.String()] = test.Duration
			}
		}
	}
	return usual
}

// settleDoubts runs again, with care, whatever our own parallelism may have spoilt. A hang gets twice the time.
func (s scheduler) settleDoubts() requests {
	var wanted requests
	for _, t := range s.switched(plan.Changed, plan.Called, plan.Line, plan.Identity, plan.OldBody, plan.OldBodies) {
		for _, m := range t.Mutants() {
			for _, doubted := range m.Doubted() {
				again := doubted.Request
				if again.Careful, again.Run.Reuse = true, false; doubted.Result.TimedOut && t.IsFunction() {
					again.Run.Limit *= 2
				}
				wanted = append(wanted, again)
			}
		}
	}
	return wanted
}

// repeatInFiles takes the next step in settling the first red: it becomes steady, or turns out not to be the mutant's
// doing. Its runs follow each other with none between, which a test that passes every other time could not survive.
func (s scheduler) repeatInFiles(leads []lead) requests {
	for _, l := range leads {
		if next := s.nextRepeat(l); len(next) > 0 {
			return next
		}
	}
	return nil
}

func (s scheduler) nextRepeat(l lead) requests {
	m := l.mutant
	tests := list.Filter(l.tests, func(c *evidence.Cover) bool { return m.Under(c).Depth >= evidence.WholeFile && !m.Under(c).Steady })
	if len(tests) == 0 {
		return nil
	}
	file := tests[0].File
	tests, skip := evidence.Excerpt(list.Filter(tests, func(c *evidence.Cover) bool { return c.File == file }))
	if slices.ContainsFunc(tests, func(c *evidence.Cover) bool { return m.Under(c).WantsControl() }) {
		control := evidence.Request{Kind: evidence.Control, Mutants: []plan.Mutant{m.ID()}, Careful: true, Rebuilt: m.Target.Rebuilt()}
		control.Run.Reuse, control.Run.Skip = true, skip
		return s.byProject(control, []evidence.Unit{file.Unit})
	}
	depth := slices.Max(list.Map(tests, func(c *evidence.Cover) evidence.Depth { return m.Under(c).Depth }))
	again := s.under(m, []evidence.Unit{file.Unit}, depth)
	// One of the reds comes from a new worker, so that none is the doing of what an earlier file left behind.
	again[0].Careful, again[0].Run.Reuse = true, again[0].Run.Reuse && list.Every(tests, func(c *evidence.Cover) bool { return m.Under(c).Controlled() })
	again[0].Run.Skip = skip
	again[0].Leads = list.Map(tests, func(c *evidence.Cover) evidence.Lead { return evidence.Lead{Test: c.ID, Reds: m.RedsNeeded(c)} })
	return again
}
