package oracle

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/source"
	"gutcheck/internal/trial"
	"gutcheck/langs/catalog"
	"gutcheck/probe/result"
)

func TestWiderShapes(t *testing.T) {
	for shape, lines := range map[result.Shape][]string{
		result.ResultUnused: {
			"js fee(100); const want = 100 >= LIMIT ? 0 : 499; expect(want).toBe(0)",
			"js const items = [2, 1]; const got = fee(1); items.sort(); assert.deepEqual(items, [1, 2])",
			"js const order = { total: 5 }; await fee(5); expect(order).toHaveProperty('total')",
			"js const api = { rate: vi.fn().mockReturnValue(20) }; fee(api); expect(api.rate('x')).toBe(20)",
			"js const rate = vi.fn(); rate.mockResolvedValue({ a: 1 }); await fee(rate); const got = await rate(); expect(got).toEqual({ a: 1 })",
			"py api = Mock()\napi.rate.return_value = 20\nfee(api)\nself.assertEqual(api.rate('x'), 20)",
			"py rate = Mock(return_value=20)\nfee(rate)\nassert rate.return_value == 20",
			"py fee(1)\nwant = {'a': 1}\nassert want['a'] == 1",
			"go _ = fee(1)\nwant := []int{499}\nassert.Len(t, want, 1)",
			"go fee(1)\nwant := []int{499}\nif want[0] != 499 { t.Fail() }",
			"java Fees.fee(1); int[] want = {499}; assertEquals(499, want[0]);",
			"rs fee(1); let want = vec![499]; assert_eq!(want.len(), 1);",
		},
		result.CannotFail: {
			"js expect(fee(1).length).toBeGreaterThanOrEqual(0)", "js expect(fee(1).length >= 0).toBe(true)", "js expect(fee(1)).to.equal",
			"js const r = fee(1); assert.ok(r.ok || !r.ok)", "js if (fee(1)[0] !== 2) t.diagnostic('differs')", "js t.log(fee(1))",
			"js render(<Fee total={1} />); expect(true).toBe(true)",
			"py r = fee(1)\nassert 1 in r or len(r) >= 0", "py return fee(1) == [2]", "py r = fee(1)\nassert r is None or r is not None",
			"go if n := len(fee(1)); n < 0 { t.Fail() }", "go assert.GreaterOrEqual(t, len(fee(1)), 0)",
			"java assertTrue(Fees.fee(1).length >= 0);", "rs assert!(fee(1).len() >= 0);",
		},
		result.ExistenceOnly: {
			"js const { container } = render(<Fee total={1} />); expect(container).toBeTruthy()",
			"js const view = render(<Fee>a</Fee>); expect(view.container).toBeDefined()",
			"js const { result } = renderHook(() => fee(1)); expect(result.current).toBeDefined()",
			"js const r = fee(1); expect(r).toBeDefined(); expect(r.due).not.toBeNull()",
			"js:loadsTheFee expect(fee(1)).toBeDefined()",
		},
		result.SelfComparison: {
			"py assert fee(45, 2) == reference(45)",
			"py for total, want in [(1, fee(1))]:\n    assert fee(total) == want",
			"js for (const row of [{ total: 1, want: fee(1) }]) expect(fee(row.total)).toEqual(row.want)",
			"go for _, tt := range []struct{ in int; want []int }{{1, fee(1)}} { assert.Equal(t, tt.want, fee(tt.in)) }",
		},
		"": {
			"js const items = [2, 1]; const box = { items }; fee(box); expect(items).toEqual([1, 2])",
			"js const box = { items: [] }; const items = box.items; fee(box); expect(items).toEqual([])",
			"js let n = 0; const count = () => { n++ }; fee(count); expect(n).toBe(0)",
			"js const seen = []; console.log = (x) => seen.push(x); fee(1); expect(seen).toEqual([])",
			"js shared = []; fee(1); expect(shared).toEqual([])", "js fee(1); expect(RATES).toEqual([1])",
			"js fee(1); expect(require('../src/fees.js').RATES).toEqual([1])", "js fee(1); expect(fs.existsSync('a')).toBe(false)",
			"js let threw = false; try { fee(1) } catch { threw = true } expect(threw).toBe(false)",
			"js const bad = []; for (const n of [1]) { if (fee(n)[0] < 0) bad.push(n) } expect(bad).toEqual([])",
			"js const rate = vi.fn(() => 20); fee(rate); expect(rate()).toBe(20); expect(rate).toHaveBeenCalledTimes(2)",
			"js:stillAnswers const rate = vi.fn(() => 20); fee(rate); expect(rate()).toBe(20)",
			"py out = Path('a')\nfee(1)\nassert not out.exists()", "py fee(1)\nassert self.seen == []",
			"py seen = []\nwith patch('a.b', seen.append):\n    fee(1)\nassert seen == []",
			"go var b strings.Builder\nout = &b\nfee(1)\nassert.Empty(t, b)",
			"js const r = fee(1); expect(r).toBeDefined(); expect(r.owner).not.toBeNull()", "js expect(fee(1).due).not.toBeNull()",
			"js const r = fee(1); expect(r).toBeDefined(); expect(r.due).toBeDefined()",
			"js expect(fee(1).length).toBeGreaterThan(0)", "js assert.ok(fee(1).ok || !fee(1).ok)", "go if len(fee(1)) <= 0 { t.Fail() }",
			"js const { container } = render(<Fee />); expect(container.firstChild).toBeTruthy()",
			"js const { getByText } = render(<Fee />); getByText('a')", "js render(<Fee />); expect(screen.queryByText('a')).toBeNull()",
			"js const { result } = renderHook(() => fee(1)); expect(result.current.add).toBeDefined()",
			"js:rendersWithoutCrashing const { container } = render(<Fee />); expect(container).toBeTruthy()",
			"py assert fee(45, 2) == fee(total=45, rate=2)", "py assert fee(45) == reference(45)",
			"py for total, want in [(2, fee(1))]:\n    assert fee(total) == want",
			"py for total, want in [(1, fee(1)), (2, fee(2))]:\n    assert fee(total) == want",
			"py for total, want in [(1, fee(1)), (2, [3])]:\n    assert fee(total) == want",
		},
	} {
		for _, line := range lines {
			s, seen := readSample(t, line), trial.Hit{Present: true, Kind: trial.Other, Calls: []trial.Call{{Args: "1"}}}
			assert.Equal(t, shape, Read(s.sources, s.written, s.changed.Function, seen).Shape, line)
			assert.True(t, shape == "" || MayBeEmpty(s.sources, s.written), line)
		}
	}
}

