"""Turns type annotations into shapes.

Annotations are read from the syntax tree and never evaluated: they may use newer syntax than the interpreter has,
or names that are imported only for type checkers.
"""

from __future__ import annotations

import ast
import collections.abc
import importlib
import sys
import typing
from typing import Any, Callable, Sequence

from .shapes import MAX_DEPTH, Shape, classify

UNKNOWN: Shape = {"kind": "unknown", "items": []}

_UNION = object()
_TRANSPARENT = {"Optional", "Union", "UnionType", "Annotated", "Final", "ClassVar", "Required", "NotRequired", "Mapped"}
_USUAL_HOMES = ("builtins", "typing", "pathlib", "decimal", "datetime", "fractions", "uuid")
_CONCRETE: dict[str, type] = {
    **dict.fromkeys(("Sequence", "MutableSequence", "Collection", "Iterable", "Reversible"), list),
    **dict.fromkeys(("Set", "MutableSet"), set),
    **dict.fromkeys(("Mapping", "MutableMapping"), dict),
}
_LAZY = {
    **dict.fromkeys(("Iterator", "Generator"), "iterator"),
    **dict.fromkeys(("AsyncIterator", "AsyncIterable", "AsyncGenerator"), "async iterator"),
    **dict.fromkeys(("Awaitable", "Coroutine"), "coroutine"),
    "Callable": "function",
}


def declared(annotation: object, namespace: dict[str, Any], depth: int = 0) -> Shape:
    """Return the shape that an annotation declares: a syntax tree, a text or an object."""
    if annotation is None or depth > MAX_DEPTH:
        return UNKNOWN
    try:
        origin, arguments = _split(annotation, namespace)
        return _shape(origin, arguments, lambda part: declared(part, namespace, depth + 1), depth)
    except Exception:  # an annotation can be any expression
        return UNKNOWN


def declared_fields(cls: type, depth: int) -> dict[str, Shape]:
    """Return the shapes of the fields that a class and its bases annotate."""
    fields: dict[str, Shape] = {}
    for base in reversed(cls.__mro__):
        module = sys.modules.get(base.__module__)
        for name, annotation in getattr(base, "__annotations__", {}).items():
            if "ClassVar" not in str(annotation) and not name.startswith("__"):
                fields[name] = declared(annotation, vars(module) if module else {}, depth + 1)
    return fields


def _lookup(node: ast.AST, namespace: dict[str, Any]) -> Any:
    if isinstance(node, ast.Attribute):
        return getattr(_lookup(node.value, namespace), node.attr, None) or getattr(typing, node.attr, None)
    if not isinstance(node, ast.Name):
        return None
    if node.id in namespace:
        return namespace[node.id]
    homes = (importlib.import_module(home) for home in _USUAL_HOMES)
    return next((getattr(home, node.id) for home in homes if hasattr(home, node.id)), None)


def _split(annotation: Any, namespace: dict[str, Any]) -> tuple[Any, Sequence[Any]]:
    """Part an annotation into a class or special form, and its arguments."""
    annotation = getattr(annotation, "__forward_arg__", annotation)
    if isinstance(annotation, ast.Constant):
        annotation = annotation.value
    if isinstance(annotation, str):
        annotation = ast.parse(annotation.strip(), mode="eval").body
    if isinstance(annotation, ast.BinOp):
        return _UNION, (annotation.left, annotation.right)
    if isinstance(annotation, ast.Subscript):
        index: Any = annotation.slice
        index = index.value if type(index).__name__ == "Index" else index  # Python 3.8
        return _split(annotation.value, namespace)[0], index.elts if isinstance(index, ast.Tuple) else (index,)
    if isinstance(annotation, ast.AST):
        annotation = _lookup(annotation, namespace)
    for alias in ("__supertype__", "__value__"):  # NewType, and the type statement
        if hasattr(annotation, alias):
            return _split(getattr(annotation, alias), namespace)
    return typing.get_origin(annotation) or annotation, typing.get_args(annotation)


def _shape(origin: Any, arguments: Sequence[Any], part: Callable[[Any], Shape], depth: int) -> Shape:
    name = getattr(origin, "_name", None) or getattr(origin, "__name__", "")
    plain = [argument.value if isinstance(argument, ast.Constant) else argument for argument in arguments]
    if origin is _UNION or name in _TRANSPARENT:
        return next((shape for shape in map(part, arguments) if shape["kind"] not in ("none", "unknown")), UNKNOWN)
    if name in ("TypeGuard", "TypeIs"):
        return part(bool)
    if name == "Literal":
        return part(type(plain[0]))
    if not isinstance(origin, type) or origin is object or name == "Any" or getattr(origin, "_is_protocol", False):
        return UNKNOWN
    if origin.__module__ == collections.abc.Sized.__module__:
        if name in _LAZY:
            inner = arguments[-1:] if name in ("Coroutine", "Callable") else arguments[:1]
            return {"kind": _LAZY[name], "items": [part(each) for each in inner]}
        if name not in _CONCRETE:
            return UNKNOWN
        origin = _CONCRETE[name]
    shape = _class_shape(origin, [part(each) for each in plain if each is not ...], depth)
    if shape["kind"] == "tuple" and origin is tuple and (... in plain or not plain):
        shape["kind"] = "sequence"
    return shape


def _class_shape(cls: type, items: list[Shape], depth: int) -> Shape:
    kind, base = classify(cls)
    shape: Shape = {"kind": kind, "base": base, "class": cls, "items": items}
    fields = declared_fields(cls, depth) if kind in ("object", "tuple", "map") else {}
    if kind == "object":
        shape["fields"] = fields
        return shape if fields else UNKNOWN
    if kind == "map" and hasattr(cls, "__total__"):  # a TypedDict
        return {"kind": "record", "base": base, "class": dict, "keys": [*fields], "items": [*fields.values()]}
    if kind == "map":
        shape.update(key=items[0] if items else None, items=items[1:])
    elif kind == "tuple" and hasattr(cls, "_fields"):
        shape["items"] = [fields.get(name, UNKNOWN) for name in cls._fields]
    return UNKNOWN if kind in ("array", "table") else shape


def completed(seen: Shape, other: Shape) -> Shape:
    """Fill what a shape leaves open, such as the elements of an empty list, from another."""
    if seen["kind"] in ("unknown", "none"):
        return seen if other["kind"] == "unknown" else other
    streams = ("sequence", "iterator", "async iterator")
    if seen["kind"] != other["kind"] and not (seen["kind"] in streams and other["kind"] in streams):
        return seen
    more = other["items"]
    if not more:
        return seen
    if seen["kind"] == "record":
        by_key = dict(zip(other["keys"], more))
        more = [by_key.get(key, UNKNOWN) for key in seen["keys"]]
    items = [completed(item, more[min(index, len(more) - 1)]) for index, item in enumerate(seen["items"])]
    return {**seen, "items": items or more, "key": seen.get("key") or other.get("key")}
