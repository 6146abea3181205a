"""Iterators that pass elements on unchanged and tell a listener, since an iterator cannot be read twice."""

from __future__ import annotations

import inspect
import itertools
from types import GeneratorType
from typing import Any, Callable, Generator, Iterator

Listener = Callable[[Any], None]


class Delegate:
    """Stands for an iterator in a `yield from`, which also calls send, throw and close where they exist."""

    def __init__(self, iterator: Iterator[Any], listener: Listener, *, owns: bool = True) -> None:
        self._iterator = iterator
        self._listener = listener
        self._owns = owns

    def __iter__(self) -> Delegate:
        return self

    def __next__(self) -> Any:
        item = next(self._iterator)
        self._listener(item)
        return item

    def __getattr__(self, name: str) -> Any:
        # A spy that is dropped must not close a generator that someone else holds.
        if name == "close" and not self._owns:
            raise AttributeError(name)
        return getattr(self._iterator, name)


def spied(value: Any, listener: Listener) -> Any:
    """Wrap an iterator in one of the same type. Anything else is returned as it is."""

    def passed_on(item: Any) -> Any:
        listener(item)
        return item

    kind = type(value)
    if kind is GeneratorType and inspect.getgeneratorstate(value) == inspect.GEN_CREATED:
        spy: Any = _generator(Delegate(value, listener, owns=False))
        spy.__name__, spy.__qualname__ = value.__name__, value.__qualname__
        return spy
    if kind is map:
        return map(passed_on, value)
    if kind is filter:
        return filter(lambda _: True, map(passed_on, value))
    if kind is itertools.chain:
        return itertools.chain(map(passed_on, value))
    if kind is itertools.islice:
        return itertools.islice(map(passed_on, value), None)
    return value


def _generator(source: Any) -> Generator[Any, Any, Any]:
    return (yield from source)
