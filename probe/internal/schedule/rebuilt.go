package schedule

import (
	"slices"

	"gutcheck/internal/list"
	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/internal/plan"
)

// rebuild is a mutant that takes a build of its own, with the reds and the files that are still of interest.
type rebuild struct {
	lead
	units []evidence.Unit
}

func (s scheduler) rebuilt(roles ...plan.Role) []*evidence.Target {
	return list.Filter(s.log.Targets(roles...), (*evidence.Target).Rebuilt)
}

// rebuilds lists the open mutants of such targets, and the old code that changed tests have yet to be judged on.
func (s scheduler) rebuilds() []rebuild {
	var all []rebuild
	for _, l := range leadsOf(s.rebuilt(plan.Changed, plan.OldBody, plan.Patch)) {
		units := l.mutant.Waiting()
		if l.mutant.Target.Role == plan.OldBody && l.mutant.LoadFailure != "" {
			units = nil // it does not fit
		} else if l.mutant.Target.Role == plan.OldBody {
			units = nextFiles(l.mutant, units)
		}
		all = append(all, rebuild{l, units})
	}
	// A test that is red with one old body will most likely turn out to pin the change, with no build of the base.
	isLead := map[*evidence.Test]bool{}
	for _, r := range all {
		for _, c := range r.tests {
			isLead[c.Test] = isLead[c.Test] || (c.Target.Role == plan.OldBody && !r.mutant.Under(c).Steady)
		}
	}
	attempts := slices.Concat(list.Map(s.changedTests(), onOldCode)...)
	attempts = list.Filter(attempts, func(a attempt) bool { return a.test.Target.Rebuilt() && !isLead[a.test.Test] })
	for _, own := range list.Group(attempts, func(a attempt) *evidence.Mutant { return a.mutant }) {
		m, tests := own[0].mutant, list.Map(own, func(a attempt) *evidence.Cover { return a.test })
		untried := list.Filter(tests, func(c *evidence.Cover) bool { return m.Under(c) == nil })
		units := list.Distinct(list.Map(untried, func(c *evidence.Cover) evidence.Unit { return c.File.Unit }))
		all = append(all, rebuild{lead{m, list.Filter(tests, m.Red)}, m.NotRun(units, evidence.WholeFile)})
	}
	return all
}

// tryRebuilt saves builds: each mutant goes as far as it can in its own, then one with no mutant gives all the controls.
func (s scheduler) tryRebuilt() requests {
	var controls, afterControl requests
	for _, r := range s.rebuilds() {
		if len(r.units) > 0 && (len(r.tests) == 0 || r.mutant.Target.Role == plan.Base) {
			return previewed(r.mutant, s.under(r.mutant, r.units, r.mutant.Least()))
		}
		for _, tests := range list.Group(r.tests, func(c *evidence.Cover) *evidence.File { return c.File }) {
			switch next := s.nextRepeat(lead{r.mutant, tests}); {
			case len(next) == 0:
			case next[0].Kind == evidence.Control:
				controls = merge(controls, next[0])
			case !slices.ContainsFunc(tests, func(c *evidence.Cover) bool { return r.mutant.Under(c).Controlled() }):
				return next
			case afterControl == nil:
				afterControl = next
			}
		}
	}
	if len(controls) > 0 {
		return controls
	}
	return afterControl
}

func previewed(m *evidence.Mutant, wanted requests) requests {
	for i, request := range wanted {
		if skip := slices.Concat(list.Map(request.Units(), m.Preview)...); len(skip) > 0 {
			wanted[i].Purpose, wanted[i].Run.Skip = evidence.Screening, skip
		}
	}
	return wanted
}

// merge joins only controls of the same tests: one that passes after more of them says nothing of a red without those.
func merge(controls requests, control evidence.Request) requests {
	i := slices.IndexFunc(controls, func(other evidence.Request) bool {
		return slices.Equal(other.Units(), control.Units()) && slices.Equal(other.Run.Skip, control.Run.Skip)
	})
	if i < 0 {
		return append(controls, control)
	}
	controls[i].Mutants = list.Distinct(append(controls[i].Mutants, control.Mutants...))
	return controls
}

// seekForRebuilt looks for more tests of the old bodies that none has failed with. That takes the guards back, so it
// is done once, for all of them.
func (s scheduler) seekForRebuilt() requests {
	return s.widen(list.Filter(s.rebuilt(plan.OldBody), func(t *evidence.Target) bool { return t.WantsTests() && t.Mutants()[0].LoadFailure == "" }),
		(*evidence.Target).SearchAll)
}
