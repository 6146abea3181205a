"""The link to gutcheck, and the jobs that come over it."""

from __future__ import annotations

import json
import os
from typing import TypedDict, cast


class Attempt(TypedDict):
    """One run of a test in a series."""

    folder: str
    label: str
    control: bool


class Series(TypedDict):
    """One test, to be run several times in a row."""

    file: str
    key: str
    attempts: list[Attempt]


class Job(TypedDict):
    """One request. Paths are relative to the copy, with forward slashes, except those of run folders."""

    mode: str  # "list", "run" or "rerun"
    files: list[str]
    nested: list[str]  # the folders of other projects
    guarded: list[str]
    folder: str
    joint: bool  # all files run in one process
    apart: bool  # each attempt of a series runs in a process of its own
    series: list[Series]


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
        return cast("Job", {"files": [], "nested": [], "guarded": [], "series": [], **json.loads(line)})

    def send(self, event: str, **facts: object) -> None:
        """Write an event. It starts a new line, in case a killed process left half of one."""
        data = f"\n{self._dumps({'event': event, **facts})}\n".encode()
        while data:
            data = data[self._write(self._events, data) :]