func TestDoubtfulAssertions(t *testing.T) {
	for count, lines := range [][]string{
		0: {
			"js expect(fee(1)).toEqual([1])", "js const r = fee(1); expect(r).toBeDefined(); if (r.ok) expect(r.due).toBe(0)",
			"js if (process.platform !== 'darwin') return; for (const n of fee(1)) expect(n).toBe(0)",
			"js const r = fee(1); if (r.ok && process.env.CI) expect(r.due).toBe(0)", "js for (const n of [1]) expect(fee(n)).toBe(0)",
			"js expect.assertions(1); for (const n of fee(1)) expect(n).toBe(0)", "js t.plan(1); fee(1).forEach((n) => t.is(n, 0))",
			"js try { fee(1) } catch (e) { expect(true).toBe(false) }", "js try { fee(1) } catch (e) { expect(e).toBeUndefined() }",
			"js try { fee(1) } catch (e) { expect(e.message).not.toContain('a') }", "js try { fee(1) } catch (e) { assert.ifError(e) }",
			"py for n in fee(1):\n    self.fail(n)", "py if sys.platform == 'win32':\n    assert fee(1) == [1]",
			"py def refuse():\n    raise OSError\nfee(refuse)", "py for n in fee(1):\n    assert n != 3",
			"go for _, n := range fee(1) { t.Error(n) }", "go for _, n := range fee(1) { if n == 3 { t.Error(n) } }",
			"go if runtime.GOOS == \"windows\" { assert.Equal(t, 1, fee(1)) }",
		},
		1: {
			"js const r = fee(1); if (r.ok) expect(r.due).toBe(0)", "js const r = fee(1); if (!r.ok) return; expect(r.due).toBe(0)",
			"js fee(1).forEach((n) => assert.equal(n, 0))", "js fee((n) => { expect(n).to.equal(0) })",
			"js try { fee(1) } catch (e) { expect(e.message).toBe('a') }",
			"py for row in fee(1):\n    assert not row['paid']", "py r = fee(1)\nif r.get('ok'):\n    self.assertEqual(r['due'], 0)",
			"go for _, n := range fee(1) { if n != 3 { t.Error(n) } }", "go r := fee(1)\nif len(r) > 2 { assert.Equal(t, 1, r[2]) }",
			"go for _, in := range []int{1} { r := fee(in); if len(r) < 2 { continue }; assert.Equal(t, 1, r[1]) }",
		},
		2: {"js const r = fee(1); if (r.ok) { expect(r.due).toBe(0); expect(r.error).toBeUndefined() }"},
	} {
		for _, line := range lines {
			s := readSample(t, line)
			assert.Len(t, DoubtfulAssertions(s.sources, s.written), count, line)
		}
	}
}

