package python

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"gutcheck/internal/list"
	"gutcheck/internal/proc"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
	"gutcheck/runners/internal/host"
)

// session runs one project's tests through servers, one for each job in progress.
type session struct {
	runner    Runner
	workspace trial.Workspace
	dir       string
	command   proc.Command
	idle      host.Pool[*server]
	startUp   startUp

	// early is set once servers were seen not to stay fit for jobs with the project loaded.
	early atomic.Bool
	// hasRun is set once tests may have changed what a server shares with its later jobs.
	hasRun atomic.Bool
	// joint is set once tests were seen to need the state that other files leave. The probe's later sessions share it.
	joint *atomic.Bool
	// apart holds the trial.TestID of each test that was seen to pass and then fail in one process.
	apart sync.Map
}

type jointKey string

// Start opens the project at dir.
func (r Runner) Start(ctx context.Context, workspace trial.Workspace, dir string) (trial.Session, error) {
	python, err := r.findInterpreter(ctx, workspace.Tree, dir)
	if err != nil {
		return nil, err
	}
	command, err := r.serverCommand(workspace, dir, python)
	if err != nil {
		return nil, err
	}
	joint := source.Cached(workspace.Tree, jointKey(dir), func() *atomic.Bool { return &atomic.Bool{} })
	return &session{runner: r, workspace: workspace, dir: dir, command: command, joint: joint, idle: host.Pool[*server]{Size: workspace.Jobs}}, nil
}

// TestFiles lists what the runner would collect, without importing any test.
func (s *session) TestFiles(ctx context.Context) ([]string, error) {
	if s.runner != Pytest {
		return s.runner.discover(s.workspace.Tree, s.dir), nil
	}
	listing := job{Job: host.Job{List: true}, Nested: nestedProjects(s.workspace.Tree, s.dir)}
	seen, noted, err := s.do(ctx, listing)
	if known := withoutUnknownOptions(s.command.Args, seen.Output); len(known) < len(s.command.Args) {
		s.command.Args = known
		s.idle.Close()
		seen, noted, err = s.do(ctx, listing)
	}
	if err != nil {
		return nil, err
	}
	if !noted.collected {
		return nil, &trial.BuildError{Output: noted.whyBroken(s.dir, seen)}
	}
	// A folder whose conftest.py does not load hides its tests. They are listed, so that a run reports them broken.
	files := seen.Listed
	for _, file := range s.workspace.Tree.Under(s.dir) {
		if len(noted.broken) > 0 && isTestFile(file) && noted.whyBroken(file, seen) != "" {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

var unknownOptions = regexp.MustCompile(`unrecognized arguments: (.*)`)

// withoutUnknownOptions drops those of a test script that are for plugins which only its own environment has, as under tox.
func withoutUnknownOptions(args []string, output string) []string {
	match := unknownOptions.FindStringSubmatch(output)
	if match == nil {
		return args
	}
	own := slices.Index(args, "gutcheck_pytest") + 1
	return slices.Concat(args[:own], list.Filter(args[own:], func(arg string) bool { return !slices.Contains(strings.Fields(match[1]), arg) }))
}

// Run runs whole test files. If they fail in a server that earlier tests may have spoilt, a new one has the last word.
func (s *session) Run(ctx context.Context, run trial.Run) (trial.Result, error) {
	mayBeSpoilt := s.hasRun.Swap(true) && !s.early.Load() && !run.Fresh && run.IsControl()
	result, err := s.runFiles(ctx, run)
	if err != nil || !mayBeSpoilt || host.Reds(result.Tests)+len(result.Broken) == 0 {
		return result, err
	}
	run.Fresh = true
	failed := run
	failed.Files = host.FailedFiles(run, result)
	fresh, err := s.runFiles(ctx, failed)
	isBetter := cmp.Or(len(fresh.Broken)-len(result.Broken), host.Reds(fresh.Tests)-host.Reds(result.Tests)) < 0
	if err != nil || fresh.TimedOut || !isBetter {
		return result, err
	}
	s.early.Store(true)
	if s.idle.Close(); len(failed.Files) < len(run.Files) {
		return s.runFiles(ctx, run)
	}
	return fresh, nil
}

// runFiles gives each file a process of its own, unless that makes tests fail.
func (s *session) runFiles(ctx context.Context, run trial.Run) (trial.Result, error) {
	joint := s.joint.Load()
	result, err := s.run(ctx, run, joint)
	if err != nil || joint || !run.IsControl() || laterFailures(result) == 0 {
		return result, err
	}
	together, err := s.run(ctx, run, true)
	if err != nil || together.TimedOut || laterFailures(together) >= laterFailures(result) {
		return result, err
	}
	s.joint.Store(true)
	return together, nil
}

// laterFailures counts the red tests after the first file.
func laterFailures(result trial.Result) int {
	later := slices.IndexFunc(result.Tests, func(test trial.TestResult) bool { return test.ID.File != result.Tests[0].ID.File })
	if later < 0 {
		return 0
	}
	return host.Reds(result.Tests[later:])
}

func (s *session) run(ctx context.Context, run trial.Run, joint bool) (trial.Result, error) {
	folder, err := trial.OpenFolder(s.workspace.State, run)
	if err != nil {
		return trial.Result{}, err
	}
	defer folder.Close()
	request := job{Job: host.Job{Files: run.Files, Skip: run.SkipNames(), Folder: folder.Path, Limit: run.Limit, Last: run.Fresh}, Guard: run.Mutant.Guard, Joint: joint}
	if run.Mutant.Guard == 0 {
		request.Guarded = slices.DeleteFunc(slices.Clone(s.workspace.Guarded), func(file string) bool {
			return !strings.HasSuffix(file, ".py") || !source.Within(file, s.dir)
		})
	}
	seen, noted, err := s.do(ctx, request)
	// The start runs code of the project, which may be gutted. Only pytest's was tried when the files were listed.
	if _, failed := errors.AsType[*startError](err); failed && (run.Mutant.Guard != 0 || s.runner != Pytest) {
		err = nil
	}
	if err != nil {
		return trial.Result{}, err
	}
	empty := slices.DeleteFunc(slices.Clone(run.Files), func(file string) bool { return slices.Contains(noted.order, file) })
	hits := folder.Hits()
	s.startUp.credit(hits, run)
	result := host.Transcripts{seen}.Result(slices.Concat(noted.order, empty), hits)
	result.TimedOut = result.TimedOut || noted.endless
	for _, file := range run.Files {
		if reason := noted.whyBroken(file, seen); reason != "" {
			result.Broken[file] = reason
		}
	}
	return result, noted.strayError()
}

// Close ends every server.
func (s *session) Close() {
	s.dropDatabases()
	s.idle.Close()
}
