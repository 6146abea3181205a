package python

import (
	"context"
	"slices"

	"gutcheck/internal/trial"
	"gutcheck/runners/internal/host"
)

// job is one request to a server. Its fields are explained in shims/gutcheck_shim/channel.py.
type job struct {
	host.Job
	Guard   int        `json:"guard"`
	Nested  []string   `json:"nested,omitempty"`
	Guarded []string   `json:"guarded,omitempty"`
	Joint   bool       `json:"joint"`
	Apart   []int      `json:"apart,omitempty"`
	Sweep   bool       `json:"sweep"`
	Folders [][]string `json:"folders,omitempty"`
}

// server is a started runner. A warm one does any number of jobs, each in a fork; another does one and ends.
type server struct {
	host.Process
	// boot is the run folder for what a warm server does outside jobs.
	boot *trial.Folder
}

// startError says that the runner ended before it took a job.
type startError struct{ runner, output string }

func (e *startError) Error() string {
	return e.runner + " does not start; check that it runs in this project:\n" + e.output
}

// do has a server carry out a job. The transcript is never nil.
func (s *session) do(ctx context.Context, work job) (*host.Transcript, *notes, error) {
	noted := &notes{broken: map[string]string{}}
	work.Adapt = noted.take
	// Django loads the project to start at all, so it has no early stage.
	if work.Last || s.startUp.reaches(work.Guard) || s.runner == Django && s.early.Load() {
		seen, err := s.doCold(ctx, work)
		return seen, noted, err
	}
	seen, err := s.doWarm(ctx, work)
	if noted.unfit && err == nil {
		s.startUp.noteReached(work.Guard)
		seen, err = s.doCold(ctx, work)
	}
	return seen, noted, err
}

// doCold starts the runner with the job's mutant on, or for pytest up to where it would load the project.
func (s *session) doCold(ctx context.Context, work job) (*host.Transcript, error) {
	cold := &server{}
	defer cold.Stop()
	limit := host.StartLimit
	if work.Guard != 0 && work.Limit > 0 {
		limit = s.startUp.widened(work.Limit, s.runner == Django)
	}
	if seen, err := s.start(ctx, cold, host.Job{Limit: limit, Adapt: work.Adapt}, trial.RunEnv+"="+work.Folder); err != nil {
		return seen, err
	}
	return s.perform(ctx, cold, work)
}

func (s *session) doWarm(ctx context.Context, work job) (*host.Transcript, error) {
	warm, found := s.idle.Take(nil)
	if !found {
		boot, err := trial.OpenFolder(s.workspace.State, trial.Run{})
		if err != nil {
			return &host.Transcript{}, err
		}
		warm = &server{boot: boot}
		warmth, forks := "loaded", false
		if s.early.Load() {
			warmth = "early"
		}
		first := host.Job{Limit: host.StartLimit, Adapt: func(next *host.Event) { forks = forks || next.Type == "warm" }}
		if seen, err := s.start(ctx, warm, first, "GUTCHECK_WARM="+warmth, boot.Env()); err != nil {
			return seen, err
		}
		if work.Last = !forks; !forks && s.runner == Pytest {
			s.early.Store(true)
		}
	}
	defer s.idle.Release(warm)
	defer func() { s.startUp.noteHits(warm.boot.Hits()) }()
	return s.perform(ctx, warm, work)
}

func (s *session) perform(ctx context.Context, by *server, work job) (*host.Transcript, error) {
	if s.runner == Pytest && (by.boot == nil || s.early.Load()) {
		work.Limit = s.startUp.widened(work.Limit, false)
	}
	seen, err := by.Do(ctx, &work)
	if work.Guard == 0 {
		s.startUp.noteTimes(0, seen.Took)
	}
	return seen, err
}

// start returns once the runner has done an empty job.
func (s *session) start(ctx context.Context, started *server, empty host.Job, env ...string) (*host.Transcript, error) {
	started.Process = host.Process{Workspace: s.workspace, Command: s.command}
	started.Command.Env = slices.Concat(s.command.Env, env, []string{trial.TestEnv})
	seen, err := started.Do(ctx, &empty)
	if err == nil && !seen.Done {
		return seen, &startError{s.runner.name, seen.Output}
	}
	s.startUp.noteTimes(seen.Took, 0)
	return seen, err
}
