"""Wrong values of library classes. A library is imported only once one of its values is needed."""

from __future__ import annotations

import io
import re
from importlib import import_module
from typing import Any, Callable

from .shapes import Shape

_SPECIAL: dict[str, Callable[[str], Any]] = {
    "range": lambda text: range(987654321, 987654321 + len(text)),
    "type": lambda text: type("GutcheckWrong", (), {}),
    "uuid.UUID": lambda text: import_module("uuid").UUID(("f" if text else "0") * 32),
    "re.Pattern": re.compile,
    "re.Match": lambda text: re.match("(.*)", text),
    "_io.StringIO": io.StringIO,
    "_io.BytesIO": lambda text: io.BytesIO(text.encode()),
    "unittest.NonCallableMock": lambda text: import_module("unittest.mock").MagicMock(name=text),
}


def base_class(name: str) -> Any:
    """Return the class with a standard name."""
    module, _, attribute = name.rpartition(".")
    return getattr(import_module(module or "builtins"), attribute)


def special(base: str, text: str) -> Any:
    """Return a value that is made from the wrong text."""
    return _SPECIAL[base](text)


def moment(shape: Shape, cls: Any, *, high: bool) -> Any:
    """Return a date or time that is far off, with room left to add to it."""
    day = (2987, 6, 5) if high else (1902, 3, 4)
    clock = (23, 59, 58) if high else (0, 0, 1)
    if shape["base"] == "datetime.date":
        return cls(*day)
    zone = import_module("datetime").timezone.utc if shape.get("aware") else None
    return cls(*(clock if shape["base"] == "datetime.time" else day + clock), tzinfo=zone)


def array(shape: Shape, number: int, text: str) -> Any:
    """Return a NumPy or pandas value with the dimensions and types that were seen."""
    numpy = import_module("numpy")

    def filled(dtype: str) -> Any:
        if dtype == "bool":
            element: object = number > 0
        elif re.fullmatch(r"u?int\d+", dtype):
            element = max(numpy.iinfo(dtype).min, min(number, numpy.iinfo(dtype).max))
        elif re.fullmatch(r"float(32|64)|complex\d+|(datetime|timedelta)64\[\w+\]", dtype):
            element = number
        else:
            element, dtype = text, "object"
        return numpy.full(shape["dimensions"], element, dtype)

    if shape["base"] == "pandas.DataFrame":
        return import_module("pandas").DataFrame({name: filled(dtype) for name, dtype in shape["columns"]})
    values = filled(shape["dtype"])
    if shape["base"] == "pandas.Series":
        return import_module("pandas").Series(values)
    return values[()] if shape["base"] == "numpy.generic" else values
