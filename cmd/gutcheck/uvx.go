package main

import (
	"os"
	"path/filepath"
	"strings"

	"gutcheck/internal/buildinfo"
)

// unshadowPython moves the environment that uvx made for gutcheck to the end of PATH. Its Python has none of the
// project's packages, and is good only for the demo on a machine that has no other.
func unshadowPython() {
	self, _ := os.Executable()
	first, rest, _ := strings.Cut(os.Getenv("PATH"), string(os.PathListSeparator))
	leading, _ := os.Stat(first)
	if own, _ := os.Stat(filepath.Dir(self)); os.SameFile(own, leading) && buildinfo.Temporary() {
		_ = os.Setenv("PATH", rest+string(os.PathListSeparator)+first)
	}
}
