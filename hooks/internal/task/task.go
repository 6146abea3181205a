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
	"slices"
	"strings"
	"time"

	"gutcheck/hooks/internal/origin"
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
	// Failed lists the tests that failed at an earlier check, and FailedOn is the base's Branch at that check.
	Failed   []inventory.Test `json:"failed,omitempty"`
	FailedOn string           `json:"failedOn,omitempty"`
	Stops    Stops            `json:"stops"`
	// Delegated is set in a work tree for which another agent answers, such as a subagent, until this one stops there.
	Delegated bool `json:"delegated,omitempty"`
	// Mentioned holds a key for each piece of unchecked work that the person has heard of.
	Mentioned []string `json:"mentioned,omitempty"`

	Repo git.Repo `json:"-"`
	// Base is the start, with what others have added since. Load and Open set it.
	Base origin.Base `json:"-"`
	// Damaged is set when the stored state could not be read, and the task starts again from HEAD.
	Damaged bool `json:"-"`
	// unsaved is the snapshot of a start that is not stored yet.
	unsaved map[string][]byte
}

// Start is what a task is measured against, and the terms on which it was opened.
type Start struct {
	Commit string `json:"commit"`
	// State is the Survey's digest, and Snapshot names the file that keeps the work that was uncommitted.
	State    string `json:"state"`
	Snapshot string `json:"snapshot,omitempty"`
	// Reflog is the size of HEAD's reflog then, which spares reading it while HEAD stays where it is.
	Reflog int64 `json:"reflog,omitempty"`
	Terms
}

// Terms are the part of a start that a session takes with it into other work trees.
type Terms struct {
	// Time is zero in a task whose history is not known. All that differs from its commit is then its own.
	Time          time.Time `json:"time,omitzero"`
	Strict        bool      `json:"strict,omitempty"`
	RequireReport bool      `json:"requireReport,omitempty"`
	Tries         int       `json:"tries,omitempty"`
}

// Stops is what the stop hook has told the agent so far.
type Stops struct {
	Seen bool `json:"seen,omitempty"`
	// State is the Survey's digest at the last stop that had a verdict.
	State string `json:"state,omitempty"`
	// Inputs is what the function of that name gave before that verdict.
	Inputs string `json:"inputs,omitempty"`
	// Base is the commit that both were measured against.
	Base string `json:"base,omitempty"`
	// Flags are those of the hook that gave that verdict, and Provisional is set if it can change while no file does.
	Flags       []string `json:"flags,omitempty"`
	Provisional bool     `json:"provisional,omitempty"`
	// Blocks counts the tries that are used up, and Streak the times that the agent was sent back since it last stopped.
	Blocks int `json:"blocks,omitempty"`
	Streak int `json:"streak,omitempty"`
	// Open holds a line on each thing that held the task at that stop, and Told the keys of all that it was sent back for.
	Open []string `json:"open,omitempty"`
	Told []string `json:"told,omitempty"`
	// LetGo is set once the agent has stopped with something still open.
	LetGo bool `json:"letGo,omitempty"`
	// SaidOff is set once the person knows that the hooks were turned off.
	SaidOff bool `json:"saidOff,omitempty"`
	// SaidPaused is set once the person knows that the next verdict waits for background work.
	SaidPaused bool `json:"saidPaused,omitempty"`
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
	return t.read(t.path(".json"))
}

func (t *Task) read(path string) (*Task, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return t, nil
	}
	stored := Task{Repo: t.Repo}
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

// Load is Find, with a start for a task that was not opened here: that of the session in another work tree, that of the
// task opened by hand, or else HEAD. The start holds still while the agent is being sent back, so that a commit is no way out.
func Load(ctx context.Context, repo git.Repo, session string) (*Task, error) {
	t, err := Find(repo, session)
	if err == nil && !t.Opened && t.Stops.Blocks == 0 {
		err = t.findStart(ctx)
	}
	if err != nil {
		return nil, err
	}
	t.Base = origin.Unmoved(t.Start.Commit)
	if t.Start.Time.IsZero() || t.Start.Reflog > 0 && t.Start.Reflog == reflogSize(repo) {
		return t, nil
	}
	if t.Base, err = origin.Trace(ctx, repo, origin.Start{Commit: t.Start.Commit, Time: t.Start.Time}); err != nil {
		return nil, startIsGone(err)
	}
	if t.Base.Branch != t.FailedOn { // the tests of another branch are not gone
		t.Failed, t.FailedOn = nil, t.Base.Branch
	}
	return t, nil
}

