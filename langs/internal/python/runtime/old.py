"""Reads the base's version of a function, which becomes a branch of today's."""

from __future__ import annotations

import ast
from typing import Tuple

from .function import DEFINITIONS, Definition

# The ids of its own switch and of that for all old bodies, then in hexadecimal its imports and its text.
OldPlan = Tuple[int, int, str, str]


def read_old(plan: OldPlan, today: Definition) -> Definition | None:
    """Return the old function on today's first line. Without it the switch is never hit, which is no evidence."""
    imports, text = (bytes.fromhex(part).decode() for part in plan[2:])
    try:
        old = ast.parse(f"({text}\n)", mode="eval").body if isinstance(today, ast.Lambda) else ast.parse(text).body[0]
    except SyntaxError:
        return None
    if not isinstance(old, DEFINITIONS):
        return None
    if not isinstance(old, ast.Lambda):
        old.body = [*ast.parse(imports).body, *old.body, ast.Return(None)]
        _Undeclare().generic_visit(old)
    start = ast.Pass(lineno=today.lineno, col_offset=0, end_lineno=today.lineno, end_col_offset=0)
    for node in ast.walk(old):
        ast.copy_location(node, start)
    return old


class _Undeclare(ast.NodeTransformer):
    """Drops global and nonlocal, which today's body has already said."""

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, (ast.Global, ast.Nonlocal)):
            return ast.Pass()
        return node if isinstance(node, (*DEFINITIONS, ast.ClassDef)) else self.generic_visit(node)
