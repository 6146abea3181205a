package lint

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gutcheck/internal/git"
	"gutcheck/internal/source"
	"gutcheck/langs/catalog"
)

// fileSet is the files to check. Without a git repository, the folder given stands for its root.
type fileSet struct {
	repo    git.Repo
	prefix  string
	sources *catalog.Catalog
	paths   []string
	base    string
	atBase  map[string][]byte
}

func findFiles(ctx context.Context, options Options) (*fileSet, error) {
	dir, only := options.Path, ""
	if info, err := os.Stat(dir); err != nil {
		return nil, fmt.Errorf("%s does not exist: give a folder or a test file", dir)
	} else if !info.IsDir() {
		dir, only = filepath.Dir(dir), filepath.Base(dir)
	}
	repo, known, err := git.List(ctx, dir, options.Since != "")
	if err != nil {
		return nil, err
	}
	files := &fileSet{repo: repo, prefix: repo.Prefix}
	excluded, err := catalog.Excluder(options.Exclude, files.shown)
	if err != nil {
		return nil, err
	}
	files.sources = &catalog.Catalog{Tree: source.NewTree(repo.Root, known), Excluded: excluded}
	files.paths = slices.DeleteFunc(files.mayHoldTests(), func(path string) bool {
		return !source.Within(path, repo.Prefix) || (only != "" && files.shown(path) != only)
	})
	if options.Since == "" {
		return files, nil
	}
	return files, files.keepChanged(ctx, options.Since)
}

// mayHoldTests adds to the test files the production files in which tests may stand, as they do in Rust.
func (f *fileSet) mayHoldTests() []string {
	paths := slices.Concat(f.sources.Files(source.TestCode), f.sources.Mentioning(f.sources.Files(source.Production), "test"))
	slices.Sort(paths)
	return paths
}

func (f *fileSet) keepChanged(ctx context.Context, since string) (err error) {
	if f.base, err = f.repo.MergeBase(ctx, since); err != nil {
		return err
	}
	changed, err := f.repo.Changed(ctx, f.base)
	if err != nil {
		return err
	}
	f.paths = slices.DeleteFunc(f.paths, func(path string) bool { _, found := slices.BinarySearch(changed, path); return !found })
	f.atBase, err = f.repo.Contents(ctx, f.base, f.paths)
	return err
}

// changedLines returns whether a range of a file's lines is to be checked.
func (f *fileSet) changedLines(ctx context.Context, path string) (func(first, last int) bool, error) {
	if _, existed := f.atBase[path]; !existed {
		return func(int, int) bool { return true }, nil
	}
	lines, err := f.repo.ChangedLines(ctx, f.base, path)
	return lines.Any, err
}

func (f *fileSet) shown(path string) string { return strings.TrimPrefix(path, f.prefix+"/") }
