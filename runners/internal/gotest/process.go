package gotest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"gutcheck/internal/proc"
	"gutcheck/internal/trial"
	"gutcheck/runners/internal/gotest/harness"
)

// step is one run of one test.
type step struct {
	fields [harness.Fields]string
	limit  time.Duration
}

// launch is one process of a test binary.
type launch struct {
	pkg    *testPackage
	folder *trial.Folder
	steps  []step
	// shared labels the hits outside any step.
	shared string
}

// launched is what came of a launch.
type launched struct {
	// outcomes has one entry, without hits, for each step that began. The process may have died in the last.
	outcomes []trial.Outcome
	// failure is set if the process ended badly before its first step.
	failure  string
	timedOut bool
}

var errTimeLimit = errors.New("the time limit passed")

func (s *session) launch(ctx context.Context, job launch) (launched, error) {
	plan, err := writePlan(job.folder.Path, job.steps)
	if err != nil {
		return launched{}, fmt.Errorf("write the plan of a Go test run: %w", err)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	clock := time.AfterFunc(s.tool.timeout(), func() { cancel(errTimeLimit) })
	defer clock.Stop()
	events := &transcript{steps: job.steps, clock: clock, idleLimit: s.tool.timeout()}
	exit, err := s.workspace.Launcher.Run(ctx, proc.Command{
		Args:   append([]string{job.pkg.binary}, s.tool.testFlags()...),
		Dir:    s.inCopy(job.pkg.dir),
		Env:    append([]string{job.folder.Env(), trial.TestEnv + "=" + job.shared, harness.PlanEnv + "=" + plan}, s.tool.testEnv...),
		Stdout: events,
	})
	if err != nil && !errors.Is(err, errTimeLimit) {
		return launched{}, err
	}
	exit.TimedOut = err != nil
	result := launched{outcomes: events.outcomes, timedOut: exit.TimedOut}
	lastWords := s.tidy(failureText(events.text) + "\n" + crashText(exit.Output))
	switch {
	case events.running:
		result.outcomes = append(result.outcomes, trial.Outcome{Status: deathStatus(exit), Message: lastWords, Duration: time.Since(events.began)})
	case len(result.outcomes) == 0 && exit.Code != 0 && !exit.TimedOut:
		result.failure = fmt.Sprintf("%s\nthe test binary ended with status %d before any test ran", lastWords, exit.Code)
	}
	return result, nil
}

func writePlan(folder string, steps []step) (string, error) {
	var plan strings.Builder
	for _, step := range steps {
		plan.WriteString(strings.Join(step.fields[:], "\x00") + "\x00")
	}
	file, err := os.CreateTemp(folder, "plan-")
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(plan.String())
	return file.Name(), errors.Join(err, file.Close())
}

var (
	// runaway matches the ends of a test that would otherwise have hung or used up the machine.
	runaway    = regexp.MustCompile(`(?m)gutcheck: gave up|^fatal error: (all goroutines are asleep|stack overflow|.*out of memory|.*cannot allocate)`)
	crashStart = regexp.MustCompile(`(?m)^(panic|fatal error): `)
	// toolFrame matches a frame of the runtime, package testing or the harness. These bury the test's own in a panic's stack.
	toolFrame = regexp.MustCompile(`(?m)^(created by )?(testing\.|runtime\.|panic\(|\S*_gutcheck/harness\.).*\n\t.*\n?`)
)

// deathStatus judges a test during which its process ended.
func deathStatus(exit proc.Exit) trial.Status {
	switch {
	case exit.TimedOut || exit.OutOfMemory || runaway.MatchString(exit.Output):
		return trial.TimedOut
	case exit.Code > 0: // a panic, log.Fatal or os.Exit
		return trial.Crashed
	}
	return trial.Unfinished
}

// crashText picks the panic and its stack, or else the last words, out of the standard error.
func crashText(stderr string) string {
	const kept = 24
	if start := crashStart.FindStringIndex(stderr); start != nil {
		lines := strings.Split(toolFrame.ReplaceAllString(stderr[start[0]:], ""), "\n")
		return strings.Join(lines[:min(len(lines), kept)], "\n")
	}
	lines := strings.Split(stderr, "\n")
	return strings.Join(lines[max(0, len(lines)-kept):], "\n")
}

// tidy makes the paths in a stack trace those of the repository.
func (s *session) tidy(message string) string {
	return strings.TrimSpace(strings.ReplaceAll(message, filepath.ToSlash(s.workspace.Root)+"/", ""))
}
