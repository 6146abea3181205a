//go:build linux && (amd64 || arm64)

package confine

import (
	"fmt"

	landlock "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// The versions of Landlock that brought something we use.
const (
	canMove     = 2 // before it, no confined process can move or link a file into another folder
	canTruncate = 3
	canScope    = 6
)

// landlockVersion is a variable so that tests can stand in for older kernels.
var landlockVersion = func() (int, error) {
	version, err := landlock.LandlockGetABIVersion()
	if err != nil {
		return 0, fmt.Errorf("this kernel offers no Landlock (%w), which needs Linux 5.13 or later with landlock among its security modules", err)
	}
	return version, nil
}

// restrictThread lets the calling thread, and what it starts, write only below the paths and signal only each other.
// Making a socket is left to the supervisor, since a JVM must have one in /tmp.
func restrictThread(version int, writable []string) error {
	fileRights := uint64(landlock.AccessFSWriteFile)
	if version >= canTruncate {
		fileRights |= landlock.AccessFSTruncate
	}
	handled := landlock.RulesetAttr{HandledAccessFS: fileRights | landlock.AccessFSRemoveDir | landlock.AccessFSRemoveFile |
		landlock.AccessFSMakeDir | landlock.AccessFSMakeReg | landlock.AccessFSMakeSym | landlock.AccessFSMakeFifo |
		landlock.AccessFSMakeChar | landlock.AccessFSMakeBlock}
	if version >= canMove {
		handled.HandledAccessFS |= landlock.AccessFSRefer
	}
	if version >= canScope {
		handled.Scoped = landlock.ScopeSignal
	}
	ruleset, err := landlock.LandlockCreateRuleset(&handled, 0)
	if err != nil {
		return fmt.Errorf("make Landlock's rules: %w", err)
	}
	defer func() { _ = unix.Close(ruleset) }()
	for _, path := range writable {
		// A path that is gone or closed to us could not be written anyway.
		if fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0); err == nil {
			rule := landlock.PathBeneathAttr{ParentFd: fd, AllowedAccess: fileRights}
			if isFolder(path) {
				rule.AllowedAccess = handled.HandledAccessFS
			}
			_ = landlock.LandlockAddPathBeneathRule(ruleset, &rule, 0)
			_ = unix.Close(fd)
		}
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("give up new privileges: %w", err)
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, uintptr(ruleset), 0, 0); errno != 0 {
		return fmt.Errorf("turn on Landlock: %w", errno)
	}
	return nil
}

func isFolder(path string) bool {
	var status unix.Stat_t
	return unix.Stat(path, &status) == nil && status.Mode&unix.S_IFMT == unix.S_IFDIR
}
