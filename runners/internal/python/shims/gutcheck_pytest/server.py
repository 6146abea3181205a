"""Holds pytest back to serve jobs."""

from __future__ import annotations

import os
import sys
import traceback
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any, Generator, NoReturn

import pytest
from _pytest.assertion import rewrite

from gutcheck_shim.bytecode import private
from gutcheck_shim.server import Server, leave

from .collection import Collection
from .options import override
from .workers import RunLoop


class Hold:
    """A pytest plugin that serves jobs once the first conftest.py files are loaded, or early, just before."""

    def __init__(self) -> None:
        self._server = Server()

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: pytest.Config) -> Generator[None, Any, None]:
        """Serve jobs. Only the process that is to do one gets past this."""
        override(early_config.known_args_namespace)
        paths = early_config.known_args_namespace.file_or_dir
        if paths or not early_config.getini("testpaths"):
            # Every job would load the conftest.py files down to the folder that holds all the tests.
            early_config.known_args_namespace.file_or_dir = [*(paths or ["."]), os.environ["GUTCHECK_TESTS"]]
        server, sockets = self._server, _sockets()
        job = server.serve(early=True) if server.warmth != "loaded" else None
        failure = (yield).excinfo
        # The first fork to close a connection would close it for all.
        job = job or server.serve(may_fork=failure is None and _sockets() <= sockets)
        collection = Collection(job, server.channel)
        early_config.pluginmanager.register(collection)
        early_config.pluginmanager.register(RunLoop(job, server, collection))
        if failure is not None:
            cause = failure[1].__cause__ or failure[1]
            text = "".join(traceback.format_exception(type(cause), cause, cause.__traceback__, limit=-3))
            server.channel.send("broken", file="", message=f"{failure[1]}\n{text}")

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Generator[None, Any, None]:
        """Override the options again, now that all are parsed."""
        override(config.option)
        yield

    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self) -> None:
        """Keep `filterwarnings = error` from ending the run over a plugin's advice on its own settings."""
        warnings.filterwarnings("ignore", category=pytest.PytestDeprecationWarning, module=r"pytest_\w+")


def _sockets() -> set[str]:
    """Return the open sockets, where the system tells."""
    found = set()
    for descriptor in Path("/proc/self/fd").glob("*"):
        with suppress(OSError):
            found.add(os.readlink(descriptor))
    return {target for target in found if target.startswith("socket:")}


def main() -> NoReturn:
    """Run pytest as `python -m pytest` would."""
    # pytest caches the modules whose assertions it rewrites by a way of its own.
    usual_folder = rewrite.get_cache_dir
    rewrite.get_cache_dir = lambda file_path: Path(private(str(usual_folder(file_path))))
    sys.argv[0] = os.path.join(os.path.dirname(pytest.__file__), "__main__.py")
    leave(pytest.main(sys.argv[1:], plugins=[Hold()]))
