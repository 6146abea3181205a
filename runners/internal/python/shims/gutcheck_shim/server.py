"""Keeps a started runner warm, and forks it for each job."""

from __future__ import annotations

import atexit
import gc
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from typing import Callable, NoReturn

from .channel import Channel, Job
from .guards import Guards
from .libraries import Libraries

# In a tuple, where libraries that freeze the time do not replace it.
CLOCK = (time.perf_counter,)


def can_fork(*, early: bool = False) -> bool:
    """Whether a fork would work. It has none of the other threads, which tests may wait for.

    Without /proc the threads of native libraries cannot be seen, and macOS's own libraries crash in a fork once they
    have been used. There, only a process that is early, and has loaded nothing of the project, may fork.
    """
    if not hasattr(os, "fork"):
        return False
    with suppress(OSError):
        return len(os.listdir("/proc/self/task")) == 1
    return early and threading.active_count() == 1


class Server:
    """Takes gutcheck's jobs."""

    def __init__(self) -> None:
        self.channel = Channel()
        self.guards = Guards(self._give_up)
        # How far a warm server loads the project: "early" is none of it. Any other server has "".
        self.warmth = os.environ.pop("GUTCHECK_WARM", "")
        self.forked = False
        self._libraries = Libraries()
        self._forked_at = 0.0
        # Projects that install nothing often rely on PYTHONPATH=src.
        sys.path += [folder for folder in os.environ.pop("GUTCHECK_FALLBACK_PATH", "").split(os.pathsep) if folder]

    def serve(self, *, early: bool = False, may_fork: bool = True, prepare: Callable[[], bool] = lambda: False) -> Job:
        """Return a job, in the process that is to do it.

        After each fork, prepare may do what that fork found lacking, and say that the job is to be done again.
        """
        warm = bool(self.warmth) and may_fork and can_fork(early=early)
        self.channel.next_job()  # the first is empty
        if warm:
            self.channel.send("warm")
        while True:
            self.channel.send("done")
            job = self.channel.next_job()
            if job is None:
                os._exit(0)
            self._libraries.load()
            while self._is_fit(job):
                if not (warm and can_fork(early=early)) or self._fork():
                    self.guards.attach(job["folder"], "")
                    return job
                if not prepare():
                    break

    def collected(self) -> None:
        """Say that the job has imported its tests."""
        if self.forked and self.warmth == "loaded" and can_fork():
            self._libraries.note(CLOCK[0]() - self._forked_at)

    def _is_fit(self, job: Job) -> bool:
        """Start-up is the same with a mutant on, unless it reaches that mutant."""
        if self.warmth and job["guard"] in self.guards.reached():
            self.channel.send("unfit")
            return False
        return True

    def _fork(self) -> bool:
        """Return True in a new process, and False in this one once that has ended."""
        gc.freeze()  # collections in a fork would copy every page
        child = os.fork()
        if child == 0:
            atexit._clear()  # later jobs need what start-up made
            self.forked, self._forked_at = True, CLOCK[0]()
            return True
        os.waitpid(child, 0)
        _end_leftovers()
        return False

    def _give_up(self) -> NoReturn:
        self.channel.send("stalled", file=self.guards.file)
        os._exit(1)


def _end_leftovers() -> None:
    """End the processes that a job's tests left running, which may hold a port that the next job needs."""
    if os.getpgrp() == os.getpid():
        handler = signal.signal(signal.SIGTERM, signal.SIG_IGN)
        os.killpg(os.getpid(), signal.SIGTERM)
        signal.signal(signal.SIGTERM, handler)


def leave(code: int) -> NoReturn:
    """End the process, which a thread that a test left running must not hold."""
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)
