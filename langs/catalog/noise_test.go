package catalog

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/source"
)

const sizes = `
// A native search is much faster than a loop, from about here.
export const NATIVE_FROM = 12;
// Shorter ones are easy to guess.
export const SHORTEST = 12;
`

func TestMutantsThatCannotBeKilledAreNoise(t *testing.T) {
	const search = "function f(s) {\n  const a = s.indexOf('?');\n"
	const setter = "class A {\n  give(to) {\n    this.to = to;\n  }\n}\n"
	for name, c := range map[string]struct {
		path, code string
		noise      []string
	}{
		"equals returned":                 {"a.js", "function f(a, b) { if (a === b) return 0; return a > b ? 1 : -1; }", []string{"a >= b"}},
		"overflow":                        {"a.js", "function f(a, b) { if (a > 2147483647 - b) stop(); return a * b; }", []string{"a >= 2147483647 - b", "2147483647 + b"}},
		"plain limit":                     {"a.js", "function f(a) { if (a > Number.MAX_SAFE_INTEGER) stop(); }", nil},
		"error passed on":                 {"a.go", "package a\nfunc f() (int, error) {\n\tn, err := g()\n\tif err != nil {\n\t\treturn 0, err\n\t}\n\treturn n, nil\n}\n", []string{"false"}},
		"nil by another name":             {"a.go", "package a\nfunc f(a bool) []byte {\n\tif a {\n\t\treturn []byte(nil)\n\t}\n\treturn []byte(\"x\")\n}\n", []string{"nil"}},
		"nil as an argument":              {"a.go", "package a\nfunc f() []byte { return g(nil) }\nfunc g(a []byte) []byte { return append(a, 1) }\n", nil},
		"two characters":                  {"a.js", search + "  const b = s.indexOf('#');\n  return a < b;\n}", []string{"a <= b"}},
		"one character":                   {"a.js", search + "  const b = s.lastIndexOf('?');\n  return a < b;\n}", nil},
		"index loop":                      {"a.js", "function f(s) { for (let i = 0; i < s.length; i++) use(s[i]); }", []string{"i <= s.length"}},
		"counting loop":                   {"a.js", "function f(n) { for (let i = 0; i < n; i++) use(i); }", nil},
		"before charCodeAt":               {"a.js", "function f(s, i) { return i < s.length && s.charCodeAt(i) > 9; }", []string{"i <= s.length", "true"}},
		"before an element":               {"a.js", "function f(s, i) { return i < s.length && s[i].size > 9; }", nil},
		"missing index":                   {"a.js", "function f(s, i) { const x = i === -1 ? undefined : s[i]; use(x); }", []string{"false"}},
		"None is caught":                  {"a.py", "def f(a):\n    if a is not None:\n        try:\n            use(a)\n        except TypeError:\n            pass\n", []string{"True"}},
		"None is not caught":              {"a.py", "def f(a):\n    if a is not None:\n        try:\n            use(a)\n        except KeyError:\n            pass\n", nil},
		"computed fraction":               {"a.js", "function f(a) { const share = rate(a); use(share > 0.7); }", []string{"share >= 0.7"}},
		"exact fraction":                  {"a.js", "function f(a) { const share = rate(a); use(share > 0.5); }", nil},
		"given price":                     {"a.js", "function f(price) { use(price > 9.99); }", nil},
		"callee checks too":               {"a.js", "class A {\n  f(a) {\n    if (this.on) this.g(a);\n  }\n  g(a) {\n    if (this.on && a) use(a);\n  }\n}", []string{"true"}},
		"inside another if":               {"a.js", "class A {\n  f(a) {\n    if (a) {\n      if (this.on) {\n        this.g(a);\n      }\n    } else {\n      use(1);\n    }\n  }\n  g(a) {\n    if (this.on) use(a);\n  }\n}", []string{"true"}},
		"fixed point":                     {"a.py", "def f(a):\n    while True:\n        old, a = a, g(a)\n        if a == old:\n            return a\n", []string{"False"}},
		"loop counter":                    {"a.rs", "fn f(mut i: i32, mut n: i32) {\n    while i < 9 {\n        if g() {\n            i += 2;\n            n += 3;\n        }\n    }\n    i += 4;\n}\n", []string{"i -= 2"}},
		"extra step":                      {"a.js", "function f(n) {\n  for (let i = 0; i < n; i++) {\n    if (g(i)) i += 1;\n  }\n}", []string{"i -= 1"}},
		"a search":                        {"a.py", "def f(a, wanted):\n    while a:\n        a = g(a)\n        if a == wanted:\n            return a\n", nil},
		"callee does more":                {"a.js", "class A {\n  f(a) {\n    if (this.on) this.g(a);\n  }\n  g(a) {\n    if (this.on) use(a);\n    use(1);\n  }\n}", nil},
		"way out of a loop":               {"a.py", "def f(a):\n    while a:\n        if a.n > 9:\n            # Or it would\n            # loop forever.\n            break\n        a = g(a)\n", []string{"False", "a.n >= 9"}},
		"of the next statement":           {"a.js", "function f(a) {\n  if (a) return 1;\n  // Fast path.\n  return g(a);\n}", nil},
		"fast path":                       {"a.js", "function f(a, b) {\n  // Fast path.\n  if (a || b) return 1;\n  return g(a);\n}", []string{"false", "a && b", "false", "false"}},
		"no work needed":                  {"a.py", "def f(a, b):\n    if a and b:\n        # So no escaping is needed.\n        return a\n    return g(a)\n", nil},
		"no approval needed":              {"a.js", "function f(a) {\n  // No approval needed.\n  if (a) return 1;\n  return g(a);\n}", nil},
		"said of the function":            {"a.js", "// On the hot path.\nfunction f(a) { if (a) return 1; return g(a); }", nil},
		"nothing to change":               {"a.js", "function f(s) {\n  if (!s.includes('?')) return s;\n  return g(s);\n}", []string{"false"}},
		"nothing found":                   {"a.js", search + "  if (a === -1) {\n    return s;\n  }\n  return g(s);\n}", []string{"false"}},
		"a refusal":                       {"a.js", "function f(s) {\n  if (!s.includes('@')) return null;\n  return g(s);\n}", nil},
		"a clause that the callee checks": {"a.js", "class A {\n  f(a) {\n    if (a && this.on) this.g(1);\n  }\n  g(a) {\n    if (this.on) use(a);\n  }\n}", []string{"true"}},
		"callee returns without it":       {"a.py", "def f(a, b):\n    if b is not None:\n        a.give(b)\nclass A:\n    def give(self, b):\n        if b is None:\n            return\n        use(b)\n", []string{"True"}},
		"callee needs it":                 {"a.py", "def f(a, b):\n    if a and b is not None:\n        a.append(b)\n", nil},
		"stored in an empty field":        {"a.js", setter + "function f(a, b) {\n  if (b && !a.to) a.give(b);\n}", []string{"true"}},
		"stored over a value":             {"a.js", setter + "function f(a, b) {\n  if (b && a.open) a.give(b);\n}", nil},
		"seeding":                         {"a.js", "function f(all) {\n  const m = new Map();\n  for (const k of all) {\n    if (!m.has(k)) m.set(k, []);\n  }\n  use(m);\n}", []string{"true"}},
		"grouping":                        {"a.js", "function f(all) {\n  const m = new Map();\n  for (const k of all) {\n    if (!m.has(k)) m.set(k, []);\n    m.get(k).push(1);\n  }\n  use(m);\n}", nil},
		"seeding a filled map":            {"a.py", "def f(keys):\n    m = {}\n    fill(m)\n    for k in keys:\n        if k not in m:\n            m[k] = []\n    use(m)\n", nil},
		"seek at the end":                 {"a.py", "def f(file):\n    got = file.read(9)\n    if not got:\n        file.seek(0, 2)\n", []string{"None"}},
		"seek of another file":            {"a.py", "def f(file, log):\n    got = file.read(9)\n    if not got:\n        log.seek(0, 2)\n", nil},
		"remainder of a multiple":         {"a.py", "def f(n, a):\n    n -= n % 3\n    use(a - n % 3)\n", []string{"a + n % 3"}},
		"remainder after a step":          {"a.py", "def f(n, a):\n    n -= n % 3\n    n += a\n    use(a - n % 3)\n", nil},
		"remainder on one way":            {"a.py", "def f(n, a):\n    if a:\n        n -= n % 3\n    use(a - n % 3)\n", nil},
		"slow path by name":               {"a.js", "function f(a) {\n  if (a) return decodeSlow(a);\n  return g(a);\n}", []string{"true"}},
		"slow path by comment":            {"a.js", "// The expensive part is in decode.\nfunction f(a) {\n  if (a) return decode(a);\n  return g(a);\n}", []string{"true"}},
		"slowing down":                    {"a.js", "function f(a) {\n  if (a) return slowDown(a);\n  return g(a);\n}", nil},
		"size tuned for speed":            {"a.js", "import { NATIVE_FROM } from './sizes.js';\nfunction f(s) { use(s.length > NATIVE_FROM ? g : h); }", []string{"true", "false", "s.length <= NATIVE_FROM", "s.length >= NATIVE_FROM"}},
		"size that is a rule":             {"a.js", "import { SHORTEST } from './sizes.js';\nfunction f(s) { use(s.length > SHORTEST ? g : h); }", nil},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			require.NoError(t, os.WriteFile(filepath.Join(root, "sizes.js"), []byte(sizes), 0o600))
			require.NoError(t, os.WriteFile(filepath.Join(root, c.path), []byte(c.code), 0o600))
			sources := &Catalog{Tree: source.NewTree(root, []string{c.path, "sizes.js"})}
			mutants, err := sources.Mutants(sources.Document(c.path))
			require.NoError(t, err)
			kept := sources.WithoutNoise(mutants)
			var noise []string
			for _, mutant := range mutants {
				if !slices.Contains(kept, mutant) {
					noise = append(noise, mutant.Replacement)
				}
			}
			assert.ElementsMatch(t, c.noise, noise)
			assert.Greater(t, len(mutants), len(noise))
		})
	}
}
