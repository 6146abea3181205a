"""How one run of one test ended."""

from __future__ import annotations

from typing import Any

import pytest

from .guards import relative

_MAX_MESSAGE = 4000
_ASSERTIONS = {"AssertionError", "Failed", "DocTestFailure", "MultipleDoctestFailures"}
_TIMEOUTS = {"DeadlineExceeded"}
_PYTEST_TIMEOUT = ("Timeout >", "Timeout (>")


def status_of(error: BaseException, guarded: set[str]) -> str:
    """Tell a failed assertion from a crash, and both from what is no evidence."""
    inner = getattr(error, "exceptions", None)
    if isinstance(inner, tuple) and inner:  # an exception group
        return status_of(inner[0], guarded)
    names = {cls.__name__ for cls in type(error).__mro__}
    if names & _TIMEOUTS or ("Failed" in names and str(error).startswith(_PYTEST_TIMEOUT)):
        return "timeout"
    if isinstance(error, MemoryError):
        return ""
    entry = error.__traceback__
    while entry is not None and entry.tb_next is not None:
        entry = entry.tb_next
    in_production = entry is not None and entry.tb_frame.f_code.co_filename in guarded
    return "failed" if names & _ASSERTIONS and not in_production else "crashed"


def failure_text(failure: pytest.ExceptionInfo[BaseException], style: object = None) -> str:
    """Return pytest's text for an error, and the places in the project that it passed through."""
    places = []
    for entry in failure.traceback:
        file = relative(entry.frame.code.raw.co_filename)
        if file and not file.startswith(".gutcheck-python") and entry.name != "<module>":
            places.append(f"{file}:{entry.lineno + 1}: in {entry.name}")
    return "\n".join([failure.exconly(tryshort=True)[:_MAX_MESSAGE], *places[-5:]])


def skip_reason(report: Any) -> str:
    """Return why a test or a file was skipped."""
    place = getattr(report, "longrepr", None)
    reason = str(place[-1] if isinstance(place, tuple) else getattr(report, "wasxfail", ""))
    return reason.partition("Skipped: ")[2] if reason.startswith("Skipped") else reason


class Outcome:
    """Gathers the reports of a test's set-up, call, subtests and tear-down. The first failure decides."""

    def __init__(self) -> None:
        self.status = "passed"
        self.message = ""
        self._error_status = "failed"

    def raised(self, error: BaseException, guarded: set[str]) -> None:
        """Note the exception that the next report is about."""
        self._error_status = status_of(error, guarded)

    def add(self, report: Any) -> None:
        """Take a report into account."""
        if self.status not in ("passed", "skipped"):
            return
        is_subtest = hasattr(report, "context")
        if hasattr(report, "wasxfail") or report.skipped:
            self.status = self.status if is_subtest else "skipped"
            self.message = self.message if is_subtest else skip_reason(report)
        elif not report.passed:  # plugins that retry have outcomes of their own
            self.message = report.longreprtext[-2 * _MAX_MESSAGE :]
            self.status = "skipped" if self.message.startswith("[XPASS") else self._error_status
