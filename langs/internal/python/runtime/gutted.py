"""What a function does in place of its body while its mutant is on."""

from __future__ import annotations

from contextlib import suppress
from functools import reduce
from typing import Any, Sequence

from .function import Function
from .hints import UNKNOWN, completed, declared
from .protocol import RUN
from .shapes import Shape
from .show import show, show_arguments, type_names
from .values import TEXT, Builder

_HUGE = 987654321
_SMALL = 7
_LONGEST = 98765  # list() reserves memory for as many elements as __len__ promises
_MIN_CALL_LIMIT = 1_000_000


class Gutted:
    """One gutted function during one test."""

    def __init__(self, guard: int, function: Function) -> None:
        self._guard = guard
        self._function = function
        self._value = RUN.mutant.value
        self._builder = Builder(high=self._value != "low", magnitude=_SMALL if RUN.mutant.small else _HUGE)
        if function.name in ("__len__", "__length_hint__"):
            self._builder.number = max(0, min(self._builder.number, _LONGEST))
        samples = RUN.samples()
        self._calls_left = max([_MIN_CALL_LIMIT, *(400 * sample["calls"] for sample in samples)])
        own: dict[str, Any] = next((sample for sample in samples if sample["shapes"]), {"shapes": [], "byCall": {}})
        self._by_call: dict[str, int] = own["byCall"]
        self._shapes = _shapes(function, own["shapes"], [shape for sample in samples for shape in sample["shapes"]])
        self._reported: bool | None = None

    def call(self, arguments: Sequence[Any]) -> Any:
        """Return the wrong value, or a generator's wrong elements, or raise the wrong error."""
        self._calls_left -= 1
        if self._calls_left == 0 and RUN.give_up is not None:
            RUN.give_up()
        if self._function.result == "error" and self._value == "low":
            error = _error(self._function)
            self._report(f"raise {type(error).__name__}({TEXT!r})")
            raise error
        value = self._wrong(arguments)
        if self._reported is not self._builder.stood_in:
            self._report(show(value))
        return value

    def _wrong(self, arguments: Sequence[Any]) -> Any:
        function = self._function
        if function.result in ("nothing", "error") or self._value == "empty":
            return [None] if function.yields else None
        if self._value == "identity":
            return arguments[function.receivers]
        shape = self._shapes[0]
        if self._by_call:
            by_types = self._by_call.get(type_names(arguments), 0)
            shape = self._shapes[self._by_call.get(show_arguments(function, arguments), by_types)]
        if function.result == "context":
            return [self._builder.inner(shape)]
        return self._builder.elements(shape) if function.yields else self._builder.build(shape)

    def _report(self, wrong: str) -> None:
        if self._reported is not self._builder.stood_in:
            self._reported = self._builder.stood_in
            RUN.reporter.write(self._guard, {"wrong": wrong, "standIn": self._reported})


def _shapes(function: Function, own: list[Shape], seen: list[Shape]) -> list[Shape]:
    """Prefer what was seen, which is the declared type or a narrower one, and fill its gaps."""
    annotated = declared(function.annotation, function.namespace)
    if annotated["kind"] == "text" and function.names_a_path:
        annotated = {**annotated, "kind": "path"}
    return [reduce(completed, [*seen, annotated], shape) for shape in own or [UNKNOWN]]


def _error(function: Function) -> BaseException:
    """Make an error of a class that the function raises, so that only a test of its cause or text tells them apart."""
    for name in function.raised():
        with suppress(Exception):
            cls = function.evaluate(name)
            if isinstance(cls, type) and issubclass(cls, BaseException):
                return cls(TEXT)
    return RuntimeError(TEXT)
