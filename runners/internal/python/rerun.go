package python

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"gutcheck/internal/trial"
	"gutcheck/runners/internal/host"
)

// Abilities implements trial.Session.
func (s *session) Abilities() trial.Abilities { return trial.Abilities{Rerun: s.Rerun} }

// Rerun collects once, and runs the reruns of each file in a fork. A test that passes only the first time, as one
// that leaves a row behind, is tried again with a process and a session for each attempt.
func (s *session) Rerun(ctx context.Context, reruns []trial.Rerun) ([][]trial.Outcome, error) {
	outcomes, err := s.rerunAll(ctx, reruns)
	again := make([]trial.Rerun, len(reruns))
	for i, ended := range outcomes {
		rerun, last := reruns[i], len(ended)-1
		if last < 1 || rerun.Mutants[last].Guard != 0 || !ended[last].Status.Red() {
			continue
		}
		if _, wasApart := s.apart.LoadOrStore(rerun.Test, true); last == 1 && !wasApart {
			again[i] = rerun
		}
	}
	if err != nil {
		return nil, err
	}
	repeated, err := s.rerunAll(ctx, again)
	for i := range repeated {
		if len(repeated[i]) > 0 {
			outcomes[i] = repeated[i]
		}
	}
	return outcomes, err
}

func (s *session) rerunAll(ctx context.Context, reruns []trial.Rerun) ([][]trial.Outcome, error) {
	return host.RerunTogether(reruns, [][]string{host.FilesOf(reruns)}, func(work host.Job) (*host.Transcript, map[string]trial.Hits, error) {
		request := job{Job: work}
		for _, rerun := range work.Reruns {
			if _, apart := s.apart.Load(rerun.TestID); apart {
				request.Apart = append(request.Apart, rerun.Number)
			}
		}
		return s.rerun(ctx, request)
	})
}

// rerun does one job, with a run folder for each distinct mutant.
func (s *session) rerun(ctx context.Context, work job) (*host.Transcript, map[string]trial.Hits, error) {
	control, err := trial.OpenFolder(s.workspace.State, trial.Run{})
	if err != nil {
		return nil, nil, err
	}
	defer control.Close()
	keyOf := func(m trial.Mutant) string { return fmt.Sprint(m.Guard, m.Value, m.Small, string(m.Sample)) }
	folders := map[string]*trial.Folder{keyOf(trial.Mutant{}): control}
	work.Folder, work.Folders = control.Path, make([][]string, len(work.Reruns))
	for i, rerun := range work.Reruns {
		for _, mutant := range rerun.Mutants {
			key := keyOf(mutant)
			if folders[key] == nil {
				if folders[key], err = trial.OpenFolder(s.workspace.State, trial.Run{Mutant: mutant}); err != nil {
					return nil, nil, err
				}
				defer folders[key].Close()
			}
			work.Folders[i] = append(work.Folders[i], folders[key].Path)
		}
	}
	seen, _, err := s.do(ctx, work)
	if _, failed := errors.AsType[*startError](err); failed {
		err = nil // whole files will show why
	}
	labelled := map[string]trial.Hits{}
	for _, folder := range folders {
		maps.Copy(labelled, folder.Hits())
	}
	return seen, labelled, err
}
