// Package task remembers, for each work tree and agent session, where a task started and how it has gone.
package task

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"gutcheck/internal/git"
	"gutcheck/internal/store"
	"gutcheck/langs/inventory"
)

const (
	version = 1
	// keptFor bounds the state of sessions, which no client closes.
	keptFor = 30 * 24 * time.Hour
)

// Task is one piece of work. The session "" is the task that a person opens by hand.
type Task struct {
	Version int    `json:"version"`
	Session string `json:"session"`
	// Opened is false for a task whose start was never announced.
	Opened bool  `json:"opened"`
	Start  Start `json:"start"`
	// Failed lists the tests that failed at an earlier check.
	Failed []inventory.Test `json:"failed,omitempty"`
	Stops  Stops            `json:"stops"`

	Repo git.Repo `json:"-"`
	// Damaged is set when the stored state could not be read, and the task starts again from HEAD.
	Damaged bool `json:"-"`
}

// Start is what a task is measured against, and the terms on which it was opened.
type Start struct {
	Commit string `json:"commit"`
	// State is the Survey's digest, and Snapshot names the file that keeps the work that was uncommitted.
	State    string `json:"state"`
	Snapshot string `json:"snapshot,omitempty"`

	Strict        bool `json:"strict,omitempty"`
	RequireReport bool `json:"requireReport,omitempty"`
	Tries         int  `json:"tries,omitempty"`
}

// Stops is what the stop hook has told the agent so far.
type Stops struct {
	Seen bool `json:"seen,omitempty"`
	// State is the Survey's digest at the last stop that had a verdict.
	State string `json:"state,omitempty"`
	// Inputs is what the function of that name gave before that verdict.
	Inputs string `json:"inputs,omitempty"`
	// Flags are those of the hook that gave that verdict, and Provisional is set if it can change while no file does.
	Flags       []string `json:"flags,omitempty"`
	Provisional bool     `json:"provisional,omitempty"`
	// Blocks counts the times in a row that the agent was sent back.
	Blocks int `json:"blocks,omitempty"`
	// Open holds a line on each thing that held the task at that stop, and Told the keys of all that it was sent back for.
	Open []string `json:"open,omitempty"`
	Told []string `json:"told,omitempty"`
	// LetGo is set once the agent has stopped with something still open.
	LetGo bool `json:"letGo,omitempty"`
	// SaidOff is set once the person knows that the hooks were turned off.
	SaidOff bool `json:"saidOff,omitempty"`
}

func folder(repo git.Repo) string { return filepath.Join(repo.GitDir, "gutcheck", "tasks") }

// key is a digest, since a session's id is someone else's text.
func key(session string) string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(session))) }

func (t *Task) path(suffix string) string {
	return filepath.Join(folder(t.Repo), key(t.Session)+suffix)
}

// LockPath returns a file for a session's hooks to take turns on.
func LockPath(repo git.Repo, session string) (string, error) {
	return filepath.Join(folder(repo), key(session)+".lock"), os.MkdirAll(folder(repo), 0o700)
}

// Find returns what is stored for a session, or a task that is not opened.
func Find(repo git.Repo, session string) (*Task, error) {
	t := &Task{Version: version, Session: session, Repo: repo}
	content, err := os.ReadFile(t.path(".json"))
	if errors.Is(err, fs.ErrNotExist) {
		return t, nil
	}
	stored := Task{Repo: repo}
	switch {
	case err != nil:
		return nil, err
	case json.Unmarshal(content, &stored) != nil || stored.Version == version && stored.Start.Commit == "" || stored.Version < 1:
		t.Damaged = true
		return t, nil
	case stored.Version > version:
		return nil, errors.New("a newer gutcheck opened this task: upgrade gutcheck, or run gutcheck gate close")
	}
	return &stored, nil
}

// Load is Find, with a start for a task that was not opened: that of the task opened by hand, or else HEAD.
// The start holds still while the agent is being sent back, so that a commit is no way out.
func Load(ctx context.Context, repo git.Repo, session string) (*Task, error) {
	t, err := Find(repo, session)
	if err != nil || t.Opened || t.Stops.Blocks > 0 {
		return t, err
	}
	if byHand, err := Find(repo, ""); err == nil && byHand.Opened {
		t.Start = byHand.Start
		return t, nil
	}
	commit, err := repo.MergeBase(ctx, "HEAD")
	if commit != t.Start.Commit {
		t.Failed = nil
	}
	t.Start = Start{Commit: commit, State: Survey{commit: commit}.Digest()}
	return t, err
}

// Open makes today the task's start. The caller saves it.
func (t *Task) Open(ctx context.Context) error {
	commit, err := t.Repo.MergeBase(ctx, "HEAD")
	if err != nil {
		return err
	}
	t.Opened, t.Start, t.Failed, t.Stops = true, Start{Commit: commit}, nil, Stops{}
	survey, err := t.Survey(ctx)
	if err != nil {
		return err
	}
	t.Start.State = survey.Digest()
	prune(t.Repo)
	return t.saveSnapshot(survey)
}

// Save stores the task.
func (t *Task) Save() error { return store.WriteJSON(t.path(".json"), t) }

// Close forgets a session's task, and reports whether there was one.
func Close(repo git.Repo, session string) (bool, error) {
	t := Task{Session: session, Repo: repo}
	err := os.Remove(t.path(".json"))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return true, errors.Join(err, os.RemoveAll(t.path(snapshotSuffix)))
}

// prune removes the files of sessions that have not been used for a long time.
func prune(repo git.Repo) {
	files, _ := os.ReadDir(folder(repo))
	inUse := map[string]bool{key(""): true}
	owner := func(file fs.DirEntry) string { return strings.Split(file.Name(), ".")[0] }
	for _, file := range files {
		if info, err := file.Info(); err != nil || time.Since(info.ModTime()) < keptFor {
			inUse[owner(file)] = true
		}
	}
	for _, file := range files {
		if !inUse[owner(file)] {
			_ = os.Remove(filepath.Join(folder(repo), file.Name())) // the next start tries again
		}
	}
}
