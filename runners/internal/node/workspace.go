package node

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"gutcheck/internal/jsruntime"
	"gutcheck/internal/source"
	"gutcheck/runners/internal/node/script"
)

var sideScript = regexp.MustCompile(`(?i)watch|e2e|browser|bench|debug|update|\bui\b`)

// testScripts lists the names of the scripts that may run a package's tests, best first.
func testScripts(scripts script.Package) []string {
	alike := slices.Concat(scripts.Names("test:unit"), scripts.Names("unit"), scripts.Names("test**"))
	return append([]string{"test"}, slices.DeleteFunc(alike, sideScript.MatchString)...)
}

// scriptFor finds the script that starts a package's runners, in the tree or its copy at root. The one that the
// test script of a workspace around it asks for comes first, with the variables and arguments that this gives it.
func scriptFor(tree *source.Tree, root, dir string) (scripts script.Package, found project) {
	at := func(dir string) script.Package {
		return script.Package{Folder: filepath.Join(root, filepath.FromSlash(dir)), Scripts: readManifest(tree, dir).scripts}
	}
	var calls []script.Command
	for outer := dir; outer != "."; {
		outer = path.Dir(outer)
		for _, name := range testScripts(at(outer)) {
			calls = append(calls, slices.DeleteFunc(at(outer).Commands(name), func(call script.Command) bool {
				return call.Program != script.Delegated || sideScript.MatchString(call.Args[0])
			})...)
		}
	}
	for _, name := range testScripts(at(dir)) {
		calls = append(calls, script.Command{Args: []string{name}})
	}
	for _, call := range calls {
		scripts = at(dir)
		scripts.Env, scripts.Args = append(nxVariables(tree, dir, call.Args[0]), call.Env...), call.Args[1:]
		if started := toolsWhere(func(t *tool) bool { return len(t.commands(scripts, call.Args[:1])) > 0 }); len(started) > 0 {
			return scripts, project{tools: started, scripts: slices.Concat(call.Args[:1], browserScripts(scripts, started))}
		}
	}
	return at(dir), project{}
}

// browserScripts names the scripts, such as test:browser, with which a project that uses Vitest runs its other tests.
func browserScripts(scripts script.Package, started []*tool) []string {
	return slices.DeleteFunc(scripts.Names("test**"), func(name string) bool {
		before, after, found := strings.Cut(name, "browser")
		return !found || sideScript.MatchString(before+after) || !slices.Contains(started, vitest) || len(vitest.commands(scripts, []string{name})) == 0
	})
}

// prerequisites gives the tasks that Turborepo or Nx runs before a package's script: "build", or "^build" for its dependencies'.
func prerequisites(tree *source.Tree, dir string, names []string) (tasks []string) {
	for _, name := range names {
		if workspace, found := nxAround(tree, dir); found {
			target, isDeclared := workspace.targets(tree, dir)[name]
			if !isDeclared {
				target = workspace.TargetDefaults[name]
			}
			tasks = append(tasks, words(target.DependsOn)...)
		}
		for from := dir; ; from = path.Dir(from) {
			var turbo struct{ Tasks, Pipeline map[string]nxTarget }
			home, content := nearest(tree, from, "turbo.json", "turbo.jsonc")
			readJSON(content, &turbo)
			for _, key := range []string{name, readManifest(tree, dir).name + "#" + name} {
				tasks = append(tasks, words(slices.Concat(turbo.Tasks[key].DependsOn, turbo.Pipeline[key].DependsOn))...)
			}
			if from = home; home == "" || home == "." {
				break
			}
		}
	}
	return tasks
}

// builder builds the packages of a workspace that a project's tests import as build output, where no guard would be.
type builder struct {
	*suite
	// isAsked is set when the workspace's own command builds them before it tests.
	isAsked   bool
	rebuilt   map[string]bool
	complaint string
}

type buildLockKey struct{}

// buildDependencies takes the packages whose tests a project runs. It returns whether any of their dependencies
// needed building, and the first complaint.
func (s *suite) buildDependencies(ctx context.Context, dirs []string, isAsked bool) (built bool, complaint string, err error) {
	lock := source.Cached(s.workspace.Tree, buildLockKey{}, func() *sync.Mutex { return &sync.Mutex{} })
	lock.Lock()
	defer lock.Unlock()
	b := &builder{suite: s, isAsked: isAsked, rebuilt: map[string]bool{}}
	for _, dir := range dirs {
		below, err := b.dependenciesOf(ctx, dir)
		if err != nil {
			return false, "", err
		}
		built = built || below
	}
	return built, b.complaint, nil
}

func (b *builder) dependenciesOf(ctx context.Context, dir string) (anyBuilt bool, err error) {
	for _, other := range dependencies(b.workspace.Tree, dir) {
		if _, isSeen := b.rebuilt[other]; !isSeen {
			b.rebuilt[other] = false
			below, err := b.dependenciesOf(ctx, other)
			if b.rebuilt[other] = below; err == nil && b.needsBuild(other, below) {
				b.rebuilt[other], err = true, b.buildOnce(ctx, other)
			}
			if err != nil {
				return false, err
			}
		}
		anyBuilt = anyBuilt || b.rebuilt[other]
	}
	return anyBuilt, nil
}

var loadable = regexp.MustCompile(`\.[cm]?jsx?$`)

func (b *builder) needsBuild(dir string, isBuiltBelow bool) bool {
	tree, manifest := b.workspace.Tree, readManifest(b.workspace.Tree, dir)
	outputs := slices.DeleteFunc(slices.Clone(manifest.entries), func(entry string) bool {
		return !loadable.MatchString(entry) || isTracked(tree, path.Join(dir, entry))
	})
	if len(outputs) == 0 || manifest.scripts["build"] == "" {
		return false
	}
	var builtAt time.Time
	for _, entry := range outputs {
		files, _ := filepath.Glob(tree.Abs(path.Join(dir, entry))) // a bad pattern has none
		if len(files) > 0 && modified(files[0]).After(builtAt) {
			builtAt = modified(files[0])
		}
	}
	if builtAt.IsZero() {
		return b.isAsked // or else the tests get on without it, through an alias
	}
	isInside := func(file string) bool { return source.Within(file, dir) }
	isNewer := func(file string) bool { return modified(tree.Abs(file)).After(builtAt) }
	return isBuiltBelow || slices.ContainsFunc(b.workspace.Guarded, isInside) || b.isAsked && slices.ContainsFunc(tree.Under(dir), isNewer)
}

func modified(file string) time.Time {
	if info, err := os.Stat(file); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

// buildOnce leaves a mark for other projects, which goes with the output when the copy is next loaded.
func (b *builder) buildOnce(ctx context.Context, dir string) error {
	mark := b.abs(fmt.Sprintf("%s/built-%.8x", jsruntime.Dir, sha256.Sum256([]byte(dir))))
	complaint, err := os.ReadFile(mark)
	if err != nil {
		said, err := b.build(ctx, dir, []script.Command{runScript("build")})
		if err != nil {
			return err
		}
		complaint = []byte(said)
		_ = os.WriteFile(mark, complaint, 0o600) // without it, the package is only built again
	}
	if b.complaint == "" {
		b.complaint = string(complaint)
	}
	return nil
}
