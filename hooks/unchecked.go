package hooks

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"gutcheck/hooks/internal/decide"
	"gutcheck/hooks/internal/task"
	"gutcheck/internal/text"
)

// uncheckedWork tells the person, once, of work that may be the agent's and is out of this stop's sight.
func (u turn) uncheckedWork(ctx context.Context, t *task.Task, p places) []string {
	notes := leftBranches(t, t)
	terms, began := task.SessionTerms(t.Repo, u.Session)
	if !began || u.event.Subagent != "" || !p.has(t.Repo) {
		return notes
	}
	for _, other := range t.Repo.WorkTrees() {
		// A work tree that the session has left may be a person's again, and a new one in which it never stopped another session's.
		found, err := task.Find(other, u.Session)
		isNew := other.AddedAfter(terms.Time)
		if err != nil || p.has(other) || isNew && (task.Claimed(other) || slices.Contains(t.Mentioned, other.Root)) || !isNew && !found.Opened {
			continue
		}
		there, err := task.Load(ctx, other, u.Session)
		if err != nil {
			continue
		}
		notes = append(notes, leftBranches(t, there)...)
		files, state := changedSinceVerdict(ctx, there)
		if isNew {
			state = ""
		}
		if len(files) > 0 && t.Mention(other.Root+state) {
			notes = append(notes, text.Line(fmt.Sprintf("gutcheck did not check %s in %s, where the agent is not. If that work is the agent's, run `%s`.",
				decide.Some(files), other.Root, u.command("gutcheck", "check", other.Root))))
		}
	}
	return notes
}

func leftBranches(here, there *task.Task) (notes []string) {
	for _, commit := range slices.Sorted(maps.Keys(there.Base.Left)) {
		if !slices.Contains(there.Mentioned, commit) && here.Mention(commit) {
			notes = append(notes, text.Line(fmt.Sprintf("gutcheck did not check the task's commits on %s at this stop, as that is not checked out.", there.Base.Left[commit])))
		}
	}
	return notes
}

func changedSinceVerdict(ctx context.Context, t *task.Task) (files []string, state string) {
	survey, err := t.Survey(ctx)
	if state = survey.Digest(); err != nil || state == t.Start.State || state == t.Stops.State {
		return nil, ""
	}
	files, _ = decide.ChangedCode(ctx, t)
	return files, state
}
