package gotest

import (
	"cmp"
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/proc"
	"gutcheck/internal/trial"
	"gutcheck/runners/internal/gotest/harness"
	"gutcheck/runners/internal/host"
)

// job is what one process of a test binary does.
type job struct {
	host.Job
	Steps []harness.Step `json:"steps"`
}

// launch runs a package's test binary once. Hits outside any step get the label shared.
func (s *session) launch(ctx context.Context, pkg *testPackage, shared string, work job) (*host.Transcript, error) {
	process := host.Process{Workspace: s.workspace, JobEnv: harness.JobEnv, Command: proc.Command{
		Args: append([]string{pkg.binary}, s.tool.testFlags()...),
		Dir:  s.inCopy(pkg.dir),
		Env:  slices.Concat([]string{trial.RunEnv + "=" + work.Folder, trial.TestEnv + "=" + shared}, s.tool.testEnv),
	}}
	work.Last, work.Patience = true, s.tool.timeout()
	work.Adapt = func(next *host.Event) {
		if next.Status == trial.Failed {
			next.Message = failureText(next.Printed)
		}
	}
	seen, err := process.Do(ctx, &work)
	if lost := seen.Lost; lost != nil {
		lost.Status, lost.Message = deathStatus(seen), cmp.Or(s.lastWords(seen), lost.Message)
	}
	return seen, err
}

var (
	// runaway matches the ends of a test that would otherwise have hung or used up the machine.
	runaway    = regexp.MustCompile(`(?m)gutcheck: gave up|^fatal error: (all goroutines are asleep|stack overflow|.*out of memory|.*cannot allocate)`)
	crashStart = regexp.MustCompile(`(?m)^(panic|fatal error): `)
	// toolFrame matches a frame of the runtime, package testing or the harness. These bury the test's own in a panic's stack.
	toolFrame = regexp.MustCompile(`(?m)^(created by )?(testing\.|runtime\.|panic\(|\S*_gutcheck/harness\.).*\n\t.*\n?`)
)

// deathStatus judges a test during which its process ended.
func deathStatus(seen *host.Transcript) trial.Status {
	switch exit := seen.Exit; {
	case seen.Expired || exit.OutOfMemory || runaway.MatchString(exit.Output):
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

// failureText drops what a test printed before the testing package's report, and the binary's closing word.
func failureText(output string) string {
	text := strings.ToValidUTF8(output, "\uFFFD")
	text = text[max(0, strings.Index(text, "--- FAIL: ")):]
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(text), "FAIL"))
}

// lastWords says why a process ended, with the paths of the repository in its stack trace.
func (s *session) lastWords(seen *host.Transcript) string {
	words := failureText(seen.Printed) + "\n" + crashText(seen.Exit.Output)
	return strings.TrimSpace(strings.ReplaceAll(words, filepath.ToSlash(s.workspace.Root)+"/", ""))
}
