// Package gauntlet passes a story through staged agents, each in its own work tree, with a checked handoff
// between them. It calls no model: all that it knows is in the run's folder and in git.
package gauntlet

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gofrs/flock"

	"gutcheck/internal/git"
	"gutcheck/internal/store"
	"gutcheck/internal/text"
)

const (
	stateVersion = 1
	stateFile    = "run.json"
	storyFile    = "story.md"
	folder       = ".gauntlet"
	reportPath   = folder + "/report.md"
)

// Run is one story's way through the stages.
type Run struct {
	// repo is the checkout in which the run was started, and dir the run's trail in it.
	repo git.Repo
	dir  string
	lock *flock.Flock
	state
}

// state is run.json. Replacing that file is the one step that makes a handoff count.
type state struct {
	Version int    `json:"version"`
	Slug    string `json:"slug"`
	Base    string `json:"base"`
	QA      bool   `json:"qa"`
	// Handoffs are those of the stages that are done, in order.
	Handoffs []handoff `json:"handoffs"`
	// Audit is what the stage whose turn it is last submitted, if that passed.
	Audit *submission `json:"audit,omitempty"`
}

type handoff struct {
	Stage  string `json:"stage"`
	Commit string `json:"commit"`
	// Summary is what its gate found.
	Summary string `json:"summary"`
}

type submission struct {
	handoff
	Report string `json:"report"` // a hash
	Gate   string `json:"gate,omitempty"`
}

// slugForm keeps a slug to one path element, one ref component and one shell word.
var slugForm = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$`)

func checkSlug(slug string) error {
	if !slugForm.MatchString(slug) {
		return fmt.Errorf("%q is not a slug: use up to 64 letters, digits, - and _, starting with a letter or digit", slug)
	}
	return nil
}

func trailOf(root, slug string) string { return filepath.Join(root, folder, "runs", slug) }

// Start makes the run's branch at HEAD and queues the story for the first stage.
func Start(ctx context.Context, dir, slug, storyPath string, qa bool) (*Run, error) {
	if err := checkSlug(slug); err != nil {
		return nil, err
	}
	story, err := text.ReadFile(storyPath)
	if err != nil || strings.TrimSpace(string(story)) == "" {
		return nil, fmt.Errorf("the story %s is missing or empty: give --story a text file that says what to build", storyPath)
	}
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	r := &Run{repo: repo, dir: trailOf(repo.Root, slug), state: state{Version: stateVersion, Slug: slug, Base: repo.Head(ctx), QA: qa}}
	if r.Base == "" {
		return nil, errors.New("this repository has no commit to branch from: commit once, then start")
	}
	if _, err := os.Stat(filepath.Join(r.dir, stateFile)); err == nil {
		return nil, fmt.Errorf("the run %s exists: see gutcheck gauntlet status %s, or end it with finish --purge", slug, slug)
	}
	if r.branchTip(ctx) != "" {
		return nil, fmt.Errorf("the branch %s exists: choose another slug, or delete the branch", r.Branch())
	}
	err = errors.Join(store.Write(filepath.Join(r.dir, ".gitignore"), []byte("*\n")), store.Write(filepath.Join(r.dir, storyFile), story))
	if err == nil {
		err = r.save()
	}
	if err != nil {
		return nil, err
	}
	return r, r.moveBranch(ctx)
}

// Open finds a run from its checkout or from one of its work trees, and finishes a handoff that was cut short.
// With exclusive set it holds the run until Close.
func Open(ctx context.Context, dir, slug string, exclusive bool) (*Run, error) {
	if err := checkSlug(slug); err != nil {
		return nil, err
	}
	root, err := findRoot(dir, slug)
	if err != nil {
		return nil, err
	}
	r := &Run{dir: trailOf(root, slug)}
	if r.repo, err = git.Open(ctx, root); err != nil {
		return nil, err
	}
	r.lock = flock.New(filepath.Join(r.dir, "lock"))
	locked, _ := r.lock.TryLock()
	if exclusive && !locked {
		return nil, fmt.Errorf("another gutcheck is working on the run %s: wait for it to end", slug)
	}
	if err = r.load(slug); err == nil && locked {
		err = r.moveBranch(ctx)
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// Close lets go of the run.
func (r *Run) Close() {
	if r.lock != nil {
		_ = r.lock.Unlock()
	}
}

func findRoot(dir, slug string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, missing := os.Stat(filepath.Join(trailOf(dir, slug), stateFile)); missing == nil {
			return dir, nil
		}
	}
	return "", fmt.Errorf("there is no run %s here: begin one with gutcheck gauntlet start %s --story FILE", slug, slug)
}

func (r *Run) load(slug string) error {
	path := filepath.Join(r.dir, stateFile)
	content, err := text.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(content, &r.state)
	}
	switch {
	case err == nil && r.Version > stateVersion:
		return fmt.Errorf("%s is of version %d, from a newer gutcheck: upgrade to go on with this run", path, r.Version)
	case err != nil || r.Slug != slug || r.Base == "" || len(r.Handoffs) > len(r.stages()):
		return fmt.Errorf("%s is damaged. The work that was handed off is on the branch gauntlet/%s: "+
			"mend the file, or remove %s and start a new run from that branch", path, slug, r.dir)
	}
	return nil
}

func (r *Run) save() error { return store.WriteJSON(filepath.Join(r.dir, stateFile), r.state) }

// Checkout is the folder in which the run was started.
func (r *Run) Checkout() string { return r.repo.Root }

// Branch names the branch that holds what was handed off.
func (r *Run) Branch() string { return "gauntlet/" + r.Slug }

func (r *Run) branchTip(ctx context.Context) string {
	tip, _ := r.repo.Run(ctx, "rev-parse", "--verify", "--quiet", "refs/heads/"+r.Branch())
	return tip
}

// inbound is the commit that the stage whose turn it is starts from.
func (r *Run) inbound() string {
	if len(r.Handoffs) == 0 {
		return r.Base
	}
	return r.Handoffs[len(r.Handoffs)-1].Commit
}

// moveBranch fast-forwards the branch to the last handoff. It leaves alone a branch that a person has added to.
func (r *Run) moveBranch(ctx context.Context) error {
	tip := r.branchTip(ctx)
	if tip == r.inbound() || (tip != "" && !r.descends(ctx, r.inbound(), tip)) {
		return nil
	}
	// Unlike update-ref, this refuses to move a branch under a checkout of it.
	if _, err := r.repo.Run(ctx, "branch", "--force", "--no-track", r.Branch(), r.inbound()); err != nil {
		return fmt.Errorf("cannot move %s; if it is checked out, switch to another branch and run this again: %w", r.Branch(), err)
	}
	return nil
}

func (r *Run) descends(ctx context.Context, commit, from string) bool {
	_, err := r.repo.Run(ctx, "merge-base", "--is-ancestor", from, commit)
	return err == nil
}
