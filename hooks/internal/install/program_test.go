package install

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnEnvironmentOutsideTheProjectIsCalledThroughItsManager(t *testing.T) {
	root := t.TempDir()
	environment, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	executable := filepath.Join(environment, "bin", "gutcheck")
	t.Setenv("VIRTUAL_ENV", environment)
	assert.Empty(t, AsDependency(executable, root))
	require.NoError(t, os.WriteFile(filepath.Join(root, "poetry.lock"), nil, 0o644))
	assert.Equal(t, "poetry run gutcheck", AsDependency(executable, root))
	assert.Empty(t, AsDependency(filepath.Join(t.TempDir(), "bin", "gutcheck"), root), "one that was installed for the machine")
}
