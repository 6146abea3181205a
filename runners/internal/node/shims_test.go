package node

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
)

func TestShims(t *testing.T) {
	fixture.Need(t, "node")
	files, _ := filepath.Glob("shims/test/*.test.cjs")
	require.NotEmpty(t, files)
	output, err := exec.CommandContext(t.Context(), "node", append([]string{"--test"}, files...)...).CombinedOutput()
	require.NoError(t, err, "%s", output)
}
