// Package decide makes the gate's one decision: whether a task is done. Every client and command words that verdict.
package decide

import (
	"context"
	"fmt"
	"slices"

	"gutcheck/features/check"
	"gutcheck/features/config"
	"gutcheck/features/lint"
	"gutcheck/features/report"
	"gutcheck/features/settle"
	"gutcheck/hooks/internal/task"
	"gutcheck/internal/proc"
	"gutcheck/internal/source"
	"gutcheck/internal/text"
	"gutcheck/langs"
	"gutcheck/langs/catalog"
	"gutcheck/probe"
)

// Prober runs the tests, as check.Run does.
type Prober func(context.Context, probe.Options) (probe.Report, error)

// Check judges the task under today's settings, and updates its list of the tests that have failed.
func Check(ctx context.Context, t *task.Task, today config.Config, run Prober) (Verdict, error) {
	w, err := workOf(ctx, t)
	if err != nil {
		return Verdict{}, err
	}
	// The terms at the start bind too, so that editing gutcheck.toml cannot loosen them.
	atStart, err := t.SettingsAtStart(ctx)
	if err != nil {
		return Verdict{}, err
	}
	then, _ := settingsOf(atStart, t.Repo.Root)
	v := Verdict{
		Schema: schema, Outcome: Done, Base: t.Base.Commit, Open: []Concern{}, Notes: []string{},
		Strict:        today.Gate.Strict || then.Gate.Strict || t.Start.Strict,
		RequireReport: today.Gate.RequireReport || then.Gate.RequireReport || t.Start.RequireReport,
	}
	if t.Damaged {
		v.note("The record of this task was damaged, so only what changed since HEAD was checked.")
	}
	if today.AllowOnly(then) {
		v.note("The task added to allow-write or allow-connect. If you agree, keep that: it counts from the next task.")
	}
	var result probe.Report
	if w.changedCode {
		today.Options.Uncommitted = w.earlier
		result, err = v.probe(ctx, t, today.Options, run)
	}
	if err == nil {
		err = v.weigh(t, w, result)
	}
	if err != nil {
		return v.despite(err, w, t.Repo.Root)
	}
	if w.changedCode {
		v.noteLint(ctx, t, today.Options.Exclude)
	} else {
		err = v.nameUnchecked(ctx, t, today.Options.Exclude)
	}
	return v, err
}

// despite holds a strict task that cannot be checked, if it has edited what steers the check.
func (v Verdict) despite(err error, w work, root string) (Verdict, error) {
	signs := slices.Concat(loosened(w, root, v.Strict), damagedLedgers(w))
	if !v.Strict || len(signs) == 0 {
		return Verdict{}, err
	}
	const longest = 1500
	v.hold(signs...)
	v.note("The check could not run: %s", text.Clip(err.Error(), longest))
	return v, nil
}

// nameUnchecked is for a task that changed no code that gutcheck reads.
func (v *Verdict) nameUnchecked(ctx context.Context, t *task.Task, exclude []string) error {
	excluded, err := catalog.Excluder(exclude, func(path string) string { return path })
	if err != nil {
		return err
	}
	files, err := t.Unchecked(ctx)
	if v.Unchecked = slices.DeleteFunc(files, excluded); len(v.Unchecked) > 0 {
		v.Summary = report.NotChecked(v.Unchecked)
	}
	return err
}

// noteLint mentions the lint's findings in the task's tests. They are advice, so a lint that cannot run is left unsaid.
func (v *Verdict) noteLint(ctx context.Context, t *task.Task, exclude []string) {
	doc, _ := lint.Run(ctx, lint.Options{Path: t.Repo.Root, Since: t.Base.Commit, Exclude: exclude})
	var places []string
	for _, found := range doc.Findings {
		places = append(places, fmt.Sprintf("%s:%d %s", found.File, found.Line, found.Rule.ID))
	}
	if len(places) > 0 {
		v.note("Advice from gutcheck lint, which holds nothing: %s.", Some(places))
	}
}

