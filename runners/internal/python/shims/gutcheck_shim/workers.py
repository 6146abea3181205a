"""Runs the collected tests in forks, so that each file starts with empty caches."""

from __future__ import annotations

import atexit
import gc
import mmap
import os
import sys
import time
import traceback
from abc import ABC, abstractmethod
from contextlib import contextmanager
from typing import Any, Callable, Iterator, Mapping, NamedTuple

from .channel import Job
from .guards import PROJECT, strays
from .outcome import Outcome
from .server import Server, can_fork

_SLOW_SET_UP = 0.05  # seconds
# In a tuple, where libraries that freeze the time do not replace it.
CLOCK = (time.perf_counter,)


class Step(NamedTuple):
    """One run of one test. The steps of a batch share a process."""

    file: str
    key: str
    test: Any
    batch: object
    folder: str
    label: str
    rerun: int = 0
    guard: int = 0  # that of its mutant, in a rerun
    rerun_end: int = 0  # the index of the first step after its rerun


class Workers(ABC):
    """Takes the place of a runner's own loop."""

    def __init__(self, job: Job, server: Server) -> None:
        self._job = job
        self._channel = server.channel
        self._guards = server.guards
        self._steps: list[Step] = []
        self._strays: dict[str, str] = {}
        self._set_up_seconds = 0.0
        self._set_up_reached: set[int] = set()
        # The next step to take, in memory that forks share: it is right even if the worker is killed.
        self._next = memoryview(mmap.mmap(-1, 8)).cast("q")

    @abstractmethod
    def _take(self, step: Step, following: Step | None) -> Outcome:
        """Run a test, and tear down all that the next of its batch does not share, short of the session."""

    @abstractmethod
    def _spoils_process(self, test: Any) -> bool:
        """Whether one run of a test could change its next."""

    @abstractmethod
    def _end_session(self) -> None:
        """Tear down the rest."""

    def _keeps_session(self) -> bool:
        """Whether what was set up took so long that the next batch should have it too."""
        return False

    @contextmanager
    def _shared_set_up(self, label: str) -> Iterator[None]:
        """Stand around set-up that outlasts one test."""
        started = CLOCK[0]()
        with self._guards.labelled(label):
            yield
            self._set_up_reached |= self._guards.reached()
        self._set_up_seconds += CLOCK[0]() - started

    def _may_share(self, step: Step, following: Step | None, outcome: Outcome) -> bool:
        """Whether the next step may have this one's set-up. Reruns share it only if it is slow and no mutant's."""
        shares = following is not None and (
            not step.rerun
            or (
                self._set_up_seconds > _SLOW_SET_UP
                and self._set_up_reached.isdisjoint((step.guard, following.guard))
                and (outcome.status == "passed" or step.guard != 0)
            )
        )
        if not shares:
            self._set_up_seconds, self._set_up_reached = 0.0, set()
        return shares

    def _around(self, work: Callable[[], None]) -> None:
        """Do the work of one process."""
        work()

    def run(self, tests: Mapping[tuple[str, str], Any]) -> None:
        """Take every step. The tests go by their file and key."""
        self._steps = self._plan(tests)
        if self._steps and not can_fork():
            self._around(lambda: self._work(alone=True))
            return
        gc.freeze()
        while self._next[0] < len(self._steps):
            sys.stdout.flush()
            first, worker = self._next[0], os.fork()
            if worker == 0:
                self._work_and_exit()
            os.waitpid(worker, 0)
            self._next[0] = max(self._next[0], first + 1)

    def _plan(self, tests: Mapping[tuple[str, str], Any]) -> list[Step]:
        job = self._job
        if not job["reruns"]:
            return [
                Step(file, key, test, job["joint"] or file, job["folder"], f"{file}::{key}")
                for (file, key), test in tests.items()
            ]
        steps: list[Step] = []
        for rerun, folders in zip(job["reruns"], job["folders"]):
            file, key, end = rerun["file"], rerun["key"], len(steps) + len(folders)
            for mutant, folder in zip(rerun["mutants"], folders if (file, key) in tests else []):
                test, label = tests[file, key], f"{file}::{key} run {len(steps)}"
                batch = label if job["apart"] or self._spoils_process(test) else file
                steps.append(Step(file, key, test, batch, folder, label, rerun["number"], mutant["guard"], end))
        return steps

    def _work_and_exit(self) -> None:
        try:
            atexit._clear()  # what the collecting process registered is its own to run
            self._around(lambda: self._work(alone=False))
            atexit._run_exitfuncs()
            for child in getattr(sys.modules.get("multiprocessing"), "active_children", list)():
                child.terminate()
        except BaseException:
            traceback.print_exc(file=sys.__stderr__)
        finally:
            os._exit(0)

    def _work(self, *, alone: bool) -> None:
        steps, repeating = self._steps, bool(self._job["reruns"])
        first = self._next[0]
        while self._next[0] < len(steps):
            index = self._next[0]
            step = steps[index]
            following = steps[index + 1] if index + 1 < len(steps) else None
            continues = following is not None and following.batch == step.batch
            self._next[0] = step.rerun_end or index + 1  # if this process dies, the rest of a rerun is dropped
            self._channel.send("begin", file=step.file, key=step.key, rerun=step.rerun, labels=[step.label])
            self._guards.file, started = step.file, CLOCK[0]()
            self._guards.attach(step.folder, step.label)
            outcome = self._take(step, following if continues else None)
            rerun, seconds, keeps_session = step.rerun, CLOCK[0]() - started, self._keeps_session()
            if repeating and not step.guard and outcome.status != "passed":
                continues = False
                if index > first and steps[index - 1].rerun_end == index and not alone:
                    # The rerun before may have spoilt this process, so this attempt counts for none.
                    self._next[0], keeps_session, rerun = index, False, 0
            else:
                self._next[0] = index + 1
            facts = {"status": outcome.status, "message": outcome.message, "milliseconds": 1000 * seconds}
            self._channel.send("end", file=step.file, key=step.key, rerun=rerun, labels=outcome.labels, **facts)
            if (repeating or not continues) and not (keeps_session and self._next[0] < len(steps)):
                self._end_session()
                self._report_strays()
                if not continues and not alone:
                    return

    def _report_strays(self) -> None:
        found = strays(self._job["guarded"], PROJECT)
        if found and not self._strays:
            self._strays = found
            self._channel.send("stray", detail=found)