func TestAbsence(t *testing.T) {
	for kind, lines := range map[AbsenceKind][]string{
		OwnCode: {
			"js expect(copy(100)).toBe(0)", "js const due = Math.round(100 * 1.19); assert.equal(due, 119)", "js expect(true).toBe(true)",
			"js const slug = (s) => s.trim().toLowerCase().replace(/ /g, '-'); t.is(slug('A b'), 'a-b')",
			"py def fee(total):\n    return math.floor(total)\nself.assertEqual(fee(1.5), 1)", "py total = 100\nassert (0 if total >= 100 else 499) == 0",
			"go fee := func(s string) string { return strings.ToUpper(s) }\nif fee(\"a\") != \"A\" { t.Errorf(\"Got it wrong\") }",
			"go for _, tt := range []struct{ in, want int }{{1, 2}} { t.Run(\"a\", func(t *testing.T) { assert.Equal(t, tt.want, tt.in*2) }) }",
			"java assertEquals(0, copy(100));", "rs let due = |total: u32| if total >= 100 { 0 } else { 499 };\nassert_eq!(due(100), 0);",
		},
		OnlyMock: {
			"js vi.mock('../src/fees.js'); vi.mocked(fee).mockReturnValue(0); expect(fee(100)).toBe(0)",
			"js vi.spyOn(fees, 'fee').mockReturnValue(0); expect(fees.fee(100)).toBe(0)",
			"js t.mock.method(fees, 'fee', () => 0); assert.equal(fees.fee(100), 0)",
			"py with patch('fees.fee', return_value=0) as m:\n    assert fees.fee(100) == 0\n    m.assert_called_once_with(100)",
			"py with patch.object(fees, 'fee') as stand_in:\n    stand_in.return_value = 0\n    self.assertEqual(stand_in(100), 0)",
			"java Fees fees = mock(Fees.class); when(fees.fee(1)).thenReturn(null); assertNull(fees.fee(1));",
		},
		OnlyLooksAt: {
			"js expect(typeof fee).toBe('function')", "js expect(fees.fee).toBeDefined()", "js expect(fees).toHaveProperty('fee')", "js expect(fee).to.be.a('function')",
			"js expect(fee.toString()).toContain('>= 100')", "js assert.match(fs.readFileSync('src/fees.js', 'utf8'), /total\\s*>=\\s*100/)",
			"js const text = readFileSync(new URL('../src/fees.js', import.meta.url), 'utf8'); assert.ok(text.includes('>= 100'))",
			"py self.assertTrue(callable(fee))", "py assert hasattr(fees, 'fee')", "py self.assertIn('>= 100', inspect.getsource(fee))",
			"py text = (Path(__file__).parent / 'fees.py').read_text()\nassert '>= 100' in text", "py with open(fees.__file__) as f:\n    assert '>= 100' in f.read()",
			"go assert.NotNil(t, fee)", "go text, err := os.ReadFile(\"fees.go\")\nif err != nil { t.Fatal(err) }\nif !strings.Contains(string(text), \">= 100\") { t.Fail() }",
			"java assertTrue(Files.readString(Path.of(\"src/main/java/Fees.java\")).contains(\">= 100\"));",
			"rs let text = include_str!(\"../src/lib.rs\");\nassert!(text.contains(\">= 100\"));",
		},
		NotAbsent: {
			"js expect(RATES).toEqual([1])", "js expect(process.version).toMatch(/v2/)", "js expect(JSON.stringify(undefined)).toBeUndefined()",
			"js expect(require('../package.json').type).toBe('module')", "js await import('../src/fees.js'); expect(true).toBe(true)",
			"js:moduleLoads expect(true).toBe(true)", "js expect(typeof fetch).toBe('function')", "js copy(1)",
			"py import fees\nassert True", "py x: Cart = {'a': 1}\nassert x['a'] == 1", "py assert Path('a').exists()", "py assert sys.version_info >= (3, 9)",
			"go c := cart{n: 1}\nassert.Equal(t, 1, c.n)", "go var c cart\nif c.n != 0 { t.Fail() }", "go assert.Len(t, strings.Fields(\" a\"), 1)",
			"js vi.mock('../src/fees.js'); await request(app).get('/'); expect(fee).toHaveBeenCalled()",
			"js vi.spyOn(fees, 'fee').mockReturnValue(0); expect(other(fees.fee(1))).toBe(0)", "js expect(fee(1)).toBe(0)",
			"js expect(Object.keys(fees)).toEqual(['fee', 'other'])", "js expect(fees.fee).toBe(fee)", "js expect(fee).toBeDefined(); expect(fees.other).toBeDefined()",
			"js expect(fees.fee.displayName).toBeDefined()", "js for (const name of ['fee']) expect(fees[name]).toBeDefined()",
			"py assert 'fee' in fees.__all__", "py assert inspect.iscoroutinefunction(fee)", "py assert fee.__doc__",
			"py assert 'os.environ' not in inspect.getsource(fee)", "py assert 'RATES' in Path('fees.py').read_text()",
			"py assert 'total' in Path('fees.py').read_text()\nassert 'total' in Path('README.md').read_text()",
		},
	} {
		for _, line := range lines {
			s := readSample(t, line)
			assert.Equal(t, kind, ReadAbsence(s.sources, s.written, []catalog.Definition{s.changed}).Kind, line)
		}
	}
}

