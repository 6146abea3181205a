package origin

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"gutcheck/internal/git"
)

// step is what a move of HEAD did.
type step int

const (
	// writes makes a commit: commit, cherry-pick, revert, am, or a rebase that replays one.
	writes step = iota
	switches
	pulls
	// merges, resets and rebases take in commits that may be anyone's, such as a subagent's.
	merges
	resets
	rebases
)

func stepOf(move git.Move) step {
	action, _, _ := strings.Cut(move.Reason, ": ")
	command, _, _ := strings.Cut(action, " ")
	switch {
	case command == "checkout" || command == "clone":
		return switches
	case command == "reset" || strings.HasSuffix(action, "(abort)"):
		return resets
	case strings.HasSuffix(action, "(start)"):
		return rebases
	case command == "merge" || action == "commit (merge)":
		return merges
	case command == "pull" && !strings.HasSuffix(action, ")") || action == "initial pull":
		return pulls
	}
	return writes
}

type commit struct {
	parents []string
	time    time.Time
	// Once a commit is sorted, own says whether it is the task's, and carries whether it or an ancestor is.
	sorted, own, carries bool
}

// history holds the commits that HEAD has had since the start, less the start and its ancestors.
type history struct {
	began   time.Time
	commits map[string]*commit
	// upstream holds the commits that a fetch brought or that the main branch has pointed at.
	upstream func() map[string]bool
}

func readHistory(ctx context.Context, repo git.Repo, start Start, head string, moves []git.Move) (history, error) {
	request := "^" + start.Commit + "\n" + head + "\n"
	for _, move := range moves {
		request += move.To + "\n"
	}
	out, err := repo.Pipe(ctx, strings.NewReader(request), "rev-list", "--timestamp", "--parents", "--stdin")
	h := history{start.Time, map[string]*commit{}, sync.OnceValue(func() map[string]bool { return upstream(ctx, repo, moves) })}
	for line := range strings.Lines(string(out)) {
		words := strings.Fields(line)
		seconds, _ := strconv.ParseInt(words[0], 10, 64)
		h.commits[words[1]] = &commit{parents: words[2:], time: time.Unix(seconds, 0)}
	}
	return h, err
}

func upstream(ctx context.Context, repo git.Repo, here []git.Move) map[string]bool {
	refs := []string{"--remotes", "refs/heads/main", "refs/heads/master"}
	if name, err := repo.Run(ctx, "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"); err == nil {
		refs = append(refs, strings.Replace(name, "remotes/origin", "heads", 1))
	}
	tips := map[string]bool{}
	for _, move := range repo.Moves(ctx, refs...) {
		madeHere := slices.ContainsFunc(here, func(m git.Move) bool { return m.To == move.To && m.Reason == move.Reason })
		if !madeHere && move.Reason != "update by push" {
			tips[move.To] = true
		}
	}
	return tips
}

// sort decides whose the commits are that a move brought for the first time. What is in doubt is the task's.
func (h history) sort(to string, by step) {
	c := h.commits[to]
	if c == nil || c.sorted {
		return
	}
	isMerge := len(c.parents) > 1
	foreign := by == switches || by == pulls && !isMerge || by != writes && (c.time.Unix() < h.began.Unix() || h.upstream()[to])
	if foreign {
		by = switches
	}
	c.sorted, c.own, c.carries = true, !foreign, !foreign
	for _, parent := range c.parents {
		h.sort(parent, by)
		c.carries = c.carries || h.carries(parent)
	}
}

func (h history) carries(id string) bool { return h.commits[id] != nil && h.commits[id].carries }

// walk returns the commits from id down that carry some of the task's work, oldest first, and those that they stand on.
func (h history) walk(id string) (carrying, ground []string) {
	seen := map[string]bool{}
	var visit func(id string)
	visit = func(id string) {
		if seen[id] {
			return
		}
		if seen[id] = true; !h.carries(id) {
			ground = append(ground, id)
			return
		}
		for _, parent := range h.commits[id].parents {
			visit(parent)
		}
		carrying = append(carrying, id)
	}
	visit(id)
	return carrying, ground
}

// replay sorts the commits, and returns those that are not the task's and whose content today's branch was built from.
// An amend or a rebase takes such a commit out of the ancestry, but not out of the content.
func (h history) replay(start string, moves []git.Move) (sources []string) {
	sources = []string{start}
	earlier := map[string][]string{start: sources}
	for _, move := range moves {
		by := stepOf(move)
		h.sort(move.To, by)
		then, visited := earlier[move.To]
		carrying, arrived := h.walk(move.To)
		for _, id := range carrying {
			arrived = append(arrived, earlier[id]...)
		}
		switch {
		case visited && (by == switches || by == resets):
			sources = then
		case by == switches:
			sources = git.Union(arrived, nil)
		default:
			sources = git.Union(sources, slices.Concat(then, arrived))
		}
		if by != rebases {
			earlier[move.To] = sources
		}
	}
	return sources
}

// leftBehind returns, by commit, the branches on which the task committed, and from which it switched away for good.
func (h history) leftBehind(head string, moves []git.Move) map[string]string {
	tips := map[string]string{}
	for i, move := range moves {
		if names, ok := strings.CutPrefix(move.Reason, "checkout: moving from "); ok && i > 0 {
			from, to, _ := strings.Cut(names, " to ")
			tips[from] = moves[i-1].To
			delete(tips, to)
		}
	}
	here, _ := h.walk(head)
	left := map[string]string{}
	for branch, tip := range tips {
		there, _ := h.walk(tip)
		for _, id := range slices.Backward(there) {
			if c := h.commits[id]; c.own && !slices.Contains(here, id) {
				left[id] = branch
				break
			}
		}
	}
	return left
}
