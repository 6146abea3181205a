"""Starts the project's own test command, and serves jobs where its runner would begin to run tests."""

from __future__ import annotations

import contextlib
import io
import json
import os
import runpy
import sys
import tempfile
import unittest
from types import ModuleType
from typing import Any, Callable, NoReturn

import django.test.utils
from django.db.models.base import ModelBase
from django.test import Client, SimpleTestCase
from django.test.runner import DiscoverRunner

from gutcheck_shim.channel import Job
from gutcheck_shim.databases import Databases, commits
from gutcheck_shim.outcome import Outcome
from gutcheck_shim.server import Server, leave
from gutcheck_shim.workers import Step

from .loading import Collection, describe
from .workers import Cases

# The options that a probe cannot honour.
_OVERRIDES = {
    **dict.fromkeys(["interactive", "keepdb", "failfast", "pdb", "buffer", "shuffle", "debug_sql"], False),
    **dict.fromkeys(["parallel", "verbosity"], 0),
}


class _DjangoCases(Cases):
    """Gives each batch the databases as they were made."""

    def __init__(self, job: Job, server: Server, runner: Any, databases: Databases) -> None:
        super().__init__(job, server, runner.run_suite)
        self._databases = databases
        self._batch: object = None

    def _spoils_process(self, test: Any) -> bool:
        return commits(test)

    def _take(self, step: Step, following: Step | None) -> Outcome:
        if step.batch != self._batch:
            self._batch = step.batch
            self._databases.restore()
        self._databases.lend(step.test)
        return super()._take(step, following)


class _Hold:
    """Makes the test databases when a job first needs them, in the server, so that later jobs find them made."""

    def __init__(self, runner: Any, server: Server, databases: Databases) -> None:
        self._runner, self._server, self._databases = runner, server, databases
        self._checked = False
        self._failure = ""
        # Where a fork names the databases that it lacks.
        self._wishes = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 - it lasts as long as the process

    def serve(self) -> NoReturn:
        """Do jobs."""
        server, databases = self._server, self._databases
        if databases.usual():
            self._prepare(databases.usual())
        databases.disconnect()
        job = server.serve(prepare=self._grant_wishes)
        if job["sweep"]:
            databases.sweep()
            leave(0)
        collection, needs = self._collect(job)
        wanted = {alias for aliases in needs.values() for alias in aliases} | self._likely_needs(collection)
        if not self._failure and not (self._checked and wanted <= databases.ready):
            if server.forked:
                self._wishes.write(json.dumps(sorted(wanted)).encode())
                os._exit(0)
            self._prepare(wanted)
            collection, needs = self._collect(job) if collection.broken else (collection, needs)
        for file, aliases in needs.items():
            if self._failure and not (self._checked and aliases <= databases.ready):
                collection.broken[file] = self._failure
        databases.disconnect()
        _DjangoCases(job, server, self._runner, databases).run(collection.report(job, server.channel))
        leave(0)

    def _collect(self, job: Job) -> tuple[Collection, dict[str, set[str]]]:
        collection = Collection(job["files"], self._load)
        suites = {file: unittest.TestSuite(cases) for file, cases in collection.cases.items()}
        return collection, {file: set(self._runner.get_databases(suite)) for file, suite in suites.items()}

    def _load(self, module: ModuleType) -> Any:
        return self._runner.build_suite([module.__name__])

    def _likely_needs(self, collection: Collection) -> set[str]:
        """Return the databases that tests use without saying so, which the whole suite would have had."""
        cases = (case for cases in collection.cases.values() for case in cases)
        modules = {sys.modules.get(type(case).__module__) for case in cases if not isinstance(case, SimpleTestCase)}
        values = (value for module in modules for value in getattr(module, "__dict__", {}).values())
        likely = any(issubclass(type(value), ModelBase) or value is Client for value in values)
        return self._databases.refused | ({"default"} if likely else set())

    def _grant_wishes(self) -> bool:
        self._wishes.seek(0)
        wishes, self._failure = self._wishes.read(), ""  # a later job tries again
        self._wishes.seek(0)
        self._wishes.truncate()
        if wishes:
            self._prepare(set(json.loads(wishes)))
        return bool(wishes)

    def _prepare(self, aliases: set[str]) -> None:
        self._failure = _failure_of(lambda: self._databases.make(self._runner, aliases), "the test database")
        if not self._checked:
            given = [sorted(self._databases.ready)] if django.VERSION >= (3, 1) else []
            failure = _failure_of(lambda: self._runner.run_checks(*given), "Django's checks")
            self._checked, self._failure = not failure, self._failure or failure
        self._databases.disconnect()


def _failure_of(work: Callable[[], object], name: str) -> str:
    printed = io.StringIO()
    try:
        with contextlib.redirect_stderr(printed):
            work()
    except SystemExit:  # Django has said why
        return f"{name} failed: {printed.getvalue()}"
    except Exception as error:
        return f"{name} failed: {describe(error)}"
    return ""


def _take_over(hold: Callable[[Any], None]) -> None:
    """Have Django's runner call hold, after whatever a subclass does first."""
    usual = {name: getattr(DiscoverRunner, name) for name in ("run_tests", "build_suite")}
    get_runner = django.test.utils.get_runner

    def held(name: str) -> Callable[..., Any]:
        def method(runner: Any, *args: Any, **options: Any) -> Any:
            for each, function in usual.items():
                setattr(DiscoverRunner, each, function)
            vars(runner).update(_OVERRIDES)
            hold(runner)
            return usual[name](runner, *args, **options)

        return method

    def checked_runner(*args: Any) -> Any:
        found = get_runner(*args)
        if not issubclass(found, DiscoverRunner):
            sys.exit(f"TEST_RUNNER is {found.__name__}, no DiscoverRunner: pass --runner pytest or --test-command")
        return found

    for name in usual:
        setattr(DiscoverRunner, name, held(name))
    django.test.utils.get_runner = checked_runner


def _start(command: list[str]) -> None:
    """Run a script, or with "django" the module, as python would."""
    sys.argv = command
    if command[0] == "django":
        runpy.run_module("django", run_name="__main__", alter_sys=True)
    else:
        sys.path[0] = os.path.dirname(os.path.abspath(command[0]))
        runpy.run_path(command[0], run_name="__main__")


def main(arguments: list[str]) -> NoReturn:
    """Serve jobs or, for a coverage tool, run the whole suite."""
    server = None if os.environ.pop("GUTCHECK_WHOLE", "") else Server()
    databases = Databases(server.guards if server else None)
    databases.take_over()

    def hold(runner: Any) -> None:
        if server is not None:
            if not hasattr(django.test.utils._TestState, "saved_data"):
                runner.setup_test_environment()
            _Hold(runner, server, databases).serve()

    _take_over(hold)
    try:
        _start(arguments)
    except Exception as error:
        sys.exit(describe(error))
    finally:
        if server is None:
            databases.sweep()
    sys.exit(f"{arguments[0]} ended without starting Django's test runner" if server else 0)
