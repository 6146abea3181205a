"""Keeps a configured pytest warm, and forks it for each job."""

from __future__ import annotations

import atexit
import gc
import os
import signal
import sys
import traceback
import warnings
from pathlib import Path
from typing import Any, Generator, NoReturn

import pytest
from _pytest.assertion import rewrite

from .bytecode import private
from .channel import Channel, Job
from .collection import Collection
from .guards import Guards, module_file, relative
from .options import override
from .workers import Workers, can_fork


class Server:
    """A pytest plugin that holds pytest back just before it loads the first conftest.py."""

    def __init__(self) -> None:
        self.channel = Channel()
        self.guards = Guards(self._give_up)
        self._warm = os.environ.pop("GUTCHECK_WARM", "") == "1"

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: pytest.Config) -> Generator[None, Any, None]:
        """Serve jobs. Only the process that is to do one gets past this."""
        override(early_config.known_args_namespace)
        job = self._serve()
        self.guards.attach(job["folder"], "")
        collection = Collection(job, self.channel)
        early_config.pluginmanager.register(collection)
        early_config.pluginmanager.register(Workers(job, self.channel, self.guards, collection))
        failure = (yield).excinfo
        if failure is not None:
            cause = failure[1].__cause__ or failure[1]
            text = "".join(traceback.format_exception(type(cause), cause, cause.__traceback__, limit=-3))
            self.channel.send("broken", file="", message=f"{failure[1]}\n{text}")

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Generator[None, Any, None]:
        """Override the options again, now that all are parsed."""
        override(config.option)
        yield

    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self) -> None:
        """Keep `filterwarnings = error` from ending the run over a plugin's advice on its own settings."""
        warnings.filterwarnings("ignore", category=pytest.PytestDeprecationWarning, module=r"pytest_\w+")

    def _serve(self) -> Job:
        # A plugin that imports the project would carry unmutated results into every job.
        is_clean = not any(relative(module_file(name)) for name in list(sys.modules) if "_gutcheck" not in name)
        warm = self._warm and is_clean and can_fork()
        self.channel.next_job()  # the first is empty
        if warm:
            self.channel.send("warm")
        self.channel.send("done")
        gc.freeze()  # collections in a fork would copy every page
        while True:
            job = self.channel.next_job()
            if job is None:
                os._exit(0)
            worker = os.fork() if warm else 0
            if worker == 0:
                return job
            os.waitpid(worker, 0)
            _end_leftovers()
            self.channel.send("done")

    def _give_up(self) -> NoReturn:
        self.channel.send("stalled", file=self.guards.file)
        os._exit(1)


def _end_leftovers() -> None:
    """End the processes that a job's tests left running, which may hold a port that the next job needs."""
    if os.getpgrp() == os.getpid():
        handler = signal.signal(signal.SIGTERM, signal.SIG_IGN)
        os.killpg(os.getpid(), signal.SIGTERM)
        signal.signal(signal.SIGTERM, handler)


def main() -> NoReturn:
    """Run pytest as `python -m pytest` would."""
    # Projects that install nothing often rely on PYTHONPATH=src.
    sys.path += [folder for folder in os.environ.pop("GUTCHECK_FALLBACK_PATH", "").split(os.pathsep) if folder]
    # pytest caches the modules whose assertions it rewrites by a way of its own.
    usual_folder = rewrite.get_cache_dir
    rewrite.get_cache_dir = lambda file_path: Path(private(str(usual_folder(file_path))))
    sys.argv = [os.path.join(os.path.dirname(pytest.__file__), "__main__.py")]
    code = pytest.main([], plugins=[Server()])
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)  # a thread that a test left running must not hold the probe
