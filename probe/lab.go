package probe

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"gutcheck/internal/confine"
	"gutcheck/internal/proc"
	"gutcheck/internal/sandbox"
	"gutcheck/internal/source"
	"gutcheck/internal/store"
	"gutcheck/internal/trial"
)

// lab is the throwaway copy and the runners that work in it.
type lab struct {
	*inputs
	copy     *sandbox.Copy
	jail     *confine.Jail
	launcher *proc.Launcher
	projects []*project
	guarded  []string
}

func openLab(ctx context.Context, in *inputs) (*lab, error) {
	memory, err := memoryLimit()
	if err != nil {
		return nil, err
	}
	projects, err := detectProjects(in)
	if err != nil {
		return nil, err
	}
	box, err := sandbox.Open(ctx, in.repo, in.listing, func() { in.progress("waiting for another gutcheck in this repository") })
	if err != nil {
		return nil, err
	}
	jail, err := box.Confine(confine.Access{Write: in.options.AllowWrite, Connect: in.options.AllowConnect, Unconfined: in.options.Unconfined})
	if err != nil {
		box.Close()
		return nil, err
	}
	l := &lab{inputs: in, copy: box, jail: jail, projects: projects}
	l.launcher = &proc.Launcher{Env: box.Environment(in.options.Env), Jail: jail, Log: in.options.Log, ReadOnly: in.repo.Root, MemoryLimit: memory}
	if cache, err := filepath.EvalSymlinks(store.CacheDir()); err == nil && source.Within(filepath.ToSlash(in.repo.Root), filepath.ToSlash(cache)) {
		l.launcher.ReadOnly = "" // a planted project, beside which tools must be able to make their caches
	}
	if l.mayAttachAgents() {
		l.launcher.ReadOnly = ""
	}
	return l, nil
}

func (l *lab) close() {
	l.closeSessions()
	l.launcher.Close()
	l.copy.Close()
}

func (l *lab) closeSessions() {
	for _, p := range l.projects {
		if p.session != nil {
			p.session.Close()
		}
		p.session, p.failure = nil, nil
	}
}

func (l *lab) jobs() int { return cmp.Or(l.options.Jobs, min(runtime.NumCPU(), 8)) }

// load makes the copy equal to the user's tree with the overlay on top, and builds it.
func (l *lab) load(ctx context.Context, overlay map[string][]byte) error {
	l.closeSessions()
	l.progress("preparing the copy")
	if err := l.copy.Sync(ctx, overlay); err != nil {
		return err
	}
	l.guarded = slices.DeleteFunc(slices.Sorted(maps.Keys(overlay)), func(path string) bool { return !l.catalog.Tree.Has(path) })
	if l.options.BuildCommand == "" {
		return nil
	}
	l.progress("running the build command")
	dir := filepath.Join(l.copy.Root, l.repo.Prefix)
	path := strings.Join([]string{filepath.Join(dir, "node_modules", ".bin"), l.launcher.Getenv("PATH")}, string(os.PathListSeparator))
	exit, err := l.launcher.Run(ctx, proc.Command{Args: proc.Shell(l.options.BuildCommand), Dir: dir, Env: []string{"PATH=" + path}})
	if err == nil && exit.Code != 0 {
		output := fmt.Sprintf("%s\n%s exited with %d", strings.TrimSpace(exit.Output), l.options.BuildCommand, exit.Code)
		return &trial.BuildError{Output: output, Places: l.placesIn(exit.Output)}
	}
	return err
}

var fileAndLine = regexp.MustCompile(`([\w./-]+\.\w+)[:(](\d+)`)

// placesIn finds the lines of guarded files that a compiler's output names.
func (l *lab) placesIn(output string) []trial.Place {
	var places []trial.Place
	for _, match := range fileAndLine.FindAllStringSubmatch(output, -1) {
		for _, file := range l.guarded {
			if strings.HasSuffix("/"+file, "/"+match[1]) || strings.HasSuffix(match[1], "/"+file) {
				line, _ := strconv.Atoi(match[2])
				places = append(places, trial.Place{File: file, Line: line})
			}
		}
	}
	return places
}

// repair undoes what gutted code may have done to the copy. A build's output must stay as it was built.
func (l *lab) repair(ctx context.Context) error {
	return l.copy.Repair(ctx, l.options.BuildCommand == "")
}

// shownText makes a runner's text speak of the user's files, and keeps it short and the same on every machine.
func (l *lab) shownText(message string) string {
	const longest = 3000
	message = strings.ReplaceAll(l.secrets.Text(message), filepath.Join(l.copy.Root, l.repo.Prefix)+string(filepath.Separator), "")
	message = strings.TrimSpace(strings.ReplaceAll(message, l.copy.Root, l.repo.Root))
	if len(message) > longest {
		message = strings.ToValidUTF8(message[:longest*2/3]+"\n…\n"+message[len(message)-longest/3:], "")
	}
	return message
}
