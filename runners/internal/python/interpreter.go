package python

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gutcheck/internal/list"
	"gutcheck/internal/source"
	"gutcheck/internal/virtualenv"
)

// interpreterFile ties the planted project to the interpreter of the project that it checks.
const interpreterFile = ".gutcheck-interpreter"

// askVersion prints the interpreter's real path, so that later calls skip a version manager's shim, and the versions.
const askVersion = `import sys; found = __import__(sys.argv[1]); print(sys.executable)
print(getattr(found, "__version__", ""), "on Python", sys.version.split()[0])`

// interpreter is a Python that can import a runner.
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

type interpreterKey struct {
	runner Runner
	dir    string
}

func (r Runner) findInterpreter(ctx context.Context, tree *source.Tree, dir string) (interpreter, error) {
	tried := r.candidates(tree, dir)
	found := source.Cached(tree, interpreterKey{r, dir}, func() interpreter {
		for _, candidate := range tried {
			if python, ok := r.installedFor(ctx, candidate, tree.Abs(dir)); ok {
				return python
			}
		}
		return interpreter{}
	})
	switch {
	case found.path != "":
		return found, nil
	case ctx.Err() != nil:
		return found, context.Cause(ctx)
	case len(tried) == 0:
		return found, fmt.Errorf("%s is not installed for the Python project in %s, and no python3 is on PATH: "+
			"install Python and the project's dependencies", r.name, tree.Abs(dir))
	case r == Unittest:
		return found, fmt.Errorf("%s does not start: make the environment of the Python project in %s again", tried[0], tree.Abs(dir))
	}
	return found, fmt.Errorf("%s is not installed for the Python project in %s: run `%s -m pip install %[1]s`, "+
		"activate the environment that has it, or name another way to run the tests with --test-command", r.name, tree.Abs(dir), tried[0])
}

// candidates lists the interpreters to try. Those on PATH are for a project with no environment, as they lack its packages.
func (r Runner) candidates(tree *source.Tree, dir string) []string {
	if own := ownInterpreters(tree, dir); len(own) > 0 {
		return own
	}
	names := []string{"python3", "python"}
	if r == Pytest {
		names = slices.Insert(names, 0, pythonOfScript("pytest"))
	}
	var found []string
	for _, name := range names {
		if python, err := exec.LookPath(name); err == nil {
			found = append(found, python)
		}
	}
	return found
}

// ownInterpreters lists those of the project's own environments, and then that of the active one.
func ownInterpreters(tree *source.Tree, dir string) []string {
	if pinned := tree.Read(interpreterFile); pinned != nil {
		return []string{string(pinned)}
	}
	var environments []string
	for folder, more := dir, true; more; folder, more = path.Dir(folder), folder != "." {
		environments = slices.Concat(environments, virtualenv.In(tree.Abs(folder)), virtualenv.Managed(tree, folder))
	}
	return slices.DeleteFunc(list.Map(append(environments, os.Getenv("VIRTUAL_ENV")), pythonIn), func(python string) bool { return python == "" })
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

func (r Runner) installedFor(ctx context.Context, python, dir string) (interpreter, bool) {
	found := interpreter{path: python}
	if environment := found.environment(); environment != "" {
		settings, _ := os.ReadFile(filepath.Join(environment, "pyvenv.cfg")) // without it, the path tells environments apart
		if version := installedVersion(environment, r.name); version != "" {
			found.version = fmt.Sprintf("%s %s on Python %s (%s)", r.name, version, pythonVersion(string(settings)), python)
			return found, true
		}
	}
	ask := exec.CommandContext(ctx, python, "-B", "-c", askVersion, r.module)
	ask.Dir = dir // version managers choose by folder
	output, err := ask.Output()
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(output), "\r", "")), "\n")
	if err != nil || len(lines) < 2 {
		return found, false
	}
	found.path = lines[len(lines)-2]
	found.version = fmt.Sprintf("%s %s (%s)", r.name, strings.TrimSpace(lines[len(lines)-1]), found.path)
	return found, true
}

// installedVersion reads a package's version from an environment's own packages, which starts no process.
func installedVersion(environment, name string) string {
	libraries, _ := os.ReadDir(filepath.Join(environment, "lib"))
	for _, library := range append(list.Map(libraries, os.DirEntry.Name), ".") { // Windows has no folder for the version
		packages, _ := os.ReadDir(filepath.Join(environment, "lib", library, "site-packages"))
		for _, entry := range packages {
			if version, ok := strings.CutPrefix(strings.ToLower(entry.Name()), name+"-"); ok && strings.HasSuffix(version, ".dist-info") {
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
