package config

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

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
