package origin

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"regexp"

	"gutcheck/internal/git"
)

// draft is some files, to which changes are applied in memory. A change that cannot be applied counts as the task's.
type draft struct {
	repo  git.Repo
	files map[string][]byte
}

func (d draft) applyCommits(ctx context.Context, from, to string, paths []string) {
	before, beforeErr := d.repo.Contents(ctx, from, paths)
	after, afterErr := d.repo.Contents(ctx, to, paths)
	if beforeErr != nil || afterErr != nil {
		return
	}
	for _, path := range paths {
		d.apply(ctx, path, before[path], after[path])
	}
}

func (d draft) apply(ctx context.Context, path string, before, after []byte) {
	switch ours := d.files[path]; {
	case same(before, after) || same(ours, after):
	case same(ours, before) || after == nil:
		d.files[path] = after
	default:
		if merged := merge(ctx, ours, before, after); len(merged) > 0 {
			d.files[path] = merged
		}
	}
}

// plain undoes the line ends that git may convert on checkout.
func plain(content []byte) []byte { return bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")) }

func same(a, b []byte) bool { return bytes.Equal(plain(a), plain(b)) }

var conflict = regexp.MustCompile(`(?ms)^<{41} ours\n(.*?)^\|{41} before\n(.*?)^={41}\n(.*?)^>{41} after\n`)

// merge settles git's conflicts: lines that were only added beside ours are kept, and otherwise ours stand.
func merge(ctx context.Context, ours, before, after []byte) []byte {
	dir, err := os.MkdirTemp("", "gutcheck-merge-")
	if err != nil {
		return nil
	}
	defer func() { _ = os.RemoveAll(dir) }()
	for name, content := range map[string][]byte{"ours": ours, "before": before, "after": after} {
		if os.WriteFile(filepath.Join(dir, name), plain(content), 0o600) != nil {
			return nil
		}
	}
	// Its exit code is the number of conflicts.
	merged, _ := git.Repo{Root: dir}.Pipe(ctx, nil, "merge-file", "--stdout", "--diff3", "--marker-size=41", "ours", "before", "after")
	return conflict.ReplaceAllFunc(merged, func(found []byte) []byte {
		sides := conflict.FindSubmatch(found)
		if bytes.Contains(sides[3], sides[2]) {
			return bytes.Replace(sides[3], sides[2], sides[1], 1)
		}
		return sides[1]
	})
}
