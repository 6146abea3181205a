package node

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"gutcheck/internal/proc"
	"gutcheck/internal/trial"
	"gutcheck/runners/internal/host"
	"gutcheck/runners/internal/installed"
)

// engine is what differs for a runner that is built into a JavaScript engine of its own. Its shim sees only a part of
// what fails a test, so it reports on the stream where the runner prints its own verdicts.
type engine struct {
	// install says how to get it.
	install string
	// files finds the test files, since it has no way to list them.
	files func(s *suite) []string
	// command starts it on the files of a job, and cover on all of them, with coverage written to lcov.info in a folder.
	command func(s *suite, work job) (proc.Command, error)
	cover   func(s *suite, folder string) (proc.Command, error)
	// overrule corrects an event by what the runner printed before it.
	overrule func(*host.Event)
}

// findEngine prefers the project's own copy from npm to the one on PATH, as a script does.
func (t *tool) findEngine(root, dir string) (module, error) {
	found, err := findModule(root, dir, t.name)
	if err == nil {
		found.program, err = exec.LookPath(filepath.Join(found.modules, ".bin", t.name))
	}
	if err != nil {
		found = module{}
		if found.program, err = exec.LookPath(t.name); err != nil {
			return found, fmt.Errorf("%s uses `%s test`, and %[2]s is not on PATH: %s", describe(dir), t.name, t.engine.install)
		}
	}
	return found, nil
}

func (t *tool) locateEngine(root, dir string) (trial.Installation, error) {
	found, err := t.findEngine(root, dir)
	installation := trial.Installation{Version: installed.Stamp(found.program), Planted: t.planted.project()}
	if found.modules != "" {
		installation.Links = map[string]string{"node_modules": found.modules}
	}
	return installation, err
}

// performInEngine lets the process end by itself, so that what tears down after all files is run.
func (s *suite) performInEngine(ctx context.Context, work job) (*host.Transcript, error) {
	command, err := s.tool.engine.command(s, work)
	if err != nil {
		return nil, err
	}
	command.Dir, command.Env = s.abs(s.dir), slices.Concat(s.environment(), s.env, command.Env, []string{trial.RunEnv + "=" + work.Folder})
	command.Combined, work.Last, work.Adapt = true, true, s.tool.engine.overrule
	seen, err := (&host.Process{Workspace: s.workspace, Command: command, JobEnv: "GUTCHECK_JOB"}).Do(ctx, &work)
	seen.Output = seen.Printed
	return seen, err
}

// writeOnce writes a file beside the shims, unless an earlier job has.
func (s *suite) writeOnce(name string, content []byte) (string, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	file := s.shim(name)
	if _, err := os.Stat(file); err == nil {
		return file, nil
	}
	if err := os.WriteFile(file, content, 0o600); err != nil {
		return "", fmt.Errorf("prepare %s: %w", s.tool.name, err)
	}
	return file, nil
}

// filesBelow lists the files of the copy in a folder, as paths from the suite's own, that are named as tests.
func (s *suite) filesBelow(dir string, isTest func(local string) bool) (files []string) {
	for _, file := range s.walk(dir) {
		if isTest(s.local(file)) {
			files = append(files, file)
		}
	}
	return files
}

func (s *suite) local(file string) string {
	relative, _ := filepath.Rel(s.abs(s.dir), s.abs(file)) // both are absolute
	return filepath.ToSlash(relative)
}

func lastLineWith(printed string, matches func(line string) bool) (before, line string) {
	at := 0
	for each := range strings.Lines(printed) {
		if matches(each) {
			before, line = printed[:at], each
		}
		at += len(each)
	}
	return before, line
}
