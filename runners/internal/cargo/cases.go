package cargo

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gutcheck/internal/proc"
	"gutcheck/internal/trial"
)

// testCase is one test, and how to run it alone.
type testCase struct {
	trial.TestResult
	program *program
	// filter is its name in a program that has Rust's test harness. Otherwise the whole program is the test.
	filter string
	// isSkipped is set for a test that cargo test does not run, and wantsPanic for a lone doctest that must fail.
	isSkipped, wantsPanic bool
}

// program is an executable that holds tests.
type program struct {
	path, dir string
	env       []string
}

func (p *program) command(env []string, args ...string) proc.Command {
	return proc.Command{Args: append([]string{p.path}, args...), Dir: p.dir, Env: slices.Concat(p.env, env)}
}

// listed is one test in the harness's list.
type listed struct {
	Type, Name string
	Ignore     bool
	SourcePath string `json:"source_path"`
	StartLine  int    `json:"start_line"`
}

// list asks a program for its tests. Only the unstable JSON format says where each one is written.
func (p *project) list(ctx context.Context, tests *program) ([]listed, error) {
	var printed bytes.Buffer
	command := tests.command([]string{"RUSTC_BOOTSTRAP=1"}, "--list", "--format=json", "-Zunstable-options")
	command.Stdout = &printed
	exit, err := p.Launcher.Run(ctx, command)
	if err == nil && exit.Code != 0 {
		err = fmt.Errorf("list the tests of %s (this needs Rust 1.70 or later):\n%s", tests.path, exit.Output)
	}
	var found []listed
	for line := range bytes.Lines(printed.Bytes()) {
		var test listed
		if json.Unmarshal(line, &test) == nil && (test.Type == "test" || test.Type == "benchmark") {
			found = append(found, test)
		}
	}
	return found, err
}

// casesOf returns the tests of a target.
func (p *project) casesOf(ctx context.Context, t *target, built *products) ([]*testCase, error) {
	if built.programs[t] == "" {
		return nil, nil
	}
	tests := &program{path: built.programs[t], dir: t.member.folder(), env: p.testEnv(t.member, built)}
	key := t.kind() + " " + t.Name
	if p.hasOwnMain(t) {
		whole := trial.TestResult{ID: trial.TestID{File: p.home(t, ""), Key: key}, Name: t.Name}
		return []*testCase{{TestResult: whole, program: tests}}, nil
	}
	found, err := p.list(ctx, tests)
	var cases []*testCase
	for _, test := range found {
		names, written := strings.Split(test.Name, "::"), p.relative(test.SourcePath)
		next := &testCase{program: tests, filter: test.Name, isSkipped: test.Ignore}
		next.ID = trial.TestID{File: p.home(t, written), Key: key + " " + test.Name}
		next.Name, next.Title, next.Suite = test.Name, names[len(names)-1], names[:len(names)-1]
		if p.Tree.Has(written) {
			next.Line = test.StartLine
			if written != next.ID.File {
				next.DeclaredIn = written
			}
		}
		cases = append(cases, next)
	}
	return cases, err
}

// home returns the test file that a test of a target counts under: where it is written, unless a macro or
// a path attribute has put it in a file that was not expected to hold tests.
func (p *project) home(t *target, written string) string {
	for _, file := range []string{written, p.relative(t.SrcPath)} {
		if slices.Contains(p.targetsOf[file], t) {
			return file
		}
	}
	for _, file := range slices.Sorted(maps.Keys(p.targetsOf)) {
		if slices.Contains(p.targetsOf[file], t) {
			return file
		}
	}
	return written
}
