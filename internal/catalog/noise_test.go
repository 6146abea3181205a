package catalog

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/source"
)

func TestMutantsThatCannotBeKilledAreSkipped(t *testing.T) {
	for _, c := range []struct{ path, code, skipped, kept string }{
		{"a.js", "function f(a, b) { if (a === b) return 0; return a > b ? 1 : -1; }", "a >= b", "a <= b"},
		{"a.py", "def f(a, b):\n    return a != b and b > a\n", "b >= a", "b <= a"},
		{"a.js", "function f(a, b) { if (a === b) log(a); return a > b ? 1 : -1; }", "", "a >= b"},
		{"a.js", "function f(a, b) { if (a > 2147483647 - b) stop(); return a * b; }", "2147483647 + b", "a / b"},
		{"a.js", "function f(x) { return x < 0 ? -x : x; }", "x <= 0", "x >= 0"},
		{"a.js", "function f(x) { if (x < 0) { x = -x; sign = 1; } return x; }", "", "x <= 0"},
		{"a.go", "package a\nfunc f() (int, error) {\n\tn, err := g()\n\tif err != nil {\n\t\treturn 0, err\n\t}\n\treturn n, nil\n}\n", "false", "err == nil"},
	} {
		sources := &Catalog{Tree: source.NewTree(t.TempDir(), nil)}
		document, err := sources.Parse(c.path, []byte(c.code))
		require.NoError(t, err)
		mutants, err := sources.Mutants(document)
		require.NoError(t, err)
		var replacements []string
		for _, mutant := range mutants {
			replacements = append(replacements, mutant.Replacement)
		}
		assert.NotContains(t, replacements, c.skipped, c.code)
		assert.Contains(t, replacements, c.kept, c.code)
	}
}
