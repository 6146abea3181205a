//go:build !linux

package proc

import "os/exec"

// Only Linux has the memory cap, the search for strays outside the process group, and Landlock.

func descendants(int) []int   { return nil }
func residentBytes(int) int64 { return 0 }

// KillByEnv does nothing here.
func KillByEnv(string) {}

type jail struct{}

func newJail(string) *jail              { return nil }
func (*jail) start(cmd *exec.Cmd) error { return cmd.Start() }
func (*jail) close()                    {}
