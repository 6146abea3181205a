package proc

import (
	"os/exec"
	"strconv"
	"syscall"
)

// Shell returns the arguments that run a command line of the user's.
func Shell(line string) []string { return []string{"cmd", "/c", line} }

func ownGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func killTree(pid int) {
	_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(pid)).Run() //nolint:noctx // it must run after a cancellation
}

// Windows has no watchdog: processes are killed on every orderly exit only.
type watchdog struct{}

func startWatchdog() *watchdog { return &watchdog{} }
func (*watchdog) watch(int)    {}
func (*watchdog) forget(int)   {}
func (*watchdog) close()       {}
