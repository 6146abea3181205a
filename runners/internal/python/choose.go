package python

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"gutcheck/internal/list"
	"gutcheck/internal/source"
	"gutcheck/runners/internal/python/script"
)

var (
	needsPytest   = regexp.MustCompile(`(?m)^(import pytest|from pytest\b|(async )?def test(_|[A-Z])|class Test\w*:)`)
	seesSystem    = regexp.MustCompile(`(?i)include-system-site-packages\s*=\s*true`)
	mayHoldTests  = regexp.MustCompile(`\bclass\s|\bload_tests\b|\bimport\s*\*`)
	byName        = map[string]Runner{Pytest.name: Pytest, Django.name: Django, Unittest.name: Unittest}
	djangoEntries = []string{"manage.py", "runtests.py"}
)

// runnerOf says which runner a project's people use, from its files alone.
func runnerOf(tree *source.Tree, dir string) Runner {
	type runnerKey string
	return source.Cached(tree, runnerKey(dir), func() Runner {
		own := ownInterpreters(tree, dir)
		for _, command := range script.For(tree, dir) {
			// Under tox, a script's pytest may be in no environment of the project.
			if runner := byName[command.Runner]; runner != Pytest || mayHave(own, "pytest") {
				return runner
			}
		}
		files := ownFiles(tree, dir)
		setUpForPytest := configures(tree, dir) || slices.ContainsFunc(files, func(file string) bool { return path.Base(file) == "conftest.py" })
		writtenForPytest := func() bool {
			return slices.ContainsFunc(files, func(file string) bool { return isTestFile(file) && needsPytest.Match(tree.Read(file)) })
		}
		switch hasCases := func(file string) bool { return isUnittestFile(tree, file) }; {
		case djangoEntry(tree, dir) != "":
			if mayHave(own, "pytest") && (setUpForPytest || mayHave(own, "pytest_django") && writtenForPytest()) {
				return Pytest
			}
			return Django
		case !mayHave(own, "pytest") && slices.ContainsFunc(files, hasCases):
			return Unittest
		case setUpForPytest || writtenForPytest():
			return Pytest
		case !slices.ContainsFunc(files, isTestFile) || len(own) == 0 && !pythonHasPytest() && slices.ContainsFunc(files, hasCases):
			return Unittest
		}
		return Pytest
	})
}

// mayHave is false only if the project has an environment, and the package is surely not in the first.
func mayHave(interpreters []string, name string) bool {
	if len(interpreters) == 0 {
		return true
	}
	environment := filepath.Dir(filepath.Dir(interpreters[0]))
	settings, _ := os.ReadFile(filepath.Join(environment, "pyvenv.cfg")) // Conda's has none
	return installedVersion(environment, name) != "" || seesSystem.Match(settings)
}

// pythonHasPytest tells the pytest that belongs to the Python on PATH from one that was installed apart, as by pipx.
func pythonHasPytest() bool {
	pytest, err := exec.LookPath("pytest")
	python, _ := exec.LookPath("python3")
	return err == nil && filepath.Dir(pytest) == filepath.Dir(python)
}

func djangoEntry(tree *source.Tree, dir string) string {
	for _, name := range djangoEntries {
		if file := path.Join(dir, name); tree.Has(file) && script.StartsDjango(tree.Read(file)) {
			return name
		}
	}
	return ""
}

// testCommand is how the project's test script starts the runner, or else the usual way.
func (r Runner) testCommand(tree *source.Tree, dir string) script.Command {
	commands := list.Filter(script.For(tree, dir), func(command script.Command) bool { return command.Runner == r.name })
	if len(commands) > 0 {
		return script.Joined(commands)
	}
	usual := script.Command{Dir: dir}
	if r != Django {
		return usual
	}
	switch entry := djangoEntry(tree, dir); entry {
	case "":
		usual.Args = []string{"django", "test"}
	case "manage.py":
		usual.Args = []string{entry, "test"}
	default:
		usual.Args = []string{entry}
	}
	return usual
}

// discover lists the files that unittest or Django would look into.
func (r Runner) discover(tree *source.Tree, dir string) []string {
	command := r.testCommand(tree, dir)
	patterns := []string{command.Pattern()}
	if r == Unittest && command.Runner == "" {
		patterns = append(patterns, "*_test.py", "*_tests.py") // such a project gives its pattern by hand
	}
	return list.Filter(ownFiles(tree, dir), func(file string) bool {
		return (command.Names(file) || slices.ContainsFunc(patterns, func(pattern string) bool {
			matched, _ := path.Match(pattern, path.Base(file))
			return matched
		})) && mayHoldTests.Match(tree.Read(file))
	})
}
