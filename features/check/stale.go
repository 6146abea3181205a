package check

import (
	"context"
	"errors"
	"path"
	"slices"

	"gutcheck/features/settle"
	"gutcheck/internal/git"
	"gutcheck/internal/source"
	"gutcheck/probe"
)

// staleIgnores warns of the ignores that match nothing in the report because their finding is gone.
// Finding one again takes a scan of the tree, so it looks only at those that the change can have affected.
func staleIgnores(ctx context.Context, repo git.Repo, options probe.Options, result probe.Report, unmatched []settle.Entry) []string {
	if len(unmatched) == 0 || narrowed(options) {
		return nil
	}
	var changed, warnings []string
	if result.Base != "" {
		changed, _ = repo.Changed(ctx, result.Base) // the probe has just done the same
	}
	tree := source.NewTree(repo.Root, nil)
	for _, entry := range unmatched {
		judged := Whole(options, result) && (entry.Kind != probe.FoundMutant || options.Lines)
		if !source.Within(entry.File, repo.Prefix) || !judged && !slices.Contains(changed, entry.File) && tree.Read(entry.File) != nil {
			continue
		}
		found, err := probe.Locate(ctx, probe.Options{Dir: repo.Root}, entry.ID)
		isIt := func(test probe.Test) bool {
			return path.Join(result.Dir, test.File) == found.File && test.Line == found.Line
		}
		catches := func(change probe.Change) bool { _, caught := catcher(change, isIt); return caught }
		sound := func(test probe.ChangedTest) bool {
			return test.ID == entry.ID && (test.Status == probe.TestPins || test.Status == probe.TestCatches)
		}
		switch {
		case errors.Is(err, probe.ErrUnknownID):
			warnings = append(warnings, settle.Stale(entry, "its code is gone or was renamed"))
		case err == nil && found.Kind == probe.FoundTest && (slices.ContainsFunc(result.Tests, sound) || slices.ContainsFunc(result.Changes, catches)):
			warnings = append(warnings, settle.Stale(entry, "the test is no longer hollow or idle"))
		}
	}
	return warnings
}
