package store_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/store"
)

// Windows refuses at first, as when a warm runner is looking for its next job.
func TestAFileIsReplacedThoughAReaderHasItOpen(t *testing.T) {
	path := filepath.Join(t.TempDir(), "job.json")
	require.NoError(t, store.Write(path, []byte("old")))
	reader, err := os.Open(path)
	require.NoError(t, err)
	time.AfterFunc(50*time.Millisecond, func() { _ = reader.Close() })
	require.NoError(t, store.Write(path, []byte("new")))
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "new", string(content))
}
