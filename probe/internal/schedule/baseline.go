package schedule

import (
	"slices"
	"time"

	"gutcheck/internal/list"
	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/internal/plan"
)

// BaselineLimit is how long tests may take with no mutant.
const BaselineLimit = 15 * time.Minute

// mostFilesAtOnce lets a large probe show progress, and keep what it has when it is cut off.
const mostFilesAtOnce = 48

func (s scheduler) baselineOfChangedTests() requests {
	units := s.log.WholeSuites()
	for _, file := range s.log.Plan.TestFiles() {
		placement := s.log.Place(file)
		if len(placement.Unopened) > 0 {
			return open(placement.Unopened)
		}
		units = append(units, placement.Unit)
	}
	return s.baseline(units)
}

func (s scheduler) baseline(units []evidence.Unit) requests {
	units = list.Filter(list.Distinct(units), func(u evidence.Unit) bool { return u.File != "" && s.log.File(u) == nil })
	return s.withNoMutant(evidence.Baseline, units[:share(s.log, min(len(units), mostFilesAtOnce))])
}

func (s scheduler) withNoMutant(kind evidence.Kind, units []evidence.Unit) requests {
	wanted := s.byProject(evidence.Request{Kind: kind, Careful: true}, units)
	for i := range wanted {
		wanted[i].Run.Limit = BaselineLimit
	}
	return wanted
}

// widen runs more of the files that might reach the targets.
func (s scheduler) widen(targets []*evidence.Target, search func(*evidence.Target) evidence.Search) requests {
	var units []evidence.Unit
	var unopened []int
	for _, found := range list.Map(targets, search) {
		units, unopened = append(units, found.Wave...), append(unopened, found.Unopened...)
	}
	if len(unopened) > 0 {
		return open(unopened)
	}
	wanted := s.baseline(units)
	for i := range wanted {
		wanted[i].Run.Reuse = true
	}
	return wanted
}

// baselineOfTheRest runs every test that might reach the targets of which more than a proof is wanted, and one file
// near each function whose guard broke the build: a runner that builds on demand would otherwise never show that the
// function does not compile without it either.
func (s scheduler) baselineOfTheRest() requests {
	whole := list.Filter(s.log.Targets(plan.Changed, plan.Reached), func(t *evidence.Target) bool {
		return s.log.Plan.Settings.Regressions || t.Role == plan.Reached || t.Rebuilt()
	})
	if wanted := s.widen(whole, (*evidence.Target).SearchAll); len(wanted) > 0 {
		return wanted
	}
	refused := list.Filter(s.log.Targets(plan.Changed), func(t *evidence.Target) bool { return t.Refusal() != "" && t.BrokeBuild() })
	return s.widen(refused, func(t *evidence.Target) evidence.Search {
		found := t.Search()
		if slices.ContainsFunc(found.Near, func(u evidence.Unit) bool { return s.log.File(u) != nil }) {
			return evidence.Search{}
		}
		return found
	})
}

// retryFailures gives a file with failures another run by itself, the first time after the files before it.
func (s scheduler) retryFailures() requests {
	var wanted requests
	for _, file := range list.Filter(s.log.Files(), s.log.WantsRetry) {
		retry := s.byProject(evidence.Request{Kind: evidence.Baseline, Careful: true}, []evidence.Unit{file.Unit})[0]
		if s.log.WantsPredecessors(file) {
			retry.After = s.log.Predecessors(file.Unit)
		}
		retry.Run.Fresh, retry.Run.Limit = true, retry.Run.Limit+time.Minute
		wanted = append(wanted, retry)
	}
	return wanted
}

func (s scheduler) recheckFailures() requests {
	wanted := s.withNoMutant(evidence.Unguarded, s.filesWhere(s.log.WantsUnguarded))
	for i := range wanted {
		wanted[i].Run.Fresh = true
	}
	return wanted
}

func (s scheduler) retryAtStart() requests {
	return s.byProject(evidence.Request{Kind: evidence.AtStart, Careful: true}, s.filesWhere(s.log.WantsAtStart))
}

func (s scheduler) filesWhere(fits func(*evidence.File) bool) []evidence.Unit {
	return list.Map(list.Filter(s.log.Files(), fits), func(file *evidence.File) evidence.Unit { return file.Unit })
}

// byProject makes a request like the given one for each project's share of the units, with their companions and a time limit.
func (s scheduler) byProject(like evidence.Request, units []evidence.Unit) requests {
	const floor, slack = 4 * time.Second, 3
	return list.Map(list.Group(units, func(u evidence.Unit) int { return u.Project }), func(group []evidence.Unit) evidence.Request {
		request := like
		var startUp, testing time.Duration
		for _, u := range group {
			request.Project, request.Files = u.Project, append(request.Files, u.File)
			if file := s.log.File(u); file != nil {
				request.After, startUp = append(request.After, file.Companions...), max(startUp, file.StartUp)
				testing += time.Duration(len(file.Companions)) * time.Second
				for _, test := range file.Tests {
					testing += test.Duration
				}
			}
		}
		request.Run.Limit = floor + slack*(startUp+testing)
		request.Run.Fresh = request.Run.Fresh || s.log.Plan.Settings.Isolate
		return request
	})
}
