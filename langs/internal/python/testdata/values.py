"""Functions to gut. Each docstring has an expression that uses the function, then its value under High and Low."""
from __future__ import annotations

import asyncio
import collections
import contextlib
import dataclasses
import datetime
import decimal
import enum
import os
import re
import threading
import typing
from pathlib import PurePosixPath


class Size(enum.IntEnum):
    SMALL = 1
    MEDIUM = 2
    LARGE = 3


class Point(typing.NamedTuple):
    x: int
    label: str


class Row(typing.TypedDict):
    id: int


@dataclasses.dataclass(frozen=True)
class Order:
    paid: bool
    points: list[Point]
    note: str | None = None


class Base:
    def __init__(self, name):
        self.name = name


class Slotted:
    __slots__ = ("__secret", "weight")

    def __repr__(self):
        raise SystemExit("a guard must not run the project's code")


class Child(Base):
    def __init__(self, name):
        """vars(Child("a")) | {'name': 'a'}"""
        super().__init__(name)
        self.age = 1

    def __len__(self):
        """len(Child("a")) | 98765 | 0"""
        return 1


def double(x):
    """double(2), double("a"), double(0.5) | (987654321, 'gutcheck-wrong', 987654321.0) | (-987654321, '', -987654321.0)"""
    return x * 2


def parse(text):
    """parse("1"), parse("a") | (987654321, 'gutcheck-wrong') | (-987654321, '')"""
    return int(text) if text.isdigit() else text


def order():
    """order().paid, order().points[:1], order().note | (True, [Point(x=987654321, label='gutcheck-wrong')], 'gutcheck-wrong') | (False, [], '')"""
    return Order(True, [Point(1, "a")])


def slotted():
    """slotted().weight, slotted()._Slotted__secret | (987654321.0, b'gutcheck-wrong') | (-987654321.0, b'')"""
    made = Slotted()
    made.weight, made._Slotted__secret = 1.5, b"x"
    return made


def size():
    """size() | <Size.SMALL: 1> | <Size.LARGE: 3>"""
    return Size.MEDIUM


def record():
    """record() | {'count': 987654321} | {'count': -987654321}"""
    return {"count": 1}


def counts(words):
    """sorted(counts(["ab"]).items()), counts(["ab"])["other"] | ([('ab', 987654321), ('gutcheck-wrong', 987654321)], 0) | ([], 0)"""
    return collections.Counter(words)


def pair():
    """pair() | (987654321, True) | (-987654321, False)"""
    return 1, False


def several(count):
    """several(1) | (987654321, 987654321) | ()"""
    return tuple(range(count))


def library():
    """[str(each) for each in library()] | ['987654321', '2987-06-05', 'gutcheck-wrong-high'] | ['-987654321', '1902-03-04', 'gutcheck-wrong-low']"""
    return decimal.Decimal(1), datetime.date(2020, 1, 1), PurePosixPath("a")


def joined(name):
    """joined("a") | 'gutcheck-wrong-high' | 'gutcheck-wrong-low'"""
    return os.path.join("exports", name)


def cache_dir():
    """cache_dir() | 'gutcheck-wrong-high' | 'gutcheck-wrong-low'"""
    return "cache"


def matched(text):
    """matched("a").group(1) | 'gutcheck-wrong' | ''"""
    return re.match("(a)", text)


def never_found() -> typing.Optional[Row]:
    """never_found() | {'id': 987654321} | {'id': -987654321}"""
    return None


def seen_empty() -> list[tuple[int, Size]]:
    """seen_empty() | [(987654321, <Size.SMALL: 1>), (987654321, <Size.SMALL: 1>)] | []"""
    return [each for each in ()]


def lock():
    """type(lock()).__name__ | 'StandIn' stand-in | 'StandIn' stand-in"""
    return threading.Lock()


def unknown(found):
    """unknown(None) | 'gutcheck-wrong' stand-in | '' stand-in"""
    return found


def delegating():
    """list(delegating()) | [987654321, 987654321] | []"""
    yield from [1]


def lazy():
    """list(lazy()) | [987654321.0, 987654321.0] | []"""
    return (each / 2 for each in [1])


async def ticks():
    """asyncio.run(gather(ticks())) | [True, True] | []"""
    yield False


async def gather(stream):
    return [each async for each in stream]


async def later():
    """asyncio.run(later()) | 987654321 | -987654321"""
    return 1


@contextlib.contextmanager
def opened():
    """contextlib.ExitStack().enter_context(opened()) | 987654321 | -987654321"""
    yield 1


def adder(amount):
    """adder(1)(2) | 987654321 | -987654321"""
    return lambda x: x + amount


def validate(age):
    """validate(30) | None | ValueError('gutcheck-wrong')"""
    if age < 18:
        raise ValueError("too young")