func startIsGone(err error) error {
	return fmt.Errorf("compare with the task's first commit: %w: if it is gone, run gutcheck gate close", err)
}

func reflogSize(repo git.Repo) int64 {
	info, err := os.Stat(filepath.Join(repo.GitDir, "logs", "HEAD"))
	if err != nil {
		return 0
	}
	return info.Size()
}

func (t *Task) findStart(ctx context.Context) error {
	if terms, began := SessionTerms(t.Repo, t.Session); began && !t.Damaged {
		return t.Follow(ctx, terms)
	}
	if byHand, err := Find(t.Repo, ""); err == nil && byHand.Opened {
		t.Start = byHand.Start
		return nil
	}
	start, err := startAtHead(ctx, t.Repo)
	if start.Commit != t.Start.Commit {
		t.Failed = nil
	}
	start.State = Survey{commit: start.Commit}.Digest()
	t.Start = start
	return err
}

func startAtHead(ctx context.Context, repo git.Repo) (start Start, err error) {
	start.Time, start.Reflog = time.Now(), reflogSize(repo)
	start.Commit, err = repo.MergeBase(ctx, "HEAD")
	return start, err
}

// Open makes today the task's start. The caller saves it.
func (t *Task) Open(ctx context.Context) error {
	start, err := startAtHead(ctx, t.Repo)
	if err != nil {
		return err
	}
	prune(folder(t.Repo))
	survey, err := t.begin(ctx, start)
	if err != nil {
		return err
	}
	t.keep(survey)
	return nil
}

func (t *Task) begin(ctx context.Context, start Start) (Survey, error) {
	t.Opened, t.Start, t.Base, t.Failed, t.Stops = true, start, origin.Unmoved(start.Commit), nil, Stops{}
	return t.Survey(ctx)
}

// Mention reports whether the person has yet to hear of something, and notes that they now will.
func (t *Task) Mention(key string) bool {
	const most = 200
	if slices.Contains(t.Mentioned, key) {
		return false
	}
	t.Mentioned = append(t.Mentioned[max(0, len(t.Mentioned)-most):], key)
	return true
}

// Save stores the task.
func (t *Task) Save() error {
	if len(t.unsaved) > 0 {
		t.Start.Snapshot = key(t.Session) + snapshotSuffix
		if err := store.WriteJSON(t.path(snapshotSuffix), snapshot{version, t.unsaved}); err != nil {
			return err
		}
		t.unsaved = nil
	}
	return store.WriteJSON(t.path(".json"), t)
}

// Close forgets a session's task, and reports whether there was one.
func Close(repo git.Repo, session string) (bool, error) {
	t := Task{Session: session, Repo: repo}
	_ = os.Remove(termsPath(repo, session)) // most tasks have none
	err := os.Remove(t.path(".json"))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return true, errors.Join(err, os.RemoveAll(t.path(snapshotSuffix)))
}

// prune removes the files of sessions that have not been used for a long time.
func prune(folder string) {
	files, _ := os.ReadDir(folder)
	inUse := map[string]bool{key(""): true}
	owner := func(file fs.DirEntry) string { return strings.Split(file.Name(), ".")[0] }
	for _, file := range files {
		if info, err := file.Info(); err != nil || time.Since(info.ModTime()) < keptFor {
			inUse[owner(file)] = true
		}
	}
	for _, file := range files {
		if !inUse[owner(file)] {
			_ = os.Remove(filepath.Join(folder, file.Name())) // the next start tries again
		}
	}
}
