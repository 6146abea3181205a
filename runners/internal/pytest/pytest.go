// Package pytest runs Python tests with the project's own pytest.
package pytest

import (
	"context"
	"embed"
	"io/fs"

	"gutcheck/internal/source"
	"gutcheck/internal/trial"
)

//go:embed shims/sitecustomize.py shims/gutcheck_pytest/*.py testdata/planted/*.py testdata/planted/*.ini
var embedded embed.FS

// Runner is pytest.
type Runner struct{}

// Name is what --runner takes.
func (Runner) Name() string { return "pytest" }

// Languages names Python.
func (Runner) Languages() []string { return []string{"python"} }

// Locate finds the interpreter that has the project's pytest.
func (Runner) Locate(ctx context.Context, tree *source.Tree, dir string) (trial.Installation, error) {
	python, err := findInterpreter(ctx, tree, dir)
	if err != nil {
		return trial.Installation{}, err
	}
	planted, err := filesUnder("testdata/planted")
	if err != nil {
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
