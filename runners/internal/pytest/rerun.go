package pytest

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"gutcheck/internal/trial"
)

func (s *session) Abilities() trial.Abilities { return trial.Abilities{Rerun: s.Rerun} }

// Rerun collects once and runs the series of each file in a fork. After a time-out, a new server goes on with the next series.
func (s *session) Rerun(ctx context.Context, all []trial.Rerun) ([][]trial.Outcome, error) {
	folders := runFolders{state: s.workspace.State, byMutant: map[string]*trial.Folder{}}
	defer folders.close()
	control, err := folders.open(trial.Mutant{})
	if err != nil {
		return nil, err
	}
	planned, limit, err := plan(all, folders)
	if err != nil {
		return nil, err
	}
	ended := map[string]trial.Outcome{}
	for rest := planned; len(rest) > 0; {
		request := job{Mode: "rerun", Folder: control, Series: rest, Apart: s.apart.Load()}
		for _, series := range rest {
			request.Files = append(request.Files, series.File)
		}
		said, err := s.do(ctx, request, false, limit)
		if err != nil {
			return nil, err
		}
		maps.Copy(ended, said.outcomes)
		rest = unstarted(rest, said)
	}

	hits := folders.hits()
	outcomes := make([][]trial.Outcome, len(all))
	for i, series := range planned {
		for _, attempt := range series.Attempts {
			if outcome, started := ended[attempt.Label]; started {
				outcome.Hits = hits[attempt.Label]
				if attempt.Control && outcome.Status.Red() && len(outcomes[i]) > 0 {
					s.apart.Store(true)
				}
				outcomes[i] = append(outcomes[i], outcome)
			}
		}
	}
	return outcomes, nil
}

func plan(all []trial.Rerun, folders runFolders) ([]jobSeries, limits, error) {
	planned, limit := make([]jobSeries, len(all)), limits{each: map[string]time.Duration{}}
	for i, series := range all {
		planned[i] = jobSeries{TestID: series.Test, Attempts: []attempt{}}
		for k, mutant := range series.Mutants {
			folder, err := folders.open(mutant)
			if err != nil {
				return nil, limit, err
			}
			label := fmt.Sprintf("%s run %d.%d", series.Test, i, k)
			limit.each[label] = series.Limit
			planned[i].Attempts = append(planned[i].Attempts, attempt{Folder: folder, Label: label, Control: mutant.Guard == 0})
		}
	}
	return planned, limit, nil
}

// unstarted returns the series after the last one that a job began, or none if it began none.
func unstarted(all []jobSeries, said *transcript) []jobSeries {
	for i, series := range slices.Backward(all) {
		if len(series.Attempts) > 0 {
			if _, started := said.outcomes[series.Attempts[0].Label]; started {
				return all[i+1:]
			}
		}
	}
	return nil
}

// runFolders holds one run folder for each distinct mutant.
type runFolders struct {
	state    string
	byMutant map[string]*trial.Folder
}

func (f runFolders) open(mutant trial.Mutant) (string, error) {
	key := fmt.Sprint(mutant.Guard, mutant.Value, mutant.Small, string(mutant.Sample))
	if f.byMutant[key] == nil {
		folder, err := trial.OpenFolder(f.state, trial.Run{Mutant: mutant})
		if err != nil {
			return "", err
		}
		f.byMutant[key] = folder
	}
	return f.byMutant[key].Path, nil
}

func (f runFolders) hits() map[string]trial.Hits {
	byLabel := map[string]trial.Hits{}
	for _, folder := range f.byMutant {
		maps.Copy(byLabel, folder.Hits())
	}
	return byLabel
}

func (f runFolders) close() {
	for _, folder := range f.byMutant {
		folder.Close()
	}
}
