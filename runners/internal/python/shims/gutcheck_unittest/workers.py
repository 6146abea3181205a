"""Runs unittest's cases in workers."""

from __future__ import annotations

import copy
import traceback
import unittest
from typing import Any, Callable

from gutcheck_shim.channel import Job
from gutcheck_shim.outcome import Outcome, status_of, with_places
from gutcheck_shim.server import Server
from gutcheck_shim.workers import Step, Workers


class _Driven(unittest.TestSuite):
    """A suite whose run is ours, so that the project's runner still makes the result and stands around it."""

    def __init__(self, cases: list[unittest.TestCase], work: Callable[[Any], None]) -> None:
        super().__init__(cases)
        self._work = work

    def run(self, result: unittest.TestResult, debug: bool = False) -> unittest.TestResult:
        self._work(result)
        return result


class Cases(Workers):
    """Sets modules and classes up and down as a suite does, but one test at a time."""

    def __init__(self, job: Job, server: Server, run_suite: Callable[[unittest.TestSuite], object]) -> None:
        super().__init__(job, server)
        self._run_suite = run_suite
        self._fixtures: Any = unittest.TestSuite()
        self._result: Any = None
        self._outcome = Outcome()
        self._case: object = None
        # How the set-up of the running module and class went, and the labels of their hits.
        self._module, self._class = Outcome(), Outcome()

    def _around(self, work: Callable[[], None]) -> None:
        def with_result(result: Any) -> None:
            self._result = result
            vars(result).update(
                addError=self._failed,
                addFailure=self._failed,
                addSubTest=lambda case, _, error: self._failed(case, error) if error else None,
                addSkip=self._skipped,
                addExpectedFailure=lambda case, _: self._skipped(case, "it is expected to fail"),
                addUnexpectedSuccess=lambda case: self._skipped(case, "it is expected to fail"),
            )
            work()

        self._run_suite(_Driven([step.test for step in self._steps], with_result))

    def _failed(self, case: object, failure: tuple[type[BaseException], BaseException, Any]) -> None:
        kind, error, _ = failure
        text = "".join(traceback.format_exception_only(kind, error)).strip()
        self._outcome.note(status_of(error, self._guards.loaded()), with_places(text, error))

    def _skipped(self, case: object, reason: str) -> None:
        if getattr(case, "test_case", None) is not self._case:  # a subtest
            self._outcome.note("skipped", reason)

    def _spoils_process(self, test: Any) -> bool:
        return False

    def _end_session(self) -> None:
        """Do nothing: unittest has no set-up above a module's."""

    def _take(self, step: Step, following: Step | None) -> Outcome:
        case = self._case = copy.copy(step.test)  # a test leaves its state in its instance
        result, previous = self._result, self._result._previousTestClass
        if previous is None or previous.__module__ != type(case).__module__:
            self._module = self._set_up(step, "module", lambda: self._fixtures._handleModuleFixture(case, result))
        if previous is not type(case):
            self._class = self._set_up(step, "class", lambda: self._fixtures._handleClassSetUp(case, result))
        result._previousTestClass, self._outcome = type(case), Outcome()
        for shared in (self._module, self._class):
            self._outcome.labels += shared.labels
            if shared.status != "passed":
                self._outcome.note(shared.status, shared.message)
        if self._outcome.status == "passed":
            case(result)
        if not step.rerun:
            self._release(step, following)
        return self._outcome

    def _release(self, step: Step, following: Step | None) -> None:
        case, result = step.test, self._result
        if following is None or type(following.test) is not type(case):
            self._fixtures._tearDownPreviousClass(None, result)
        if following is None or type(following.test).__module__ != type(case).__module__:
            self._fixtures._handleModuleTearDown(result)
            result._previousTestClass = None

    def _set_up(self, step: Step, scope: str, set_up: Callable[[], None]) -> Outcome:
        """Give set-up that tests share a label of its own, so that each of them is credited with its hits."""
        self._outcome = Outcome()
        self._outcome.labels = [f"{scope} of {step.label}"]
        with self._shared_set_up(self._outcome.labels[0]):
            set_up()
        return self._outcome
