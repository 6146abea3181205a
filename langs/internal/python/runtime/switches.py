"""The objects that the code of line mutants calls."""

from __future__ import annotations

from typing import TypeVar

from .protocol import RUN

Value = TypeVar("Value")

# Comparing their values once more runs none of the project's code.
_PLAIN_MODULES = ("builtins", "datetime", "fractions")


class Switch:
    """One line mutant, or a mark, which is never on."""

    def __init__(self, number: int) -> None:
        self.id = number
        RUN.by_id[number] = self
        self.reset()

    def reset(self) -> None:
        """Start on the next test."""
        self._on = RUN.mutant.guard == self.id
        self.unreported = True

    def is_on(self) -> bool:
        """Record that the expression is evaluated, and say whether its mutant takes its place."""
        if self.unreported:
            self.unreported = False
            RUN.reached.append(self)
            RUN.reporter.write(self.id, {})
        return self._on


class InfectionCheck(Switch):
    """Is reached where a mutant would have had another value than the original."""

    _left: object = None

    def left(self, value: Value) -> Value:
        """Keep the first operand of a comparison."""
        self._left = value
        return value

    def right(self, value: Value) -> Value:
        """Report an infection if the second operand may equal the first."""
        left, self._left = self._left, None
        if self.unreported and (not _is_plain(left) or not _is_plain(value) or left == value):
            self.is_on()
        return value


def _is_plain(value: object) -> bool:
    return value is not None and type(value).__module__ in _PLAIN_MODULES
