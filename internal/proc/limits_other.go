//go:build !linux

package proc

// Only Linux has the memory cap, and the search for strays outside the process group.

func descendants(int) []int   { return nil }
func residentBytes(int) int64 { return 0 }

// KillByEnv does nothing here.
func KillByEnv(string) {}
