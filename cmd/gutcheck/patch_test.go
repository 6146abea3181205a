package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestHandoffsAreReadAsJSONOrYAML(t *testing.T) {
	for _, content := range []string{
		"\ufeff{\n\t\"mutation\": {\"path\": \"src\\/a.js\", \"patch\": \"@@ \\ud83d\\ude00\\n\"}, \"more\": 1}",
		"more: 1\r\nmutation:\r\n  path: src/a.js\r\n  patch: |\r\n    @@ 😀\r\n",
	} {
		m, err := readMutation("", "", "-", strings.NewReader(content))
		require.NoError(t, err)
		assert.Equal(t, mutation{"src/a.js", "@@ 😀\n"}, m)
	}
}

func TestPatchNamesWhatIsMissing(t *testing.T) {
	for _, c := range []struct{ args, stdin, want string }{
		{"", "", "--path is missing"},
		{"--path a.js", "", "--patch is missing"},
		{"--path a.js --patch no.diff", "", "no.diff"},
		{"--path a.js --handoff -", "", "either"},
		{"--handoff -", "", "field mutation is missing"},
		{"--handoff -", `{"mutation": {"patch": "@@"}}`, "mutation.path is missing"},
		{"--handoff -", "mutation: {path: a.js}", "mutation.patch is missing"},
		{"--handoff -", "mutation: [", "is not JSON or YAML"},
	} {
		result := runWith(t, c.stdin, strings.Fields("patch "+c.args)...)
		assert.Equal(t, exitError, result.Code)
		assert.Contains(t, result.Stderr, c.want)
	}
}
