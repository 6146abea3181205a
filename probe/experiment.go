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
	// rechecked is set once every failure was run again with no guards.
	rechecked bool
	// atStart is how the old tests that fail did before the change. It is nil until that is known.
	atStart *variant
	// anyBroken is set once a test file did not load.
	anyBroken bool
}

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
		case errors.Is(err, errConfined) || (err != nil && l.deniedAbove(err.Error())):
			l.unconfine()
		case isBuild && !p.retreat(failure):
			return x, &BrokenError{"the project does not build, even with no guard in it; fix this and run again:\n" + l.shownText(failure.Output)}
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
	for _, step := range []func(context.Context) error{x.tryChangedTests, x.proveFunctions, x.explainTest, x.proveLines, x.traceTheRest, x.traceBesideRefused} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// tryChangedTests goes as far as accusing them before any other work, which the time budget may cut off.
func (x *experiment) tryChangedTests(ctx context.Context) error {
	changed, err := x.startChanged(ctx)
	if err != nil {
		return err
	}
	if err := x.trace(ctx, filter(changed, x.needsTrace)); err != nil {
		return err
	}
	if err := x.gutInSeries(ctx, x.toProve()); err != nil {
		return err
	}
	return x.tryAccusations(ctx)
}

func (x *experiment) proveFunctions(ctx context.Context) error {
	// What one round traces may show that a carried proof no longer holds.
	for proved := -1; proved < len(x.toProve()); {
		proved = len(x.toProve())
		if err := x.prove(ctx, x.toProve()); err != nil {
			return err
		}
	}
	return x.tryAccusations(ctx)
}

func (x *experiment) proveLines(ctx context.Context) error {
	err := x.prove(ctx, x.plan.inRole(lineMutant, identityStub))
	x.judged = err == nil && !x.options.Deep
	return err
}

// traceTheRest traces every test that might reach the functions for which more than a proof is wanted.
func (x *experiment) traceTheRest(ctx context.Context) error {
	var units []unit
	for _, t := range x.plan.inRole(changedFunction, tracedFunction) {
		if !x.options.Regressions && !x.options.Deep && t.role != tracedFunction && !canBake(t) {
			continue
		}
		for more := true; more; {
			wave, err := x.widen(ctx, t, len(x.catalog.Tree.Paths))
			if err != nil {
				return err
			}
			units, more = append(units, wave...), len(wave) > 0
		}
	}
	return x.trace(ctx, filter(units, x.needsTrace))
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
	var units []unit
	for _, p := range x.projects {
		if p.abilities().RunsEverything {
			units = append(units, unit{p, p.testFiles[0]})
		}
	}
	for _, file := range x.scope.testFiles() {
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

func (x *experiment) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(x.warnings, warning) {
		x.warnings = append(x.warnings, warning)
	}
}
