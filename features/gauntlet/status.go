package gauntlet

import (
	"context"
	"fmt"
	"os"
	"strings"

	"gutcheck/internal/git"
)

// Status describes the run, a line for each stage.
func (r *Run) Status(ctx context.Context) string {
	lines := []string{fmt.Sprintf("RUN: %s, on the branch %s at %.12s", r.Slug, r.Branch(), r.inbound()), "TRAIL: " + r.dir}
	for i, s := range r.stages() {
		progress := "waiting"
		switch {
		case i < len(r.Handoffs):
			progress = fmt.Sprintf("done at %.12s. %s", r.Handoffs[i].Commit, r.Handoffs[i].Summary)
		case i == len(r.Handoffs):
			progress = r.progress(ctx, s)
		}
		lines = append(lines, fmt.Sprintf("  %-9s  %s", s.name, progress))
	}
	return strings.Join(lines, "\n")
}

func (r *Run) progress(ctx context.Context, s stage) string {
	switch {
	case !r.isReady(s):
		return "queued"
	case r.Audit != nil && r.Audit.Commit == (git.Repo{Root: r.worktree(s)}).Head(ctx):
		return "passed its gate, and awaits its audit in " + r.worktree(s)
	}
	progress := "at work in " + r.worktree(s)
	if refusal, err := os.ReadFile(r.trailFile(s, "refusal.txt")); err == nil {
		reason, _, _ := strings.Cut(string(refusal), "\n")
		progress += "; last refused: " + reason
	}
	return progress
}

// Next returns the command that moves the run on.
func (r *Run) Next(ctx context.Context) string {
	s, open := r.turn()
	switch {
	case !open:
		return "gutcheck gauntlet finish " + r.Slug
	case r.isReady(s) && (git.Repo{Root: r.worktree(s)}).Head(ctx) != r.inbound():
		return fmt.Sprintf("gutcheck gauntlet handoff %s %s", r.Slug, s.name)
	}
	return fmt.Sprintf("gutcheck gauntlet stage %s %s", r.Slug, s.name)
}
