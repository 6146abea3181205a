package check

import (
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
