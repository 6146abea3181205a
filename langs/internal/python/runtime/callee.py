"""Finds the function that a frame is running, so that it can be called again."""

from __future__ import annotations

import inspect
from types import CellType, FrameType, FunctionType
from typing import Any, Callable, Iterator

from .copies import Copier, Value
from .function import Function

# These leave a call as it is.
_PLAIN_WRAPPERS = ("staticmethod", "classmethod", "property", "cached_property", "_lru_cache_wrapper")
_WRAPPED = ("__func__", "fget", "func", "__wrapped__")
_PASSING = {"*": "*", "**": "**", "": ""}


def _holders(function: Function, arguments: tuple[Any, ...]) -> Iterator[tuple[type | None, Any]]:
    """List what has the function's name, in its module or in a class."""
    yield None, function.namespace.get(function.name)
    classes = [each for each in function.namespace.values() if issubclass(type(each), type)]
    if function.receivers and arguments:
        classes += (arguments[0] if isinstance(arguments[0], type) else type(arguments[0])).__mro__
    yield from ((cls, vars(cls)[function.name]) for cls in classes if function.name in vars(cls))


def _hands_on(wrapper: Any, frame: FrameType, arguments: tuple[Any, ...]) -> bool:
    """Say whether a decorator's function called the frame's with the positional arguments that it got."""
    caller = frame.f_back
    if caller is None or type(wrapper) is not FunctionType or caller.f_code is not wrapper.__code__:
        return False
    names, spread, _, values = inspect.getargvalues(caller)
    given = [*(values[name] for name in names), *values.get(spread or "", ())]
    is_same = 0 < len(given) <= len(arguments) and all(outer is inner for outer, inner in zip(given, arguments))
    return is_same and getattr(getattr(wrapper, "__wrapped__", None), "__code__", None) is frame.f_code


class Callee:
    """One guarded function. A decorator is part of it if that hands its arguments on as they are."""

    def __init__(self, function: Function, frame: FrameType, arguments: tuple[Any, ...]) -> None:
        self._parameters = function.parameters
        self._has_receiver = bool(function.receivers)
        self._defaults: dict[str, Any] = {}
        code = frame.f_code
        cells = tuple(CellType(frame.f_locals.get(name)) for name in code.co_freevars)
        self._call: Callable[..., Any] = FunctionType(code, frame.f_globals, closure=cells)
        self._heading = {"k": "call", "v": "unnamed", "t": function.name, "m": frame.f_globals.get("__name__", "")}
        self._skipped = 0
        for owner, holder in _holders(function, arguments):
            inner = holder
            if type(holder).__name__ in _PLAIN_WRAPPERS:
                inner = next(getattr(holder, name) for name in _WRAPPED if hasattr(holder, name))
            if getattr(inner, "__code__", None) is code:
                self._adopt(inner, owner, holder, arguments)
                break
            if _hands_on(holder, frame, arguments):
                self._adopt(holder, owner, holder, arguments)
                break

    def _adopt(self, found: FunctionType, owner: type | None, holder: Any, arguments: tuple[Any, ...]) -> None:
        self._call = found
        parameters = inspect.signature(found).parameters.values()
        self._defaults = {p.name: p.default for p in parameters if p.default is not p.empty and p.kind}
        self._heading.update(v="getter" if "property" in type(holder).__name__ else "function", t=found.__qualname__)
        if owner is not None and found.__name__ == "__init__":
            self._heading.update(v="new", t=owner.__qualname__)
            self._call, self._parameters, self._has_receiver, self._skipped = owner, self._parameters[1:], False, 1
        elif self._has_receiver and inspect.getattr_static(arguments[0], found.__name__, None) is not holder:
            self._heading["v"] = "unnamed"  # a subclass has another

    def describe(self, copier: Copier, arguments: tuple[Any, ...]) -> Value:
        """Write a call."""
        parts = copier.write(list(arguments[self._skipped :]), is_outcome=False)
        for index, (part, (name, prefix)) in enumerate(zip(parts, self._parameters)):
            part.update(n=name, p="self" if self._has_receiver and index == 0 else _PASSING.get(prefix, "="))
            if prefix == "*":
                part["k"] = "list"
            if name in self._defaults:
                [part["d"]] = copier.write([self._defaults[name]], is_outcome=False)
        return {**self._heading, "c": parts}

    def __call__(self, values: list[Any]) -> Any:
        """Call it as the card would, with a value for each parameter."""
        positions: list[Any] = []
        keywords: dict[str, Any] = {}
        spreads = any(prefix == "*" and value for value, (_, prefix) in zip(values, self._parameters))
        for value, (name, prefix) in zip(values, self._parameters):
            if name in self._defaults and not spreads:
                keywords.update({} if value is self._defaults[name] else {name: value})
            elif prefix in ("", "*"):
                positions += value if prefix else [value]
            else:
                keywords.update(value if prefix == "**" else {name: value})
        return self._call(*positions, **keywords)
