package proc

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const (
	pipeWait       = 200 * time.Millisecond // for children that keep the output open after their parent has ended
	memoryInterval = 250 * time.Millisecond
)

// Process is a running process, in a process group of its own.
type Process struct {
	group  *group
	output *clippedBuffer
	done   chan struct{}
	exit   Exit
}

// Start starts a process. It and its children are killed when the context ends or a limit is passed.
func (l *Launcher) Start(ctx context.Context, command Command) (*Process, error) {
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	l.log(command)
	process := &Process{output: &clippedBuffer{}, done: make(chan struct{})}
	env := l.environment(command.Env)
	cmd := exec.Command(lookPath(command.Args[0], env), command.Args[1:]...) //nolint:noctx // supervise kills the whole group
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.ExtraFiles = command.Dir, env, command.Stdin, command.ExtraFiles
	if command.Dir != "" {
		cmd.Env = append(cmd.Env, "PWD="+command.Dir)
	}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = process.output, process.output, pipeWait
	if command.Stdout != nil {
		cmd.Stdout = command.Stdout
	}
	if command.Combined {
		cmd.Stderr = cmd.Stdout
	}
	prepare(cmd)

	watchdog := l.ownWatchdog()
	started := time.Now()
	var err error
	if process.group, err = l.start(cmd, command.Purpose); err != nil {
		return nil, fmt.Errorf("start %s: %w", command.Args[0], err)
	}
	pid := cmd.Process.Pid
	watchdog.watch(pid)
	go func() {
		process.exit = process.supervise(ctx, cmd, command.Limit, l.MemoryLimit)
		process.exit.Duration, process.exit.Output = time.Since(started), process.output.String()
		watchdog.forget(pid)
		close(process.done)
	}()
	return process, nil
}

func (l *Launcher) start(cmd *exec.Cmd, purpose Purpose) (started *group, err error) {
	if l.Jail == nil {
		err = cmd.Start()
	} else {
		err = l.Jail.Start(cmd, purpose)
	}
	if err != nil {
		return nil, err
	}
	if started, err = newGroup(cmd.Process.Pid, purpose); err != nil {
		_, _ = cmd.Process.Kill(), cmd.Wait()
	}
	return started, err
}

func (l *Launcher) ownWatchdog() *watchdog {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.watchdog == nil {
		l.watchdog = startWatchdog()
	}
	return l.watchdog
}

func (p *Process) supervise(ctx context.Context, cmd *exec.Cmd, limit time.Duration, memoryLimit int64) Exit {
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // the exit code is read from ProcessState
		close(ended)
	}()
	var deadline <-chan time.Time
	if limit > 0 {
		deadline = time.After(limit)
	}
	var exit Exit
	for ticks, running := time.Tick(memoryInterval), true; running; {
		select {
		case <-ended:
			running = false
		case <-ctx.Done():
			running = false
		case <-deadline:
			exit.TimedOut, running = true, false
		case <-ticks:
			exit.OutOfMemory = memoryLimit > 0 && p.group.memory() > memoryLimit
			running = !exit.OutOfMemory
		}
	}
	if exit.TimedOut || exit.OutOfMemory || ctx.Err() != nil {
		p.group.kill()
	}
	p.group.close()
	<-ended
	exit.Code = int(int32(cmd.ProcessState.ExitCode())) // on Windows, the code of a crash is then negative too
	return exit
}

// Wait returns once the process and its children have ended.
func (p *Process) Wait() Exit {
	<-p.done
	return p.exit
}

// Done is closed once the process and its children have ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Stop kills the process and its children, and waits for that.
func (p *Process) Stop() Exit {
	select {
	case <-p.done:
	default:
		p.group.kill()
	}
	return p.Wait()
}

// Output returns what the process has printed so far.
func (p *Process) Output() string { return p.output.String() }

// lookPath finds a program on the PATH that the process will have, which the project's settings may have changed.
func lookPath(program string, env []string) string {
	if strings.ContainsAny(program, `/\`) {
		return program
	}
	for _, entry := range env {
		if folders, ok := valueOf(entry, "PATH"); ok && folders != os.Getenv("PATH") {
			for _, folder := range filepath.SplitList(folders) {
				if found, err := exec.LookPath(filepath.Join(folder, program)); err == nil && filepath.IsAbs(found) {
					return found
				}
			}
		}
	}
	return program
}
