// Package jsruntime holds the run-time support of JavaScript guards, which the runners' shims also drive.
// Its interface is in js/index.cjs.
package jsruntime

import (
	"embed"
	"fmt"
	"os"
	"path"
	"path/filepath"
)

// The run-time's place in the copy. Runners and linters skip folders that start with a dot.
const (
	Dir   = ".gutcheck-runtime"
	Entry = Dir + "/index.cjs"
	// Table describes the guarded functions; see Guard in js/types.d.ts.
	Table = Dir + "/guards.json"
)

//go:embed js/*.cjs
var scripts embed.FS

// Files returns the run-time's scripts, by their path in the copy.
func Files() map[string][]byte {
	files := map[string][]byte{}
	entries, _ := scripts.ReadDir("js") // embedded, so it cannot fail
	for _, entry := range entries {
		files[path.Join(Dir, entry.Name())], _ = scripts.ReadFile(path.Join("js", entry.Name()))
	}
	return files
}

// Ensure writes the run-time into the copy at root, unless it is there, and returns the absolute path of Entry.
func Ensure(root string) (string, error) {
	for name, content := range Files() {
		if err := writeMissing(filepath.Join(root, filepath.FromSlash(name)), content); err != nil {
			return "", fmt.Errorf("write the JavaScript run-time: %w", err)
		}
	}
	return filepath.Join(root, filepath.FromSlash(Entry)), nil
}

// writeMissing renames the file into place, since another project's runner may be loading it.
func writeMissing(name string, content []byte) error {
	if _, err := os.Stat(name); err == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(name), "draft-")
	if err != nil {
		return err
	}
	if _, err := draft.Write(content); err != nil {
		_ = draft.Close()
		return err
	}
	if err := draft.Close(); err != nil {
		return err
	}
	return os.Rename(draft.Name(), name)
}
