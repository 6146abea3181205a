"""Values as short source text. No code of the project runs here: a __repr__ may be slow, guarded or have effects."""

from __future__ import annotations

from enum import Enum
from itertools import islice
from typing import Any, Iterable, Sequence

from .function import Function
from .shapes import fields_of, standard_name

_LIMIT = 200
_MAX_PARTS = 12
_MAX_DEPTH = 3
_PLAIN = {"NoneType", "NotImplementedType", "bool", "int", "float", "complex", "range"}
_TRUSTED_MODULES = {"datetime", "decimal", "fractions", "pathlib", "uuid"}
_BRACKETS = {"list": "[%s]", "tuple": "(%s)", "set": "{%s}", "frozenset": "frozenset({%s})"}


def show(value: object) -> str:
    """Write a value."""
    try:
        return _cut(_show(value, _MAX_DEPTH))
    except Exception:  # a number too long to print, or a container that another thread is changing
        return "..."


def show_arguments(function: Function, arguments: Sequence[Any]) -> str:
    """Write what stands between the parentheses of a call."""
    parts: list[str] = []
    for (_, prefix), value in list(zip(function.parameters, arguments))[function.receivers :]:
        if prefix == "*":
            parts += map(show, value[:_MAX_PARTS])
        elif prefix == "**":
            parts += (f"{name}={show(each)}" for name, each in islice(value.items(), _MAX_PARTS))
        else:
            parts.append(prefix + show(value))
    return _cut(", ".join(parts))


def type_names(arguments: Sequence[Any]) -> str:
    """Name the types of a call's arguments."""
    return ":" + ",".join(type(each).__name__ for each in arguments)


def _cut(text: str) -> str:
    return text if len(text) <= _LIMIT else text[:_LIMIT] + "..."


def _join(parts: Iterable[str]) -> str:
    first = list(islice(parts, _MAX_PARTS + 1))
    return ", ".join(first if len(first) <= _MAX_PARTS else [*first[:-1], "..."])


def _show(value: Any, depth: int) -> str:
    cls = type(value)
    name = standard_name(cls)
    if name in ("str", "bytes", "bytearray"):
        return repr(value[: _LIMIT + 1])
    if name in _PLAIN or name.partition(".")[0] in _TRUSTED_MODULES:
        return repr(value)
    if issubclass(cls, Enum):
        return f"{cls.__name__}.{value._name_}"
    if depth == 0:
        return "..."
    if name == "dict":
        return "{" + _join(f"{_show(key, depth - 1)}: {_show(each, depth - 1)}" for key, each in value.items()) + "}"
    if name in _BRACKETS:
        items = _join(_show(each, depth - 1) for each in value)
        return _BRACKETS[name] % (items + "," * (name == "tuple" and len(value) == 1)) if value else repr(value)
    if issubclass(cls, tuple) and hasattr(cls, "_fields"):
        fields = dict(zip(cls._fields, tuple.__iter__(value)))
    elif hasattr(cls, "__dataclass_fields__"):
        fields = fields_of(value)
    else:
        return f"<{cls.__name__}>"
    return f"{cls.__name__}({_join(f'{field}={_show(each, depth - 1)}' for field, each in fields.items())})"
