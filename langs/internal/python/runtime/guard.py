"""The objects that guarded code calls. They may be called millions of times, so only the first calls cost much."""

from __future__ import annotations

from sys import _getframe
from types import TracebackType
from typing import Any, Iterator, TypeVar

from .function import Function
from .gutted import Gutted
from .protocol import RUN
from .shapes import Shape
from .show import show_arguments, type_names
from .sighting import Call, Sighting
from .spies import Delegate, spied

Value = TypeVar("Value")

_DETAILED_CALLS = 32


class _Watch:
    """The context that one call's body runs in."""

    def __init__(self, guard: Guard, frame: int) -> None:
        self.guard = guard
        self.frame = frame

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: type[BaseException] | None, error: object, trace: TracebackType | None) -> None:
        if kind is not None or self.frame:
            self.guard.ended(self.frame, kind)


class Guard:
    """One function: records what it returns, or returns a wrong value in its place."""

    def __init__(self, number: int, function: Function, old_switches: tuple[int, ...]) -> None:
        self.id = number
        self.old_switches = old_switches
        self._function = function
        self._unwatched = _Watch(self, 0)
        self._closure_maker: Sighting | None = None
        RUN.by_id[number] = self
        self.reset()

    def reset(self) -> None:
        """Start on the next test."""
        self.on = RUN.mutant.guard == self.id
        self._calls = 0
        self._ran_old = False
        self._next_count = 10_000
        self._types: set[int] = set()
        self._open: dict[int, Call] = {}
        self._sighting: Sighting | None = None
        self._gutted: Gutted | None = None

    def wrong(self, *arguments: Any) -> Any:
        """Stand in for the body."""
        if self._gutted is None:
            RUN.reached.append(self)
            self._gutted = Gutted(self.id, self._function)
        return self._gutted.call(arguments)

    def runs_old(self) -> bool:
        """Say whether the old body takes the place of today's, and record it if so."""
        if RUN.mutant.guard not in self.old_switches:
            return False
        if not self._ran_old:
            self._ran_old = True
            self._seen()
            RUN.reporter.write(RUN.mutant.guard, {})
        return True

    def enter(self, *arguments: Any) -> _Watch:
        """Record a call."""
        if RUN.mutant.value == "compare":
            from .compare import visit  # only such a run pays for loading it

            visit(self.id, self._function, _getframe(1), arguments)
        self._calls += 1
        if self._calls > _DETAILED_CALLS:
            if self._calls == self._next_count:
                self._next_count *= 4
                self._seen().count(self._calls)
            return self._unwatched
        frame = id(_getframe(1))
        self._seen()
        self._open[frame] = Call(show_arguments(self._function, arguments), type_names(arguments))
        return _Watch(self, frame)

    def ended(self, frame: int, error: type[BaseException] | None) -> None:
        """Record how a call's body was left."""
        call = self._open.pop(frame, None)
        if error is not None and error is not GeneratorExit:
            self._seen().threw(call)
        elif call is not None and self._function.yields:
            self._seen().generator(call)

    def result(self, value: Value) -> Value:
        """Record a returned value."""
        if self._open or id(type(value)) not in self._types:
            self._record(self._open.get(id(_getframe(1))), value)
        return value

    def new_result(self, value: Any) -> Any:
        """Record a value that was just made. If it is an iterator, its elements are recorded as they are read."""
        if self._open or id(type(value)) not in self._types:
            sighting, shape = self._seen(), self._record(self._open.get(id(_getframe(1))), value)
            if shape is not None:
                return spied(value, lambda item: sighting.element(shape, item))
        return value

    def leave(self, watch: _Watch, value: Value) -> Value:
        """Record the result of a lambda, which cannot hold a with statement."""
        self._record(self._open.pop(watch.frame, None), value)
        return value

    def yielded(self, value: Value) -> Value:
        """Record a generator's element."""
        self._element(id(_getframe(1)), value)
        return value

    def delegated(self, source: Any) -> Any:
        """Record the elements of a `yield from`."""
        frame = id(_getframe(1))
        if frame not in self._open or not hasattr(type(source), "__iter__"):
            return source
        iterator: Iterator[Any] = iter(source)
        return Delegate(iterator, lambda item: self._element(frame, item))

    def closure_result(self, value: Value) -> Value:
        """Record what a returned function returns, for the test in which that function was made."""
        if self._closure_maker is not None:
            self._closure_maker.closure_result(value)
        return value

    def _element(self, frame: int, value: object) -> None:
        call = self._open.get(frame)
        if call is not None:
            sighting = self._seen()
            sighting.element(sighting.generator(call), value)

    def _record(self, call: Call | None, value: object) -> Shape | None:
        if call is None and id(type(value)) in self._types:
            return None
        self._types.add(id(type(value)))
        if callable(value):
            self._closure_maker = self._seen()
        return self._seen().returned(call, value)

    def _seen(self) -> Sighting:
        if self._sighting is None:
            RUN.reached.append(self)
            self._sighting = Sighting(self.id, self._function, RUN.reporter)
        return self._sighting
