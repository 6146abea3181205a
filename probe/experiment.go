package probe

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gutcheck/internal/source"
	"gutcheck/internal/trial"
)

// experiment is one attempt at a plan, with one set of guards.
type experiment struct {
	*lab
	scope *scope
	plan  *plan

	traced   map[unit]*tracedFile
	tests    []*test
	testByID map[trial.TestID]*test
	loads    map[string]loads
	nearest  map[string][]string
	warnings []string
	// judged is set once every run that the verdicts need was made.
	judged bool
}

const (
	firstWave  = 3 // test files for each function
	waveGrowth = 4
)

// conduct carries out the plan, starting again with fewer guards whenever one breaks the build.
// After an error, the experiment holds what was learnt before it.
func conduct(ctx context.Context, l *lab, s *scope, p *plan) (*experiment, error) {
	for {
		x := newExperiment(l, s, p)
		err := x.run(ctx)
		failure, isBuild := errors.AsType[*trial.BuildError](err)
		switch {
		case ctx.Err() != nil:
			return x, context.Cause(ctx)
		case errors.Is(err, errConfined):
			l.unconfine()
		case isBuild && !p.retreat(failure):
			return x, fmt.Errorf("the project does not build, even with no guard in it; fix this and run again:\n%s", l.shownText(failure.Output))
		case !isBuild:
			return x, err
		}
	}
}

func newExperiment(l *lab, s *scope, p *plan) *experiment {
	for _, t := range p.targets {
		t.record, t.pending = record{function: t.Function, only: onlyValues[t.role]}, nil
	}
	return &experiment{
		lab: l, scope: s, plan: p, traced: map[unit]*tracedFile{}, testByID: map[trial.TestID]*test{},
		loads: map[string]loads{}, nearest: map[string][]string{},
	}
}

var onlyValues = map[role]source.Value{lineMutant: source.High, identityStub: source.Identity}

func (x *experiment) run(ctx context.Context) error {
	overlay, err := x.instrument(x.plan.targets)
	if err != nil {
		return err
	}
	if err := x.load(ctx, overlay); err != nil {
		return err
	}
	first, err := x.startChanged(ctx)
	if err != nil {
		return err
	}
	if err := x.prove(ctx, x.plan.inRole(changedFunction), first); err != nil {
		return err
	}
	if err := x.explainTest(ctx); err != nil {
		return err
	}
	if err := x.tryAccusations(ctx); err != nil {
		return err
	}
	if err := x.prove(ctx, x.plan.inRole(lineMutant, identityStub), nil); err != nil {
		return err
	}
	x.judged = !x.options.Deep
	return x.traceAll(ctx, filter(x.plan.inRole(changedFunction, tracedFunction), func(t *target) bool {
		return x.options.Regressions || x.options.Deep || t.role == tracedFunction || canBake(t)
	}))
}

// startChanged starts the projects that hold the change, and returns the changed test files.
func (x *experiment) startChanged(ctx context.Context) ([]unit, error) {
	files := x.scope.testFiles()
	for _, t := range x.plan.inRole(changedFunction, tracedFunction) {
		files = append(files, t.Document.Path)
	}
	for _, file := range files {
		if err := x.startAround(ctx, file); err != nil {
			return nil, err
		}
	}
	if x.options.TestCommand != "" {
		files = slices.Concat(x.scope.testFiles(), files[len(files)-1:]) // the command runs whether or not a test file is known
	} else {
		files = x.scope.testFiles()
	}
	var units []unit
	for _, file := range files {
		found, obstacle, err := x.unitOf(ctx, file)
		if err != nil {
			return nil, err
		}
		if obstacle != nil {
			x.warn("%s was not run: %s", x.shown(file), x.shownText(obstacle.Error()))
		} else if found.project != nil {
			units = append(units, found)
		}
	}
	return units, nil
}

// prove traces ever more test files for the targets that are not yet caught, and guts them in the tests found.
func (x *experiment) prove(ctx context.Context, targets []*target, first []unit) error {
	for _, t := range targets {
		if t.refusal != "" {
			t.hinder(ReasonNoGuard, t.refusal)
		} else if len(t.values()) == 0 {
			t.hinder(ReasonNoGuard, "its body does nothing that a wrong one would do differently")
		}
	}
	targets = filter(targets, func(t *target) bool { return t.refusal == "" })
	for count, wave := firstWave, first; ; count, wave = count*waveGrowth, nil {
		for _, t := range unproven(targets) {
			// A changed test file that names the function is most likely its test.
			if slices.ContainsFunc(first, func(u unit) bool { return count == firstWave && x.shows(namesIt, u.file, t) }) {
				continue
			}
			more, err := x.widen(ctx, t, count)
			if err != nil {
				return err
			}
			wave = append(wave, more...)
		}
		if err := x.trace(ctx, wave); err != nil {
			return err
		}
		if err := x.gutInSeries(ctx, unproven(targets)); err != nil {
			return err
		}
		// While untraced tests may still give a quick proof, whole files wait unless they hold untried tests.
		if err := x.gutWholeFiles(ctx, filter(targets, func(t *target) bool { return len(wave) == 0 || t.hasUntried() })); err != nil {
			return err
		}
		if len(wave) == 0 {
			break
		}
	}
	for _, t := range targets {
		t.exhausted = true
	}
	return nil
}

func unproven(targets []*target) []*target {
	return filter(targets, func(t *target) bool { return len(t.open()) > 0 || len(t.values()) == 0 })
}

func (r *record) hasUntried() bool {
	return slices.ContainsFunc(r.open(), func(value source.Value) bool {
		return r.any(func(w *witness) bool { return w.usable() && w.under[value] == nil })
	})
}

// traceAll traces every test file that might reach the targets.
func (x *experiment) traceAll(ctx context.Context, targets []*target) error {
	for {
		var wave []unit
		for _, t := range targets {
			more, err := x.widen(ctx, t, len(x.catalog.Tree.Paths))
			if err != nil {
				return err
			}
			wave = append(wave, more...)
		}
		if len(wave) == 0 {
			return nil
		}
		if err := x.trace(ctx, wave); err != nil {
			return err
		}
	}
}

func (x *experiment) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(x.warnings, warning) {
		x.warnings = append(x.warnings, warning)
	}
}
