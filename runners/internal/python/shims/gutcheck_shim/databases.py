"""Django's test databases: made once, under names of gutcheck's own, and copied for each process.

Under Django's runner the real databases are out of reach, since gutted code would do to them whatever it does.
"""

from __future__ import annotations

import hashlib
import json
import mmap
import os
import traceback
import uuid
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any, ContextManager

import django
from django.db import OperationalError, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.base.creation import BaseDatabaseCreation
from django.test import SimpleTestCase, TestCase

from .copies import Copies, copies_of, disconnect
from .guards import Guards

# What the processes of a session tell each other, and the databases to drop, which outlasts a probe that is killed.
_SESSION = Path(os.environ["GUTCHECK_SESSION"])
_LEDGER = Path(os.environ["GUTCHECK_DATABASES"])


def commits(test: Any) -> bool:
    """Whether what a test does to a database may outlast it."""
    if isinstance(test, TestCase):
        return not test._databases_support_transactions()
    return bool(test.databases) if isinstance(test, SimpleTestCase) else True


def _tell(name: str, facts: object) -> None:
    draft = _SESSION / uuid.uuid4().hex
    draft.write_text(json.dumps(facts))
    draft.replace(_SESSION / name)


def _told(name: str) -> Any:
    with suppress(OSError):
        return json.loads((_SESSION / name).read_text())
    return None


