"""Writes live values as the trees of probe/internal/difference/value, and builds fresh copies from those."""

from __future__ import annotations

import json
import sys
from enum import Enum, Flag
from functools import lru_cache
from types import MemberDescriptorType, MethodDescriptorType, ModuleType, WrapperDescriptorType
from typing import Any, Callable, Dict

Value = Dict[str, Any]

_MAX_NODES = 3000
_MAX_DEPTH = 40
_MAX_TEXT = 20_000
_HEAP_TYPE = 1 << 9
_ITEMS = "<items>"
_SCALARS = {bool: "bool", int: "int", float: "float", str: "text"}
_NOT_FINITE = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}
_COLLECTIONS = {
    "builtins.list": "list",
    "builtins.tuple": "tuple",
    "builtins.set": "set",
    "builtins.frozenset": "set",
    "builtins.dict": "map",
    "collections.deque": "list",
    "collections.OrderedDict": "map",
}
_DAY, _TIME = ("year", "month", "day"), ("hour", "minute", "second", "microsecond")
# The attributes that each class takes by position, and then by name. With none, it is made from its text.
_MADE: dict[str, tuple[tuple[str, ...], dict[str, Any]]] = {
    "datetime.datetime": (_DAY, {**dict.fromkeys(_TIME, 0), "tzinfo": None}),
    "datetime.date": (_DAY, {}),
    "datetime.time": ((), {**dict.fromkeys(_TIME, 0), "tzinfo": None}),
    "datetime.timedelta": ((), {"days": 0, "seconds": 0, "microseconds": 0}),
    "fractions.Fraction": (("numerator", "denominator"), {}),
    "builtins.range": (("start", "stop", "step"), {}),
    "builtins.slice": (("start", "stop", "step"), {}),
    "builtins.complex": (("real", "imag"), {}),
    **{name: ((), {}) for name in ("decimal.Decimal", "uuid.UUID", "pathlib.PurePath", "pathlib._local.PurePath")},
}
_SHARED = {"re.Pattern", "datetime.tzinfo", "logging.Logger", "_thread.lock", "_thread.RLock", "builtins.BaseException"}
_SHARED |= {"unittest.mock.NonCallableMock", "builtins.function", "builtins.builtin_function_or_method"}
_SHARED |= {"builtins.method", "builtins.method_descriptor", "functools.partial", "builtins.NotImplementedType"}


class UncopyableError(Exception):
    """Says what a value is that no tree can hold."""


def _names(cls: type) -> list[str]:
    return [f"{each.__module__}.{each.__qualname__}" for each in cls.__mro__]


@lru_cache(maxsize=None)
def _is_native(cls: type) -> bool:
    """Say whether a class is written in C, and so has state that is out of sight."""
    methods = [each for each in vars(cls).values() if isinstance(each, (MethodDescriptorType, WrapperDescriptorType))]
    return not cls.__flags__ & _HEAP_TYPE or any(each.__objclass__ is cls for each in methods)


def _slots(cls: type) -> list[str]:
    members = [(name, each) for base in cls.__mro__ if "__slots__" in vars(base) for name, each in vars(base).items()]
    return [name for name, each in members if isinstance(each, MemberDescriptorType)]


