// Package jvm runs the tests of Maven and Gradle projects. The build tool compiles once and says how it would run
// the tests; a driver then runs them in JVMs that stay warm.
package jvm

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"gutcheck/internal/trial"
)

// session is a trial.Session.
type session struct {
	workspace trial.Workspace
	files     map[string]testFile
	// cold is set once tests were seen to need the class path's own loader. Each run then gets a new JVM.
	cold atomic.Bool

	mutex sync.Mutex
	idle  []*worker
}

// testFile is a source file whose classes a suite runs.
type testFile struct {
	suite   *suite
	classes []string
	// fileOf maps each of the suite's classes to its file.
	fileOf map[string]string
}

func newSession(workspace trial.Workspace, suites []*suite) (*session, error) {
	s := &session{workspace: workspace, files: map[string]testFile{}}
	sources := newSources(workspace.Tree, workspace.Root)
	var unsupported error
	for _, described := range suites {
		if described.Framework != platform && described.Framework != junit4 {
			unsupported = fmt.Errorf("the tests of %s use neither JUnit 4 nor the JUnit Platform: name the command that runs them with --test-command", described.Name)
			continue
		}
		fileOf := sources.ofSuite(described)
		for _, class := range slices.Sorted(maps.Keys(fileOf)) {
			file, taken := s.files[fileOf[class]]
			if described.selects(class) && (!taken || file.suite == described) {
				s.files[fileOf[class]] = testFile{described, append(file.classes, class), fileOf}
			}
		}
	}
	if len(s.files) == 0 && unsupported != nil {
		return nil, unsupported
	}
	return s, nil
}

func (s *session) TestFiles(context.Context) ([]string, error) {
	return slices.Sorted(maps.Keys(s.files)), nil
}

func (s *session) Run(ctx context.Context, run trial.Run) (trial.Result, error) {
	fresh := run.Fresh || s.cold.Load()
	result, err := s.run(ctx, run, fresh)
	if err != nil || fresh || run.Mutant.Guard != 0 || faults(result) == 0 {
		return result, err
	}
	// A library that looks for the project's classes in its own loader fails only in a warm JVM.
	plain, err := s.run(ctx, run, true)
	if faults(plain) < faults(result) {
		s.cold.Store(true)
	}
	return plain, err
}

func faults(result trial.Result) int {
	count := len(result.Broken)
	for _, test := range result.Tests {
		if test.Status.Red() {
			count++
		}
	}
	return count
}

func (s *session) run(ctx context.Context, run trial.Run, fresh bool) (trial.Result, error) {
	result := trial.Result{Shared: map[string]trial.Hits{}, Broken: map[string]string{}}
	var suites []*suite
	files := map[*suite][]string{}
	for _, name := range run.Files {
		if file, ok := s.files[name]; ok {
			if files[file.suite] == nil {
				suites = append(suites, file.suite)
			}
			files[file.suite] = append(files[file.suite], name)
		}
	}
	pass := &pass{session: s, run: run, fresh: fresh, left: run.Limit, result: &result}
	for _, described := range suites {
		if err := pass.runSuite(ctx, described, files[described]); err != nil {
			return result, err
		}
	}
	return result, nil
}

// acquire returns a worker that nothing else uses.
func (s *session) acquire(ctx context.Context, described *suite, fresh bool) (*worker, error) {
	s.mutex.Lock()
	if i := slices.IndexFunc(s.idle, func(w *worker) bool { return w.suite == described }); i >= 0 && !fresh {
		defer s.mutex.Unlock()
		found := s.idle[i]
		s.idle = slices.Delete(s.idle, i, i+1)
		return found, nil
	}
	s.mutex.Unlock()
	return startWorker(ctx, s.workspace, described)
}

// release keeps a worker warm. A build may have a hundred modules, so the one idle for longest may have to go.
func (s *session) release(w *worker) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.idle = append(s.idle, w); len(s.idle) > max(s.workspace.Jobs, 3) {
		s.idle[0].stop()
		s.idle = s.idle[1:]
	}
}

func (s *session) Close() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, w := range s.idle {
		w.stop()
	}
	s.idle = nil
}
