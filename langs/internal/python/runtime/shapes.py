"""Describes the type of a value as JSON, so that another process can build a wrong value of that type.

A shape has a "kind" and, as that needs them, a "class", the shapes of its "items", its "keys" and its "fields".
"""

from __future__ import annotations

import collections
import copy
import inspect
import re
from contextlib import suppress
from itertools import islice
from os import access
from types import MemberDescriptorType
from typing import Any, Dict, Iterable

from .function import Function

Shape = Dict[str, Any]

MAX_ITEMS = 6
MAX_DEPTH = 5
_MAX_FIELDS = 64
_MAX_SHAPES = 400

_LIBRARIES = {"collections", "datetime", "decimal", "enum", "fractions", "itertools", "pathlib", "re", "uuid", "_io"}
_LIBRARIES |= {"_asyncio", "concurrent", "functools", "unittest", "numpy", "pandas"}

# The kind of each class that is not built field by field, and so of the classes derived from it.
_KINDS = {
    name: kind
    for kind, names in {
        "none": "NoneType",
        "boolean": "bool",
        "number": "int float complex decimal.Decimal fractions.Fraction datetime.timedelta",
        "text": "str",
        "bytes": "bytes bytearray memoryview",
        "path": "pathlib.PurePath",
        "moment": "datetime.datetime datetime.date datetime.time",
        "enum": "enum.Enum",
        "sequence": "list set frozenset collections.deque dict_keys dict_values dict_items",
        "tuple": "tuple",
        "map": "dict mappingproxy",
        "iterator": "generator map filter zip enumerate reversed",
        "async iterator": "async_generator",
        "coroutine": "coroutine",
        "future": "_asyncio.Future concurrent.Future",
        "function": "function method builtin_function_or_method functools.partial functools._lru_cache_wrapper",
        "error": "BaseException",
        "special": "range type uuid.UUID re.Pattern re.Match _io.StringIO _io.BytesIO unittest.NonCallableMock",
        "array": "numpy.ndarray numpy.generic pandas.Series",
        "table": "pandas.DataFrame",
        "unknown": "module",
    }.items()
    for name in names.split()
}
_DERIVABLE = ("error", "sequence", "map", "text", "number")
_COPYABLE_ITERATOR = re.compile(r"(list|tuple|range|str|set|dict)_\w*iterator")
_PATH_TEXT = re.compile(r"(?:/|~|\.\.?/|[A-Za-z]:\\).*|(?=.*[A-Za-z])[\w.-]+(?:[/\\][\w.-]*)+")


def standard_name(cls: type) -> str:
    """Name a class of the language or a well-known library: "int", "decimal.Decimal". Any other gives ""."""
    package = str(cls.__module__).partition(".")[0]
    if package == "builtins":
        return cls.__name__
    return f"{package}.{cls.__name__}" if package in _LIBRARIES else ""


def classify(cls: type) -> tuple[str, str]:
    """Return the kind of a class, and the standard name of the base that decides it."""
    names = [standard_name(base) for base in cls.__mro__]
    if "enum.Enum" in names:  # it stands after the int or str that an enum mixes in
        return "enum", "enum.Enum"
    for name in names:
        if name in _KINDS:
            return _KINDS[name], name
    if names[0].startswith("itertools.") or names[0].endswith("iterator"):
        return "iterator", names[0]
    return "object", ""


def coarse_kind(shape: Shape) -> str:
    """Return the kind that the probe knows."""
    if shape["kind"] in ("number", "boolean"):
        return str(shape["kind"])
    return "text" if shape["kind"] in ("text", "bytes") or shape.get("base") == "str" else "other"


def fields_of(value: object) -> dict[str, Any]:
    """Read an object's attributes and slots, past any property or __getattr__."""
    fields: dict[str, Any] = {}
    with suppress(AttributeError, TypeError):
        fields.update(object.__getattribute__(value, "__dict__"))
    for cls in type(value).__mro__:
        if "__slots__" in vars(cls):
            for name, slot in vars(cls).items():
                if type(slot) is MemberDescriptorType:
                    with suppress(AttributeError):
                        fields[name] = slot.__get__(value)
    return fields


def describe(value: object, function: Function) -> Shape:
    """Return the shape of a function's result."""
    try:
        return _Describer(function).shape(value, 0)
    except Exception:  # the guard must never throw into the project's code
        return {"kind": "unknown", "items": []}


