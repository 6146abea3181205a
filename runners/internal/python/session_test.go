package python

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
	"gutcheck/internal/list"
	"gutcheck/internal/proc"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
	"gutcheck/langs"
)

const guardedFile = "shop/cart.py"

// workspaceOf copies a project, and guards the functions of its guardedFile with ids from 1.
func workspaceOf(t *testing.T, archive string, env ...string) trial.Workspace {
	t.Helper()
	python := filepath.Join(fixture.Venv(t), "bin", "python")
	tree := treeOf(t, archive)
	for _, runner := range []Runner{Pytest, Unittest} {
		source.Cached(tree, interpreterKey{runner, "."}, func() interpreter { return interpreter{path: python} })
	}
	workspace := trial.Workspace{
		Tree: tree, Root: treeOf(t, archive).Root, State: t.TempDir(), Cache: t.TempDir(), Guarded: []string{guardedFile},
		Launcher: &proc.Launcher{Env: append(append(os.Environ(), "TMPDIR="+t.TempDir()), env...)},
	}
	t.Cleanup(workspace.Launcher.Close)

	language, _ := langs.For(guardedFile)
	job := source.FileJob{Path: guardedFile, Content: tree.Read(guardedFile)}
	file, err := language.Parse(tree, job.Path, job.Content)
	require.NoError(t, err)
	for i, function := range file.Functions {
		job.Guards = append(job.Guards, source.Guard{ID: i + 1, Function: function})
	}
	done, err := language.Instrument(source.Job{Tree: tree, Root: workspace.Root, State: workspace.State, Files: []source.FileJob{job}})
	require.NoError(t, err)
	for name, content := range done.Files {
		write(t, workspace.Root, name, string(content))
	}
	return workspace
}

func start(t *testing.T, workspace trial.Workspace) *session {
	t.Helper()
	return startWith(t, Pytest, workspace)
}

func startWith(t *testing.T, runner Runner, workspace trial.Workspace) *session {
	t.Helper()
	started, err := runner.Start(t.Context(), workspace, ".")
	require.NoError(t, err)
	t.Cleanup(started.Close)
	return started.(*session)
}

func run(t *testing.T, s *session, request trial.Run) (trial.Result, map[string]trial.TestResult) {
	t.Helper()
	result, err := s.Run(t.Context(), request)
	require.NoError(t, err)
	byKey := map[string]trial.TestResult{}
	for _, test := range result.Tests {
		byKey[test.ID.Key] = test
	}
	return result, byKey
}

func statuses(tests map[string]trial.TestResult) map[string]trial.Status {
	found := map[string]trial.Status{}
	for key, test := range tests {
		found[key] = test.Status
	}
	return found
}

const cart = `
-- shop/__init__.py --
-- shop/cart.py --
import functools
def total(n) -> int:
    """
    >>> total(1)
    2
    """
    assert n > 0
    return 2 * n
@functools.lru_cache(None)
def rate() -> int:
    return 5
`

