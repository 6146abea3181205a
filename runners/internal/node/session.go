// Package node drives the JavaScript test runners: node:test, Vitest, Jest, Mocha, AVA, Jasmine, Bun and Deno.
//
// Each runner has a shim, in the folder shims, that takes a job from a file and appends events to another.
package node

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"gutcheck/internal/jsruntime"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
	"gutcheck/runners/internal/host"
	"gutcheck/runners/internal/node/script"
)

//go:embed shims/*.cjs shims/*.mjs
var shims embed.FS

// session is one project's use of one runner. Its test script may call the runner more than once.
type session struct {
	suites []*suite
	// nested are the folders of inner projects, which run their own files.
	nested []string
	// buildComplaint is what the project's build printed, if it was needed and failed.
	buildComplaint string
	built          bool
	// buildAgain makes whatever output the tests need of the copy as it now is.
	buildAgain func(context.Context) error

	listing sync.Mutex
	owners  map[string]*suite
	// spoilt counts, by test file, the controls that failed in a reused worker.
	spoilt map[string]int
	// isRefreshed is set while processes may be at work that began before files were rewritten.
	isRefreshed bool
	// reusedFiles counts those that were run in one with no mutant.
	reusedFiles int
}

// Start implements trial.Runner.
func (t *tool) Start(ctx context.Context, workspace trial.Workspace, dir string) (trial.Session, error) {
	base := suite{tool: t, workspace: workspace, writing: &sync.Mutex{}}
	var err error
	if t != nodeTest {
		if base.module, err = t.installed(workspace.Root, dir); err != nil {
			return nil, err
		}
	}
	if base.shims, err = writeShims(workspace.State); err != nil {
		return nil, fmt.Errorf("write the shims for %s: %w", t.name, err)
	}
	if base.guards, err = jsruntime.Ensure(workspace.Root); err != nil {
		return nil, err
	}
	projects := survey(workspace.Tree)
	scripts, _ := scriptFor(workspace.Tree, workspace.Root, dir)
	commands := t.commands(scripts, projects[dir].scripts)
	if base.scripted = len(commands) > 0; !base.scripted {
		commands = []script.Command{{Dir: "."}}
	}
	opened := &session{spoilt: map[string]int{}}
	for _, command := range commands {
		each := base
		each.idle, each.lane = &host.Pool[*host.Process]{Size: workspace.Jobs}, newLane()
		each.dir, each.args, each.nodeFlags, each.env = path.Join(dir, command.Dir), command.Args, command.NodeFlags, withPlugAndPlay(workspace, dir, command.Env)
		opened.suites = append(opened.suites, &each)
	}
	for inner, project := range projects {
		if inner != dir && source.Within(inner, dir) && (t == nodeTest || !base.scripted || slices.Contains(project.tools, t)) {
			opened.nested = append(opened.nested, inner)
		}
	}
	opened.buildAgain = func(ctx context.Context) error { return opened.build(ctx, dir, scripts, projects[dir].scripts) }
	if !workspace.Built {
		if err := opened.buildAgain(ctx); err != nil {
			return nil, err
		}
	}
	return opened, nil
}

// writeShims puts them under a node_modules, which compilers and bundlers leave alone.
func writeShims(state string) (string, error) {
	parent, err := os.MkdirTemp(state, "shims-")
	if err != nil {
		return "", err
	}
	files, err := fs.Sub(shims, "shims")
	if err != nil {
		return "", err
	}
	folder := filepath.Join(parent, "node_modules", "gutcheck")
	return folder, os.CopyFS(folder, files)
}

// TestFiles implements trial.Session.
func (s *session) TestFiles(ctx context.Context) ([]string, error) {
	owners, err := s.list(ctx)
	return slices.Sorted(maps.Keys(owners)), err
}

// list maps each test file to the first call of the runner that takes it.
func (s *session) list(ctx context.Context) (map[string]*suite, error) {
	s.listing.Lock()
	defer s.listing.Unlock()
	if s.owners != nil {
		return s.owners, nil
	}
	owners := map[string]*suite{}
	for _, each := range s.suites {
		files, err := each.list(ctx)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			if owners[file] == nil && !s.isNested(file) {
				owners[file] = each
			}
		}
	}
	s.owners = owners
	return owners, nil
}

func (s *session) isNested(name string) bool {
	return slices.ContainsFunc(s.nested, func(dir string) bool { return source.Within(name, dir) })
}

// Close implements trial.Session.
func (s *session) Close() {
	for _, each := range s.suites {
		each.idle.Close()
	}
}
