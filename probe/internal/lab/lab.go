// Package lab carries out runs in the throwaway copy. It is the only step of a probe that starts tests.
package lab

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"gutcheck/internal/confine"
	"gutcheck/internal/proc"
	"gutcheck/internal/sandbox"
	"gutcheck/internal/trial"
	"gutcheck/probe/internal/plan"
)

// Settings are the options of a probe that concern its processes. probe.Options describes them.
type Settings struct {
	BuildCommand  string
	Env           map[string]string
	Access        confine.Access
	Jobs          int
	Progress, Log func(string)
	// SelfCheck is given each installation of a runner before its first use. An error ends the probe.
	SelfCheck func(ctx context.Context, runner string, installation trial.Installation) error
}

// Lab is the copy and the runners that work in it.
type Lab struct {
	plan     *plan.Plan
	settings Settings
	copy     *sandbox.Copy
	jail     *confine.Jail
	launcher *proc.Launcher
	projects []project

	// loaded is what the copy holds, if anything, overlay what was written over it for that, and rewritten the user's files among those.
	loaded    *build
	overlay   map[string][]byte
	rewritten []string
	// used is set when tests have run since the copy was last put in order.
	used bool
}

// Open takes the repository's copy, once no other gutcheck has it.
func Open(ctx context.Context, p *plan.Plan, settings Settings) (*Lab, error) {
	l := &Lab{plan: p, settings: settings, projects: make([]project, len(p.Projects))}
	memory, err := memoryLimit()
	if err != nil {
		return nil, err
	}
	if l.copy, err = sandbox.Open(ctx, p.Repo, p.Listing, func() { l.progress("waiting for another gutcheck in this repository") }); err != nil {
		return nil, err
	}
	if l.jail, err = l.copy.Confine(settings.Access); err != nil {
		l.copy.Close()
		return nil, err
	}
	l.launcher = &proc.Launcher{Env: l.copy.Environment(settings.Env), Jail: l.jail, Log: p.Secrets.Lines(settings.Log), MemoryLimit: memory}
	return l, nil
}

// Close ends every process, and reports a full disk, which any result may have come of.
func (l *Lab) Close() error {
	full := l.copy.CheckSpace()
	l.closeSessions()
	l.launcher.Close()
	l.copy.Close()
	return full
}

const memoryEnv = "GUTCHECK_MEMORY_LIMIT"

// memoryLimit stops gutted code that allocates without end. The default is above what a build needs.
func memoryLimit() (bytes int64, err error) {
	const defaultMiB = "6144"
	given := cmp.Or(os.Getenv(memoryEnv), defaultMiB)
	mebibytes, err := strconv.ParseUint(given, 10, 32)
	if err != nil {
		return 0, fmt.Errorf("%s is %q: give a whole number of MiB, such as 2048, or 0 for no limit", memoryEnv, given)
	}
	return int64(mebibytes) << 20, nil
}

func (l *Lab) jobs() int { return cmp.Or(l.settings.Jobs, min(runtime.NumCPU(), 8)) }

func (l *Lab) progress(format string, args ...any) {
	if l.settings.Progress != nil {
		l.settings.Progress(fmt.Sprintf(format, args...))
	}
}

// shown makes a tool's text speak of the user's files, the same on every machine, and of no secret.
func (l *Lab) shown(message string) string {
	if message == "" {
		return ""
	}
	message = strings.ReplaceAll(l.plan.Secrets.Text(message), filepath.Join(l.copy.Root, l.plan.Repo.Prefix)+string(filepath.Separator), "")
	return strings.ReplaceAll(message, l.copy.Root, l.plan.Repo.Root)
}
