package node

import (
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"gutcheck/internal/proc"
	"gutcheck/internal/trial"
	"gutcheck/runners/internal/host"
)

// suite is one call of a runner in a project's test script.
type suite struct {
	tool      *tool
	module    module
	workspace trial.Workspace
	// shims is the folder of this package's scripts, and guards the entry point of the guards' run-time.
	shims, guards string

	dir                  string
	args, nodeFlags, env []string
	// scripted is unset when no script calls the runner, and the call is a guess.
	scripted bool

	idle *host.Pool[*host.Process]
	// writing is held while a file is added to the shims or the cache.
	writing *sync.Mutex
	lane    *lane
	// rewrites holds the files that changed, for each time that the session was refreshed.
	rewrites [][]string
}

// job is what a shim is asked to do. shims/job.cjs describes its fields.
type job struct {
	host.Job
	Root    string           `json:"root"`
	Cache   string           `json:"cache"`
	Guards  string           `json:"guards"`
	Module  string           `json:"module"`
	Args    []string         `json:"args"`
	Reuse   bool             `json:"reuse"`
	Workers int              `json:"workers"`
	Mutant  trial.Mutant     `json:"mutant"`
	Usual   map[string]int64 `json:"usual,omitempty"`

	Rewritten bool       `json:"rewritten"`
	Rewrites  [][]string `json:"rewrites,omitempty"`
}

func (s *suite) abs(name string) string {
	return filepath.Join(s.workspace.Root, filepath.FromSlash(name))
}

func (s *suite) shim(name string) string { return filepath.Join(s.shims, name) }

func (s *suite) list(ctx context.Context) ([]string, error) {
	if s.tool == nodeTest {
		return s.nodeTestFiles(), nil
	}
	if s.tool.engine != nil {
		return s.tool.engine.files(s), nil
	}
	started := time.Now()
	seen, err := s.perform(ctx, job{Job: host.Job{List: true}})
	// Compiling and loading the first file takes about twice as long again as the runner's own start.
	s.lane.noteStart(3 * time.Since(started))
	if err != nil {
		return nil, err
	}
	if !seen.Done {
		return nil, s.failure(seen)
	}
	return seen.Listed, nil
}

func (s *suite) failure(seen *host.Transcript) error {
	return fmt.Errorf("%s could not start in %s; make the project's own test command work, or use --test-command:\n%s",
		s.tool.name, describe(s.dir), strings.ReplaceAll(seen.Explanation(), s.workspace.Root, s.workspace.Tree.Root))
}

// perform gives one job to a process, and returns what that process reported before it finished, died or was stopped.
func (s *suite) perform(ctx context.Context, work job) (*host.Transcript, error) {
	work.Root, work.Cache, work.Module, work.Args = s.workspace.Root, s.workspace.Cache, s.module.folder, append([]string{}, s.args...)
	work.Guards, work.FreeStart, work.Rewrites = s.guards, true, s.rewrites
	if s.tool.engine != nil {
		return s.performInEngine(ctx, work)
	}
	if work.Reuse && s.tool.warm {
		defer s.lane.enter(ctx)()
	}
	// A process that is not warm has only listed files, but its preloaded modules ran with no mutant.
	process, found := s.idle.Take(func(*host.Process) bool { return !work.Last && (s.tool.warm || work.Mutant.Guard == 0) })
	if !found {
		process = &host.Process{Workspace: s.workspace, Command: s.command(work), JobEnv: "GUTCHECK_JOB", EventFile: true}
	}
	defer s.idle.Release(process)
	work.Last = work.Last || !s.tool.warm && !work.List
	return process.Do(ctx, &work)
}

// environment is what npm would add for a script, and what keeps caches out of the project.
func (s *suite) environment() []string {
	return []string{
		s.programsOf(s.dir),
		"NODE_COMPILE_CACHE=" + filepath.Join(s.workspace.Cache, "node-compile"),
		"BABEL_CACHE_PATH=" + filepath.Join(s.workspace.Cache, "babel-register.json"),
		"BUN_RUNTIME_TRANSPILER_CACHE_PATH=" + filepath.Join(s.workspace.Cache, "bun-transpiled"),
		"TS_NODE_LOG_ERROR=true", // a type error says nothing of a test, and a line mutant's switch can cause one
		"NODE_V8_COVERAGE", "NODE_TEST_CONTEXT", "UPDATE_SNAPSHOT", trial.TestEnv,
	}
}

// programsOf gives the PATH of a script in a folder.
func (s *suite) programsOf(dir string) string {
	var folders []string
	for ; dir != "." && dir != "/"; dir = path.Dir(dir) {
		folders = append(folders, s.abs(path.Join(dir, "node_modules/.bin")))
	}
	return "PATH=" + strings.Join(append(folders, s.abs("node_modules/.bin"), s.workspace.Launcher.Getenv("PATH")), string(os.PathListSeparator))
}

// variable gives a variable's value once a script has set its own.
func variable(workspace trial.Workspace, env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if value, isIt := strings.CutPrefix(entry, name+"="); isIt {
			return value
		}
	}
	return workspace.Launcher.Getenv(name)
}

func (s *suite) command(work job) proc.Command {
	own := []string{trial.RunEnv + "=" + work.Folder}
	command := proc.Command{Dir: s.abs(s.dir), Env: slices.Concat(s.environment(), s.env, own)}
	if s.tool == nodeTest {
		// Projects look for this variable to know that they are under test. It also makes the output binary.
		command.Env, command.Stdout = append(command.Env, "NODE_TEST_CONTEXT=child-v8"), io.Discard
		command.Args = slices.Concat([]string{"node"}, s.nodeTestArguments(work.Files[0]))
	} else {
		command.Args = slices.Concat([]string{"node"}, s.nodeFlags, s.tool.arguments(s))
	}
	return command
}

// batches splits the suite's share of some files into the groups that share a process.
func (s *suite) batches(files []string, owners map[string]*suite) [][]string {
	own := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return owners[file] != s })
	if s.tool == nodeTest || s.tool == deno || s.tool == bun && s.isolatesFiles() {
		return slices.Collect(slices.Chunk(own, 1))
	}
	return [][]string{own}
}
