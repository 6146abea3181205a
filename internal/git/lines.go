package git

import (
	"bytes"
	"context"
	"regexp"
	"strconv"
)

var hunkHeader = regexp.MustCompile(`^@@ -\S+ \+(\d+)(?:,(\d+))? @@`)

// Lines is a set of line numbers.
type Lines map[int]bool

// Any reports whether a line from first to last is in the set.
func (l Lines) Any(first, last int) bool {
	for line := first; line <= last; line++ {
		if l[line] {
			return true
		}
	}
	return false
}

// ChangedLines returns the lines of a tracked file that differ from base, spacing aside.
// Where lines were only deleted, those on both sides count.
func (r Repo) ChangedLines(ctx context.Context, base, path string) (Lines, error) {
	patch, err := r.Pipe(ctx, nil, "--literal-pathspecs", "diff-index", "--patch", "--unified=0", "--inter-hunk-context=0",
		"--text", "--no-color", "--no-ext-diff", "--ignore-space-change", base, "--", path)
	lines := Lines{}
	for line := range bytes.Lines(patch) {
		header := hunkHeader.FindSubmatch(line)
		if header == nil {
			continue
		}
		first, _ := strconv.Atoi(string(header[1]))
		count, omitted := strconv.Atoi(string(header[2]))
		if omitted != nil {
			count = 1
		} else if count == 0 {
			count = 2
		}
		for i := range count {
			lines[first+i] = true
		}
	}
	return lines, err
}
