package proc

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// descendants lists the processes below pid, whatever their process group, each before its children.
func descendants(pid int) []int {
	var found []int
	threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
	for _, thread := range threads {
		list, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%s/children", pid, thread.Name()))
		for field := range strings.FieldsSeq(string(list)) {
			if child, err := strconv.Atoi(field); err == nil {
				found = append(append(found, child), descendants(child)...)
			}
		}
	}
	return found
}

// residentBytes is the memory that a process and its descendants hold.
func residentBytes(pid int) int64 {
	var total int64
	for _, member := range append(descendants(pid), pid) {
		var size, resident int64
		if statm, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", member)); err == nil {
			_, _ = fmt.Sscan(string(statm), &size, &resident)
		}
		total += resident * int64(os.Getpagesize())
	}
	return total
}

// KillByEnv kills every other process that was started with a variable whose NAME=value begins with prefix.
func KillByEnv(prefix string) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil || pid == os.Getpid() {
			continue
		}
		env, _ := os.ReadFile("/proc/" + entry.Name() + "/environ")
		if bytes.HasPrefix(env, []byte(prefix)) || bytes.Contains(env, []byte("\x00"+prefix)) {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
}
