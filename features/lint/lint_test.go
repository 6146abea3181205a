package lint

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
)

// wrappers put a body into a test file of each language.
var wrappers = map[string][2]string{
	"js":   {"a.test.js", "import assert from 'node:assert';\nimport { expect, test } from 'vitest';\nimport { run } from './a.js';\ntest('works', async (t) => {\n%s\n});\n"},
	"py":   {"test_a.py", "import random, time\nfrom datetime import date\ndef test_works():\n    %s\n"},
	"go":   {"a_test.go", "package a\nimport (\"testing\"; \"time\"; \"github.com/stretchr/testify/assert\")\nfunc TestWorks(t *testing.T) {\n%s\n}\n"},
	"java": {"src/test/java/ATest.java", "import static org.junit.jupiter.api.Assertions.*;\nclass ATest {\n@Test void works() {\n%s\n}\n}\n"},
	"kt":   {"src/test/kotlin/ATest.kt", "import kotlin.test.*\nclass ATest {\n@Test fun works() {\n%s\n}\n}\n"},
	"rs":   {"src/lib.rs", "#[test]\nfn works() {\n%s\n}\n"},
}

func rulesFound(t *testing.T, name, content string) []string {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	doc, err := Run(t.Context(), Options{Path: dir})
	require.NoError(t, err)
	require.True(t, doc.Checked, content)
	found := []string{}
	for _, finding := range doc.Findings {
		found = append(found, finding.Rule.ID)
	}
	return found
}

var samples = map[string][]string{
	"wrong-derivation": {
		"js expect(area(3, 4)).toBe(13); // 3 * 4 = 13",
		"js // total: 2 × (3 + 4) = 14\nexpect(total()).toBe(15);",
		"py assert fee(200) == 31  # 200 * 0.15 = 30",
		"go // 1,000 / 8 = 120\nif got := share(); got != 120 { t.Fail() }",
		"java assertEquals(13L, area(3, 4)); // 3 * 4 = 12",
		"kt assertEquals(13, area(3, 4)) // 3 * 4 = 12",
		"rs assert_eq!(area(3, 4), 13); // 3 * 4 = 12",
	},
	"masking-fallback": {
		"js expect(find('x') || []).toEqual([]);",
		"js const found = load().options ?? {};\nassert.deepEqual(found, {});",
		"js assert.equal((find('x') ?? []).length, 0);",
		"py assert (find('x') or []) == []",
		"kt assertEquals(emptyList(), find(1) ?: emptyList())",
	},
	"contradiction": {
		"js expect(tax(10)).toBe(2);\nexpect(tax(20)).toBe(4);\nexpect(tax(10)).toBe(3);",
		"py assert slug('A') == 'a'\nassert slug('A') == 'b'",
		"go assert.Equal(t, 2, Tax(10))\nassert.Equal(t, 3, Tax(10))",
		"java assertEquals(2, Taxes.tax(10));\nassertEquals(3, Taxes.tax(10));",
		"rs assert_eq!(tax(10), 2);\nassert_eq!(tax(10), 3);",
	},
	"cannot-fail": {
		"js expect(list().length).toBeGreaterThanOrEqual(0);", "js run(); expect(true).toBe(true);", "js expect(run()).toBeTruthy;",
		"js expect(run());", "js load().then((x) => expect(x).toBe(1));", "js try { assert.equal(run(), 1); } catch {}", "js assert(run() || true);",
		"py assert len(items()) >= 0", "py assert (run() == 1, 'wrong')", "py assert True",
		"go if len(Items()) < 0 { t.Fail() }", "java assertTrue(items().size() >= 0);", "kt assertTrue(true)", "rs assert!(items().len() >= 0);",
	},
	"volatile-expectation": {
		"js expect(stamp()).toBe(Date.now());", "js const year = new Date().getFullYear();\nexpect(footer().year).toBe(year);",
		"py assert due() == date.today()", "py assert pick() == random.random()", "go assert.Equal(t, time.Now().Unix(), Stamp())",
		"java assertEquals(System.currentTimeMillis(), stamp());",
	},
	"no-assertion": {"js run(1);", "py print(run(1))", "go t.Log(Run(1))", "java run(1);", "kt run(1)", "rs let _ = run(1);"},
	"": {
		"js expect(area(3, 4)).toBe(12); // 3 * 4 = 12",
		"js expect(third(10)).toBeCloseTo(3.33); // 10 / 3 = 3.33",
		"js expect(pages(21)).toBe(3); // 21 / 10 = 3",
		"js expect(cents(3, 4)).toBe(1200); // 3 * 4 = 12 euros",
		"js expect(total()).toBe(17); // base + 3 * 4 = 17",
		"js // 3 * 4 = 12\n// and 5 more for shipping\nexpect(total()).toBe(17);",
		"js expect(day('2024-01-05')).toBe(5); // 2024-01-05 => 5",
		"js expect(buggy()).toBe(12); // not 3 + 4 = 7",
		"js expect(find('x')).toEqual([]);", "js expect(find('x') || []).toEqual([1]);", "js expect(text.match(/a/g) || []).toEqual([]);",
		"js expect(nextId('a')).toBe(1);\nexpect(nextId('a')).toBe(2);",
		"js const limiter = make();\nexpect(limiter.check(1)).toBe(true);\nexpect(limiter.check(1)).toBe(false);",
		"js expect(tax(10)).toBe(2);\nsetRate(3);\nexpect(tax(10)).toBe(3);",
		"js expect(slug('A')).toBe('a');\nexpect(slug('A')).toBe(\"a\");",
		"js expect(list().length).toBeGreaterThan(0);", "js expect(list().indexOf(1)).toBeGreaterThanOrEqual(0);",
		"js await load().then((x) => expect(x).toBe(1));", "js try { run(); assert.fail(); } catch (error) { assert.equal(error.code, 1); }",
		"js const now = Date.now();\nexpect(stamp(now).at).toBe(now);", "js expect(age(Date.now())).toBe(0);", "js expect(stamp()).toBeLessThanOrEqual(Date.now());",
		"js vi.useFakeTimers();\nexpect(stamp()).toBe(Date.now());",
		"py assert slug('A') == '\\xdc'\nassert slug('A') == 'Ü'", "go Run(1) // used to panic",
		"js checkValid(run(1));", "js t.plan(1); run(() => t.assert.ok('reached'));",
		"js expect(true).toBe(true); // gutcheck:allow cannot-fail it marks the end",
		"js // gutcheck:ignore kept on purpose\nexpect(true).toBe(true);",
		"py assert len(items()) >= 1", "go if len(Items()) < 1 { t.Fail() }", "rs assert_eq!(tax(10), 2);\nassert_eq!(tax(20), 3);",
	},
}

