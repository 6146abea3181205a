package node

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"gutcheck/internal/proc"
	"gutcheck/internal/trial"
)

const (
	jobEnv = "GUTCHECK_JOB"
	// Jobs and events travel in files, which reach a runner's workers, survive a kill and leave stdin to the tests.
	shortestPoll, longestPoll = 2 * time.Millisecond, 25 * time.Millisecond
	// startLimit bounds the wait for a runner to start, which the probe's own limits leave out.
	startLimit = 5 * time.Minute
	// betweenLimit bounds the wait between two series, in which a mutant's after-effects may hang a suite's hooks.
	betweenLimit = 30 * time.Second
)

// job is what a shim is asked to do. shims/job.cjs describes its fields.
type job struct {
	ID     int      `json:"id"`
	Events string   `json:"events"`
	Root   string   `json:"root"`
	Cache  string   `json:"cache"`
	Guards string   `json:"guards"`
	Module string   `json:"module"`
	Args   []string `json:"args"`

	List    bool         `json:"list"`
	Files   []string     `json:"files"`
	Folder  string       `json:"folder"`
	Workers int          `json:"workers"`
	Mutant  trial.Mutant `json:"mutant"`
	Fresh   bool         `json:"fresh"`
	Skip    []string     `json:"skip,omitempty"`
	Series  []seriesJob  `json:"series,omitempty"`

	limit time.Duration
}

type seriesJob struct {
	Index   int            `json:"index"`
	Test    string         `json:"test"`
	Mutants []trial.Mutant `json:"mutants"`

	file  string
	limit time.Duration
}

// host is a runner's process, with the folder through which it gets jobs and reports events.
type host struct {
	folder  string
	process *proc.Process
	jobs    int
}

func (h *host) jobPath() string { return filepath.Join(h.folder, "job.json") }

func (h *host) isAlive() bool {
	select {
	case <-h.process.Done():
		return false
	default:
		return true
	}
}

func (h *host) stop() {
	if h.process != nil {
		h.process.Stop()
	}
	_ = os.RemoveAll(h.folder) // what is left goes when the state folder is next emptied
}

func (h *host) perform(ctx context.Context, work job, start func() (*proc.Process, error)) (*transcript, error) {
	h.jobs++
	work.ID, work.Events = h.jobs, filepath.Join(h.folder, fmt.Sprintf("events-%d.jsonl", h.jobs))
	events, err := os.Create(work.Events)
	if err != nil {
		return nil, fmt.Errorf("make a file for test results: %w", err)
	}
	defer events.Close()
	if err := h.publish(work); err != nil {
		return nil, fmt.Errorf("hand a job to the test runner: %w", err)
	}
	if h.process == nil {
		if h.process, err = start(); err != nil {
			return nil, err
		}
	}
	return h.follow(ctx, newTranscript(work), &tail{reader: bufio.NewReader(events)})
}

func (h *host) publish(work job) error {
	content, err := json.Marshal(work)
	if err != nil {
		return err
	}
	draft := h.jobPath() + ".new"
	return errors.Join(os.WriteFile(draft, content, 0o600), os.Rename(draft, h.jobPath()))
}

// follow reads events until the job is done, the process ends or a time limit passes.
func (h *host) follow(ctx context.Context, seen *transcript, events *tail) (*transcript, error) {
	for {
		alive := h.isAlive()
		events.read(seen.add)
		if seen.done {
			return seen, nil
		}
		if seen.expired = alive && seen.isOverdue(); seen.expired || !alive {
			seen.exit = h.process.Stop()
			return seen, nil
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-h.process.Done():
		case <-time.After(min(shortestPoll+time.Since(seen.lastSeen)/50, longestPoll)):
		}
	}
}

// tail reads the whole lines of a file that is still being written.
type tail struct {
	reader  *bufio.Reader
	partial []byte
}

func (t *tail) read(use func(event)) {
	for {
		chunk, err := t.reader.ReadBytes('\n')
		if t.partial = append(t.partial, chunk...); err != nil {
			return
		}
		var next event
		if json.Unmarshal(t.partial, &next) == nil {
			use(next)
		}
		t.partial = t.partial[:0]
	}
}
