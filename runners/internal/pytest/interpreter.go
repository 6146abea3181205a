package pytest

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/internal/virtualenv"
)

// interpreterFile ties the planted project to the interpreter of the project that it checks.
const interpreterFile = ".gutcheck-interpreter"

// askVersion prints the interpreter's real path, so that later calls skip a version manager's shim, and its pytest.
const askVersion = `import sys, _pytest; print(sys.executable); print("pytest", _pytest.__version__, "on Python", sys.version.split()[0])`

// interpreter is a Python that can import pytest.
type interpreter struct {
	path    string
	version string
}

// environment returns the folder of its virtual environment, or "".
func (i interpreter) environment() string {
	folder := filepath.Dir(filepath.Dir(i.path))
	if _, err := os.Stat(filepath.Join(folder, "pyvenv.cfg")); err != nil {
		return ""
	}
	return folder
}

type interpreterKey string

func findInterpreter(ctx context.Context, tree *source.Tree, dir string) (interpreter, error) {
	found := source.Cached(tree, interpreterKey(dir), func() interpreter {
		for candidate := range candidates(tree, dir) {
			if python, ok := withPytest(ctx, candidate, tree.Abs(dir)); ok {
				return python
			}
		}
		return interpreter{}
	})
	if found.path != "" {
		return found, nil
	}
	if err := context.Cause(ctx); err != nil {
		return found, err
	}
	for python := range candidates(tree, dir) {
		return found, fmt.Errorf("pytest is not installed for the Python project in %s: run `%s -m pip install pytest`, "+
			"activate the environment that has it, or name another way to run the tests with --test-command", tree.Abs(dir), python)
	}
	return found, fmt.Errorf("pytest is not installed for the Python project in %s, and no python3 is on PATH: "+
		"install Python and pytest", tree.Abs(dir))
}

// candidates lists the interpreters to try: the project's own environments, the active one, then those on PATH.
func candidates(tree *source.Tree, dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if pinned := tree.Read(interpreterFile); pinned != nil && !yield(string(pinned)) {
			return
		}
		var environments []string
		for folder, more := dir, true; more; folder, more = path.Dir(folder), folder != "." {
			environments = slices.Concat(environments, virtualenv.In(tree.Abs(folder)), virtualenv.Managed(tree, folder))
		}
		for _, environment := range append(environments, os.Getenv("VIRTUAL_ENV")) {
			if python := pythonIn(environment); python != "" && !yield(python) {
				return
			}
		}
		for _, name := range []string{pythonOfScript("pytest"), "python3", "python"} {
			if python, err := exec.LookPath(name); err == nil && !yield(python) {
				return
			}
		}
	}
}

func pythonIn(environment string) string {
	for _, name := range []string{"bin/python", "bin/python3", "Scripts/python.exe"} {
		python := filepath.Join(environment, name)
		if _, err := os.Stat(python); err == nil && environment != "" {
			return python
		}
	}
	return ""
}

// pythonOfScript returns the interpreter that the first line of a program on PATH names, or "".
func pythonOfScript(name string) string {
	script, err := exec.LookPath(name)
	if err != nil {
		return ""
	}
	content, _ := os.ReadFile(script) // an unreadable script names none
	line, _, _ := bytes.Cut(content, []byte("\n"))
	if python, ok := strings.CutPrefix(strings.TrimSpace(string(line)), "#!"); ok && strings.HasPrefix(filepath.Base(python), "python") {
		return python
	}
	return ""
}

func withPytest(ctx context.Context, python, dir string) (interpreter, bool) {
	found := interpreter{path: python}
	if environment := found.environment(); environment != "" {
		settings, _ := os.ReadFile(filepath.Join(environment, "pyvenv.cfg")) // without it, the path tells environments apart
		if version := installedPytest(environment); version != "" {
			found.version = fmt.Sprintf("pytest %s on Python %s (%s)", version, pythonVersion(string(settings)), python)
			return found, true
		}
	}
	ask := exec.CommandContext(ctx, python, "-B", "-c", askVersion)
	ask.Dir = dir // version managers choose by folder
	output, err := ask.Output()
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(output), "\r", "")), "\n")
	if err != nil || len(lines) < 2 {
		return found, false
	}
	found.path = lines[len(lines)-2]
	found.version = fmt.Sprintf("%s (%s)", lines[len(lines)-1], found.path)
	return found, true
}

// installedPytest reads pytest's version from an environment's own packages, which starts no process.
func installedPytest(environment string) string {
	libraries, _ := os.ReadDir(filepath.Join(environment, "lib"))
	for _, library := range libraries {
		packages, _ := os.ReadDir(filepath.Join(environment, "lib", library.Name(), "site-packages"))
		for _, entry := range packages {
			if version, ok := strings.CutPrefix(entry.Name(), "pytest-"); ok && strings.HasSuffix(version, ".dist-info") {
				return strings.TrimSuffix(version, ".dist-info")
			}
		}
	}
	return ""
}

func pythonVersion(settings string) string {
	for line := range strings.Lines(settings) {
		if key, value, ok := strings.Cut(line, "="); ok && strings.HasPrefix(key, "version") {
			return strings.TrimSpace(value)
		}
	}
	return "3"
}
