// Package proc starts every process that runs project code, and owns its environment, limits and end.
package proc

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
)

// Launcher starts processes. The zero Launcher works, with this process's environment and no confinement.
type Launcher struct {
	// Env is the environment of every process; nil means this process's own.
	Env []string
	// Log, if set, is told each command.
	Log func(line string)
	// Jail, if set, confines every process.
	Jail Jail
	// MemoryLimit is the resident size, in bytes, past which a process and its children are killed; 0 means none.
	MemoryLimit int64

	mutex    sync.Mutex
	watchdog *watchdog
}

// Jail starts processes with limits on what they may touch.
type Jail interface {
	Start(cmd *exec.Cmd, purpose Purpose) error
	// Key is the same for two jails only if a daemon that one left behind has the limits of the other.
	Key() string
}

// Purpose decides what a jail lets a process do.
type Purpose int

// The purposes.
const (
	// Test is for whatever may run while a mutant is on.
	Test Purpose = iota
	// Build runs no test, so it may fetch dependencies and write to its tools' caches.
	Build
	// BuildWithDaemon is a Build that leaves a process behind for the next probe.
	BuildWithDaemon
)

// Command describes one process.
type Command struct {
	Args    []string
	Dir     string
	Purpose Purpose
	// Env adds to the Launcher's environment or overrides it. An entry with no "=" removes that variable.
	Env []string
	// Limit is the time after which the process and its children are killed; 0 means none.
	Limit time.Duration
	// Stdin is empty if nil. Stdout, if set, gets the standard output in place of Exit.Output.
	Stdin  io.Reader
	Stdout io.Writer
	// Combined sends the standard error to Stdout too, in the order written.
	Combined bool
	// ExtraFiles become descriptors 3 and up.
	ExtraFiles []*os.File
}

// Exit is how a process ended.
type Exit struct {
	Code        int // negative if it was killed or crashed
	TimedOut    bool
	OutOfMemory bool
	// Output is the start and the end of what it printed.
	Output   string
	Duration time.Duration
}

// Run runs a process to its end, then ends whatever it left behind.
// The error is for a process that could not start, or a cancelled context.
func (l *Launcher) Run(ctx context.Context, command Command) (Exit, error) {
	process, err := l.Start(ctx, command)
	if err != nil {
		return Exit{}, err
	}
	exit := process.Wait()
	return exit, context.Cause(ctx)
}

// Getenv returns a variable as processes will see it.
func (l *Launcher) Getenv(name string) string {
	for _, entry := range slices.Backward(l.environment(nil)) {
		if value, ok := valueOf(entry, name); ok {
			return value
		}
	}
	return ""
}

// Close releases the launcher and kills any process that is still running.
func (l *Launcher) Close() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.watchdog.close()
	l.watchdog = nil
}

func (l *Launcher) environment(changes []string) []string {
	env := slices.Clone(l.Env)
	if env == nil {
		env = os.Environ()
	}
	for _, change := range changes {
		name, _, sets := strings.Cut(change, "=")
		env = slices.DeleteFunc(env, func(entry string) bool {
			_, same := valueOf(entry, name)
			return same
		})
		if sets {
			env = append(env, change)
		}
	}
	return env
}

// EnvName returns the one spelling of a variable's name. Windows ignores their case, and has Path for PATH.
func EnvName(name string) string {
	if runtime.GOOS == "windows" {
		return strings.ToUpper(name)
	}
	return name
}

func valueOf(entry, name string) (value string, ok bool) {
	has, value, _ := strings.Cut(entry, "=")
	return value, EnvName(has) == EnvName(name)
}

func (l *Launcher) log(command Command) {
	if l.Log == nil {
		return
	}
	sets := slices.DeleteFunc(slices.Clone(command.Env), func(entry string) bool { return !strings.Contains(entry, "=") })
	l.Log(fmt.Sprintf("cd %s && %s", Quote(command.Dir), Quote(slices.Concat([]string{"env"}, sets, command.Args)...)))
}