class Databases:
    """Takes over how this process makes and opens databases."""

    def __init__(self, guards: Guards | None) -> None:
        self._guards = guards
        self.ready: set[str] = set()  # the aliases that lead to a test database
        self.refused: set[str] = set()  # those whose real database was asked for
        self._names: set[str] = set()
        self._made: dict[str, Copies] = {}
        self._clean: dict[str, str] = {}  # the name of a copy of each as it was made
        # Whether tests have changed them. Forks share that, except for a database in memory.
        self._used, self._committed = mmap.mmap(-1, 1), False

    def take_over(self) -> None:
        """Make the test databases of Django's runner, and refuse the real ones."""
        connect, create = BaseDatabaseWrapper.connect, BaseDatabaseCreation.create_test_db

        def checked_connect(connection: Any) -> None:
            self._refuse_real(connection)
            connect(connection)

        def own_create(creation: Any, *args: Any, **options: Any) -> str:
            if creation.connection.alias not in self._made:
                self._create(creation.connection, lambda kept: create(creation, *args, **{**options, "keepdb": kept}))
            return str(creation.connection.settings_dict["NAME"])

        BaseDatabaseWrapper.connect, BaseDatabaseCreation.create_test_db = checked_connect, own_create

    def spare_migrations(self) -> None:
        """Make those of another runner, which sets them up for each session, unless it is to reuse its own."""
        create = BaseDatabaseCreation.create_test_db

        def own_create(creation: Any, *args: Any, **options: Any) -> str:
            if options.get("keepdb") or creation.connection.vendor not in ("sqlite", "postgresql"):
                return str(create(creation, *args, **options))
            with self._labelled():
                self._create(creation.connection, lambda kept: create(creation, *args, **{**options, "keepdb": kept}))
            return str(creation.connection.settings_dict["NAME"])

        BaseDatabaseCreation.create_test_db = own_create

    def _labelled(self) -> ContextManager[None]:
        return self._guards.labelled("database") if self._guards else nullcontext()

    def _is_safe(self, connection: Any) -> bool:
        """SQLite's file is in the copy, or confined."""
        return connection.vendor == "sqlite" or connection.settings_dict["NAME"] in self._names

    def _refuse_real(self, connection: Any) -> None:
        callers = (frame.f_code.co_name for frame, _ in traceback.walk_stack(None))
        if not self._is_safe(connection) and "_nodb_cursor" not in callers:  # that only makes and drops databases
            self.refused.add(connection.alias)
            raise OperationalError(f"gutcheck keeps tests out of the real database of {connection.alias!r}")

    def usual(self) -> set[str]:
        """Return the aliases that this session's jobs have needed."""
        return set(_told("aliases") or [])

    def make(self, runner: Any, aliases: set[str]) -> None:
        """Have the project's runner set the aliases up."""
        if aliases <= self.ready:
            return
        has_default = not connections["default"].settings_dict["ENGINE"].endswith(".dummy")
        aliases = aliases | self.ready | ({"default"} if has_default else set())
        aliases |= {connections[alias].settings_dict["TEST"]["MIRROR"] or alias for alias in aliases}
        with self._labelled():
            self.restore()
            runner.setup_databases(aliases=aliases, **({"serialized_aliases": set()} if django.VERSION >= (4,) else {}))
        for alias in aliases:
            if not self._is_safe(connections[alias]):
                raise OperationalError(f"TEST_RUNNER leaves {alias!r} on the real database, which no mutant may touch")
        for alias, copies in self._made.items():
            self._clean[alias] = self._name(connections[alias])
            copies.save(self._clean[alias])
        self.ready = aliases
        _tell("aliases", sorted(aliases | self.usual()))

    def _create(self, connection: Any, create: Any) -> None:
        """Start from the session's first database, unless making that reached the mutant."""
        copies, guards = copies_of(connection), self._guards
        note = f"template-{hashlib.sha256(connection.alias.encode()).hexdigest()[:8]}"
        template, mutant = _told(note), guards.mutant() if guards else 0
        copies.choose(self._name(connection))
        if template and guards and mutant not in template["reached"]:
            guards.count_as_reached(template["reached"])
            copies.load(template["name"])
            create(kept=True)
        else:
            create(kept=False)
            if guards and not mutant and copies.are_cheap:
                name = self._name(connection)
                copies.save(name)
                _tell(note, {"name": name, "reached": sorted(guards.reached())})
        self._made[connection.alias] = copies

    def _name(self, connection: Any) -> str:
        """Return a new name. It starts as Django's would, since a server may grant rights by that."""
        own = uuid.uuid4().hex[:8]
        if connection.vendor == "sqlite":
            return str(_SESSION / f"{own}.sqlite3")
        stem, is_own, _ = str(connection.settings_dict["NAME"]).partition("_gutcheck_")
        name = f"{stem if is_own else 'test_' + stem[:32]}_gutcheck_{own}"
        self._names.add(name)
        with _LEDGER.open("a") as ledger:
            ledger.write(json.dumps([connection.alias, name]) + "\n")
        return name

    def lend(self, test: Any) -> None:
        """Get ready for a test."""
        if getattr(test, "databases", True):
            self._used[0], self._committed = 1, self._committed or commits(test)
        for alias in self._made if getattr(test, "serialized_rollback", False) else []:
            if not hasattr(connections[alias], "_test_serialized_contents"):
                connections[alias]._test_serialized_contents = connections[alias].creation.serialize_db_to_string()

    def restore(self) -> None:
        """Undo what earlier tests did, to rows and to counters."""
        for alias, copies in self._made.items():
            if self._committed if copies.in_memory else self._used[0]:
                copies.load(self._clean[alias])
        self._used[0], self._committed = 0, False

    def disconnect(self) -> None:
        """Close what forks cannot share."""
        for connection in connections.all():
            disconnect(connection)

    def sweep(self) -> None:
        """Drop each database of the ledger, and keep there those that could not be dropped."""
        BaseDatabaseWrapper.ensure_connection = lambda each: (
            each.connection or each.connect()
        )  # pytest-django blocks it
        left = []
        for line in _LEDGER.read_text().splitlines() if _LEDGER.exists() else []:
            try:
                alias, name = json.loads(line)
                if "_gutcheck_" in name and alias in connections:
                    copies_of(connections[alias]).drop(name)
            except ValueError:
                continue
            except Exception:
                left.append(line + "\n")
        _LEDGER.write_text("".join(left))
