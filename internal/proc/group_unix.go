//go:build unix

package proc

import (
	"fmt"
	"io"
	"os/exec"
	"syscall"
)

// Shell returns the arguments that run a command line of the user's.
func Shell(line string) []string { return []string{"sh", "-c", line} }

func prepare(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// group is a process group, and the descendants that left it.
type group struct{ pid int }

func newGroup(pid int, _ Purpose) (*group, error) { return &group{pid}, nil }

func (g *group) memory() int64 { return residentBytes(g.pid) }

// close ends what the process left behind.
func (g *group) close() { g.kill() }

// kill sends SIGKILL: nothing in the copy is worth a gentler signal.
func (g *group) kill() {
	// Parents go first, or a test could see its child die and report that as its own failure.
	for _, victim := range append([]int{-g.pid}, descendants(g.pid)...) {
		_ = syscall.Kill(victim, syscall.SIGKILL)
	}
}

// watchdog is a shell that outlives this process, even after SIGKILL, just long enough to kill the groups still open.
type watchdog struct {
	cmd   *exec.Cmd
	input io.WriteCloser
}

const watchdogScript = `trap '' INT TERM HUP; open=' '
while read -r verb id; do
	if [ "$verb" = + ]; then open="$open$id "; else open="${open%% $id *} ${open#* $id }"; fi
done
for id in $open; do kill -s KILL -- "-$id"; done`

func startWatchdog() *watchdog {
	cmd := exec.Command("/bin/sh", "-c", watchdogScript) //nolint:noctx // it ends when its input closes
	cmd.Dir = "/"
	prepare(cmd)
	input, err := cmd.StdinPipe()
	if err != nil || cmd.Start() != nil {
		return nil // groups are still killed on every orderly exit
	}
	return &watchdog{cmd, input}
}

func (w *watchdog) watch(pid int)  { w.tell("+", pid) }
func (w *watchdog) forget(pid int) { w.tell("-", pid) }

func (w *watchdog) tell(verb string, pid int) {
	if w != nil {
		_, _ = fmt.Fprintln(w.input, verb, pid)
	}
}

func (w *watchdog) close() {
	if w != nil {
		_ = w.input.Close()
		_ = w.cmd.Wait()
	}
}
