"""Imports test files, and names their tests."""

from __future__ import annotations

import collections
import importlib
import importlib.util
import sys
import traceback
import unittest
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Callable, Iterator

from gutcheck_shim.channel import Channel, Job
from gutcheck_shim.guards import COPY, place_of, relative

Loader = Callable[[ModuleType], unittest.TestSuite]


def import_file(file: str) -> ModuleType:
    """Import a test file under the name that leads to it from the nearest folder on the path."""
    path = COPY / file
    top = next(folder for folder in path.parents if not (folder / "__init__.py").exists())
    on_path = {Path(entry).resolve() for entry in sys.path}
    if top not in on_path:
        # Discovery that starts in a folder puts it first. A package's parent must not hide the project's modules.
        sys.path.insert(0 if top == path.parent else len(sys.path), str(top))
    for root in [*(folder for folder in (top, *top.parents) if folder in on_path), top]:
        name = ".".join(path.relative_to(root).with_suffix("").parts)
        if _leads_to(name, path):
            return importlib.import_module(name)
    for loaded in [loaded for loaded in sys.modules if loaded.partition(".")[0] == name.partition(".")[0]]:
        del sys.modules[loaded]  # a namesake from another folder
    sys.path.insert(0, str(top))
    return importlib.import_module(name)


def _leads_to(name: str, path: Path) -> bool:
    """Tell by the first part alone, so that nothing is imported to find out."""
    first, *rest = name.split(".")
    with suppress(ImportError, ValueError):
        spec = importlib.util.find_spec(first)
        places = [] if spec is None else [*(spec.submodule_search_locations or []), spec.origin or ""]
        return (path.parents[len(rest) - 1] if rest else path) in map(Path, places)
    return False


def cases_in(suite: unittest.TestSuite | unittest.TestCase) -> Iterator[unittest.TestCase]:
    """List the tests of a suite, at any depth."""
    if isinstance(suite, unittest.TestSuite):
        for each in suite:
            yield from cases_in(each)
    else:
        yield suite


def describe(error: BaseException) -> str:
    """Put the cause first, since a report may show one line alone."""
    lines = traceback.format_exception_only(type(error), error)
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if relative(frame.filename)]
    return "".join([*sorted(lines, key=lambda line: line.startswith(" ")), *traceback.format_list(frames[-3:])])


class Collection:
    """The tests of a job's files."""

    def __init__(self, files: list[str], load: Loader) -> None:
        self.cases: dict[str, list[unittest.TestCase]] = {}
        self.broken: dict[str, str] = {}
        self._skipped: dict[str, str] = {}
        for file in files:
            try:
                self.cases[file] = list(cases_in(load(import_file(file))))
            except unittest.SkipTest as skip:
                self._skipped[file] = str(skip)
            except BaseException as error:
                self.broken[file] = describe(error)

    def report(self, job: Job, channel: Channel) -> dict[tuple[str, str], unittest.TestCase]:
        """Say what was found, and return the tests by their file and key."""
        for file, message in self.broken.items():
            channel.send("broken", file=file, message=message)
        for file, reason in self._skipped.items():
            channel.send("test", file=file, key=file, name=file)
            channel.send("end", file=file, key=file, status="skipped", message=reason)
        tests = {}
        counts: collections.Counter[tuple[str, str]] = collections.Counter()
        for file, cases in self.cases.items():
            for case in cases if file not in self.broken else []:
                suite, title = type(case).__qualname__.split("."), _title(case)
                key = "::".join([*suite, title])
                counts[file, key] += 1
                key += f"[{counts[file, key]}]" if counts[file, key] > 1 else ""
                tests[file, key] = case
                if not job["reruns"]:
                    home, line = place_of(getattr(type(case), title, None), title)
                    place = {"line": line, "declaredIn": "" if home == file else home}
                    channel.send("test", file=file, key=key, name=key, title=title, suite=suite, **place)
        channel.send("list", files=list(dict.fromkeys(file for file, _ in tests)))
        return tests


def _title(case: unittest.TestCase) -> str:
    """Doctests and wrapped functions all have one method, and differ by their id."""
    return case.id() if case._testMethodName == "runTest" and "runTest" not in case.id() else case._testMethodName
