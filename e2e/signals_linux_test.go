package e2e_test

import (
	"bufio"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
)

// Each round is killed one command later than the last, from the self-check to the last rerun, until one ends by itself.
func TestAKillAfterAnyCommandLeavesNothingInTheWay(t *testing.T) {
	t.Parallel()
	repo := fixture.New(t, oneFunction)
	cache, before := withOwnCache(t, repo), repo.State()
	rounds := 0
	for killed := true; killed; rounds++ {
		cmd := repo.Command("--since", "base", "--verbose", "--isolate")
		log, err := cmd.StderrPipe()
		require.NoError(t, err)
		require.NoError(t, cmd.Start())
		lines := bufio.NewScanner(log)
		for seen := 0; lines.Scan(); seen++ {
			if seen == rounds {
				require.NoError(t, cmd.Process.Signal([]syscall.Signal{syscall.SIGKILL, syscall.SIGINT}[rounds%2]))
				break
			}
		}
		killed = cmd.Wait() != nil
		require.Contains(t, []int{0, -1, 130}, cmd.ProcessState.ExitCode(), "round %d", rounds)
		assertNoProcessIn(t, cache)
		require.Equal(t, before, repo.State(), "round %d", rounds)
	}
	assert.Greater(t, rounds, 4)
	report, _ := probeVerbosely(t, repo, "--isolate")
	assert.Equal(t, map[string]string{"fee": "proven"}, statuses(report))
}
