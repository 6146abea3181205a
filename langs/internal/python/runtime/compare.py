"""The guards' part in probe/internal/difference: hand over a test's call, then call each version on what comes."""

from __future__ import annotations

import builtins
import json
import os
import signal
import threading
import time
from contextlib import contextmanager, nullcontext, suppress
from dis import opmap
from itertools import islice
from types import AsyncGeneratorType, CoroutineType, FrameType
from typing import Any, ContextManager, Iterator

from .callee import Callee
from .copies import Copier, UncopyableError, Value
from .function import Function
from .protocol import RUN

_HANG = 0.25
_PATIENCE = 10
_MAX_CALLS = 2000
_MAX_ELEMENTS = 100
_ENDLESS = "a call did not end"
# Which version runs next, after today's and the rival's. No counter or toggle keeps in step with it.
_REPEATS = (True, False, False, True, True, True, False, True, False, False)
_CRASHES = (TypeError, AttributeError, LookupError, ArithmeticError, NameError, ImportError)


def _real_clock() -> float:
    """Tell the time in a way that no library for tests has a mind to freeze."""
    return os.times().elapsed if not hasattr(time, "clock_gettime") else time.clock_gettime(time.CLOCK_MONOTONIC)


class _StoppedError(BaseException):
    """Ends a call that takes too long, past any `except Exception`."""


class _StandIn:
    """Takes the place of a guard, switch or mark while versions are compared."""

    on = False
    unreported = True

    def __init__(self, number: int, old_switches: tuple[int, ...], talk: _Talk) -> None:
        self._id = number
        self._old_switches = old_switches
        self._talk = talk

    def is_on(self) -> bool:
        self._talk.reached.add(self._id)
        return self._talk.version == self._id

    def runs_old(self) -> bool:
        self._talk.reached.add(self._id)
        return self._talk.version in self._old_switches

    def enter(self, *_: Any) -> ContextManager[None]:
        self._talk.reached.add(self._id)
        return nullcontext()

    def result(self, *values: Any) -> Any:
        return values[-1]

    new_result = leave = yielded = delegated = closure_result = left = right = result


class _Line:
    """The files of talk.go, for one process of one run."""

    def __init__(self, orders: dict[str, Any]) -> None:
        self.orders = orders
        self.process = os.getpid()
        self.calls = dict.fromkeys(orders["functions"], 0)
        self.told: set[str] = set()
        self.copier = Copier()
        self._from = int.from_bytes(os.urandom(6), "big")
        self._asks = os.open(f"{orders['folder']}/asks", os.O_WRONLY | os.O_APPEND)
        self._answers = os.open(f"{orders['folder']}/answers-{self._from}", os.O_RDONLY | os.O_CREAT, 0o600)

    def is_news(self, message: object) -> bool:
        text = json.dumps(message)
        is_news = text not in self.told
        self.told.add(text)
        return is_news

    def tell(self, message: dict[str, Any]) -> None:
        os.write(self._asks, (json.dumps({"from": self._from, **message}) + "\n").encode())

    def ask(self, message: dict[str, Any]) -> Any:
        self.tell(message)
        line, deadline, pause = b"", _real_clock() + _PATIENCE, threading.Event()
        while not line.endswith(b"\n"):
            chunk = os.read(self._answers, 1 << 20)
            if not chunk and (pause.wait(0.0001) or _real_clock() > deadline):
                raise TimeoutError
            line += chunk
        return json.loads(line)


_lines: list[_Line] = []
_busy = threading.Lock()


def visit(guard: int, function: Function, frame: FrameType, arguments: tuple[Any, ...]) -> None:
    """Hand over a call, if the run asks for those of this guard."""
    orders = RUN.mutant.default_sample
    if guard not in orders["functions"] or not _busy.acquire(blocking=False):
        return
    try:
        if not _lines or _lines[0].orders != orders or _lines[0].process != os.getpid():
            _lines[:] = [_Line(orders)]
        line = _lines[0]
        line.calls[guard] += 1
        if line.calls[guard] <= _MAX_CALLS:
            _Talk(line, guard, Callee(function, frame, arguments)).hold(arguments)
    except Exception:  # the test has replaced what the talk needs, and must go on all the same
        orders["functions"].remove(guard)
    finally:
        _busy.release()


