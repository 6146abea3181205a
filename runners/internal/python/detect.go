package python

import (
	"bytes"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/list"
	"gutcheck/internal/source"
	"gutcheck/internal/virtualenv"
)

var (
	testFolder    = regexp.MustCompile(`(^|/)tests?(/|$)`)
	pytestSection = regexp.MustCompile(`(?m)^\W*\[\s*(tool[.:])?pytest[\].\s]`)

	foreignFolders = []string{"node_modules", "site-packages", "vendor", "_vendor", "third_party", "testdata", "fixtures"}
	ownConfigs     = []string{"pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml"}
	sharedConfigs  = []string{"pyproject.toml", "tox.ini", "setup.cfg"}
	manifests      = []string{"pyproject.toml", "setup.py", "setup.cfg", "Pipfile", "requirements.txt", "manage.py"}
)

type projectsKey struct{ forced bool }

// Detect returns the folders from which this runner runs the repository's Python tests.
func (r Runner) Detect(tree *source.Tree, forced bool) []string {
	return list.Filter(projects(tree, forced), func(dir string) bool { return forced || runnerOf(tree, dir) == r })
}

func projects(tree *source.Tree, forced bool) []string {
	return source.Cached(tree, projectsKey{forced}, func() []string {
		dirs := map[string]bool{}
		owners := map[string]owner{}
		for _, file := range tree.Paths {
			if !strings.HasSuffix(file, ".py") || isForeign(path.Dir(file)) {
				continue
			}
			// A project that configures pytest may name its tests in any way.
			found := ownerOf(tree, path.Dir(file), owners)
			if !dirs[found.dir] && (forced || found.configured || isTestFile(file) || isUnittestFile(tree, file)) {
				dirs[found.dir] = true
			}
		}
		return slices.Sorted(maps.Keys(dirs))
	})
}

// ownFiles returns the Python files of a project, less those of the projects inside it.
func ownFiles(tree *source.Tree, dir string) []string {
	nested := nestedProjects(tree, dir)
	return list.Filter(tree.Under(dir), func(file string) bool {
		return strings.HasSuffix(file, ".py") && !isForeign(path.Dir(file)) &&
			!slices.ContainsFunc(nested, func(other string) bool { return source.Within(file, other) })
	})
}

// testsFolder returns the deepest folder that holds all the test files of a project.
func testsFolder(tree *source.Tree, dir string) string {
	files := list.Filter(ownFiles(tree, dir), isTestFile)
	if len(files) == 0 {
		return dir
	}
	folder := path.Dir(files[0])
	for !source.Within(files[len(files)-1], folder) { // they are sorted
		folder = path.Dir(folder)
	}
	return folder
}

func isUnittestFile(tree *source.Tree, file string) bool {
	return strings.HasPrefix(path.Base(file), "test") && bytes.Contains(tree.Read(file), []byte("TestCase"))
}

// isTestFile goes by pytest's default names.
func isTestFile(file string) bool {
	stem, isPython := strings.CutSuffix(path.Base(file), ".py")
	return isPython && (strings.HasPrefix(stem, "test_") || strings.HasSuffix(stem, "_test"))
}

func isForeign(dir string) bool {
	for folder := range strings.SplitSeq(dir, "/") {
		if slices.Contains(foreignFolders, folder) || (folder != "." && strings.HasPrefix(folder, ".")) {
			return true
		}
	}
	return false
}

// owner is the project that a folder belongs to.
type owner struct {
	dir        string
	configured bool
}

// ownerOf finds the nearest folder that configures pytest or, below that, has an environment of its own: the members
// of a workspace are tested from its top. With no configuration above it, any manifest starts a project.
func ownerOf(tree *source.Tree, dir string, known map[string]owner) owner {
	found, ok := known[dir]
	if ok {
		return found
	}
	found = owner{dir: dir, configured: configures(tree, dir)}
	if !found.configured && dir != "." {
		above := ownerOf(tree, path.Dir(dir), known)
		if !hasAny(tree, dir, manifests) || testFolder.MatchString(dir) || above.configured && len(virtualenv.In(tree.Abs(dir))) == 0 {
			found = above
		}
	}
	known[dir] = found
	return found
}

func configures(tree *source.Tree, dir string) bool {
	return hasAny(tree, dir, ownConfigs) || slices.ContainsFunc(sharedConfigs, func(name string) bool {
		file := path.Join(dir, name)
		return tree.Has(file) && pytestSection.Match(tree.Read(file))
	})
}

func hasAny(tree *source.Tree, dir string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return tree.Has(path.Join(dir, name)) })
}

// nestedProjects returns the other projects below dir, whose tests are theirs to run.
func nestedProjects(tree *source.Tree, dir string) []string {
	return slices.DeleteFunc(slices.Clone(projects(tree, false)), func(other string) bool {
		return other == dir || !source.Within(other, dir)
	})
}

// fallbackPath returns the folders to import from when nothing else has a module: src, and those that hold a test
// folder. They are what a Makefile would put in PYTHONPATH, or the folder that people run pytest from.
func fallbackPath(tree *source.Tree, dir string) []string {
	folders := []string{dir}
	for _, file := range tree.Under(dir) {
		if !isTestFile(file) {
			continue
		}
		if place := testFolder.FindStringIndex(file); place != nil {
			parent := path.Clean(file[:place[0]])
			if source.Within(parent, dir) && !slices.Contains(folders, parent) && !tree.Has(path.Join(parent, "__init__.py")) {
				folders = append(folders, parent)
			}
		}
	}
	for _, folder := range folders {
		if src := path.Join(folder, "src"); len(tree.Under(src)) > 0 {
			folders = append(folders, src)
		}
	}
	return folders[1:]
}
