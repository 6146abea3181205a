package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// WorkTrees lists the repository's work trees that exist, the main one first. It starts no git.
func (r Repo) WorkTrees() []Repo {
	var trees []Repo
	add := func(gitDir, dotGit string) {
		if root, err := filepath.EvalSymlinks(filepath.Dir(dotGit)); err == nil && filepath.Base(dotGit) == ".git" {
			trees = append(trees, Repo{Root: root, GitDir: gitDir, CommonDir: r.CommonDir, Prefix: "."})
		}
	}
	add(r.CommonDir, r.CommonDir)
	linked, _ := os.ReadDir(filepath.Join(r.CommonDir, "worktrees"))
	for _, entry := range linked {
		gitDir := filepath.Join(r.CommonDir, "worktrees", entry.Name())
		content, _ := os.ReadFile(filepath.Join(gitDir, "gitdir"))
		dotGit := strings.TrimSpace(string(content))
		if !filepath.IsAbs(dotGit) {
			dotGit = filepath.Join(gitDir, dotGit)
		}
		add(gitDir, dotGit)
	}
	return trees
}

// AddedAfter reports whether this is a linked work tree that was made after a time.
func (r Repo) AddedAfter(when time.Time) bool {
	info, err := os.Stat(filepath.Join(r.GitDir, "commondir")) // git writes it once
	return err == nil && info.ModTime().After(when)
}

// OutsideCheckout returns those of the paths that are not on disk because a sparse checkout leaves them out.
func (r Repo) OutsideCheckout(ctx context.Context, paths []string) []string {
	missing := slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		_, err := os.Lstat(filepath.Join(r.Root, path))
		return err == nil
	})
	if len(missing) == 0 {
		return nil
	}
	out, _ := r.Pipe(ctx, nil, "ls-files", "-z", "-t") // without it, they count as deleted
	skipped := map[string]bool{}
	for _, record := range fields(out) {
		if path, isSkipped := strings.CutPrefix(record, "S "); isSkipped {
			skipped[path] = true
		}
	}
	return slices.DeleteFunc(missing, func(path string) bool { return !skipped[path] })
}
