package cargo

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"gutcheck/internal/trial"
)

type session struct {
	*catalog
	// baseline holds each test's trial.Outcome with no mutant, by its *testCase.
	baseline sync.Map
}

func newSession(p *project) *session { return &session{catalog: newCatalog(p)} }

func (s *session) TestFiles(context.Context) ([]string, error) {
	return slices.Sorted(maps.Keys(s.targetsOf)), nil
}

func (*session) Close() {}

// pass is one Run in progress.
type pass struct {
	*session
	run      trial.Run
	folder   *trial.Folder
	deadline time.Time // zero if there is none
	outcomes map[*testCase]*trial.Outcome
}

func (s *session) Run(ctx context.Context, run trial.Run) (trial.Result, error) {
	cases, broken, err := s.cases(ctx, run.Files)
	if err != nil {
		return trial.Result{}, err
	}
	folder, err := trial.OpenFolder(s.State, run)
	if err != nil {
		return trial.Result{}, err
	}
	defer folder.Close()
	p := &pass{session: s, run: run, folder: folder, outcomes: map[*testCase]*trial.Outcome{}}
	if run.Limit > 0 {
		p.deadline = time.Now().Add(run.Limit)
	}
	for _, c := range cases {
		p.outcomes[c] = &trial.Outcome{}
	}
	remaining, err := p.runBystanders(ctx, cases)
	if err == nil {
		err = p.runEach(ctx, remaining)
	}
	hits := folder.Hits()
	for c, outcome := range p.outcomes {
		outcome.Hits = hits[c.ID.String()]
	}
	// A child process whose environment was cleared names no test, so each test then needs a folder of its own.
	if err == nil && run.Alone && len(hits[""]) > 0 {
		err = p.runApart(ctx, cases)
	}
	return p.result(cases, broken), err
}

func (p *pass) runApart(ctx context.Context, cases []*testCase) (err error) {
	for _, c := range cases {
		if err == nil && p.outcomes[c].Status != trial.TimedOut && p.outcomes[c].Status != trial.Unfinished {
			*p.outcomes[c], err = p.rerun(ctx, c, p.run.Mutant, p.run.Limit)
		}
	}
	return err
}

// limit returns the time that is left, which is negative once it has passed, and 0 if it has no end.
func (p *pass) limit() time.Duration {
	if p.deadline.IsZero() {
		return 0
	}
	return time.Until(p.deadline) | 1
}

// runEach runs the tests side by side, as cargo test does. Tests that take turns through a lock in their
// process have none here, so a failure only stands once it has happened alone too.
func (p *pass) runEach(ctx context.Context, cases []*testCase) error {
	width := max(1, p.Jobs)
	if p.isSerial() || len(cases) == 1 {
		width = 1
	}
	err := p.runSideBySide(ctx, cases, width)
	if err != nil || width == 1 {
		return err
	}
	return p.runSideBySide(ctx, slices.DeleteFunc(slices.Clone(cases), func(c *testCase) bool { return !p.outcomes[c].Status.Red() }), 1)
}

func (p *pass) runSideBySide(ctx context.Context, cases []*testCase, width int) error {
	var group errgroup.Group
	group.SetLimit(width)
	for _, c := range cases {
		group.Go(func() (err error) {
			*p.outcomes[c] = trial.Outcome{}
			if limit := p.limit(); limit >= 0 {
				*p.outcomes[c], err = p.execute(ctx, c, p.folder, limit)
			}
			return err
		})
	}
	return group.Wait()
}

const (
	bystanders = "(bystanders)"
	// batchSize keeps a command line short enough for every system.
	batchSize = 200
)

// runBystanders runs together the tests that never reached the mutant's guard, since they need no process of their
// own as long as they still pass and miss it. It returns the tests that are left to run.
func (p *pass) runBystanders(ctx context.Context, cases []*testCase) ([]*testCase, error) {
	byProgram := map[*program][]*testCase{}
	for _, c := range cases {
		if baseline, ok := p.baseline.Load(c); ok && p.run.Mutant.Guard != 0 && c.filter != "" {
			if _, reached := baseline.(trial.Outcome).Hits[p.run.Mutant.Guard]; !reached && baseline.(trial.Outcome).Status == trial.Passed {
				byProgram[c.program] = append(byProgram[c.program], c)
			}
		}
	}
	for tests, all := range byProgram {
		for batch := range slices.Chunk(all, batchSize) {
			if err := p.runBatch(ctx, tests, batch); err != nil {
				return nil, err
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(cases), func(c *testCase) bool { return p.outcomes[c].Status == trial.Passed }), nil
}

func (p *pass) runBatch(ctx context.Context, tests *program, batch []*testCase) error {
	command := tests.command([]string{p.folder.Env(), trial.TestEnv + "=" + bystanders}, "--exact")
	for _, c := range batch {
		command.Args = append(command.Args, c.filter)
	}
	if command.Limit = p.limit() / 2; command.Limit < 0 {
		return nil
	}
	exit, err := p.Launcher.Run(ctx, command)
	if _, reached := p.folder.Hits()[bystanders][p.run.Mutant.Guard]; err != nil || reached || counts(exit.Output)[0] != len(batch) {
		return err
	}
	for _, c := range batch {
		*p.outcomes[c] = trial.Outcome{Status: trial.Passed, Duration: exit.Duration / time.Duration(len(batch))}
	}
	return nil
}

func (p *pass) result(cases []*testCase, broken map[string]string) trial.Result {
	result := trial.Result{Broken: broken}
	for _, c := range cases {
		test := c.TestResult
		test.Outcome = *p.outcomes[c]
		result.Tests = append(result.Tests, test)
		result.TimedOut = result.TimedOut || test.Status == trial.TimedOut || test.Status == trial.Unfinished && p.limit() < 0
		if p.run.Mutant.Guard == 0 {
			p.baseline.Store(c, test.Outcome)
		}
	}
	return result
}
