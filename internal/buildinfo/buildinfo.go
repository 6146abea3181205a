// Package buildinfo says which gutcheck is running.
package buildinfo

import (
	"fmt"
	"os"
	"runtime/debug"
	"strings"
)

// stamped is set by the linker in a release.
var stamped string

// Version returns the release's version, or the one that the go command derived from git, or "dev".
func Version() string {
	if stamped != "" {
		return stamped
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "dev"
}

// ID changes whenever the executable does, without reading it. It is "" if the executable cannot be found.
func ID() string {
	path, err := os.Executable()
	if err != nil {
		return ""
	}
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(Version(), " ", path, " ", info.Size(), " ", info.ModTime().UnixNano())
}
