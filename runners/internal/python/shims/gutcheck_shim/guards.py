"""The throwaway copy, and the guards in it."""

from __future__ import annotations

import dis
import inspect
import os
import runpy
import sys
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Callable, Iterator

COPY = Path(os.environ["GUTCHECK_COPY"])
PROJECT = COPY / os.environ.get("GUTCHECK_PROJECT", ".")
_INSIDE = f"{COPY}{os.sep}"


def relative(path: object) -> str:
    """Return a path as gutcheck spells it, or "" if it is outside the copy."""
    name = os.path.normpath(str(path))  # pathlib would take a third of a quick failing test's time
    if name == str(COPY):
        return "."
    return name[len(_INSIDE) :].replace(os.sep, "/") if name.startswith(_INSIDE) else ""


def place_of(function: object, name: str) -> tuple[str, int]:
    """Return the file that defines a test and a line of its body; the first line may be a decorator's."""
    function = getattr(getattr(function, "hypothesis", None), "inner_test", function)
    code = getattr(inspect.unwrap(function), "__code__", None) if callable(function) else None
    if code is None or code.co_name != name or not relative(code.co_filename):
        return "", 0
    return relative(code.co_filename), max(line or 0 for _, line in dis.findlinestarts(code))


class Guards:
    """Tells the guards of this process, and of those that it starts, which run and test they are in."""

    def __init__(self, give_up: Callable[[], object]) -> None:
        boot = COPY / ".gutcheck-python" / "runtime" / "boot.py"
        self._runtime: Any = None
        self.folder, self.label = os.environ.get("GUTCHECK_RUN", ""), ""
        self._earlier: set[int] = set()
        self.file = ""  # of the latest test to begin
        if boot.exists():
            self._runtime = sys.modules.get("_gutcheck") or runpy.run_path(str(boot))["runtime"]
            self._runtime.on_endless(give_up)

    def attach(self, folder: str, label: str) -> None:
        """Take the mutant from a run folder, and credit the hits that follow to a label."""
        self.folder, self.label = folder, label
        os.environ.update(GUTCHECK_RUN=folder, GUTCHECK_TEST=label)
        if self._runtime is not None:
            self._runtime.attach(folder, label)

    def reached(self) -> set[int]:
        """Return the guards whose mutants would have changed what this process did outside tests."""
        return self._earlier.union(self._runtime.reached() if self._runtime is not None else ())

    def count_as_reached(self, guards: list[int]) -> None:
        """Add those of work that another process did for this one."""
        self._earlier.update(guards)

    @contextmanager
    def labelled(self, label: str) -> Iterator[None]:
        """Give a piece of set-up a label of its own. Meanwhile reached tells of it alone."""
        outer, before = self.label, self.reached()
        self._earlier = set()
        self.attach(self.folder, label)
        try:
            yield
        finally:
            self._earlier = before | self.reached()
            self.attach(self.folder, outer)

    def mutant(self) -> int:
        """Return the guard whose mutant is on, or 0."""
        return int(self._runtime.mutant()) if self._runtime is not None else 0

    def loaded(self) -> set[str]:
        """Return the guarded files that this process has run."""
        return set(self._runtime.loaded) if self._runtime is not None else set()


def module_file(name: str) -> str:
    """Return the file of a loaded module, without waking one that loads lazily."""
    try:
        return str(object.__getattribute__(sys.modules[name], "__dict__").get("__file__") or "")
    except (KeyError, AttributeError):
        return ""


def strays(guarded: list[str], project: Path) -> dict[str, str]:
    """Find the guarded files whose modules were imported from outside the copy, where tests cannot notice a mutant."""
    found = {}
    for file in guarded:
        for root in (project / "src", project / "lib", project):
            if root in (COPY / file).parents:
                parts = (COPY / file).relative_to(root).with_suffix("").parts
                origin = module_file(".".join(part for part in parts if part != "__init__"))
                # A lone module may share its name with an unrelated one.
                if len(parts) > 1 and origin and not relative(os.path.realpath(origin)):
                    found[file] = origin
                break
    return found
