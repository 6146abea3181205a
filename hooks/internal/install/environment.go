package install

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"gutcheck/internal/git"
)

const offFile = ".gutcheck-off"

// OffByEnv reports whether the environment turns the hooks off.
func OffByEnv() bool { return strings.EqualFold(os.Getenv("GUTCHECK_HOOK"), "off") }

// OffSwitch returns the file that turns the hooks off in the opened folder or one above it, or "".
func OffSwitch(repo git.Repo) string {
	for dir := repo.Prefix; ; dir = path.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(repo.Root, dir, offFile)); err == nil {
			return path.Join(dir, offFile)
		}
		if dir == "." {
			return ""
		}
	}
}

// Program returns the word that calls this gutcheck: its bare name if PATH leads to it, which suits a file that is
// shared with other machines, and otherwise its full path.
func Program() string {
	const name = "gutcheck"
	self, err := os.Executable()
	if err != nil {
		return name
	}
	found, _ := exec.LookPath(name)
	foundInfo, foundErr := os.Stat(found)
	selfInfo, selfErr := os.Stat(self)
	if foundErr == nil && selfErr == nil && os.SameFile(foundInfo, selfInfo) {
		return name
	}
	return filepath.ToSlash(self)
}
