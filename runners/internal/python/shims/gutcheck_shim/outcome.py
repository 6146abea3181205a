"""How one run of one test ended."""

from __future__ import annotations

import traceback

from .guards import relative

MAX_MESSAGE = 4000
_ASSERTIONS = {"AssertionError", "Failed", "DocTestFailure", "MultipleDoctestFailures"}
_TIMEOUTS = {"DeadlineExceeded"}
_PYTEST_TIMEOUT = ("Timeout >", "Timeout (>")


class Outcome:
    """Gathers how a test's set-up, call, subtests and tear-down went. The first failure decides."""

    def __init__(self) -> None:
        self.status = "passed"
        self.message = ""
        self.labels: list[str] = []  # of the shared set-up that it uses

    def note(self, status: str, message: str) -> None:
        """Take the end of one part into account."""
        if self.status in ("passed", "skipped"):
            self.status, self.message = status, message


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


def with_places(text: str, error: BaseException) -> str:
    """Add to an error's text the last few lines of the project that it came through."""
    places = []
    for frame, line in traceback.walk_tb(error.__traceback__):
        file, name = relative(frame.f_code.co_filename), frame.f_code.co_name
        if file and not file.startswith(".gutcheck-python") and name != "<module>":
            places.append(f"{file}:{line}: in {name}")
    return "\n".join([text[:MAX_MESSAGE], *places[-5:]])
