package check

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/probe"
)

func TestAVersionOneRecordCoversTheSameScopeAndLessDepth(t *testing.T) {
	content, err := os.ReadFile("testdata/record-v1.json")
	require.NoError(t, err)
	exclude := []string{"vendor/**"}
	for name, test := range map[string]struct {
		options probe.Options
		covers  bool
	}{
		"the same":         {probe.Options{Exclude: exclude, Runner: "node", Lines: true}, true},
		"less depth":       {probe.Options{Exclude: exclude, Runner: "node"}, true},
		"more depth":       {probe.Options{Exclude: exclude, Runner: "node", Regressions: true}, false},
		"nothing excluded": {probe.Options{Runner: "node"}, false},
		"every runner":     {probe.Options{Exclude: exclude}, false},
	} {
		report, covers := parseRecord(content, test.options)
		assert.Equal(t, test.covers, covers, name)
		assert.Equal(t, "f1", report.Fingerprint)
	}
}

func TestAnEarlierRecordOpensWhole(t *testing.T) {
	content, err := os.ReadFile("testdata/record-v1-with-tests.json")
	require.NoError(t, err)
	report, covers := parseRecord(content, probe.Options{})
	require.True(t, covers)
	encoded, err := json.Marshal(report)
	require.NoError(t, err)
	var stored, opened map[string]any
	require.NoError(t, json.Unmarshal(content, &stored))
	require.NoError(t, json.Unmarshal(encoded, &opened))
	assertKept(t, "report", stored["report"], opened)
}

// assertKept allows for keys that later versions add.
func assertKept(t *testing.T, path string, stored, opened any) {
	switch stored := stored.(type) {
	case map[string]any:
		fields, _ := opened.(map[string]any)
		for key, value := range stored {
			assertKept(t, path+"."+key, value, fields[key])
		}
	case []any:
		items, _ := opened.([]any)
		require.Len(t, items, len(stored), path)
		for i, value := range stored {
			assertKept(t, path, value, items[i])
		}
	default:
		assert.Equal(t, stored, opened, path)
	}
}
