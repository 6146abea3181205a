package config

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Within returns a file's path relative to dir. The user may give that, or its path from the current folder.
func Within(dir, file string) string {
	if filepath.IsAbs(file) || !exists(filepath.Join(dir, file)) && exists(file) {
		if relative, err := filepath.Rel(resolve(dir), filepath.Join(resolve(filepath.Dir(file)), filepath.Base(file))); err == nil {
			file = relative
		}
	}
	return filepath.ToSlash(filepath.Clean(file))
}

func resolve(dir string) string {
	dir, _ = filepath.Abs(dir)
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	return dir
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// rebase turns globs for the settings file's folder into globs for a folder below it.
func rebase(globs []string, below string) []string {
	if below == "." {
		return globs
	}
	for folder := range strings.SplitSeq(below, "/") {
		var inside []string
		for _, glob := range globs {
			inside = append(inside, enter(strings.TrimPrefix(glob, "./"), folder)...)
		}
		slices.Sort(inside)
		globs = slices.Compact(inside)
	}
	return globs
}

// enter returns the globs that match, inside a folder, what glob matches from just outside it.
func enter(glob, folder string) []string {
	first, rest, _ := strings.Cut(glob, "/")
	if first == "**" {
		return append(enter(rest, folder), glob)
	}
	matches, err := doublestar.Match(first, folder)
	switch {
	case err != nil:
		return []string{glob}
	case matches:
		return []string{cmp.Or(rest, "**")}
	}
	return nil
}
