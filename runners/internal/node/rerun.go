package node

import (
	"context"
	"slices"

	"gutcheck/internal/trial"
)

func (s *session) Abilities() trial.Abilities { return trial.Abilities{Rerun: s.Rerun} }

// Rerun is the fast path. Each file is loaded once, and its shim repeats the tests that are asked for.
func (s *session) Rerun(ctx context.Context, series []trial.Rerun) ([][]trial.Outcome, error) {
	folder, err := trial.OpenFolder(s.suites[0].workspace.State, trial.Run{Alone: true})
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	all := make([]seriesJob, len(series))
	for i, each := range series {
		all[i] = seriesJob{Index: i, Test: each.Test.String(), Mutants: each.Mutants, file: each.Test.File, limit: each.Limit}
	}
	all = slices.DeleteFunc(all, func(each seriesJob) bool { return len(each.Mutants) == 0 })
	var ends []event
	err = s.share(ctx, filesOf(all), func(each *suite, files []string) error {
		for _, batch := range each.batches(files) {
			own := slices.DeleteFunc(slices.Clone(all), func(series seriesJob) bool { return !slices.Contains(batch, series.file) })
			ended, err := each.rerun(ctx, own, folder.Path)
			if err != nil {
				return err
			}
			ends = append(ends, ended...)
		}
		return nil
	})
	outcomes := make([][]trial.Outcome, len(series))
	for _, end := range ends {
		if end.Series >= 0 && end.Series < len(series) && len(outcomes[end.Series]) < len(series[end.Series].Mutants) {
			outcomes[end.Series] = append(outcomes[end.Series], end.outcome())
		}
	}
	return outcomes, err
}

func filesOf(series []seriesJob) []string {
	var files []string
	for _, each := range series {
		files = append(files, each.file)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// rerun starts the runner again for the series that a dying or stopped process did not begin.
func (s *suite) rerun(ctx context.Context, series []seriesJob, folder string) ([]event, error) {
	var ends []event
	for len(series) > 0 {
		seen, err := s.perform(ctx, job{Files: filesOf(series), Series: series, Folder: folder, Workers: 1})
		if err != nil {
			return nil, err
		}
		seen.settle()
		begun := map[int]bool{}
		for _, file := range seen.files {
			for _, end := range file.ended {
				ends, begun[end.Series] = append(ends, end), true
			}
		}
		left := slices.DeleteFunc(slices.Clone(series), func(each seriesJob) bool {
			file := seen.files[each.file]
			return begun[each.Index] || file != nil && (file.finished || file.broken != "" || each.file == seen.latest && file.lastRun == "")
		})
		if len(left) == len(series) {
			break
		}
		series = left
	}
	return ends, nil
}
