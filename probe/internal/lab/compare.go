package lab

import (
	"cmp"
	"context"
	"slices"

	"gutcheck/internal/text"
	"gutcheck/internal/trial"
	"gutcheck/probe/internal/difference"
	"gutcheck/probe/internal/evidence"
)

// compare searches for differences. No verdict rests on it, so a runner's error only ends the search.
func (l *Lab) compare(ctx context.Context, request evidence.Request) ([]evidence.Entry, error) {
	entry := evidence.Entry{Request: request, Alone: true}
	if !l.jail.Confines() {
		entry.Failure = "made-up inputs are only run confined"
		return []evidence.Entry{entry}, nil
	}
	l.progress("looking for inputs that tell %s from today's code", text.Count(len(request.Mutants), "version"))
	tasks := slices.Clone(request.Tasks)
	for i := range tasks {
		tasks[i].HasAccess = len(l.settings.Access.Connect)+len(l.settings.Access.Write) > 0
	}
	findings, err := difference.Search(ctx, l.plan, tasks, l.copy.State, func(files []string, mutant trial.Mutant, fresh bool) error {
		if fresh {
			if err := l.repair(ctx); err != nil {
				return err
			}
		}
		run := request.Run
		run.Files, run.Mutant = slices.Compact(slices.Sorted(slices.Values(slices.Concat(request.After, files)))), mutant
		run.Alone, run.Fresh, l.used = true, run.Fresh || fresh, true
		run.Reuse = !run.Fresh
		_, err := l.jail.Run(ctx, l.projects[request.Project].session, run)
		return cmp.Or(context.Cause(ctx), err)
	})
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if entry.Findings = findings; err != nil {
		entry.Failure = text.FirstLine(l.shown(err.Error()))
	}
	return []evidence.Entry{entry}, nil
}
