"""Copies a test database, in the way of its kind."""

from __future__ import annotations

import sqlite3
from contextlib import closing
from typing import Any

from django.core.management import call_command
from django.db import NotSupportedError, connections


def disconnect(connection: Any) -> None:
    """Close a connection and its pool. Django leaves open one to a database in memory."""
    connection.close()
    if connection.alias in getattr(connection, "_connection_pools", {}):
        connection.close_pool()


class Copies:
    """For a server that cannot copy a database, where each process makes its own."""

    are_cheap = False
    in_memory = False

    def __init__(self, connection: Any) -> None:
        self._connection = connection
        self._name = ""
        self._rows: str | None = None

    def choose(self, name: str) -> None:
        """Name the test database."""
        self._name = self._connection.settings_dict["TEST"]["NAME"] = name

    def save(self, name: str) -> None:
        """Keep a copy of the test database."""
        self._rows = self._connection.creation.serialize_db_to_string()

    def load(self, name: str) -> None:
        """Make the test database equal to a copy."""
        alias = self._connection.alias
        call_command("flush", database=alias, interactive=False, verbosity=0, inhibit_post_migrate=True)
        self._connection.creation.deserialize_db_from_string(self._rows)

    def drop(self, name: str) -> None:
        """Drop a database, if it is there."""
        self._execute("DROP DATABASE IF EXISTS {}", name)

    def _execute(self, statement: str, *names: str, values: list[str] | None = None) -> None:
        for each in connections.all():
            disconnect(each)
        with self._connection._nodb_cursor() as cursor:
            cursor.execute(statement.format(*map(self._connection.ops.quote_name, names)), values)


class _PostgreSQL(Copies):
    are_cheap = True

    def save(self, name: str) -> None:
        self._execute("CREATE DATABASE {} TEMPLATE {}", name, self._name)

    def load(self, name: str) -> None:
        self.drop(self._name)
        self._execute("CREATE DATABASE {} TEMPLATE {}", self._name, name)

    def drop(self, name: str) -> None:
        # The server may still be at work for a process that was killed.
        users = "FROM pg_stat_activity WHERE datname = %s AND usename = current_user"
        self._execute(f"SELECT pg_terminate_backend(pid) {users}", values=[name])
        super().drop(name)


class _SQLite(Copies):
    are_cheap = True

    def __init__(self, connection: Any) -> None:
        super().__init__(connection)
        self._name = connection.creation._get_test_db_name()
        self.in_memory = connection.creation.is_in_memory_db(self._name)
        self._open: sqlite3.Connection | None = None  # a database in memory lasts while it is open

    def choose(self, name: str) -> None:
        if not self.in_memory:
            super().choose(name)

    def save(self, name: str) -> None:
        with closing(sqlite3.connect(self._name, uri=True)) as source, closing(sqlite3.connect(name)) as target:
            source.backup(target)

    def load(self, name: str) -> None:
        self._connection.close()
        target = sqlite3.connect(self._name, uri=True)
        with closing(sqlite3.connect(name)) as source:
            source.backup(target)
        if self.in_memory and self._open is None:
            self._open = target
        else:
            target.close()


def copies_of(connection: Any) -> Copies:
    """Choose by the kind of database."""
    if connection.vendor == "oracle":
        raise NotSupportedError("Oracle's test database cannot be given a name of gutcheck's own: use --test-command")
    return {"postgresql": _PostgreSQL, "sqlite": _SQLite}.get(connection.vendor, Copies)(connection)