func TestRules(t *testing.T) {
	for id, cases := range samples {
		for _, sample := range cases {
			language, body, _ := strings.Cut(sample, " ")
			if language == "py" {
				body = strings.ReplaceAll(body, "\n", "\n    ")
			}
			assert.Equal(t, strings.Fields(id), rulesFound(t, wrappers[language][0], fmt.Sprintf(wrappers[language][1], body)), sample)
		}
	}
}

func TestRulesOnWholeTests(t *testing.T) {
	for content, want := range map[string]string{
		"it.only('a', () => expect(f()).toBe(1));":                                 "focused-test",
		"describe.only('a', () => { it('b', () => expect(f()).toBe(1)); });":       "focused-test",
		"// gutcheck:allow focused-test\nit.only('a', () => expect(f()).toBe(1));": "",
		"// gutcheck:allow no-assertion\nit.only('a', () => expect(f()).toBe(1));": "focused-test",
		"// gutcheck:allow-file no-assertion\n\nit('a', () => { f(); });":          "",
		"it('does not throw on null', () => { f(null); });":                        "",
		"it.skip('later', () => {});":                                              "",
		"function same(a, b) { expect(a).toBe(b); }\nit('a', () => same(f(), 1));": "",
	} {
		assert.Equal(t, strings.Fields(want), rulesFound(t, "a.test.js", content), content)
	}
}

func TestADocstringMaySayThatNotThrowingIsThePoint(t *testing.T) {
	const excused = "def test_a():\n    \"\"\"It should not fail on None.\"\"\"\n    run(None)\n"
	assert.Empty(t, rulesFound(t, "test_a.py", excused))
	assert.Equal(t, []string{"no-assertion"}, rulesFound(t, "test_a.py", excused+"def test_b():\n    \"\"\"It adds.\"\"\"\n    run(1)\n"))
}

func TestSinceKeepsTheChangedTests(t *testing.T) {
	repo := fixture.New(t, `
-- base/a.test.js --
it('old', () => { expect(true).toBe(true); });
-- base/b.test.js --
it('untouched', () => { expect(true).toBe(true); });
-- a.test.js --
it('old', () => { expect(true).toBe(true); });
it('new', () => { expect(1).toBe(1); });
`)
	doc, err := Run(t.Context(), Options{Path: repo.Dir, Since: "base"})
	require.NoError(t, err)
	require.Len(t, doc.Findings, 1)
	assert.Equal(t, "new", doc.Findings[0].Subject)

	_, err = Run(t.Context(), Options{Path: repo.Dir, Disable: []string{"cant-fail"}})
	assert.ErrorContains(t, err, `unknown lint rule "cant-fail"`)
}

func FuzzEvaluate(f *testing.F) {
	f.Add("3 * (4 + 0.5)")
	f.Add("1 / 0")
	f.Fuzz(func(t *testing.T, comment string) {
		if match := derivation.FindStringSubmatch(comment + " = 1"); match != nil {
			if value, ok := evaluate(match[1]); ok {
				doubled, _ := evaluate("2*(" + match[1] + ")")
				assert.Contains(t, []float64{2 * value, 0}, doubled)
			}
		}
	})
}

// BenchmarkThousandFiles lints 1,000 files of five tests each, in JavaScript, Python and Go.
func BenchmarkThousandFiles(b *testing.B) {
	repo := fixture.New(b, "")
	forms := [][3]string{
		{"test/m%d.test.js", "import { expect, test } from 'vitest';\n", "test('case %d', () => {\n  const cart = make([1, 2]);\n  expect(total(cart)).toBe(3);\n});\n"},
		{"tests/test_m%d.py", "from shop import make, total\n", "def test_case%d():\n    cart = make([1, 2])\n    assert total(cart) == 3\n\n"},
		{"m%d/m_test.go", "package m\nimport \"testing\"\n", "func TestCase%d(t *testing.T) {\n\tif got := Total(Make(1, 2)); got != 3 {\n\t\tt.Error(got)\n\t}\n}\n"},
	}
	for i := range 1000 {
		form := forms[i%len(forms)]
		content := form[1]
		for n := range 5 {
			content += fmt.Sprintf(form[2], n)
		}
		repo.Write(fmt.Sprintf(form[0], i), content)
	}
	for b.Loop() {
		doc, err := Run(b.Context(), Options{Path: repo.Dir})
		require.NoError(b, err)
		require.Equal(b, "0 lint findings in 5000 tests of 1000 files.", doc.Summary)
	}
}
