package proc

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	landlock "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// jail starts processes from one thread that Landlock keeps from changing files in a folder. Children inherit
// that limit, while the rest of this process, which keeps state under .git, does not have it.
type jail struct{ requests chan func() }

// newJail returns nil where the kernel cannot enforce the limit.
func newJail(readOnly string) *jail {
	// Before version 2, any ruleset forbids moving a file between folders.
	version, err := landlock.LandlockGetABIVersion()
	if readOnly == "" || err != nil || version < 2 {
		return nil
	}
	j := &jail{requests: make(chan func())}
	ready := make(chan error)
	go func() {
		runtime.LockOSThread() // never unlocked, so the restricted thread ends with this goroutine
		err := restrictThread(readOnly, version)
		ready <- err
		if err == nil {
			for request := range j.requests {
				request()
			}
		}
	}()
	if <-ready != nil {
		return nil
	}
	return j
}

// restrictThread allows writes under every sibling of the folder and of its ancestors, since Landlock has no
// rule that denies. So no new file can be made directly in one of those ancestors either.
func restrictThread(readOnly string, version int) error {
	fileRights := uint64(landlock.AccessFSWriteFile)
	if version >= 3 {
		fileRights |= landlock.AccessFSTruncate
	}
	folderRights := fileRights | landlock.AccessFSRemoveDir | landlock.AccessFSRemoveFile | landlock.AccessFSMakeDir |
		landlock.AccessFSMakeReg | landlock.AccessFSMakeSym | landlock.AccessFSRefer
	ruleset, err := landlock.LandlockCreateRuleset(&landlock.RulesetAttr{HandledAccessFS: folderRights}, 0)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(ruleset) }()
	for below := readOnly; below != filepath.Dir(below); below = filepath.Dir(below) {
		siblings, err := os.ReadDir(filepath.Dir(below))
		if err != nil {
			return err
		}
		for _, sibling := range siblings {
			path := filepath.Join(filepath.Dir(below), sibling.Name())
			switch {
			case path == below:
			case sibling.IsDir():
				allow(ruleset, path, folderRights)
			case sibling.Type()&os.ModeSymlink == 0:
				allow(ruleset, path, fileRights)
			}
		}
	}
	return errors.Join(unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), restrictSelf(ruleset))
}

func restrictSelf(ruleset int) error {
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, uintptr(ruleset), 0, 0); errno != 0 {
		return errno
	}
	return nil
}

// allow skips a path that is gone or closed to us: processes could not write there anyway.
func allow(ruleset int, path string, rights uint64) {
	if fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0); err == nil {
		_ = landlock.LandlockAddPathBeneathRule(ruleset, &landlock.PathBeneathAttr{ParentFd: fd, AllowedAccess: rights}, 0)
		_ = unix.Close(fd)
	}
}

func (j *jail) start(cmd *exec.Cmd) error {
	if j == nil {
		return cmd.Start()
	}
	started := make(chan error)
	j.requests <- func() { started <- cmd.Start() }
	return <-started
}

func (j *jail) close() {
	if j != nil {
		close(j.requests)
	}
}
