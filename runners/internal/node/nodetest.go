package node

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"gutcheck/runners/internal/node/script"
)

var (
	// defaultTestName is node's own rule for the files that `node --test` runs.
	defaultTestName = regexp.MustCompile(`(^|/)(test/.*|test|test-[^/]+|[^/]+[.\-_]test)\.[cm]?[jt]s$`)
	commonTestName  = regexp.MustCompile(`(^|/)((tests|__tests__|spec)/.*|tests|[^/]+[.\-_](test|spec))\.[cm]?[jt]sx?$`)
	typeScriptName  = regexp.MustCompile(`\.[cm]?tsx?$`)
)

func looksLikeTest(file string) bool {
	return (strings.Contains(file, "test") || strings.Contains(file, "spec")) && (defaultTestName.MatchString(file) || commonTestName.MatchString(file))
}

// nodeTestFiles finds the files of a `node --test` command, which has no way to list them.
func (s *suite) nodeTestFiles() []string {
	_, operands := script.SplitNode(s.args)
	var files, excluded []string
	for _, operand := range operands {
		if pattern, negated := strings.CutPrefix(operand, "!"); negated {
			excluded = append(excluded, path.Join(s.dir, pattern))
		} else {
			files = append(files, s.expand(operand)...)
		}
	}
	if len(operands) == len(excluded) {
		files = s.defaultTestFiles(s.workspace.Tree.Under(s.dir))
	}
	return slices.DeleteFunc(files, func(file string) bool {
		return slices.ContainsFunc(excluded, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, file) })
	})
}

// defaultTestFiles keeps node's own choice of JavaScript files, and adds others only if they use node:test.
func (s *suite) defaultTestFiles(candidates []string) []string {
	return slices.DeleteFunc(slices.Clone(candidates), func(file string) bool {
		local := strings.TrimPrefix(file, s.dir+"/")
		if !looksLikeTest(local) || strings.Contains(file, "node_modules/") {
			return true
		}
		if s.scripted && defaultTestName.MatchString(local) && !typeScriptName.MatchString(file) {
			return false
		}
		content, _ := os.ReadFile(s.abs(file)) // a file that is gone is no test
		return !s.tool.sign.Match(content)
	})
}

// expand reads the copy rather than the tree, since tests may be build output that git ignores.
func (s *suite) expand(operand string) []string {
	if filepath.IsAbs(operand) {
		operand, _ = filepath.Rel(s.abs(s.dir), operand)
	}
	pattern := path.Join(s.dir, filepath.ToSlash(operand))
	if info, err := os.Stat(s.abs(pattern)); err == nil {
		if info.IsDir() {
			return s.defaultTestFiles(s.walk(pattern))
		}
		return []string{pattern}
	}
	pattern = extendedGlob.ReplaceAllStringFunc(pattern, asBraces)
	base, _ := doublestar.SplitPattern(pattern)
	return slices.DeleteFunc(s.walk(base), func(file string) bool { return !doublestar.MatchUnvalidated(pattern, file) })
}

var extendedGlob = regexp.MustCompile(`[?@+]\([^()]*\)`)

// asBraces writes "?(c|m)" as "{c,m,}".
func asBraces(group string) string {
	choices := strings.ReplaceAll(group[2:len(group)-1], "|", ",")
	if group[0] == '?' {
		choices += ","
	}
	return "{" + choices + "}"
}

func (s *suite) walk(dir string) []string {
	var files []string
	_ = fs.WalkDir(os.DirFS(s.workspace.Root), dir, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil: // a folder that is not there has no tests
		case !entry.IsDir():
			files = append(files, name)
		case name != dir && (entry.Name() == "node_modules" || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		}
		return nil
	})
	return files
}

// nodeTestArguments starts one file as `node --test` itself does, with the shim loaded first.
func (s *suite) nodeTestArguments(file string) []string {
	flags, _ := script.SplitNode(s.args)
	flags = script.Without(flags, script.Options{"--test-concurrency": value, "--test-global-setup": value})
	if !s.scripted && typeScriptName.MatchString(file) {
		if _, err := findModule(s.workspace.Root, s.dir, "tsx"); err == nil {
			flags = append(flags, "--import", "tsx")
		}
	}
	return slices.Concat([]string{"--require", s.shim("node-test.cjs")}, s.nodeFlags, flags, []string{s.abs(file)})
}

// runsFilesInTurn reports whether the project's command may rely on never having two test files running at once.
func (s *suite) runsFilesInTurn() bool {
	return s.tool.engine != nil || slices.Contains(script.Values(s.args, "--test-concurrency"), "1")
}
