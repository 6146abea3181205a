package inventory

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
	"gutcheck/internal/git"
	"gutcheck/internal/source"
)

const (
	one  = "def test_one():\n    assert f(1) == 1\n    assert f(2) == 2\n"
	two  = "def test_two():\n    assert f(3) == 3\n"
	twin = "def test_twin():\n    assert f(3) == 3\n"
)

func TestLineage(t *testing.T) {
	for name, test := range map[string]struct{ a, b, removed, lost string }{
		"moved":                       {a: one, b: two + twin},
		"renamed":                     {a: one + strings.Replace(two, "two", "three", 1), b: twin},
		"moved, thinner":              {a: two, b: twin + "def test_one():\n    assert f(1) == 1\n", lost: "test_b.py"},
		"split":                       {a: strings.Replace(one, "1\n", "1\ndef test_half():\n", 1) + two, b: twin},
		"into a helper":               {a: "def same(n):\n    assert f(n) == n\ndef test_one():\n    same(1)\n    same(2)\n" + two, b: twin},
		"skipped":                     {a: "import pytest\n" + one + "@pytest.mark.skip\n" + two, b: twin, lost: "test_a.py"},
		"swallowed":                   {a: one + "def test_two():\n    try:\n        assert f(3) == 3\n    except Exception:\n        pass\n", b: twin, lost: "test_a.py"},
		"an old twin is no successor": {a: one, b: twin, removed: "test_two", lost: "test_a.py"},
	} {
		lineage := Compare(source.NewTree(t.TempDir(), nil), []Edit{
			{"test_a.py", []byte(one + two), []byte(test.a)}, {"test_b.py", []byte(twin), []byte(test.b)},
		}).Lineage()
		var removed []string
		for _, test := range lineage.Removed() {
			removed = append(removed, test.Name)
		}
		assert.Equal(t, test.removed, strings.Join(removed, " "), name)
		assert.Equal(t, test.lost, strings.Join(lineage.LostAssertions(), " "), name)
	}
}

func TestSinceSeesCommittedAndDeletedWork(t *testing.T) {
	project := fixture.New(t, "-- base/test_a.py --\n"+one+"-- base/test_b.py --\n"+two+
		"-- base/f.py --\ndef f(n):\n    return n\ndef g(n):\n    return n\n"+
		"-- f.py --\n# a comment\ndef f(n):\n    return n\ndef g(n):\n    return -n\n")
	project.Shell("rm test_b.py")
	repo, err := git.Open(t.Context(), project.Dir)
	require.NoError(t, err)
	comparison, err := Since(t.Context(), repo, "base")
	require.NoError(t, err)
	assert.Equal(t, []string{"test_b.py"}, comparison.Lineage().LostAssertions())
	assert.False(t, comparison.FunctionChanged("f.py", 3))
	assert.True(t, comparison.FunctionChanged("f.py", 5))
}
