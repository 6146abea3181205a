package store

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAJournalCutAnywhereKeepsItsWholeRecords(t *testing.T) {
	path, first, second := filepath.Join(t.TempDir(), "journal"), []byte("first"), []byte("second")
	require.NoError(t, WriteJournal(path, first))
	require.NoError(t, AppendJournal(path, second))
	require.Equal(t, [][]byte{first, second}, ReadJournal(path))
	whole, err := os.ReadFile(path)
	require.NoError(t, err)
	for length := range len(whole) {
		require.NoError(t, os.WriteFile(path, whole[:length], 0o600))
		if length < frameSize+len(first) {
			assert.Empty(t, ReadJournal(path), length)
		} else {
			assert.Equal(t, [][]byte{first}, ReadJournal(path), length)
		}
	}
	whole[len(whole)-1]++
	require.NoError(t, os.WriteFile(path, whole, 0o600))
	assert.Equal(t, [][]byte{first}, ReadJournal(path))
}
