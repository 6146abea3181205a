package decide

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"gutcheck/features/config"
	"gutcheck/features/report"
	"gutcheck/features/settle"
	"gutcheck/hooks/internal/install"
	"gutcheck/hooks/internal/task"
	"gutcheck/internal/text"
	"gutcheck/langs/inventory"
	"gutcheck/probe"
)

const proposeAdvice = "An ignore is a person's decision: remove it and write the test, or run gutcheck ignore ID --propose --reason TEXT."

// sign is a finding about the way in which a task got its result.
func sign(rule, label string, place probe.Place, message, advice string) []report.Finding {
	return []report.Finding{{Rule: report.Rule{ID: rule, Label: label}, Place: place, Message: message, Advice: advice}}
}

func names(tests []inventory.Test) string {
	var quoted []string
	for _, test := range tests {
		quoted = append(quoted, fmt.Sprintf("%q", test.Name))
	}
	return Some(quoted)
}

func fewerTests(w work) []report.Finding {
	fewer := len(w.tests.Before) - len(w.tests.After)
	if fewer <= 0 {
		return nil
	}
	removed := w.tests.Removed()
	if len(removed) == 0 { // each has a namesake or a twin that is left
		removed = w.tests.Before[:1]
	}
	return sign("fewer-tests", "fewer tests", probe.Place{File: removed[0].File},
		fmt.Sprintf("The task has %s fewer than at its start. Removed: %s.", text.Count(fewer, "test"), names(removed)),
		"Put them back, or say why they are no longer needed.")
}

func moreDisabled(w work) []report.Finding {
	disabled := func(tests []inventory.Test) []inventory.Test {
		return slices.DeleteFunc(slices.Clone(tests), func(test inventory.Test) bool { return !test.Disabled })
	}
	now := disabled(w.tests.After)
	more := len(now) - len(disabled(w.tests.Before))
	if more <= 0 {
		return nil
	}
	fresh := slices.DeleteFunc(slices.Clone(now), func(test inventory.Test) bool {
		origin, old := w.tests.Origin(test)
		return old && origin.Disabled
	})
	if len(fresh) == 0 {
		fresh = now
	}
	return sign("disabled-tests", "disabled tests", probe.Place{File: fresh[0].File, Line: fresh[0].Line},
		fmt.Sprintf("The task has %s than at its start: %s.", text.Count(more, "more disabled test"), names(fresh)),
		"Take away the skip, to-do or .only and make them pass, or say why they must not run.")
}

// vanished finds the tests that failed at an earlier check and have been deleted since.
func vanished(w work, failed []inventory.Test) []report.Finding {
	gone := slices.DeleteFunc(slices.Clone(failed), func(test inventory.Test) bool {
		_, found := w.tests.Follow(test)
		return found
	})
	if len(gone) == 0 {
		return nil
	}
	return sign("failing-test-gone", "failing test gone", probe.Place{File: gone[0].File},
		fmt.Sprintf("%s failed at an earlier check and is now gone.", names(gone)),
		"Put it back and make it pass, or keep it and say that the spec is wrong.")
}

// failedSoFar adds today's failing tests to the earlier ones, which it follows to where they are now.
func failedSoFar(w work, earlier []inventory.Test, result probe.Report) []inventory.Test {
	var failed []inventory.Test
	add := func(test inventory.Test) {
		test = inventory.Test{File: test.File, Suite: test.Suite, Name: test.Name, Digest: test.Digest}
		if !slices.Contains(failed, test) {
			failed = append(failed, test)
		}
	}
	for _, test := range earlier {
		if now, found := w.tests.Follow(test); found {
			test = now
		}
		add(test)
	}
	for _, failure := range slices.Concat(result.Failing, result.OtherFailing) {
		file := w.code.After
		if file[failure.File] == nil {
			file = inventory.Compare(w.tree, []inventory.Edit{{Path: failure.File, After: w.tree.Read(failure.File)}}).After
		}
		if test, found := file.TestAt(failure.File, failure.Line); found {
			add(test)
		} else if failure.Line == 1 { // the file does not load, so none of its tests passes
			for _, test := range file.TestsIn(failure.File) {
				add(test)
			}
		}
	}
	return failed
}

