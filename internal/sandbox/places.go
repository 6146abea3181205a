package sandbox

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"github.com/gofrs/flock"
	"github.com/rogpeppe/go-internal/robustio"

	"gutcheck/internal/store"
)

const (
	originFile = "origin"
	lockFile   = "lock"
	keptUnused = 14 * 24 * time.Hour
)

func repositoryKey(root string) string { return fmt.Sprintf("%.5x", sha256.Sum256([]byte(root))) }

// CacheDir returns the folder for what is remembered of the repository at root. It may not exist yet.
func CacheDir(root string) string {
	return filepath.Join(store.CacheDir(), "repos", repositoryKey(root))
}

// copiesDir returns the folder of this user's copies. The temporary folder comes first because its path is short
// and has no hidden part, which many test globs would skip.
func copiesDir(root string) (string, error) {
	choices := []string{filepath.Join(store.CacheDir(), "copies")}
	if os.Getenv(store.CacheEnv) == "" {
		choices = append([]string{ownFolderIn(os.TempDir())}, choices...)
	}
	for _, dir := range choices {
		if claim(root, dir) {
			return filepath.EvalSymlinks(dir)
		}
	}
	return "", fmt.Errorf("no writable folder outside the repository for the throwaway copy: set %s to one", store.CacheEnv)
}

func ownFolderIn(shared string) string {
	return filepath.Join(shared, "gutcheck-"+strconv.Itoa(max(0, os.Getuid()))) // Windows has no such id
}

// claim makes dir, if it is outside the repository, and reports whether it is this user's alone.
func claim(root, dir string) bool { return !inside(root, dir) && store.Claim(dir) }

// tempDir returns the tests' temporary folder. Tests put Unix sockets there, whose paths may have only 104 bytes on
// macOS, so it moves from the copy's home to /tmp rather than be longer than macOS's own.
func tempDir(root, home string) (dir string, release func() error) {
	nothing := func() error { return nil }
	const longest = 48
	usual, short := filepath.Join(home, "tmp"), ownFolderIn("/tmp")
	if len(usual) <= longest || runtime.GOOS == "windows" || !claim(root, short) {
		return usual, nothing
	}
	short, err := filepath.EvalSymlinks(short)
	own := filepath.Join(short, repositoryKey(home))
	lock := flock.New(filepath.Join(own, lockFile))
	if err != nil || os.MkdirAll(own, 0o700) != nil {
		return usual, nothing
	}
	// The lock keeps it from a gutcheck that cannot see the home, as in another container.
	if locked, _ := lock.TryLock(); !locked {
		return usual, nothing
	}
	_ = store.Write(filepath.Join(own, originFile), []byte(home)) // so that it is reaped once the copy is
	reap(short)
	return filepath.Join(own, "tmp"), lock.Unlock
}

// inside reports whether path, which may not exist yet, lies in the folder root.
func inside(root, path string) bool {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			relative, err := filepath.Rel(root, resolved)
			return err == nil && filepath.IsLocal(relative)
		}
	}
	return false
}

// reap removes the copies and caches of repositories that are gone or have not been probed for a while.
func reap(copies string) {
	homes, _ := os.ReadDir(copies)
	for _, home := range homes {
		dir := filepath.Join(copies, home.Name())
		origin, err := os.ReadFile(filepath.Join(dir, originFile))
		info, statErr := os.Stat(filepath.Join(dir, originFile))
		if err != nil || statErr != nil || (isFolder(string(origin)) && time.Since(info.ModTime()) < keptUnused) {
			continue
		}
		lock := flock.New(filepath.Join(dir, lockFile))
		if locked, _ := lock.TryLock(); locked {
			_ = removeAll(CacheDir(string(origin)))
			_ = removeAll(dir)
			_ = lock.Unlock()
		}
	}
}

// removeAll also removes folders that a test made read-only. It never follows a link.
func removeAll(path string) error {
	if robustio.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(name string, e fs.DirEntry, _ error) error {
		if e != nil && e.IsDir() {
			_ = os.Chmod(name, 0o700)
		}
		return nil
	})
	return os.RemoveAll(path)
}
