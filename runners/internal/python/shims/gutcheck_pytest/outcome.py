"""Reads pytest's reports."""

from __future__ import annotations

import traceback
from typing import Any

import pytest

from gutcheck_shim.outcome import MAX_MESSAGE, Outcome, status_of, with_places


def failure_text(failure: pytest.ExceptionInfo[BaseException], style: object = None) -> str:
    """Stand in for a test's repr_failure, which reads the source of every frame."""
    return with_places(failure.exconly(tryshort=True), failure.value)


def skip_reason(report: Any) -> str:
    """Return why a test or a file was skipped."""
    place = getattr(report, "longrepr", None)
    reason = str(place[-1] if isinstance(place, tuple) else getattr(report, "wasxfail", ""))
    return reason.partition("Skipped: ")[2] if reason.startswith("Skipped") else reason


class Reports(Outcome):
    """The outcome of one test's reports."""

    _error_status = "failed"
    _error: BaseException | None = None

    def raised(self, error: BaseException, guarded: set[str]) -> None:
        """Note the exception that the next report is about."""
        self._error, self._error_status = error, status_of(error, guarded)

    def add(self, report: Any) -> None:
        """Take a report into account."""
        if hasattr(report, "wasxfail") or report.skipped:
            if not hasattr(report, "context"):  # a subtest
                self.note("skipped", skip_reason(report))
        elif not report.passed:  # plugins that retry have outcomes of their own
            message = report.longreprtext[-2 * MAX_MESSAGE :]
            in_fixture = getattr(report, "when", "call") != "call"
            if in_fixture and self._error is not None and not isinstance(self._error, pytest.FixtureLookupError):
                # pytest's own text begins with its frames, and a report may show the first line alone.
                text = "".join(traceback.format_exception_only(type(self._error), self._error)).strip()
                message = with_places(text, self._error)
            self.note("skipped" if message.startswith("[XPASS") else self._error_status, message)