func TestReportsHowEachTestEnds(t *testing.T) {
	t.Parallel()
	s := start(t, workspaceOf(t, cart+`
-- pytest.ini --
[pytest]
addopts = -x --doctest-modules -m "not slow" --ignore=ignored
-- ignored/test_ignored.py --
-- nested/pytest.ini --
-- nested/test_nested.py --
-- broken/conftest.py --
import missing_module
-- broken/test_hidden.py --
-- test_syntax.py --
def (
-- base.py --
class Base:
    def test_inherited(self):
        pass
-- test_ends.py --
import os, time, unittest, pytest
from base import Base
from shop.cart import total
def test_fails(): assert total(1) == 3
def test_raises_nothing():
    with pytest.raises(KeyError): pass
def test_crashes(): total("a")
def test_breaks_a_precondition(): total(0)
def test_dies(): os._exit(0)
@pytest.fixture
def table(): raise KeyError("no table")
def test_unready(table): pass
@pytest.mark.parametrize("stamp", [time.time(), "a::b"])
def test_cases(stamp):
    print("{\"event\": \"done\"}")
@pytest.mark.xfail(strict=True)
def test_unexpected_pass(): pass
@pytest.mark.slow
def test_deselected(): pass
class TestDerived(Base): pass
class Parts(unittest.TestCase):
    def test_subtests(self):
        for n in (1, 2):
            with self.subTest(n): self.assertEqual(n, 2)
`))
	files, err := s.TestFiles(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []string{"broken/test_hidden.py", guardedFile, "test_ends.py", "test_syntax.py"}, files)

	result, tests := run(t, s, trial.Run{Files: files})
	assert.Equal(t, map[string]trial.Status{
		"shop.cart.total": trial.Passed, "test_fails": trial.Failed, "test_raises_nothing": trial.Failed, "test_crashes": trial.Crashed,
		"test_breaks_a_precondition": trial.Crashed, "test_dies": trial.Unfinished, "test_cases[1]": trial.Passed,
		"test_cases[2]": trial.Passed, "test_unexpected_pass": trial.Skipped, "TestDerived::test_inherited": trial.Passed,
		"Parts::test_subtests": trial.Failed, "test_unready": trial.Crashed,
	}, statuses(tests))
	assert.Contains(t, tests["test_fails"].Message, "assert 2 == 3")
	assert.Contains(t, tests["test_crashes"].Message, "shop/cart.py:7: in total")
	assert.True(t, tests["test_crashes"].Hits[1].Threw)
	assert.Regexp(t, `^KeyError: 'no table'`, tests["test_unready"].Message)
	assert.Equal(t, 15, tests["test_cases[2]"].Line)
	assert.Equal(t, "test_cases[a::b]", tests["test_cases[2]"].Name)
	assert.Equal(t, "base.py", tests["TestDerived::test_inherited"].DeclaredIn)
	assert.Contains(t, result.Broken["test_syntax.py"], "SyntaxError")
	assert.Contains(t, result.Broken["broken/test_hidden.py"], "missing_module")
	assert.Len(t, result.Broken, 2)
}

func TestCreditsEveryTestThatSharesAResult(t *testing.T) {
	t.Parallel()
	s := start(t, workspaceOf(t, cart+`
-- conftest.py --
import pytest
from shop.cart import total
@pytest.fixture(scope="session")
def shared(): return total(2)
-- test_a.py --
from shop.cart import rate
def test_first(shared): rate()
def test_second(shared): pass
-- test_b.py --
import subprocess, sys
from shop.cart import rate
def test_cached(): rate()
def test_child(): subprocess.run([sys.executable, "-c", "import shop.cart; shop.cart.total(1)"], check=True)
`))
	_, tests := run(t, s, trial.Run{Files: []string{"test_a.py", "test_b.py"}})
	assert.Contains(t, tests["test_second"].Hits, 1)
	assert.Contains(t, tests["test_child"].Hits, 1)
	assert.Contains(t, tests["test_cached"].Hits, 2)
	assert.NotContains(t, tests["test_cached"].Hits, 1)
}

func TestFilesThatNeedEachOtherRunTogether(t *testing.T) {
	t.Parallel()
	s := start(t, workspaceOf(t, cart+`
-- test_a.py --
import shop
def test_sets(): shop.ready = True
-- test_b.py --
import shop
def test_reads(): assert shop.ready
`))
	for _, mutant := range []trial.Mutant{{}, {Guard: 1, Value: source.High}} {
		_, tests := run(t, s, trial.Run{Files: []string{"test_a.py", "test_b.py"}, Mutant: mutant})
		assert.Equal(t, trial.Passed, tests["test_reads"].Status)
	}
	_, tests := run(t, s, trial.Run{Files: []string{"test_a.py", "test_b.py"}, Skip: []trial.TestID{{File: "test_a.py", Key: "test_sets"}}, Rewritten: true})
	assert.Equal(t, map[string]trial.Status{"test_sets": trial.Unfinished, "test_reads": trial.Crashed}, statuses(tests), "a test that is left out does not run")
}

