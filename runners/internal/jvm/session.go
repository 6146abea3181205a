// Package jvm runs the tests of Maven and Gradle projects. The build tool compiles once and says how it would run
// the tests; a driver then runs them in JVMs that stay warm.
package jvm

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	"gutcheck/internal/trial"
	"gutcheck/runners/internal/host"
)

// session is a trial.Session.
type session struct {
	workspace trial.Workspace
	files     map[string]testFile
	// cold is set once tests were seen to need the class path's own loader. Each run then gets a new JVM.
	cold atomic.Bool
	idle host.Pool[*worker]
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
	s.idle.Size = max(workspace.Jobs, 3) // a build may have a hundred modules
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
	run.Fresh = run.Fresh || s.cold.Load()
	result, err := s.run(ctx, run)
	if err != nil || run.Fresh || run.Mutant.Guard != 0 || faults(result) == 0 {
		return result, err
	}
	// A library that looks for the project's classes in its own loader fails only in a warm JVM.
	run.Fresh = true
	plain, err := s.run(ctx, run)
	if faults(plain) < faults(result) {
		s.cold.Store(true)
	}
	return plain, err
}

func faults(result trial.Result) int { return len(result.Broken) + host.Reds(result.Tests) }

func (s *session) Abilities() trial.Abilities { return trial.Abilities{Rerun: s.Rerun} }

func (s *session) Close() { s.idle.Close() }
