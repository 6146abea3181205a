package cargo

import (
	"context"
	"time"

	"gutcheck/internal/trial"
	"gutcheck/runners/internal/host"
)

func (s *session) Abilities() trial.Abilities { return trial.Abilities{Rerun: s.Rerun} }

// Rerun starts a process for each attempt, as Run does for each test.
func (s *session) Rerun(ctx context.Context, reruns []trial.Rerun) ([][]trial.Outcome, error) {
	return host.RerunSingly(reruns, func(rerun trial.Rerun, index int) (trial.Outcome, error) {
		c, err := s.find(ctx, rerun.Test)
		if err != nil || c == nil {
			return trial.Outcome{}, err
		}
		return s.runAlone(ctx, c, rerun.Mutants[index], rerun.Limit)
	})
}

// runAlone gives a test a run folder of its own, and so all the hits that are reported there.
func (s *session) runAlone(ctx context.Context, c *testCase, mutant trial.Mutant, limit time.Duration) (trial.Outcome, error) {
	folder, err := trial.OpenFolder(s.State, trial.Run{Mutant: mutant, Alone: true})
	if err != nil {
		return trial.Outcome{}, err
	}
	defer folder.Close()
	outcome, err := s.execute(ctx, c, folder, limit)
	outcome.Hits = trial.Hits{}
	for _, hits := range folder.Hits() {
		outcome.Hits.Merge(hits)
	}
	return outcome, err
}
