package lab

import (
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
	"gutcheck/langs/catalog"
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

// load puts the copy in the state that a request needs. It returns the guards that the languages left out.
func (l *Lab) load(ctx context.Context, request evidence.Request, guards evidence.Guards) (refused map[int]string, err error) {
	wanted := buildFor(request, guards)
	if l.loaded != nil && *l.loaded == wanted {
		return nil, nil
	}
	var overlay map[string][]byte
	switch wanted.kind {
	case guarded:
		overlay, refused, err = l.instrument(guards)
	case rewritten:
		overlay = l.plan.Rewrite(wanted.mutant).Files
	case atStart:
		overlay, err = l.plan.FilesAtStart(ctx)
	case unguarded:
	}
	if err != nil {
		return nil, err
	}
	l.closeSessions()
	l.jail.SetRebuilt(wanted.kind == rewritten)
	l.progress("preparing the copy")
	l.loaded, l.used = nil, false
	l.rewritten = list.Filter(slices.Sorted(maps.Keys(overlay)), l.plan.Catalog.Tree.Has)
	if err = l.copy.Sync(ctx, overlay); err == nil {
		err = l.runBuildCommand(ctx)
	}
	if err == nil {
		l.loaded = &wanted
	}
	return refused, err
}

func (l *Lab) instrument(guards evidence.Guards) (overlay map[string][]byte, refused map[int]string, err error) {
	overlay, refused = map[string][]byte{}, map[int]string{}
	for language, files := range fileJobs(l.plan.Targets, guards) {
		result, err := language.Instrument(source.Job{Tree: l.plan.Catalog.Tree, Root: l.copy.Root, State: l.copy.State, Files: files})
		if err != nil {
			return nil, nil, fmt.Errorf("insert the guards for %s: %w", language.Name(), err)
		}
		maps.Copy(overlay, result.Files)
		maps.Copy(refused, result.Refused)
	}
	return overlay, refused, nil
}

func fileJobs(targets []*plan.Target, guards evidence.Guards) map[source.Language][]source.FileJob {
	targets = list.Filter(targets, func(t *plan.Target) bool { _, live := guards.Fallbacks[t.Guard]; return live && t.OwnsGuard() })
	slices.SortStableFunc(targets, func(a, b *plan.Target) int {
		if a.Document != b.Document {
			return strings.Compare(a.Document.Path, b.Document.Path)
		}
		return a.Span().Start - b.Span().Start
	})
	jobs := map[source.Language][]source.FileJob{}
	for _, own := range list.Group(targets, func(t *plan.Target) *catalog.Document { return t.Document }) {
		document := own[0].Document
		job := source.FileJob{Path: document.Path, Content: document.Content}
		for _, t := range own {
			if t.Edit != nil {
				job.Switches = append(job.Switches, source.Switch{ID: t.Guard, Mutation: t.Edit.Mutation, InfectionCheck: t.InfectionCheck})
			} else {
				job.Guards = append(job.Guards, source.Guard{ID: t.Guard, Function: *t.Function, Fallback: guards.Fallbacks[t.Guard]})
			}
		}
		jobs[document.Language] = append(jobs[document.Language], job)
	}
	return jobs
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
	return l.copy.Repair(ctx, l.settings.BuildCommand == "")
}
