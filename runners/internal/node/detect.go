package node

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
)

// project is a folder with tests, and the runners that it uses.
type project struct {
	tools []*tool
	// scripts are the names of the scripts that start them, if any do.
	scripts []string
}

// Detect implements trial.Runner.
func (t *tool) Detect(tree *source.Tree, forced bool) []string {
	projects := survey(tree)
	dirs := slices.DeleteFunc(slices.Sorted(maps.Keys(projects)), func(dir string) bool { return !slices.Contains(projects[dir].tools, t) })
	if len(dirs) > 0 || !forced {
		return dirs
	}
	if len(projects) > 0 {
		return slices.Sorted(maps.Keys(projects))
	}
	if packages := packageDirs(tree); len(packages) > 0 {
		return packages[:1]
	}
	return []string{"."}
}

type surveyKey struct{}

// survey finds the projects of all the runners at once, since the claim of one rules out a guess for another.
func survey(tree *source.Tree) map[string]project {
	return source.Cached(tree, surveyKey{}, func() map[string]project {
		projects, packages := map[string]project{}, packageDirs(tree)
		for _, dir := range packages {
			if found := inspect(tree, dir, projects); len(found.tools) > 0 {
				projects[dir] = found
			}
		}
		addUnscripted(tree, packages, projects)
		dropHolders(tree, projects)
		return projects
	})
}

// dropHolders drops the guessed projects whose every test belongs to a project inside them.
func dropHolders(tree *source.Tree, projects map[string]project) {
	holds, runs := map[string]bool{}, map[string]bool{}
	for _, file := range tree.Paths {
		if !looksLikeTest(file) || notAProject.MatchString(file) {
			continue
		}
		for dir, isNearest := file, true; dir != "."; {
			if dir = path.Dir(dir); projects[dir].tools != nil {
				holds[dir], runs[dir], isNearest = true, runs[dir] || isNearest, false
			}
		}
	}
	maps.DeleteFunc(projects, func(dir string, p project) bool { return p.scripts == nil && holds[dir] && !runs[dir] })
}

var notAProject = regexp.MustCompile(`(^|/)(node_modules|_*fixtures?_*|testdata|vendor|third_party)/`)

type packageDirsKey struct{}

// packageDirs lists the folders that have a manifest, outer ones first.
func packageDirs(tree *source.Tree) []string {
	return source.Cached(tree, packageDirsKey{}, func() (dirs []string) {
		names := append([]string{"package.json"}, denoConfigNames...)
		if len(tree.Named("nx.json")) > 0 {
			names = append(names, "project.json")
		}
		for _, file := range tree.Named(names...) {
			if !notAProject.MatchString(file) {
				dirs = append(dirs, path.Dir(file))
			}
		}
		slices.SortFunc(dirs, func(a, b string) int { return cmp.Or(len(path.Join(a, "x"))-len(path.Join(b, "x")), cmp.Compare(a, b)) })
		return slices.Compact(dirs)
	})
}

// inspect believes the "test" script first, then scripts named like it, then configuration, then dependencies.
func inspect(tree *source.Tree, dir string, outer map[string]project) project {
	if _, scripted := scriptFor(tree, tree.Root, dir); scripted.tools != nil {
		return scripted
	}
	manifest := readManifest(tree, dir)
	guessed := toolsWhere(func(t *tool) bool { return t.isConfigured(tree, dir) })
	if len(guessed) == 0 {
		guessed = toolsWhere(func(t *tool) bool { return t.module != "" && manifest.mentions[t.module] })
	}
	return project{tools: slices.DeleteFunc(guessed, func(t *tool) bool {
		for parent, around := range outer {
			// A root that only holds the workspace's dependencies says nothing of a package's own configuration.
			if source.Within(dir, parent) && slices.Contains(around.tools, t) && (len(around.scripts) > 0 || !t.isConfigured(tree, dir)) {
				return true
			}
		}
		return false
	})}
}

func toolsWhere(holds func(*tool) bool) []*tool {
	return slices.DeleteFunc(slices.Clone(tools), func(t *tool) bool { return !holds(t) })
}

func (t *tool) isConfigured(tree *source.Tree, dir string) bool {
	for _, name := range t.configs {
		for extension := range strings.FieldsSeq("js cjs mjs ts cts mts json jsonc yaml yml") {
			if tree.Has(path.Join(dir, name+"."+extension)) {
				return true
			}
		}
	}
	return false
}

// addUnscripted adds the packages, or else the root, that hold tests which name their runner and which no project covers.
func addUnscripted(tree *source.Tree, packages []string, projects map[string]project) {
	for _, file := range tree.Paths {
		if !looksLikeTest(file) || notAProject.MatchString(file) {
			continue
		}
		home, covered := ".", false
		for _, dir := range slices.Concat([]string{"."}, packages) {
			if source.Within(file, dir) {
				home, covered = dir, covered || len(projects[dir].tools) > 0
			}
		}
		if covered {
			continue
		}
		content := tree.Read(file)
		if named := toolsWhere(func(t *tool) bool { return t.sign != nil && t.sign.Match(content) }); len(named) > 0 {
			projects[home] = project{tools: named[:1]}
		}
	}
}
