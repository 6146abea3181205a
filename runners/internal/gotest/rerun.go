package gotest

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"

	"gutcheck/internal/trial"
	"gutcheck/runners/internal/gotest/harness"
)

// turn is one mutant of one series.
type turn struct {
	series int
	step   step
}

func (s *session) Abilities() trial.Abilities { return trial.Abilities{Rerun: s.Rerun} }

// Rerun runs all the series of a package in one process, and starts another only after a crash or a failed control.
func (s *session) Rerun(ctx context.Context, series []trial.Rerun) ([][]trial.Outcome, error) {
	var files, dirs []string
	turns := map[string][]turn{}
	for i, one := range series {
		dir := path.Dir(one.Test.File)
		if files = append(files, one.Test.File); !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
		for _, mutant := range one.Mutants {
			turns[dir] = append(turns[dir], turn{i, mutantStep(one, mutant, strconv.Itoa(len(turns[dir])))})
		}
	}
	packages, err := s.open(ctx, files)
	if err != nil {
		return nil, err
	}
	outcomes := make([][]trial.Outcome, len(series))
	for _, dir := range dirs {
		for left := turns[dir]; len(left) > 0 && packages[dir].binary != ""; {
			if left, err = s.takeTurns(ctx, packages[dir], left, outcomes); err != nil {
				return nil, err
			}
		}
	}
	return outcomes, nil
}

func mutantStep(series trial.Rerun, mutant trial.Mutant, label string) step {
	next := step{limit: series.Limit}
	next.fields[harness.Name], next.fields[harness.Label] = series.Test.Key, label
	next.fields[harness.Samples] = fmt.Sprintf(`{"default":%s,"tests":null}`, cmp.Or(string(mutant.Sample), "null"))
	switch {
	case mutant.Guard == 0:
		next.fields[harness.Mutant], next.fields[harness.Vital] = "0 - 0\n", "control"
	case mutant.Small:
		next.fields[harness.Mutant] = fmt.Sprintln(mutant.Guard, mutant.Value, 1)
	default:
		next.fields[harness.Mutant] = fmt.Sprintln(mutant.Guard, mutant.Value, 0)
	}
	return next
}

// takeTurns runs one process, adds its outcomes to their series, and returns the turns that are left.
func (s *session) takeTurns(ctx context.Context, pkg *testPackage, turns []turn, outcomes [][]trial.Outcome) ([]turn, error) {
	folder, err := trial.OpenFolder(s.workspace.State, trial.Run{Alone: true})
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	job := launch{pkg: pkg, folder: folder, shared: "shared"}
	for _, turn := range turns {
		job.steps = append(job.steps, turn.step)
	}
	ran, err := s.launch(ctx, job)
	if err != nil || len(ran.outcomes) == 0 {
		return nil, err
	}
	hits := folder.Hits()
	for i, outcome := range ran.outcomes {
		outcome.Hits = hits[turns[i].step.fields[harness.Label]]
		outcomes[turns[i].series] = append(outcomes[turns[i].series], outcome)
	}
	last, status := turns[len(ran.outcomes)-1], ran.outcomes[len(ran.outcomes)-1].Status
	left := turns[len(ran.outcomes):]
	if status == trial.TimedOut || status != trial.Passed && last.step.fields[harness.Vital] != "" {
		left = slices.DeleteFunc(left, func(next turn) bool { return next.series == last.series })
	}
	return left, nil
}
