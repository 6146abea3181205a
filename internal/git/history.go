package git

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"
)

// Head returns the commit that is checked out, or "" in a repository with no commit.
func (r Repo) Head(ctx context.Context) string {
	head, _ := r.Run(ctx, "rev-parse", "--verify", "--quiet", "HEAD^{commit}")
	return head
}

// MergeBase returns the commit at which HEAD left ref. With no commit yet, HEAD stands for the empty tree,
// whose own id is a valid ref too.
func (r Repo) MergeBase(ctx context.Context, ref string) (string, error) {
	if base, err := r.Run(ctx, "merge-base", "--end-of-options", ref, "HEAD"); err == nil {
		return base, nil
	}
	empty, err := r.Run(ctx, "hash-object", "-t", "tree", "--stdin")
	if err != nil {
		return "", err
	}
	if ref == empty || (ref == "HEAD" && r.Head(ctx) == "") {
		return empty, nil
	}
	shallow, _ := r.Run(ctx, "rev-parse", "--is-shallow-repository")
	_, unknown := r.Run(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	const deepen = "run git fetch --unshallow (in GitHub Actions, check out with fetch-depth: 0)"
	switch {
	case unknown != nil && shallow == "true":
		return "", fmt.Errorf("unknown ref %q in this shallow clone: check its spelling, fetch it, and %s", ref, deepen)
	case unknown != nil:
		return "", fmt.Errorf("unknown ref %q: check its spelling with git branch -a, or get it with git fetch", ref)
	case shallow == "true":
		return "", fmt.Errorf("this shallow clone lacks the merge base of %s and HEAD: %s", ref, deepen)
	}
	return "", fmt.Errorf("%s and HEAD share no history: give a ref that this branch started from", ref)
}

// Files lists the tracked files and the untracked ones that are not ignored. Some may be deleted, or be folders
// that hold another repository.
func (r Repo) Files(ctx context.Context) ([]string, error) {
	all, _, err := r.FilesAndUntracked(ctx)
	return all, err
}

// FilesAndUntracked is Files, and also returns those of them that are not tracked.
func (r Repo) FilesAndUntracked(ctx context.Context) (all, untracked []string, err error) {
	out, err := r.Pipe(ctx, nil, "ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")
	for _, record := range fields(out) {
		if tag, path, _ := strings.Cut(record, " "); tag == "?" {
			untracked = append(untracked, path)
		} else {
			all = append(all, path)
		}
	}
	tracked := len(all)
	all = append(all, untracked...)
	spelling := SpellingOf(r.Root, all)
	for i, path := range all {
		all[i] = spelling.Of(path)
	}
	return all, slices.Clone(all[tracked:]), err
}

// Changed lists, sorted, the paths that may differ between base and the working tree: edited, added, deleted
// or untracked. A nested repository stands for its files. A file that was only touched may be among them, since the index is left alone.
func (r Repo) Changed(ctx context.Context, base string) ([]string, error) {
	var all, untracked []string
	var others errgroup.Group
	others.Go(func() (err error) {
		all, untracked, err = r.FilesAndUntracked(ctx)
		return err
	})
	tracked, err := r.ChangedTracked(ctx, base)
	if err = cmp.Or(err, others.Wait()); err != nil {
		return nil, err
	}
	return Union(SpellingOf(r.Root, all).Extend(tracked), untracked), nil
}

// ChangedTracked is Changed less the untracked files.
func (r Repo) ChangedTracked(ctx context.Context, base string) ([]string, error) {
	// Plumbing, so that no diff setting of the user's applies.
	out, err := r.Pipe(ctx, nil, "diff-index", "-z", "--name-only", "--no-renames", "--ignore-submodules=none", base, "--")
	return fields(out), err
}

// Union returns each path of two lists once, sorted.
func Union(a, b []string) []string {
	paths := slices.Concat(a, b)
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Contents returns the content at a commit of those paths that were regular files there.
func (r Repo) Contents(ctx context.Context, commit string, paths []string) (map[string][]byte, error) {
	contents := map[string][]byte{}
	if len(paths) == 0 {
		return contents, nil
	}
	blobs, err := r.blobs(ctx, commit, paths)
	if err != nil {
		return nil, err
	}
	found := slices.Sorted(maps.Keys(blobs))
	var request bytes.Buffer
	for _, path := range found {
		request.WriteString(blobs[path] + "\n")
	}
	out, err := r.Pipe(ctx, &request, "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return nil, err
	}
	for _, path := range found {
		header, rest, _ := bytes.Cut(out, []byte("\n"))
		size, err := strconv.Atoi(string(header))
		if err != nil || size >= len(rest) {
			return nil, fmt.Errorf("git cannot read %s at %s: run git fetch, or git fsck", path, commit)
		}
		contents[path], out = rest[:size:size], rest[size+1:]
	}
	return contents, nil
}

func (r Repo) blobs(ctx context.Context, commit string, paths []string) (map[string]string, error) {
	const mostArguments = 200
	args := []string{"--literal-pathspecs", "ls-tree", "-r", "-z", commit, "--"}
	if len(paths) <= mostArguments {
		args = append(args, paths...)
	}
	listing, err := r.Pipe(ctx, nil, args...)
	sorted := slices.Sorted(slices.Values(paths))
	blobs := map[string]string{}
	for _, record := range fields(listing) {
		about, path, _ := strings.Cut(record, "\t")
		if _, wanted := slices.BinarySearch(sorted, path); wanted && strings.HasPrefix(about, "100") {
			blobs[path] = about[strings.LastIndexByte(about, ' ')+1:]
		}
	}
	return blobs, err
}

func fields(out []byte) []string {
	if len(out) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")
}

// IsAncestor reports whether the history of a commit holds another, or is it.
func (r Repo) IsAncestor(ctx context.Context, older, commit string) bool {
	_, err := r.Run(ctx, "merge-base", "--is-ancestor", "--end-of-options", older, commit)
	return err == nil
}
