"""Narrows pytest's own collection to the files of a job, so that testpaths, markers and ignores still apply."""

from __future__ import annotations

import collections
import glob
from pathlib import Path, PurePosixPath
from types import FunctionType
from typing import Any

import pytest
from _pytest.reports import CollectReport

from gutcheck_shim.channel import Channel, Job
from gutcheck_shim.guards import PROJECT, place_of, relative

from .outcome import skip_reason


def _path(node: Any) -> str:
    return relative(getattr(node, "path", None) or node.fspath)


def _matches(pattern: str) -> list[Path]:
    return [Path(path).resolve() for path in glob.glob(pattern, recursive=True)]


class Collection:
    """A pytest plugin that collects a job's tests and names them."""

    def __init__(self, job: Job, channel: Channel) -> None:
        self._listing = job["list"]
        self._channel = channel
        self._files = set(job["files"])
        self._nested = set(job["nested"])
        self._folders = {str(folder) for file in self._files for folder in PurePosixPath(file).parents}
        self._titles = {rerun["key"].partition("[")[0].rpartition("::")[2] for rerun in job["reruns"]}
        self._collectors: dict[str, str] = {}
        self._found: list[str] = []
        self.items: dict[tuple[str, str], pytest.Item] = {}

    def _is_unwanted(self, path: object) -> bool | None:
        name = relative(path)
        if self._listing:
            return name in self._nested or None
        return (name not in self._files and name not in self._folders and not name.endswith("__init__.py")) or None

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self, session: pytest.Session) -> None:
        """Collect what a bare pytest would, besides the paths in the test script: it may name only some tests."""
        config = session.config
        if config.option.file_or_dir and config.invocation_params.args and not config.option.pyargs:
            usual = [path for pattern in config.getini("testpaths") for path in _matches(pattern)] or [PROJECT]
            paths = {*usual, *(Path(given.partition("::")[0]).resolve() for given in config.args)}
            paths = {path for path in paths if path.exists() and PROJECT in (path, *path.parents)} or {PROJECT}
            config.args = sorted(str(path) for path in paths if paths.isdisjoint(path.parents))
        elif Path.cwd() != PROJECT:
            config.args = [str(PROJECT)]

    if int(pytest.__version__.partition(".")[0]) >= 7:

        @pytest.hookimpl(tryfirst=True)
        def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
            """Stay out of other folders, and so out of their conftest.py."""
            return self._is_unwanted(collection_path)

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> CollectReport | None:
        """Give no tests for a file that is not wanted, without importing it."""
        name = self._collectors[collector.nodeid] = _path(collector)
        if not isinstance(collector, pytest.File) or isinstance(collector, pytest.Package) or name in self._files:
            return None
        if self._listing and name and _may_hold_tests(collector):
            self._found.append(name)
        return CollectReport(collector.nodeid, "passed", None, [])

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, name: str, obj: object) -> list[pytest.Item] | None:
        """In a rerun, leave out the cases of all the other test functions."""
        return [] if self._titles and type(obj) is FunctionType and name not in self._titles else None

    def pytest_collectreport(self, report: CollectReport) -> None:
        """Report a file or folder that did not load, and a file that skipped itself as one skipped test."""
        file = self._collectors.get(report.nodeid, "")
        if report.failed:
            self._channel.send("broken", file=file, message=report.longreprtext)
        elif report.skipped and file in self._files:
            self._channel.send("test", file=file, key=file, name=file)
            self._channel.send("end", file=file, key=file, status="skipped", message=skip_reason(report))

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        """Key each test by its place among its function's cases: their ids may hold a time or an address."""
        cases: collections.Counter[tuple[str, str]] = collections.Counter()
        for item in session.items:
            file = _path(item)
            suite = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
            title = getattr(item, "originalname", None) or item.name
            key = "::".join([*suite, title])
            cases[file, key] += 1
            if title != item.name or cases[file, key] > 1:
                key += f"[{cases[file, key]}]"
            self.items[file, key] = item
            if not self._titles:
                home, line = _definition(item, title)
                name, place = "::".join([*suite, item.name]), {"line": line, "declaredIn": "" if home == file else home}
                self._channel.send("test", file=file, key=key, name=name, title=title, suite=suite, **place)
        files = self._found if self._listing else [file for file, _ in self.items]
        self._channel.send("list", files=list(dict.fromkeys(files)))


def _may_hold_tests(collector: Any) -> bool:
    if type(collector).__name__ != "DoctestModule":
        return True
    return b">>>" in Path(getattr(collector, "path", None) or collector.fspath).read_bytes()


def _definition(item: Any, title: str) -> tuple[str, int]:
    """Return the file that defines a test and a line of its body; the first line may be a decorator's."""
    if not isinstance(item, pytest.Function):
        return "", 0
    return place_of(getattr(item.cls or item.module, title, None), title)
