// Package command runs a project's tests through a shell command of the user's choice.
package command

import (
	"context"
	"path/filepath"

	"gutcheck/internal/proc"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
)

// wholeCommand is the one test file of a session, since a command cannot be told which files to run.
const wholeCommand = "(test command)"

// Runner runs Test for every trial. Check and JUnitXML may be empty.
type Runner struct{ Test, Check, JUnitXML string }

// Name implements trial.Runner.
func (Runner) Name() string { return "command" }

// Languages is nil, for all of them.
func (Runner) Languages() []string { return nil }

// Detect claims the whole repository.
func (Runner) Detect(*source.Tree, bool) []string { return []string{"."} }

// Locate implements trial.Runner.
func (Runner) Locate(context.Context, *source.Tree, string) (trial.Installation, error) {
	return trial.Installation{}, nil
}

// Start runs the check command, once: mutants are switched at run time.
func (r Runner) Start(ctx context.Context, workspace trial.Workspace, dir string) (trial.Session, error) {
	s := &session{Runner: r, workspace: workspace, dir: filepath.Join(workspace.Root, filepath.FromSlash(dir))}
	if r.Check == "" {
		return s, nil
	}
	exit, err := workspace.Launcher.Run(ctx, proc.Command{Args: []string{"sh", "-c", r.Check}, Dir: s.dir})
	if err == nil && exit.Code != 0 {
		err = &trial.BuildError{Output: exit.Output}
	}
	return s, err
}

type session struct {
	Runner
	workspace trial.Workspace
	dir       string
}

// RunsEverything tells the probe that Run ignores its list of files.
func (*session) RunsEverything() {}

func (*session) TestFiles(context.Context) ([]string, error) { return []string{wholeCommand}, nil }

func (s *session) Run(ctx context.Context, run trial.Run) (trial.Result, error) {
	folder, err := trial.OpenFolder(s.workspace.State, run)
	if err != nil {
		return trial.Result{}, err
	}
	defer folder.Close()
	exit, err := s.workspace.Launcher.Run(ctx, proc.Command{
		Args: []string{"sh", "-c", s.Test}, Dir: s.dir, Env: []string{folder.Env()}, Limit: run.Limit,
	})
	test := trial.TestResult{ID: trial.TestID{File: wholeCommand, Key: s.Test}, Name: s.Test}
	test.Duration, test.Hits = exit.Duration, trial.Hits{}
	for _, hits := range folder.Hits() {
		test.Hits.Merge(hits)
	}
	switch {
	case exit.TimedOut:
		test.Status = trial.TimedOut
	case exit.Code == 0:
		test.Status = trial.Passed
	case exit.Code > 0 && exit.Code < 126:
		test.Status, test.Message = trial.Failed, exit.Output
	}
	return trial.Result{Tests: []trial.TestResult{test}, TimedOut: exit.TimedOut}, err
}

func (*session) Close() {}
