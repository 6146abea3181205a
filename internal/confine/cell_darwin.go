package confine

import (
	"fmt"
	"os/exec"
	"path/filepath"

	"gutcheck/internal/proc"
)

// sandboxExec is named in full, so that nothing on PATH can stand in for it.
const sandboxExec = "/usr/bin/sandbox-exec"

type seatbeltCell struct{ args, env []string }

func (j *Jail) openCell(purpose proc.Purpose) (cell, error) {
	if j.lack != nil {
		return openDoor{}, nil
	}
	if purpose != proc.Test {
		return seatbeltCell{args: j.rules.buildProfile().args()}, nil
	}
	sockets, err := exec.Command("/usr/sbin/netstat", "-an").Output() //nolint:noctx // it only prints the kernel's tables
	if err != nil {
		return nil, fmt.Errorf("list this machine's servers with netstat: %w", err)
	}
	// Seatbelt cannot tell the go command from the tests that it runs, so both get a build cache of their own.
	env := []string{"GOCACHE=" + filepath.Join(j.rules.Cache, "go-build")}
	return seatbeltCell{j.rules.testProfile(busyPorts(string(sockets))).args(), env}, nil
}

func (c seatbeltCell) start(cmd *exec.Cmd) error {
	if cmd.Err != nil {
		return cmd.Err
	}
	args := append(append([]string{sandboxExec}, c.args...), "--", cmd.Path)
	cmd.Path, cmd.Args, cmd.Env = sandboxExec, append(args, cmd.Args[1:]...), append(cmd.Env, c.env...)
	return cmd.Start()
}

func (seatbeltCell) close() {}
