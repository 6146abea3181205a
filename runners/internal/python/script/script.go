// Package script reads how a Python project's test script starts its test runner. It starts no program and writes no file.
package script

import (
	"bytes"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/list"
	"gutcheck/internal/source"
)

// Command is one start of a test runner.
type Command struct {
	// Runner is "pytest", "unittest" or "django". For Django, Args begin with its script, or "django" for the module.
	Runner            string
	Args, PythonFlags []string
	// Env holds the NAME=VALUE entries that the script sets, less those that the user's settings do.
	Env []string
	// Dir is where it runs, relative to the repository's root.
	Dir string

	root string
}

// testTargets are the names under which Makefiles and task runners keep the tests.
var testTargets = []string{"test", "tests", "unittest", "unit-test", "unit-tests", "test-unit", "pytest", "check"}

var scriptFiles = []string{
	"scripts/test.sh", "scripts/test", "scripts/tests.sh", "script/test", "bin/test", "bin/test.sh", "test.sh",
	"run_tests.sh", "run-tests.sh", "runtests.sh", "scripts/run_tests.sh", "scripts/run-tests.sh",
}

// For returns what the nearest script that tests the project at dir starts for it.
func For(tree *source.Tree, dir string) []Command {
	for folder, more := dir, true; more; folder, more = path.Dir(folder), folder != "." {
		for _, commands := range scriptsIn(tree, folder) {
			if found := list.Filter(commands, func(c Command) bool { return c.tests(tree, dir) }); len(found) > 0 {
				return found
			}
		}
	}
	return nil
}

func scriptsIn(tree *source.Tree, folder string) [][]Command {
	type scriptsKey string
	return source.Cached(tree, scriptsKey(folder), func() (scripts [][]Command) {
		env := os.Environ()
		for _, name := range slices.Sorted(maps.Keys(tree.Env)) {
			env = append(env, name+"="+tree.Env[name])
		}
		read := func(start func(shell)) { scripts = append(scripts, commandsOf(tree, folder, env, start)) }
		for _, target := range testTargets {
			read(func(s shell) { s.make([]string{target}) })
			read(func(s shell) { s.just(target) })
			read(func(s shell) { s.task(target) })
		}
		for _, name := range scriptFiles {
			if tree.Has(path.Join(folder, name)) {
				read(func(s shell) { s.file(name, nil) })
			}
		}
		read(shell.tox)
		return scripts
	})
}

// tests reports whether the command runs in the project, or above it and is not aimed elsewhere.
func (c Command) tests(tree *source.Tree, dir string) bool {
	if c.Runner == "django" && c.Args[0] != "django" {
		entry := c.pathOf(c.Args[0])
		return c.Dir == dir && !isProjectBelow(entry, dir) || path.Dir(entry) == dir
	}
	aims := list.Filter(list.Map(c.operands(), c.pathOf), func(aim string) bool { return tree.Has(aim) || len(tree.Under(aim)) > 0 })
	return c.Dir == dir || source.Within(dir, c.Dir) && (len(aims) == 0 ||
		slices.ContainsFunc(aims, func(aim string) bool { return source.Within(aim, dir) || source.Within(dir, aim) }))
}

// isProjectBelow reports whether a manage.py makes a project of its own, as it does outside a folder of tests.
func isProjectBelow(entry, dir string) bool {
	return path.Base(entry) == "manage.py" && path.Dir(entry) != dir && !testFolder.MatchString(entry)
}

var testFolder = regexp.MustCompile(`(^|/)tests?/`)

// operands are the arguments that may name tests. One that follows an option may be its value, which is seldom a path.
func (c Command) operands() (found []string) {
	for i, arg := range c.Args {
		if !strings.HasPrefix(arg, "-") && (i == 0 || !slices.Contains([]string{"-c", "--ignore", "--cov", "--cov-config", "--rootdir"}, c.Args[i-1])) {
			found = append(found, arg)
		}
	}
	return found
}

func (c Command) pathOf(arg string) string {
	if inside, err := filepath.Rel(c.root, arg); err == nil && filepath.IsAbs(arg) {
		return filepath.ToSlash(inside)
	}
	return path.Join(c.Dir, arg)
}

// Names reports whether the command names a file, by its path or as a module.
func (c Command) Names(file string) bool {
	return slices.ContainsFunc(c.operands(), func(arg string) bool {
		return c.pathOf(arg) == file || c.pathOf(strings.ReplaceAll(arg, ".", "/"))+".py" == file
	})
}

// Pattern is the one that the names of test files match, for unittest and Django.
func (c Command) Pattern() string {
	for i, arg := range c.Args {
		if pattern, ok := strings.CutPrefix(arg, "--pattern="); ok {
			return pattern
		}
		if i > 0 && (c.Args[i-1] == "-p" || c.Args[i-1] == "--pattern") || strings.Contains(arg, "*") && strings.HasSuffix(arg, ".py") {
			return strings.TrimPrefix(arg, "-p")
		}
	}
	return "test*.py"
}

// Getenv returns a variable that the script sets.
func (c Command) Getenv(name string) string { return lookUp(c.Env, name) }

// MovedTo makes the paths of the repository lead into its copy.
func (c Command) MovedTo(copied string) Command {
	if c.root == "" {
		return c
	}
	inside := regexp.MustCompile(`(^|[=:;, ]|://+)` + regexp.QuoteMeta(c.root) + `($|[/\\:;, ])`)
	move := func(text string) string {
		return inside.ReplaceAllString(text, "${1}"+strings.ReplaceAll(copied, "$", "$$")+"${2}")
	}
	twice := func(text string) string { return move(move(text)) } // two paths in a row share a separator
	c.Args, c.Env = list.Map(c.Args, twice), list.Map(c.Env, twice)
	return c
}

var selectors = []string{"-m", "-k", "--ignore", "--ignore-glob", "--deselect", "--tag", "--exclude-tag"}

// Joined is the first command. If more follow, each runs some of the tests, so what selects those is left out.
func Joined(commands []Command) Command {
	joined := commands[0]
	if len(commands) == 1 {
		return joined
	}
	joined.Args = nil
	for i := 0; i < len(commands[0].Args); i++ {
		arg := commands[0].Args[i]
		if option, _, hasValue := strings.Cut(arg, "="); !slices.Contains(selectors, option) {
			joined.Args = append(joined.Args, arg)
		} else if !hasValue {
			i++
		}
	}
	return joined
}

var djangoStart = regexp.MustCompile(`execute_from_command_line|ManagementUtility|get_runner|DiscoverRunner|call_command`)

// StartsDjango reports whether a Python script hands over to Django's commands or its test runner.
func StartsDjango(content []byte) bool {
	return djangoStart.Match(content) && !bytes.Contains(content, []byte("pytest.main"))
}

func lookUp(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}
