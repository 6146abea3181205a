package host

import (
	"slices"

	"gutcheck/internal/trial"
)

// goesOn reports whether a rerun's other attempts are worth making after this one.
func goesOn(mutant trial.Mutant, outcome trial.Outcome) bool {
	return outcome.Status == trial.Passed || mutant.Guard != 0 && outcome.Status != trial.TimedOut && outcome.Status != trial.Unfinished
}

// RerunSingly implements trial.Abilities.Rerun for a runner that is asked for one attempt at a time, by its mutant's index.
func RerunSingly(reruns []trial.Rerun, attempt func(rerun trial.Rerun, index int) (trial.Outcome, error)) ([][]trial.Outcome, error) {
	outcomes := make([][]trial.Outcome, len(reruns))
	for i, rerun := range reruns {
		for index, mutant := range rerun.Mutants {
			outcome, err := attempt(rerun, index)
			if err != nil {
				return nil, err
			}
			if outcomes[i] = append(outcomes[i], outcome); !goesOn(mutant, outcome) {
				break
			}
		}
	}
	return outcomes, nil
}

// Perform does a job of reruns in one process. It also returns the hits that guards reported to the run folder, if it reads those.
type Perform func(Job) (*Transcript, map[string]trial.Hits, error)

// RerunTogether implements trial.Abilities.Rerun for a shim that makes many attempts in one job. Each job has the reruns
// of one batch of files, and is given again for the attempts that a dying or stopped process left.
func RerunTogether(reruns []trial.Rerun, batches [][]string, perform Perform) ([][]trial.Outcome, error) {
	outcomes := make([][]trial.Outcome, len(reruns))
	for _, files := range batches {
		var left []Rerun
		for i, rerun := range reruns {
			if slices.Contains(files, rerun.Test.File) && len(rerun.Mutants) > 0 {
				left = append(left, Rerun{Number: i + 1, TestID: rerun.Test, Mutants: rerun.Mutants, Limit: rerun.Limit})
			}
		}
		for len(left) > 0 {
			wanted := slices.DeleteFunc(slices.Clone(files), func(file string) bool {
				return !slices.ContainsFunc(left, func(rerun Rerun) bool { return rerun.File == file })
			})
			seen, labelled, err := perform(Job{Files: wanted, Reruns: left})
			if err != nil {
				return nil, err
			}
			left = seen.advance(left, labelled, outcomes)
		}
	}
	return outcomes, nil
}

// advance adds a job's outcomes to their reruns, and returns what is left for another process: nothing, if this one did nothing.
func (t *Transcript) advance(reruns []Rerun, labelled map[string]trial.Hits, outcomes [][]trial.Outcome) (left []Rerun) {
	advanced := false
	for _, rerun := range reruns {
		file, resumes := t.file(rerun.File), true
		for _, end := range file.ended {
			if end.Rerun != rerun.Number || len(rerun.Mutants) == 0 {
				continue
			}
			mutant, outcome := rerun.Mutants[0], end.outcome(labelled)
			outcomes[rerun.Number-1], advanced = append(outcomes[rerun.Number-1], outcome), true
			if rerun.Mutants = rerun.Mutants[1:]; !goesOn(mutant, outcome) {
				rerun.Mutants = nil
			}
			// Only a mutant that took the process down is reason to go on in another.
			resumes = outcome.Status.Red() && !t.Expired
		}
		if file.finished || file.broken != "" || rerun.File == t.latest && file.lastRun == "" {
			advanced = true
		} else if resumes && len(rerun.Mutants) > 0 {
			left = append(left, rerun)
		}
	}
	if !advanced {
		return nil
	}
	return left
}

// FilesOf returns the test files of some reruns, sorted.
func FilesOf(reruns []trial.Rerun) []string {
	var files []string
	for _, rerun := range reruns {
		files = append(files, rerun.Test.File)
	}
	slices.Sort(files)
	return slices.Compact(files)
}
