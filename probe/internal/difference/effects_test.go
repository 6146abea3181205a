package difference

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/source"
	"gutcheck/langs"
	"gutcheck/langs/catalog"
)

func TestEffectsBeyondTheResultAndTheArgumentsAreSeen(t *testing.T) {
	for _, each := range []struct {
		file, code string
		has        bool
	}{
		{"a.js", "function f(items) {\n  const out = [];\n  for (const item of items) out.push(Math.round(item));\n  return out.map((n) => n.toFixed(1));\n}", false},
		{"a.js", "function f(n) {\n  if (ID.test(n)) throw new Bad('save(n)');\n  return twice(n);\n}\nfunction twice(n) { return 2 * n; }", false},
		{"a.js", "function f(n) {\n  return twice(n);\n}\nfunction twice(n) { console.log(n); return 2 * n; }", true},
		{"a.js", "function f(n) {\n  const id = store(n, true);\n  return n;\n}", true},
		{"a.js", "function f(n) {\n  count += n;\n  return n;\n}", true},
		{"a.js", "function f(n) {\n  if (!n) cache[n] = 1;\n  return n;\n}", true},
		{"a.py", "def f(self, items):\n    self.total = sum(items)\n    found = []\n    found.append(str(items))\n    return found\n", false},
		{"a.py", "def f(order):\n    order.save()\n    return 1\n", true},
		{"a.py", "def f(n):\n    SEEN[n] = 1\n    return n\n", true},
		{"a.py", "def f(n):\n    return bool(notify(n))\n", true},
		{"a.go", "package a\n\nfunc (c *Cart) F(name string) (n int) {\n\tc.items = append(c.items, strings.ToUpper(name))\n\tn = len(c.items)\n\treturn n\n}", false},
		{"a.go", "package a\n\nfunc F(n int) int {\n\tcalls++\n\treturn n\n}", true},
		{"a.go", "package a\n\nfunc F(n int) int {\n\tfmt.Println(n)\n\treturn n\n}", true},
	} {
		language, _ := langs.For(each.file)
		file, err := language.Parse(source.NewTree(t.TempDir(), nil), each.file, []byte(each.code))
		require.NoError(t, err)
		document := &catalog.Document{File: file, Language: language, Content: []byte(each.code)}
		assert.Equal(t, each.has, hasOtherEffects(document, []string{textOf(document.Content, &file.Functions[0])}), each.code)
	}
}
