// Package difference finds an input on which a function and another version of it differ.
//
// It runs tests once more. When one calls the function, the guard hands over the arguments and waits. This package
// sends inputs, the guard calls each version on a copy of its own, and sends back the outcomes. So the calls are made
// in the test's own setting and confinement, under any runner, and the search is the same for every language.
package difference

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"gutcheck/internal/list"
	"gutcheck/internal/trial"
	"gutcheck/probe/internal/plan"
	"gutcheck/probe/result"
)

// Task asks for calls of one function. Its numbers are positions in the plan's targets.
type Task struct {
	Function int
	// Rivals are the old bodies and line mutants to compare with today's code. They may be those of a helper.
	Rivals []int
	// Files are the test files that call it, about so many times.
	Files []string
	Calls int
	// Budget bounds the time in the function's calls.
	Budget time.Duration
	// HasAccess is set if the tests may use a server or a folder outside the copy.
	HasAccess bool
}

// Finding is what came of one rival.
type Finding struct {
	Target int
	result.Contrast
	// Test is the trial.TestID.String of the difference's test.
	Test string
}

// Run runs test files with a mutant that turns the guards to the search.
type Run func(files []string, mutant trial.Mutant, fresh bool) error

// Supports reports whether the guards of a target's language can take part.
func Supports(t *plan.Target) bool {
	return slices.Contains([]string{"go", "javascript", "python"}, t.Document.Language.Name())
}

// Declined is the finding for a rival that is not tried.
func Declined(target int, why string) Finding {
	return Finding{Target: target, Contrast: result.Contrast{Comparison: &result.Comparison{Doubt: why}}}
}

// Search takes one run to search, and a fresh one to confirm what that found. State is a folder that tests may write.
func Search(ctx context.Context, p *plan.Plan, tasks []Task, state string, run Run) ([]Finding, error) {
	const mostRounds = 3
	rivals, contests := newContests(p, tasks, filepath.Base(filepath.Dir(state)))
	for round := range mostRounds {
		isCutOff := round == 0 || round == 1 && slices.ContainsFunc(contests, func(c *contest) bool { return c.obstacle == endedProcess })
		due := list.Filter(contests, func(c *contest) bool { return c.begin(isCutOff) })
		if len(due) == 0 {
			break
		}
		var files []string
		for _, c := range due {
			files = append(files, c.files()...)
			c.awaitClock(ctx)
		}
		err := serve(state, due, func(mutant trial.Mutant) error { return run(list.Distinct(files), mutant, round > 0) })
		if err != nil {
			return nil, err
		}
		for _, c := range due {
			c.end()
		}
	}
	return list.Map(rivals, (*rival).finding), nil
}
