//go:build linux && (amd64 || arm64)

package confine

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"gutcheck/internal/proc"
)

// threadCell starts processes from one thread that has Landlock's limits and a seccomp filter. Children inherit both,
// while the rest of this process has neither.
type threadCell struct {
	requests   chan func()
	supervisor *supervisor
	mark       string
}

// devices may be written by any process. In /dev/shm and /proc the supervisor allows less.
var devices = []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty", "/dev/ptmx", "/dev/pts"}

func (j *Jail) openCell(purpose proc.Purpose) (cell, error) {
	version, err := landlockVersion()
	switch {
	case j.lack != nil && version < canMove:
		return openDoor{}, nil
	case err != nil:
		return nil, err
	}
	// A supervisor ends with the probe, and a daemon that is to serve the next one cannot depend on it.
	supervised := j.lack == nil && (purpose != proc.BuildWithDaemon || version < canMove)
	c := &threadCell{requests: make(chan func())}
	go func() {
		runtime.LockOSThread() // never unlocked, so the restricted thread ends with this goroutine
		for request := range c.requests {
			request()
		}
	}()
	writable, listener := j.rules.outerBounds(supervised), -1
	err = c.onThread(func() (err error) {
		if err = restrictThread(version, writable); err == nil && supervised {
			listener, err = filterThread()
		}
		return err
	})
	if err == nil && supervised {
		c.mark = j.mark()
		c.supervisor, err = supervise(j, listener, purpose != proc.Test, version)
	}
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

// outerBounds lists what Landlock leaves open. It can only name what exists, and lets nothing remove or replace what
// it names. So it opens the folder above each of the user's paths, and the supervisor narrows that.
func (r *rules) outerBounds(supervised bool) []string {
	paths := slices.Concat(devices, []string{sharedMemory, "/proc", r.Work, filepath.Dir(r.Temp), r.Cache})
	for _, cache := range r.caches {
		paths = append(paths, cache.path)
	}
	for _, path := range r.allowed {
		for above := supervised; above; above = !exists(path) {
			path = filepath.Dir(path)
		}
		paths = append(paths, path)
	}
	return paths
}

func (c *threadCell) onThread(work func() error) error {
	done := make(chan error)
	c.requests <- func() { done <- work() }
	return <-done
}

func (c *threadCell) start(cmd *exec.Cmd) error {
	if c.supervisor != nil {
		cmd.Env = append(cmd.Env, c.mark)
	}
	return orphans.except(cmd, func() error { return c.onThread(cmd.Start) })
}

func (c *threadCell) close() {
	close(c.requests)
	if c.supervisor != nil {
		c.supervisor.close()
	}
}
