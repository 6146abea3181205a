package install

import (
	"os"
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