func TestRerunGoesOnAfterTrouble(t *testing.T) {
	t.Parallel()
	s := start(t, workspaceOf(t, cart+`
-- pytest.ini --
[pytest]
addopts = --doctest-modules
-- test_a.py --
import time, pytest
from shop.cart import total
runs = []
def test_hangs(): time.sleep(total(1) // 3)
def test_passes_once():
    runs.append(1)
    assert len(runs) == 1
@pytest.mark.parametrize("case", [[1]])
def test_consumes(case): assert total(case.pop()) == 2
def test_loops():
    while total(1) != 2: pass
`))
	control, high := trial.Mutant{}, trial.Mutant{Guard: 1, Value: source.High}
	rerun := func(file, key string, limit time.Duration) trial.Rerun {
		return trial.Rerun{Test: trial.TestID{File: file, Key: key}, Mutants: []trial.Mutant{control, control, high, control}, Limit: limit}
	}
	outcomes, err := s.Rerun(t.Context(), []trial.Rerun{
		rerun("test_a.py", "test_hangs", 2*time.Second), rerun("test_a.py", "test_passes_once", 0), rerun("test_a.py", "test_gone", 0),
		rerun("test_a.py", "test_loops", 0), rerun(guardedFile, "shop.cart.total", 0), rerun("test_a.py", "test_consumes[1]", 0),
	})
	require.NoError(t, err)
	ended := make([][]trial.Status, len(outcomes))
	for i := range outcomes {
		for _, outcome := range outcomes[i] {
			ended[i] = append(ended[i], outcome.Status)
		}
	}
	assert.Equal(t, [][]trial.Status{
		{trial.Passed, trial.Passed, trial.TimedOut}, {trial.Passed, trial.Passed, trial.Passed}, nil,
		{trial.Passed, trial.Passed, trial.TimedOut}, {trial.Passed, trial.Passed, trial.Failed, trial.Passed},
		{trial.Passed, trial.Passed, trial.Failed, trial.Passed},
	}, ended)
	assert.Equal(t, "987654321", outcomes[4][2].Hits[1].Wrong)
}

func TestATestThatLeavesSomethingBehindGetsASessionForEachAttempt(t *testing.T) {
	t.Parallel()
	s := start(t, workspaceOf(t, cart+`
-- test_a.py --
import os, time, pytest
from shop.cart import total
@pytest.fixture(scope="session")
def slow():
    time.sleep(0.31)
    yield
    os.rmdir("row")
def test_inserts(slow):
    os.mkdir("row")
    assert total(1) == 2
def test_alternates():
    total(1)
    if os.path.exists("odd"): os.rmdir("odd"); assert False
    os.mkdir("odd")
`))
	turns := []trial.Mutant{{}, {}, {Guard: 1, Value: source.High}}
	outcomes, err := s.Rerun(t.Context(), []trial.Rerun{
		{Test: trial.TestID{File: "test_a.py", Key: "test_inserts"}, Mutants: turns},
		{Test: trial.TestID{File: "test_a.py", Key: "test_alternates"}, Mutants: turns},
	})
	require.NoError(t, err)
	status := func(outcome trial.Outcome) trial.Status { return outcome.Status }
	assert.Equal(t, []trial.Status{trial.Passed, trial.Passed, trial.Failed}, list.Map(outcomes[0], status))
	assert.Equal(t, []trial.Status{trial.Passed, trial.Failed}, list.Map(outcomes[1], status))
}

func TestARerunIsNotFailedByWhatTheOneBeforeLeft(t *testing.T) {
	t.Parallel()
	s := start(t, workspaceOf(t, cart+`
-- test_a.py --
from shop.cart import total
last = [2]
def test_remembers(): last[0] = total(1)
def test_reads(): assert (last[0], total(1)) == (2, 2)
`))
	mutants := []trial.Mutant{{}, {Guard: 1, Value: source.High}}
	outcomes, err := s.Rerun(t.Context(), []trial.Rerun{
		{Test: trial.TestID{File: "test_a.py", Key: "test_remembers"}, Mutants: mutants},
		{Test: trial.TestID{File: "test_a.py", Key: "test_reads"}, Mutants: mutants},
	})
	require.NoError(t, err)
	require.Len(t, outcomes[1], 2)
	assert.Equal(t, []trial.Status{trial.Passed, trial.Failed}, []trial.Status{outcomes[1][0].Status, outcomes[1][1].Status})
}

func TestAPluginThatRunsTheProjectGetsTheMutantFromTheStart(t *testing.T) {
	t.Parallel()
	s := start(t, workspaceOf(t, cart+`
-- pytest.ini --
[pytest]
addopts = -p own_plugin
-- own_plugin.py --
from shop.cart import rate
RATE = rate()
-- test_a.py --
from own_plugin import RATE
def test_rate(): assert RATE == 5
`))
	result, tests := run(t, s, trial.Run{Files: []string{"test_a.py"}, Mutant: trial.Mutant{Guard: 2, Value: source.Low}})
	assert.Equal(t, trial.Failed, tests["test_rate"].Status)
	assert.Contains(t, result.Shared["test_a.py"], 2)
}

