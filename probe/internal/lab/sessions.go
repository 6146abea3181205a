package lab

import (
	"context"
	"errors"
	"slices"

	"gutcheck/internal/trial"
	"gutcheck/probe/internal/evidence"
)

// project is one of the plan's, with its runner at work.
type project struct {
	located bool
	session trial.Session
	files   []string
	// outdated lists the files of the copy that changed since the session last knew them.
	outdated []string
	// opening is set while a session is not yet taken into use.
	opening *opening
}

// selfCheckError ends the probe, whichever project it comes from.
type selfCheckError struct{ error }

func (e selfCheckError) Unwrap() error { return e.error }

// open answers a request to open a project. One that cannot start has a failure; the error is for what ends the probe.
func (l *Lab) open(ctx context.Context, e *evidence.Entry) error {
	err := l.start(ctx, e.Project)
	p := l.projects[e.Project]
	if e.Opened.Located = p.located; err == nil {
		abilities := p.session.Abilities()
		e.Opened.TestFiles, e.Opened.CanRerun, e.Opened.RunsEverything = p.files, abilities.Rerun != nil, abilities.RunsEverything
		e.Opened.BuildsFolders = abilities.BuildsFolders
		return nil
	}
	_, isBuild := errors.AsType[*trial.BuildError](err)
	if _, isSelfCheck := errors.AsType[selfCheckError](err); isBuild || isSelfCheck || ctx.Err() != nil {
		return err
	}
	e.Failure = l.shown(err.Error())
	return nil
}

// start gives a project a session in the copy as it is now loaded.
func (l *Lab) start(ctx context.Context, position int) error {
	p := &l.projects[position]
	if changed := p.outdated; len(changed) > 0 {
		p.outdated = nil
		return p.session.Abilities().Refresh(ctx, changed, l.rewritten)
	}
	if p.session != nil {
		return nil
	}
	if p.opening == nil {
		l.begin(ctx, position)
	}
	opened := p.opening
	p.opening = nil
	if opened.list(ctx); opened.err != nil {
		return opened.failure()
	}
	p.session, p.files = l.plan.Secrets.Session(opened.session), slices.Sorted(slices.Values(opened.files))
	return nil
}

func (l *Lab) locate(ctx context.Context, position int) error {
	p, planned := &l.projects[position], l.plan.Projects[position]
	if p.located {
		return nil
	}
	installation, err := planned.Runner.Locate(ctx, l.plan.Catalog.Tree, planned.Dir)
	if err != nil {
		return err
	}
	if check := l.settings.SelfCheck; check != nil && installation.Planted != nil {
		l.progress("checking %s on a planted project", planned.Runner.Name())
		if err := check(ctx, planned.Runner.Name(), installation); err != nil {
			return selfCheckError{err}
		}
	}
	p.located = true
	return nil
}

// outdateSessions keeps those that can take in a change of files, and closes the others.
func (l *Lab) outdateSessions(changed []string) {
	for i := range l.projects {
		if p := &l.projects[i]; p.session != nil && p.session.Abilities().Refresh != nil {
			p.outdated = append(p.outdated, changed...)
		} else {
			p.close()
		}
	}
}

func (l *Lab) closeSessions() {
	for i := range l.projects {
		l.projects[i].close()
	}
}

func (p *project) close() {
	if p.session != nil {
		p.session.Close()
	}
	if p.opening != nil && p.opening.err == nil {
		p.opening.session.Close()
	}
	p.session, p.outdated, p.opening = nil, nil, nil
}
