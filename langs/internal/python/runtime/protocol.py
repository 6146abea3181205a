"""The guard protocol: which mutant is on, and where hits go."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from typing import Any, Callable, NamedTuple, Protocol

# In tuples, where neither mock.patch nor a fake file system replaces them.
_FILES = (os.open, os.write, os.close)
_SYSTEM = (os.getpid, json.dumps)
# These change nothing for a plain file. By them the jail knows a hit, and lets it pass without asking its supervisor.
_HIT = sum(getattr(os, flag, 0) for flag in ("O_NOCTTY", "O_NOFOLLOW", "O_NONBLOCK"))
_APPEND = os.O_WRONLY | os.O_APPEND | os.O_CREAT | _HIT
_OVERWRITE = os.O_WRONLY | os.O_CREAT  # some file systems flush a truncated file to the disk


def _write(path: str, flags: int, text: str) -> None:
    """Open the file each time, since tests fork and close descriptors."""
    open_file, write, close = _FILES
    descriptor = open_file(path, flags, 0o600)
    try:
        write(descriptor, text.encode(errors="surrogateescape"))
    finally:
        close(descriptor)


class Reporter(NamedTuple):
    """Writes the hits of one test."""

    folder: str
    test: str

    def write(self, guard: int, hit: dict[str, Any]) -> None:
        """Append a line."""
        getpid, dumps = _SYSTEM
        if self.folder:
            # A lost hit is no evidence, while an exception here would fail the test.
            with suppress(OSError, RecursionError):
                line = dumps({"guard": guard, "test": self.test, **hit})
                _write(f"{self.folder}/hits-{getpid()}.jsonl", _APPEND, line + "\n")


class Mutant(NamedTuple):
    """The guard or switch that is on, with the samples to build its value from."""

    guard: int = 0
    value: str = ""
    small: bool = False
    default_sample: Any = None
    test_samples: Any = None


class Resettable(Protocol):
    """A guard or a switch."""

    id: int

    def reset(self) -> None:
        """Forget the test that has ended, and look again at which mutant is on."""


class Run:
    """The run that this process is part of."""

    def __init__(self) -> None:
        self.reporter = Reporter("", "")
        self.mutant = Mutant()
        self.by_id: dict[int, Resettable] = {}
        self.reached: list[Resettable] = []
        self.give_up: Callable[[], object] | None = None

    def attach(self, folder: str, test: str) -> None:
        """Take the mutant from a run folder, and credit what follows to a test."""
        previous = self.mutant
        if folder != self.reporter.folder:
            self.mutant = _read_mutant(folder)
        self.reporter = Reporter(folder, test)
        reached, self.reached = self.reached, []
        for guard in (*reached, self.by_id.get(previous.guard), self.by_id.get(self.mutant.guard)):
            if guard is not None:
                guard.reset()

    def lead(self, folder: str, test: str) -> None:
        """Attach this process, and those that it starts with no environment."""
        self.attach(folder, test)
        if hasattr(os, "getpgrp"):
            with suppress(OSError):
                _write(_GROUP_FILE, _OVERWRITE, f"{folder}\n{test}\0")

    def on_endless(self, give_up: Callable[[], object]) -> None:
        """Name what to call when a gutted function is called without end."""
        self.give_up = give_up

    def samples(self) -> list[dict[str, Any]]:
        """Return what the gutted function was seen to return: in this test, then in any."""
        own = (self.mutant.test_samples or {}).get(self.reporter.test)
        return [sample for sample in (own, self.mutant.default_sample) if isinstance(sample, dict)]


def _read(*path: str) -> str:
    try:
        with open(os.path.join(*path), encoding="utf-8", errors="surrogateescape") as file:
            return file.read()
    except OSError:
        return ""


def _read_mutant(folder: str) -> Mutant:
    try:
        guard, value, small = _read(folder, "mutant").split()
        if guard == "0":
            return Mutant()
        samples = json.loads(_read(folder, "samples.json") or "{}")
        return Mutant(int(guard), value, small == "1", samples.get("default"), samples.get("tests"))
    except ValueError:
        return Mutant()


def _find_run() -> tuple[str, str]:
    """Return the run folder and the test that this process was started for."""
    if os.environ.get("GUTCHECK_RUN"):
        return os.environ["GUTCHECK_RUN"], os.environ.get("GUTCHECK_TEST", "")
    folder, _, test = _read(_GROUP_FILE).partition("\0")[0].partition("\n")
    return (folder, test) if folder else (_read(_STATE, "current").strip(), "")


_STATE = _read(os.path.dirname(__file__), "state")
# A child whose environment was emptied is still in the runner's process group, which is one run's alone.
_GROUP_FILE = os.path.join(_STATE, f"python-group-{getattr(os, 'getpgrp', int)()}")

RUN = Run()
RUN.attach(*_find_run())
