package python

import (
	"path"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/convention"
)

// Role is asked of every file in the repository, where regular expressions would take a second for 50,000.
var (
	ignoredFolders = []string{"testdata", "__pycache__", "venv", ".venv", ".tox", ".nox", ".eggs"}
	testFolders    = []string{
		"test", "tests", "__tests__", "unit_test", "unit_tests", "integration_test", "integration_tests",
		"functional_test", "functional_tests", "e2e_test", "e2e_tests",
	}
	ignoredEndings = []string{"/noxfile.py", "/doc/conf.py", "/docs/conf.py", "/doc/source/conf.py", "/docs/source/conf.py"}
	testEndings    = []string{"_test.py", "_tests.py", "/tests.py", "/conftest.py"}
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
	switch dir, base := path.Dir(name), path.Base(name); {
	case convention.Under(dir, ignoredFolders...), convention.IsVendored(dir), convention.IsGeneratedPath(dir, base),
		slices.ContainsFunc(ignoredEndings, endsIn), strings.Contains(path.Dir(rooted), "/build/lib"):
		return source.Ignored
	case convention.Under(dir, testFolders...), slices.ContainsFunc(testEndings, endsIn), strings.HasPrefix(base, "test_"), strings.HasPrefix(name, "testing/"):
		return source.TestCode
	}
	return source.Production
}
