"""The run-time of gutcheck's guards, imported as `_gutcheck`.

A guarded file holds its own text in a string and runs what `compiled` makes of it. Python's `if` needs a line of
its own, so adding guards to the syntax tree is the one way to keep every line and column where it was.
"""

from __future__ import annotations

import ast
import linecache
import sys
from types import CodeType
from typing import Any

from .inject import FunctionPlan, MarkPlan, SwitchPlan, inject
from .protocol import RUN

__all__ = ["attach", "compiled", "loaded", "mutant", "on_endless", "reached"]

# What a runner's plugin uses to drive the guards of its own process.
attach = RUN.lead
on_endless = RUN.on_endless
loaded: set[str] = set()


def mutant() -> int:
    """Return the guard or switch that is on, or 0."""
    return RUN.mutant.guard


def reached() -> list[int]:
    """Return the guards and switches that were reached since the last attach, with those of their old bodies."""
    return [number for each in RUN.reached for number in (each.id, *getattr(each, "old_switches", ()))]


def compiled(
    first_line: int, functions: list[FunctionPlan], switches: list[SwitchPlan], marks: list[MarkPlan], text: str
) -> CodeType:
    """Compile the calling file's text, which starts at first_line, with its guards, switches and marks."""
    caller = sys._getframe(1)
    filename = caller.f_code.co_filename
    loaded.add(filename)
    source = "\n" * (first_line - 1) + text
    lines = [line + "\n" for line in source.split("\n")[:-1]]
    comments = linecache.getlines(filename)[: first_line - 1]
    # Tracebacks, doctest and inspect.getsource read the cache. An entry with no time stamp is never refreshed.
    linecache.cache[filename] = (len(source), None, comments + lines[len(comments) :], filename)
    tree = ast.parse(source, filename)
    inject(tree, lines, caller.f_globals, functions, switches, marks)
    _rewrite_asserts(tree, source, filename, caller.f_globals.get("__loader__"))
    return compile(tree, filename, "exec", dont_inherit=True)


def _rewrite_asserts(tree: ast.Module, source: str, filename: str, loader: Any) -> None:
    """Do for a file that pytest loads what pytest would have done, had it seen the text."""
    pytest = sys.modules.get("_pytest.assertion.rewrite")
    if pytest is not None and isinstance(loader, pytest.AssertionRewritingHook):
        pytest.rewrite_asserts(tree, source.encode(errors="replace"), filename, loader.config)