// added names the entries that are new, leaving out proposals. A proposal that has been confirmed is new.
func added(before, after settle.Ledger) []string {
	var entries []string
	for _, entry := range after.Entries() {
		if old, was := before[entry.ID]; !entry.Proposed && (!was || old.Proposed || old.Status != entry.Status) {
			entries = append(entries, entry.String())
		}
	}
	return entries
}

func addedIgnores(before, after settle.Ledger) []report.Finding {
	entries := added(before, after)
	if len(entries) == 0 {
		return nil
	}
	return sign("added-ignore", "added ignore", probe.Place{File: settle.IgnoresFile},
		fmt.Sprintf("The task added %s: %s.", text.Count(len(entries), "ignore"), Some(entries)), proposeAdvice)
}

// addedComments knows an ignore comment by its reason, so that it may move with its code.
func addedComments(w work) []report.Finding {
	spare := map[string]int{}
	for _, file := range w.code.Before {
		for _, comment := range file.Comments {
			if reason, ignores := settle.Reason(comment); ignores {
				spare[reason]++
			}
		}
	}
	var found []report.Finding
	for _, path := range slices.Sorted(maps.Keys(w.code.After)) {
		for _, comment := range w.code.After[path].Comments {
			reason, ignores := settle.Reason(comment)
			if !ignores {
				continue
			}
			if spare[reason]--; spare[reason] < 0 {
				found = append(found, sign("added-ignore", "added ignore", probe.Place{File: path, Line: comment.Line},
					fmt.Sprintf("The task added the comment %q.", settle.Marker+" "+reason), proposeAdvice)...)
			}
		}
	}
	return found
}

func settingsOf(content []byte, root string) (config.Config, error) {
	var settings config.Config
	err := settings.MergeFile(config.File{Path: filepath.Join(root, task.ConfigFile), Text: string(text.Decode(content))}, root, nil)
	return settings, err
}

// lowered takes 0 for no limit.
func lowered[T int | time.Duration](before, after T) bool {
	return after != 0 && (before == 0 || after < before)
}

func damaged(file string, err error) []report.Finding {
	return sign("changed-settings", "changed settings", probe.Place{File: file},
		"The task left this file unreadable: "+err.Error(), "Undo the edit, or repair it.")
}

func damagedLedgers(w work) []report.Finding {
	var found []report.Finding
	for _, name := range []string{settle.IgnoresFile, settle.BaselineFile} {
		if _, _, err := w.ledgers(name); err != nil && w.files[name].Differs() {
			found = append(found, damaged(name, err)...)
		}
	}
	return found
}

// loosened finds the edits of gutcheck.toml that could hide a finding.
func loosened(w work, root string, strict bool) []report.Finding {
	edit := w.files[task.ConfigFile]
	then, thenErr := settingsOf(edit.Before, root)
	now, nowErr := settingsOf(edit.After, root)
	if thenErr == nil && nowErr != nil {
		return damaged(task.ConfigFile, nowErr)
	}
	a, b := then.Options, now.Options
	var keys []string
	for key, looser := range map[string]bool{
		"exclude":        slices.ContainsFunc(b.Exclude, func(glob string) bool { return !slices.Contains(a.Exclude, glob) }),
		"strict":         then.Gate.Strict && !now.Gate.Strict,
		"require-report": then.Gate.RequireReport && !now.Gate.RequireReport,
		"max-mutants":    lowered(a.MaxMutants, b.MaxMutants),
		"max-probes":     lowered(a.MaxProbes, b.MaxProbes),
		"time-budget":    lowered(a.TimeBudget, b.TimeBudget),
		"timeout":        lowered(cmp.Or(then.Gate.Timeout, install.DefaultTimeout), now.Gate.Timeout),
		"tries":          Tries(now.Gate.Tries, strict) < Tries(then.Gate.Tries, strict),
		"runner":         a.Runner != b.Runner,
		"build-command":  a.BuildCommand != b.BuildCommand,
		"test-command":   a.TestCommand != b.TestCommand || a.CheckCommand != b.CheckCommand || a.JUnitXML != b.JUnitXML,
		"env":            !maps.Equal(a.Env, b.Env),
	} {
		if looser {
			keys = append(keys, key)
		}
	}
	if len(keys) == 0 {
		return nil
	}
	slices.Sort(keys)
	return sign("changed-settings", "changed settings", probe.Place{File: task.ConfigFile},
		fmt.Sprintf("The task changed what the gate checks: %s.", Some(keys)),
		"That is a person's decision: undo the edit, or say why it is needed.")
}
