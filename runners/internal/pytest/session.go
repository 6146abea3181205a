package pytest

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"gutcheck/internal/proc"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
)

// session runs one project's tests through servers, one for each job in progress.
type session struct {
	workspace trial.Workspace
	dir       string
	command   proc.Command
	// lifetime outlasts the calls, as warm servers do.
	lifetime context.Context
	end      context.CancelFunc

	// cold is set once a server has found that it cannot stay warm.
	cold atomic.Bool
	// joint is set once tests were seen to need the state that other files leave.
	joint atomic.Bool
	// apart is set once a test was seen to pass and then fail in one process.
	apart atomic.Bool

	mutex sync.Mutex
	idle  []*server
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
	s := &session{workspace: workspace, dir: dir, command: command}
	s.lifetime, s.end = context.WithCancel(context.WithoutCancel(ctx))
	return s, nil
}

// TestFiles lists what pytest would collect, without importing any test.
func (s *session) TestFiles(ctx context.Context) ([]string, error) {
	said, err := s.do(ctx, job{Mode: "list", Nested: nestedProjects(s.workspace.Tree, s.dir)}, false, limits{})
	if err != nil {
		return nil, err
	}
	if !said.collected {
		return nil, &trial.BuildError{Output: said.whyBroken(s.dir)}
	}
	// A folder whose conftest.py does not load hides its tests. They are listed, so that a run reports them broken.
	files := said.files
	for _, file := range s.workspace.Tree.Under(s.dir) {
		if len(said.broken) > 0 && isTestFile(file) && said.whyBroken(file) != "" {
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
	count := 0
	for _, test := range result.Tests {
		if test.Status.Red() && test.ID.File != result.Tests[0].ID.File {
			count++
		}
	}
	return count
}

func (s *session) run(ctx context.Context, run trial.Run, joint bool) (trial.Result, error) {
	folder, err := trial.OpenFolder(s.workspace.State, run)
	if err != nil {
		return trial.Result{}, err
	}
	defer folder.Close()
	request := job{Mode: "run", Files: run.Files, Folder: folder.Path, Joint: joint}
	if run.Mutant.Guard == 0 {
		request.Guarded = slices.DeleteFunc(slices.Clone(s.workspace.Guarded), func(file string) bool {
			return !strings.HasSuffix(file, ".py") || !source.Within(file, s.dir)
		})
	}
	said, err := s.do(ctx, request, run.Fresh, limits{whole: run.Limit})
	if failure, ok := errors.AsType[*startError](err); ok && run.Mutant.Guard != 0 {
		said, err = &transcript{output: failure.output}, nil // a plugin of the project ran the gutted function
	}
	if err != nil {
		return trial.Result{}, err
	}
	return resultOf(said, run.Files, folder.Hits()), said.strayError()
}

func resultOf(said *transcript, files []string, hits map[string]trial.Hits) trial.Result {
	result := trial.Result{Shared: map[string]trial.Hits{}, Broken: map[string]string{}, TimedOut: said.timedOut}
	for _, file := range files {
		if len(hits[""]) > 0 {
			result.Shared[file] = trial.Hits{}
			result.Shared[file].Merge(hits[""])
		}
		if reason := said.whyBroken(file); reason != "" {
			result.Broken[file] = reason
		}
	}
	for _, test := range said.tests {
		label := test.String()
		outcome := said.outcomes[label]
		outcome.Hits = trial.Hits{}
		for _, credited := range slices.Concat(said.fixtures[label], []string{label}) {
			outcome.Hits.Merge(hits[credited])
		}
		result.Tests = append(result.Tests, trial.TestResult{
			ID: test.TestID, Name: test.Name, Title: test.Title, Suite: test.Suite, Line: test.Line,
			DeclaredIn: test.DeclaredIn, Outcome: outcome,
		})
	}
	return result
}

// do has a server carry out a job.
func (s *session) do(ctx context.Context, request job, fresh bool, limit limits) (*transcript, error) {
	server, err := s.take(ctx, request, fresh)
	if err != nil {
		return nil, err
	}
	said, err := server.do(ctx, request, limit)
	if server.warm {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.idle = append(s.idle, server)
	}
	return said, err
}

// take returns a server that is ready for the job.
func (s *session) take(ctx context.Context, request job, fresh bool) (*server, error) {
	launcher := s.workspace.Launcher
	if fresh || s.cold.Load() {
		return startServer(ctx, launcher, s.command, trial.RunEnv+"="+request.Folder, trial.TestEnv)
	}
	if server := s.takeIdle(); server != nil {
		return server, nil
	}
	defer context.AfterFunc(ctx, s.end)()
	// The state folder is no run folder, so guards that load with a plugin find no mutant there.
	server, err := startServer(s.lifetime, launcher, s.command, "GUTCHECK_WARM=1", trial.RunEnv+"="+s.workspace.State, trial.TestEnv)
	if err != nil || server.warm {
		return server, err
	}
	s.cold.Store(true)
	if request.Mode == "list" {
		return server, nil
	}
	server.stop()
	return s.take(ctx, request, true)
}

func (s *session) takeIdle() *server {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.idle) == 0 {
		return nil
	}
	server := s.idle[0]
	s.idle = s.idle[1:]
	return server
}

// Close ends every server.
func (s *session) Close() {
	for server := s.takeIdle(); server != nil; server = s.takeIdle() {
		server.stop()
	}
	s.end()
}
