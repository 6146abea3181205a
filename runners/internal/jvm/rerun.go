package jvm

import (
	"context"
	"time"

	"gutcheck/internal/trial"
)

// setUpAllowance is what a control may take beyond the limit, since it may have to load classes or start a container.
const setUpAllowance = time.Minute

func (s *session) Abilities() trial.Abilities { return trial.Abilities{Rerun: s.Rerun} }

// Rerun repeats each test in a warm JVM, with the classes that are already loaded for as long as controls pass.
func (s *session) Rerun(ctx context.Context, series []trial.Rerun) ([][]trial.Outcome, error) {
	outcomes := make([][]trial.Outcome, len(series))
	if s.cold.Load() {
		return outcomes, nil
	}
	for i, one := range series {
		file, ok := s.files[one.Test.File]
		if !ok {
			continue
		}
		w, err := s.acquire(ctx, file.suite, false)
		if err != nil {
			return nil, err
		}
		var usable bool
		if outcomes[i], usable = w.repeat(ctx, one); usable {
			s.release(w)
		} else {
			w.stop()
		}
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
	}
	return outcomes, nil
}

// repeat runs one series, and reports whether the worker can go on.
func (w *worker) repeat(ctx context.Context, series trial.Rerun) ([]trial.Outcome, bool) {
	var outcomes []trial.Outcome
	allowance, reload := setUpAllowance, !w.unspoilt
	for _, mutant := range series.Mutants {
		request := mutantRequest(mutant)
		request.Set("test", series.Test.Key)
		if reload {
			request.Set("reload", "")
		}
		record, started, deadline := newRecord(series.Test.File, nil), time.Now(), time.Time{}
		if series.Limit > 0 {
			deadline = started.Add(series.Limit + allowance)
		}
		how := w.ask(ctx, request, deadline, record.add)
		outcome := record.outcomeOf(series.Test.Key, how)
		outcomes, reload = append(outcomes, outcome), false
		w.unspoilt = mutant.Guard == 0 && outcome.Status == trial.Passed
		switch {
		case how != finished || record.strained:
			return outcomes, false
		case w.unspoilt:
			// The class's set-up is repeated with the test, and is no part of its duration.
			allowance = 2 * time.Since(started)
		case mutant.Guard == 0:
			return outcomes, true
		}
	}
	return outcomes, true
}

// outcomeOf returns how the only test of a request ended, with all that its set-up reached.
func (r *record) outcomeOf(key string, how ending) trial.Outcome {
	r.settle()
	outcome := trial.Outcome{Hits: trial.Hits{}}
	if test := r.byKey[key]; test != nil {
		outcome = test.Outcome
	}
	outcome.Hits.Merge(r.shared)
	if how == outOfTime {
		outcome.Status = trial.TimedOut
	}
	return outcome
}
