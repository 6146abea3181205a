package pytest

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gutcheck/internal/proc"
	"gutcheck/internal/store"
	"gutcheck/internal/trial"
)

// serverCommand prepares the shims and the bytecode caches, and returns the command that starts a server.
func serverCommand(workspace trial.Workspace, dir string, python interpreter) (proc.Command, error) {
	shims := filepath.Join(workspace.Cache, "pytest")
	if err := writeShims(shims); err != nil {
		return proc.Command{}, fmt.Errorf("write gutcheck's pytest plugin: %w", err)
	}
	launcher, bytecode := workspace.Launcher, filepath.Join(workspace.Cache, "bytecode")
	var fallback []string
	for _, folder := range fallbackPath(workspace.Tree, dir) {
		fallback = append(fallback, filepath.Join(workspace.Root, folder))
	}
	env := []string{
		"GUTCHECK_TREE=" + realPath(workspace.Tree.Root),
		"GUTCHECK_COPY=" + realPath(workspace.Root),
		"GUTCHECK_FALLBACK_PATH=" + pathList(fallback...),
		// Python writes no bytecode of its own accord, since a virtual environment may lie in the user's tree.
		"PYTHONDONTWRITEBYTECODE=1", "PYTHONPYCACHEPREFIX", "GUTCHECK_BYTECODE=" + bytecode,
		"PYTHONPATH=" + pathList(shims, launcher.Getenv("PYTHONPATH")),
	}
	if launcher.Getenv("PYTHONHASHSEED") == "" {
		env = append(env, "PYTHONHASHSEED=0") // cases that come from a set must keep their order between runs
	}
	if environment := python.environment(); environment != "" {
		env = append(env, "VIRTUAL_ENV="+environment, "PATH="+pathList(filepath.Dir(python.path), launcher.Getenv("PATH")))
	}
	removeStaleBytecode(workspace, bytecode)
	return proc.Command{Args: []string{python.path, "-m", "gutcheck_pytest"}, Dir: filepath.Join(workspace.Root, dir), Env: env}, nil
}

// writeShims leaves alone the files that are already right, so that their bytecode lasts.
func writeShims(folder string) error {
	files, err := filesUnder("shims")
	if err != nil {
		return err
	}
	for name, content := range files {
		file := filepath.Join(folder, name)
		if old, _ := os.ReadFile(file); !bytes.Equal(old, content) {
			if err := store.Write(file, content); err != nil {
				return err
			}
		}
	}
	return nil
}

// removeStaleBytecode deletes what is older than its source, or comes from a rewritten file. Python's own check is
// by size and whole seconds, which two quick edits can fool.
func removeStaleBytecode(workspace trial.Workspace, private string) {
	folders := map[string]bool{}
	for _, file := range workspace.Tree.Paths {
		if strings.HasSuffix(file, ".py") {
			folders[path.Dir(file)] = true
		}
	}
	root := realPath(workspace.Root)
	for folder := range folders {
		beside := filepath.Join(root, folder, "__pycache__")
		removeStaleIn(filepath.Join(private, strings.TrimPrefix(beside, filepath.VolumeName(beside))), workspace, folder)
		if realPath(beside) == beside { // a link may lead out of the copy
			removeStaleIn(beside, workspace, folder)
		}
	}
}

func removeStaleIn(cache string, workspace trial.Workspace, folder string) {
	entries, _ := os.ReadDir(cache) // nothing was compiled yet
	for _, entry := range entries {
		compiled, err := entry.Info()
		if err != nil || !strings.HasSuffix(entry.Name(), ".pyc") {
			continue
		}
		module, _, _ := strings.Cut(entry.Name(), ".")
		file := path.Join(folder, module+".py")
		source, err := os.Stat(filepath.Join(workspace.Root, file))
		if err != nil || !source.ModTime().Before(compiled.ModTime()) || slices.Contains(workspace.Guarded, file) {
			_ = os.Remove(filepath.Join(cache, entry.Name())) // Python's own check remains
		}
	}
}

func realPath(name string) string {
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	return name
}

func pathList(folders ...string) string {
	return strings.Join(slices.DeleteFunc(folders, func(folder string) bool { return folder == "" }), string(os.PathListSeparator))
}
