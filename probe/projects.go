package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/internal/trial"
	"gutcheck/langs"
	"gutcheck/runners"
)

// project is one folder with one runner. It is started when a test file of its own is first wanted.
type project struct {
	runner  trial.Runner
	dir     string
	checked bool
	session trial.Session
	failure error
	// testFiles is sorted, and is kept while the session is closed.
	testFiles []string
}

func (p *project) abilities() trial.Abilities {
	if p.session == nil {
		return trial.Abilities{}
	}
	return p.session.Abilities()
}

// unit is what a runner is asked to run: a test file.
type unit struct {
	project *project
	file    string
}

// selfCheckError ends the probe, whichever project it comes from.
type selfCheckError struct{ error }

func (e selfCheckError) Unwrap() error { return e.error }

// detectProjects returns the deepest projects first.
func detectProjects(in *inputs) ([]*project, error) {
	options := in.options
	if options.TestCommand != "" {
		return []*project{{runner: runners.Command(options.TestCommand, options.CheckCommand, options.JUnitXML), dir: in.repo.Prefix}}, nil
	}
	var projects []*project
	var names []string
	for _, runner := range runners.All() {
		names = append(names, runner.Name())
		if options.Runner != "" && options.Runner != runner.Name() {
			continue
		}
		dirs := runner.Detect(in.catalog.Tree, options.Runner != "")
		if len(dirs) == 0 && options.Runner != "" {
			dirs = []string{in.repo.Prefix}
		}
		for _, dir := range dirs {
			projects = append(projects, &project{runner: runner, dir: dir})
		}
	}
	if options.Runner != "" && projects == nil {
		return nil, fmt.Errorf("unknown runner %q: choose one of %s, or give --test-command", options.Runner, strings.Join(names, ", "))
	}
	slices.SortStableFunc(projects, func(a, b *project) int {
		return cmp.Compare(len(strings.TrimPrefix(b.dir, ".")), len(strings.TrimPrefix(a.dir, ".")))
	})
	return projects, nil
}

func (p *project) speaks(file string) bool {
	language, _ := langs.For(file)
	return language != nil && (p.runner.Languages() == nil || slices.Contains(p.runner.Languages(), language.Name()))
}

func (p *project) covers(file string) bool { return source.Within(file, p.dir) && p.speaks(file) }

// start opens a project once. A project that cannot start keeps its failure; the error is for what ends the probe.
func (l *lab) start(ctx context.Context, p *project) error {
	if p.session != nil || p.failure != nil {
		return nil
	}
	err := l.open(ctx, p)
	_, isBuild := errors.AsType[*trial.BuildError](err)
	_, isSelfCheck := errors.AsType[selfCheckError](err)
	if isBuild || isSelfCheck || ctx.Err() != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	p.failure = err
	return nil
}

func (l *lab) open(ctx context.Context, p *project) error {
	if !p.checked {
		installation, err := p.runner.Locate(ctx, l.catalog.Tree, p.dir)
		if err != nil {
			return err
		}
		if check := l.options.SelfCheck; check != nil && installation.Planted != nil {
			l.progress("checking %s on a planted project", p.runner.Name())
			planted := Planted{
				Runner: p.runner.Name(), Version: installation.Version, Files: installation.Planted, Links: installation.Links,
				TestCommand: installation.TestCommand, JUnitXML: installation.JUnitXML, Env: l.options.Env, Unconfined: l.options.Unconfined,
			}
			if err := check(ctx, planted); err != nil {
				return selfCheckError{err}
			}
		}
		p.checked = true
	}
	l.progress("starting %s", p.runner.Name())
	session, err := p.runner.Start(ctx, trial.Workspace{
		Tree: l.catalog.Tree, Root: l.copy.Root, State: l.copy.State, Cache: l.copy.Cache,
		Guarded: l.guarded, Built: l.options.BuildCommand != "", Launcher: l.launcher, Jobs: l.jobs(),
	}, p.dir)
	if err != nil {
		return err
	}
	files, err := session.TestFiles(ctx)
	if err != nil {
		session.Close()
		return err
	}
	p.session, p.testFiles = l.secrets.Session(session), slices.Sorted(slices.Values(files))
	return nil
}

// startAround starts the nearest projects of a changed file. It is an error if there are some and none can run.
func (l *lab) startAround(ctx context.Context, file string) error {
	var nearest []*project
	for _, p := range l.projects {
		if p.covers(file) && (nearest == nil || p.dir == nearest[0].dir) {
			nearest = append(nearest, p)
			if err := l.start(ctx, p); err != nil {
				return err
			}
		}
	}
	if nearest == nil || slices.ContainsFunc(nearest, func(p *project) bool { return p.session != nil }) {
		return nil
	}
	return nearest[0].failure
}

var errNoRunner = errors.New("no test runner was found for it")

// unitOf finds the project that runs a test file. If none does, the unit is zero, and obstacle says why
// unless the file is simply not among a working project's tests.
func (l *lab) unitOf(ctx context.Context, file string) (found unit, obstacle, err error) {
	covered := false
	for _, p := range l.projects {
		if !p.covers(file) {
			continue
		}
		if err := l.start(ctx, p); err != nil {
			return unit{}, nil, err
		}
		if p.abilities().RunsEverything {
			return unit{p, p.testFiles[0]}, nil, nil
		}
		if _, listed := slices.BinarySearch(p.testFiles, file); listed && p.session != nil {
			return unit{p, file}, nil, nil
		}
		covered, obstacle = true, cmp.Or(obstacle, p.failure)
	}
	if !covered {
		obstacle = errNoRunner
	}
	return unit{}, obstacle, nil
}

func (x *experiment) runnersUsed() []string {
	names := append([]string{}, x.plan.carried.Runners...)
	for _, p := range x.projects {
		if p.checked && !slices.Contains(names, p.runner.Name()) {
			names = append(names, p.runner.Name())
		}
	}
	slices.Sort(names)
	return names
}

// byProject splits units into lists that one runner can take, keeping their order.
func byProject(units []unit) [][]unit {
	var groups [][]unit
	for _, u := range units {
		i := slices.IndexFunc(groups, func(group []unit) bool { return group[0].project == u.project })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], u)
	}
	return groups
}