class _Describer:
    def __init__(self, function: Function) -> None:
        self.function = function
        self.budget = _MAX_SHAPES

    def shape(self, value: Any, depth: int) -> Shape:
        cls = type(value)
        kind, base = classify(cls)
        shape: Shape = {"kind": kind, "base": base, "class": f"{cls.__module__}:{cls.__qualname__}", "items": []}
        self.budget -= 1
        if kind == "text" and self.is_path(str.__str__(value), depth):
            shape["kind"] = "path"
        elif kind == "moment":
            shape["aware"] = getattr(value, "tzinfo", None) is not None
        elif kind == "function":
            shape["async"] = inspect.iscoroutinefunction(value)
        elif kind == "array":
            shape.update(dtype=str(value.dtype), dimensions=list(value.shape))
        elif kind == "table":
            shape["columns"] = [[name, str(dtype)] for name, dtype in value.dtypes.items() if _is_key(name)]
            shape["dimensions"] = [len(value)]
        elif depth < MAX_DEPTH and self.budget > 0:
            self.add_parts(shape, value, depth + 1)
        elif kind in ("object", "tuple"):
            return {"kind": "none", "items": []}
        return shape

    def add_parts(self, shape: Shape, value: Any, depth: int) -> None:
        kind, base = shape["kind"], shape["base"]
        if kind == "sequence":
            plain: Any = next(cls for cls in type(value).__mro__ if standard_name(cls) == base)
            self.add_items(shape, plain.__iter__(value), plain.__len__(value), depth)
        elif kind == "tuple":
            self.add_tuple(shape, value, depth)
        elif kind == "map":
            self.add_map(shape, value, depth)
        elif kind == "iterator" and _COPYABLE_ITERATOR.fullmatch(base):
            shape["items"] = self.each(islice(copy.copy(value), MAX_ITEMS), depth)
        if kind == "object" or (kind in _DERIVABLE and not standard_name(type(value))):
            fields = islice(fields_of(value).items(), _MAX_FIELDS)
            shape["fields"] = {name: self.shape(each, depth) for name, each in fields if type(name) is str}

    def add_items(self, shape: Shape, items: Iterable[Any], size: int, depth: int) -> None:
        shape["items"] = self.each(islice(items, MAX_ITEMS), depth)
        shape["size"] = min(size, MAX_ITEMS + 2)

    def add_tuple(self, shape: Shape, value: Any, depth: int) -> None:
        size = tuple.__len__(value)
        is_plain = type(value) is tuple
        if is_plain and (not 0 < size <= _MAX_FIELDS or (depth == 1 and self.function.tuple_varies)):
            shape["kind"] = "sequence"
            self.add_items(shape, value, size, depth)
            return
        shape["items"] = self.each(tuple.__iter__(value), depth)
        shape["keys"] = list(getattr(type(value), "_fields", ()))

    def add_map(self, shape: Shape, value: Any, depth: int) -> None:
        entries = list(islice(dict.items(value) if shape["base"] == "dict" else value.items(), _MAX_FIELDS))
        keys = [key for key, _ in entries]
        types = {id(type(each)) for _, each in entries if type(each) not in (int, float)}
        mixed = len(types) + any(type(each) in (int, float) for _, each in entries) > 1
        if keys and all(type(key) is str for key in keys) and (mixed or self.function.spelled_keys.issuperset(keys)):
            shape["kind"] = "record"
        else:
            shape["key"] = self.shape(keys[0], depth) if keys else None
            entries = [(key, each) for key, each in entries if _is_key(key)][: 2 * MAX_ITEMS] or entries[:1]
        shape["keys"] = [key for key, _ in entries if _is_key(key)]
        shape["items"] = self.each((each for _, each in entries), depth)
        if issubclass(type(value), collections.defaultdict):
            factory = value.default_factory
            shape["factory"] = standard_name(factory) if type(factory) is type else ""

    def each(self, values: Iterable[Any], depth: int) -> list[Shape]:
        return [self.shape(value, depth) for value in values]

    def is_path(self, text: str, depth: int) -> bool:
        if depth <= 1 and self.function.names_a_path:
            return True
        if not 0 < len(text) < 1024 or not text.isprintable():
            return False
        return bool(_PATH_TEXT.fullmatch(text)) or access(text, 0)


def _is_key(key: object) -> bool:
    return type(key) is int or (type(key) is str and len(key) <= 200)
