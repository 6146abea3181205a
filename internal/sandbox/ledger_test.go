package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/source"
)

func TestALedgerIsReadWholeOrNotAtAll(t *testing.T) {
	path := filepath.Join(t.TempDir(), "ledger")
	want := ledger{"a b/é\n.js": {stamp{1, -2, 1 << 62}, source.DigestOf([]byte("a"))}, "empty": {}}
	require.NoError(t, want.write(path))
	assert.Equal(t, want, readLedger(path))

	whole, err := os.ReadFile(path)
	require.NoError(t, err)
	for i := range whole {
		flipped := slices.Clone(whole)
		flipped[i] ^= 1
		for _, damaged := range [][]byte{flipped, whole[:i]} {
			require.NoError(t, os.WriteFile(path, damaged, 0o600))
			assert.Equal(t, ledger{}, readLedger(path), "damaged at byte %d", i)
		}
	}
}
