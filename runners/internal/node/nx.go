package node

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"gutcheck/internal/proc"
	"gutcheck/internal/source"
)

// nxTarget is one of a project's targets, or the defaults for some.
type nxTarget struct {
	Executor, Command string
	Options           map[string]any
	DependsOn         []any
}

// nxWorkspace is what matters here of an nx.json, and the folder that it is in.
type nxWorkspace struct {
	dir            string
	TargetDefaults map[string]nxTarget
	Plugins        []any
}

// nearest gives the folder, from dir up to the root, that has one of the files, and that file's content.
func nearest(tree *source.Tree, dir string, names ...string) (home string, content []byte) {
	for ; ; dir = path.Dir(dir) {
		for _, name := range names {
			if tree.Has(path.Join(dir, name)) {
				return dir, tree.Read(path.Join(dir, name))
			}
		}
		if dir == "." {
			return "", nil
		}
	}
}

func nxAround(tree *source.Tree, dir string) (workspace nxWorkspace, found bool) {
	home, content := nearest(tree, dir, "nx.json")
	workspace.dir = home
	readJSON(content, &workspace)
	return workspace, home != ""
}

// targets gives those that a project declares, over their defaults.
func (w nxWorkspace) targets(tree *source.Tree, dir string) map[string]nxTarget {
	var inPackage struct {
		Nx struct{ Targets map[string]nxTarget }
	}
	readJSON(tree.Read(path.Join(dir, "package.json")), &inPackage)
	project := inPackage.Nx
	readJSON(tree.Read(path.Join(dir, "project.json")), &project)
	for name, own := range project.Targets {
		defaults, found := w.TargetDefaults[own.Executor]
		if !found {
			defaults = w.TargetDefaults[name]
		}
		options := map[string]any{}
		maps.Copy(options, defaults.Options)
		maps.Copy(options, own.Options)
		if own.DependsOn == nil {
			own.DependsOn = defaults.DependsOn
		}
		project.Targets[name] = nxTarget{cmp.Or(own.Executor, defaults.Executor), cmp.Or(own.Command, defaults.Command), options, own.DependsOn}
	}
	return project.Targets
}

var configuresTests = regexp.MustCompile(`\btest\s*:`)

// nxScripts writes a project's test targets as scripts: those that it declares, and the one that a plugin infers.
func nxScripts(tree *source.Tree, dir string, own map[string]string) map[string]string {
	workspace, found := nxAround(tree, dir)
	if !found {
		return nil
	}
	scripts := map[string]string{}
	plugins := strings.Join(words(workspace.Plugins), " ")
	switch {
	case own["test"] != "" && !strings.HasPrefix(own["test"], "nx test") || dir == workspace.dir:
	case strings.Contains(plugins, "@nx/jest") && jest.isConfigured(tree, dir):
		scripts["test"] = "jest"
	case strings.Contains(plugins, "@nx/vite") && (vitest.isConfigured(tree, dir) || viteConfiguresTests(tree, dir)):
		scripts["test"] = "vitest"
	}
	project, _ := filepath.Rel(workspace.dir, dir) // one lies in the other
	for name, target := range workspace.targets(tree, dir) {
		if text := target.asScript(filepath.ToSlash(project)); text != "" && strings.Contains(name, "test") {
			scripts[name] = text
		}
	}
	return scripts
}

func viteConfiguresTests(tree *source.Tree, dir string) bool {
	return slices.ContainsFunc(strings.Fields("js mjs cjs ts mts cts"), func(extension string) bool {
		return configuresTests.Match(tree.Read(path.Join(dir, "vite.config."+extension)))
	})
}

// asScript writes a target for the folder of its project. Nx starts an executor in the workspace's.
func (t nxTarget) asScript(project string) string {
	tokens := strings.NewReplacer("{workspaceRoot}/", "", "{workspaceRoot}", ".", "{projectRoot}", project)
	option := func(names ...string) string {
		for _, name := range names {
			if text := cmp.Or(words(t.Options[name])...); text != "" {
				return tokens.Replace(text)
			}
		}
		return ""
	}
	top, _ := filepath.Rel(project, ".") // it lies below
	steps := []string{proc.Quote("cd", path.Join(filepath.ToSlash(top), option("cwd")))}
	for name, value := range table(t.Options["env"]) {
		steps = append(steps, "export "+name+"="+proc.Quote(cmp.Or(words(value)...)))
	}
	passed := func(names ...string) (flags []string) {
		for _, name := range names {
			if value, isGiven := t.Options[name]; isGiven {
				flags = append(flags, "--"+name+"="+tokens.Replace(fmt.Sprint(value)))
			}
		}
		return flags
	}
	switch executor := strings.Replace(t.Executor, "@nrwl/", "@nx/", 1); {
	case executor == "@nx/jest:jest":
		steps = append(steps, proc.Quote(append([]string{"jest", "--config", option("jestConfig")}, passed("testTimeout", "runInBand", "maxWorkers")...)...))
	case executor == "@nx/vite:test" || executor == "@nx/vitest:test":
		call := proc.Quote(append([]string{"vitest", "--root", project}, passed("mode")...)...)
		if config := option("configFile", "config"); config != "" {
			call += ` --config "$PWD"/` + proc.Quote(config)
		}
		steps = append(steps, call)
	case executor == "nx:run-script" && option("script") != "test":
		return proc.Quote("npm", "run", option("script"))
	case t.Command != "" || executor == "nx:run-commands":
		commands, _ := t.Options["commands"].([]any)
		for _, command := range append(commands, t.Command, t.Options["command"]) {
			if detailed := table(command); detailed != nil {
				command = detailed["command"]
			}
			if text := strings.Join(words(command), " "); text != "" {
				steps = append(steps, tokens.Replace(text))
			}
		}
	default:
		return ""
	}
	return strings.Join(steps, " && ")
}

// nxVariables gives what Nx loads for a target from the .env files of its project and workspace, the last winning.
func nxVariables(tree *source.Tree, dir, target string) (env []string) {
	workspace, found := nxAround(tree, dir)
	if !found {
		return nil
	}
	for _, folder := range []string{workspace.dir, dir} {
		for name := range strings.FieldsSeq(".env .local.env .env.local .T.env .T.local.env .env.T .env.T.local") {
			values, _ := godotenv.UnmarshalBytes(bytes.TrimPrefix(tree.Read(path.Join(folder, strings.Replace(name, "T", target, 1))), byteOrderMark))
			for _, variable := range slices.Sorted(maps.Keys(values)) {
				if _, isSet := os.LookupEnv(variable); !isSet {
					env = append(env, variable+"="+values[variable])
				}
			}
		}
	}
	return env
}
