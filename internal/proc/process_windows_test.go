package proc

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows"
)

const roleEnv = "GUTCHECK_TEST_ROLE"

// TestMain lets the test binary be the processes that the tests start.
func TestMain(m *testing.M) {
	switch role := os.Getenv(roleEnv); role {
	case "":
		m.Run()
	case "echoes":
		fmt.Printf("%q", os.Args[1:])
	case "leaves a child":
		child := exec.Command(os.Args[0]) //nolint:noctx // it is to be orphaned
		child.Env = append(os.Environ(), roleEnv+"=sleeps")
		if child.Start() == nil {
			fmt.Print(child.Process.Pid)
		}
	case "sleeps":
		fmt.Print(os.Getpid())
		time.Sleep(time.Minute)
	case "dies with a process open":
		process, err := new(Launcher).Start(context.Background(), playing("sleeps"))
		for err == nil && process.Output() == "" {
			time.Sleep(10 * time.Millisecond)
		}
		fmt.Print(process.Output())
	}
}

func playing(role string) Command {
	return Command{Args: os.Args[:1], Env: []string{roleEnv + "=" + role}}
}

func assertEnds(t *testing.T, printedPID string) {
	t.Helper()
	pid, err := strconv.Atoi(strings.TrimSpace(printedPID))
	require.NoError(t, err)
	if process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid)); err == nil {
		defer windows.CloseHandle(process)
		event, _ := windows.WaitForSingleObject(process, 10_000)
		assert.EqualValues(t, windows.WAIT_OBJECT_0, event, "process %d is still running", pid)
	}
}

func TestAnOrphanEndsWithItsParent(t *testing.T) {
	exit, err := new(Launcher).Run(t.Context(), playing("leaves a child"))
	require.NoError(t, err)
	assert.Zero(t, exit.Code)
	assertEnds(t, exit.Output)
}

func TestProcessesEndWhenTheirLauncherDies(t *testing.T) {
	launcher := exec.CommandContext(t.Context(), os.Args[0])
	launcher.Env = append(os.Environ(), roleEnv+"=dies with a process open")
	output, err := launcher.Output()
	require.NoError(t, err)
	assertEnds(t, string(output))
}

func TestALimitKills(t *testing.T) {
	command := playing("sleeps")
	command.Limit = 100 * time.Millisecond
	exit, err := new(Launcher).Run(t.Context(), command)
	require.NoError(t, err)
	assert.True(t, exit.TimedOut)
	assert.Equal(t, -1, exit.Code)
}

func TestQuotesReachTheShell(t *testing.T) {
	command := playing("echoes")
	command.Args = Shell(Quote(os.Args[0], "a b", "it's", `C:\a & b`) + ` -k "not slow"`)
	exit, err := new(Launcher).Run(t.Context(), command)
	require.NoError(t, err)
	assert.Equal(t, `["a b" "it's" "C:\\a & b" "-k" "not slow"]`, exit.Output)
}

func TestTheCaseOfAVariablesNameIsIgnored(t *testing.T) {
	launcher := &Launcher{Env: []string{`Path=C:\Windows`, "Other=1"}}
	assert.Equal(t, `C:\Windows`, launcher.Getenv("PATH"))
	assert.Equal(t, []string{`PATH=C:\bin`}, launcher.environment([]string{`PATH=C:\bin`, "OTHER"}))
}
