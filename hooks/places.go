package hooks

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gutcheck/hooks/internal/task"
	"gutcheck/internal/git"
	"gutcheck/internal/list"
	"gutcheck/internal/text"
)

// mostChildren bounds the repositories that are watched for a session in the folder above them.
const mostChildren = 16

// places are the work trees that an event leads to.
type places struct {
	all []git.Repo
	// here is the root of the one that the agent is in, if any.
	here string
	// tooMany tells the person of a folder whose repositories are not watched.
	tooMany string
}

func (p places) has(repo git.Repo) bool {
	return slices.ContainsFunc(p.all, func(known git.Repo) bool { return known.GitDir == repo.GitDir })
}

// heading goes before what is said of a work tree that the agent is not in.
func (p places) heading(repo git.Repo) string {
	if repo.Root == p.here {
		return ""
	}
	return "In " + text.Line(repo.Root) + ": "
}

// add opens the work tree that holds a folder, or else those right below it.
func (p *places) add(ctx context.Context, dir string) (opened git.Repo, err error) {
	// The agent may have removed the folder that it was in.
	for _, err := os.Stat(dir); err != nil && dir != filepath.Dir(dir); _, err = os.Stat(dir) {
		dir = filepath.Dir(dir)
	}
	if opened, err = git.Open(ctx, dir); errors.Is(err, git.ErrNoRepository) {
		p.addChildren(ctx, dir)
		return git.Repo{}, nil
	}
	if err == nil && !p.has(opened) {
		p.all = append(p.all, opened)
	}
	return opened, err
}

func (p *places) addChildren(ctx context.Context, dir string) {
	entries, _ := os.ReadDir(dir)
	children := list.Filter(entries, func(entry os.DirEntry) bool {
		_, err := os.Lstat(filepath.Join(dir, entry.Name(), ".git"))
		return err == nil && !strings.HasPrefix(entry.Name(), ".")
	})
	if len(children) > mostChildren {
		p.tooMany = fmt.Sprintf("gutcheck checks a repository here only while the agent is in it, as %s holds more than %d.", text.Line(dir), mostChildren)
		return
	}
	for _, child := range children {
		if repo, err := git.Open(ctx, filepath.Join(dir, child.Name())); err == nil && !p.has(repo) {
			p.all = append(p.all, repo)
		}
	}
}

// places finds the work trees of the event's folders, and that of the session's project if the agent has left that repository.
func (u turn) places(ctx context.Context) (p places, err error) {
	for _, dir := range u.event.Dirs {
		repo, err := p.add(ctx, dir)
		if err != nil {
			return p, err
		}
		if p.here == "" {
			p.here = repo.Root
		}
	}
	if u.event.Project == "" || slices.Contains(u.event.Dirs, u.event.Project) || u.event.Project == p.here {
		return p, nil
	}
	var project places
	_, _ = project.add(ctx, u.event.Project) // the agent's own folder is checked all the same
	entered := p.all
	for _, repo := range project.all {
		terms, began := task.SessionTerms(repo, u.Session)
		if !began {
			continue
		}
		if !slices.ContainsFunc(entered, func(other git.Repo) bool { return other.CommonDir == repo.CommonDir }) {
			p.all = append(p.all, repo)
		}
		for _, other := range entered {
			if _, began := task.SessionTerms(other, u.Session); !began && other.Root == p.here {
				err = task.BeginSession(other, u.Session, task.Terms{Time: terms.Time})
			}
		}
	}
	return p, err
}

// answersFor lists the work trees that a stop is checked in.
func (u turn) answersFor(p places) (trees []git.Repo) {
	if u.event.Subagent != "" {
		return list.Filter(p.all, func(repo git.Repo) bool { return repo.Root == p.here && isolates(repo, u.event.Subagent) })
	}
	for _, repo := range p.all {
		terms, began := task.SessionTerms(repo, u.Session)
		if began || repo.Root == p.here {
			trees = append(trees, repo)
		}
		for _, other := range repo.WorkTrees() {
			listed := slices.ContainsFunc(trees, func(tree git.Repo) bool { return tree.GitDir == other.GitDir })
			if !began || listed || p.has(other) || !other.AddedAfter(terms.Time) {
				continue
			}
			if t, err := task.Find(other, u.Session); err == nil && t.Opened && !t.Delegated {
				trees = append(trees, other)
			}
		}
	}
	return trees
}

// isolates reports whether a work tree was made for a subagent, as Claude Code names it after the start of the id.
// In any other, the subagent shares its parent's files, and the parent answers for them.
func isolates(repo git.Repo, subagent string) bool {
	id := strings.TrimPrefix(subagent, "agent-")
	return repo.GitDir != repo.CommonDir && strings.Contains(filepath.Base(repo.Root), "agent-"+id[:min(len(id), 8)])
}
