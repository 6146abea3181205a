package node

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/internal/trial"
	"gutcheck/runners/internal/installed"
)

// Name implements trial.Runner.
func (t *tool) Name() string { return t.name }

// Languages implements trial.Runner.
func (t *tool) Languages() []string { return []string{"javascript"} }

// Locate implements trial.Runner.
func (t *tool) Locate(_ context.Context, tree *source.Tree, dir string) (trial.Installation, error) {
	if t.engine != nil {
		return t.locateEngine(tree.Root, dir)
	}
	program, err := exec.LookPath("node")
	if err != nil {
		return trial.Installation{}, fmt.Errorf("the tests in %s need Node.js, and node is not on PATH: install Node.js 20 or later", describe(dir))
	}
	version := installed.Stamp(program)
	installation := trial.Installation{Version: version, Planted: t.planted.project()}
	if t.module == "" {
		return installation, nil
	}
	found, err := t.installed(tree.Root, dir)
	if err != nil {
		return trial.Installation{}, err
	}
	installation.Version = fmt.Sprintf("%s %s, %s", t.module, found.Version, version)
	if found.plugged.home != "" {
		installation.Planted = found.plugged.plant(installation.Planted)
	} else {
		installation.Links = map[string]string{"node_modules": found.modules}
	}
	return installation, nil
}

// module is an installed npm package.
type module struct {
	// modules is the node_modules that holds its folder.
	folder, modules string
	// program is an engine's executable.
	program string
	plugged plugged

	Name    string
	Version string
	Bin     json.RawMessage
	// BundledVersions is how a repackaged runner, which has a version of its own, names the real one.
	BundledVersions map[string]string
	Dependencies    map[string]string
}

var errNoModule = errors.New("not installed")

// findModule looks where node does: in Yarn's map, or in each node_modules from dir up, past the root too.
func findModule(root, dir, name string) (module, error) {
	if found, err := findPlugged(root, dir, name); err == nil {
		return found, nil
	}
	for folder := filepath.Join(root, filepath.FromSlash(dir)); ; folder = filepath.Dir(folder) {
		modules := filepath.Join(folder, "node_modules")
		found := module{folder: filepath.Join(modules, name), modules: modules}
		if content, err := os.ReadFile(filepath.Join(found.folder, "package.json")); err == nil {
			return found, json.Unmarshal(content, &found)
		}
		if folder == filepath.Dir(folder) {
			return module{}, errNoModule
		}
	}
}

func (t *tool) installed(root, dir string) (module, error) {
	if t.engine != nil {
		return t.findEngine(root, dir)
	}
	found, err := findModule(root, dir, t.module)
	if t == vitest {
		if own, isThere := vitestOfVitePlus(root, dir); isThere && (err != nil || usesVitePlus(root, dir)) {
			found, err = own, nil
		}
	}
	if err != nil {
		return found, fmt.Errorf("%s uses %s, which is not installed in node_modules: %s", describe(dir), t.module, installAdvice(root, dir))
	}
	if bundled := found.BundledVersions[t.module]; bundled != "" {
		found.Version = bundled
	} else if found.Name != "" && found.Name != t.module {
		return found, nil // the numbers of a fork say nothing of the runner's
	}
	major, _, _ := strings.Cut(found.Version, ".")
	if number, err := strconv.Atoi(major); err == nil && number < t.oldest {
		return found, fmt.Errorf("%s has %s %s, and gutcheck needs %d or later: upgrade it, or use --test-command",
			describe(dir), t.module, found.Version, t.oldest)
	}
	return found, nil
}

func installAdvice(root, dir string) string {
	has := func(name string) bool {
		_, inProject := os.Stat(filepath.Join(root, filepath.FromSlash(dir), name))
		_, inRoot := os.Stat(filepath.Join(root, name))
		return inProject == nil || inRoot == nil
	}
	switch {
	case has("bun.lock"), has("bun.lockb"):
		return "run `bun install`"
	case has("pnpm-lock.yaml"):
		return "run `pnpm install`"
	case has("yarn.lock"):
		return "run `yarn install`"
	}
	return "run `npm install`"
}

func describe(dir string) string {
	if dir == "." {
		return "the project"
	}
	return dir
}

// bin returns the path of the program that has the package's name.
func (m module) bin() string {
	var program string
	var programs map[string]string
	if json.Unmarshal(m.Bin, &programs) == nil {
		program = cmp.Or(programs[m.Name], programs[filepath.Base(m.folder)])
	} else {
		_ = json.Unmarshal(m.Bin, &program) // with neither form, node says that there is nothing to start
	}
	return filepath.Join(m.folder, filepath.FromSlash(program))
}
