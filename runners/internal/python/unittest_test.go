package python

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/source"
	"gutcheck/internal/trial"
)

func TestUnittestReportsHowEachTestEnds(t *testing.T) {
	t.Parallel()
	s := startWith(t, Unittest, workspaceOf(t, cart+`
-- Makefile --
test:
	MODE=test python -m unittest discover -s checks -p 'check_*.py'
-- checks/test_other_name.py --
class Other: pass
-- checks/base.py --
class Base:
    def test_inherited(self): pass
-- checks/check_broken.py --
import missing_module
class Never: pass
-- checks/more/check_ends.py --
import unittest
class Namesake(unittest.TestCase):
    def test_runs(self): pass
-- checks/check_ends.py --
import os, unittest
from base import Base
from shop.cart import rate, total
def setUpModule(): rate()
class Ends(Base, unittest.TestCase):
    def test_dies(self): os._exit(0)
    def test_fails(self): self.assertEqual(total(1), 3)
    def test_crashes(self): total("a")
    def test_variable(self): self.assertEqual(os.environ["MODE"], "test")
    def test_skips(self): self.skipTest("no server")
    @unittest.expectedFailure
    def test_known(self): self.fail()
    def test_subtests(self):
        for n in (1, 2):
            with self.subTest(n): self.assertEqual(n, 2)
    def test_skips_a_subtest(self):
        with self.subTest(): self.skipTest("one part")
class Shared(unittest.TestCase):
    @classmethod
    def setUpClass(cls): cls.total = total(1)
    def test_first(self): pass
    def test_second(self): self.assertEqual(self.total, 2)
class Unready(unittest.TestCase):
    @classmethod
    def setUpClass(cls): raise KeyError("no table")
    def test_never(self): pass
`))
	files, err := s.TestFiles(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []string{"checks/check_broken.py", "checks/check_ends.py", "checks/more/check_ends.py"}, files)

	result, tests := run(t, s, trial.Run{Files: files})
	assert.Equal(t, map[string]trial.Status{
		"Ends::test_dies": trial.Unfinished, "Ends::test_fails": trial.Failed, "Ends::test_crashes": trial.Crashed,
		"Ends::test_variable": trial.Passed, "Ends::test_skips": trial.Skipped, "Ends::test_known": trial.Skipped,
		"Ends::test_subtests": trial.Failed, "Ends::test_skips_a_subtest": trial.Passed, "Ends::test_inherited": trial.Passed,
		"Shared::test_first": trial.Passed, "Shared::test_second": trial.Passed, "Unready::test_never": trial.Crashed,
		"Namesake::test_runs": trial.Passed,
	}, statuses(tests))
	assert.Equal(t, "no server", tests["Ends::test_skips"].Message)
	assert.Contains(t, tests["Ends::test_crashes"].Message, "shop/cart.py:7: in total")
	assert.Equal(t, "checks/base.py", tests["Ends::test_inherited"].DeclaredIn)
	assert.Len(t, tests["Shared::test_second"].Hits, 2, "those of its class's set-up and its module's")
	assert.Regexp(t, `^ModuleNotFoundError: No module named 'missing_module'`, result.Broken["checks/check_broken.py"])

	assert.Equal(t, []trial.Status{trial.Passed, trial.Failed, trial.Passed}, rerunUnder(t, s, tests["Shared::test_second"].ID, 1))
}

func TestARerunStopsOnceItsRoundsAddNothing(t *testing.T) {
	t.Parallel()
	workspace := workspaceOf(t, cart+`
-- test_a.py --
import unittest
from shop.cart import total
class A(unittest.TestCase):
    def test_survives(self): total(1)
    def test_shows_the_value(self): self.assertEqual(total(1), 2)
    def test_hides_it(self): self.assertTrue(total(1) == 2)
`)
	control, high := trial.Mutant{}, trial.Mutant{Guard: 1, Value: source.High}
	var reruns []trial.Rerun
	for _, name := range []string{"survives", "shows_the_value", "hides_it"} {
		turns := []trial.Mutant{control, high, control, high, control, high}
		reruns = append(reruns, trial.Rerun{Test: trial.TestID{File: "test_a.py", Key: "A::test_" + name}, Mutants: turns})
	}
	for _, runner := range []Runner{Pytest, Unittest} {
		outcomes, err := startWith(t, runner, workspace).Rerun(t.Context(), reruns)
		require.NoError(t, err)
		assert.Equal(t, []int{2, 4, 6}, []int{len(outcomes[0]), len(outcomes[1]), len(outcomes[2])}, runner.name)
	}
}

// rerunUnder reruns a test with a guard's high value between two controls.
func rerunUnder(t *testing.T, s *session, test trial.TestID, guard int) (ended []trial.Status) {
	t.Helper()
	outcomes, err := s.Rerun(t.Context(), []trial.Rerun{{Test: test, Mutants: []trial.Mutant{{}, {Guard: guard, Value: source.High}, {}}}})
	require.NoError(t, err)
	for _, outcome := range outcomes[0] {
		ended = append(ended, outcome.Status)
	}
	return ended
}
