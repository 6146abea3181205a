// Package python runs Python tests with the project's own pytest, Django or unittest.
package python

import (
	"context"
	"embed"
	"io/fs"

	"gutcheck/internal/source"
	"gutcheck/internal/trial"
)

//go:embed shims/sitecustomize.py shims/gutcheck_*/*.py testdata/planted/*/*.py testdata/planted/*/*.ini
var embedded embed.FS

// Runner is one of Python's test runners.
type Runner struct{ name, module string }

// The runners.
var (
	Pytest   = Runner{"pytest", "_pytest"}
	Django   = Runner{"django", "django"}
	Unittest = Runner{"unittest", "keyword"} // any Python has it, and this module loads sooner
)

// Name is what --runner takes.
func (r Runner) Name() string { return r.name }

// Languages names Python.
func (Runner) Languages() []string { return []string{"python"} }

// Locate finds the interpreter that has the project's runner.
func (r Runner) Locate(ctx context.Context, tree *source.Tree, dir string) (trial.Installation, error) {
	python, err := r.findInterpreter(ctx, tree, dir)
	if err != nil {
		return trial.Installation{}, err
	}
	planted, err := filesUnder("testdata/planted/" + r.name)
	if err != nil {
		return trial.Installation{}, err
	}
	if planted["prices.py"], err = embedded.ReadFile("testdata/planted/pytest/prices.py"); err != nil {
		return trial.Installation{}, err
	}
	planted[interpreterFile] = []byte(python.path)
	return trial.Installation{Version: python.version, Planted: planted}, nil
}

// filesUnder returns the embedded files below a folder, by their path from there.
func filesUnder(folder string) (map[string][]byte, error) {
	files := map[string][]byte{}
	err := fs.WalkDir(embedded, folder, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name[len(folder)+1:]], err = embedded.ReadFile(name)
		}
		return err
	})
	return files, err
}
