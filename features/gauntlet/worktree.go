package gauntlet

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"gutcheck/internal/git"
	"gutcheck/internal/sandbox"
	"gutcheck/internal/store"
)

// Task is what a stage is given.
type Task struct {
	Stage, Worktree string
	// Payload is the file that holds the story and the earlier stages' reports.
	Payload string
	Prompt  string
	// Kept is the ref that holds the attempt that a retry set aside.
	Kept string
}

func (r *Run) worktree(s stage) string { return filepath.Join(r.dir, "worktrees", s.name) }

// isReady is false for a work tree whose making was cut short: this file is written last.
func (r *Run) isReady(s stage) bool {
	_, err := os.Stat(filepath.Join(r.worktree(s), ".git"))
	_, unfinished := os.Stat(r.worktree(s) + ".ready")
	return err == nil && unfinished == nil
}

// Stage makes the stage's work tree at the inbound commit. Called again, it leaves the work there as it is,
// unless retry asks to set that aside and start over.
func (r *Run) Stage(ctx context.Context, name string, retry bool) (Task, error) {
	s, err := r.claim(name)
	if err != nil {
		return Task{}, err
	}
	task := Task{Stage: name, Worktree: r.worktree(s), Payload: filepath.Join(r.dir, name, "payload.md")}
	task.Prompt, _ = s.text(r.Slug)
	if retry && r.isReady(s) {
		if task.Kept, err = r.keepAttempt(ctx, s); err != nil {
			return Task{}, fmt.Errorf("the failed attempt could not be kept, so it was left in place: %w", err)
		}
	}
	if retry || !r.isReady(s) {
		if err := r.makeWorktree(ctx, s); err != nil {
			return Task{}, err
		}
	}
	return task, r.writePayload(task.Payload)
}

func (r *Run) makeWorktree(ctx context.Context, s stage) error {
	r.Audit = nil
	if err := errors.Join(r.save(), r.removeWorktree(ctx, s)); err != nil {
		return err
	}
	dir := r.worktree(s)
	if _, err := r.repo.Run(ctx, "worktree", "add", "--quiet", "--force", "--detach", dir, r.inbound()); err != nil {
		return err
	}
	listing, err := r.listing(ctx)
	if err != nil {
		return err
	}
	if err := listing.ShareInstalled(dir); err != nil {
		return fmt.Errorf("link the installed dependencies into %s: %w", dir, err)
	}
	if err := store.Write(filepath.Join(dir, folder, ".gitignore"), []byte("*\n")); err != nil {
		return err
	}
	return store.Write(dir+".ready", nil)
}

func (r *Run) removeWorktree(ctx context.Context, s stage) error {
	dir := r.worktree(s)
	if err := os.RemoveAll(dir + ".ready"); err != nil {
		return err
	}
	// The files go first, since Git for Windows may follow a junction and remove the user's packages.
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	_, _ = r.repo.Run(ctx, "worktree", "remove", "--force", "--force", dir) // it fails if there is none
	return nil
}

// keepAttempt puts a work tree's commits, and on top of them whatever was not committed, under a ref.
func (r *Run) keepAttempt(ctx context.Context, s stage) (string, error) {
	work := git.Repo{Root: r.worktree(s)}
	commit := work.Head(ctx)
	if dirty, err := uncommitted(ctx, work); err != nil {
		return "", err
	} else if len(dirty) > 0 {
		if _, err := work.Run(ctx, "add", "--all"); err != nil {
			return "", err
		}
		tree, err := work.Run(ctx, "write-tree")
		if err != nil {
			return "", err
		}
		commit, err = work.Run(ctx, "-c", "user.name=gutcheck", "-c", "user.email=", "commit-tree", "--no-gpg-sign", "-p", commit, "-m", "Keep uncommitted work", tree)
		if err != nil {
			return "", err
		}
	}
	prefix := r.attemptRefs() + s.name + "/"
	earlier, err := r.repo.Run(ctx, "for-each-ref", "--format=%(refname)", prefix)
	if err != nil {
		return "", err
	}
	attempt := "attempt-1"
	for n := 2; strings.Contains(earlier+"\n", "/"+attempt+"\n"); n++ {
		attempt = fmt.Sprint("attempt-", n)
	}
	if report, err := os.ReadFile(filepath.Join(work.Root, reportPath)); err == nil {
		if err := store.Write(filepath.Join(r.dir, s.name, attempt+"-report.md"), report); err != nil {
			return "", err
		}
	}
	_, err = r.repo.Run(ctx, "update-ref", prefix+attempt, commit)
	return prefix + attempt, err
}

func (r *Run) attemptRefs() string { return "refs/gauntlet/" + r.Slug + "/" }

// uncommitted lists a work tree's changed and untracked files, the stage's report aside.
func uncommitted(ctx context.Context, work git.Repo) ([]string, error) {
	status, err := work.Run(ctx, "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--", ".", ":(exclude)"+folder)
	var paths []string
	for record := range strings.SplitSeq(status, "\x00") {
		if len(record) > len("XY ") {
			paths = append(paths, record[len("XY "):])
		}
	}
	return paths, err
}

func (r *Run) writePayload(path string) error {
	story, err := os.ReadFile(filepath.Join(r.dir, storyFile))
	if err != nil {
		return fmt.Errorf("the run's story is gone; put it back: %w", err)
	}
	payload := fmt.Sprintf("# Story\n\n%s\n\nThe run started at commit %s, and this stage starts at %s.\n", strings.TrimSpace(string(story)), r.Base, r.inbound())
	for _, done := range r.Handoffs {
		report, _ := os.ReadFile(filepath.Join(r.dir, done.Stage, "report.md")) // the commits say the rest
		payload += fmt.Sprintf("\n# Report of the %s\n\n%s\n", done.Stage, strings.TrimSpace(string(report)))
	}
	return store.Write(path, []byte(payload))
}

// Finish removes the work trees, after keeping the work of a stage that was not handed off.
// With purge it keeps nothing, and removes the branch and the trail too.
func (r *Run) Finish(ctx context.Context, purge bool) (kept string, err error) {
	if current, open := r.turn(); open && !purge && r.isReady(current) {
		if kept, err = r.keepAttempt(ctx, current); err != nil {
			return "", fmt.Errorf("the %s's work could not be kept, so nothing was removed: %w", current.name, err)
		}
	}
	for _, s := range allStages {
		if err := r.removeWorktree(ctx, s); err != nil {
			return kept, err
		}
	}
	if !purge {
		return kept, nil
	}
	if _, err := r.repo.Run(ctx, "branch", "--delete", "--force", r.Branch()); err != nil {
		return "", fmt.Errorf("cannot delete %s; if it is checked out, switch to another branch first: %w", r.Branch(), err)
	}
	deletions, err := r.repo.Pipe(ctx, nil, "for-each-ref", "--format=delete %(refname)", r.attemptRefs())
	if err == nil {
		_, err = r.repo.Pipe(ctx, strings.NewReader(string(deletions)), "update-ref", "--stdin")
	}
	r.Close()
	if err = errors.Join(err, os.RemoveAll(r.dir)); err == nil && os.Remove(filepath.Dir(r.dir)) == nil {
		_ = os.Remove(filepath.Join(r.repo.Root, folder)) // only if it is empty
	}
	return "", err
}

// listing scans the checkout in which the run was started.
func (r *Run) listing(ctx context.Context) (*sandbox.Listing, error) {
	known, err := r.repo.Files(ctx)
	if err != nil {
		return nil, err
	}
	return sandbox.Scan(r.repo.Root, known)
}
