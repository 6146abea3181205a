package gauntlet

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
	"gutcheck/internal/store"
)

func TestThePluginHasEachStagesPrompt(t *testing.T) {
	for _, s := range allStages {
		prompt, _ := s.text("SLUG")
		want := fmt.Sprintf("---\nname: gauntlet-%s\ndescription: The %s stage of a gutcheck gauntlet. Use only when the gauntlet skill gives it a task.\n---\n\n%s", s.name, s.name, prompt)
		path := filepath.Join(fixture.Root(), "plugin", "agents", "gauntlet-"+s.name+".md")
		if os.Getenv("GUTCHECK_UPDATE_GOLDEN") != "" {
			require.NoError(t, store.Write(path, []byte(want)))
		}
		got, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, want, string(got), "run with GUTCHECK_UPDATE_GOLDEN=1 to rewrite it")
	}
}

func TestScenarioNames(t *testing.T) {
	names, err := scenarioNames([]byte(strings.ReplaceAll(`Feature: fees
  Background:
    Given a shop
  Scenario: plain
    Then it costs 1
  Rule: large orders
    Scenario Outline: by size
      Then <n> costs 2
      Examples:
        | n |
        | 5 |
        | 6 |
`, "\n", "\r\n")))
	require.NoError(t, err)
	assert.Equal(t, []string{"plain", "by size"}, names)

	_, err = scenarioNames([]byte("Feature: fees\n  Scenario: empty\n"))
	assert.ErrorContains(t, err, "line 2 needs steps")
	_, err = scenarioNames([]byte("fees are low\n"))
	assert.Error(t, err)
}

func TestQAResults(t *testing.T) {
	failed, unreported := qaResults("# Result: PASS\n"+
		"- PASS small order: fee(1) printed 5\n"+
		"## Scenario: Small order abroad\nResult: FAILED\nEvidence: it printed 9\n"+
		"3. large order: PASS\nEvidence:\n"+
		"| empty order | nothing was run |\n",
		[]string{"small order", "small order abroad", "large order", "empty order", "absent"})
	assert.Equal(t, []string{"small order abroad"}, failed)
	assert.Equal(t, []string{"large order", "empty order", "absent"}, unreported)
}

func TestAJustificationNeedsAReason(t *testing.T) {
	assert.True(t, justifies("- 4ab7c: both sides give zero\n", "4ab7c"))
	assert.False(t, justifies("survivors: 4ab7c\nboth sides give zero\n", "4ab7c"))
}

func TestStoredRunsOpen(t *testing.T) {
	r := &Run{dir: filepath.Join("testdata", "version-1")}
	require.NoError(t, r.load("fees"))
	current, _ := r.turn()
	assert.Equal(t, "coder", current.name)
	assert.Equal(t, strings.Repeat("b", 40), r.inbound())
	assert.Equal(t, "npm test", r.Audit.Gate)
	assert.True(t, r.QA)

	for content, want := range map[string]string{`{"version": 2}`: "newer gutcheck", `{"vers`: "is damaged"} {
		r := &Run{dir: t.TempDir()}
		require.NoError(t, os.WriteFile(filepath.Join(r.dir, stateFile), []byte(content), 0o600))
		assert.ErrorContains(t, r.load("fees"), want)
	}
}
