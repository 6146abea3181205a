"""The link to gutcheck, and the jobs that come over it. Package host describes the events."""

from __future__ import annotations

import json
import os
from typing import Any, TypedDict, cast


class Rerun(TypedDict):
    """One test, to be run once for each mutant."""

    number: int
    file: str
    key: str
    mutants: list[dict[str, Any]]


class Job(TypedDict):
    """One request. Paths are relative to the copy, with forward slashes, except those of run folders."""

    files: list[str]
    skip: list[str]  # the labels of tests to leave out
    nested: list[str]  # the folders of other projects
    guarded: list[str]
    folder: str
    guard: int  # that of the mutant in it
    joint: bool  # all files run in one process
    apart: list[int]  # the reruns whose attempts have a process and a session each
    reruns: list[Rerun]
    folders: list[list[str]]  # the run folder for each mutant of each rerun
    sweep: bool  # asks only that the test databases be dropped
    list: bool  # asks only for the names of the test files


class Channel:
    """Takes over standard input and output, so that nothing a test prints or reads can disturb them."""

    def __init__(self) -> None:
        self._jobs = os.fdopen(os.dup(0), "rb")
        self._events = os.dup(1)
        self._write, self._dumps = os.write, json.dumps  # tests patch the modules
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)

    def next_job(self) -> Job | None:
        """Wait for a job; None when there will be no more."""
        line = self._jobs.readline()
        if not line:
            return None
        names = ("files", "skip", "nested", "guarded", "reruns", "folders", "apart")
        lists: dict[str, object] = {name: [] for name in names}
        return cast("Job", {**lists, **json.loads(line)})

    def send(self, event: str, **facts: object) -> None:
        """Write an event. It starts a new line, in case a killed process left half of one."""
        data = f"\n{self._dumps({'gutcheck': event, **facts})}\n".encode()
        while data:
            data = data[self._write(self._events, data) :]
