package e2e_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"gutcheck/internal/fixture"
)

func TestPatchCommand(t *testing.T) {
	t.Parallel()
	repo := fixture.New(t, cartProject)
	breakTax := func(line string) string {
		return "--- a/src/cart.js\n+++ b/src/cart.js\n@@ -5 +5 @@\n-  return cents / 5;\n+  " + line + "\n"
	}
	repo.Write("handoff.yaml", "story: tax\nmutation:\n  path: src/cart.js\n  patch: |\n    "+strings.ReplaceAll(breakTax("return 20;"), "\n", "\n    "))
	before := repo.State()
	for _, c := range []struct {
		args, stdin string
		code        int
		says        string
	}{
		{"--path src/cart.js --patch -", breakTax("return cents / 4;"), 0, "killed by  test/cart.test.js:7  takes a fifth"},
		{"--handoff handoff.yaml", "", 1, "The mutation of src/cart.js survived"},
		{"--path src/cart.js --patch - --json", breakTax("return cents / ;"), 2, `"killed": false`},
		{"--path src/cart.js --patch -", "@@ -1 +1 @@\n-no such line\n+x\n", 2, "does not apply to src/cart.js"},
		{"--path test/cart.test.js --patch -", breakTax(""), 2, "test/cart.test.js is not production code"},
		{"--path ../cart.js --patch -", breakTax(""), 2, "../cart.js is outside the project"},
	} {
		cmd := repo.Command(strings.Fields("patch " + c.args)...)
		cmd.Stdin = strings.NewReader(c.stdin)
		result := fixture.Finish(t, cmd)
		assert.Equal(t, c.code, result.Code, "%s: %s", c.args, result.Stderr)
		assert.Contains(t, result.Stdout+result.Stderr, c.says)
	}
	assert.Equal(t, before, repo.State())
}
