// Package ambient identifies what a test's result depends on outside the repository's own files.
package ambient

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"

	"gutcheck/internal/source"
)

// Fingerprint changes whenever a test might end differently though no file of the repository has changed.
// Its parts are hashes, so it holds no secret.
type Fingerprint struct {
	Environment string
	// Runtime stands for the interpreters, compilers and build tools that would be started, and what is installed in them.
	Runtime string
	// Dependencies stands for the files of the dependencies that the repository itself links to or names by path,
	// whatever the environment. It is empty if there are none.
	Dependencies string
	// unique is set when those files were too many to look at.
	unique string
}

// Of takes today's fingerprint, and starts no process. links are the absolute paths to which the repository's
// symbolic links and linked packages lead.
func Of(tree *source.Tree, links []string) Fingerprint {
	env := environment(os.Environ(), tree.Env)
	tools := toolsOf(tree, env)
	linked := dependencies{root: tree.Root, seen: map[string]bool{}}
	linked.addAll(slices.Concat(links, declaredInTree(tree)))
	f := Fingerprint{Environment: hash(env.entries()), Dependencies: hash(linked.stamps)}
	linked.addAll(slices.Concat(env.searchPaths(tree), tools.editable))
	f.Runtime = hash(slices.Concat(tools.stamps, linked.stamps))
	if linked.isFull() {
		f.unique = rand.Text()
	}
	return f
}

// String is the key under which a result may be remembered. It never recurs if a dependency is too large to watch.
func (f Fingerprint) String() string { return f.Environment + f.Runtime + f.Dependencies + f.unique }

func hash(parts []string) string {
	if len(parts) == 0 {
		return ""
	}
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}

// stamp stands for a file's content, or is empty if there is no such file.
func stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(path, " ", info.Size(), info.ModTime().UnixNano(), info.Mode())
}
