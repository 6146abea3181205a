package lab

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"gutcheck/internal/trial"
	"gutcheck/probe/internal/evidence"
)

// opening is a project's runner from its start until it has listed its test files.
type opening struct {
	session  trial.Session
	files    []string
	isListed bool
	err      error
	refused  func() []trial.Refusal
}

// openTogether readies the projects that a batch is to open. They start in turn, since their builds may share a package, and then list
// their files side by side, which is most of what a package of a workspace costs.
func (l *Lab) openTogether(ctx context.Context, batch evidence.Batch) {
	if first := batch.Requests[0]; first.Kind != evidence.Open || l.loaded == nil || *l.loaded != buildFor(first, batch.Guards) {
		return
	}
	var begun []*opening
	for _, request := range batch.Requests {
		if p := &l.projects[request.Project]; p.session == nil && p.opening == nil {
			if l.begin(ctx, request.Project); p.opening.err != nil {
				break
			}
			begun = append(begun, p.opening)
		}
	}
	var group errgroup.Group
	group.SetLimit(l.jobs())
	for _, each := range begun {
		group.Go(func() error { each.list(ctx); return nil })
	}
	_ = group.Wait() // each keeps its own error
}

func (l *Lab) begin(ctx context.Context, position int) {
	o, planned := &opening{}, l.plan.Projects[position]
	l.projects[position].opening = o
	if o.err = l.locate(ctx, position); o.err != nil {
		return
	}
	l.progress("starting %s", planned.Runner.Name())
	o.refused = l.jail.Watch()
	o.session, o.err = planned.Runner.Start(ctx, trial.Workspace{
		Tree: l.plan.Catalog.Tree, Root: l.copy.Root, State: l.copy.State, Cache: l.copy.Cache,
		Guarded: l.rewritten, Built: l.settings.BuildCommand != "", Launcher: l.launcher, Jobs: l.jobs(),
	}, planned.Dir)
}

func (o *opening) list(ctx context.Context) {
	if o.err != nil || o.isListed {
		return
	}
	o.isListed = true
	if o.files, o.err = o.session.TestFiles(ctx); o.err != nil {
		o.session.Close()
	}
}

func (o *opening) failure() error {
	if o.refused == nil {
		return o.err
	}
	hint := refusalHint(o.refused())
	if failure, isBuild := errors.AsType[*trial.BuildError](o.err); isBuild {
		failure.Output += hint
	}
	return fmt.Errorf("%w%s", o.err, hint)
}
