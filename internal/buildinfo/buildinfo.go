// Package buildinfo says which gutcheck is running.
package buildinfo

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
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

// inCache matches where go run, npx, pnpm dlx, bunx, uvx and pipx run keep a program.
var inCache = regexp.MustCompile(`/(go-build\d*|_npx|dlx(-\d+)?|bunx-[^/]+|archive-v\d+|pipx/\.cache|(\.cache|Caches)/pipx)/`)

// Temporary reports whether the executable is in a tool's cache, and may be gone once it ends.
func Temporary() bool {
	path, _ := os.Executable()
	return inCache.MatchString(filepath.ToSlash(path))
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
