package node

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/runners/internal/node/script"
)

// project is a folder with tests, and the runners that it uses.
type project struct {
	tools []*tool
	// scripts are the names of the scripts that start them, if any do.
	scripts []string
}

// manifest is what matters here of a package.json.
type manifest struct {
	name    string
	scripts map[string]string
	// mentions holds the names of its dependencies and of its own fields, where runners keep their settings.
	mentions map[string]bool
}

var byteOrderMark = []byte("\uFEFF")

func readManifest(tree *source.Tree, dir string) manifest {
	var fields map[string]json.RawMessage
	found := manifest{scripts: map[string]string{}, mentions: map[string]bool{}}
	// What is not valid is left empty: npm could not run it either.
	_ = json.Unmarshal(bytes.TrimPrefix(tree.Read(path.Join(dir, "package.json")), byteOrderMark), &fields)
	_ = json.Unmarshal(fields["name"], &found.name)
	var scripts map[string]string
	_ = json.Unmarshal(fields["scripts"], &scripts)
	maps.Copy(found.scripts, scripts)
	for _, group := range []string{"dependencies", "devDependencies"} {
		_ = json.Unmarshal(fields[group], &fields)
	}
	for name := range fields {
		found.mentions[name] = true
	}
	config, _ := readDenoConfig(tree, dir)
	for name, task := range config.Tasks {
		if detailed, isDetailed := task.(map[string]any); isDetailed {
			task = denoTaskAsScript(detailed)
		}
		found.scripts[name] = cmp.Or(append([]string{found.scripts[name]}, words(task)...)...)
	}
	return found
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
		return projects
	})
}

var notAProject = regexp.MustCompile(`(^|/)(node_modules|_*fixtures?_*|testdata|vendor|third_party)/`)

// packageDirs lists the folders that have a package.json or a deno.json, outer ones first.
func packageDirs(tree *source.Tree) []string {
	var dirs []string
	for _, file := range tree.Named(append([]string{"package.json"}, denoConfigNames...)...) {
		if !notAProject.MatchString(file) && !slices.Contains(dirs, path.Dir(file)) {
			dirs = append(dirs, path.Dir(file))
		}
	}
	slices.SortStableFunc(dirs, func(a, b string) int { return len(path.Join(a, "x")) - len(path.Join(b, "x")) })
	return dirs
}

var sideScript = regexp.MustCompile(`(?i)watch|e2e|browser|bench|debug|update|\bui\b`)

// inspect believes the "test" script first, then scripts named like it, then configuration, then dependencies.
func inspect(tree *source.Tree, dir string, outer map[string]project) project {
	manifest := readManifest(tree, dir)
	scripts := script.Package{Folder: tree.Abs(dir), Scripts: manifest.scripts}
	alike := slices.DeleteFunc(slices.Concat(scripts.Names("test:unit"), scripts.Names("unit"), scripts.Names("test**")), sideScript.MatchString)
	for _, name := range slices.Concat([]string{"test"}, alike) {
		started := toolsWhere(func(t *tool) bool { return len(t.commands(scripts, []string{name})) > 0 })
		if len(started) > 0 {
			return project{tools: started, scripts: []string{name}}
		}
	}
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
