"""Leads imports of the user's tree to the throwaway copy, in every Python process that a test starts.

An editable install points at the user's tree through a .pth file, an import hook or a namespace package.
This module is imported by every such process, so it imports next to nothing itself.
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from typing import Any

_TREE = os.environ.get("GUTCHECK_TREE", "")
_COPY = os.environ.get("GUTCHECK_COPY", "")


def _within(path: str, folder: str) -> bool:
    return (path + os.sep).startswith(folder + os.sep)


def _in_copy(path: str) -> str:
    """Return the copy's counterpart of a path in the user's tree, or else the path itself."""
    if not os.path.isabs(path) or "site-packages" in path:
        return path
    real = os.path.realpath(path)
    if not _within(real, _TREE) or _within(real, _COPY):
        return path
    moved = _COPY + real[len(_TREE) :]
    return moved if os.path.exists(moved) and not _within(os.path.realpath(moved), _TREE) else path


def _path_hook(entry: str) -> Any:
    moved = _in_copy(entry)
    if moved != entry:
        for hook in sys.path_hooks:
            try:
                return hook(moved)
            except ImportError:
                continue
    raise ImportError(entry)


class _MovedFinder:
    """Wraps the import hook of an editable install."""

    def __init__(self, finder: Any) -> None:
        self._finder = finder

    def __getattr__(self, name: str) -> Any:
        return getattr(self._finder, name)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec: ModuleSpec | None = self._finder.find_spec(name, path, target)
        if spec is None or spec.origin is None or _in_copy(spec.origin) == spec.origin:
            return spec
        from importlib.util import spec_from_file_location

        folders = spec.submodule_search_locations
        moved = None if folders is None else [_in_copy(folder) for folder in folders]
        return spec_from_file_location(name, _in_copy(spec.origin), submodule_search_locations=moved)


def _redirect() -> None:
    sys.path[:] = map(_in_copy, sys.path)
    sys.path_hooks.insert(0, _path_hook)
    for index, finder in enumerate(sys.meta_path):
        if "editable" in finder.__module__ and hasattr(finder, "find_spec"):
            sys.meta_path[index] = _MovedFinder(finder)


def _import_hidden_module() -> None:
    """Run the sitecustomize that this one hides, if there is one."""
    here = os.path.dirname(__file__)
    path, this = sys.path[:], sys.modules.pop(__name__)
    sys.path[:] = [entry for entry in path if entry != here]
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = this
    finally:
        sys.path.insert(path.index(here) if here in path else 0, here)


_import_hidden_module()
if _TREE and _COPY:
    _redirect()