func TestAConftestLoadsOnceUnlessItRunsTheMutantOrIsSpoilt(t *testing.T) {
	t.Parallel()
	log := filepath.Join(t.TempDir(), "log")
	s := start(t, workspaceOf(t, cart+`
-- conftest.py --
import os, pathlib, tempfile
from shop.cart import rate
with open(os.environ["LOG"], "a") as log: log.write("x")
os.environ.update(RATE=str(rate()), TICKET=tempfile.mkstemp()[1])
-- test_a.py --
import os
from shop.cart import total
def test_rate(): assert os.environ["RATE"] == "5"
def test_total(): assert total(1) == 2
-- test_b.py --
import os
def test_uses_up(): os.remove(os.environ["TICKET"])
`, "LOG="+log))
	result, _ := run(t, s, trial.Run{Files: []string{"test_a.py"}})
	assert.Contains(t, result.Shared["test_a.py"], 2)
	_, tests := run(t, s, trial.Run{Files: []string{"test_a.py"}, Mutant: trial.Mutant{Guard: 1, Value: source.Low}})
	assert.Equal(t, map[string]trial.Status{"test_rate": trial.Passed, "test_total": trial.Failed}, statuses(tests))
	loads, err := os.ReadFile(log)
	require.NoError(t, err)
	assert.Equal(t, "x", string(loads))

	_, tests = run(t, s, trial.Run{Files: []string{"test_a.py"}, Mutant: trial.Mutant{Guard: 2, Value: source.Low}})
	assert.Equal(t, trial.Failed, tests["test_rate"].Status)
	for range 3 {
		_, tests = run(t, s, trial.Run{Files: []string{"test_b.py"}})
		assert.Equal(t, trial.Passed, tests["test_uses_up"].Status)
	}
}

func TestSlowLibrariesAndADeepConftestLoadOnce(t *testing.T) {
	t.Parallel()
	site, log := filepath.Join(t.TempDir(), "site-packages"), filepath.Join(t.TempDir(), "log")
	write(t, site, "slow.py", "import os, time\ntime.sleep(0.31)\nMODE = os.getenv('MODE')\nopen(os.environ['LOG'], 'a').write('s')\n")
	s := start(t, workspaceOf(t, cart+`
-- shop/tests/conftest.py --
import os
open(os.environ["LOG"], "a").write("c")
-- shop/tests/test_a.py --
import slow
def test_a(): pass
-- shop/tests/test_b.py --
import os
os.environ["MODE"] = "b"
import slow
def test_b(): assert slow.MODE == "b"
`, "LOG="+log, "PYTHONPATH="+site))
	for range 4 {
		run(t, s, trial.Run{Files: []string{"shop/tests/test_a.py"}})
	}
	loads, _ := os.ReadFile(log)
	assert.Equal(t, "css", string(loads), "in the first job, and then in the server")
	for _, mutant := range []trial.Mutant{{}, {Guard: 1, Value: source.High}} {
		_, tests := run(t, s, trial.Run{Files: []string{"shop/tests/test_b.py"}, Mutant: mutant})
		assert.Equal(t, trial.Passed, tests["test_b"].Status, "it must import the library itself")
	}
}

func TestRerunsShareSlowSetUpThatTheMutantDoesNotReach(t *testing.T) {
	t.Parallel()
	log := filepath.Join(t.TempDir(), "log")
	workspace := workspaceOf(t, cart+`
-- test_a.py --
import os, time, unittest
from shop.cart import rate, total
class A(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        with open(os.environ["LOG"], "a") as log: log.write("x")
        time.sleep(0.06)
        cls.rate = rate.__wrapped__()
    def test_a(self): assert (self.rate, total(1)) == (5, 2)
`, "LOG="+log)
	for _, runner := range []Runner{Pytest, Unittest} {
		s := startWith(t, runner, workspace)
		for guard, setUps := range map[int]string{1: "x", 2: "xxx"} {
			require.NoError(t, os.WriteFile(log, nil, 0o600))
			ended := rerunUnder(t, s, trial.TestID{File: "test_a.py", Key: "A::test_a"}, guard)
			assert.Equal(t, []trial.Status{trial.Passed, trial.Failed, trial.Passed}, ended)
			logged, _ := os.ReadFile(log)
			assert.Equal(t, setUps, string(logged), runner.name)
		}
	}
}

