package probe

import (
	"context"
	"maps"
	"slices"
)

// retryAtStart runs the old tests that fail on the code as it was before the change, to see which of them it broke.
func (x *experiment) retryAtStart(ctx context.Context) error {
	units := filter(x.tracedUnits(), func(u unit) bool {
		file := x.traced[u]
		return (file.broken != "" && !file.brokenByGuards && x.predates(u.file, x.isChangedFile(u.file))) ||
			slices.ContainsFunc(file.tests, func(t *test) bool { return t.Status.Red() && !t.unstable && x.predates(t.ID.File, t.changed) })
	})
	start := &variant{units: units}
	if len(units) > 0 {
		var err error
		if start.overlay, err = x.filesAtStart(ctx); err != nil {
			return err
		}
		if err := x.runVariant(ctx, start); ctx.Err() != nil {
			return context.Cause(ctx)
		} else if err != nil {
			x.warn("the failing tests could not be run as the code was before the change: %s", firstLine(x.shownText(err.Error())))
		}
	}
	x.atStart = start
	return nil
}

// predates reports whether a failure may be older than the change, where that is asked.
func (x *experiment) predates(file string, changed bool) bool {
	return x.options.Regressions && x.base != "" && (!changed || x.options.Uncommitted[file] != nil)
}

// filesAtStart is the overlay that takes the change back. Nil stands for a file that was not there.
func (x *experiment) filesAtStart(ctx context.Context) (map[string][]byte, error) {
	paths, err := x.changedPaths()
	if err != nil {
		return nil, err
	}
	files, err := x.repo.Contents(ctx, x.base, paths)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		if files[path] == nil && x.catalog.Tree.Has(path) {
			files[path] = nil
		}
	}
	maps.Copy(files, x.options.Uncommitted)
	return files, nil
}

// failedAtStart reports whether a test, or with nil its whole file, was seen not to work before the change.
func (x *experiment) failedAtStart(u unit, t *test) bool {
	start := x.atStart
	if start == nil || !slices.Contains(start.units, u) {
		return false
	}
	return start.broken[u] || (t != nil && start.outcome[t.ID].Status.Red())
}
