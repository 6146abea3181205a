"""Runs the collected tests in forks, so that each file starts with empty caches."""

from __future__ import annotations

import atexit
import gc
import mmap
import os
import sys
import traceback
from abc import ABC, abstractmethod
from contextlib import contextmanager
from typing import Any, Callable, Iterator, Mapping, NamedTuple

from .channel import Job
from .guards import PROJECT, strays
from .outcome import Outcome
from .rounds import Rounds
from .server import CLOCK, Server, can_fork

_SLOW_SET_UP = 0.05  # seconds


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
    mutants: int = 0  # how many take turns in its rerun
    rerun_end: int = 0  # the index of the first step after its rerun


class Workers(ABC):
    """Takes the place of a runner's own loop."""

    def __init__(self, job: Job, server: Server) -> None:
        self._job = job
        self._server = server
        self._channel = server.channel
        self._guards = server.guards
        self._steps: list[Step] = []
        self._strays: dict[str, str] = {}
        self._rounds = Rounds()
        self._set_up_seconds = 0.0
        self._set_up_reached: set[int] = set()
        # The next step to take, in memory that forks share: it is right even if the worker is killed.
        self._next = memoryview(mmap.mmap(-1, 8)).cast("q")

    @abstractmethod
    def _take(self, step: Step, following: Step | None) -> Outcome:
        """Run a test. Outside a rerun, tear down what the next of its batch does not share, but the session."""

    @abstractmethod
    def _release(self, step: Step, following: Step | None) -> None:
        """Do that tearing down for an attempt of a rerun."""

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

    def _may_share(self, step: Step, following: Step, outcome: Outcome) -> bool:
        """Whether the next attempt may have this one's set-up: only if that is slow, and no mutant's."""
        return (
            self._set_up_seconds > _SLOW_SET_UP
            and self._set_up_reached.isdisjoint((step.guard, following.guard))
            and (outcome.status == "passed" or step.guard != 0)
        )

    def _around(self, work: Callable[[], None]) -> None:
        """Do the work of one process."""
        work()

    def run(self, tests: Mapping[tuple[str, str], Any]) -> None:
        """Take every step. The tests go by their file and key."""
        self._server.collected()
        self._steps = self._plan(tests)
        if self._steps and not can_fork():
            self._around(lambda: self._work(alone=True))
        gc.freeze()
        while self._next[0] < len(self._steps):
            sys.stdout.flush()
            first, worker = self._next[0], os.fork()
            if worker == 0:
                self._work_and_exit()
            os.waitpid(worker, 0)
            self._next[0] = max(self._next[0], first + 1)
        for file in {step.file for step in self._steps if step.rerun}:
            self._channel.send("finish", file=file)

    def _plan(self, tests: Mapping[tuple[str, str], Any]) -> list[Step]:
        job = self._job
        if not job["reruns"]:
            skipped = set(job["skip"])
            return [
                Step(file, key, test, job["joint"] or file, job["folder"], f"{file}::{key}")
                for (file, key), test in tests.items()
                if f"{file}::{key}" not in skipped
            ]
        steps: list[Step] = []
        for rerun, folders in zip(job["reruns"], job["folders"]):
            file, key, end = rerun["file"], rerun["key"], len(steps) + len(folders)
            turns = len({(mutant["guard"], mutant["value"]) for mutant in rerun["mutants"] if mutant["guard"]})
            for mutant, folder in zip(rerun["mutants"], folders if (file, key) in tests else []):
                test, label = tests[file, key], f"{file}::{key} run {len(steps)}"
                batch = label if rerun["number"] in job["apart"] or self._spoils_process(test) else file
                steps.append(Step(file, key, test, batch, folder, label, rerun["number"], mutant["guard"], turns, end))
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
        steps, first = self._steps, self._next[0]
        while self._next[0] < len(steps):
            index = self._next[0]
            step, after = steps[index], index + 1
            self._next[0] = step.rerun_end or after  # if this process dies, the rest of a rerun is dropped
            self._channel.send("begin", file=step.file, key=step.key, rerun=step.rerun, labels=[step.label])
            self._guards.file, started = step.file, CLOCK[0]()
            self._guards.attach(step.folder, step.label)
            outcome = self._take(step, self._in_batch(step, after))
            rerun, milliseconds = step.rerun, 1000 * (CLOCK[0]() - started)
            is_spoilt = rerun != 0 and not step.guard and outcome.status != "passed"
            if is_spoilt and index > first and steps[index - 1].rerun != rerun and not alone:
                after, rerun = (
                    index,
                    0,
                )  # the rerun before may have spoilt this process, so this attempt counts for none
            elif is_spoilt or (step.guard and self._rounds.are_enough(rerun, step.mutants, outcome, milliseconds)):
                after = step.rerun_end
            following = None if is_spoilt else self._in_batch(step, after)
            shares = following is not None and (not step.rerun or self._may_share(step, following, outcome))
            if step.rerun:
                self._release(step, following if shares else None)
            self._next[0] = after
            facts = {"status": outcome.status, "message": outcome.message, "milliseconds": milliseconds}
            self._channel.send("end", file=step.file, key=step.key, rerun=rerun, labels=outcome.labels, **facts)
            if shares:
                continue
            self._set_up_seconds, self._set_up_reached = 0.0, set()
            is_last = (
                is_spoilt or after == len(steps) or not {step.rerun, steps[after].rerun}.isdisjoint(self._job["apart"])
            )
            if is_last or not self._keeps_session():
                self._end_session()
                self._report_strays()
                if following is None and not alone:
                    return

    def _in_batch(self, step: Step, index: int) -> Step | None:
        return self._steps[index] if index < len(self._steps) and self._steps[index].batch == step.batch else None

    def _report_strays(self) -> None:
        found = strays(self._job["guarded"], PROJECT)
        if found and not self._strays:
            self._strays = found
            self._channel.send("stray", detail=found)
