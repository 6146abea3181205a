package gotest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"

	"gutcheck/internal/trial"
	"gutcheck/runners/internal/gotest/harness"
	"gutcheck/runners/internal/host"
)

// Abilities implements trial.Session.
func (s *session) Abilities() trial.Abilities {
	return trial.Abilities{Rerun: s.Rerun, BuildsFolders: true}
}

// Rerun runs all the reruns of a package in one process, and starts another only after a crash or a failed control.
func (s *session) Rerun(ctx context.Context, reruns []trial.Rerun) ([][]trial.Outcome, error) {
	files := host.FilesOf(reruns)
	packages, err := s.open(ctx, files)
	if err != nil {
		return nil, err
	}
	var batches [][]string
	for _, dir := range slices.Sorted(maps.Keys(packages)) {
		if packages[dir].binary != "" {
			batches = append(batches, slices.DeleteFunc(slices.Clone(files), func(file string) bool { return path.Dir(file) != dir }))
		}
	}
	return host.RerunTogether(reruns, batches, func(work host.Job) (*host.Transcript, map[string]trial.Hits, error) {
		folder, err := trial.OpenFolder(s.workspace.State, trial.Run{Alone: true})
		if err != nil {
			return nil, nil, err
		}
		defer folder.Close()
		work.Folder = folder.Path
		seen, err := s.launch(ctx, packages[path.Dir(work.Files[0])], "shared", job{work, stepsOf(work.Reruns)})
		return seen, folder.Hits(), err
	})
}

func stepsOf(reruns []host.Rerun) (steps []harness.Step) {
	for _, rerun := range reruns {
		for _, mutant := range rerun.Mutants {
			steps = append(steps, harness.Step{
				Name: rerun.Key, Label: strconv.Itoa(len(steps)), File: rerun.File, Key: rerun.Key, Rerun: rerun.Number, Vital: mutant.Guard == 0,
				Mutant: mutant.Line() + "\n", Samples: fmt.Sprintf(`{"default":%s,"tests":null}`, cmp.Or(string(mutant.Sample), "null")),
			})
		}
	}
	return steps
}
