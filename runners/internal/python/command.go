package python

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gutcheck/internal/list"
	"gutcheck/internal/proc"
	"gutcheck/internal/store"
	"gutcheck/internal/trial"
)

// serverCommand prepares the shims and the bytecode caches, and returns the command that starts a server.
func (r Runner) serverCommand(workspace trial.Workspace, dir string, python interpreter) (proc.Command, error) {
	shims := filepath.Join(workspace.Cache, "python")
	if err := writeShims(shims); err != nil {
		return proc.Command{}, fmt.Errorf("write gutcheck's part of %s: %w", r.name, err)
	}
	session, err := os.MkdirTemp(workspace.State, "python-")
	if err != nil {
		return proc.Command{}, fmt.Errorf("make a folder for %s: %w", r.name, err)
	}
	own := r.testCommand(workspace.Tree, dir).MovedTo(workspace.Root)
	getenv := func(name string) string { return cmp.Or(own.Getenv(name), workspace.Launcher.Getenv(name)) }
	bytecode := filepath.Join(workspace.Cache, "bytecode")
	fallback := list.Map(fallbackPath(workspace.Tree, dir), func(folder string) string { return filepath.Join(workspace.Root, folder) })
	env := append(own.Env,
		"GUTCHECK_TREE="+realPath(workspace.Tree.Root), "GUTCHECK_COPY="+realPath(workspace.Root), "GUTCHECK_PROJECT="+dir,
		"GUTCHECK_SESSION="+session, "GUTCHECK_DATABASES="+databaseLedger(workspace, dir),
		"GUTCHECK_TESTS="+filepath.Join(realPath(workspace.Root), testsFolder(workspace.Tree, dir)), "GUTCHECK_FALLBACK_PATH="+pathList(fallback...),
		// Python writes no bytecode of its own accord, since a virtual environment may lie in the user's tree.
		"PYTHONDONTWRITEBYTECODE=1", "PYTHONPYCACHEPREFIX", "GUTCHECK_BYTECODE="+bytecode,
		"PYTHONPATH="+pathList(shims, getenv("PYTHONPATH")),
	)
	if getenv("PYTHONHASHSEED") == "" {
		env = append(env, "PYTHONHASHSEED=0") // cases that come from a set must keep their order between runs
	}
	if environment := python.environment(); environment != "" {
		env = append(env, "VIRTUAL_ENV="+environment, "PATH="+pathList(filepath.Dir(python.path), getenv("PATH")))
	}
	removeStaleBytecode(workspace, bytecode)
	return proc.Command{
		Args: slices.Concat([]string{python.path}, own.PythonFlags, r.shim(), own.Args), Dir: filepath.Join(workspace.Root, own.Dir), Env: env,
	}, nil
}

// shim gives the arguments of python that start the runner's server.
func (r Runner) shim() []string {
	if r == Pytest {
		return []string{"-m", "gutcheck_pytest"}
	}
	return []string{"-m", "gutcheck_unittest", r.name}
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
