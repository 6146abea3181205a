package python

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gutcheck/internal/coverage"
	"gutcheck/internal/proc"
	"gutcheck/internal/store"
	"gutcheck/internal/trial"
)

const askCoverageTools = `from importlib.util import find_spec; print(*(name for name in ("coverage", "pytest_cov") if find_spec(name)))`

// Cover runs the tests under coverage.py: through pytest-cov where that is installed, since it follows xdist's workers.
func (r Runner) Cover(ctx context.Context, workspace trial.Workspace, dir string) (coverage.Run, error) {
	python, err := r.findInterpreter(ctx, workspace.Tree, dir)
	if err != nil {
		return coverage.Run{}, err
	}
	command, err := r.coverCommand(workspace, dir, python)
	if err != nil {
		return coverage.Run{}, err
	}
	tests := command.Args[slices.Index(command.Args, "-m"):]
	command.Args = []string{python.path, "-c", askCoverageTools}
	installed, err := workspace.Launcher.Run(ctx, command)
	if err != nil {
		return coverage.Run{}, err
	}
	if r == Pytest {
		tests = []string{"-m", "pytest", "--maxfail=0", "--continue-on-collection-errors", "--color=no"}
		for _, nested := range nestedProjects(workspace.Tree, dir) {
			tests = append(tests, "--ignore="+filepath.Join(workspace.Root, nested))
		}
		command.Dir = filepath.Join(workspace.Root, dir)
	}
	var steps [][]string
	switch tools, sources := strings.Fields(installed.Output), filepath.Join(workspace.Root, dir); {
	case r == Pytest && slices.Contains(tools, "pytest_cov"):
		steps = [][]string{append(tests[1:], "--cov="+sources, "--cov-report=", "--cov-fail-under=0")}
	case slices.Contains(tools, "coverage"):
		steps = [][]string{append([]string{"coverage", "run", "--parallel-mode", "--source=" + sources}, tests...), {"coverage", "combine"}}
	default:
		return coverage.Run{}, fmt.Errorf("%w: run `%s -m pip install coverage`, or give an export with --lcov or --cobertura",
			coverage.ErrNoTool, python.path)
	}
	export := filepath.Join(workspace.State, "coverage.xml")
	run := coverage.Run{Exports: []coverage.Export{{Format: coverage.Cobertura, Path: export, Dir: dir}}}
	for _, step := range append(steps, []string{"coverage", "xml", "--ignore-errors", "--fail-under=0", "-o", export}) {
		command.Args = append([]string{python.path, "-m"}, step...)
		if err := run.Do(ctx, workspace.Launcher, command); err != nil {
			return run, err
		}
	}
	return run, nil
}

// coverCommand has a server's environment, which leads imports to the copy. With no plugin to add the fallback
// folders, they go on PYTHONPATH.
func (r Runner) coverCommand(workspace trial.Workspace, dir string, python interpreter) (proc.Command, error) {
	command, err := r.serverCommand(workspace, dir, python)
	files := filepath.Join(workspace.State, "test-files")
	if err == nil && r != Pytest {
		err = store.Write(files, []byte(strings.Join(r.discover(workspace.Tree, dir), "\n")))
	}
	values := map[string]string{}
	for _, entry := range command.Env {
		name, value, _ := strings.Cut(entry, "=")
		values[name] = value
	}
	command.Env = append(command.Env, "PYTHONPATH="+pathList(values["PYTHONPATH"], values["GUTCHECK_FALLBACK_PATH"]),
		"COVERAGE_FILE="+filepath.Join(workspace.State, ".coverage"), "GUTCHECK_WHOLE="+files)
	return command, err
}
