package oracle

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/source"
	"gutcheck/internal/trial"
	"gutcheck/langs/catalog"
	"gutcheck/probe/result"
)

// shapeFor reads the first test of a small project, and gives its shape for the function f, which returns a record.
func shapeFor(t *testing.T, files map[string]string, sourceFile, testFile string) result.Shape {
	t.Helper()
	root := t.TempDir()
	var paths []string
	for name, content := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(root, name), []byte(content), 0o644))
		paths = append(paths, name)
	}
	sources := &catalog.Catalog{Tree: source.NewTree(root, paths), Excluded: func(string) bool { return false }}
	functions, tests := sources.Document(sourceFile).Functions, sources.Document(testFile)
	function := &functions[slices.IndexFunc(functions, func(f source.Function) bool { return f.Name == "f" })]
	require.NotEmpty(t, tests.Tests)
	return Read(sources, catalog.Written{Document: tests, Test: &tests.Tests[0]}, function, trial.Hit{Present: true, Kind: trial.Other}).Shape
}

func TestShapesInJavaScript(t *testing.T) {
	for shape, bodies := range map[result.Shape][]string{
		result.SelfComparison: {
			`expect(f(1)).toEqual(f(1))`,
			`const a = f(x), b = f(x); assert.deepEqual(a, b)`,
			`const r = f(1); expect(r).toBe(r)`,
			`expect(JSON.stringify(await f(1))).toBe(JSON.stringify(await f(1)))`,
			`const { id } = f(1); const again = f(1); expect(typeof id).toBe('string'); expect(again).toEqual(f(1))`,
			`same(f(1), f(1))`,
			`expect(f(1)).toMatchObject(f(1))`,
			`const cart = new Cart(); assert.ok(util.isDeepStrictEqual(f(cart), f(cart)))`,
			`const [a, b] = await Promise.all([f(1), f(1)]); assert.equal(a, b)`,
			`const want = f(1); assert.ok(Math.abs(f(1) - want) < 1e-9)`,
			`for (const n of [1, 2]) expect(f(n).total).toBe(f(n).total)`,
			`expect(renamed(1)).toEqual(renamed(1))`,
		},
		result.TypeOnly: {
			`expect(typeof f(1)).toBe('object')`,
			`const r = f(1); assert.ok(typeof r === 'string' || typeof r === 'number')`,
			`const r = f(1); expect(r).toBeDefined(); expect(Array.isArray(r)).toBe(true)`,
			`const ok = typeof f(1).id === 'string'; assert(ok)`,
			`f(1).forEach((item) => expect(typeof item).toBe('number'))`,
			`assert.ok(f(1).every((item) => typeof item === 'number'))`,
			`expect(g(1)).toBe(2); expect(f(1)).toBeInstanceOf(Object)`,
		},
		result.ExistenceOnly: {`expect(f(1)).toBeDefined()`, `assert.ok(f(1))`, `expect(f(1)).not.toBeNull()`, `assert.notEqual(f(1), undefined)`},
		result.CannotFail: {
			`assert.ok(f(1) || true)`, `for (const n of [1, 2]) { f(n); assert.ok(true) }`,
			`f(1)`, `console.log(f(1))`, `f(1); expect(true).toBe(true)`, `g(f(1))`, `expect(f(1))`,
			`try { expect(f(1)).toBe(2) } catch {}`,
			`const done = true; f(1); assert.ok(done)`,
		},
		"": {
			`expect(f(1)).toBe(2)`,
			`const seen = new Set(); f(seen); assert.deepEqual(seen, new Set())`,
			`const a = new Cart(), b = new Cart(); assert.equal(f(a), f(b))`,
			`const [a, b] = await Promise.all([f(1), f(2)]); assert.equal(a, b)`,
			`assert.ok(Math.abs(f(1) - f(2)) < 1e-9)`,
			`expect(f('A')).toEqual(f('a'))`,
			`const before = f(); g(1); expect(f()).toEqual(before)`,
			`const input = [1]; const a = f(input); input.push(2); expect(f(input)).toEqual(a)`,
			`const input = {}; const a = f(input); input.x = 2; expect(f(input)).toEqual(a)`,
			`let n = 1; const a = f(n); n = 2; expect(f(n)).toEqual(a)`,
			`const first = f(); for (let i = 0; i < 3; i++) { expect(f()).toEqual(first); g(i) }`,
			`expect(f(Math.random())).toEqual(f(Math.random()))`,
			`expect(f(1)).not.toEqual(f(1))`,
			`expect(f(1)).toBeInstanceOf(Cart)`,
			`expect(f(1).id).toBeDefined()`,
			`expect(f(1)).toHaveProperty('id')`,
			`expect(typeof f(1).close).toBe('function')`,
			`const r = f(1); expect(r).toBeDefined(); expect(g(r)).toBe(2)`,
			`const input = [2, 1]; expect(Array.isArray(f(input))).toBe(true); expect(input).toEqual([2, 1])`,
			`const spy = vi.fn(); expect(f(spy)).toBeDefined(); expect(spy).not.toHaveBeenCalled()`,
			`expect(() => f(1)).not.toThrow()`,
			`try { f(1) } catch { assert.fail('it threw') }`,
			`let called = false; f(() => { called = true }); expect(called).toBe(false)`,
			`const seen = []; f(seen); expect(seen).toEqual([])`,
			`looksRight(f(1))`,
			`const View = () => { expectTypeOf(g(1)).toEqualTypeOf(1) }; expect(f(1)).toBeDefined()`,
			`f(1); settled()`,
			`schema.parse(f(1))`,
			`if (f(1).length > 3) throw new Error('too long')`,
		},
	} {
		for _, body := range bodies {
			assert.Equal(t, shape, shapeFor(t, map[string]string{
				"src/lib.js":      "export function f(x) { return [x]; }\nexport function g(x) { return x + 1; }\n",
				"src/index.js":    "export { f as renamed } from './lib.js';\n",
				"test/support.js": "export function looksRight(x) { assert(x.length) }\nexport const settled = () => { assert(quiet) }\n",
				"test/lib.test.js": "import assert from 'node:assert';\nimport { expect, test, vi } from 'vitest';\nimport { schema } from 'zod';\n" +
					"import { f, g } from '../src/lib.js';\nimport { renamed } from '../src/index.js';\nimport { looksRight, settled } from './support.js';\n" +
					"function same(a, b) { expect(a).toEqual(b) }\ntest('works', async () => { " + body + " });\n",
			}, "src/lib.js", "test/lib.test.js"), body)
		}
	}
}

