package proc

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

var shellWords = []string{"cmd", "/d", "/s", "/c"}

// Shell returns the arguments that run a command line of the user's.
func Shell(line string) []string { return append(slices.Clone(shellWords), line) }

// prepare has the process start suspended, so that it can have no child before it is in its job.
func prepare(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_SUSPENDED}
	if last := len(cmd.Args) - 1; last > 0 && slices.Equal(cmd.Args[1:last], shellWords[1:]) {
		// cmd.exe does not read Go's \" for a quote. With /s it takes all between the outer quotes as it is.
		cmd.SysProcAttr.CmdLine = strings.Join(shellWords, " ") + ` "` + cmd.Args[last] + `"`
	}
}

// group is a job object, which holds a process and all that it starts. Windows ends them when this process dies.
type group struct {
	mutex sync.Mutex
	// job is 0 once it is closed.
	job          windows.Handle
	leavesDaemon bool
}

// Go closes the handle of the new process's thread, and only this call resumes without it.
var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

// newGroup takes in a process that was prepared and started, and lets it run.
func newGroup(pid int, purpose Purpose) (*group, error) {
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE|windows.PROCESS_SUSPEND_RESUME, false, uint32(pid))
	if err != nil {
		return nil, err
	}
	defer windows.CloseHandle(process)
	g := &group{leavesDaemon: purpose == BuildWithDaemon}
	if g.job, err = windows.CreateJobObject(nil, nil); err != nil {
		return nil, fmt.Errorf("make a job object: %w", err)
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION // a crash opens no dialog
	if !g.leavesDaemon {
		limits.BasicLimitInformation.LimitFlags |= windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	}
	_, err = windows.SetInformationJobObject(g.job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err = errors.Join(err, windows.AssignProcessToJobObject(g.job, process)); err == nil {
		if status, _, _ := resumeProcess.Call(uintptr(process)); status != 0 {
			err = windows.NTStatus(status)
		}
	}
	if err != nil {
		_ = windows.CloseHandle(g.job)
		return nil, fmt.Errorf("put it in a job object: %w", err)
	}
	return g, nil
}

// accounting is JOBOBJECT_BASIC_ACCOUNTING_INFORMATION.
type accounting struct {
	_      [4]int64
	_, _   uint32
	active uint32
	_      uint32
}

func query[T any](job windows.Handle, class int32) *T {
	answer := new(T)
	_ = windows.QueryInformationJobObject(job, class, uintptr(unsafe.Pointer(answer)), uint32(unsafe.Sizeof(*answer)), nil) // it then stays zero
	return answer
}

// kill waits for the processes to end, since the files that they hold cannot be removed before.
func (g *group) kill() {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.job == 0 {
		return
	}
	_ = windows.TerminateJobObject(g.job, ^uint32(0)) // -1, as for a signal
	for began := time.Now(); time.Since(began) < 5*time.Second; time.Sleep(time.Millisecond) {
		if query[accounting](g.job, windows.JobObjectBasicAccountingInformation).active == 0 {
			return
		}
	}
}

// close ends what the process left behind.
func (g *group) close() {
	if !g.leavesDaemon {
		g.kill()
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	_ = windows.CloseHandle(g.job)
	g.job = 0
}

// memory is the most that the processes have committed at one time.
func (g *group) memory() int64 {
	return int64(query[windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION](g.job, windows.JobObjectExtendedLimitInformation).PeakJobMemoryUsed)
}

// Job objects leave a watchdog nothing to do.
type watchdog struct{}

func startWatchdog() *watchdog { return &watchdog{} }
func (*watchdog) watch(int)    {}
func (*watchdog) forget(int)   {}
func (*watchdog) close()       {}

// KillByEnv does nothing here, where no process can leave its job.
func KillByEnv(string) {}
