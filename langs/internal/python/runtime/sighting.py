"""What one guard sees during one test, reported whenever it is news."""

from __future__ import annotations

from typing import Any

from .function import Function
from .protocol import Reporter
from .shapes import MAX_ITEMS, Shape, coarse_kind, describe
from .show import show

_MAX_SHAPES = 8
_MAX_SHOWN = 4


class Call:
    """A call in progress."""

    def __init__(self, arguments: str, types: str) -> None:
        self.arguments = arguments
        self.types = types
        self.generator: Shape | None = None


class Sighting:
    """Builds the sample: the shapes of the results, and which arguments led to which."""

    def __init__(self, guard: int, function: Function, reporter: Reporter) -> None:
        self._guard = guard
        self._function = function
        self._reporter = reporter
        self._shapes: list[Shape] = []
        self._by_call: dict[str, int] = {}
        self._calls = 0
        self._endings: set[str] = set()
        self._shown: set[str] = set()
        self._closure_seen = False
        reporter.write(guard, {})

    def returned(self, call: Call | None, value: object) -> Shape | None:
        """Record a result, and return its shape if that is new."""
        if value is None or value is NotImplemented:
            self._report("absent", call, show(value))
            return None
        known = len(self._shapes)
        shape = describe(value, self._function)
        self._add(call, shape)
        is_new = len(self._shapes) > known
        self._report("present", call, show(value), changed=is_new or len(self._shapes) > 1)
        return shape if is_new else None

    def threw(self, call: Call | None) -> None:
        """Record an exception."""
        if call is not None or "threw" not in self._endings:
            self._report("threw", call, "")

    def generator(self, call: Call) -> Shape:
        """Record that a generator has yielded or ended, and return the shape that gathers its elements."""
        if call.generator is None:
            call.generator = self._add(call, {"kind": "iterator", "items": []})
            self._report("present", call, "", changed=True)
        return call.generator

    def element(self, shape: Shape, value: object) -> None:
        """Record an element of an iterator."""
        if len(shape["items"]) < MAX_ITEMS and any(shape is known for known in self._shapes):
            shape["items"].append(describe(value, self._function))
            self._report("present", None, "", changed=True)

    def closure_result(self, value: object) -> None:
        """Record what a returned function returns."""
        if self._closure_seen or value is None:
            return
        self._closure_seen = True
        for shape in self._shapes:
            if shape["kind"] == "function":
                shape["items"] = [describe(value, self._function)]
        self._report("present", None, "", changed=True)

    def count(self, calls: int) -> None:
        """Record that there were very many calls, so that as many are not taken for an endless loop."""
        self._calls = calls
        self._reporter.write(self._guard, {"present": bool(self._shapes), "sample": self._sample()})

    def _add(self, call: Call | None, shape: Shape) -> Shape:
        if shape not in self._shapes and len(self._shapes) < _MAX_SHAPES:
            self._shapes.append(shape)
        alike = [index for index, known in enumerate(self._shapes) if known == shape]
        alike += [index for index, known in enumerate(self._shapes) if known.get("class") == shape.get("class")]
        if call is not None and alike:
            self._by_call.setdefault(call.arguments, alike[0])
            self._by_call.setdefault(call.types, alike[0])
        return self._shapes[alike[0]] if alike else shape

    def _sample(self) -> dict[str, Any]:
        return {"shapes": self._shapes, "byCall": self._by_call if len(self._shapes) > 1 else {}, "calls": self._calls}

    def _report(self, ending: str, call: Call | None, result: str, *, changed: bool = False) -> None:
        hit: dict[str, Any] = {}
        if call is not None and len(self._shown) < _MAX_SHOWN and call.arguments not in self._shown:
            self._shown.add(call.arguments)
            hit["calls"] = [{"args": call.arguments, "result": result}]
        if changed:
            hit["sample"], hit["kind"] = self._sample(), coarse_kind(self._shapes[0])
        if hit or ending not in self._endings:
            self._endings.add(ending)
            self._reporter.write(self._guard, {ending: True, **hit})