class Copier:
    """Knows the classes and functions that were seen, so that copies can have them too."""

    def __init__(self) -> None:
        self._known: dict[str, Any] = {"builtins.dict": dict}
        self._seen: dict[int, tuple[Value, object]] = {}
        self._left = 0
        self._is_outcome = False

    def write(self, values: list[Any], *, is_outcome: bool) -> list[Value]:
        """Write an input, which keeps the order of its keys and what its parts share, or an outcome."""
        self._seen, self._left, self._is_outcome = {}, _MAX_NODES, is_outcome
        return [self._node(value, 0) for value in values]

    def _node(self, value: Any, depth: int) -> Value:
        cls = type(value)
        self._left -= 1
        if self._left < 0 or depth > _MAX_DEPTH or (cls in (str, bytes) and len(value) > _MAX_TEXT):
            raise UncopyableError("too large")
        if value is None:
            return {"k": "nil", "v": "None"}
        if cls in _SCALARS:
            text = value if cls is str else repr(value).lower()
            return {"k": _SCALARS[cls], "v": _NOT_FINITE.get(text, text) if cls is float else text}
        if id(value) in self._seen:
            earlier, _ = self._seen[id(value)]
            return {"k": "again", "v": earlier.setdefault("i", str(depth if self._is_outcome else self._left))}
        node: Value = {}
        self._seen[id(value)] = node, value
        node.update(self._object(value, lambda part: self._node(part, depth + 1)))
        if self._is_outcome or node["k"] not in ("list", "set", "map", "record") or isinstance(value, tuple):
            del self._seen[id(value)]
        return node

    def _typed(self, kind: str, cls: type, **more: Any) -> Value:
        self._known[f"{cls.__module__}.{cls.__qualname__}"] = cls
        return {"k": kind, "t": cls.__qualname__, "m": cls.__module__, **more}

    def _object(self, value: Any, part: Callable[[Any], Value]) -> Value:
        cls = type(value)
        names = _names(cls)
        if names[0] in _COLLECTIONS:
            return self._collection(value, cls, part)
        if cls in (bytes, bytearray):
            return self._typed("bytes", cls, v=value.decode("latin-1"))
        if isinstance(value, Enum) and (not isinstance(value, Flag) or value.name in type(value).__members__):
            return self._typed("choice", cls, v=value.name, o=list(type(value).__members__))
        if isinstance(value, BaseException) and self._is_outcome:
            return self._typed("error", cls, v=str(value))
        made = next((name for name in names if name in _MADE), "")
        if made and (names[0] == made or cls.__module__.startswith(("freezegun", "pathlib"))):
            return self._made(value, cls if "pathlib" in made else cls.__mro__[names.index(made)], made, part)
        if isinstance(value, (type, ModuleType, Enum)) or cls is object or not _SHARED.isdisjoint(names):
            return self._shared(value)
        return self._instance(value, cls, part)

    def _collection(self, value: Any, cls: Any, part: Callable[[Any], Value]) -> Value:
        kind = _COLLECTIONS[_names(cls)[0]]
        if cls.__len__(value) > _MAX_NODES or getattr(value, "maxlen", None):
            raise UncopyableError("too large")
        if cls is dict and all(type(key) is str for key in dict.keys(value)):
            keys = sorted(dict.keys(value)) if self._is_outcome else dict.keys(value)
            fields = [_named(part(dict.__getitem__(value, key)), key) for key in keys]
            return self._typed("record", cls, b="literal", c=fields)
        if kind == "map":
            parts = [{"k": "tuple", "c": [part(key), part(each)]} for key, each in cls.items(value)]
        else:
            parts = [part(each) for each in cls.__iter__(value)]
        if kind == "set" or (cls is dict and self._is_outcome):
            parts.sort(key=json.dumps)
        is_sequence = kind == "tuple" and not self._is_outcome and len(parts) > 2
        return self._typed("list" if is_sequence and len({each["k"] for each in parts}) == 1 else kind, cls, c=parts)

    def _made(self, value: Any, cls: type, name: str, part: Callable[[Any], Value]) -> Value:
        positions, defaults = _MADE[name]
        parts = [part(getattr(value, each)) for each in positions] if positions or defaults else [part(str(value))]
        parts += [{**part(getattr(value, each)), "n": each, "d": part(default)} for each, default in defaults.items()]
        return self._typed("made", cls, c=parts)

    def _shared(self, value: Any) -> Value:
        name, module = getattr(value, "__qualname__", None), getattr(value, "__module__", None)
        if value is NotImplemented:
            name, module = "NotImplemented", "builtins"
        elif repr(type(value)) == "<class 'datetime.timezone'>" and value is type(value).utc:
            name, module = "timezone.utc", "datetime"
        elif not isinstance(name, str) or not isinstance(module, str) or type(value).__name__ == "method":
            name, module = type(value).__name__, ""
        key = f"{module}:{name}"
        # Stand-ins for nothing are told apart only by what they are, and they last.
        while (not self._is_outcome or type(value) is object) and self._known.setdefault(key, value) is not value:
            key += "'"
        return {"k": "shared", "v": key, "t": name, "m": module if module in sys.modules and "<" not in name else ""}

    def _instance(self, value: Any, cls: Any, part: Callable[[Any], Value]) -> Value:
        if isinstance(value, tuple) and hasattr(cls, "_fields"):
            return self._typed("record", cls, b="keywords", c=[_named(part(v), n) for n, v in zip(cls._fields, value)])
        native = next(filter(_is_native, cls.__mro__))
        if native not in (object, dict, list) or hasattr(cls, "__del__"):
            if self._is_outcome:
                return {"k": "shared", "t": cls.__qualname__}
            raise UncopyableError(f"a {cls.__qualname__}")
        slots = _slots(cls)
        fields = dict(object.__getattribute__(value, "__dict__")) if cls.__dictoffset__ else {}
        for name in slots:
            try:
                fields[name] = object.__getattribute__(value, name)
            except AttributeError:
                continue
        if not fields and native is object and not self._is_outcome and value in self._module_values(cls):
            return self._shared(value)
        names = sorted(fields) if self._is_outcome else fields
        parts = [_named(part(fields[name]), name, hidden=name.startswith("_")) for name in names]
        if native is not object:
            parts.insert(0, _named(self._collection(value, native, part), _ITEMS, hidden=bool(fields)))
        declared = getattr(cls, "__dataclass_fields__", {})
        is_plain = declared and set(declared) == set(fields) and all(each.init for each in declared.values())
        built = "keywords" if is_plain and not hasattr(cls, "__post_init__") else "slots" if slots else ""
        return self._typed("record", cls, b=built, c=parts)

    @staticmethod
    def _module_values(cls: type) -> list[object]:
        """List the instances that the class's module holds: one with no state is a marker, known by its identity."""
        return [each for each in vars(sys.modules.get(cls.__module__, sys)).values() if type(each) is cls]

    def build(self, node: Value, built: dict[str, Any]) -> Any:
        """Make a value that shares nothing with any other, functions and classes aside."""
        kind, text = node["k"], node.get("v", "")
        if kind in _READERS:
            return _READERS[kind](text)
        if kind in ("shared", "again"):
            return self._known[text] if kind == "shared" else built[text]
        cls = self._known[f"{node['m']}.{node['t']}"] if "t" in node else tuple
        if kind in ("bytes", "choice"):
            return cls(text.encode("latin-1")) if kind == "bytes" else cls[text]
        parts = node.get("c", [])
        if kind == "made" or issubclass(cls, (tuple, frozenset)):
            values = [(each.get("n"), self.build(each, built)) for each in parts]
            if kind in ("made", "record"):
                return cls(*(each for name, each in values if not name), **{n: each for n, each in values if n})
            return cls(each for _, each in values)
        made = built[node.get("i", "")] = cls.__new__(cls) if kind == "record" else cls()
        self._fill(made, cls, node, built)
        return made

    def _fill(self, made: Any, cls: Any, node: Value, built: dict[str, Any]) -> None:
        for part in node.get("c", []):
            name = part.get("n", "")
            if name == _ITEMS:
                self._fill(made, self._known[f"{part['m']}.{part['t']}"], part, built)
            elif node["k"] == "map":
                cls.__setitem__(made, *self.build(part, built))
            elif node["k"] != "record":
                (cls.add if node["k"] == "set" else cls.append)(made, self.build(part, built))
            elif node.get("b") == "literal":
                dict.__setitem__(made, name, self.build(part, built))
            elif node.get("b") == "slots" or not cls.__dictoffset__:
                object.__setattr__(made, name, self.build(part, built))
            else:
                object.__getattribute__(made, "__dict__")[name] = self.build(part, built)


_READERS: dict[str, Callable[[str], Any]] = {
    "nil": lambda _: None,
    "bool": lambda text: text == "true",
    "int": int,
    "float": float,
    "text": str,
}


def _named(node: Value, name: str, *, hidden: bool = False) -> Value:
    node["n"] = name
    if hidden:
        node["h"] = True
    return node
