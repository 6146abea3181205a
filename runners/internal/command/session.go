package command

import (
	"context"
	"fmt"
	"strings"

	"gutcheck/internal/proc"
	"gutcheck/internal/trial"
)

// wholeCommand is the one test file of a session, since a command cannot be told which files to run.
const wholeCommand = "(test command)"

// The shell's own exit codes start here: not executable, not found, and ended by a signal.
const (
	cannotExecute = 126
	notFound      = 127
)

type session struct {
	Runner
	trial.Workspace
	dir string
	env []string
	// turn lets one run go at a time: a command may use fixed ports, build folders and report files.
	turn chan struct{}
	// hasWorked is set once the command has run tests with no mutant.
	hasWorked bool
}

func (*session) Abilities() trial.Abilities { return trial.Abilities{RunsEverything: true} }

func (*session) TestFiles(context.Context) ([]string, error) { return []string{wholeCommand}, nil }

func (*session) Close() {}

func (s *session) Run(ctx context.Context, run trial.Run) (trial.Result, error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return trial.Result{}, context.Cause(ctx)
	}
	run.Alone = true
	folder, err := trial.OpenFolder(s.State, run)
	if err != nil {
		return trial.Result{}, err
	}
	defer folder.Close()
	stale := s.clearReports()
	exit, err := s.shell(ctx, s.Test, proc.Test, run.Limit, folder.Env())
	if err != nil {
		return trial.Result{}, err
	}
	hits := trial.Hits{}
	for _, some := range folder.Hits() {
		hits.Merge(some)
	}
	result, isSilent := s.asOneTest(exit, hits), exit.Code != 0 && len(hits) == 0
	if s.JUnitXML != "" {
		result = s.fromReports(exit, hits, stale)
		isSilent = len(result.Tests) == 0
	}
	if run.Mutant.Guard == 0 && !s.hasWorked && !exit.TimedOut {
		if s.hasWorked = !isSilent; isSilent {
			return trial.Result{}, s.whySilent(exit, hits)
		}
	}
	return result, nil
}

// whySilent explains a first run that says nothing about any function.
func (s *session) whySilent(exit proc.Exit, hits trial.Hits) error {
	switch {
	case exit.Code == notFound || exit.Code == cannotExecute:
		return fmt.Errorf("the test command does not start: check that it runs by itself in %s\n%s", s.dir, strings.TrimSpace(exit.Output))
	case exit.Code == 0 || len(hits) > 0:
		return fmt.Errorf("the test command wrote no JUnit XML test cases to %s: make it write there, or correct --junit-xml", s.JUnitXML)
	}
	return s.buildError("The test command fails with no mutant, before it reaches any changed function.", exit)
}

// asOneTest reports the whole command as a test that is written nowhere, and so cannot be accused.
func (s *session) asOneTest(exit proc.Exit, hits trial.Hits) trial.Result {
	test := trial.TestResult{ID: trial.TestID{File: wholeCommand, Key: s.Test}, Name: s.Test}
	test.Duration, test.Hits = exit.Duration, hits
	switch {
	case exit.TimedOut:
		test.Status = trial.TimedOut
	case exit.Code == 0:
		test.Status = trial.Passed
	case !wasKilled(exit):
		test.Status, test.Message = trial.Failed, lastLines(exit.Output)
	}
	return trial.Result{Tests: []trial.TestResult{test}, TimedOut: exit.TimedOut}
}

func wasKilled(exit proc.Exit) bool {
	return exit.TimedOut || exit.OutOfMemory || exit.Code < 0 || exit.Code >= cannotExecute
}

// lastLines keeps the end of an output, where runners sum up their failures.
func lastLines(output string) string {
	const kept = 40
	lines := strings.Split(strings.TrimSpace(output), "\n")
	return strings.Join(lines[max(0, len(lines)-kept):], "\n")
}
