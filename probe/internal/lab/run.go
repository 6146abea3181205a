package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"gutcheck/internal/list"
	"gutcheck/internal/text"
	"gutcheck/internal/trial"
	"gutcheck/probe/internal/evidence"
)

// Run carries out a batch, or as much of it as makes sense after a build that failed. With an error it returns the
// runs that had ended.
func (l *Lab) Run(ctx context.Context, batch evidence.Batch) ([]evidence.Entry, error) {
	l.announce(batch.Requests)
	var done []evidence.Entry
	for _, requests := range l.together(batch.Requests) {
		entries, err := l.carryOutWithFolders(ctx, requests, batch)
		done, batch.Requests = append(done, entries...), batch.Requests[len(requests):]
		failed := evidence.Entry{Request: requests[0], Alone: true}
		failure, isBuild := errors.AsType[*trial.BuildError](err)
		switch {
		case err == nil:
		case ctx.Err() != nil:
			return append(done, evidence.Entry{Interrupted: true}), context.Cause(ctx)
		case isBuild && failed.Kind != evidence.Unguarded:
			failed.BuildError = &trial.BuildError{Output: l.shown(failure.Output), Places: failure.Places}
			failed.Opened.Located = failed.Kind == evidence.Open && l.projects[failed.Project].located
			return append(done, failed), nil
		case failed.Kind == evidence.AtStart:
			failed.Failure = l.shown(err.Error())
			done = append(done, failed)
		default:
			return done, err
		}
	}
	return done, nil
}

func (l *Lab) announce(requests []evidence.Request) {
	switch first := requests[0]; first.Kind {
	case evidence.Baseline:
		l.progress("running %s with %s", text.Count(len(first.Files), "test file"), l.plan.Projects[first.Project].Runner.Name())
	case evidence.Rerun:
		l.progress("rerunning %s with wrong values", text.Count(len(requests), "test"))
	case evidence.Mutated:
		l.progress("running whole test files under %s", text.Count(len(requests), "mutant"))
	default:
	}
}

// together splits a batch into the lists that are handed to the runners at one time.
func (l *Lab) together(requests []evidence.Request) [][]evidence.Request {
	switch first := requests[0]; {
	case first.Kind == evidence.Rerun:
		return list.Group(requests, func(r evidence.Request) int { return r.Project })
	case first.Kind == evidence.Mutated && !first.Careful && l.jobs() > 1 && l.plan.Settings.TestCommand == "" &&
		len(l.settings.Access.Connect) == 0: // runs side by side would share that server's data
		return [][]evidence.Request{requests}
	}
	return slices.Collect(slices.Chunk(requests, 1))
}

func (l *Lab) carryOut(ctx context.Context, requests []evidence.Request, guards evidence.Guards) ([]evidence.Entry, error) {
	first := evidence.Entry{Request: requests[0]}
	instrumented, err := l.load(ctx, first.Request, guards)
	if err == nil && first.Careful {
		err = l.repair(ctx)
	}
	if err == nil && first.Kind == evidence.Open {
		err = l.open(ctx, &first)
	}
	if err != nil {
		return nil, err
	}
	if first.Kind == evidence.Instrument || first.Kind == evidence.Open {
		first.Refused, first.OldLines = instrumented.Refused, instrumented.OldLines
		return []evidence.Entry{first}, nil
	}
	for _, request := range requests {
		if err := l.start(ctx, request.Project); err != nil {
			return nil, err
		}
	}
	if first.Kind == evidence.Compare {
		return l.compare(ctx, first.Request)
	}
	if l.used = true; first.Kind == evidence.Rerun {
		return l.rerun(ctx, requests)
	}
	return l.sideBySide(ctx, requests)
}

