//go:build linux && (amd64 || arm64)

package confine

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

// orphanage makes this process the parent of confined processes that lose theirs. Where Yama is on, as in Ubuntu, a
// supervisor may read only its descendants, and a server that a test starts as a daemon would be none.
type orphanage struct {
	mutex       sync.Mutex
	supervisors int
	ended       chan os.Signal
	// started holds the children that others wait for.
	started map[int]bool
}

var orphans = orphanage{started: map[int]bool{}}

func (o *orphanage) adopt() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.supervisors++; o.supervisors > 1 {
		return
	}
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) // without it, such a daemon is only refused more
	o.ended = make(chan os.Signal, 1)
	signal.Notify(o.ended, unix.SIGCHLD)
	go func(ended <-chan os.Signal) {
		for range ended {
			o.bury()
		}
	}(o.ended)
}

func (o *orphanage) release() {
	o.bury()
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.supervisors--; o.supervisors == 0 {
		_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)
		signal.Stop(o.ended)
		close(o.ended)
	}
}

// except starts a child that is no orphan.
func (o *orphanage) except(cmd *exec.Cmd, start func() error) error {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	err := start()
	if err == nil {
		o.started[cmd.Process.Pid] = true
	}
	return err
}

// bury collects the orphans that have ended, or tests would think them alive. The kernel gives them to the first thread.
// Children that were started outside any cell share our process group, or are free to gain privileges.
func (o *orphanage) bury() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	children, _ := os.ReadFile(fmt.Sprintf("/proc/self/task/%d/children", os.Getpid()))
	for field := range strings.FieldsSeq(string(children)) {
		pid, _ := strconv.Atoi(field)
		if group, err := unix.Getpgid(pid); err != nil || o.started[pid] || group == unix.Getpgrp() {
			continue
		}
		if status, _ := os.ReadFile("/proc/" + field + "/status"); bytes.Contains(status, []byte("NoNewPrivs:\t1")) {
			_, _ = unix.Wait4(pid, nil, unix.WNOHANG, nil)
		}
	}
	for pid := range o.started {
		if unix.Kill(pid, 0) != nil {
			delete(o.started, pid)
		}
	}
}
