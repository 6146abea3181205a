// Package golden compares output with files under testdata, for gutcheck's own tests.
package golden

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Assert checks that got is the content of testdata/name. With GUTCHECK_UPDATE_GOLDEN set, it writes that file first.
func Assert(t testing.TB, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if os.Getenv("GUTCHECK_UPDATE_GOLDEN") != "" {
		require.NoError(t, os.WriteFile(path, []byte(got), 0o644))
	}
	want, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, string(want), got, "if the change is meant, run the test with GUTCHECK_UPDATE_GOLDEN=1")
}
