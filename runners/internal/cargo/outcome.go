package cargo

import (
	"context"
	"regexp"
	"strconv"
	"strings"
	"time"

	"gutcheck/internal/proc"
	"gutcheck/internal/trial"
)

// execute runs one test in a process of its own. Its hits are left in the folder.
func (p *project) execute(ctx context.Context, c *testCase, folder *trial.Folder, limit time.Duration) (trial.Outcome, error) {
	switch {
	case c.isSkipped:
		return trial.Outcome{Status: trial.Skipped}, nil
	case c.program == nil:
		return trial.Outcome{}, nil
	}
	command := c.program.command([]string{folder.Env(), trial.TestEnv + "=" + c.ID.String()})
	if command.Limit = limit; c.filter != "" {
		command.Args = append(command.Args, "--exact", c.filter)
	}
	exit, err := p.Launcher.Run(ctx, command)
	outcome := trial.Outcome{Status: c.status(exit), Duration: exit.Duration}
	if outcome.Status.Red() {
		outcome.Message = failureText(exit.Output)
		if c.wantsPanic || p.isAssertion(outcome.Message) {
			outcome.Status = trial.Failed
		}
	}
	return outcome, err
}

var summary = regexp.MustCompile(`test result: \S+ (\d+) passed; (\d+) failed; (\d+) ignored`)

// counts returns the numbers of passed, failed and ignored tests in the harness's last summary.
func counts(output string) (found [3]int) {
	if all := summary.FindAllStringSubmatch(output, -1); len(all) > 0 {
		for i, digits := range all[len(all)-1][1:] {
			found[i], _ = strconv.Atoi(digits)
		}
	}
	return found
}

// status calls every failure a crash. A test that ends its process before the harness reports is unfinished.
func (c *testCase) status(exit proc.Exit) trial.Status {
	switch {
	case exit.TimedOut:
		return trial.TimedOut
	case exit.Code < 0 || exit.OutOfMemory:
		return trial.Unfinished
	case c.filter == "" && (exit.Code == 0) != c.wantsPanic:
		return trial.Passed
	case c.filter == "":
		return trial.Crashed
	}
	return map[[3]int]trial.Status{{1, 0, 0}: trial.Passed, {0, 1, 0}: trial.Crashed, {0, 0, 1}: trial.Skipped}[counts(exit.Output)]
}

var (
	captured  = regexp.MustCompile(`(?s)---- .*? stdout ----\n(.*)\nfailures:\n`)
	hint      = regexp.MustCompile("(?m)^note: run with `RUST_BACKTRACE.*\n?")
	threadID  = regexp.MustCompile(`' \(\d+\) panicked`)
	panicSite = regexp.MustCompile(`panicked at (.+?):(\d+):\d+`)
	failed    = regexp.MustCompile(`(?i)(^|\n|')assertion |snapshot|did not panic|did not contain expected|Test failed|expect test failed`)
	asserts   = regexp.MustCompile(`assert\w*!|\b(panic|unreachable)!|\.(unwrap|expect)_err\(`)
)

func failureText(output string) string {
	if match := captured.FindStringSubmatch(output); match != nil {
		output = match[1]
	}
	return strings.TrimSpace(threadID.ReplaceAllString(hint.ReplaceAllString(output, ""), "' panicked"))
}

// isAssertion tells a failed assertion from another panic. One with a message of its own is only known by its line.
func (p *project) isAssertion(message string) bool {
	site := panicSite.FindStringSubmatch(message)
	if site == nil {
		return failed.MatchString(message)
	}
	line, _ := strconv.Atoi(site[2])
	return failed.MatchString(message) || asserts.MatchString(p.line(p.relative(site[1]), line))
}
