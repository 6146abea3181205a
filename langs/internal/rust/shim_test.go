package rust

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
)

func TestShimKeepsToTheGuardProtocol(t *testing.T) {
	fixture.Need(t, "rustc")
	program := filepath.Join(t.TempDir(), "user.exe")
	output, err := exec.CommandContext(t.Context(), "rustc", "--edition=2021", "-o", program, "testdata/shim_user.rs").CombinedOutput()
	require.NoError(t, err, "%s", output)
	const test = `a.rs::says "\`
	run := func(mutant trial.Mutant, args ...string) (string, trial.Hit) {
		folder, err := trial.OpenFolder(t.TempDir(), trial.Run{Mutant: mutant})
		require.NoError(t, err)
		command := exec.CommandContext(t.Context(), program, args...)
		command.Env = []string{folder.Env(), trial.TestEnv + "=" + test}
		printed, _ := command.Output() // one case panics
		return string(printed), folder.Hits()[test][1]
	}

	printed, hit := run(trial.Mutant{}, "8", "x")
	assert.Equal(t, "Some(4) None false", printed)
	assert.Equal(t, trial.Hit{Present: true, Absent: true, Kind: trial.Number, Calls: []trial.Call{{Args: `"8"`, Result: "Some(4)"}, {Args: `"x"`}}}, hit)

	_, hit = run(trial.Mutant{}, strings.Repeat("é", 500), "panic")
	assert.True(t, hit.Threw)
	assert.Equal(t, `"`+strings.Repeat("é", 100)+"...", hit.Calls[0].Args)

	printed, hit = run(trial.Mutant{Guard: 1, Value: source.High}, "8")
	assert.Equal(t, "Some(987654321) false", printed)
	assert.Equal(t, trial.Hit{Wrong: "Some(987654321)"}, hit)

	printed, hit = run(trial.Mutant{Guard: 1, Value: source.High, Small: true}, "8")
	assert.Equal(t, "Some(7) false", printed)
	assert.Equal(t, "Some(7)", hit.Wrong)

	printed, _ = run(trial.Mutant{Guard: 2, Value: source.High}, "8")
	assert.Equal(t, "Some(4) true", printed)
}
