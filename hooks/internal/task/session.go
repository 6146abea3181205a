package task

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"time"

	"gutcheck/internal/git"
	"gutcheck/internal/list"
	"gutcheck/internal/source"
	"gutcheck/internal/store"
)

// termsPath is shared by all work trees, and outlasts the one in which the session began.
func termsPath(repo git.Repo, session string) string {
	return filepath.Join(repo.CommonDir, "gutcheck", "sessions", key(session)+".json")
}

// BeginSession notes a session's terms for every work tree of the repository.
func BeginSession(repo git.Repo, session string, terms Terms) error {
	prune(filepath.Dir(termsPath(repo, session)))
	return store.WriteJSON(termsPath(repo, session), terms)
}

// SessionTerms returns what BeginSession noted.
func SessionTerms(repo git.Repo, session string) (terms Terms, began bool) {
	content, _ := os.ReadFile(termsPath(repo, session)) // a missing or damaged note is none
	err := json.Unmarshal(content, &terms)
	return terms, err == nil && !terms.Time.IsZero()
}

// Follow opens the task in a work tree that the session has entered since it began. The start is the work tree as it was
// then, or as it was made. The caller saves it.
func (t *Task) Follow(ctx context.Context, terms Terms) (err error) {
	start := Start{Terms: terms}
	switch before, since := t.Repo.MovesAround(ctx, terms.Time); {
	case len(before) > 0:
		start.Commit = before[len(before)-1].To
	case len(since) > 0:
		start.Commit = since[0].To
	default:
		if start.Commit, err = t.Repo.MergeBase(ctx, "HEAD"); err != nil {
			return err
		}
	}
	survey, err := t.begin(ctx, start)
	if err != nil {
		return err
	}
	older := func(path string) bool {
		info, err := os.Lstat(survey.changed.Abs(path))
		return err == nil && info.ModTime().Before(terms.Time) && !t.Repo.AddedAfter(terms.Time)
	}
	t.keep(Survey{start.Commit, source.NewTree(t.Repo.Root, list.Filter(survey.paths(), older)), list.Filter(survey.nested, older)})
	return nil
}

// Fork gives a new session its parent's start in every work tree. A client does not say which session it copied, so that
// is taken to be the one last at work here, or else anywhere in the repository.
func Fork(repo git.Repo, session string) error {
	trees := repo.WorkTrees()
	parent := cmp.Or(lastActive(repo), lastActive(trees...))
	if _, began := SessionTerms(repo, session); began || parent == nil {
		return nil
	}
	for _, tree := range trees {
		t, err := Find(tree, parent.Session)
		if err != nil || !t.Opened {
			continue
		}
		t.unsaved = t.uncommitted()
		t.Session, t.Stops, t.Delegated = session, Stops{State: t.Stops.State}, tree.GitDir != repo.GitDir // the parent may go on there
		if err := t.Save(); err != nil {
			return err
		}
	}
	return BeginSession(repo, session, parent.Start.Terms)
}

func lastActive(trees ...git.Repo) (last *Task) {
	var newest time.Time
	for _, tree := range trees {
		for _, path := range stored(tree) {
			info, err := os.Stat(path)
			if err != nil || !info.ModTime().After(newest) {
				continue
			}
			if t, err := (&Task{Repo: tree}).read(path); err == nil && t.Opened && t.Session != "" {
				last, newest = t, info.ModTime()
			}
		}
	}
	return last
}

// Claimed reports whether any session, or a person, has a task in a work tree.
func Claimed(repo git.Repo) bool { return len(stored(repo)) > 0 }

func stored(repo git.Repo) (paths []string) {
	files, _ := os.ReadDir(folder(repo))
	for _, file := range files {
		paths = append(paths, filepath.Join(folder(repo), file.Name()))
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		return len(filepath.Base(path)) != len(key("")+".json") || filepath.Ext(path) != ".json"
	})
}
