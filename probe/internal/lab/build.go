package lab

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gutcheck/internal/list"
	"gutcheck/internal/proc"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/internal/plan"
)

// build is one state of the copy.
type build struct {
	kind buildKind
	// version is that of the guards, and mutant the one that is written in.
	version int
	mutant  plan.Mutant
}

type buildKind int

const (
	guarded buildKind = iota
	unguarded
	rewritten
	atStart
)

func buildFor(request evidence.Request, guards evidence.Guards) build {
	switch {
	case request.Kind == evidence.AtStart:
		return build{kind: atStart}
	case request.Kind == evidence.Mutated && request.Rebuilt:
		return build{kind: rewritten, mutant: request.Mutants[0]}
	case request.Kind == evidence.Unguarded || request.Rebuilt:
		return build{kind: unguarded}
	}
	return build{kind: guarded, version: guards.Version}
}

// load puts the copy in the state that a request needs. It returns what it wrote over the copy, if it had to.
func (l *Lab) load(ctx context.Context, request evidence.Request, guards evidence.Guards) (made source.Instrumented, err error) {
	wanted := buildFor(request, guards)
	if l.loaded != nil && *l.loaded == wanted {
		return made, nil
	}
	switch wanted.kind {
	case guarded:
		made, err = l.instrument(guards)
	case rewritten:
		made.Files = l.plan.Rewrite(wanted.mutant).Files
	case atStart:
		made.Files, err = l.plan.FilesAtStart(ctx)
	case unguarded:
	}
	if err != nil {
		return made, err
	}
	if request.Rebuilt && request.Run.Reuse && l.loaded != nil && l.loaded.kind != atStart && l.settings.BuildCommand == "" {
		l.outdateSessions(differing(l.overlay, made.Files))
	} else {
		l.closeSessions()
	}
	l.jail.SetRebuilt(wanted.kind == rewritten)
	l.progress("preparing the copy")
	l.loaded, l.overlay, l.used = nil, made.Files, false
	l.rewritten = list.Filter(slices.Sorted(maps.Keys(made.Files)), l.plan.Catalog.Tree.Has)
	if err = l.copy.Sync(ctx, made.Files); err == nil {
		err = l.runBuildCommand(ctx)
	}
	if err == nil {
		l.loaded = &wanted
	}
	return made, err
}

// differing lists the files that two overlays do not leave the same.
func differing(one, other map[string][]byte) []string {
	names := slices.Concat(slices.Sorted(maps.Keys(one)), slices.Sorted(maps.Keys(other)))
	return list.Filter(list.Distinct(names), func(name string) bool {
		return one[name] == nil || other[name] == nil || !bytes.Equal(one[name], other[name])
	})
}

func (l *Lab) runBuildCommand(ctx context.Context) error {
	command := l.settings.BuildCommand
	if command == "" {
		return nil
	}
	l.progress("running the build command")
	dir := filepath.Join(l.copy.Root, l.plan.Repo.Prefix)
	path := strings.Join([]string{filepath.Join(dir, "node_modules", ".bin"), l.launcher.Getenv("PATH")}, string(os.PathListSeparator))
	refused := l.jail.Watch()
	exit, err := l.launcher.Run(ctx, proc.Command{Args: proc.Shell(command), Dir: dir, Purpose: proc.Build, Env: []string{"PATH=" + path}})
	if hint := refusalHint(refused()); err == nil && exit.Code != 0 {
		output := fmt.Sprintf("%s\n%s exited with %d%s", strings.TrimSpace(exit.Output), command, exit.Code, hint)
		return &trial.BuildError{Output: output, Places: l.placesIn(exit.Output)}
	}
	return err
}

// refusalHint ends the text of a tool's failure.
func refusalHint(refused []trial.Refusal) string {
	if len(refused) == 0 {
		return ""
	}
	return fmt.Sprintf("\nIt was refused %s. To allow that, add to gutcheck.toml: %s", refused[0], refused[0].Setting())
}

var fileAndLine = regexp.MustCompile(`([\w./-]+\.\w+)[:(](\d+)`)

// placesIn finds the lines of guarded files that a compiler's output names.
func (l *Lab) placesIn(output string) []trial.Place {
	var places []trial.Place
	for _, match := range fileAndLine.FindAllStringSubmatch(output, -1) {
		for _, file := range l.rewritten {
			if strings.HasSuffix("/"+file, "/"+match[1]) || strings.HasSuffix(match[1], "/"+file) {
				line, _ := strconv.Atoi(match[2])
				places = append(places, trial.Place{File: file, Line: line})
			}
		}
	}
	return places
}

// repair undoes what tests and gutted code may have done to the copy. A build's output must stay as it was built.
func (l *Lab) repair(ctx context.Context) error {
	if !l.used {
		return nil
	}
	l.used = false
	isBuilt := slices.ContainsFunc(l.projects, func(p project) bool { return p.session != nil && p.session.Abilities().Built })
	return l.copy.Repair(ctx, l.settings.BuildCommand == "" && !isBuilt)
}
