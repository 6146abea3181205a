package host

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"gutcheck/internal/trial"
)

// Transcripts are those of the processes of one run, in order.
type Transcripts []*Transcript

// Left returns what remains of a limit, as a Job takes it.
func Left(limit, used time.Duration) time.Duration {
	if limit == 0 {
		return 0
	}
	return cmp.Or(limit-used, -1)
}

// Run has perform do a job of whole files, and then again for what a dying process left undone.
// It gives up on a file after that many restarts.
func Run(job Job, restarts int, perform func(job Job, earlier Transcripts) (*Transcript, error)) (Transcripts, error) {
	var all Transcripts
	deaths := map[string]int{}
	for len(job.Files) > 0 {
		seen, err := perform(job, all)
		if err != nil {
			return nil, err
		}
		if all = append(all, seen); seen.Expired {
			break
		}
		var culprits []trial.TestID
		job.Files, culprits = seen.undone(job.Files)
		for _, culprit := range culprits {
			if deaths[culprit.File]++; deaths[culprit.File] > restarts || slices.Contains(job.Skip, culprit.String()) {
				job.Files = slices.DeleteFunc(job.Files, func(file string) bool { return file == culprit.File })
			}
			job.Skip = append(slices.Clip(job.Skip), culprit.String())
		}
		job.Limit = Left(job.Limit, seen.Took)
	}
	return all, nil
}

// undone returns the files that another process should take up, and the tests to leave out of them.
// It marks as broken the files that cannot be taken up.
func (t *Transcript) undone(asked []string) (files []string, culprits []trial.TestID) {
	for _, name := range asked {
		file := t.file(name)
		switch {
		case file.finished || file.broken != "":
		case file.lastRun != "" && len(file.ended) >= len(file.declared):
		case file.lastRun != "":
			files, culprits = append(files, name), append(culprits, trial.TestID{File: name, Key: file.lastRun})
		case t.Done || !slices.Contains(asked, t.latest) || name == t.latest:
			file.broken = t.Explanation()
		default:
			files = append(files, name)
		}
	}
	return files, culprits
}

// Result joins what the shims saw with the hits that guards reported to the run folder.
func (all Transcripts) Result(files []string, labelled map[string]trial.Hits) trial.Result {
	result := trial.Result{Shared: map[string]trial.Hits{}, Broken: map[string]string{}}
	for _, name := range files {
		shared := trial.Hits{}
		shared.Merge(labelled[""])
		for _, seen := range all {
			result.TimedOut, result.Reused = result.TimedOut || seen.Expired, result.Reused || seen.Reused
			if file := seen.files[name]; file != nil {
				shared.Merge(seen.shared)
				shared.Merge(file.shared)
				if file.broken != "" && result.Broken[name] == "" {
					result.Broken[name] = file.broken
				}
			}
		}
		if result.Tests = append(result.Tests, all.tests(name, labelled)...); len(shared) > 0 {
			result.Shared[name] = shared
		}
	}
	return result
}

// tests lists those of a file that ended, in the order run, and then the rest. A test's first outcome stands.
func (all Transcripts) tests(name string, labelled map[string]trial.Hits) []trial.TestResult {
	var declared, ended []*Event
	for _, seen := range all {
		if file := seen.files[name]; file != nil {
			declared, ended = append(declared, file.declared...), append(ended, file.ended...)
		}
	}
	waiting := map[string]*Event{}
	for _, test := range declared {
		waiting[test.Key] = test
	}
	var tests []trial.TestResult
	for _, end := range slices.Concat(ended, declared) {
		test := waiting[end.Key]
		if test == nil {
			continue
		}
		delete(waiting, end.Key)
		id, outcome := trial.TestID{File: name, Key: test.Key}, end.outcome(labelled)
		outcome.Hits.Merge(labelled[id.String()])
		tests = append(tests, trial.TestResult{
			ID: id, Name: cmp.Or(test.Name, strings.Join(append(slices.Clip(test.Suite), test.Title), " > ")),
			Title: test.Title, Suite: test.Suite, Line: test.Line, DeclaredIn: test.DeclaredIn, Outcome: outcome,
		})
	}
	return tests
}

// Progress returns the outcomes of a file's tests so far, and the keys of those that no process came to.
func (all Transcripts) Progress(file string) (outcomes []trial.Outcome, unreached []string) {
	for _, test := range all.tests(file, nil) {
		if test.Status == trial.Unfinished && test.Message == "" {
			unreached = append(unreached, test.ID.Key)
		} else {
			outcomes = append(outcomes, test.Outcome)
		}
	}
	return outcomes, unreached
}

// Reds counts the tests that ran and failed. A runner compares that between two ways to run the same files.
func Reds(tests []trial.TestResult) (count int) {
	for _, test := range tests {
		if test.Status.Red() {
			count++
		}
	}
	return count
}

// FailedFiles lists, sorted, those that did not load or have a wanted test that neither passed nor was skipped.
func FailedFiles(run trial.Run, result trial.Result) []string {
	files := slices.Collect(maps.Keys(result.Broken))
	for _, test := range result.Tests {
		if test.Status != trial.Passed && test.Status != trial.Skipped && !slices.Contains(run.Skip, test.ID) {
			files = append(files, test.ID.File)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}
