//go:build unix

package proc

import (
	"fmt"
	"os/exec"
)

// RemoveOnDeath removes files if this process ends, even by SIGKILL, before the returned function is called.
// Their paths are absolute, and one that has come to lead through a link is left alone.
func RemoveOnDeath(files []string) (callOff func()) {
	const script = `trap '' INT TERM HUP; read -r _ && exit
for file; do cd -P "${file%/*}" && [ "$PWD" = "${file%/*}" ] && rm -f -- "./${file##*/}"; done`
	cmd := exec.Command("/bin/sh", append([]string{"-c", script, "sh"}, files...)...) //nolint:noctx // it ends when its input closes
	cmd.Dir = "/"
	prepare(cmd)
	input, err := cmd.StdinPipe()
	if err != nil || cmd.Start() != nil {
		return func() {}
	}
	return func() {
		_, _ = fmt.Fprintln(input)
		_ = cmd.Wait()
	}
}
