package settle

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/source"
	"gutcheck/probe"
)

func TestVersionOneFilesOpenAndAreWrittenBackAlike(t *testing.T) {
	for name, want := range map[string]Entry{
		"ignores-v1.json":  {ID: "e5f6a7b8", Kind: probe.FoundMutant, File: "src/cart.mjs", Name: "total: if (a < b) {", Reason: "the same when a equals b", Proposed: true},
		"baseline-v1.json": {ID: "a1b2c3d4", File: "test/cart.test.mjs", Name: "totals", Status: "hollow"},
	} {
		content, err := os.ReadFile(filepath.Join("testdata", name))
		require.NoError(t, err)
		ledger, err := Parse(name, []byte("\ufeff"+strings.ReplaceAll(string(content), "\n", "\r\n")))
		require.NoError(t, err)
		assert.Equal(t, want, ledger[want.ID])
		root := t.TempDir()
		require.NoError(t, ledger.Save(root, name))
		saved, err := os.ReadFile(filepath.Join(root, name))
		require.NoError(t, err)
		assert.Equal(t, string(content), string(saved))
	}
}

func TestBadLedgersAreRefused(t *testing.T) {
	for content, want := range map[string]string{
		"<<<<<<< HEAD":                            "is damaged",
		`{"version":2}`:                           "upgrade gutcheck",
		`{"version":1,"findings":[{}]}`:           "finding 1 has no id",
		`{"version":1,"findings":[{"id":"A1 "}]}`: "can match nothing",
	} {
		_, err := Parse(IgnoresFile, []byte(content))
		assert.ErrorContains(t, err, want)
	}
}

// sample has a hollow function f with the hollow tests t1 and t2, a proven g, a failing test and two mutants.
func sample() probe.Report {
	id := func(id string) probe.Finding { return probe.Finding{ID: id} }
	t1, t2 := probe.Test{Place: probe.Place{File: "t", Line: 1}}, probe.Test{Place: probe.Place{File: "t", Line: 2}}
	return probe.Report{
		Changes: []probe.Change{
			{Finding: id("f"), Function: "f", Status: probe.Hollow, Evidence: probe.Evidence{Blocks: []probe.Test{t1, t2}}},
			{Finding: id("g"), Function: "g", Status: probe.Proven},
		},
		Hollow:  []probe.HollowTest{{Finding: id("t1"), Test: t1, Survivors: []string{"f"}}, {Finding: id("t2"), Test: t2, Survivors: []string{"f"}}},
		Failing: []probe.FailingTest{{Finding: id("red")}},
		Mutants: []probe.LineMutant{{Finding: id("m"), Status: probe.MutantSurvived}, {Finding: id("k"), Status: probe.MutantKilled}},
	}
}

func settled(r *probe.Report) string {
	var all []string
	for _, it := range items(r) {
		if it.Settled != nil {
			all = append(all, it.ID+"="+string(it.Settled.Kind))
		}
	}
	return strings.Join(all, " ")
}

func TestApply(t *testing.T) {
	for name, test := range map[string]struct {
		decisions Decisions
		want      string
	}{
		"a function settles its tests": {Decisions{Ignores: Ledger{"f": {}}}, "f=ignored t1=ignored t2=ignored"},
		"one test of two":              {Decisions{Ignores: Ledger{"t1": {}}}, "t1=ignored"},
		"both tests":                   {Decisions{Ignores: Ledger{"t1": {}, "t2": {Proposed: true}}}, "f=proposed t1=ignored t2=proposed"},
		"nothing to ignore":            {Decisions{Ignores: Ledger{"red": {}, "g": {}, "k": {}}}, ""},
		"the baseline does not spread": {Decisions{Baseline: Ledger{"f": {Status: "hollow"}, "t1": {Status: "hollow"}}}, "f=baseline t1=baseline"},
		"worse than recorded":          {Decisions{Baseline: Ledger{"f": {Status: "untested"}, "red": {Status: "hollow"}}}, ""},
		"still missed":                 {Decisions{Baseline: Ledger{"m": {Status: "uncovered"}, "red": {Status: "failing"}}}, "red=baseline m=baseline"},
	} {
		r := sample()
		test.decisions.tree = source.NewTree(t.TempDir(), nil)
		test.decisions.Apply(&r)
		assert.Equal(t, test.want, settled(&r), name)
	}
}

func TestAnIgnoreLeavesTheScoreAndAProposalDoesNot(t *testing.T) {
	for proposed, want := range map[bool]float64{false: 100, true: 50} {
		r := sample()
		Decisions{Ignores: Ledger{"m": {Proposed: proposed}}, tree: source.NewTree(t.TempDir(), nil)}.Apply(&r)
		assert.Equal(t, want, *r.Score.Percent)
	}
}

