// Package store keeps gutcheck's own files: where they live, and how they are replaced.
package store

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/rogpeppe/go-internal/robustio"
)

// CacheEnv names the variable that moves the cache folder, and the throwaway copies with it.
const CacheEnv = "GUTCHECK_CACHE_DIR"

// CacheDir returns the folder for what can be made again. It may not exist yet.
// An agent's sandbox may let it write only to the project and the temporary folder.
func CacheDir() string {
	if dir, err := filepath.Abs(os.Getenv(CacheEnv)); err == nil && os.Getenv(CacheEnv) != "" {
		return dir
	}
	if dir, err := os.UserCacheDir(); err == nil && Writable(filepath.Join(dir, "gutcheck")) {
		return filepath.Join(dir, "gutcheck")
	}
	if dir := filepath.Join(os.TempDir(), fmt.Sprint("gutcheck-cache-", os.Getuid())); Claim(dir) {
		return dir
	}
	return spareDir()
}

var spareDir = sync.OnceValue(func() string { return filepath.Join(os.TempDir(), "gutcheck-cache-"+rand.Text()) })

// tried holds Writable's answers, so that a process keeps to one folder.
var tried sync.Map

// Writable makes a folder and tries to write there, since a sandbox's rules do not show in a folder's mode.
func Writable(dir string) bool {
	answer, _ := tried.LoadOrStore(dir, sync.OnceValue(func() bool {
		_ = os.MkdirAll(dir, 0o700) // the next step fails too
		file, err := os.CreateTemp(dir, ".trial-")
		return err == nil && errors.Join(file.Close(), os.Remove(file.Name())) == nil
	}))
	return answer.(func() bool)()
}

// Claim makes a folder, and reports whether it is this user's alone. In a shared place someone else may have made it first.
func Claim(dir string) bool {
	if os.MkdirAll(dir, 0o700) != nil {
		return false
	}
	info, err := os.Lstat(dir)
	return err == nil && info.IsDir() && ownedByUser(info) && os.Chmod(dir, 0o700) == nil
}

// Write replaces a file in one step, so that a kill or a full disk leaves the old content.
// The file, and any folder that is made for it, are for their owner alone.
func Write(path string, content []byte) error { return replace(path, content, 0o600, 0o700) }

// WriteShared is Write for a file that is the user's: a report, settings, a ledger to commit.
// It keeps an existing file's mode, and follows a symbolic link.
func WriteShared(path string, content []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	mode := os.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	return replace(path, content, mode, 0o755)
}

func replace(path string, content []byte, mode, folderMode os.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), folderMode); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft.Name()) }()
	_, err = draft.Write(content)
	if err = errors.Join(err, draft.Close(), os.Chmod(draft.Name(), mode)); err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	return robustio.Rename(draft.Name(), path) // Windows refuses while a reader has the file open
}

// WriteJSON is Write for a value as indented JSON.
func WriteJSON(path string, value any) error {
	content, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return Write(path, append(content, '\n'))
}
