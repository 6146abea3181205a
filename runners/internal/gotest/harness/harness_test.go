package harness

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// This binary is its own subject: started with a job, it runs TestSubject as the harness would a project's test.
func TestMain(m *testing.M) {
	Drive(m)
	m.Run()
}

func TestSubject(t *testing.T) {
	if os.Getenv("AS_SUBJECT") == "" {
		t.Skip("only the other tests run this one")
	}
	mutant, err := os.ReadFile(filepath.Join(os.Getenv(runEnv), "mutant"))
	require.NoError(t, err)
	require.Empty(t, os.Getenv(JobEnv), "a child must not take the job")
	require.Equal(t, "0 - 0", string(mutant), "under the label "+os.Getenv(testEnv))
}

func drive(t *testing.T, env string, steps ...Step) (ends []string, output string) {
	t.Helper()
	folder := t.TempDir()
	job, err := json.Marshal(map[string]any{"steps": steps})
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(folder, "job"), job, 0o600))
	command := exec.CommandContext(t.Context(), os.Args[0])
	command.Env = append(os.Environ(), JobEnv+"="+filepath.Join(folder, "job"), runEnv+"="+folder, "AS_SUBJECT=1", env)
	printed, _ := command.CombinedOutput() // the status is that of the last step
	for line := range strings.Lines(string(printed)) {
		if next := (event{}); json.Unmarshal([]byte(line), &next) == nil && next.Type == "end" {
			ends = append(ends, fmt.Sprint(next.Labels, next.Status))
		}
	}
	return ends, string(printed)
}

func TestEachStepHasItsOwnMutantAndLabel(t *testing.T) {
	ends, output := drive(t, "OTHER=1",
		Step{Name: "TestSubject", Label: "a", Mutant: "12 high 0"},
		Step{Name: "TestSubject", Label: "b", Mutant: "0 - 0", Vital: true},
		Step{Name: "TestMissing", Label: "c"},
		Step{Name: "TestSubject", Label: "d", Mutant: "1 low 0", Vital: true},
		Step{Name: "TestSubject", Label: "after a vital step failed"},
	)
	assert.Equal(t, []string{"[a]failed", "[b]passed", "[c]skipped", "[d]failed"}, ends)
	assert.Contains(t, output, "under the label d")
}

func TestTheUsersFiltersApplyToTheStepsAlone(t *testing.T) {
	step := Step{Name: "TestSubject", Label: "a", Mutant: "0 - 0"}
	for env, want := range map[string]string{"GUTCHECK_GO_RUN=Subject": "[a]passed", "GUTCHECK_GO_SKIP=Subject": "[a]skipped"} {
		ends, _ := drive(t, env, step)
		assert.Equal(t, []string{want}, ends, env)
	}
}