// probe returns the zero Report, and holds the task, if a stored report is required and there is none.
func (v *Verdict) probe(ctx context.Context, t *task.Task, options probe.Options, run Prober) (probe.Report, error) {
	options.Dir, options.Since = t.Repo.Root, t.Base.Commit
	options.Files, options.Shard, options.Audit, options.Deep = nil, probe.Shard{}, "", false
	options.Hurried = !options.Regressions
	options.Lines, options.Regressions = v.Strict, v.Strict || !v.RequireReport
	if !v.RequireReport {
		return run(ctx, options)
	}
	result, found, err := check.Recorded(ctx, options)
	if err == nil && !found {
		v.hold(missingReport(options))
	}
	return result, err
}

func missingReport(options probe.Options) report.Finding {
	command := []string{"gutcheck", options.Dir, "--since", options.Since}
	if options.Lines {
		command = append(command, "--lines", "--regressions")
	}
	for _, flag := range [][2]string{{"--runner", options.Runner}, {"--build-command", options.BuildCommand}, {"--test-command", options.TestCommand}} {
		if flag[1] != "" {
			command = append(command, flag[:]...)
		}
	}
	return report.Finding{
		Rule: report.Rule{ID: "missing-report", Label: "no report"}, Place: probe.Place{File: "."},
		Message: "No completed gutcheck report matches the code as it is now.",
		Advice:  "Run this command to its end after your last edit, and repair what it finds.",
		Verify:  proc.Quote(command...),
	}
}

// weigh is the decision itself. It runs nothing.
func (v *Verdict) weigh(t *task.Task, w work, result probe.Report) error {
	// With no task, no one is being held to a baseline.
	baselineBinds := t.Opened || t.Session != ""
	oldBaseline, baseline, err := w.ledgers(settle.BaselineFile)
	if err != nil {
		return err
	}
	oldIgnores, ignores, err := w.ledgers(settle.IgnoresFile)
	if err != nil {
		return err
	}
	if baselineBinds {
		settle.LimitBaseline(&result, oldBaseline)
	}
	if result.Schema != 0 && (len(result.Runners) > 0 || HasRole(w.tree.Paths, source.TestCode)) {
		v.Summary = report.Summary(result)
		if result.ChangedFiles+len(result.Unread)+len(result.Unchecked) == 0 {
			v.Summary = "The code that changed is deleted or excluded, so nothing was probed."
		}
	}
	v.Unchecked = result.Unchecked
	v.weighFindings(w, result, t.Base.Commit)

	v.flag(slices.Concat(
		fewerTests(w), moreDisabled(w), vanished(w, t.Failed), addedIgnores(oldIgnores, ignores), addedComments(w), loosened(w, t.Repo.Root, v.Strict),
	)...)
	t.Failed = failedSoFar(w, t.Failed, result)
	v.noteDecisions(oldIgnores, ignores, added(oldBaseline, baseline), baselineBinds)
	if lost := w.tests.LostAssertions(); len(lost) > 0 && v.Outcome != Held {
		v.note("%s lost an assertion: %s.", text.Count(len(lost), "test file"), Some(lost))
	}
	for _, warning := range result.Warnings {
		v.note("%s", warning)
	}
	v.Unfinished = result.Unfinished
	if result.Schema != 0 && !result.Complete && v.Outcome == Done {
		v.Outcome = Unknown
		if v.Unfinished {
			v.note("Part of the work is not checked yet. The next check carries on from here; for a slow suite, use --require-report.")
		} else if len(result.Unread) == 0 {
			v.note("A limit ended the probe early. Raise it, or for a slow suite use --require-report.")
		}
	}
	return nil
}

func (v *Verdict) noteDecisions(oldIgnores, ignores settle.Ledger, addedBacklog []string, baselineBinds bool) {
	for _, entry := range ignores.Entries() {
		if entry.Proposed && oldIgnores[entry.ID] != entry {
			v.note("The agent proposes to ignore %s: %s. To agree, run gutcheck ignore %s.", entry, entry.Reason, entry.ID)
		}
	}
	switch {
	case len(addedBacklog) > 0 && baselineBinds:
		v.note("A task cannot add to the baseline, so these new entries do not count: %s.", Some(addedBacklog))
	case len(addedBacklog) > 0:
		v.note("The baseline has entries that are not committed: %s.", Some(addedBacklog))
	}
}

// HasRole reports whether any of the files plays one of the roles in a language that gutcheck reads.
func HasRole(paths []string, roles ...source.Role) bool {
	return slices.ContainsFunc(paths, func(path string) bool {
		_, role := langs.For(path)
		return slices.Contains(roles, role)
	})
}
