"""Imports in the server the libraries that a job was slow to import, so that later jobs find them loaded."""

from __future__ import annotations

import importlib
import os
import sys
import tempfile
from contextlib import suppress

from .guards import module_file

_SLOW_COLLECTION = 0.3  # seconds


class Libraries:
    """A list of modules that a fork writes and its server reads. The project's own are never on it."""

    def __init__(self) -> None:
        self._names = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 - it lasts as long as the process

    def note(self, seconds: float) -> None:
        """List those that this fork has, if collecting its tests took long. pytest must import its plugins itself."""
        if seconds > _SLOW_COLLECTION:
            installed = (name for name in list(sys.modules) if f"site-packages{os.sep}" in module_file(name))
            self._names.write(" ".join(name for name in installed if "test" not in name).encode() + b" ")

    def load(self) -> None:
        """Import what was listed."""
        self._names.seek(0)
        names = self._names.read().decode().split()
        self._names.seek(0)
        self._names.truncate()
        for name in names:
            with suppress(Exception):  # a job will meet the same error, where it belongs
                importlib.import_module(name)
