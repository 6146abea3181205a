package python

import (
	"path"
	"slices"
	"strings"

	"gutcheck/internal/source"
)

// Role is asked of every file in the repository, where regular expressions would take a second for 50,000.
var (
	ignoredFolders = []string{
		"node_modules", "site-packages", "vendor", "_vendor", "_vendored", "third_party", "testdata", "__pycache__",
		"venv", ".venv", ".tox", ".nox", ".eggs",
	}
	testFolders = []string{
		"test", "tests", "__tests__", "unit_test", "unit_tests", "integration_test", "integration_tests",
		"functional_test", "functional_tests", "e2e_test", "e2e_tests",
	}
	ignoredEndings = []string{
		"/noxfile.py", "_pb2.py", "_pb2_grpc.py", "/doc/conf.py", "/docs/conf.py", "/doc/source/conf.py", "/docs/source/conf.py",
	}
	testEndings = []string{"_test.py", "_tests.py", "/tests.py", "/conftest.py"}
)

// Role classifies a file by its path.
func (Language) Role(name string) source.Role {
	switch {
	case strings.HasSuffix(name, ".pyi"):
		return source.Ignored
	case !strings.HasSuffix(name, ".py"):
		return source.Foreign
	}
	rooted := "/" + name
	endsIn := func(ending string) bool { return strings.HasSuffix(rooted, ending) }
	role := source.Production
	for folder := range strings.SplitSeq(path.Dir(name), "/") {
		if slices.Contains(ignoredFolders, folder) {
			return source.Ignored
		} else if slices.Contains(testFolders, folder) {
			role = source.TestCode
		}
	}
	switch {
	case slices.ContainsFunc(ignoredEndings, endsIn), strings.Contains(path.Dir(rooted), "/build/lib"):
		return source.Ignored
	case slices.ContainsFunc(testEndings, endsIn), strings.HasPrefix(path.Base(name), "test_"), strings.HasPrefix(name, "testing/"):
		return source.TestCode
	}
	return role
}
