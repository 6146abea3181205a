package pytest

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"gutcheck/internal/proc"
	"gutcheck/internal/trial"
)

// job is one request to a server. Its fields are explained in shims/gutcheck_pytest/channel.py.
type job struct {
	Mode    string      `json:"mode"`
	Files   []string    `json:"files,omitempty"`
	Nested  []string    `json:"nested,omitempty"`
	Guarded []string    `json:"guarded,omitempty"`
	Folder  string      `json:"folder"`
	Joint   bool        `json:"joint"`
	Apart   bool        `json:"apart"`
	Series  []jobSeries `json:"series,omitempty"`
}

type jobSeries struct {
	trial.TestID
	Attempts []attempt `json:"attempts"`
}

type attempt struct {
	Folder  string `json:"folder"`
	Label   string `json:"label"`
	Control bool   `json:"control"`
}

// event is one line from a server.
type event struct {
	Event   string
	Warm    bool
	File    string
	Text    string
	Tests   []collectedTest
	Label   string
	Labels  []string
	Status  trial.Status
	Seconds float64
	Origins map[string]string
}

type collectedTest struct {
	trial.TestID
	Name, Title string
	Suite       []string
	Line        int
	DeclaredIn  string
}

// server is one pytest process. A warm one does any number of jobs, each in a fork; another does one job and ends.
type server struct {
	process *proc.Process
	jobs    *os.File
	events  chan event
	warm    bool
}

// startServer returns once pytest has read its configuration.
func startServer(ctx context.Context, launcher *proc.Launcher, command proc.Command, env ...string) (*server, error) {
	jobsIn, jobsOut, err := os.Pipe()
	if err != nil {
		return nil, fmt.Errorf("start pytest: %w", err)
	}
	defer jobsIn.Close()
	eventsIn, eventsOut := io.Pipe()
	command.Stdin, command.Stdout, command.Env = jobsIn, eventsOut, slices.Concat(command.Env, env)
	process, err := launcher.Start(ctx, command)
	if err != nil {
		return nil, errors.Join(err, jobsOut.Close())
	}
	s := &server{process: process, jobs: jobsOut, events: make(chan event, 64)}
	go func() {
		process.Wait()
		_ = eventsOut.Close()
	}()
	go s.read(eventsIn)
	if ready, ok := <-s.events; ok {
		s.warm = ready.Warm
		return s, nil
	}
	s.stop()
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	return nil, &startError{strings.TrimSpace(process.Output())}
}

// startError says that pytest ended before it took a job.
type startError struct{ output string }

func (e *startError) Error() string {
	return "pytest does not start; check that it runs in this project:\n" + e.output
}

func (s *server) read(from io.Reader) {
	defer close(s.events)
	lines := bufio.NewReader(from)
	for {
		line, err := lines.ReadBytes('\n')
		// Start-up code may print before the server takes the stream over.
		if next := (event{}); json.Unmarshal(line, &next) == nil && next.Event != "" {
			s.events <- next
		}
		if err != nil {
			return
		}
	}
}

// stop ends the process and all that it started.
func (s *server) stop() {
	go func() {
		for range s.events { //nolint:revive // the process cannot end while its output is unread
		}
	}()
	s.process.Stop()
	_ = s.jobs.Close()
	s.warm = false
}

// limits bound a job as a whole, and each run of a test by its label. Zero means no limit.
type limits struct {
	whole time.Duration
	each  map[string]time.Duration
}

// do carries out a job. A server that passes a limit is stopped.
func (s *server) do(ctx context.Context, request job, limit limits) (*transcript, error) {
	said, printed := newTranscript(), len(s.process.Output())
	go func() { _ = json.NewEncoder(s.jobs).Encode(request) }() // if the process is gone, its events end
	whole, each := after(limit.whole), after(0)
	for running := true; running; {
		select {
		case next, open := <-s.events:
			said.add(next)
			each = after(limit.each[said.running])
			running, s.warm = open && next.Event != "done", open && s.warm
		case <-whole:
			said.timeOut()
			running, s.warm = false, false
		case <-each:
			said.timeOut()
			running, s.warm = false, false
		case <-ctx.Done():
			running, s.warm = false, false
		}
	}
	if !s.warm {
		s.stop()
	}
	output := s.process.Output()
	said.output = strings.TrimSpace(output[min(printed, len(output)):])
	return said, context.Cause(ctx)
}

func after(limit time.Duration) <-chan time.Time {
	if limit <= 0 {
		return nil
	}
	return time.After(limit)
}
