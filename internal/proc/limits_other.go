//go:build unix && !linux

package proc

// The memory cap, and the search for strays outside the process group, need Linux's /proc.

func descendants(int) []int   { return nil }
func residentBytes(int) int64 { return 0 }

// KillByEnv does nothing here.
func KillByEnv(string) {}
