// Package doctor shows what gutcheck finds on this machine and in this repository, and the fix for what is wrong.
package doctor

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"gutcheck/features/config"
	"gutcheck/internal/buildinfo"
	"gutcheck/internal/confine"
	"gutcheck/internal/git"
	"gutcheck/internal/text"
	"gutcheck/probe"
	"gutcheck/runners"
)

// Hooks tries the agent hooks, and writes what it saw. It reports whether any is installed, and whether all of those work.
type Hooks func(ctx context.Context, out io.Writer) (installed, working bool, err error)

// The marks before a line.
const (
	right = "✓"
	wrong = "✗"
	note  = "-"
)

type visit struct {
	out    io.Writer
	faults int
}

// Run examines the repository that holds dir, writes as it goes, and returns how many things are wrong.
func Run(ctx context.Context, dir string, hooks Hooks, out io.Writer) (faults int) {
	v := &visit{out: out}
	v.say(right, "gutcheck", "%s, %s/%s", buildinfo.Version(), runtime.GOOS, runtime.GOARCH)
	hasGit := v.git(ctx)
	settings, settingsErr := config.Load(dir)
	if settingsErr != nil {
		v.say(wrong, "settings", "%v", settingsErr)
	}
	v.confinement(settings.Options.Unconfined)
	if !hasGit {
		return v.faults
	}
	repo, err := git.Open(ctx, dir)
	if err != nil {
		v.say(wrong, "repository", "%v", err)
		return v.faults
	}
	if v.say(right, "repository", "%s", repo.Root); settingsErr == nil {
		settings.Options.Dir, settings.Options.Unconfined = dir, true // only gutcheck's own planted projects are run
		v.contents(ctx, settings.Options)
		v.hooks(ctx, hooks)
	}
	return v.faults
}

func (v *visit) say(mark, topic, format string, values ...any) {
	if mark == wrong {
		v.faults++
	}
	said := text.Block(strings.TrimSpace(fmt.Sprintf(format, values...)))
	fmt.Fprintf(v.out, "%s %-12s %s\n", mark, topic, strings.ReplaceAll(said, "\n", "\n"+strings.Repeat(" ", 15)))
}

var versionNumber = regexp.MustCompile(`\d+\.\d+(\.\d+)?`)

func (v *visit) git(ctx context.Context) bool {
	const oldest = "2.31"
	answer, err := exec.CommandContext(ctx, "git", "--version").Output()
	version := string(versionNumber.Find(answer))
	switch {
	case err != nil:
		v.say(wrong, "git", "it does not start (%v): install git %s or later", err, oldest)
	case semver.Compare("v"+version, "v"+oldest) < 0:
		v.say(wrong, "git", "%s is too old: install git %s or later", version, oldest)
	default:
		v.say(right, "git", "%s", version)
		return true
	}
	return false
}

func (v *visit) confinement(agreed bool) {
	const topic = "confinement"
	switch lack, err := confine.Try(); {
	case err != nil:
		v.say(wrong, topic, "it could not be tried: %v\nCheck that the temporary folder can be written.", err)
	case lack == nil:
		v.say(right, topic, "a planted write outside the copy and a planted connection were refused")
	case agreed:
		v.say(note, topic, "%v\nYou have agreed to probes without it.", lack)
	default:
		v.say(wrong, topic, "%v\nBroken code could delete your files or reach your servers. To agree to that, run: %s", lack, confine.Consent)
	}
}

func (v *visit) contents(ctx context.Context, options probe.Options) {
	found, err := probe.Survey(ctx, options)
	if err != nil {
		v.say(wrong, "runner", "%v", err)
		return
	}
	files := maps.Clone(found.Tests)
	if maps.Copy(files, found.Sources); len(files) == 0 {
		v.say(wrong, "language", "no file here is in a language that gutcheck reads (%s): run it in your project, or check exclude in gutcheck.toml",
			strings.Join(languages(), ", "))
	}
	for _, language := range slices.Sorted(maps.Keys(files)) {
		v.language(language, found)
	}
	for _, project := range found.Projects {
		if project.Fault != nil {
			v.say(wrong, "runner", "%s in %s: %v", project.Runner, project.Dir, project.Fault)
		} else {
			v.say(right, "runner", "%s in %s: %s", project.Runner, project.Dir, project.Version)
		}
	}
}

// language is at fault only if it has tests that nothing runs: a stray script needs no runner.
func (v *visit) language(name string, found probe.Contents) {
	counts := fmt.Sprintf("%s: %d source and %d test files", name, found.Sources[name], found.Tests[name])
	runs := func(project probe.Project) bool {
		return project.Languages == nil || slices.Contains(project.Languages, name)
	}
	switch {
	case slices.ContainsFunc(found.Projects, runs):
		v.say(right, "language", "%s", counts)
	case found.Tests[name] == 0:
		v.say(note, "language", "%s, and no runner", counts)
	default:
		v.say(wrong, "language", "%s, and no runner was found\nSet runner in gutcheck.toml to one of %s, or set test-command.",
			counts, strings.Join(runnersOf(name), ", "))
	}
}

func languages() []string {
	var names []string
	for _, runner := range runners.All() {
		names = append(names, runner.Languages()...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func runnersOf(language string) []string {
	var names []string
	for _, runner := range runners.All() {
		if slices.Contains(runner.Languages(), language) {
			names = append(names, runner.Name())
		}
	}
	return names
}

func (v *visit) hooks(ctx context.Context, try Hooks) {
	var seen strings.Builder
	switch installed, working, err := try(ctx, &seen); {
	case err != nil:
		v.say(wrong, "hooks", "%v", err)
	case !installed:
		v.say(note, "hooks", "%s", &seen)
	case working:
		v.say(right, "hooks", "%s", &seen)
	default:
		v.say(wrong, "hooks", "%s", &seen)
	}
}
