package gotest

import (
	"context"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"gutcheck/internal/trial"
	"gutcheck/runners/internal/gotest/harness"
	"gutcheck/runners/internal/host"
)

// replayBudget bounds the tests that are run again after a crash, for the sake of later ones that need their state.
const replayBudget = 250 * time.Millisecond

// fileRun is the tests of one file in one Run.
type fileRun struct {
	file     string
	pkg      *testPackage
	limit    func() time.Duration // what is left of the run's
	results  []trial.TestResult
	broken   string
	timedOut bool
	// afterEarlier is set when the results come from a run after the tests of the package's earlier files.
	afterEarlier bool
}

// sharedLabel names the hits of the file's process that belong to none of its tests.
func (f *fileRun) sharedLabel() string { return trial.TestID{File: f.file}.String() }

// earlierLabel names the hits of the earlier files' tests, which count only if the file needs those tests.
func (f *fileRun) earlierLabel() string { return trial.TestID{File: f.file, Key: "(earlier)"}.String() }

// Run gives each file a process of its own. A cache that one file fills then never hides a function from the next,
// so what a test reaches does not depend on which files were run with it.
func (s *session) Run(ctx context.Context, run trial.Run) (trial.Result, error) {
	asked := time.Now()
	packages, err := s.open(ctx, run.Files)
	if err != nil {
		return trial.Result{}, err
	}
	folder, err := trial.OpenFolder(s.workspace.State, run)
	if err != nil {
		return trial.Result{}, err
	}
	defer folder.Close()
	started := time.Now()
	limit := func() time.Duration { return host.Left(run.Limit, time.Since(started)) }
	var files []*fileRun
	for _, name := range run.Files {
		pkg := packages[path.Dir(name)]
		files = append(files, &fileRun{file: name, pkg: pkg, broken: pkg.broken, limit: limit})
	}
	// As under "go test", packages run side by side and the files of one package never do.
	var group errgroup.Group
	group.SetLimit(max(1, s.workspace.Jobs))
	for _, dir := range slices.Sorted(maps.Keys(packages)) {
		group.Go(func() error {
			for _, file := range files {
				if file.pkg == packages[dir] && file.broken == "" {
					if err := s.runFile(ctx, folder, file, run.Mutant.Guard == 0); err != nil {
						return err
					}
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return trial.Result{}, err
	}
	result := collect(files, folder.Hits())
	result.Preparing = started.Sub(asked)
	return result, nil
}

func collect(files []*fileRun, hits map[string]trial.Hits) trial.Result {
	result := trial.Result{Shared: map[string]trial.Hits{}, Broken: map[string]string{}}
	for _, file := range files {
		result.TimedOut = result.TimedOut || file.timedOut
		shared := trial.Hits{}
		shared.Merge(hits[file.sharedLabel()])
		shared.Merge(hits[""])
		if file.afterEarlier {
			shared.Merge(hits[file.earlierLabel()])
		}
		if len(shared) > 0 {
			result.Shared[file.file] = shared
		}
		if file.broken != "" {
			result.Broken[file.file] = file.broken
			continue
		}
		for _, test := range file.results {
			test.Hits = unqualified(hits[test.ID.String()], file.pkg.nameIn(file.file))
			result.Tests = append(result.Tests, test)
		}
	}
	return result
}

var quotedOrQualifier = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\w+\.`)

// unqualified writes the calls that a test made as code of the test's own package would: Item, not cart.Item.
func unqualified(hits trial.Hits, own string) trial.Hits {
	strip := func(text string) string {
		return quotedOrQualifier.ReplaceAllStringFunc(text, func(match string) string {
			if match == own+"." {
				return ""
			}
			return match
		})
	}
	for _, hit := range hits {
		for i, call := range hit.Calls {
			hit.Calls[i] = trial.Call{Args: strip(call.Args), Result: strip(call.Result)}
		}
	}
	return hits
}

// runFile runs a file by itself, unless its tests pass only after those of the package's other files.
func (s *session) runFile(ctx context.Context, folder *trial.Folder, file *fileRun, control bool) error {
	own := slices.DeleteFunc(slices.Clone(file.pkg.tests), func(t test) bool { return t.id.File != file.file })
	if len(own) == 0 {
		return nil
	}
	withEarlier := file.pkg.tests[:slices.Index(file.pkg.tests, own[len(own)-1])+1]
	if file.afterEarlier = file.pkg.ordered.Load(); file.afterEarlier {
		return s.runTests(ctx, folder, file, withEarlier)
	}
	if err := s.runTests(ctx, folder, file, own); err != nil || !control || host.Reds(file.results) == 0 || len(own) == len(withEarlier) {
		return err
	}
	retry := fileRun{file: file.file, pkg: file.pkg, limit: file.limit, afterEarlier: true}
	if err := s.runTests(ctx, folder, &retry, withEarlier); err != nil {
		return err
	}
	if !retry.timedOut && retry.broken == "" && host.Reds(retry.results) < host.Reds(file.results) {
		file.pkg.ordered.Store(true)
		*file = retry
	}
	return nil
}

// runTests runs tests in order, in a new process after each that ends its own. It keeps the results of the file's.
func (s *session) runTests(ctx context.Context, folder *trial.Folder, file *fileRun, tests []test) error {
	work := host.Job{Files: []string{file.file}, Folder: folder.Path, Limit: file.limit()}
	all, err := host.Run(work, len(tests), func(work host.Job, earlier host.Transcripts) (*host.Transcript, error) {
		outcomes, _ := earlier.Progress(file.file)
		steps := replay(tests, outcomes)
		for i := len(outcomes); i < len(tests); i++ {
			step := harness.Step{Name: tests[i].id.Key, Label: tests[i].id.String(), File: file.file, Key: strconv.Itoa(i)}
			if tests[i].id.File != file.file {
				step.Label = file.earlierLabel()
			}
			steps = append(steps, step)
		}
		return s.launch(ctx, file.pkg, file.sharedLabel(), job{work, steps})
	})
	if err != nil {
		return err
	}
	outcomes, _ := all.Progress(file.file)
	last := all[len(all)-1]
	if file.timedOut = last.Expired; len(outcomes) == 0 && last.Exit.Code != 0 && !last.Expired {
		file.broken = fmt.Sprintf("%s\nthe test binary ended with status %d before any test ran", s.lastWords(last), last.Exit.Code)
	}
	for i, test := range tests {
		if test.id.File == file.file {
			result := trial.TestResult{ID: test.id, Name: test.id.Key, Title: test.id.Key, Line: test.line}
			if i < len(outcomes) {
				result.Outcome = outcomes[i]
			}
			file.results = append(file.results, result)
		}
	}
	return nil
}

// replay returns the steps that bring a new process to the state of the one that died, if that is cheap.
func replay(tests []test, outcomes []trial.Outcome) []harness.Step {
	var steps []harness.Step
	var cost time.Duration
	for i, outcome := range outcomes {
		if outcome.Status == trial.Passed || outcome.Status == trial.Failed {
			steps = append(steps, harness.Step{Name: tests[i].id.Key, Label: "replayed"})
			if cost += outcome.Duration; cost > replayBudget {
				return nil
			}
		}
	}
	return steps
}
