package pytest

import (
	"context"
	"slices"

	"gutcheck/internal/trial"
	"gutcheck/runners/internal/host"
)

// job is one request to a server. Its fields are explained in shims/gutcheck_pytest/channel.py.
type job struct {
	host.Job
	Nested  []string   `json:"nested,omitempty"`
	Guarded []string   `json:"guarded,omitempty"`
	Joint   bool       `json:"joint"`
	Apart   bool       `json:"apart"`
	Folders [][]string `json:"folders,omitempty"`
}

// startError says that pytest ended before it took a job.
type startError struct{ output string }

func (e *startError) Error() string {
	return "pytest does not start; check that it runs in this project:\n" + e.output
}

// do has a server carry out a job. A warm server does any number, each in a fork; another does one and ends.
func (s *session) do(ctx context.Context, work job) (*host.Transcript, *notes, error) {
	noted := &notes{broken: map[string]string{}}
	server, err := s.take(ctx, work)
	if err != nil {
		return nil, noted, err
	}
	defer s.idle.Release(server)
	work.Adapt = noted.take
	seen, err := server.Do(ctx, &work)
	return seen, noted, err
}

// take returns a server that is ready for the job.
func (s *session) take(ctx context.Context, work job) (*host.Process, error) {
	if work.Last || s.cold.Load() {
		server, _, err := s.start(ctx, trial.RunEnv+"="+work.Folder)
		return server, err
	}
	if server, found := s.idle.Take(nil); found {
		return server, nil
	}
	// The state folder is no run folder, so guards that load with a plugin find no mutant there.
	server, warm, err := s.start(ctx, "GUTCHECK_WARM=1", trial.RunEnv+"="+s.workspace.State)
	if err != nil || warm {
		return server, err
	}
	if s.cold.Store(true); work.List {
		return server, nil
	}
	server.Stop()
	return s.take(ctx, work)
}

// start returns once pytest has read its configuration, and done an empty job.
func (s *session) start(ctx context.Context, env ...string) (server *host.Process, warm bool, err error) {
	server = &host.Process{Workspace: s.workspace, Command: s.command}
	server.Command.Env = slices.Concat(s.command.Env, env, []string{trial.TestEnv})
	seen, err := server.Do(ctx, &host.Job{Limit: host.StartLimit, Adapt: func(next *host.Event) { warm = warm || next.Type == "warm" }})
	if err == nil && !seen.Done {
		err = &startError{seen.Output}
	}
	return server, warm, err
}
