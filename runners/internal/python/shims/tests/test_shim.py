"""The parts of the shim that need no server. shims_test.go runs these."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from argparse import Namespace
from pathlib import Path
from types import SimpleNamespace

import pytest

from gutcheck_pytest.options import override
from gutcheck_pytest.outcome import Reports
from gutcheck_shim.guards import COPY, relative, strays
from gutcheck_shim.outcome import status_of
from gutcheck_shim.server import can_fork


def _python(code: str, given: str = "", **env: str) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-c", code]
    return subprocess.run(command, input=given, env={**os.environ, **env}, capture_output=True, text=True, check=True)


def _report(outcome: str, text: str = "", **more: object) -> SimpleNamespace:
    return SimpleNamespace(passed=outcome == "passed", skipped=outcome == "skipped", longreprtext=text, **more)


def test_an_error_gives_a_status() -> None:
    """Only an assertion fails a test, and running out of time or memory is no evidence."""
    failure = pytest.fail.Exception
    errors = [AssertionError(), failure("no"), KeyError(), failure("Timeout >1.0s"), MemoryError()]
    assert [status_of(error, set()) for error in errors] == ["failed", "failed", "crashed", "timeout", ""]


def test_an_assertion_in_guarded_code_is_a_crash() -> None:
    """It is the function's own precondition, not the test's check."""
    with pytest.raises(AssertionError) as caught:
        raise AssertionError
    assert status_of(caught.value, {__file__}) == "crashed"


def test_the_first_failure_decides() -> None:
    """A skipped subtest and a failing tear-down change nothing."""
    outcome = Reports()
    outcome.add(_report("skipped", context="a subtest"))
    assert outcome.status == "passed"
    outcome.raised(KeyError(), set())
    outcome.add(_report("failed", "in the call"))
    outcome.raised(AssertionError(), set())
    outcome.add(_report("failed", "in the tear-down"))
    assert (outcome.status, outcome.message) == ("crashed", "in the call")


def test_only_installed_options_are_overridden() -> None:
    """A seed that the project chose stays."""
    options = Namespace(maxfail=1, numprocesses=4, randomly_seed=7, verbose=2)
    override(options)
    assert vars(options) == {"maxfail": 0, "numprocesses": None, "randomly_seed": 7, "verbose": 2}


def test_paths_are_relative_to_the_copy() -> None:
    """A folder whose name only starts like the copy's is outside it."""
    assert [relative(path) for path in (COPY, COPY / "a" / ".." / "b.py", f"{COPY}-2/b.py")] == [".", "b.py", ""]


def test_a_package_from_elsewhere_is_a_stray() -> None:
    """A lone module, or one that is not loaded, is none."""
    assert strays(["src/json/__init__.py", "os.py", "shop/cart.py"], COPY) == {"src/json/__init__.py": json.__file__}


def test_tests_cannot_disturb_the_channel() -> None:
    """They read no job, print to the other stream, and may patch json."""
    code = """
import json, sys
from gutcheck_shim.channel import Channel
channel = Channel()
json.dumps = None
print("read:", repr(sys.stdin.read()), flush=True)
channel.send("list", files=channel.next_job()["files"], more=channel.next_job())
"""
    done = _python(code, '{"files": ["a.py"]}\n')
    assert done.stdout == '\n{"gutcheck": "list", "files": ["a.py"], "more": null}\n'
    assert done.stderr == "read: ''\n"


def test_imports_of_the_tree_lead_to_the_copy(tmp_path: Path) -> None:
    """That holds for a folder that is put on the path later, too."""
    for place in ("tree", "copy"):
        (tmp_path / place).mkdir()
        (tmp_path / place / "shop.py").write_text(f"print({place!r})")
    tree, copy = str((tmp_path / "tree").resolve()), str((tmp_path / "copy").resolve())
    code = f"import sys; sys.path.insert(0, {tree!r}); import shop"
    assert _python(code, GUTCHECK_TREE=tree, GUTCHECK_COPY=copy).stdout == "copy\n"


def test_without_proc_only_an_early_process_forks(monkeypatch: pytest.MonkeyPatch) -> None:
    """So it is on macOS, where what the project imports may make a fork crash."""
    real = os.listdir
    monkeypatch.setattr(os, "listdir", lambda folder: real(folder.replace("/proc", "/no-proc")))
    assert (can_fork(early=True), can_fork()) == (True, False)
