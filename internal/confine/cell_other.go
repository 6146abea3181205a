//go:build !darwin && !(linux && (amd64 || arm64))

package confine

import (
	"fmt"
	"runtime"

	"gutcheck/internal/proc"
)

func (j *Jail) openCell(proc.Purpose) (cell, error) {
	if j.lack != nil {
		return openDoor{}, nil
	}
	return nil, fmt.Errorf("gutcheck has no confinement on %s/%s", runtime.GOOS, runtime.GOARCH)
}
