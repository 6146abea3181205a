package node

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"gutcheck/internal/coverage"
	"gutcheck/internal/proc"
	"gutcheck/internal/trial"
	"gutcheck/runners/internal/node/script"
)

// Cover runs each call of the runner in the project's test script, with coverage on.
func (t *tool) Cover(ctx context.Context, workspace trial.Workspace, dir string) (run coverage.Run, err error) {
	started, err := t.Start(ctx, workspace, dir)
	if err != nil {
		return run, err
	}
	defer started.Close()
	for _, each := range started.(*session).suites {
		folder, err := os.MkdirTemp(workspace.State, "coverage-")
		if err != nil {
			return run, fmt.Errorf("make a folder for the coverage: %w", err)
		}
		command, err := each.coverCommand(folder)
		if err != nil {
			return run, err
		}
		if command.Args == nil {
			continue
		}
		command.Dir, command.Env = each.abs(each.dir), slices.Concat(each.environment(), each.env, command.Env)
		export := coverage.Export{Format: coverage.Lcov, Path: filepath.Join(folder, "lcov.info"), Dir: each.dir}
		if t != jest && t != vitest && t.engine == nil {
			// Code from the compile cache has no counts for its blocks.
			command.Env = append(command.Env, "NODE_V8_COVERAGE="+folder, "NODE_COMPILE_CACHE")
			export.Format, export.Path = coverage.V8, folder
		}
		run.Exports = append(run.Exports, export)
		if err := run.Do(ctx, workspace.Launcher, command); err != nil {
			return run, err
		}
	}
	return run, nil
}

func (s *suite) coverCommand(folder string) (proc.Command, error) {
	if s.tool.engine != nil {
		return s.tool.engine.cover(s, folder)
	}
	args, err := s.coverArguments(folder)
	if args == nil {
		return proc.Command{}, err
	}
	return proc.Command{Args: slices.Concat([]string{"node"}, s.nodeFlags, args)}, err
}

// coverArguments gives node's arguments, or nil if there is nothing to run. Jest and Vitest load code in their own way,
// so they must measure it too; for the others, Node does.
func (s *suite) coverArguments(folder string) ([]string, error) {
	program := append([]string{s.module.bin()}, s.args...)
	if s.tool == vitest && s.module.Bin == nil {
		program[0] = filepath.Join(s.module.folder, "dist", "cli.js") // as `vp test` starts it
	}
	switch s.tool {
	case jest:
		return append(program, "--coverage", "--coverageReporters=lcovonly", "--coverageDirectory="+folder,
			"--coverageThreshold={}", "--bail=0", "--passWithNoTests"), nil
	case vitest:
		for _, provider := range []string{"v8", "istanbul"} {
			if _, err := findModule(s.workspace.Root, s.dir, "@vitest/coverage-"+provider); err == nil {
				return append(program, "--run", "--coverage.enabled", "--coverage.provider="+provider, "--coverage.reporter=lcovonly",
					"--coverage.reportsDirectory="+folder, "--coverage.reportOnFailure", "--passWithNoTests"), nil
			}
		}
		return nil, fmt.Errorf("%w: add @vitest/coverage-v8@%s to the devDependencies of %s, or give an export with --lcov",
			coverage.ErrNoTool, s.module.Version, describe(s.dir))
	case mocha:
		return append(program, "--reporter", "dot", "--no-watch", "--no-parallel", "--no-bail", "--exit"), nil
	case nodeTest:
		return s.nodeTestCoverArguments(), nil
	}
	return program, nil
}

func (s *suite) nodeTestCoverArguments() []string {
	files := s.nodeTestFiles()
	if len(files) == 0 {
		return nil
	}
	args, _ := script.SplitNode(s.args)
	if _, err := findModule(s.workspace.Root, s.dir, "tsx"); err == nil && !s.scripted && slices.ContainsFunc(files, typeScriptName.MatchString) {
		args = append(args, "--import", "tsx")
	}
	args = append(args, "--test", "--test-reporter=dot")
	for _, file := range files {
		relative, _ := filepath.Rel(s.dir, file) // newer versions read these as globs, and the copy's path may look like one
		args = append(args, relative)
	}
	return args
}