func (l *Lab) rerun(ctx context.Context, requests []evidence.Request) ([]evidence.Entry, error) {
	project := requests[0].Project
	outcomes, err := l.jail.Rerun(ctx, l.projects[project].session, list.Map(requests, func(r evidence.Request) trial.Rerun { return r.Rerun }))
	if l.lostFolder(ctx, project, err) {
		err = l.repair(ctx)
	}
	if err = cmp.Or(context.Cause(ctx), err); err != nil {
		return nil, err
	}
	entries := make([]evidence.Entry, len(requests))
	for i, request := range requests {
		if entries[i].Request = request; i < len(outcomes) {
			entries[i].Outcomes = list.Map(outcomes[i], func(outcome trial.Outcome) trial.Outcome { return l.trimmed(outcome, request) })
		}
	}
	return entries, nil
}

func (l *Lab) sideBySide(ctx context.Context, requests []evidence.Request) ([]evidence.Entry, error) {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(l.jobs())
	entries, ended := make([]evidence.Entry, len(requests)), make([]bool, len(requests))
	for i, request := range requests {
		group.Go(func() (err error) {
			entries[i], err = l.runFiles(groupCtx, request, len(requests) == 1)
			ended[i] = err == nil
			return err
		})
	}
	err := group.Wait()
	var done []evidence.Entry
	for i, entry := range entries {
		if ended[i] {
			done = append(done, entry)
		}
	}
	return done, err
}

func (l *Lab) runFiles(ctx context.Context, request evidence.Request, alone bool) (evidence.Entry, error) {
	if ctx.Err() != nil {
		return evidence.Entry{}, context.Cause(ctx)
	}
	run := request.Run
	run.Files, run.Alone = slices.Compact(slices.Sorted(slices.Values(slices.Concat(request.After, request.Files)))), alone
	run.Reuse = run.Reuse && !run.Fresh
	started := time.Now()
	result, err := l.jail.Run(ctx, l.projects[request.Project].session, run)
	_, isBuild := errors.AsType[*trial.BuildError](err)
	unstarted := err != nil && !isBuild && request.Kind == evidence.Baseline && !l.plan.IsNearChange(request.Project)
	if unstarted {
		// Another package that cannot start, say for want of Docker, is no reason to give up on this change.
		result.Broken = map[string]string{}
		for _, file := range run.Files {
			result.Broken[file] = err.Error()
		}
		err = nil
	}
	entry := evidence.Entry{Request: request, Result: result, Alone: alone, Unstarted: unstarted, Elapsed: time.Since(started)}
	if entry.Lost = request.Kind == evidence.Mutated && l.lostFolder(ctx, request.Project, err); entry.Lost {
		err = nil
	}
	for i, ran := range result.Tests {
		if result.Tests[i].Outcome = l.trimmed(ran.Outcome, request); request.Kind != evidence.Baseline {
			result.Tests[i] = trial.TestResult{ID: ran.ID, Outcome: result.Tests[i].Outcome}
		}
	}
	for i, refusal := range result.Refused {
		result.Refused[i].Target = l.plan.Secrets.Text(refusal.Target)
	}
	if err != nil {
		err = fmt.Errorf("%w%s", err, refusalHint(result.Refused))
	}
	for file, message := range result.Broken {
		result.Broken[file] = cmp.Or(l.shown(message), "it did not load")
	}
	return entry, cmp.Or(context.Cause(ctx), err)
}

// trimmed keeps the log small: only a baseline run is asked which guards a test reaches, besides its mutant's.
func (l *Lab) trimmed(outcome trial.Outcome, request evidence.Request) trial.Outcome {
	if outcome.Message = l.shown(outcome.Message); request.Kind == evidence.Baseline {
		return outcome
	}
	all := outcome.Hits
	outcome.Hits = nil
	for _, mutant := range request.Mutants {
		guard := l.plan.Targets[mutant.Target].Switch
		if hit, ok := all[guard]; ok {
			outcome.Hits = trial.Hits{guard: {Wrong: hit.Wrong, StandIn: hit.StandIn}}
		}
	}
	return outcome
}

// lostFolder reports whether a runner's error came of gutted code removing what it needs to start.
func (l *Lab) lostFolder(ctx context.Context, project int, err error) bool {
	if err == nil || ctx.Err() != nil {
		return false
	}
	_, gone := os.Stat(filepath.Join(l.copy.Root, l.plan.Projects[project].Dir))
	return gone != nil || errors.Is(err, fs.ErrNotExist)
}
