// Package command runs a project's tests through a shell command of the user's choice. The guards report through
// the run folder by themselves, so this works for any runner.
package command

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"gutcheck/internal/coverage"
	"gutcheck/internal/jvmruntime"
	"gutcheck/internal/proc"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
)

// Runner runs Test for every trial, and Check once before. Check and JUnitXML may be empty.
type Runner struct{ Test, Check, JUnitXML string }

// Name implements trial.Runner.
func (Runner) Name() string { return "command" }

// Languages is nil, for all of them.
func (Runner) Languages() []string { return nil }

// Detect claims the whole repository.
func (Runner) Detect(*source.Tree, bool) []string { return []string{"."} }

// Cover has no tool to run: only the user knows how the command measures coverage.
func (Runner) Cover(context.Context, trial.Workspace, string) (coverage.Run, error) {
	return coverage.Run{}, coverage.ErrNoTool
}

// Start runs the check command. Once is enough, since mutants are switched at run time.
func (r Runner) Start(ctx context.Context, workspace trial.Workspace, dir string) (trial.Session, error) {
	s := &session{Runner: r, Workspace: workspace, dir: dir, turn: make(chan struct{}, 1)}
	s.env = s.environment()
	if r.Check == "" {
		return s, nil
	}
	exit, err := s.shell(ctx, r.Check, proc.Build, 0)
	if err == nil && exit.Code != 0 {
		err = s.buildError("The check command failed.", exit)
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (s *session) abs(name string) string { return filepath.Join(s.Root, filepath.FromSlash(name)) }

func (s *session) shell(ctx context.Context, line string, purpose proc.Purpose, limit time.Duration, env ...string) (proc.Exit, error) {
	env = slices.Concat(s.env, s.jvmEnvironment(purpose), env)
	return s.Launcher.Run(ctx, proc.Command{Args: proc.Shell(line), Dir: s.abs(s.dir), Env: env, Purpose: purpose, Limit: limit})
}

// jvmEnvironment leads Java to the private folders, and Gradle to a daemon that is confined as its client is.
func (s *session) jvmEnvironment(purpose proc.Purpose) []string {
	if !slices.ContainsFunc(s.Tree.Paths, func(file string) bool { return filepath.Ext(file) == ".java" || filepath.Ext(file) == ".kt" }) {
		return nil
	}
	options := append(jvmruntime.Confined(s.Launcher.Getenv), "-Djava.io.tmpdir="+s.Launcher.Getenv("TMPDIR"))
	daemons := filepath.Join(s.State, fmt.Sprint("daemons-", purpose))
	return []string{
		fmt.Sprintf(`JAVA_TOOL_OPTIONS="%s" %s`, strings.Join(options, `" "`), s.Launcher.Getenv("JAVA_TOOL_OPTIONS")),
		fmt.Sprintf(`GRADLE_OPTS=%s "-Dorg.gradle.daemon.registry.base=%s" -Dorg.gradle.project.kotlin.compiler.execution.strategy=in-process`,
			s.Launcher.Getenv("GRADLE_OPTS"), daemons),
	}
}

// environment stops tools from replaying an earlier result, saving a mutant's snapshot, or using the user's own
// tree and build folder.
func (s *session) environment() []string {
	env := []string{
		"GOFLAGS=" + strings.TrimSpace(s.Launcher.Getenv("GOFLAGS")+" -count=1"), "TURBO_FORCE=true", "NX_SKIP_NX_CACHE=true",
		"INSTA_UPDATE=no", "UPDATE_EXPECT", "UPDATE_SNAPSHOT", "UPDATE_SNAPSHOTS", "NODE_TEST_CONTEXT",
	}
	if len(s.Tree.Named("Cargo.toml")) > 0 {
		target := filepath.Join(s.abs(s.dir), "target")
		if _, err := os.Stat(filepath.Join(s.abs(s.dir), "Cargo.toml")); err != nil {
			target = filepath.Join(s.Cache, "command-target")
		}
		env = append(env, "CARGO_TARGET_DIR="+target, "CARGO_BUILD_BUILD_DIR="+target)
	}
	if roots := s.pythonRoots(); roots != nil {
		env = append(env, "PYTHONPATH="+strings.Join(roots, string(os.PathListSeparator)))
	}
	return env
}

// pythonRoots puts the guarded packages of the copy before an editable install, which leads to the user's tree.
func (s *session) pythonRoots() []string {
	var roots []string
	for _, file := range s.Guarded {
		if filepath.Ext(file) != ".py" || !s.Tree.Has(file) {
			continue
		}
		root := filepath.Dir(file)
		for root != "." && s.Tree.Has(filepath.ToSlash(filepath.Join(root, "__init__.py"))) {
			root = filepath.Dir(root)
		}
		if (root != filepath.Dir(file) || filepath.Base(root) == "src") && !slices.Contains(roots, s.abs(root)) {
			roots = append(roots, s.abs(root))
		}
	}
	if own := s.Launcher.Getenv("PYTHONPATH"); own != "" && roots != nil {
		roots = append(roots, own)
	}
	return roots
}

// place matches how compilers name a line: a.go:3:7, A.java:[3,7] and a.ts(3,7).
var place = regexp.MustCompile(`([\w./\\-]+\.\w+)(?::\[?|\()(\d+)`)

func (s *session) buildError(what string, exit proc.Exit) *trial.BuildError {
	failure := &trial.BuildError{Output: strings.TrimSpace(what + "\n" + exit.Output)}
	for _, match := range place.FindAllStringSubmatch(exit.Output, -1) {
		line, _ := strconv.Atoi(match[2])
		for _, file := range s.Guarded {
			if samePath(file, match[1]) {
				failure.Places = append(failure.Places, trial.Place{File: file, Line: line})
			}
		}
	}
	return failure
}

// samePath reports whether a tool may mean a file of the tree by a path that starts somewhere else.
func samePath(file, written string) bool {
	written = "/" + strings.TrimPrefix(filepath.ToSlash(written), "./")
	return strings.HasSuffix("/"+file, written) || strings.HasSuffix(written, "/"+file)
}
