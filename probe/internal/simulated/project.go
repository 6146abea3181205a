// Package simulated stands in for the lab, so that the scheduler and the judge can be tested with no runner.
// The source and the tests are real JavaScript, and a table says how each test does under each mutant.
package simulated

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"gutcheck/internal/git"
	"gutcheck/internal/list"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
	"gutcheck/langs/catalog"
	"gutcheck/probe/internal/evidence"
	"gutcheck/probe/internal/plan"
	"gutcheck/probe/internal/scope"
	"gutcheck/probe/result"
)

// SourceFile holds the project's functions.
const SourceFile = "src.js"

// Project is a change, and what running its tests would show.
type Project struct {
	// Source is today's SourceFile, and Before the base's, if it had one.
	Source, Before string
	Tests          []Test
	Settings       plan.Settings
	Focus          result.Place
	// NoRerun takes away the fast path.
	NoRerun bool
	// OldBodyRefusal, if set, keeps the old bodies out of the guarded copy.
	OldBodyRefusal string
	// Seed decides when flaky tests fail.
	Seed uint64
	// Tamper, if set, may change each entry before the log gets it.
	Tamper func(*evidence.Entry)
}

// Test is one test of a project.
type Test struct {
	Name, Body string
	// File is "a.test.js" unless it is set.
	File string
	// Old is set for a test that the change leaves as it was.
	Old bool
	// Reaches names the functions that it runs, and Seen is what their guards see.
	Reaches []string
	Seen    trial.Hit
	// Misses lists the code with which the blocks start that it does not run, of its own or of those functions.
	Misses []string
	// Under gives its status under "FUNCTION VALUE", where a line mutant's value is "line" and an old body's "old",
	// and under "old bodies" and "base". It passes otherwise.
	// With no mutant, the key is "" or, for a copy with no guards, "unguarded".
	Under map[string]trial.Status
	// Message is its text when it fails.
	Message string
	// Duration is how long it takes. After, if set, names a test without which it always ends as Alone says.
	Duration time.Duration
	After    string
	Alone    trial.Status
	// Chance is how often it fails at random, under the mutants that Wavers names or, if that is empty, in any run.
	Chance float64
	Wavers []string
}

func (t Test) id() trial.TestID { return trial.TestID{File: cmp.Or(t.File, "a.test.js"), Key: t.Name} }

// Log plans the project's probe, and returns its empty log.
func (p Project) Log(t testing.TB) *evidence.Log {
	t.Helper()
	files := map[string]string{SourceFile: p.Source}
	for _, test := range p.Tests {
		file := test.id().File
		files[file] = cmp.Or(files[file], "import { f, g } from './src.js';\n") + fmt.Sprintf("test(%q, () => { %s });\n", test.Name, test.Body)
	}
	root := t.TempDir()
	for name, content := range files {
		require.NoError(t, os.WriteFile(filepath.Join(root, name), []byte(content), 0o600))
	}
	sources := &catalog.Catalog{Tree: source.NewTree(root, slices.Collect(maps.Keys(files))), Excluded: func(string) bool { return false }}
	in := &scope.Inputs{Settings: scope.Settings{Focus: p.Focus}, Repo: git.Repo{Root: root, Prefix: "."}, Catalog: sources}
	change, err := scope.Find(t.Context(), in)
	require.NoError(t, err)
	change.Base = "base"
	change.ChangedLines = func(context.Context, string) (git.Lines, error) {
		lines := git.Lines{}
		for i, line := range strings.Split(p.Source, "\n") {
			lines[i+1] = !strings.Contains(p.Before, line)
		}
		return lines, nil
	}
	change.Tests = list.Filter(change.Tests, func(w catalog.Written) bool {
		return !slices.ContainsFunc(p.Tests, func(test Test) bool { return test.Old && test.Name == w.Test.Name })
	})
	if p.Before != "" {
		before, err := sources.Parse(SourceFile, []byte(p.Before))
		require.NoError(t, err)
		change.Before[SourceFile] = before
		change.Functions = list.Filter(change.Functions, func(d catalog.Definition) bool {
			return !slices.ContainsFunc(before.Functions, func(old source.Function) bool { return old.Name == d.Function.Name && old.Digest == d.Function.Digest })
		})
	}
	p.Settings.Runner = "node"
	planned, err := plan.Make(t.Context(), change, p.Settings)
	require.NoError(t, err)
	return evidence.New(planned)
}

// Probe makes every run that a scheduler asks for.
func (p Project) Probe(t testing.TB, next func(*evidence.Log) evidence.Batch) *evidence.Log {
	t.Helper()
	log := p.Log(t)
	p.Finish(t, log, next)
	return log
}

// Finish carries a log on to its end.
func (p Project) Finish(t testing.TB, log *evidence.Log, next func(*evidence.Log) evidence.Batch) {
	t.Helper()
	const mostRuns = 2000
	for batch := next(log); len(batch.Requests) > 0; batch = next(log) {
		require.Less(t, len(log.Entries()), mostRuns, "the scheduler does not come to an end")
		for _, request := range batch.Requests {
			log.Append(p.run(log, request, len(batch.Requests) == 1 || request.Careful))
		}
	}
}
