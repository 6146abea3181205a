package node

import (
	"context"

	"gutcheck/internal/trial"
	"gutcheck/runners/internal/host"
)

// Abilities implements trial.Session.
func (s *session) Abilities() trial.Abilities {
	abilities := trial.Abilities{Built: s.built, Rerun: s.Rerun}
	if s.suites[0].tool.refreshes && !s.built {
		abilities.Refresh = s.refresh
	}
	return abilities
}

// Rerun loads each file once, and its shim repeats the tests that are asked for. Those that failed their first
// control, after other tests had run in that worker, get a new one.
func (s *session) Rerun(ctx context.Context, reruns []trial.Rerun) ([][]trial.Outcome, error) {
	outcomes, reused, err := s.rerun(ctx, reruns, s.mayReuse(host.FilesOf(reruns)))
	if err != nil {
		return nil, err
	}
	var positions []int
	var spoilt []trial.Rerun
	worked := map[string]bool{}
	for i, rerun := range reruns {
		if len(outcomes[i]) > 0 && (outcomes[i][0].Status == trial.Passed || rerun.Mutants[0].Guard != 0) {
			worked[rerun.Test.File] = true
		}
	}
	for i, rerun := range reruns {
		failed := len(outcomes[i]) > 0 && outcomes[i][0].Status.Red() && rerun.Mutants[0].Guard == 0
		if (failed && worked[rerun.Test.File]) || (reused && (failed || len(outcomes[i]) == 0)) {
			positions, spoilt = append(positions, i), append(spoilt, rerun)
		}
	}
	for _, file := range host.FilesOf(spoilt) {
		if !worked[file] {
			s.spoilt[file]++
		}
	}
	again, _, err := s.rerun(ctx, spoilt, false)
	for i, own := range again {
		outcomes[positions[i]] = own
	}
	return outcomes, err
}

func (s *session) rerun(ctx context.Context, reruns []trial.Rerun, reuse bool) (outcomes [][]trial.Outcome, reused bool, err error) {
	owners, err := s.list(ctx)
	if err != nil || len(reruns) == 0 {
		return nil, false, err
	}
	folder, err := trial.OpenFolder(s.suites[0].workspace.State, trial.Run{Alone: true})
	if err != nil {
		return nil, false, err
	}
	defer folder.Close()
	var batches [][]string
	for _, each := range s.suites {
		batches = append(batches, each.batches(host.FilesOf(reruns), owners)...)
	}
	outcomes, err = host.RerunTogether(reruns, batches, func(work host.Job) (*host.Transcript, map[string]trial.Hits, error) {
		work.Folder = folder.Path
		seen, err := owners[work.Files[0]].perform(ctx, job{Job: work, Workers: 1, Reuse: reuse})
		reused = reused || (err == nil && seen.Reused)
		return seen, nil, err
	})
	return outcomes, reused, err
}
