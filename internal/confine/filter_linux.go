//go:build linux && (amd64 || arm64)

package confine

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Offsets in the kernel's seccomp_data. Both architectures are little-endian.
const (
	numberOffset = 0
	archOffset   = 4
	argsOffset   = 16
)

const writingFlags = unix.O_WRONLY | unix.O_RDWR | unix.O_CREAT | unix.O_TRUNC

// hitFlags mark the appends with which guards report, by the thousand. Those are left to Landlock.
const hitFlags = unix.O_APPEND | unix.O_NOCTTY | unix.O_NOFOLLOW | unix.O_NONBLOCK

type program = []unix.SockFilter

func load(offset int) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: uint32(offset)}
}

func jump(test uint16, value uint32, ifTrue, ifFalse int) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_JMP | test | unix.BPF_K, K: value, Jt: uint8(ifTrue), Jf: uint8(ifFalse)}
}

func answer(action uint32) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: action}
}

// filter sends the supervisor each call that changes a file or names an address, and lets the others pass at once.
func filter() program {
	allow, ask := answer(unix.SECCOMP_RET_ALLOW), answer(unix.SECCOMP_RET_USER_NOTIF)
	argument := func(i int) int { return argsOffset + 8*i }
	cases := map[int32]program{
		unix.SYS_SENDTO: {load(argument(5)), jump(unix.BPF_JEQ, 0, 0, 1), allow, ask},
		// A ring would do its work unseen. Its users fall back on plain calls.
		unix.SYS_IO_URING_SETUP: {answer(unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS))},
		// To kill -1, which is a likely wrong value, is to kill all of the user's processes.
		unix.SYS_KILL: {load(argument(0)), jump(unix.BPF_JEQ, math.MaxUint32, 0, 1), answer(unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)), allow},
	}
	for _, number := range []int32{unix.SYS_BIND, unix.SYS_LISTEN, unix.SYS_CONNECT, unix.SYS_SENDMSG, unix.SYS_SENDMMSG} {
		cases[number] = program{ask}
	}
	for number, call := range fileCalls {
		cases[number] = program{ask}
		if call.effect == opens && call.flags != none {
			cases[number] = program{
				load(argument(call.flags)), jump(unix.BPF_JSET, writingFlags, 0, 3),
				{Code: unix.BPF_ALU | unix.BPF_AND | unix.BPF_K, K: hitFlags | unix.O_TRUNC}, jump(unix.BPF_JEQ, hitFlags, 1, 0), ask, allow,
			}
		}
	}
	// A program for another architecture numbers its calls otherwise.
	const x32 = 0x40000000
	code := program{
		load(archOffset), jump(unix.BPF_JEQ, auditArch, 1, 0), answer(unix.SECCOMP_RET_KILL_PROCESS),
		load(numberOffset), jump(unix.BPF_JSET, x32, 0, 1), answer(unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)),
	}
	for _, number := range slices.Sorted(maps.Keys(cases)) {
		code = append(append(code, jump(unix.BPF_JEQ, uint32(number), 0, len(cases[number]))), cases[number]...)
	}
	return append(code, allow)
}

// filterThread puts the filter on the calling thread, and returns the descriptor on which its questions arrive.
func filterThread() (listener int, err error) {
	code := filter()
	header := unix.SockFprog{Len: uint16(len(code)), Filter: &code[0]}
	const needed = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW
	// The first keeps signals from breaking off a call that is being judged, since Linux 5.19.
	for _, flags := range []uintptr{needed | unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, needed} {
		fd, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&header)))
		if errno == 0 {
			return int(fd), nil
		}
		if err = errno; errno == unix.EBUSY {
			return -1, errors.New("another program already supervises this one through seccomp, and Linux allows only one")
		}
	}
	return -1, fmt.Errorf("this kernel or container offers no seccomp notifications (%w)", err)
}
