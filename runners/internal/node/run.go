package node

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"gutcheck/internal/trial"
)

// maxResumes is how often a file is started again without a test that ended its process.
const maxResumes = 3

// Run implements trial.Session.
func (s *session) Run(ctx context.Context, run trial.Run) (trial.Result, error) {
	folder, err := trial.OpenFolder(s.suites[0].workspace.State, run)
	if err != nil {
		return trial.Result{}, err
	}
	defer folder.Close()
	var transcripts []*transcript
	err = s.share(ctx, run.Files, func(each *suite, files []string) error {
		seen, err := each.run(ctx, run, files, folder.Path)
		transcripts = append(transcripts, seen...)
		return err
	})
	if err != nil {
		return trial.Result{}, err
	}
	result := summarize(run.Files, transcripts, folder.Hits())
	for file := range result.Broken {
		result.Broken[file] += s.buildComplaint
	}
	return result, nil
}

func (s *suite) run(ctx context.Context, run trial.Run, files []string, folder string) ([]*transcript, error) {
	work := job{Folder: folder, Workers: 1, Mutant: run.Mutant, Fresh: run.Fresh}
	if run.Alone && !s.runsFilesInTurn() {
		work.Workers = max(1, s.workspace.Jobs)
	}
	var deadline time.Time
	if run.Limit > 0 {
		deadline = time.Now().Add(run.Limit)
	}
	batches := s.batches(files)
	seen := make([][]*transcript, len(batches))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(work.Workers)
	for i, batch := range batches {
		group.Go(func() (err error) {
			seen[i], err = s.runBatch(ctx, work, batch, deadline)
			return err
		})
	}
	err := group.Wait()
	return slices.Concat(seen...), err
}

// runBatch starts the runner again for what a dying process left undone.
func (s *suite) runBatch(ctx context.Context, work job, files []string, deadline time.Time) ([]*transcript, error) {
	var transcripts []*transcript
	resumes := map[string]int{}
	for work.Files = files; len(work.Files) > 0; {
		if !deadline.IsZero() {
			if work.limit = time.Until(deadline); work.limit <= 0 {
				return append(transcripts, &transcript{expired: true}), nil
			}
		}
		seen, err := s.perform(ctx, work)
		if err != nil {
			return nil, err
		}
		seen.settle()
		if !deadline.IsZero() {
			deadline = seen.firstSeen.Add(work.limit)
		}
		if transcripts = append(transcripts, seen); seen.expired {
			break
		}
		if len(seen.files) == 0 && !seen.done && work.Mutant.Guard == 0 {
			return nil, s.failure(seen)
		}
		var culprits []trial.TestID
		work.Files, culprits = seen.undone()
		for _, culprit := range culprits {
			work.Skip = append(slices.Clip(work.Skip), culprit.String())
			resumes[culprit.File]++
		}
		work.Files = slices.DeleteFunc(work.Files, func(file string) bool { return resumes[file] > maxResumes })
	}
	return transcripts, nil
}

// undone returns the files that another process should take up, and the tests to leave out of them.
// It marks as broken the files that cannot be taken up.
func (t *transcript) undone() (files []string, culprits []trial.TestID) {
	for _, name := range t.work.Files {
		file := t.files[name]
		switch {
		case file == nil && (t.done || t.latest == ""):
			t.files[name] = &fileRecord{broken: t.explanation()}
		case file == nil:
			files = append(files, name)
		case file.finished || file.broken != "":
		case file.lastRun != "" && len(file.ended) >= len(file.declared):
		case file.lastRun != "":
			files, culprits = append(files, name), append(culprits, trial.TestID{File: name, Key: file.lastRun})
		case t.done || name == t.latest:
			file.broken = t.explanation()
		default:
			files = append(files, name)
		}
	}
	return files, culprits
}

// summarize joins what the shims saw with what child processes reported. A test's first outcome stands.
func summarize(files []string, transcripts []*transcript, children map[string]trial.Hits) trial.Result {
	result := trial.Result{Shared: map[string]trial.Hits{}, Broken: map[string]string{}}
	for _, name := range files {
		shared := trial.Hits{}
		shared.Merge(children[""])
		var whole fileRecord
		for _, seen := range transcripts {
			result.TimedOut = result.TimedOut || seen.expired
			if file := seen.files[name]; file != nil {
				shared.Merge(seen.shared)
				shared.Merge(file.shared)
				whole.declared, whole.ended = append(whole.declared, file.declared...), append(whole.ended, file.ended...)
				whole.broken = cmp.Or(whole.broken, file.broken)
			}
		}
		result.Tests = append(result.Tests, whole.tests(children)...)
		if len(shared) > 0 {
			result.Shared[name] = shared
		}
		if whole.broken != "" {
			result.Broken[name] = whole.broken
		}
	}
	return result
}

// tests lists those that ended in the order run, then the rest.
func (f *fileRecord) tests(children map[string]trial.Hits) []trial.TestResult {
	waiting := map[string]event{}
	for _, test := range f.declared {
		waiting[test.Key] = test
	}
	var tests []trial.TestResult
	for _, end := range slices.Concat(f.ended, f.declared) {
		test, isFirst := waiting[end.Key]
		if !isFirst {
			continue
		}
		delete(waiting, end.Key)
		id := trial.TestID{File: test.File, Key: test.Key}
		outcome := end.outcome()
		outcome.Hits.Merge(children[id.String()])
		tests = append(tests, trial.TestResult{
			ID:   id,
			Name: strings.Join(append(slices.Clip(test.Suite), test.Title), " > "), Title: test.Title, Suite: test.Suite,
			Line: test.Line, DeclaredIn: test.DeclaredIn, Outcome: outcome,
		})
	}
	return tests
}
