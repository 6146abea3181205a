package scope

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// Git reads a diff's hunks; only its headers are ours to read.
func FuzzPatchHeaders(f *testing.F) {
	f.Add("diff --git a/src/a.js b/src/a.js\r\n--- a/src/a.js\t2020\r\n+++ b/src/a.js\t2020\r\n@@ -1 +1 @@\r\n--- x\r\n")
	f.Fuzz(func(t *testing.T, diff string) {
		diff = strings.TrimSuffix(diff, "\n") + "\n"
		assert.Error(t, checkPatchedPaths(diff+"--- a/other.js\n+++ b/other.js\n", "src/a.js"), "a second file is always refused")
	})
}
