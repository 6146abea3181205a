package schedule

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	"gutcheck/internal/list"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
	"gutcheck/probe/internal/difference"
	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/internal/plan"
)

// The search for a difference gets a quarter of the time that the runs so far took, or what a small probe needs.
const (
	searchShare       = 4
	leastSearchFiles  = 2 * time.Second
	leastFunctionTime = 40 * time.Millisecond
	functionTime      = 200 * time.Millisecond
	// loadingTime is about what each file of the project adds to a test file that loads it.
	loadingTime = 30 * time.Millisecond
)

// compare asks, once, for inputs that tell today's code from the old bodies and line mutants that all tests pass with.
func (s scheduler) compare() requests {
	rivals := list.Filter(s.switched(plan.OldBody, plan.Line), func(t *evidence.Target) bool {
		return difference.Supports(t.Target) && t.Compared == nil && t.Mutants()[0].Survives() && list.Every(t.Covering(), (*evidence.Cover).Usable) &&
			t.Owner() != nil && (t.Role == plan.Line || !t.Owner().Unnoticed() || !t.Owner().Exhausted())
	})
	if len(rivals) == 0 {
		return nil
	}
	share := s.log.Elapsed() / searchShare
	var wanted requests
	for _, group := range list.Group(rivals, func(t *evidence.Target) int { return t.Covering()[0].File.Project }) {
		tasks, units := s.tasks(group, max(share, leastSearchFiles))
		request := evidence.Request{Kind: evidence.Compare, Project: group[0].Covering()[0].File.Project, Careful: true}
		if len(units) > 0 {
			request.Run.Usual, request.Run.Skip = s.slowTests(units), s.afterLastCaller(tasks, units)
			request = s.byProject(request, units)[0]
		}
		for i := range tasks {
			tasks[i].Budget = min(functionTime, max(leastFunctionTime, share/time.Duration(len(tasks))))
			request.Run.Limit += 30*tasks[i].Budget + time.Second
		}
		request.Tasks, request.Mutants = tasks, list.Map(group, func(t *evidence.Target) plan.Mutant { return t.Mutants()[0].ID() })
		wanted = append(wanted, request)
	}
	return wanted
}

// tasks gives each function its best test file, and then more, while the files fit in the time.
func (s scheduler) tasks(rivals []*evidence.Target, left time.Duration) (tasks []difference.Task, units []evidence.Unit) {
	const mostFiles, callsOfABusyTest = 3, 8
	var callers [][]*evidence.Cover
	for _, rival := range rivals {
		for _, entry := range s.entries(rival) {
			at := slices.IndexFunc(tasks, func(task difference.Task) bool { return task.Function == entry.Index })
			if at < 0 {
				at, tasks, callers = len(tasks), append(tasks, difference.Task{Function: entry.Index}), append(callers, nil)
			}
			tasks[at].Rivals = append(tasks[at].Rivals, rival.Index)
			callers[at] = append(callers[at], entry.Where(func(c *evidence.Cover) bool {
				return rival.CoverOf(c.Test) != nil && c.File.Project == rivals[0].Covering()[0].File.Project
			})...)
		}
	}
	for rank := range mostFiles {
		for i := range tasks {
			files := byUse(list.Distinct(callers[i]))
			if rank >= len(files) {
				continue
			}
			file := files[rank][0].File
			if !slices.Contains(units, file.Unit) {
				cost := costOf(file)
				if rank > 0 {
					cost += loadingTime * time.Duration(s.log.Plan.CountLoaded(file.File))
				}
				if len(units) > 0 && (cost > left || rank > 0 && files[0][0].Oracle().CallsIt && !files[rank][0].Oracle().CallsIt) {
					continue
				}
				units, left = append(units, file.Unit), left-cost
			}
			tasks[i].Files = append(tasks[i].Files, file.File)
			for _, c := range files[rank] {
				if tasks[i].Calls += max(1, len(c.Seen.Calls)); c.Seen.MayOmitCalls() {
					tasks[i].Calls += callsOfABusyTest - len(c.Seen.Calls)
				}
			}
		}
	}
	return list.Filter(tasks, func(task difference.Task) bool { return len(task.Files) > 0 }), units
}

// afterLastCaller lists the tests at the end of each file that call none of the functions.
func (s scheduler) afterLastCaller(tasks []difference.Task, units []evidence.Unit) (tests []trial.TestID) {
	functions := list.Filter(s.switched(plan.Changed, plan.Called), func(t *evidence.Target) bool {
		return slices.ContainsFunc(tasks, func(task difference.Task) bool { return task.Function == t.Index })
	})
	for _, file := range list.Map(units, s.log.File) {
		var rest []trial.TestID
		for _, test := range slices.Backward(file.Tests) {
			if slices.ContainsFunc(functions, func(t *evidence.Target) bool { return t.CoverOf(test) != nil }) {
				tests = append(tests, rest...)
				break
			}
			rest = append(rest, test.ID)
		}
	}
	return tests
}

// entries lists the functions through which to try a rival: its own and, if no test calls that by name, some that do.
func (s scheduler) entries(rival *evidence.Target) []*evidence.Target {
	const mostCallers = 2
	own := rival.Owner()
	callsIt := func(c *evidence.Cover) bool { return rival.CoverOf(c.Test) != nil && c.Oracle().CallsIt }
	if own.Any(callsIt) {
		return []*evidence.Target{own}
	}
	callers := list.Filter(s.switched(plan.Changed, plan.Called), func(t *evidence.Target) bool {
		return t != own && t.Document.Language == own.Document.Language && t.Any(callsIt)
	})
	names := func(t *evidence.Target) int {
		return -min(1, bytes.Count(t.Document.Content[t.Function.Span.Start:t.Function.Span.End], []byte(own.Function.Name)))
	}
	slices.SortStableFunc(callers, func(a, b *evidence.Target) int {
		return cmp.Or(names(a)-names(b), len(b.Where(callsIt))-len(a.Where(callsIt)))
	})
	return append([]*evidence.Target{own}, callers[:min(len(callers), mostCallers)]...)
}

// byUse groups tests by file. A file that calls the function by name comes first, then a changed one, then a quick one.
// Doctests are a last resort: a new case does not belong among them.
func byUse(tests []*evidence.Cover) [][]*evidence.Cover {
	if proper := list.Filter(tests, func(c *evidence.Cover) bool {
		return c.Written.Document == nil || c.Written.Document.Role != source.Production
	}); slices.ContainsFunc(proper, func(c *evidence.Cover) bool { return c.Oracle().CallsIt }) {
		tests = proper
	}
	rank := func(c *evidence.Cover) int {
		return slices.Index([]bool{c.Oracle().CallsIt && c.Changed, c.Oracle().CallsIt, c.Changed, true}, true)
	}
	slices.SortStableFunc(tests, func(a, b *evidence.Cover) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(costOf(a.File), costOf(b.File)))
	})
	return list.Group(tests, func(c *evidence.Cover) *evidence.File { return c.File })
}

// costOf leaves out the start of the runner, which files share, and counts in steps, so that chance does not order them.
func costOf(file *evidence.File) (cost time.Duration) {
	const step = 200 * time.Millisecond
	for _, test := range file.Tests {
		cost += test.Duration
	}
	return cost.Truncate(step) + step
}
