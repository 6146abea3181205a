package settle

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func FuzzLedger(f *testing.F) {
	f.Add([]byte("\ufeff" + `{"version": 1, "findings": [{"id": "9ac3b2", "file": "a.js", "name": "f", "reason": "r", "proposed": true}]}` + "\r\n"))
	f.Add([]byte("\xff\xfe{\x00}"))
	f.Fuzz(func(t *testing.T, content []byte) {
		ledger, err := Parse(IgnoresFile, content)
		if err != nil {
			assert.ErrorContains(t, err, IgnoresFile)
			return
		}
		saved, err := json.Marshal(ledgerFile{ledgerVersion, ledger.Entries()})
		require.NoError(t, err)
		again, err := Parse(IgnoresFile, saved)
		require.NoError(t, err)
		assert.Equal(t, ledger, again)
	})
}
