package host

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"gutcheck/internal/proc"
	"gutcheck/internal/store"
	"gutcheck/internal/trial"
)

const shortestPoll, longestPoll = 2 * time.Millisecond, 25 * time.Millisecond

// Process is a test runner with its shim. It starts with its first job, and does one at a time.
type Process struct {
	Workspace trial.Workspace
	Command   proc.Command
	// Jobs go to the standard input and events come from the standard output, unless these ask for files, which
	// reach a runner's workers and leave those streams to the tests. JobEnv names the variable for the job file's path.
	JobEnv    string
	EventFile bool

	running *proc.Process
	input   *os.File
	folder  string
	inbox   *inbox
	jobs    int
}

// Do returns what the process reported of a job before it was done, died or passed a limit.
// The process is stopped unless it is fit for another job.
func (p *Process) Do(ctx context.Context, request Request) (*Transcript, error) {
	seen := newTranscript(*request.job())
	err := context.Cause(ctx)
	if seen.Expired = seen.job.Limit < 0; err == nil && !seen.Expired {
		err = p.perform(ctx, request, seen)
	}
	if !seen.Done || seen.spent || seen.job.Last {
		p.Stop()
	}
	return seen, err
}

func (p *Process) perform(ctx context.Context, request Request, seen *Transcript) (err error) {
	printed := 0
	if p.running != nil {
		printed = len(p.running.Output())
	} else if p.inbox = newInbox(); p.JobEnv != "" || p.EventFile {
		if p.folder, err = os.MkdirTemp(p.Workspace.State, "host-"); err != nil {
			return fmt.Errorf("make a folder for the test runner: %w", err)
		}
	}
	p.jobs++
	job := request.job()
	var events *os.File
	if job.ID = p.jobs; p.EventFile {
		// Each job has its own, since what an earlier one left running may still write.
		job.Events, p.inbox = filepath.Join(p.folder, fmt.Sprintf("events-%d.jsonl", job.ID)), newInbox()
		if events, err = os.Create(job.Events); err != nil {
			return fmt.Errorf("make a file for test results: %w", err)
		}
		defer events.Close()
	}
	if err := p.send(ctx, request); err != nil {
		return err
	}
	last := p.follow(ctx, seen, events)
	if !seen.Done {
		seen.Exit = p.running.Stop()
	}
	output := p.running.Output()
	seen.close(output[min(printed, len(output)):], last)
	return context.Cause(ctx)
}

func (p *Process) send(ctx context.Context, request Request) error {
	line, err := json.Marshal(request)
	if err == nil && p.JobEnv != "" {
		err = store.Write(p.jobPath(), line)
	}
	if err != nil {
		return fmt.Errorf("hand a job to the test runner: %w", err)
	}
	if p.running == nil {
		err = p.start(ctx)
	}
	if err == nil && p.JobEnv == "" {
		go func() { _, _ = p.input.Write(append(line, '\n')) }() // follow notices a process that is gone or stuck
	}
	return err
}

func (p *Process) jobPath() string { return filepath.Join(p.folder, "job.json") }

func (p *Process) start(ctx context.Context) (err error) {
	command := p.Command
	if !p.EventFile {
		command.Stdout = p.inbox
	}
	if p.JobEnv != "" {
		command.Env = append(slices.Clip(command.Env), p.JobEnv+"="+p.jobPath())
	} else {
		var jobs *os.File
		if jobs, p.input, err = os.Pipe(); err != nil {
			return fmt.Errorf("start the test runner: %w", err)
		}
		defer jobs.Close()
		command.Stdin = jobs
	}
	// A warm process outlives the call that started it.
	p.running, err = p.Workspace.Launcher.Start(context.WithoutCancel(ctx), command)
	return err
}

// follow reads events until the job is done, the process ends or a limit passes. It returns what was printed after the last.
func (p *Process) follow(ctx context.Context, seen *Transcript, file *os.File) string {
	for {
		alive := p.Alive()
		if file != nil {
			_, _ = io.Copy(p.inbox, file) // what cannot be read is no evidence
		}
		events, printed := p.inbox.take()
		for _, next := range events {
			seen.add(next)
		}
		wait := seen.timeLeft()
		if seen.Expired = alive && !seen.Done && wait <= 0; seen.Expired || seen.Done || !alive {
			return printed
		}
		if file != nil {
			wait = min(wait, shortestPoll+time.Since(seen.lastHeard)/50, longestPoll)
		}
		select {
		case <-ctx.Done():
			return printed
		case <-p.running.Done():
		case <-p.inbox.arrived:
		case <-time.After(wait):
		}
	}
}

// Alive reports whether the process has started and not ended.
func (p *Process) Alive() bool {
	if p.running == nil {
		return false
	}
	select {
	case <-p.running.Done():
		return false
	default:
		return true
	}
}

// Stop ends the process and all that it started. It may be called again.
func (p *Process) Stop() {
	if p.running != nil {
		p.running.Stop()
	}
	_ = p.input.Close()
	_ = os.RemoveAll(p.folder) // what is left goes when the state folder is next emptied
}
