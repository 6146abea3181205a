package decide

import (
	"context"
	"maps"
	"slices"

	"gutcheck/features/settle"
	"gutcheck/hooks/internal/task"
	"gutcheck/internal/source"
	"gutcheck/langs/inventory"
)

// work is what a task has changed since its start.
type work struct {
	// files holds every file that was looked at, by path; not all of them differ.
	files map[string]inventory.Edit
	code  inventory.Comparison
	tests inventory.Lineage
	// earlier holds the files that differ from the base's commit through no doing of the task's.
	earlier map[string][]byte
	// changedCode is set if a source or test file differs, and dirty if there is one among the earlier.
	changedCode, dirty bool
	tree               *source.Tree
}

func workOf(ctx context.Context, t *task.Task) (work, error) {
	edits, earlier, err := t.Files(ctx)
	if err != nil {
		return work{}, err
	}
	w := work{files: map[string]inventory.Edit{}, earlier: earlier, dirty: slices.ContainsFunc(slices.Collect(maps.Keys(earlier)), inventory.IsCode)}
	var toParse []inventory.Edit
	for _, edit := range edits {
		w.files[edit.Path] = edit
		changed := inventory.IsCode(edit.Path) && edit.Differs()
		w.changedCode = w.changedCode || changed
		if changed || slices.ContainsFunc(t.Failed, func(test inventory.Test) bool { return test.File == edit.Path }) {
			toParse = append(toParse, edit)
		}
	}
	if len(toParse) == 0 {
		return w, nil
	}
	paths, err := t.Repo.Files(ctx)
	w.tree = source.NewTree(t.Repo.Root, paths)
	w.code = inventory.Compare(w.tree, toParse)
	w.tests = w.code.Lineage()
	return w, err
}

// ledgers returns a ledger as it was and as it is. One that was damaged at the start counts as empty.
func (w work) ledgers(name string) (before, after settle.Ledger, err error) {
	before, _ = settle.Parse(name, w.files[name].Before)
	after, err = settle.Parse(name, w.files[name].After)
	return before, after, err
}

// history says whether the test at a line was there before the task, and whether the task wrote or edited it.
// Where no test stands, as for a file that does not load, the answers are the file's.
func (w work) history(path string, line int) (old, touched bool) {
	edit, looked := w.files[path]
	if !looked || !edit.Differs() {
		return true, false
	}
	test, found := w.code.After.TestAt(path, line)
	if !found {
		return edit.Before != nil, true
	}
	origin, old := w.tests.Origin(test)
	return old, !old || origin.Digest != test.Digest
}

// ChangedCode lists the source and test files that the task changed. It runs nothing.
func ChangedCode(ctx context.Context, t *task.Task) (paths []string, err error) {
	edits, _, err := t.Files(ctx)
	for _, edit := range edits {
		if inventory.IsCode(edit.Path) && edit.Differs() {
			paths = append(paths, edit.Path)
		}
	}
	return paths, err
}
