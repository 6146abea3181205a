"""Runs pytest's tests in workers."""

from __future__ import annotations

import sys
from contextlib import nullcontext, suppress
from typing import Any, Generator

import pytest

from gutcheck_shim.channel import Job
from gutcheck_shim.server import CLOCK, Server
from gutcheck_shim.workers import Step, Workers

from .collection import Collection
from .outcome import Reports, failure_text

# Session fixtures that take longer than this many seconds are kept for the next file or rerun.
_SLOW_SESSION = 0.3


def _is_mutable(value: object) -> bool:
    if type(value) is tuple:
        return any(map(_is_mutable, value))
    return type(value) not in (int, float, bool, str, bytes, type, type(None))


class RunLoop(Workers):
    """A pytest plugin that takes the place of its run loop."""

    def __init__(self, job: Job, server: Server, collection: Collection) -> None:
        super().__init__(job, server)
        self._collection = collection
        self._session: Any = None
        self._outcome = Reports()
        self._fixture_labels: dict[object, str] = {}
        self._session_seconds = 0.0

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        """Take every step."""
        self._session = session
        if "pytest_django" in sys.modules and "django.db" in sys.modules:
            from gutcheck_shim.databases import Databases

            databases = Databases(self._guards)
            databases.spare_migrations()
            if self._job["sweep"]:
                databases.sweep()
        self.run(self._collection.items)
        return True

    def _spoils_process(self, test: Any) -> bool:
        return any(map(_is_mutable, getattr(getattr(test, "callspec", None), "params", {}).values()))

    def _keeps_session(self) -> bool:
        return self._session_seconds > _SLOW_SESSION

    def _end_session(self) -> None:
        self._session_seconds = 0.0
        self._tear_down(None)

    def _release(self, step: Step, following: Step | None) -> None:
        self._tear_down(following.test.parent if following else self._session)

    def _tear_down(self, kept: object) -> None:
        with suppress(Exception, pytest.fail.Exception):  # its test has its outcome
            self._session._setupstate.teardown_exact(kept)

    def _take(self, step: Step, following: Step | None) -> Reports:
        item, self._outcome = step.test, Reports()
        if isinstance(item, pytest.Function):
            vars(item)["repr_failure"] = failure_text
        examples = getattr(item, "dtest", None)
        names = dict(examples.globs) if examples is not None else {}
        # With a collector as the next item, all but the fixtures of that and above are torn down.
        next_item = item.parent if step.rerun else following.test if following else self._session
        item.config.hook.pytest_runtest_protocol(item=item, nextitem=next_item)
        if examples is not None:
            examples.globs.update(names)  # doctest empties them
        return self._outcome

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[None, Any, None]:
        """Give a fixture that tests share a label of its own, so that each of them is credited with its hits."""
        label, started = self._guards.label, CLOCK[0]()
        if fixturedef.scope != "function" and not self._job["reruns"]:
            label = self._fixture_labels[fixturedef] = f"fixture {fixturedef.argname} {started}"
        with self._shared_set_up(label) if fixturedef.scope != "function" else nullcontext():
            yield
        if fixturedef.scope == "session":
            self._session_seconds += CLOCK[0]() - started

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_makereport(self, item: Any, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
        """Note the exception, which a report holds only as text, and the shared fixtures in use."""
        yield
        if call.excinfo is not None:
            self._outcome.raised(call.excinfo.value, self._guards.loaded())
        if call.when == "teardown":
            used = getattr(getattr(item, "_request", None), "_fixture_defs", {}).values()
            self._outcome.labels = [self._fixture_labels[each] for each in used if each in self._fixture_labels]

    def pytest_runtest_logreport(self, report: Any) -> None:
        """Add a report to the running test's outcome."""
        self._outcome.add(report)
