package pytest

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"

	"gutcheck/internal/proc"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
	"gutcheck/runners/internal/host"
)

// session runs one project's tests through servers, one for each job in progress.
type session struct {
	workspace trial.Workspace
	dir       string
	command   proc.Command
	idle      host.Pool[*host.Process]

	// cold is set once a server has found that it cannot stay warm.
	cold atomic.Bool
	// joint is set once tests were seen to need the state that other files leave.
	joint atomic.Bool
	// apart is set once a test was seen to pass and then fail in one process.
	apart atomic.Bool
}

// Start opens the project at dir.
func (Runner) Start(ctx context.Context, workspace trial.Workspace, dir string) (trial.Session, error) {
	python, err := findInterpreter(ctx, workspace.Tree, dir)
	if err != nil {
		return nil, err
	}
	command, err := serverCommand(workspace, dir, python)
	if err != nil {
		return nil, err
	}
	return &session{workspace: workspace, dir: dir, command: command, idle: host.Pool[*host.Process]{Size: workspace.Jobs}}, nil
}

// TestFiles lists what pytest would collect, without importing any test.
func (s *session) TestFiles(ctx context.Context) ([]string, error) {
	seen, noted, err := s.do(ctx, job{Job: host.Job{List: true}, Nested: nestedProjects(s.workspace.Tree, s.dir)})
	if err != nil {
		return nil, err
	}
	if !noted.collected {
		return nil, &trial.BuildError{Output: noted.whyBroken(s.dir, seen)}
	}
	// A folder whose conftest.py does not load hides its tests. They are listed, so that a run reports them broken.
	files := seen.Listed
	for _, file := range s.workspace.Tree.Under(s.dir) {
		if len(noted.broken) > 0 && isTestFile(file) && noted.whyBroken(file, seen) != "" {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

// Run runs whole test files, each in a process of its own unless that makes tests fail.
func (s *session) Run(ctx context.Context, run trial.Run) (trial.Result, error) {
	joint := s.joint.Load()
	result, err := s.run(ctx, run, joint)
	if err != nil || joint || run.Mutant.Guard != 0 || laterFailures(result) == 0 {
		return result, err
	}
	together, err := s.run(ctx, run, true)
	if err != nil || together.TimedOut || laterFailures(together) >= laterFailures(result) {
		return result, err
	}
	s.joint.Store(true)
	return together, nil
}

// laterFailures counts the red tests after the first file.
func laterFailures(result trial.Result) int {
	later := slices.IndexFunc(result.Tests, func(test trial.TestResult) bool { return test.ID.File != result.Tests[0].ID.File })
	if later < 0 {
		return 0
	}
	return host.Reds(result.Tests[later:])
}

func (s *session) run(ctx context.Context, run trial.Run, joint bool) (trial.Result, error) {
	folder, err := trial.OpenFolder(s.workspace.State, run)
	if err != nil {
		return trial.Result{}, err
	}
	defer folder.Close()
	request := job{Job: host.Job{Files: run.Files, Folder: folder.Path, Limit: run.Limit, Last: run.Fresh}, Joint: joint}
	if run.Mutant.Guard == 0 {
		request.Guarded = slices.DeleteFunc(slices.Clone(s.workspace.Guarded), func(file string) bool {
			return !strings.HasSuffix(file, ".py") || !source.Within(file, s.dir)
		})
	}
	seen, noted, err := s.do(ctx, request)
	if failure, ok := errors.AsType[*startError](err); ok && run.Mutant.Guard != 0 {
		seen, err = &host.Transcript{Output: failure.output}, nil // a plugin of the project ran the gutted function
	}
	if err != nil {
		return trial.Result{}, err
	}
	empty := slices.DeleteFunc(slices.Clone(run.Files), func(file string) bool { return slices.Contains(noted.order, file) })
	result := host.Transcripts{seen}.Result(slices.Concat(noted.order, empty), folder.Hits())
	result.TimedOut = result.TimedOut || noted.endless
	for _, file := range run.Files {
		if reason := noted.whyBroken(file, seen); reason != "" {
			result.Broken[file] = reason
		}
	}
	return result, noted.strayError()
}

// Close ends every server.
func (s *session) Close() { s.idle.Close() }
