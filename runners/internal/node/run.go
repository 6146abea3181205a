package node

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"gutcheck/internal/trial"
	"gutcheck/runners/internal/host"
)

// maxRestarts is how often a file is started again without a test that ended its process.
const maxRestarts = 3

func (s *session) runOnce(ctx context.Context, run trial.Run) (trial.Result, error) {
	owners, err := s.list(ctx)
	if err != nil {
		return trial.Result{}, err
	}
	folder, err := trial.OpenFolder(s.suites[0].workspace.State, run)
	if err != nil {
		return trial.Result{}, err
	}
	defer folder.Close()
	var all host.Transcripts
	for _, each := range s.suites {
		seen, err := each.run(ctx, run, each.batches(run.Files, owners), folder.Path)
		if err != nil {
			return trial.Result{}, err
		}
		all = append(all, seen...)
	}
	result := all.Result(run.Files, folder.Hits())
	for file := range result.Broken {
		result.Broken[file] += s.buildComplaint
	}
	return result, nil
}

func (s *suite) run(ctx context.Context, run trial.Run, batches [][]string, folder string) (host.Transcripts, error) {
	workers, started := 1, time.Now()
	if run.Alone && !s.runsFilesInTurn() {
		workers = max(1, s.workspace.Jobs)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	usual := map[string]int64{}
	for test, duration := range run.Usual {
		usual[test] = duration.Milliseconds()
	}
	perform := func(work host.Job, _ host.Transcripts) (*host.Transcript, error) {
		seen, err := s.perform(ctx, job{Job: work, Workers: workers, Reuse: run.Reuse, Mutant: run.Mutant, Usual: usual, Rewritten: run.Rewritten})
		if err == nil && seen.NeverStarted() && run.Mutant.Guard == 0 && s.tool != deno { // which resolves a file's imports before it starts
			err = s.failure(seen)
		}
		return seen, err
	}
	seen := make([]host.Transcripts, len(batches))
	for i, batch := range batches {
		group.Go(func() (err error) {
			work := host.Job{Files: batch, Skip: run.SkipNames(), Folder: folder, Last: run.Fresh, Limit: host.Left(run.Limit, time.Since(started))}
			seen[i], err = host.Run(work, maxRestarts, perform)
			return err
		})
	}
	err := group.Wait()
	return slices.Concat(seen...), err
}