func TestShapesInPython(t *testing.T) {
	for shape, bodies := range map[result.Shape][]string{
		result.SelfComparison: {
			"assert f(x=1) == f(x=1)", "expected = sorted(f(1))\nassert sorted(f(1)) == expected", "assert f(1) == pytest.approx(f(1))",
			"assert math.isclose(f(1), f(1))", "assert f(decimal.Decimal(1)) == f(decimal.Decimal(1))",
			"assert [f(x) for x in xs] == [f(x) for x in xs]", "if f(1) != f(1):\n    raise AssertionError",
		},
		result.TypeOnly:      {"assert type(f(1)) is list", "assert all(isinstance(x, int) for x in f(1))", "a, b = f(1)\nassert isinstance(a, (int, float))"},
		result.ExistenceOnly: {"assert f(1) is not None", "assert bool(f(1))", "assert (r := f(1)) is not None", "result = f(1)\nassert result != None, 'no result'"},
		result.CannotFail:    {"print(f(1))", "f(1)\nassert True", "try:\n    assert f(1) == 2\nexcept AssertionError:\n    pass"},
		"": {
			"seen = set()\nf(seen)\nassert len(seen) == 0", "assert [f(x) for x in xs] == [f(x) for x in ys]",
			"assert all(f(x) == f(y) for x in xs for y in xs)",
			"assert f(1) is f(1)", "assert f(x=1) == f(y=1)", "assert 'id' in f(1)", "assert len(f(1)) > 0",
			"a = f(1)\nmonkeypatch.setenv('A', '1')\nassert f(1) == a",
			"a = f(1)\nwith frozen():\n    assert f(1) == a",
			"with pytest.raises(ValueError):\n    f(1)",
			"assert f(1) is not None\nassert capsys.readouterr().out == ''",
		},
	} {
		for _, body := range bodies {
			assert.Equal(t, shape, shapeFor(t, map[string]string{
				"lib.py":      "def f(x=0, y=0):\n    return [x]\n",
				"test_lib.py": "import pytest\nfrom lib import f\n\ndef test_it(monkeypatch, capsys):\n    " + strings.ReplaceAll(body, "\n", "\n    ") + "\n",
			}, "lib.py", "test_lib.py"), body)
		}
	}
}

func TestATitleMentionsWholeWords(t *testing.T) {
	assert.True(t, mentions("test_drop_empty_shelves", "dropEmpty"))
	assert.True(t, mentions("TestParsePort", "parse_port"))
	assert.False(t, mentions("reads the catalog", "log"))
}