func TestBacklog(t *testing.T) {
	old := Ledger{"g": {}, "elsewhere": {Status: "hollow"}, "mutant": {Status: "survived"}}
	ids := func(r probe.Report, whole bool) string {
		r.Tally()
		return strings.Join(slices.Sorted(maps.Keys(Backlog(old, r, whole))), " ")
	}
	r := sample()
	r.Hollow[0].Settled = &probe.Settlement{Kind: probe.Ignored}
	assert.Equal(t, "f m red t2", ids(r, true))
	assert.Equal(t, "elsewhere f m mutant red t2", ids(r, false))
	r.Mutants = nil
	assert.Equal(t, "f mutant red t2", ids(r, true))
}

func TestWhatACommentCovers(t *testing.T) {
	root := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(root, "a.py"), []byte(`# gutcheck:ignore above
# more words
@cache
def a(n):
    return n

@cache
def b(n):  # gutcheck:ignore: on the first line
    return n

def c(n):
    n += 1  # gutcheck:ignore trailing
    # gutcheck:ignore next line
    n += 2
    # see gutcheck:ignore in the manual
    return "# gutcheck:ignore in a string"
`), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(root, "test_a.py"), []byte(`def test_a():
    assert a(1)  # gutcheck:ignore inside

# gutcheck:ignore
def test_b():
    assert b(1)
`), 0o600))
	var r probe.Report
	for line := range 16 {
		r.Mutants = append(r.Mutants, probe.LineMutant{Place: probe.Place{File: "a.py", Line: line + 1}, Status: probe.MutantSurvived})
	}
	r.Mutants[13].Status = probe.MutantKilled
	for _, line := range []int{1, 5} {
		r.Hollow = append(r.Hollow, probe.HollowTest{Test: probe.Test{Place: probe.Place{File: "test_a.py", Line: line}}})
	}
	Decisions{tree: source.NewTree(root, nil)}.Apply(&r)

	got := map[string][]int{}
	for _, it := range items(&r) {
		if it.Settled != nil && it.line != 2 && it.line != 3 && it.line != 7 {
			got[it.Settled.Reason] = append(got[it.Settled.Reason], it.line)
		}
	}
	assert.Equal(t, map[string][]int{"above": {4, 5}, "on the first line": {8, 9}, "trailing": {12}, "inside": {1}}, got)
	assert.Equal(t, []string{
		"a.py:13: stale gutcheck:ignore comment: tests now catch what it covers, so remove it",
		"test_a.py:4: this gutcheck:ignore comment has no effect: write a reason after it",
	}, r.Warnings)
}

func TestABaselineCoversNoNewEditAndNoTestThatTurnedHollow(t *testing.T) {
	id := func(id string) probe.Finding { return probe.Finding{ID: id} }
	r := probe.Report{
		Changes: []probe.Change{
			{Finding: id("f"), Status: probe.Proven, ChangePinned: new(false)}, {Finding: id("g"), Status: probe.Proven, UnrunLines: []int{4}},
		},
		Tests:  []probe.ChangedTest{{Finding: id("t1"), Status: probe.TestHollow}, {Finding: id("t2"), Status: probe.TestHollow}},
		Hollow: []probe.HollowTest{{Finding: id("t1")}, {Finding: id("t2")}},
	}
	baseline := Ledger{"f": {Status: "untested"}, "g": {Status: "unpinned"}, "t1": {Status: "idle"}, "t2": {Status: "hollow"}}
	Decisions{Baseline: baseline, tree: source.NewTree(t.TempDir(), nil)}.Apply(&r)
	backlog := &probe.Settlement{Kind: probe.InBaseline}
	assert.Equal(t, []*probe.Settlement{nil, backlog, nil, backlog},
		[]*probe.Settlement{r.Changes[0].Settled, r.Changes[1].Settled, r.Tests[0].Settled, r.Tests[1].Settled})
	LimitBaseline(&r, Ledger{})
	assert.Nil(t, r.Tests[1].Settled, "a row follows its finding")
}

func TestADecisionOnAFactoryCoversItsHandlers(t *testing.T) {
	for want, decisions := range map[string]Decisions{
		"handler=ignored hollow=ignored": {Ignores: Ledger{"factory": {}}},
		"handler=baseline":               {Baseline: Ledger{"factory": {Status: "untested"}}},
	} {
		r := probe.Report{Changes: []probe.Change{
			{Finding: probe.Finding{ID: "factory"}, Status: probe.Proven},
			{Finding: probe.Finding{ID: "handler"}, Status: probe.Untested, RegisteredIn: "factory"},
			{Finding: probe.Finding{ID: "hollow"}, Status: probe.Hollow, RegisteredIn: "factory"},
			{Finding: probe.Finding{ID: "other"}, Status: probe.Untested},
		}}
		decisions.tree = source.NewTree(t.TempDir(), nil)
		decisions.Apply(&r)
		assert.Equal(t, want, settled(&r))
		assert.Empty(t, r.Warnings)
	}
}
