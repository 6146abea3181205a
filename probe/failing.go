package probe

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/internal/trial"
	"gutcheck/langs/catalog"
)

func (x *experiment) tracedUnits() []unit {
	return slices.SortedFunc(maps.Keys(x.traced), func(a, b unit) int { return strings.Compare(a.file, b.file) })
}

func (x *experiment) isChangedFile(file string) bool {
	return slices.Contains(x.scope.testFiles(), file)
}

// traceBesideRefused runs one test file near each function whose guard broke the build. A runner that builds on demand
// would otherwise never show that the function does not compile without it either.
func (x *experiment) traceBesideRefused(ctx context.Context) error {
	var units []unit
	for _, t := range filter(x.plan.inRole(changedFunction), func(t *target) bool { return t.refusal != "" && t.fallback > 0 }) {
		nearest, err := x.widen(ctx, t, 1)
		if err != nil {
			return err
		}
		units = append(units, nearest...)
	}
	return x.trace(ctx, units)
}

// recheckFailures runs what failed once more in a copy with no guards, so that no test is blamed for them.
func (x *experiment) recheckFailures(ctx context.Context) error {
	units := filter(x.tracedUnits(), func(u unit) bool {
		file := x.traced[u]
		return file.broken != "" || slices.ContainsFunc(file.tests, func(t *test) bool { return t.Status.Red() && (t.changed || x.options.Regressions) })
	})
	if len(units) == 0 {
		return nil
	}
	if err := x.load(ctx, nil); err != nil {
		return err
	}
	for _, group := range byProject(units) {
		result, err := x.runReloaded(ctx, group, trial.Run{Fresh: true, Alone: true, Limit: traceLimit})
		if err != nil {
			return err
		}
		outcomes := outcomesOf(result)
		for _, u := range group {
			file := x.traced[u]
			if _, broken := result.Broken[u.file]; file.broken != "" && !broken {
				file.brokenByGuards = true
				x.warn("%s does not load with the guards in place: %s", x.shown(u.file), firstLine(x.shownText(file.broken)))
			}
			for _, t := range filter(file.tests, func(t *test) bool { return t.Status.Red() }) {
				if outcomes[t.ID].Status.Red() {
					t.Message = outcomes[t.ID].Message
				} else {
					t.unstable = true
					x.warn("%q in %s fails with the guards in place and not without: it is flaky, or can see them (%s)",
						t.Name, x.shown(t.ID.File), firstLine(x.shownText(t.Message)))
				}
			}
		}
	}
	return nil
}

// runReloaded runs files after the copy was loaded anew, which closes every session.
func (x *experiment) runReloaded(ctx context.Context, units []unit, run trial.Run) (trial.Result, error) {
	p := units[0].project
	if err := errors.Join(x.start(ctx, p), p.failure); err != nil {
		return trial.Result{}, err
	}
	return x.runUnits(ctx, units, run)
}

// cannotRun is the error for a probe in which no test at all could be run.
func (x *experiment) cannotRun() error {
	if len(x.tests) > 0 {
		return nil
	}
	damagedSource := slices.ContainsFunc(x.scope.documents, func(d *catalog.Document) bool { return d.Role == source.Production && d.Damaged })
	broken := filter(x.tracedUnits(), func(u unit) bool { return x.traced[u].broken != "" && !x.traced[u].brokenByGuards })
	// To a gate, a file that does not load is a finding if it is a changed test, or if what it imports was taken away.
	isFinding := func(u unit) bool { return x.options.Regressions && (x.isChangedFile(u.file) || x.scope.removesCode()) }
	if len(broken) > 0 && (damagedSource || !slices.ContainsFunc(broken, isFinding)) {
		return &BrokenError{fmt.Sprintf("no test could be run, because %s does not load; fix this, or install what is missing, and run again:\n%s",
			x.shown(broken[0].file), x.shownText(x.traced[broken[0]].broken))}
	}
	for _, t := range x.plan.inRole(changedFunction) {
		if t.obstacle == ReasonNoRunner && len(x.traced) == 0 {
			return fmt.Errorf("no test could be run. %s. Name the runner with --runner, or give --test-command", t.obstacleDetail)
		}
	}
	return nil
}

// blameBrokenFiles keeps a function from being called untested or hollow while a file that may test it does not load.
func (x *experiment) blameBrokenFiles() {
	for _, t := range x.plan.targets {
		for i := 0; t.pending != nil && i < len(t.pending.near); i++ {
			u := t.pending.near[i]
			if file := x.traced[u]; file != nil && file.broken != "" && (x.isChangedFile(u.file) || x.names(u.file, t)) {
				t.hinder(ReasonFailing, x.shown(u.file)+" may test it, but does not load: "+firstLine(x.shownText(file.broken)))
			}
		}
	}
}

// addFailures lists the tests that fail with no mutant: the changed ones, and the others.
func (x *experiment) addFailures(report *Report) {
	seen := map[string]bool{}
	add := func(file string, isChanged bool, failing FailingTest) {
		inTree, _ := x.deniedWrite(failing.Message)
		failing.Message = x.shownText(failing.Message)
		switch {
		case inTree:
			x.warn("%q in %s writes to the repository by its absolute path, which gutcheck refuses, so it gives no evidence", failing.Name, failing.File)
		case seen[failing.ID] || (isChanged && !x.options.Shard.has(failing.ID)):
		case !x.rechecked:
			x.warn("%q in %s failed, and no time was left to run it without the guards", failing.Name, failing.File)
			report.Complete = false
		case x.atStart == nil && x.predates(file, isChanged):
			x.warn("%q in %s fails, and no time was left to see whether it did before the change", failing.Name, failing.File)
			report.Complete = false
		case isChanged:
			report.Failing = append(report.Failing, failing)
		default:
			report.OtherFailing = append(report.OtherFailing, failing)
		}
		seen[failing.ID] = seen[failing.ID] || !inTree
	}
	for _, u := range x.tracedUnits() {
		if file := x.traced[u]; file.broken != "" && !file.brokenByGuards && x.concernsFocus(u, nil) {
			whole := Test{Place{x.shown(u.file), 1}, x.shown(u.file)}
			add(u.file, x.isChangedFile(u.file), FailingTest{Finding{ID: catalog.ID(u.file, "file")}, whole, file.broken, x.failedAtStart(u, nil)})
		}
	}
	for _, t := range x.tests {
		if t.Status.Red() && !t.unstable && x.concernsFocus(t.unit, t) {
			add(t.ID.File, t.changed, FailingTest{Finding{ID: t.findingID()}, x.reference(t), t.Message, x.failedAtStart(t.unit, t)})
		}
	}
}

// concernsFocus reports whether a test, or with nil its whole file, bears on what the probe is focused on, if anything.
func (x *experiment) concernsFocus(u unit, failing *test) bool {
	if x.options.Focus.File == "" || (failing == nil && x.isChangedFile(u.file)) || (failing != nil && failing.changed) {
		return true
	}
	return slices.ContainsFunc(x.plan.targets, func(t *target) bool {
		if failing == nil {
			return t.role == changedFunction && x.names(u.file, t)
		}
		return t.role == changedFunction && t.any(func(w *witness) bool { return w.test == failing && !w.shared })
	})
}

func (t *test) findingID() string {
	if t.written.Test != nil {
		return t.written.ID()
	}
	return catalog.ID(t.ID.File, "run", t.ID.Key)
}

func firstLine(message string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	return line
}
