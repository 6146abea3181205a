package crap

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"gutcheck/internal/coverage"
	"gutcheck/internal/git"
	"gutcheck/internal/secret"
	"gutcheck/internal/source"
	"gutcheck/langs/catalog"
)

// measurement is one call of Measure. Its paths are relative to the repository's root.
type measurement struct {
	options Options
	repo    git.Repo
	secrets *secret.Masker
	catalog *catalog.Catalog
	// within are the folders and files to score.
	within   []string
	covered  map[string]*coverage.File
	warnings []string
}

func newMeasurement(ctx context.Context, options Options) (*measurement, error) {
	repo, known, err := git.List(ctx, options.Dir, options.Since != "" || len(options.Exports) == 0)
	if err != nil {
		return nil, err
	}
	m := &measurement{options: options, repo: repo, covered: map[string]*coverage.File{}, warnings: []string{}}
	excluded, err := catalog.Excluder(options.Exclude, m.shown)
	if err != nil {
		return nil, err
	}
	m.catalog = &catalog.Catalog{Tree: source.NewTree(repo.Root, known), Excluded: excluded}
	for _, given := range options.Paths {
		if _, err := os.Stat(given); err != nil {
			return nil, fmt.Errorf("%s does not exist: give folders or source files", given)
		}
		inside, ok := m.inside(given)
		if !ok {
			return nil, fmt.Errorf("%s is outside %s: score one repository at a time", given, repo.Root)
		}
		m.within = append(m.within, inside)
	}
	if m.within == nil {
		m.within = []string{repo.Prefix}
	}
	return m, nil
}

func realPath(name string) string {
	name, _ = filepath.Abs(name)
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	return name
}

// inside makes a path that the user typed relative to the root.
func (m *measurement) inside(given string) (string, bool) {
	relative, err := filepath.Rel(realPath(m.repo.Root), realPath(given))
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

func (m *measurement) shown(file string) string {
	relative, _ := filepath.Rel(m.repo.Prefix, file)
	return filepath.ToSlash(relative)
}

func (m *measurement) warn(format string, args ...any) {
	m.warnings = append(m.warnings, fmt.Sprintf(format, args...))
}

func (m *measurement) readExports(ctx context.Context) error {
	for _, export := range m.options.Exports {
		report, err := coverage.Read(ctx, export)
		if err != nil {
			return err
		}
		// A tool usually writes below the folder in which it ran.
		var dirs []string
		if inside, ok := m.inside(export.Path); ok {
			dirs = upFrom(path.Dir(inside))
		}
		dirs = slices.DeleteFunc(dirs, func(dir string) bool { return source.Within(m.repo.Prefix, dir) })
		if len(m.add(report, coverage.Locator{Dirs: slices.Concat(dirs, upFrom(m.repo.Prefix), m.within)})) == 0 {
			return fmt.Errorf("--%s %s names no file of this project (its first is %s): export it from this project's tests",
				export.Format, export.Path, slices.Min(slices.Collect(maps.Keys(report.Files))))
		}
	}
	return nil
}

// upFrom lists a folder and those above it, to the root.
func upFrom(dir string) []string {
	if dir == "." {
		return []string{dir}
	}
	return append([]string{dir}, upFrom(path.Dir(dir))...)
}

// add merges a report, and returns its part on the repository's files.
func (m *measurement) add(report *coverage.Report, locator coverage.Locator) map[string]*coverage.File {
	locator.Tree = m.catalog.Tree
	files, ambiguous := locator.Files(report)
	for _, name := range ambiguous {
		m.warn("%s in the coverage fits several files and was left out: keep each export in its own project's folder", name)
	}
	for name, file := range files {
		if m.covered[name] == nil {
			m.covered[name] = coverage.NewFile()
		}
		m.covered[name].Merge(file)
	}
	return files
}

// total is the coverage of the production files that were measured, changed or not, or nil if there is none.
func (m *measurement) total() *float64 {
	var total coverage.Count
	for name, file := range m.covered {
		if m.isScored(name) {
			total = total.Plus(file.Total())
		}
	}
	if total.Total == 0 {
		return nil
	}
	return new(share(total))
}

func share(count coverage.Count) float64 { return float64(count.Covered) / float64(count.Total) }
