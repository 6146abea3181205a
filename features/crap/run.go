package crap

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"gutcheck/internal/confine"
	"gutcheck/internal/coverage"
	"gutcheck/internal/proc"
	"gutcheck/internal/sandbox"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
	"gutcheck/langs"
	"gutcheck/runners"
)

type project struct {
	runner trial.Runner
	dir    string
}

func (p project) holds(file *sourceFile) bool {
	language, _ := langs.For(file.Path)
	return language != nil && source.Within(file.Path, p.dir) && slices.Contains(p.runner.Languages(), language.Name())
}

// projects returns those that hold any of the files.
func (m *measurement) projects(files []*sourceFile) ([]project, error) {
	var projects []project
	var names []string
	chosen := m.options.Runner
	for _, runner := range runners.All() {
		if names = append(names, runner.Name()); chosen != "" && chosen != runner.Name() {
			continue
		}
		for _, dir := range runner.Detect(m.catalog.Tree, chosen != "") {
			if found := (project{runner, dir}); slices.ContainsFunc(files, found.holds) {
				projects = append(projects, found)
			}
		}
	}
	switch {
	case chosen != "" && !slices.Contains(names, chosen):
		return nil, fmt.Errorf("unknown runner %q: choose one of %s", chosen, strings.Join(names, ", "))
	case projects == nil && langs.IsSwiftSource(files[0].Path):
		return nil, fmt.Errorf("%w: run `swift test --enable-code-coverage` and give --llvm-cov \"$(swift test --show-codecov-path)\", "+
			"or give Xcode's result bundle with --xcresult", ErrNoCoverage)
	case projects == nil:
		return nil, fmt.Errorf("%w: no test runner was found for %s; give an export with --lcov, --cobertura, --jacoco, "+
			"--coverprofile, --llvm-cov or --xcresult", ErrNoCoverage, m.shown(files[0].Path))
	}
	return projects, nil
}

// runTests measures the coverage of the files' projects in the throwaway copy.
func (m *measurement) runTests(ctx context.Context, files []*sourceFile) error {
	projects, err := m.projects(files)
	if err != nil {
		return err
	}
	listing, err := sandbox.Scan(m.repo.Root, m.catalog.Tree.Paths)
	if err != nil {
		return err
	}
	listing.Hash()
	listing.Tree.Env = m.options.Env
	m.secrets = listing.Masker()
	box, err := sandbox.Open(ctx, m.repo, listing, func() { m.progress("waiting for another gutcheck in this repository") })
	if err != nil {
		return err
	}
	defer box.Close()
	m.progress("preparing the copy")
	if err := box.Sync(ctx, nil); err != nil {
		return err
	}
	// With no mutant to fear, coverage is measured even where nothing can be confined.
	jail, err := box.Confine(confine.Access{Write: m.options.AllowWrite, Unconfined: true, Env: m.options.Env})
	if err != nil {
		return err
	}
	workspace := trial.Workspace{
		Tree: listing.Tree, Root: box.Root, Cache: box.Cache, Built: m.options.BuildCommand != "", Jobs: runtime.NumCPU(),
		Launcher: &proc.Launcher{Env: box.Environment(m.options.Env), Log: m.secrets.Lines(m.options.Log), Jail: unmutated{jail}},
	}
	defer workspace.Launcher.Close()
	if err := m.build(ctx, workspace); err != nil {
		return err
	}
	for _, p := range projects {
		if workspace.State, err = os.MkdirTemp(box.State, "coverage-"); err != nil {
			return fmt.Errorf("make a folder for the coverage: %w", err)
		}
		if err := m.cover(ctx, workspace, p); err != nil {
			return m.secrets.Error(err)
		}
	}
	return nil
}

// unmutated confines tests no more than builds, so that they reach their servers as they do outside the copy.
type unmutated struct{ *confine.Jail }

func (u unmutated) Start(cmd *exec.Cmd, _ proc.Purpose) error { return u.Jail.Start(cmd, proc.Build) }

func (m *measurement) progress(line string) {
	if m.options.Progress != nil {
		m.options.Progress(line)
	}
}

func (m *measurement) build(ctx context.Context, workspace trial.Workspace) error {
	if !workspace.Built {
		return nil
	}
	m.progress("running the build command")
	dir := filepath.Join(workspace.Root, m.repo.Prefix)
	path := filepath.Join(dir, "node_modules", ".bin") + string(os.PathListSeparator) + workspace.Launcher.Getenv("PATH")
	exit, err := workspace.Launcher.Run(ctx, proc.Command{Args: proc.Shell(m.options.BuildCommand), Dir: dir, Env: []string{"PATH=" + path}})
	if err == nil && exit.Code != 0 {
		return &trial.BuildError{Output: m.ending(exit.Output, workspace)}
	}
	return err
}

func (m *measurement) cover(ctx context.Context, workspace trial.Workspace, p project) error {
	if _, err := p.runner.Locate(ctx, workspace.Tree, p.dir); err != nil {
		return err
	}
	m.progress("running the tests with coverage: " + p.runner.Name())
	run, err := p.runner.Cover(ctx, workspace, p.dir)
	if err != nil {
		return err
	}
	tests, measured := "the "+p.runner.Name()+" tests", false
	if p.dir != m.repo.Prefix {
		tests += " in " + m.shown(p.dir)
	}
	for _, export := range run.Exports {
		// An export that is missing or empty is explained by the run's output.
		report, err := coverage.Read(ctx, export)
		if err != nil {
			continue
		}
		for name, file := range m.add(report, coverage.Locator{Root: workspace.Root, Dirs: upFrom(export.Dir)}) {
			measured = measured || isProduction(name) && file.Total().Covered > 0
		}
	}
	switch {
	case !measured && run.Failed:
		return fmt.Errorf("%s gave no coverage; make them run, or give an export:\n%s", tests, m.ending(run.Output, workspace))
	case !measured:
		m.warn("%s ran none of the project's code", tests)
	case run.Failed:
		m.warn("%s did not end well, so the coverage may be incomplete:\n%s", tests, m.ending(run.Output, workspace))
	}
	return nil
}

var stackFrame = regexp.MustCompile(`(?m)^\s+at .*\n`)

// ending returns the last lines of a tool's output, less the stack frames that would crowd out the cause.
func (m *measurement) ending(output string, workspace trial.Workspace) string {
	const kept = 20
	output = stackFrame.ReplaceAllString(strings.ReplaceAll(m.secrets.Text(output), workspace.Root, workspace.Tree.Root), "")
	lines := strings.Split(strings.TrimSpace(output), "\n")
	return strings.Join(lines[max(0, len(lines)-kept):], "\n")
}
