//go:build linux && (amd64 || arm64)

package confine

import (
	"errors"
	"fmt"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"

	"gutcheck/internal/trial"
)

// supervisor answers the system calls that the filter holds up. It reads their arguments from the caller's memory,
// which another thread could change after that: no accident does, and Landlock still bounds the writes.
type supervisor struct {
	*Jail
	listener int
	// builds is set for processes that may use the network and every cache.
	builds bool
	// movesFiles is set where Landlock cannot let a process move a file between folders, so that it is done for it.
	movesFiles bool
	// made holds the entries of shared folders that these processes made.
	made    map[string]bool
	sockets sockets
	names   names

	stop *os.File
	done chan struct{}
}

// request is the kernel's seccomp_notif.
type request struct {
	id     uint64
	thread uint32
	_      uint32
	number int32
	_      uint32
	_      uint64
	args   [6]uint64
}

// verdict is the end of the kernel's seccomp_notif_resp.
type verdict struct {
	errno int32
	flags uint32
}

var proceed = verdict{flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}

// endWith ends a call, which the kernel then does not make. A nil error is a success.
func endWith(err error) verdict {
	if err == nil {
		return verdict{}
	}
	errno, known := errors.AsType[unix.Errno](err)
	if !known {
		errno = unix.EIO
	}
	return verdict{errno: -int32(errno)}
}

func supervise(j *Jail, listener int, builds bool, landlockVersion int) (*supervisor, error) {
	stopped, stop, err := os.Pipe()
	if err != nil {
		_ = unix.Close(listener)
		return nil, fmt.Errorf("start the supervisor: %w", err)
	}
	s := &supervisor{
		Jail: j, listener: listener, builds: builds, movesFiles: landlockVersion < canMove,
		made: map[string]bool{}, sockets: newSockets(), stop: stop, done: make(chan struct{}),
	}
	// Since Linux 6.6 the caller and the supervisor can hand each other the processor.
	_ = unix.IoctlSetInt(listener, unix.SECCOMP_IOCTL_NOTIF_SET_FLAGS, unix.SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP)
	orphans.adopt()
	go s.serve(stopped)
	return s, nil
}

// serve closes the listener when it ends, after which every call that it would have judged fails.
func (s *supervisor) serve(stopped *os.File) {
	defer close(s.done)
	defer func() { _, _ = unix.Close(s.listener), stopped.Close() }()
	watched := []unix.PollFd{{Fd: int32(s.listener), Events: unix.POLLIN}, {Fd: int32(stopped.Fd()), Events: unix.POLLIN}}
	for {
		if _, err := unix.Poll(watched, -1); errors.Is(err, unix.EINTR) {
			continue
		} else if err != nil || watched[1].Revents != 0 || watched[0].Revents&unix.POLLHUP != 0 {
			return
		}
		var asked request
		if watched[0].Revents&unix.POLLIN == 0 || s.control(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&asked)) != nil {
			continue // the caller was killed meanwhile
		}
		reply := struct {
			id    uint64
			value int64
			verdict
		}{id: asked.id, verdict: s.judge(&asked)}
		for errors.Is(s.control(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&reply)), unix.EINTR) {
			continue
		}
	}
}

func (s *supervisor) control(operation uintptr, argument unsafe.Pointer) error {
	if _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(s.listener), operation, uintptr(argument)); errno != 0 {
		return errno
	}
	return nil
}

func (s *supervisor) judge(asked *request) verdict {
	if call, changesFiles := fileCalls[asked.number]; changesFiles {
		return s.judgeFileCall(asked, call)
	}
	return s.judgeSocketCall(asked)
}

// refuse names what was refused, unless the caller has been killed meanwhile and so could not be read.
func (s *supervisor) refuse(asked *request, kind trial.Access, target string) verdict {
	if !errors.Is(s.control(unix.SECCOMP_IOCTL_NOTIF_ID_VALID, unsafe.Pointer(&asked.id)), unix.ENOENT) {
		s.log.add(trial.Refusal{Kind: kind, Target: target})
	}
	return endWith(unix.EACCES)
}

func (s *supervisor) close() {
	_ = s.stop.Close()
	<-s.done
	orphans.release()
	for path := range s.made {
		_ = os.RemoveAll(path)
	}
}
