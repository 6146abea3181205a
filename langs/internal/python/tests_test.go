package python

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/steps"
)

func TestListsTests(t *testing.T) {
	file := parsed(t, "test_a.py", `@pytest.fixture
def test_data(): pass
@pytest.mark.skipif(WINDOWS, reason="")
def test_plain(): pass
@pytest.mark.xfail(reason="")
def test_expected(): pass
@unittest.skip("")
class Outer(unittest.TestCase):
    def test_method(self): pass
`)
	var found []string
	for _, test := range file.Tests {
		found = append(found, fmt.Sprintln(test.Suite, test.Name, test.Line, test.Disabled, test.Pin))
	}
	assert.Equal(t, []string{
		"[] test_plain 4 false assert {call} == {result}\n",
		"[] test_expected 6 true assert {call} == {result}\n",
		"[Outer] test_method 9 true self.assertEqual({call}, {result})\n",
	}, found)
}

func TestADoctestChangesWithItsExamplesOnly(t *testing.T) {
	const code = "class A:\n  def f(self):\n    '''Words.\n\n    >>> A().f()\n    1\n    '''\n    return 1\n"
	test := parsed(t, "a.py", code).Tests[0]
	assert.Regexp(t, test.Pattern, "pkg.a.A.f")
	assert.NotRegexp(t, test.Pattern, "pkg.a.BA.f")
	assert.Equal(t, test.Digest, parsed(t, "a.py", strings.Replace(code, "Words", "Other", 1)).Tests[0].Digest)
	assert.NotEqual(t, test.Digest, parsed(t, "a.py", strings.Replace(code, "1", "2", 1)).Tests[0].Digest)
}

const surroundings = `
-- tests/conftest.py --
@pytest.fixture
def quiet(tmp_path): return tmp_path
@pytest.fixture
def strict(quiet):
    yield
    assert not errors
@pytest.fixture
def indirect(strict): pass
-- tests/support.py --
def replay(value): assert value == 1
`

// read lowers one test, and returns what it does.
func read(t *testing.T, parameters, body string) steps.Reading {
	t.Helper()
	code := "import pytest, asyncio, logging\nfrom support import replay\nfrom typing import Mapping\n" +
		"def is_text(value):\n    assert isinstance(value, str)\n" +
		"class TestIt:\n    def same(self, a, b):\n        assert a == b\n" +
		"    async def test_it(" + parameters + "):\n        " + strings.ReplaceAll(body, "\n", "\n        ") + "\n"
	file, err := Language{}.Parse(treeOf(t, surroundings), "tests/test_it.py", []byte(code))
	require.NoError(t, err)
	require.False(t, file.Damaged, body)
	return steps.Read(file.Tests[0].Body, file.Helpers)
}

func TestWhatATestDoesWithAResult(t *testing.T) {
	for want, bodies := range map[steps.Way][]string{
		steps.SelfCompared: {
			"assert f(1) == f(1)", "want = f(a=1)\nassert f(a=1) == pytest.approx(want)", "self.assertEqual(f(1).x, f(1).x, 'why')",
			"a, b = f(1), f(1)\nassert a == b", "self.same(f(1), f(1))", "assert [x async for x in f()] == [x async for x in f()]",
		},
		steps.TypeTested: {
			"assert isinstance(await f(), (int, float))", "assert type(f()) is str", "self.assertIsInstance(f(), Mapping)", "is_text(f())",
			"assert all(isinstance(x, int) for x in f())", "for x in f():\n  assert isinstance(x, int)", "assert callable(f())",
			"a, b = asyncio.run(f())\nprint(f'{a}')\nassert isinstance(b, int | str)", "with f() as x:\n  assert isinstance(x, str)",
		},
		steps.NullTested:  {"assert f() is not None", "self.assertIsNotNone(f())", "assert not f() is None"},
		steps.TruthTested: {"assert f()", "self.assertTrue(f())"},
		steps.ErrorWanted: {"with pytest.raises(E):\n  f()", "self.assertRaises(E, f, 1)"},
		steps.Checked: {
			"assert f(1) == 2", "assert f(1) == f(2)", "assert f() is f()", "assert isinstance(f(), Cart)", "assert 0 < f() < 9",
			"assert 'a' not in f()", "assert f() is None", "assert f() is True", "replay(f())", "self.inherited(f())",
			"numpy.testing.assert_allclose(f(), 1)", "if f() != 1:\n  pytest.fail('no')", "match f():\n  case 1: pass",
			"self.assertEqual(first=f(), second=1)", "self.same(b=f(), a=1)", "assert (x := f()) > 1", "assert [x.a for x in f()] == [1]",
			"a = f()\nreset()\nassert f() == a",
		},
	} {
		for _, body := range bodies {
			assert.Equal(t, want, read(t, "self", body).Uses["f"].Ways, body)
		}
	}
}

func TestWhetherATestCanFail(t *testing.T) {
	for _, c := range []struct {
		parameters, body string
		want             bool
	}{
		{"self, quiet, monkeypatch", "logging.info(f())", false},
		{"self", "f()\nassert True", false},
		{"self", "assert (f() == 1, 'always true')", false},
		{"self", "f(mock)\nmock.assert_called_once", false},
		{"self", "try:\n  assert f() == 1\nexcept Exception:\n  pass", false},
		{"self", "with suppress(AssertionError):\n  assert f() == 1", false},
		{"self", "try:\n  assert f() == 1\nexcept KeyError:\n  pass", true},
		{"self", "try:\n  assert f() == 1\nexcept AssertionError as e:\n  errors.append(e)", true},
		{"self", "try:\n  f()\nexcept Exception:\n  pytest.fail('raised')", true},
		{"self", "with pytest.warns(W):\n  f()", true},
		{"self", "f(mock)\nmock.assert_not_called()", true},
		{"self", "f()\nverify_books()", true},
		{"self, indirect", "f()", true},
		{"self, httpx_mock", "f()", true},
	} {
		assert.Equal(t, c.want, read(t, c.parameters, c.body).Asserts, c.parameters+": "+c.body)
	}
}

func TestAPropertyTestCanFail(t *testing.T) {
	file := parsed(t, "test_a.py", "@given(text())\ndef test_any(self):\n    f()\n")
	assert.True(t, steps.Read(file.Tests[0].Body, nil).Asserts)
}
