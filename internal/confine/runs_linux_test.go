package confine

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/proc"
	"gutcheck/internal/trial"
)

// trespasser is a session whose tests try to write in the user's home, unless they are called "quiet". Only "green" passes.
type trespasser struct {
	trial.Session
	*world
}

func (s trespasser) outcome(key string) trial.Outcome {
	if key != "quiet" {
		s.run(proc.Test, "touch", s.realHome+"/note")
	}
	if key == "green" {
		return trial.Outcome{Status: trial.Passed}
	}
	return trial.Outcome{Status: trial.Failed}
}

func (s trespasser) Run(_ context.Context, run trial.Run) (trial.Result, error) {
	if len(run.Skip) > 0 {
		return trial.Result{}, nil
	}
	return trial.Result{Tests: []trial.TestResult{{Outcome: s.outcome("green")}}}, nil
}

func (s trespasser) Abilities() trial.Abilities {
	return trial.Abilities{Rerun: func(_ context.Context, reruns []trial.Rerun) (all [][]trial.Outcome, _ error) {
		for _, rerun := range reruns {
			all = append(all, []trial.Outcome{s.outcome(rerun.Test.Key)})
		}
		return all, nil
	}}
}

func TestARerunThatWasRefusedSomethingIsNeverRed(t *testing.T) {
	w := newWorld(t).open(Access{})
	session := trespasser{world: w}
	counts := func() (counts []int) {
		var reruns []trial.Rerun
		for _, key := range []string{"green", "red", "quiet"} {
			reruns = append(reruns, trial.Rerun{Test: trial.TestID{File: "a", Key: key}})
		}
		outcomes, err := w.jail.Rerun(t.Context(), session, reruns)
		require.NoError(t, err)
		for _, own := range outcomes {
			counts = append(counts, len(own))
		}
		return counts
	}
	assert.Equal(t, []int{0, 0, 1}, counts())
	_, err := w.jail.Run(t.Context(), session, trial.Run{Files: []string{"a"}})
	require.NoError(t, err)
	assert.Equal(t, []int{1, 0, 1}, counts(), "a pass counts where the file shrugs that refusal off anyway")
}

func TestAPartOfAFileLeavesItsUsualRefusalsAsTheyWere(t *testing.T) {
	w := newWorld(t).open(Access{})
	refused := func(run trial.Run) []trial.Refusal {
		run.Files = []string{"a"}
		result, err := w.jail.Run(t.Context(), trespasser{world: w}, run)
		require.NoError(t, err)
		return result.Refused
	}
	mutated := trial.Run{Mutant: trial.Mutant{Guard: 1}}
	assert.NotEmpty(t, refused(mutated))
	refused(trial.Run{})
	refused(trial.Run{Skip: []trial.TestID{{File: "a", Key: "green"}}})
	assert.Empty(t, refused(mutated))
}
