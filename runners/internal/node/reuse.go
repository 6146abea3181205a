package node

import (
	"context"
	"maps"
	"slices"

	"gutcheck/internal/trial"
	"gutcheck/runners/internal/host"
)

const (
	// mostSpoilt is how often a reused worker may fail a file with no mutant. Once may be a mutant's doing.
	mostSpoilt = 2
	// With more workers than this, new ones side by side are quicker than one that is reused.
	mostWorkersToReuse = 4
)

// Run implements trial.Session. A file that fails with no mutant in a reused worker is run again in a new one.
func (s *session) Run(ctx context.Context, run trial.Run) (trial.Result, error) {
	isControl, jobs := run.IsControl(), s.suites[0].workspace.Jobs
	run.Reuse = run.Reuse && s.mayReuse(run.Files) && (!isControl || len(run.Files) == 1 || (jobs <= mostWorkersToReuse && s.reusePays()))
	result, err := s.runRefreshed(ctx, run)
	if err != nil || !result.Reused || !isControl {
		return result, err
	}
	asked := len(run.Files)
	failed := host.FailedFiles(run, result)
	for _, file := range run.Files {
		if !slices.Contains(failed, file) {
			delete(s.spoilt, file)
		}
	}
	run.Files, run.Reuse = failed, false
	if s.reusedFiles += asked; len(run.Files) == 0 {
		return result, nil
	}
	again, err := s.runOnce(ctx, run)
	if err != nil {
		return again, err
	}
	for _, file := range run.Files {
		s.spoilt[file]++
		delete(result.Shared, file)
		delete(result.Broken, file)
	}
	result.Tests = append(slices.DeleteFunc(result.Tests, func(test trial.TestResult) bool { return slices.Contains(run.Files, test.ID.File) }), again.Tests...)
	maps.Copy(result.Shared, again.Shared)
	maps.Copy(result.Broken, again.Broken)
	result.TimedOut = result.TimedOut || again.TimedOut
	return result, nil
}

func (s *session) mayReuse(files []string) bool {
	return !slices.ContainsFunc(files, func(file string) bool { return s.spoilt[file] >= mostSpoilt })
}

// reusePays is false once most files have had to run twice.
func (s *session) reusePays() bool { return len(s.spoilt) <= 1+s.reusedFiles/2 }
