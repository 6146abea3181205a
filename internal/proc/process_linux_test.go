package proc

import (
	"context"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func run(t *testing.T, launcher *Launcher, script string, limit time.Duration) Exit {
	t.Helper()
	t.Cleanup(launcher.Close)
	exit, err := launcher.Run(t.Context(), Command{Args: Shell(script), Limit: limit})
	require.NoError(t, err)
	return exit
}

func assertEnds(t *testing.T, printedPID string) {
	t.Helper()
	pid, err := strconv.Atoi(strings.TrimSpace(printedPID))
	require.NoError(t, err)
	assert.Eventually(t, func() bool {
		stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
		return err != nil || strings.Contains(string(stat), ") Z ")
	}, 10*time.Second, 10*time.Millisecond, "process %d is still running", pid)
}

func TestAChildThatIgnoresSIGTERMEndsWithItsParent(t *testing.T) {
	exit := run(t, &Launcher{}, `(trap '' TERM; exec sleep 100) & echo $!; exit 3`, 0)
	assert.Equal(t, 3, exit.Code)
	assertEnds(t, exit.Output)
}

func TestALimitEndsAChildThatLeftTheGroup(t *testing.T) {
	exit := run(t, &Launcher{}, `setsid sleep 100 & echo $!; wait`, time.Second)
	assert.True(t, exit.TimedOut)
	assertEnds(t, exit.Output)
}

func TestAFloodOfOutputIsCut(t *testing.T) {
	exit := run(t, &Launcher{}, `echo first; yes | head -c 5000000; echo last`, 0)
	assert.Less(t, len(exit.Output), 400_000)
	assert.True(t, strings.HasPrefix(exit.Output, "first\n"))
	assert.True(t, strings.HasSuffix(exit.Output, "last\n"))
}

func TestTheMemoryLimitEndsAProcess(t *testing.T) {
	exit := run(t, &Launcher{MemoryLimit: 20 << 20}, `x=x; while [ ${#x} -lt 50000000 ]; do x=$x$x; done; sleep 100`, time.Minute)
	assert.True(t, exit.OutOfMemory)
}

func TestCancellingIsAnError(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	launcher := &Launcher{}
	defer launcher.Close()
	_, err := launcher.Run(ctx, Command{Args: []string{"sleep", "100"}})
	assert.ErrorIs(t, err, context.DeadlineExceeded)
}

func TestQuoteGivesTheWordsBack(t *testing.T) {
	exit := run(t, &Launcher{}, "printf '[%s]' "+Quote("a b", "it's", "$(x)", "", "plain"), 0)
	assert.Equal(t, "[a b][it's][$(x)][][plain]", exit.Output)
}

func TestCommandEnvOverridesAndRemoves(t *testing.T) {
	launcher := &Launcher{Env: []string{"A=1", "B=2", "AB=3"}}
	assert.Equal(t, []string{"AB=3", "B=4"}, launcher.environment([]string{"A", "B=4"}))
	assert.Equal(t, "2", launcher.Getenv("B"))
}
