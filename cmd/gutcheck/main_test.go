package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
	"gutcheck/internal/golden"
)

const savedRun = "../../features/report/testdata/report-v1.json"

func runWith(t *testing.T, stdin string, args ...string) fixture.Result {
	t.Helper()
	var stdout, stderr strings.Builder
	code := run(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr)
	return fixture.Result{Code: code, Stdout: stdout.String(), Stderr: stderr.String()}
}

func TestHelp(t *testing.T) {
	golden.Assert(t, "help.golden", runWith(t, "", "--help").Stdout)
	for _, cmd := range commands {
		result := runWith(t, "", append(strings.Fields(cmd.name), "-h")...)
		assert.Equal(t, exitClean, result.Code)
		assert.Contains(t, result.Stdout, "Usage: "+cmd.title())
	}
	assert.Equal(t, fixture.Result{Stdout: "gutcheck dev\n"}, runWith(t, "", "--version"))
}

func TestTheManualNamesEveryCommandAndProbeFlag(t *testing.T) {
	manual, err := os.ReadFile("../../docs/cli.md")
	require.NoError(t, err)
	for _, word := range wordsAfter(command{}) {
		assert.True(t, strings.Contains(string(manual), "`gutcheck "+word), "docs/cli.md lacks gutcheck %s", word)
	}
	flags, _ := commands[0].flags()
	flags.VisitAll(func(flag *pflag.Flag) {
		assert.True(t, strings.Contains(string(manual), "`--"+flag.Name), "docs/cli.md lacks --%s", flag.Name)
	})
}

func TestUsageErrorsExitTwoOnStderr(t *testing.T) {
	for args, want := range map[string]string{
		"--json --sincee main":   "unknown flag: --sincee: did you mean --since?",
		"--since":                "needs an argument",
		"--format xml":           "choose from text, agent, json",
		"--json --format=sarif":  "disagree",
		"--output .":             "is a folder",
		"a b":                    `unexpected argument "b"`,
		"reprot":                 "did you mean gutcheck report?",
		"--explain main.go":      "takes FILE:LINE",
		"--explain nothing.go:3": "there is no file nothing.go",
		"--demo .":               "give no folder",
		"action":                 "takes one of these commands: probe, publish",
		"completion csh":         "bash, zsh, fish",
		"report":                 "give the file",
		"report main.go":         "main.go: this is not a whole JSON report",
		"report no-such.json":    "no-such.json",
		"report " + savedRun + " -o main.go/report.txt": "could not be saved",
	} {
		result := runWith(t, "", strings.Fields(args)...)
		assert.Equal(t, exitError, result.Code, args)
		assert.Empty(t, result.Stdout, args)
		assert.Contains(t, result.Stderr, want, args)
	}
}

func TestAPanicIsAnErrorThatACommandMayRescue(t *testing.T) {
	defer func(all []command) { commands = all }(slices.Clone(commands))
	register(command{
		name:   "trip",
		setup:  func(*pflag.FlagSet) action { return func(context.Context, *call) (int, error) { panic("tripped") } },
		rescue: func(c *call, _ error) bool { return len(c.raw) > 0 },
	})
	result := runWith(t, "", "trip")
	assert.Equal(t, exitError, result.Code)
	assert.Contains(t, result.Stderr, "this is a bug in gutcheck: tripped")
	assert.Equal(t, fixture.Result{}, runWith(t, "", "trip", "--bad-flag"))
}

func TestReportRendersASavedRun(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new folder", "report.md")
	result := runWith(t, "", "report", savedRun, "--format=markdown", "--output", path)
	assert.Equal(t, exitClean, result.Code)
	assert.Empty(t, result.Stdout)
	assert.Contains(t, result.Stderr, "1 hollow test")
	written, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, runWith(t, runWith(t, "", "report", savedRun, "--json").Stdout, "report", "-", "--format", "markdown").Stdout, string(written))
	assert.Contains(t, string(written), "| Verdict |")

	const untested = `{"schema": 1, "changes": [{"status": "untested"}]}`
	assert.Equal(t, exitClean, runWith(t, untested, "report", "-", "--fail-on=hollow").Code)
	assert.Equal(t, exitFindings, runWith(t, untested, "report", "-", "--fail-on=untested").Code)
}

func TestColourNeedsATerminalOrTheFlag(t *testing.T) {
	t.Setenv("NO_COLOR", "1")
	assert.NotContains(t, runWith(t, "", "report", savedRun).Stdout, "\x1b")
	assert.Contains(t, runWith(t, "", "report", savedRun, "--color", "always").Stdout, "\x1b[31;1mhollow")
}

func TestProgressLine(t *testing.T) {
	assert.Equal(t, "gutcheck: tracing a\\x07 (12s)\n", progressLine("tracing a\a", 12300*time.Millisecond, 0))
	assert.Empty(t, progressLine("tracing", redrawDelay/2, 80))
	assert.Equal(t, clearLine+"⠋ tracing …", progressLine("tracing 3 files", time.Second, 12))
}
