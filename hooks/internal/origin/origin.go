// Package origin tells a task's own work from what a pull, a merge of the main branch or a change of branch brought in.
// It reads the reflog, and writes nothing in the repository.
package origin

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"gutcheck/internal/git"
	"gutcheck/internal/list"
)

// Start is where and when a task began.
type Start struct {
	Commit string
	Time   time.Time
}

// Base is the code as it would be without the task's work.
type Base struct {
	// Commit is the one to compare with. With Files, it gives the whole.
	Commit string
	// Branch stands for the line of work that is checked out. It is empty for the one that was built on the start.
	Branch string
	// Left holds, by commit, the branches with work of the task that is not checked out.
	Left map[string]string

	repo        git.Repo
	start, head string
	// others are the further commits whose content belongs to the base, and carrying those since that have the task's work.
	others, carrying []string
	history          history
}

// Unmoved is the base of a task into which nothing has been brought.
func Unmoved(start string) Base { return Base{Commit: start, start: start} }

// Trace finds the base. Without a reflog, all that differs from the start is the task's.
func Trace(ctx context.Context, repo git.Repo, start Start) (Base, error) {
	base := Unmoved(start.Commit)
	_, moves := repo.MovesAround(ctx, start.Time)
	if !slices.ContainsFunc(moves, func(move git.Move) bool { return stepOf(move) != writes }) {
		return base, nil
	}
	head := repo.Head(ctx)
	if head == "" {
		return base, nil
	}
	h, err := readHistory(ctx, repo, start, head, moves)
	if err != nil {
		return base, err
	}
	sources := h.replay(start.Commit, append(moves, git.Move{To: head, Reason: "commit: with no entry"}))
	carrying, ground := h.walk(head)
	if base.Left = h.leftBehind(head, moves); !slices.Contains(sources, start.Commit) {
		base.Branch, _ = repo.Run(ctx, "rev-parse", "--symbolic-full-name", "HEAD")
	}
	newest := independent(ctx, repo, sources)
	builtOn := slices.ContainsFunc(carrying, func(id string) bool { return !h.commits[id].own })
	if len(newest) == 0 || slices.Equal(newest, []string{start.Commit}) && !builtOn {
		return base, nil
	}
	at := max(0, slices.IndexFunc(newest, func(id string) bool { return id != start.Commit && slices.Contains(ground, id) }))
	base.repo, base.head, base.carrying, base.history = repo, head, carrying, h
	base.Commit = newest[at]
	base.others = slices.Delete(newest, at, at+1)
	return base, nil
}

// independent leaves out the commits that are ancestors of another, and the empty tree, at which a first task starts.
func independent(ctx context.Context, repo git.Repo, ids []string) []string {
	out, _ := repo.Pipe(ctx, strings.NewReader(strings.Join(ids, "\n")+"\n"), "rev-list", "--no-walk", "--stdin")
	newest, _ := repo.Run(ctx, append([]string{"merge-base", "--independent"}, strings.Fields(string(out))...)...)
	return strings.Fields(newest)
}

// Files returns the wanted files whose content in the base may not be Commit's; nil stands for no file.
// uncommitted holds those that differed from the start's commit at the start, and today reads the working tree.
func (b Base) Files(ctx context.Context, uncommitted map[string][]byte, wanted func(path string) bool, today func(path string) []byte) (map[string][]byte, error) {
	if b.head == "" {
		return uncommitted, nil
	}
	touched, err := b.touched(ctx)
	if err != nil {
		return nil, err
	}
	own, err := b.repo.Changed(ctx, b.head)
	if err != nil {
		return nil, err
	}
	early := slices.Collect(maps.Keys(uncommitted))
	tracked, err := b.repo.Contents(ctx, b.head, early)
	if err != nil {
		return nil, err
	}
	own = append(own, list.Filter(early, func(path string) bool { return tracked[path] == nil && today(path) != nil })...) // git ignores some
	for id, paths := range touched {
		if b.history.commits[id].own {
			own = append(own, paths...)
		}
	}
	own = list.Filter(git.Union(own, nil), wanted)
	files, err := b.ownFiles(ctx, own, touched, uncommitted)
	if err != nil {
		return nil, err
	}
	changed, err := b.repo.ChangedTracked(ctx, b.Commit)
	for _, path := range slices.Concat(changed, early) {
		if _, isOwn := slices.BinarySearch(own, path); !isOwn && wanted(path) {
			files[path] = today(path)
		}
	}
	return files, err
}

// touched lists the files that each carrying commit changed. For a merge, those are the ones that match no parent.
func (b Base) touched(ctx context.Context) (map[string][]string, error) {
	request := strings.NewReader(strings.Join(b.carrying, "\n") + "\n")
	out, err := b.repo.Pipe(ctx, request, "diff-tree", "--stdin", "-r", "-c", "-z", "--root", "--name-only", "--no-renames")
	touched, id := map[string][]string{}, ""
	for field := range strings.SplitSeq(string(out), "\x00") {
		if b.history.carries(field) {
			id = field
		} else if field != "" && id != "" {
			touched[id] = append(touched[id], field)
		}
	}
	return touched, err
}

// ownFiles rebuilds the files that the task edited from all the changes that others made to them.
func (b Base) ownFiles(ctx context.Context, paths []string, touched map[string][]string, uncommitted map[string][]byte) (map[string][]byte, error) {
	committed, err := b.repo.Contents(ctx, b.Commit, paths)
	if err != nil {
		return nil, err
	}
	draft := draft{b.repo, maps.Clone(committed)}
	for _, other := range b.others {
		if fork, err := b.repo.Run(ctx, "merge-base", b.Commit, other); err == nil {
			draft.applyCommits(ctx, fork, other, paths)
		}
	}
	edited := func(path string) bool { return slices.Contains(paths, path) }
	early := list.Filter(slices.Collect(maps.Keys(uncommitted)), edited)
	atStart, err := b.repo.Contents(ctx, b.start, early)
	for _, path := range early {
		draft.apply(ctx, path, atStart[path], uncommitted[path])
	}
	for _, id := range b.carrying {
		if c := b.history.commits[id]; !c.own && len(c.parents) == 1 {
			draft.applyCommits(ctx, c.parents[0], id, list.Filter(touched[id], edited))
		}
	}
	maps.DeleteFunc(draft.files, func(path string, content []byte) bool { return same(content, committed[path]) })
	return draft.files, err
}
