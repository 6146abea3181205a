package jvm

import (
	"context"
	"encoding/json"
	"maps"
	"math"
	"strconv"
	"strings"
	"time"

	"gutcheck/internal/trial"
	"gutcheck/runners/internal/host"
)

// setUpAllowance is what a control may take beyond the limit, since it may have to load classes or start a container.
const setUpAllowance = time.Minute

func (s *session) run(ctx context.Context, run trial.Run) (trial.Result, error) {
	result := trial.Result{Shared: map[string]trial.Hits{}, Broken: map[string]string{}}
	for _, files := range s.bySuite(run.Files) {
		if err := s.runSuite(ctx, &run, files, &result); err != nil {
			return result, err
		}
	}
	return result, nil
}

func (s *session) bySuite(files []string) (groups [][]string) {
	places := map[*suite]int{}
	for _, name := range files {
		if file, ok := s.files[name]; ok {
			if _, known := places[file.suite]; !known {
				places[file.suite], groups = len(groups), append(groups, nil)
			}
			groups[places[file.suite]] = append(groups[places[file.suite]], name)
		}
	}
	return groups
}

// runSuite runs files in one JVM, and takes their time from the run's limit. Starting a JVM does not count.
// If a test takes the JVM down, the tests after it go on in a new one.
func (s *session) runSuite(ctx context.Context, run *trial.Run, files []string, result *trial.Result) error {
	var w *worker
	defer func() { s.release(w, run.Fresh) }()
	loading := trial.Hits{}
	perform := func(work host.Job, earlier host.Transcripts) (seen *host.Transcript, err error) {
		name := work.Files[0]
		request := s.request(work, run.Mutant, loading)
		if _, request.Says["test"] = earlier.Progress(name); earlier == nil {
			request.Says["class"] = s.files[name].classes
		}
		for test, sample := range run.Samples {
			if key, ok := strings.CutPrefix(test, trial.TestID{File: name}.String()); ok && sampleText(sample) != "" {
				request.Says["sample "+key] = []string{sampleText(sample)}
			}
		}
		if w == nil || !w.Alive() {
			s.release(w, true)
			if w, err = s.acquire(ctx, s.files[name].suite, run.Fresh); err != nil {
				return nil, err
			}
			request.Says["reload"] = []string{strconv.FormatBool(!run.Fresh)}
		}
		seen, err = w.Do(ctx, request)
		run.Limit, w.unspoilt = host.Left(run.Limit, seen.Took), run.Mutant.Guard == 0
		return seen, err
	}
	for _, name := range files {
		if result.TimedOut {
			break
		}
		all, err := host.Run(host.Job{Files: []string{name}, Limit: run.Limit}, math.MaxInt, perform)
		if err != nil {
			return err
		}
		// A class is set up once, for all the files that follow.
		own := all.Result([]string{name}, map[string]trial.Hits{"": loading})
		result.Tests, result.TimedOut = append(result.Tests, own.Tests...), own.TimedOut
		if maps.Copy(result.Shared, own.Shared); len(own.Tests) == 0 {
			maps.Copy(result.Broken, own.Broken)
		}
	}
	return nil
}

// Rerun repeats each test in a warm JVM, with the classes that are already loaded for as long as controls pass.
func (s *session) Rerun(ctx context.Context, reruns []trial.Rerun) ([][]trial.Outcome, error) {
	if s.cold.Load() {
		return make([][]trial.Outcome, len(reruns)), nil
	}
	var allowance time.Duration
	return host.RerunSingly(reruns, func(rerun trial.Rerun, index int) (outcome trial.Outcome, err error) {
		file, ok := s.files[rerun.Test.File]
		if !ok {
			return outcome, nil
		}
		w, err := s.acquire(ctx, file.suite, false)
		if err != nil {
			return outcome, err
		}
		defer s.idle.Release(w)
		if index == 0 {
			allowance = setUpAllowance
		}
		mutant := rerun.Mutants[index]
		request := s.request(host.Job{Files: []string{rerun.Test.File}, Limit: host.Left(rerun.Limit, -allowance)}, mutant, trial.Hits{})
		request.Says["test"], request.Says["reload"] = []string{rerun.Test.Key}, []string{strconv.FormatBool(index == 0 && !w.unspoilt)}
		seen, err := w.Do(ctx, request)
		outcome = outcomeOf(rerun.Test, host.Transcripts{seen}.Result(request.Files, nil))
		if w.unspoilt = mutant.Guard == 0 && outcome.Status == trial.Passed; w.unspoilt {
			allowance = 2 * seen.Took // the class's set-up is repeated with the test, and is no part of its duration
		}
		return outcome, err
	})
}

// outcomeOf returns how the only test of a job ended, with all that its set-up reached.
func outcomeOf(id trial.TestID, result trial.Result) trial.Outcome {
	outcome := trial.Outcome{Hits: trial.Hits{}}
	for _, test := range result.Tests {
		if test.ID == id {
			outcome = test.Outcome
		}
	}
	if outcome.Hits.Merge(result.Shared[id.File]); result.TimedOut {
		outcome.Status = trial.TimedOut
	}
	return outcome
}

// request starts the job for one file.
func (s *session) request(work host.Job, mutant trial.Mutant, loading trial.Hits) *job {
	work.Adapt = (&adapter{file: work.Files[0], fileOf: s.files[work.Files[0]].fileOf, loading: loading}).adapt
	return &job{Job: work, Says: map[string][]string{"mutant": {mutant.Line()}, "sample": {sampleText(mutant.Sample)}}}
}

// sampleText returns "" for a missing sample.
func sampleText(sample json.RawMessage) string {
	var text string
	_ = json.Unmarshal(sample, &text)
	return text
}
