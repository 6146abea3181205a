package cargo

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"gutcheck/internal/trial"
)

// lane is one rerun on its way.
type lane struct {
	trial.Rerun
	test     *testCase
	baseline trial.Outcome
	guard    int // 0 if it cannot share a process
	outcomes []trial.Outcome
}

func (s *session) Abilities() trial.Abilities { return trial.Abilities{Rerun: s.Rerun} }

// Rerun is the fast path. Starting a process costs more than most tests, so reruns that cannot affect
// each other take their steps together. Any that then does something unusual is run again alone.
func (s *session) Rerun(ctx context.Context, all []trial.Rerun) ([][]trial.Outcome, error) {
	var lanes []*lane
	for _, rerun := range all {
		c, err := s.find(ctx, rerun.Test)
		if err != nil {
			return nil, err
		}
		lanes = append(lanes, s.newLane(rerun, c))
	}
	for _, group := range independent(lanes) {
		if err := s.runTogether(ctx, group); err != nil {
			return nil, err
		}
	}
	outcomes := make([][]trial.Outcome, len(all))
	for i, l := range lanes {
		if l.test != nil && len(l.outcomes) < len(l.Mutants) {
			if err := s.runAlone(ctx, l); err != nil {
				return nil, err
			}
		}
		outcomes[i] = l.outcomes
	}
	return outcomes, nil
}

func (s *session) newLane(rerun trial.Rerun, c *testCase) *lane {
	l := &lane{Rerun: rerun, test: c}
	baseline, hasBaseline := s.baseline.Load(c)
	if !hasBaseline || c.filter == "" {
		return l
	}
	l.baseline = baseline.(trial.Outcome)
	for _, mutant := range rerun.Mutants {
		// The switch of an old body is not among the baseline's hits, so nothing shows which other tests reach it.
		if _, reached := l.baseline.Hits[mutant.Guard]; (mutant.Guard != 0 && !reached) || mutant.Small || mutant.Guard != 0 && l.guard != 0 && mutant.Guard != l.guard {
			return &lane{Rerun: rerun, test: c}
		}
		l.guard = max(l.guard, mutant.Guard)
	}
	return l
}

// independent returns groups of two or more reruns in which no test reaches another's guard.
func independent(lanes []*lane) [][]*lane {
	var groups [][]*lane
	for _, l := range lanes {
		if l.guard == 0 {
			continue
		}
		i := slices.IndexFunc(groups, func(group []*lane) bool { return len(group) < batchSize && !slices.ContainsFunc(group, l.clashes) })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], l)
	}
	return slices.DeleteFunc(groups, func(group []*lane) bool { return len(group) < 2 })
}

func (l *lane) clashes(other *lane) bool {
	_, reaches := l.baseline.Hits[other.guard]
	_, isReached := other.baseline.Hits[l.guard]
	return reaches || isReached || l.test == other.test || l.test.program != other.test.program ||
		!slices.EqualFunc(l.Mutants, other.Mutants, func(a, b trial.Mutant) bool { return (a.Guard == 0) == (b.Guard == 0) })
}

// runTogether leaves a rerun short once a control fails or a test crashes, which a neighbour may have caused:
// by poisoning a lock, for one.
func (s *session) runTogether(ctx context.Context, group []*lane) error {
	for step := range group[0].Mutants {
		group = slices.DeleteFunc(group, func(l *lane) bool { return len(l.outcomes) < step })
		if len(group) == 0 {
			return nil
		}
		if err := s.stepTogether(ctx, group, step); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) stepTogether(ctx context.Context, group []*lane, step int) error {
	folder, err := trial.OpenFolder(s.State, trial.Run{Alone: true})
	if err != nil {
		return err
	}
	defer folder.Close()
	command := group[0].test.program.command([]string{folder.Env(), trial.TestEnv, "RUST_TEST_NOCAPTURE"}, "--test-threads=1", "--exact")
	var mutants []byte
	for _, l := range group {
		command.Args, command.Limit = append(command.Args, l.test.filter), max(command.Limit, l.Limit)+l.baseline.Duration
		mutants = fmt.Appendf(mutants, "%d %s 0\n", l.Mutants[step].Guard, l.Mutants[step].Value)
	}
	// Only Rust's guards know this file, which takes the place of the protocol's single mutant.
	if err := os.WriteFile(filepath.Join(folder.Path, "mutants"), mutants, 0o600); err != nil {
		return fmt.Errorf("prepare a run folder: %w", err)
	}
	exit, err := s.Launcher.Run(ctx, command)
	if count := counts(exit.Output); err != nil || count[0]+count[1] != len(group) {
		return err
	}
	hits, ended := folder.Hits()[""], endings(exit.Output)
	for _, l := range group {
		outcome := ended[l.test.filter]
		hit, isHit := hits[l.guard]
		if isHit && (outcome.Status == trial.Passed || l.Mutants[step].Guard != 0 && s.isAssertion(outcome.Message)) {
			outcome.Duration, outcome.Hits = exit.Duration/time.Duration(len(group)), trial.Hits{l.guard: hit}
			l.outcomes = append(l.outcomes, outcome)
		}
	}
	return nil
}

var (
	passedLine     = regexp.MustCompile(`(?m)^test (\S+)(?: - should panic)? \.\.\. ok$`)
	failureHeading = regexp.MustCompile(`(?m)^---- (\S+) stdout ----$|^failures:$`)
)

// endings reads the harness's report of several tests.
func endings(output string) map[string]trial.Outcome {
	ended := map[string]trial.Outcome{}
	for _, match := range passedLine.FindAllStringSubmatch(output, -1) {
		ended[match[1]] = trial.Outcome{Status: trial.Passed}
	}
	headings := failureHeading.FindAllStringSubmatchIndex(output, -1)
	for i := 0; i+1 < len(headings); i++ {
		if at := headings[i]; at[2] >= 0 {
			ended[output[at[2]:at[3]]] = trial.Outcome{Status: trial.Failed, Message: failureText(output[at[1]:headings[i+1][0]])}
		}
	}
	return ended
}

func (s *session) runAlone(ctx context.Context, l *lane) error {
	l.outcomes = nil
	for _, mutant := range l.Mutants {
		outcome, err := s.rerun(ctx, l.test, mutant, l.Limit)
		l.outcomes = append(l.outcomes, outcome)
		if err != nil || outcome.Status == trial.TimedOut || mutant.Guard == 0 && outcome.Status != trial.Passed {
			return err
		}
	}
	return nil
}

func (s *session) rerun(ctx context.Context, c *testCase, mutant trial.Mutant, limit time.Duration) (trial.Outcome, error) {
	folder, err := trial.OpenFolder(s.State, trial.Run{Mutant: mutant, Alone: true})
	if err != nil {
		return trial.Outcome{}, err
	}
	defer folder.Close()
	outcome, err := s.execute(ctx, c, folder, limit)
	outcome.Hits = trial.Hits{}
	for _, hits := range folder.Hits() {
		outcome.Hits.Merge(hits)
	}
	return outcome, err
}