func TestNotFailingIsItsPoint(t *testing.T) {
	for want, lines := range map[bool][]string{
		true: {
			"js:doesn_t_throw fee(1)", "js:smoke console.log(fee(1))", "js fee(1); expect(true).toBe(true) // no error was thrown", "js:renders render(<Fee />)",
			"py:swallows_errors fee(1)", "py fee(1)  # used to raise KeyError", "py '''Must not hang.'''\nfee(1)", "py:accepts_zero fee(0)",
			"go:CloseTwice fee(1)", "go:NoPanic fee(1)", "go:Race fee(1)", "java:doesNotThrowNPE Fees.fee(1);", "rs:never_panics fee(1);",
		},
		false: {
			"js fee(1)", "js:count_errors fee(1)", "js:traces fee(1)", "js:ignores_case fee(1); expect(true).toBe(true)", "js:handles_zero console.log(fee(0))",
			"js try { expect(fee(1)).toBe(2) } catch {} // must not fail", "go if got := other(1); got != 2 { t.Log(got) } // do not fail here",
		},
	} {
		for _, line := range lines {
			s := readSample(t, line)
			assert.Equal(t, want, !HasAssertion(s.sources, s.written) && SaysItMustNotFail(s.written, ""), line)
		}
	}
}

func TestAProjectFunctionNamedLikeALibraryIsTheProjects(t *testing.T) {
	root := t.TempDir()
	files := map[string]string{
		"go.mod": "module m", "m.go": "package m\nfunc Double(n int) int { return 2 * n }",
		"m_test.go": "package m\nimport \"testing\"\nfunc TestDoubles(t *testing.T) { if Double(4) != 8 { t.Fail() } }",
	}
	for name, content := range files {
		require.NoError(t, os.WriteFile(filepath.Join(root, name), []byte(content), 0o600))
	}
	sources := &catalog.Catalog{Tree: source.NewTree(root, slices.Collect(maps.Keys(files))), Excluded: func(string) bool { return false }}
	tests := sources.Document("m_test.go")
	assert.Equal(t, NotAbsent, ReadAbsence(sources, catalog.Written{Document: tests, Test: &tests.Tests[0]}, nil).Kind)
}
