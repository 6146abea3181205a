"""Builds the high or the low value of a shape."""

from __future__ import annotations

import builtins
import collections
import importlib
from contextlib import suppress
from types import MappingProxyType, SimpleNamespace
from typing import Any, AsyncIterator, Callable

from . import library
from .hints import UNKNOWN, completed, declared_fields
from .shapes import MAX_DEPTH, Shape

TEXT = "gutcheck-wrong"


class StandIn:
    """Takes the place of a value whose type cannot be built. It is not None, which would look like an absent result."""


class Builder:
    """Builds values in one direction, and notes whether any part was not of the right type."""

    def __init__(self, *, high: bool, magnitude: int) -> None:
        self.high = high
        self.number = magnitude if high else -magnitude
        self.text = TEXT if high else ""
        self.stood_in = False
        self._depth = 0
        self._classes: dict[str, Any] = {}
        self._declared: dict[type, dict[str, Shape]] = {}

    def build(self, shape: Shape) -> Any:
        """Return a new value."""
        self._depth += 1
        try:
            return getattr(self, "_" + shape["kind"].replace(" ", "_"))(shape)
        except Exception:  # classes refuse to be built in too many ways to list
            self.stood_in = True
            return SimpleNamespace(**self._fields(shape)) if shape.get("fields") else StandIn()
        finally:
            self._depth -= 1

    def inner(self, shape: Shape) -> Any:
        """Return what a function or a promise of this shape gives."""
        return self.build(shape["items"][0] if shape["items"] else UNKNOWN)

    def elements(self, shape: Shape) -> list[Any]:
        """Return no element, or more than were seen: the length is wrong, and each index that worked still does."""
        if not self.high:
            return []
        items = shape["items"] or [UNKNOWN]
        count = len(shape["items"]) + 1
        count += count == shape.get("size")
        return [self.build(items[min(index, len(items) - 1)]) for index in range(count)]

    def class_of(self, shape: Shape) -> Any:
        """Find the class that a shape names."""
        name = shape["class"]
        if not isinstance(name, str):
            return name
        if name not in self._classes:
            self._classes[name] = _find_class(*name.split(":", 1))
        return self._classes[name]

    def _instance(self, shape: Shape, content: Any) -> Any:
        """Make a builtin value, or one of a derived class, without running that class's constructor."""
        base, cls = library.base_class(shape["base"]), self.class_of(shape)
        if cls is base:
            return base(content)
        value = base.__new__(cls, content)
        if base in (list, set, bytearray, collections.deque):
            base.__init__(value, content)
        return self._with_fields(value, shape)

    def _fields(self, shape: Shape) -> dict[str, Any]:
        return {name: self.build(field) for name, field in shape.get("fields", {}).items()}

    def _with_fields(self, value: Any, shape: Shape) -> Any:
        for name, field in self._fields(shape).items():
            try:
                object.__setattr__(value, name, field)
            except (AttributeError, TypeError):  # a property of the same name
                vars(value)[name] = field
        return value

    def _unknown(self, _: Shape) -> Any:
        self.stood_in = True
        return self.text

    def _none(self, _: Shape) -> None:
        return None

    def _boolean(self, _: Shape) -> bool:
        return self.high

    def _number(self, shape: Shape) -> Any:
        if shape["base"] == "datetime.timedelta":
            return self.class_of(shape)(seconds=self.number)
        return self._instance(shape, self.number)

    def _text(self, shape: Shape) -> Any:
        return self._instance(shape, self.text)

    def _bytes(self, shape: Shape) -> Any:
        return self._instance(shape, self.text.encode())

    def _path(self, shape: Shape) -> Any:
        name = TEXT + ("-high" if self.high else "-low")
        return self._instance(shape, name) if shape["base"] == "str" else self.class_of(shape)(name)

    def _moment(self, shape: Shape) -> Any:
        return library.moment(shape, self.class_of(shape), high=self.high)

    def _special(self, shape: Shape) -> Any:
        self.stood_in |= shape["base"] == "type"
        return library.special(shape["base"], self.text)

    def _array(self, shape: Shape) -> Any:
        return library.array(shape, self.number, self.text)

    _table = _array

    def _enum(self, shape: Shape) -> Any:
        return list(self.class_of(shape))[0 if self.high else -1]

    def _sequence(self, shape: Shape) -> Any:
        elements = self.elements(shape)
        if shape["base"] == "dict_items":
            return dict(elements).items()
        if shape["base"] == "dict_keys":
            return dict.fromkeys(elements).keys()
        if shape["base"] == "dict_values":
            return dict(enumerate(elements)).values()
        return self._instance(shape, elements)

    def _tuple(self, shape: Shape) -> Any:
        items = [self.build(item) for item in shape["items"]]
        cls = self.class_of(shape)
        if cls is None:  # the gutted body would have defined it
            return collections.namedtuple("Wrong", shape["keys"])(*items)
        return cls(items) if hasattr(cls, "n_fields") else tuple.__new__(cls, items)

    def _record(self, shape: Shape) -> Any:
        return self._mapping(shape, {key: self.build(item) for key, item in zip(shape["keys"], shape["items"])})

    def _map(self, shape: Shape) -> Any:
        entries = {}
        if self.high:
            entries = {key: self.build(item) for key, item in zip(shape.get("keys", ()), shape["items"])}
            entries[self.build(shape.get("key") or UNKNOWN)] = self.inner(shape)
        return self._mapping(shape, entries)

    def _mapping(self, shape: Shape, entries: dict[Any, Any]) -> Any:
        if shape["base"] == "mappingproxy":
            return MappingProxyType(entries)
        cls = self.class_of(shape)
        value = dict.__new__(cls)
        if issubclass(cls, collections.defaultdict):
            value.default_factory = getattr(builtins, shape.get("factory", ""), lambda: self.inner(shape))
        store: Any = collections.OrderedDict if issubclass(cls, collections.OrderedDict) else dict
        for key, item in entries.items():
            store.__setitem__(value, key, item)
        return self._with_fields(value, shape)

    def _object(self, shape: Shape) -> Any:
        cls = self.class_of(shape)
        fields = shape.get("fields", {})
        if self._depth < MAX_DEPTH and isinstance(shape["class"], str):  # it was seen, perhaps with None in a field
            if cls not in self._declared:
                self._declared[cls] = declared_fields(cls, MAX_DEPTH - 3)
            fields = {name: completed(seen, self._declared[cls].get(name, UNKNOWN)) for name, seen in fields.items()}
        value = cls.__new__(cls) if issubclass(cls, SimpleNamespace) else object.__new__(cls)
        return self._with_fields(value, {"fields": fields})

    def _error(self, shape: Shape) -> Any:
        cls = self.class_of(shape)
        base = next(each for each in cls.__mro__ if each.__module__ == "builtins")
        error = base.__new__(cls)
        error.args = (self.text,)
        return self._with_fields(error, shape)

    def _iterator(self, shape: Shape) -> Any:
        return (element for element in self.elements(shape))

    def _async_iterator(self, shape: Shape) -> AsyncIterator[Any]:
        async def stream(elements: list[Any]) -> AsyncIterator[Any]:
            for element in elements:
                yield element

        return stream(self.elements(shape))

    def _coroutine(self, shape: Shape) -> Any:
        async def resolved(value: Any) -> Any:
            return value

        return resolved(self.inner(shape))

    def _future(self, shape: Shape) -> Any:
        future = importlib.import_module("asyncio" if "asyncio" in shape["base"] else "concurrent.futures").Future()
        future.set_result(self.inner(shape))
        return future

    def _function(self, shape: Shape) -> Callable[..., Any]:
        self.stood_in |= not shape["items"]

        def gutcheck_wrong(*_: object, **__: object) -> Any:
            return self.inner(shape)

        async def gutcheck_wrong_async(*_: object, **__: object) -> Any:
            return self.inner(shape)

        return gutcheck_wrong_async if shape.get("async") else gutcheck_wrong


def _find_class(module: str, qualified: str) -> Any:
    with suppress(ImportError, AttributeError):
        found: Any = importlib.import_module(module)
        for name in qualified.split("."):
            found = getattr(found, name)
        if isinstance(found, type):
            return found
    # A class that a function defined has no name to import it by.
    classes: list[type] = [object]
    visited = set()
    for cls in classes:
        if id(cls) not in visited:
            visited.add(id(cls))
            classes += reversed(type.__subclasses__(cls))
    return next((cls for cls in classes if cls.__qualname__ == qualified and cls.__module__ == module), None)
