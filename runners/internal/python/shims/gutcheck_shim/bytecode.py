"""Keeps new bytecode in a private folder that lasts between probes.

PYTHONPYCACHEPREFIX would do that too, but it also hides the bytecode that libraries come with.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import SourceFileLoader

_FOLDER = os.environ["GUTCHECK_BYTECODE"]


def private(path: str) -> str:
    """Return the place in the private folder for a file or folder."""
    return _FOLDER + os.path.splitdrive(os.path.abspath(path))[1]


def install() -> None:
    """Make this process, which was told to write no bytecode, use the private folder."""
    read, write = SourceFileLoader.get_data, SourceFileLoader.set_data

    def get_data(loader: SourceFileLoader, path: str) -> bytes:
        if str(path).endswith(".pyc"):
            try:
                return read(loader, private(path))
            except OSError:
                pass
        return read(loader, path)

    def set_data(loader: SourceFileLoader, path: str, data: bytes, **options: int) -> None:
        write(loader, private(path), data, **options)

    for method in (get_data, set_data):
        setattr(SourceFileLoader, method.__name__, method)
    sys.dont_write_bytecode = False
