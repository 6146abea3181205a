"""The throwaway copy, and the guards in it."""

from __future__ import annotations

import os
import runpy
import sys
from pathlib import Path
from typing import Any, Callable

COPY = Path(os.environ["GUTCHECK_COPY"])
_INSIDE = f"{COPY}{os.sep}"


def relative(path: object) -> str:
    """Return a path as gutcheck spells it, or "" if it is outside the copy."""
    name = os.path.normpath(str(path))  # pathlib would take a third of a quick failing test's time
    if name == str(COPY):
        return "."
    return name[len(_INSIDE) :].replace(os.sep, "/") if name.startswith(_INSIDE) else ""


class Guards:
    """Tells the guards of this process, and of those that it starts, which run and test they are in."""

    def __init__(self, give_up: Callable[[], object]) -> None:
        boot = COPY / ".gutcheck-python" / "runtime" / "boot.py"
        self._runtime: Any = None
        self.folder = self.label = ""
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
