"""Runs the collected tests in forks, so that each file starts with empty caches."""

from __future__ import annotations

import atexit
import gc
import mmap
import os
import sys
import threading
import time
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any, Generator, NamedTuple

import pytest

from .channel import Channel, Job
from .collection import Collection
from .guards import Guards, strays
from .outcome import Outcome, failure_text

# Session fixtures that take longer than this many seconds are kept for the next file or rerun.
_SLOW_SET_UP = 0.3
# In a tuple, where libraries that freeze the time do not replace it.
_CLOCK = (time.perf_counter,)


def can_fork() -> bool:
    """Whether a fork would work. It has none of the other threads, which tests may wait for."""
    with suppress(OSError):
        return len(os.listdir("/proc/self/task")) == 1
    return hasattr(os, "fork") and threading.active_count() == 1


class Step(NamedTuple):
    """One run of one test. The steps of a batch share a process."""

    file: str
    key: str
    batch: object
    folder: str
    label: str
    rerun: int = 0
    control: bool = False
    rerun_end: int = 0  # the index of the first step after its rerun


def _has_mutable_case(item: Any) -> bool:
    """Whether a test could change its own parameters, and so its next run."""

    def is_mutable(value: object) -> bool:
        if type(value) is tuple:
            return any(map(is_mutable, value))
        return type(value) not in (int, float, bool, str, bytes, type, type(None))

    return any(map(is_mutable, getattr(getattr(item, "callspec", None), "params", {}).values()))


class Workers:
    """A pytest plugin that takes the place of its run loop."""

    def __init__(self, job: Job, channel: Channel, guards: Guards, collection: Collection) -> None:
        self._job = job
        self._channel = channel
        self._guards = guards
        self._collection = collection
        self._steps: list[Step] = []
        self._outcome = Outcome()
        self._fixture_labels: dict[object, str] = {}
        self._labels: list[str] = []  # of the shared fixtures that the running test uses
        self._session_seconds = 0.0
        self._strays: dict[str, str] = {}
        # The next step to take, in memory that forks share: it is right even if the worker is killed.
        self._next = memoryview(mmap.mmap(-1, 8)).cast("q")

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        """Take every step."""
        self._steps = self._plan()
        if not can_fork():
            self._work(session, alone=True)
        gc.freeze()
        while self._next[0] < len(self._steps):
            sys.stdout.flush()
            first, worker = self._next[0], os.fork()
            if worker == 0:
                self._work_and_exit(session)
            os.waitpid(worker, 0)
            self._next[0] = max(self._next[0], first + 1)
        return True

    def _plan(self) -> list[Step]:
        job, items = self._job, self._collection.items
        if not job["reruns"]:
            return [Step(file, key, job["joint"] or file, job["folder"], f"{file}::{key}") for file, key in items]
        steps: list[Step] = []
        for rerun, folders in zip(job["reruns"], job["folders"]):
            file, key, end = rerun["file"], rerun["key"], len(steps) + len(folders)
            for mutant, folder in zip(rerun["mutants"], folders if (file, key) in items else []):
                label = f"{file}::{key} run {len(steps)}"
                batch = label if job["apart"] or _has_mutable_case(items[file, key]) else file
                steps.append(Step(file, key, batch, folder, label, rerun["number"], mutant["guard"] == 0, end))
        return steps

    def _work_and_exit(self, session: pytest.Session) -> None:
        try:
            atexit._clear()  # what the collecting process registered is its own to run
            self._work(session, alone=False)
            atexit._run_exitfuncs()
            for child in getattr(sys.modules.get("multiprocessing"), "active_children", list)():
                child.terminate()
        except BaseException:
            traceback.print_exc(file=sys.__stderr__)
        finally:
            os._exit(0)

    def _work(self, session: Any, *, alone: bool) -> None:
        steps, repeating = self._steps, bool(self._job["reruns"])
        first = self._next[0]
        while self._next[0] < len(steps):
            index = self._next[0]
            step = steps[index]
            following = steps[index + 1] if index + 1 < len(steps) else None
            continues = following is not None and following.batch == step.batch
            self._next[0] = step.rerun_end or index + 1  # if this process dies, the rest of a rerun is dropped
            seconds = self._take(step, following if continues and not repeating else None, session)
            outcome, rerun = self._outcome, step.rerun
            if step.control and outcome.status != "passed":
                continues = False
                if index > first and steps[index - 1].rerun_end == index and not alone:
                    # The rerun before may have spoilt this process, so this attempt counts for none.
                    self._next[0], self._session_seconds, rerun = index, 0.0, 0
            else:
                self._next[0] = index + 1
            facts = {"status": outcome.status, "message": outcome.message, "milliseconds": 1000 * seconds}
            self._channel.send("end", file=step.file, key=step.key, rerun=rerun, labels=self._labels, **facts)
            keeps_session = self._session_seconds > _SLOW_SET_UP and self._next[0] < len(steps)
            if (repeating or not continues) and not keeps_session:
                self._end_session(session)
                if not continues and not alone:
                    return

    def _end_session(self, session: Any) -> None:
        self._session_seconds = 0.0
        with suppress(Exception, pytest.fail.Exception):  # its test has been reported
            session._setupstate.teardown_exact(None)
        found = strays(self._job["guarded"], Path(session.config.invocation_params.dir))
        if found and not self._strays:
            self._strays = found
            self._channel.send("stray", detail=found)

    def _take(self, step: Step, following: Step | None, session: Any) -> float:
        items: dict[tuple[str, str], Any] = self._collection.items
        item = items[step.file, step.key]
        self._channel.send("begin", file=step.file, key=step.key, rerun=step.rerun, labels=[step.label])
        self._outcome, self._labels, self._guards.file = Outcome(), [], step.file
        self._guards.attach(step.folder, step.label)
        if isinstance(item, pytest.Function):
            vars(item)["repr_failure"] = failure_text
        examples = getattr(item, "dtest", None)
        names = dict(examples.globs) if examples is not None else {}
        # With the session as the next item, all but its own fixtures are torn down.
        next_item, started = items[following.file, following.key] if following else session, _CLOCK[0]()
        item.config.hook.pytest_runtest_protocol(item=item, nextitem=next_item)
        seconds = _CLOCK[0]() - started
        if examples is not None:
            examples.globs.update(names)  # doctest empties them
        return seconds

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[None, Any, None]:
        """Give a fixture that tests share a label of its own, so that each of them is credited with its hits."""
        guards, started = self._guards, _CLOCK[0]()
        label = guards.label
        is_shared = fixturedef.scope != "function" and not self._job["reruns"]
        if is_shared:
            self._fixture_labels[fixturedef] = f"fixture {fixturedef.argname} {started}"
            guards.attach(guards.folder, self._fixture_labels[fixturedef])
        yield
        if is_shared:
            guards.attach(guards.folder, label)
        if fixturedef.scope == "session":
            self._session_seconds += _CLOCK[0]() - started

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_makereport(self, item: Any, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
        """Note the exception, which a report holds only as text, and the shared fixtures in use."""
        yield
        if call.excinfo is not None:
            self._outcome.raised(call.excinfo.value, self._guards.loaded())
        if call.when == "teardown":
            used = getattr(getattr(item, "_request", None), "_fixture_defs", {}).values()
            self._labels = [self._fixture_labels[fixture] for fixture in used if fixture in self._fixture_labels]

    def pytest_runtest_logreport(self, report: Any) -> None:
        """Add a report to the running test's outcome."""
        self._outcome.add(report)
