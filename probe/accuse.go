package probe

import (
	"context"
	"slices"

	"gutcheck/internal/source"
	"gutcheck/langs/catalog"
)

// tryAccusations makes every run that an accusation must rest on. A test that one of them clears is never accused.
func (x *experiment) tryAccusations(ctx context.Context) error {
	functions := filter(x.plan.inRole(changedFunction, calledFunction), func(t *target) bool { return t.refusal == "" && x.options.Shard.has(t.id) })
	if err := x.screenSuspects(ctx, functions); err != nil {
		return err
	}
	hasSuspect := func(t *target) bool { return len(t.suspects()) > 0 && (t.role == changedFunction || x.isUnchanged(t)) }
	if err := x.prove(ctx, filter(functions, hasSuspect)); err != nil {
		return err
	}
	functions = filter(functions, hasSuspect)
	var jobs []*job
	for _, t := range functions {
		jobs = append(jobs, x.confirmations(t)...)
	}
	if err := x.runJobs(ctx, jobs); err != nil {
		return err
	}
	if err := x.repeatReds(ctx, functions); err != nil {
		return err
	}
	if err := x.gutWholeFiles(ctx, functions); err != nil {
		return err
	}
	return x.gutOtherCalls(ctx, functions)
}

// isUnchanged is false for a changed function that a cap left out.
func (x *experiment) isUnchanged(t *target) bool {
	return !slices.Contains(x.scope.functions, t.Definition)
}

// suspects are the tests that are empty for the target, may be accused on its account, and have not gone red.
func (t *target) suspects() []*witness {
	unnoticed := len(t.open()) == len(t.values())
	return t.where(func(w *witness) bool {
		mayAccuse := (unnoticed && (w.changed || t.role == changedFunction)) || (w.changed && w.stance.shape != CannotFail && !w.spared())
		return w.usable() && w.stance.shape != "" && mayAccuse && len(t.values()) > 0 && !slices.ContainsFunc(t.values(), w.red)
	})
}

// spared reports whether a test's name says that sameness is its point.
func (w *witness) spared() bool {
	return w.stance.shape == SelfComparison && aboutSameness.MatchString(w.Name)
}

// screenSuspects clears, on the fast path, the tests that only look empty.
func (x *experiment) screenSuspects(ctx context.Context, functions []*target) error {
	var reruns []rerun
	for _, t := range functions {
		for _, w := range filter(t.suspects(), x.canRerun) {
			if untried := filter(t.values(), func(value source.Value) bool { return w.under[value] == nil }); len(untried) > 0 {
				reruns = append(reruns, rerun{t, w, untried, 0})
			}
		}
	}
	return x.runSeries(ctx, reruns)
}

// confirmations are the runs in a fresh process that are still missing. For a function that nothing has caught
// they take in every file that might reach it, since a cache that one file fills may be checked by another.
func (x *experiment) confirmations(t *target) []*job {
	var units []unit
	for _, w := range t.suspects() {
		units = append(units, w.unit)
	}
	if len(t.open()) == len(t.values()) && t.pending != nil {
		units = append(units, t.pending.near...)
	} else if judge(&t.record).status != Proven {
		return nil
	}
	var jobs []*job
	for _, value := range t.values() {
		var wanted []unit
		for _, u := range units {
			if x.traced[u] != nil && !slices.Contains(wanted, u) {
				wanted = append(wanted, u)
			}
		}
		if slices.ContainsFunc(wanted, func(u unit) bool { return t.attempt(value).ran[u] < freshProcess }) {
			jobs = append(jobs, jobsFor(t, value, wanted, freshProcess)...)
		}
	}
	return jobs
}

// gutOtherCalls excuses each suspect that turns red when something else that it calls is gutted.
func (x *experiment) gutOtherCalls(ctx context.Context, functions []*target) error {
	var jobs []*job
	for _, t := range functions {
		for _, w := range filter(t.suspects(), t.staysGreen) {
			others, _ := x.otherCalls(t, w)
			for other, as := range others {
				for _, value := range other.values() {
					queued := slices.ContainsFunc(jobs, func(j *job) bool { return j.target == other && j.value == value && j.units[0] == w.unit })
					if !queued && !as.red(value) && other.attempt(value).ran[w.unit] < wholeFile {
						jobs = append(jobs, jobsFor(other, value, []unit{w.unit}, wholeFile)...)
					}
				}
			}
		}
	}
	if err := x.runJobs(ctx, jobs); err != nil {
		return err
	}
	for _, t := range functions {
		t.confirmed = true
		for _, w := range t.suspects() {
			others, allGuarded := x.otherCalls(t, w)
			w.stance.alone = allGuarded
			for other, as := range others {
				w.stance.alone = w.stance.alone && every(other.values(), func(value source.Value) bool { return as.green(value, wholeFile) })
			}
		}
	}
	return nil
}

// otherCalls returns the other functions that a test calls and reaches, each with the test as its witness.
func (x *experiment) otherCalls(t *target, w *witness) (others map[*target]*witness, allGuarded bool) {
	others, allGuarded = map[*target]*witness{}, true
	functions := x.plan.inRole(changedFunction, calledFunction)
	for _, callee := range projectCallees(x.catalog, w.written) {
		i := slices.IndexFunc(functions, func(other *target) bool { return other.Definition == callee })
		if i < 0 || functions[i].refusal != "" {
			loaded, _ := x.catalog.Loads(w.written.Document.Path)
			allGuarded = allGuarded && !loaded[callee.Document.Path]
		} else if other := functions[i]; other != t {
			for _, as := range other.where(func(as *witness) bool { return as.test == w.test }) {
				others[other] = as
			}
		}
	}
	return others, allGuarded
}

// accusation is a test as written, with the functions whose gutting it does not notice.
type accusation struct {
	written catalog.Written
	targets []*target
	// witness is its run for the first of the targets.
	witness *witness
}

// accused lists a function's hollow tests.
func accused(t *target, v verdict) []*witness {
	var empty []*witness
	switch v.status {
	case Hollow:
		empty = filter(v.restsOn, func(w *witness) bool { return w.changed || t.role == changedFunction })
	case Proven:
		empty = t.where(func(w *witness) bool {
			return w.changed && t.staysGreen(w) && w.stance.alone && w.stance.shape != CannotFail && !w.spared()
		})
	}
	// A parametrized test is hollow only if all of its cases are.
	return filter(empty, func(w *witness) bool {
		return !t.any(func(other *witness) bool { return other.written == w.written && !slices.Contains(empty, other) })
	})
}
