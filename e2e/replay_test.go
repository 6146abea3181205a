package e2e_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/features/report"
	"gutcheck/internal/fixture"
)

// Each project in testdata/linked has a new test that passes only while DISCOUNT is unset and the library beside
// the repository has a rate of 2. The header's "edit" changes that rate.
func linkedProject(t *testing.T, language string) shop {
	t.Helper()
	archive, err := os.ReadFile(filepath.Join("testdata", "linked", language+".txtar"))
	require.NoError(t, err)
	return shop{fixture.New(t, "commit: no\n"+string(archive)), t}
}

func TestAPassIsReplayedOnlyWhileItsSurroundingsHold(t *testing.T) {
	for _, language := range []string{"javascript", "python", "go", "rust", "jvm"} {
		t.Run(language, func(t *testing.T) {
			s := linkedProject(t, language)
			assert.NotContains(t, s.want(0, "gate", "check"), report.Replayed)
			s.Env = append(s.Env, "TERM=another", "TMUX_PANE=%7")
			assert.Contains(t, s.want(0, "gate", "check"), "1 proven. "+report.Replayed)

			s.Env = append(s.Env, "DISCOUNT=1")
			assert.Contains(t, s.want(1, "gate", "check"), "own test fails")
			s.Env = s.Env[:len(s.Env)-1]

			s.Shell(s.Header["edit"][0])
			assert.Contains(t, s.want(1, "gate", "check"), "own test fails")
		})
	}
}

func TestAHookChecksAgainWhenOnlyTheSurroundingsChanged(t *testing.T) {
	a := newAgent(t, "claude", "")
	a.shop = linkedProject(t, "javascript")
	assert.Contains(t, a.stop(), "1 proven")
	assert.Equal(t, "{}", a.stop())
	assert.Contains(t, a.pipe("DISCOUNT=1 "+a.stopCommand, a.payload("stop")), `"decision":"block"`)
	assert.Contains(t, a.stop(), "1 proven")
	a.Shell(a.Header["edit"][0])
	assert.Contains(t, a.stop(), `"decision":"block"`)
}

func TestARequiredReportLapsesWithALinkedDependency(t *testing.T) {
	s := linkedProject(t, "javascript")
	s.want(0, "--since=HEAD")
	s.Env = append(s.Env, "ONLY_IN_THE_HOOK=1")
	s.want(0, "gate", "check", "--require-report")
	s.Shell(s.Header["edit"][0])
	assert.Contains(t, s.want(1, "gate", "check", "--require-report"), "No completed gutcheck report")
}

func TestNothingIsReplayedWhereTestsMayAskAServer(t *testing.T) {
	a := newAgent(t, "claude", "--allow-connect=./no-such.sock")
	a.addTotal(soundTotal)
	for range 2 {
		assert.Regexp(t, noteReply, a.stop())
	}
}
