package python

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
)

func TestShims(t *testing.T) {
	t.Parallel()
	shims, err := filepath.Abs("shims")
	require.NoError(t, err)
	command := exec.CommandContext(t.Context(), filepath.Join(fixture.Venv(t), "bin", "python"), "-m", "pytest", "-p", "no:cacheprovider", "shims/tests")
	command.Env = append(os.Environ(), "PYTHONPATH="+shims, "PYTHONDONTWRITEBYTECODE=1", "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1", "GUTCHECK_COPY="+t.TempDir())
	output, err := command.CombinedOutput()
	require.NoError(t, err, "%s", output)
}