class _Talk:
    def __init__(self, line: _Line, guard: int, callee: Callee) -> None:
        self.version = 0
        self.reached: set[int] = set()
        self._line = line
        self._copier = line.copier
        self._guard = guard
        self._callee = callee
        self._has_timer = hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()

    def hold(self, arguments: tuple[Any, ...]) -> None:
        line = self._line
        try:
            call = self._callee.describe(self._copier, arguments)
        except UncopyableError as what:
            message = {"function": self._guard, "obstacle": f"an argument cannot be copied: it is {what}"}
            if line.is_news(message):
                line.tell(message)
            return
        if not line.is_news(call):
            return
        answer = line.ask({"function": self._guard, "test": RUN.reporter.test, "call": call})
        while answer["inputs"]:
            started, used, trials = _real_clock(), time.process_time(), []
            with self._in_charge():
                for each in answer["inputs"]:
                    trials.append(self._attempt(each.get("c", []), answer["rivals"]))
                    if (_real_clock() - started) * 1000 > answer["ms"]:
                        break
            times = {"ms": (_real_clock() - started) * 1000, "cpu": (time.process_time() - used) * 1000}
            answer = line.ask({"function": self._guard, "trials": trials, **times})
        if answer["done"]:
            line.calls[self._guard] = _MAX_CALLS

    @contextmanager
    def _in_charge(self) -> Iterator[None]:
        """Take over the guards, the timer and the question for the working folder."""

        def stop(*_: object) -> None:
            raise _StoppedError

        def refuse_folder() -> str:
            raise _StoppedError("a call depends on the folder that it runs in")  # which is the copy's

        getcwd, os.getcwd = os.getcwd, refuse_folder
        guards = {f"__gutcheck_{number}__": (number, guard) for number, guard in RUN.by_id.items()}
        for name, (number, guard) in guards.items():
            setattr(builtins, name, _StandIn(number, getattr(guard, "old_switches", ()), self))
        if self._has_timer:
            timer, handler = signal.setitimer(signal.ITIMER_REAL, 0), signal.signal(signal.SIGALRM, stop)
        try:
            yield
        finally:
            os.getcwd = getcwd
            for name, (_, guard) in guards.items():
                setattr(builtins, name, guard)
            if self._has_timer:
                signal.signal(signal.SIGALRM, handler)
                signal.setitimer(signal.ITIMER_REAL, *timer)

    def _limit(self, seconds: float) -> None:
        if self._has_timer:
            signal.setitimer(signal.ITIMER_REAL, seconds, seconds)

    def _attempt(self, parts: list[Value], rivals: list[list[int]]) -> dict[str, Any]:
        try:
            try:
                return self._trial(parts, rivals)
            finally:
                self._limit(0)
        except _StoppedError as why:
            return {"trouble": str(why) or _ENDLESS}
        except UncopyableError:
            return {"trouble": "a call gave too much to compare"}
        except Exception:  # no value of its type is like that
            return {}

    def _trial(self, parts: list[Value], rivals: list[list[int]]) -> dict[str, Any]:
        before = [self._written(value) for value in self._build(parts)]
        today, reached = self._outcome(parts, before, 0), self.reached
        others = {}
        for version, needed, every in rivals:
            other = self._outcome(parts, before, version) if needed in reached else today
            if needed in reached and self._guard not in self.reached:
                return {"trouble": "a call was answered from a cache"}
            if other != today:
                turns = [(version, other) if is_rival else (0, today) for is_rival in _REPEATS]
                turns += [(every, other)] if every else []
                others[version] = other if all(self._outcome(parts, before, v) == same for v, same in turns) else None
        return {"today": today, "reached": list(reached), "others": others}

    def _build(self, parts: list[Value]) -> list[Any]:
        built: dict[str, Any] = {}
        return [self._copier.build(part, built) for part in parts]

    def _written(self, value: object) -> Value:
        return self._copier.write([value], is_outcome=True)[0]

    def _outcome(self, parts: list[Value], before: list[Value], version: int) -> dict[str, Any]:
        values = self._build(parts)
        self.version, self.reached = version, set()
        self._limit(_HANG)
        end: dict[str, Any] = {}
        try:
            key, value = "result", _finished(self._callee(values), end)
        except (Exception, SystemExit) as error:
            key, value = "error", error
            end["crash"] = isinstance(error, _CRASHES) and not _was_raised(error)
        end[key] = self._written(value)
        end["after"] = [None if now == was else now for now, was in zip(map(self._written, values), before)]
        return end


def _finished(result: Any, end: dict[str, Any]) -> Any:
    """Run a coroutine or an iterator to its end."""
    if isinstance(result, CoroutineType):
        end["awaited"] = True
        try:
            while result.send(None) is None:
                pass
        except StopIteration as stop:
            return stop.value
        with suppress(RuntimeError):
            result.close()
        raise _StoppedError("a call waits for its event loop")
    if isinstance(result, AsyncGeneratorType):
        raise _StoppedError("a call waits for its event loop")
    if hasattr(type(result), "__next__") and type(result).__module__ in ("builtins", "itertools"):
        end["drained"] = True
        result = list(islice(result, _MAX_ELEMENTS + 1))
        if len(result) > _MAX_ELEMENTS:
            raise _StoppedError("a call gave too much to compare")
    return result


def _was_raised(error: BaseException) -> bool:
    """Tell an error of a raise statement from one of the language's own."""
    trace = error.__traceback__
    while trace is not None and trace.tb_next is not None:
        trace = trace.tb_next
    return trace is not None and trace.tb_frame.f_code.co_code[trace.tb_lasti] == opmap["RAISE_VARARGS"]