func TestPytestTakesTheTestScriptsFlagsAndVariables(t *testing.T) {
	t.Parallel()
	s := start(t, workspaceOf(t, cart+`
-- tox.ini --
[testenv]
setenv = PYTHONPATH = {toxinidir}/lib
commands = pytest --plugin-of-tox=1 -o python_functions=check_* unit
-- lib/helper.py --
-- unit/test_a.py --
import helper, os
def check_copy(): assert helper.__file__.startswith(os.environ["GUTCHECK_COPY"])
-- wider/test_b.py --
def check_also(): pass
`))
	files, err := s.TestFiles(t.Context())
	require.NoError(t, err)
	_, tests := run(t, s, trial.Run{Files: files})
	assert.Equal(t, map[string]trial.Status{"check_copy": trial.Passed, "check_also": trial.Passed}, statuses(tests))
}

func TestAnEditableImportHookLeadsToTheCopy(t *testing.T) {
	t.Parallel()
	site := t.TempDir()
	workspace := workspaceOf(t, cart+`
-- test_a.py --
import subprocess, sys
def test_child(): subprocess.run([sys.executable, "-c", "import store.cart; store.cart.rate()"], check=True)
`, "PYTHONPATH="+site)
	// What setuptools installs for a package that is not named after its folder.
	write(t, site, "sitecustomize.py", "import editable_finder")
	write(t, site, "editable_finder.py", `
import sys
from importlib.util import spec_from_file_location
class Finder:
    def find_spec(name, path=None, target=None):
        return spec_from_file_location(name, "`+workspace.Tree.Abs("shop/__init__.py")+`") if name == "store" else None
sys.meta_path.append(Finder)
`)
	_, tests := run(t, start(t, workspace), trial.Run{Files: []string{"test_a.py"}})
	assert.Equal(t, trial.Passed, tests["test_child"].Status, tests["test_child"].Message)
	assert.Contains(t, tests["test_child"].Hits, 2)
	assert.NoDirExists(t, workspace.Tree.Abs("shop/__pycache__"))
}

func TestAnInstalledCopyOfTheProjectIsAnError(t *testing.T) {
	t.Parallel()
	installed := treeOf(t, cart)
	s := start(t, workspaceOf(t, cart+"-- test_a.py --\nimport sys\nsys.path.insert(0, '"+installed.Root+"')\nimport shop.cart\ndef test_a(): pass\n"))
	_, err := s.Run(t.Context(), trial.Run{Files: []string{"test_a.py"}})
	require.ErrorContains(t, err, "the tests import "+installed.Abs(guardedFile))
}

func TestABrokenConfigurationIsAnError(t *testing.T) {
	t.Parallel()
	_, err := start(t, workspaceOf(t, cart+"-- conftest.py --\nimport missing_module\n")).TestFiles(t.Context())
	require.ErrorContains(t, err, "No module named 'missing_module'")
	_, err = start(t, workspaceOf(t, cart+"-- pytest.ini --\n[pytest]\nminversion = 99\n")).TestFiles(t.Context())
	require.ErrorContains(t, err, "minversion")
}

func TestRemovesBytecodeThatPythonWouldTakeForFresh(t *testing.T) {
	tree := treeOf(t, emptyFiles("same.py edited.py guarded.py __pycache__/same.x.pyc __pycache__/edited.x.pyc __pycache__/guarded.x.pyc"))
	second := time.Now().Truncate(time.Second)
	for _, name := range tree.Paths {
		offset := map[string]time.Duration{"same.py": 1, "guarded.py": 1, "edited.py": 900}[name]
		if offset == 0 {
			offset = 500
		}
		require.NoError(t, os.Chtimes(tree.Abs(name), second, second.Add(offset*time.Millisecond)))
	}
	removeStaleBytecode(trial.Workspace{Tree: tree, Root: tree.Root, Guarded: []string{"guarded.py"}}, t.TempDir())
	left, err := filepath.Glob(tree.Abs("__pycache__/*"))
	require.NoError(t, err)
	assert.Equal(t, []string{tree.Abs("__pycache__/same.x.pyc")}, left)
}
