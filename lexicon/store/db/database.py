"""Opening a store, and the transactions in which it is read and written."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from sqlalchemy import Connection, Engine, NullPool, column, create_engine, inspect, select, table
from sqlalchemy.exc import OperationalError

from cuebook.lexicon.store.db import tables
from cuebook.lexicon.store.db.errors import NO_STORE, NoStoreError, StoreError, explaining
from cuebook.lexicon.store.db.locations import Location, parse_location
from cuebook.lexicon.store.db.tables import VERSION_TABLE
from cuebook.lexicon.store.db.transactions import Transaction, current_author

_WRITE_LOCK = int.from_bytes(b"cuebook")
_CONNECT_SECONDS = 10
_TURN_MILLISECONDS = 100
_SQLITE_HEADER = b"SQLite format 3\0"


class Store:
    """The database that holds corpora, lexicons, snapshots and models.

    `location` is the path of a SQLite file, which is created on the first write, or a PostgreSQL
    URL. No connection is held between transactions, so there is nothing to close.

    Writers take turns, on both databases, and wait up to `wait` seconds for theirs. Do not open
    one transaction inside another. `shown` is what messages call a store with a temporary name.
    """

    def __init__(self, location: str | Path, wait: float = 60, shown: str | None = None) -> None:
        self.location = parse_location(location)
        if shown:
            self.location = replace(self.location, shown=shown)
        self._wait = wait
        self._engine = _engine(self.location, wait)

    def exists(self) -> bool:
        """Whether anything has been written to the store yet."""
        try:
            with self.reading():
                return True
        except NoStoreError:
            return False

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        """Open a transaction for reading, in a `with` block. The store must exist."""
        self.require_file()
        with self.connect(write=False) as connection:
            if not self._is_current(connection):
                raise self.missing()
            yield Transaction(connection)

    @contextmanager
    def writing(
        self, command: str, author: str | None = None, create: bool = True, dry_run: bool = False
    ) -> Iterator[Transaction]:
        """Open a transaction for writing, which is logged as one change under `command`.

        Where there is no store yet, one is made, or without `create` `NoStoreError` is raised.
        A `dry_run` is rolled back at its end.
        """
        if not create:
            self.require_file()
        with self.connect(write=True) as connection:
            if not self._is_current(connection):
                if not create:
                    raise self.missing()
                # Alembic takes longer to import than most commands take to run.
                from cuebook.lexicon.store.db.upgrades import upgrade

                upgrade(connection)
            yield Transaction(connection, command, author or current_author())
            if dry_run:
                connection.rollback()

    @contextmanager
    def connect(self, write: bool, foreign_keys: bool = True) -> Iterator[Connection]:
        """A transaction that does not look at the schema, with the driver's errors explained."""
        if self.location.path:
            self._check_path(self.location.path)
        with explaining(self.location, self._engine.dialect, connected=False):
            connection = self._engine.connect()
        with explaining(self.location, self._engine.dialect), connection:
            if self.location.path:
                self._begin_sqlite(connection, write, foreign_keys)
            else:
                self._begin_postgresql(connection, write)
            yield connection
            connection.commit()

    def revision(self, connection: Connection) -> str | None:
        """The store's schema, or None in an empty database. A newer or foreign one is refused."""
        inspector = inspect(connection)
        names = inspector.get_table_names()
        if not names and not inspector.get_view_names():
            return None
        revision = None
        if VERSION_TABLE in names:
            revision = connection.scalar(select(table(VERSION_TABLE, column("version_num"))))
        if revision is None:
            raise StoreError(f"{self.location.shown} {NO_STORE}")
        if str(revision) > tables.REVISION:
            raise StoreError(
                f"the store {self.location.shown} has schema {revision}, from a newer Cuebook; "
                f"this one knows {tables.REVISION}. It was left untouched: "
                "upgrade Cuebook to open it"
            )
        return str(revision)

    def missing(self) -> NoStoreError:
        """The error that says that there is no store yet."""
        return NoStoreError(
            f"there is no store at {self.location.shown} yet; "
            "start one with `cuebook corpus add` or `cuebook phrase add`, or name another with --db"
        )

    def require_file(self) -> None:
        """Raise `NoStoreError` if this is a SQLite store whose file does not exist."""
        if self.location.path and not self.location.path.exists():
            raise self.missing()

    def _begin_sqlite(self, connection: Connection, write: bool, foreign_keys: bool) -> None:
        run = connection.exec_driver_sql
        if not write:
            run("PRAGMA query_only = ON")
            run("BEGIN")
            return
        run(f"PRAGMA foreign_keys = {int(foreign_keys)}")
        # A large cache keeps a big write off the file, and readers unblocked, until it commits.
        run("PRAGMA cache_size = -262144")
        # SQLite is deaf to Ctrl-C while it waits, so it waits in short turns.
        run(f"PRAGMA busy_timeout = {_TURN_MILLISECONDS}")
        deadline = time.monotonic() + self._wait
        while True:
            try:
                run("BEGIN IMMEDIATE")
                break
            except OperationalError as error:
                busy = getattr(error.orig, "sqlite_errorname", "") == "SQLITE_BUSY"
                if not busy or time.monotonic() > deadline:
                    raise
        run(f"PRAGMA busy_timeout = {round(self._wait * 1000)}")

    def _begin_postgresql(self, connection: Connection, write: bool) -> None:
        run = connection.exec_driver_sql
        if not write:
            run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            return
        # Whatever the server's default, a writer must see the work of those it waited for.
        run("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
        run(f"SET LOCAL lock_timeout = {max(1, round(self._wait * 1000))}")
        run(f"SELECT pg_advisory_xact_lock({_WRITE_LOCK})")

    def _check_path(self, path: Path) -> None:
        shown = self.location.shown
        if not path.parent.is_dir():
            raise StoreError(f"the folder of the store {shown} does not exist; create it first")
        if path.exists() and not path.is_file():
            raise StoreError(f"{shown} is not a file; give --db a name such as {shown}/cuebook.db")
        # SQLite takes a one-byte file for an empty database, and would overwrite it.
        if path.exists() and 0 < path.stat().st_size < len(_SQLITE_HEADER):
            raise StoreError(f"{shown} {NO_STORE}")

    def _is_current(self, connection: Connection) -> bool:
        """True for a store of this version, False for an empty database. All else is refused."""
        revision = self.revision(connection)
        if revision not in (None, tables.REVISION):
            raise StoreError(
                f"the store {self.location.shown} has schema {revision}, from an older Cuebook; "
                "run `cuebook db upgrade` to bring it up to date"
            )
        return revision is not None


def _engine(location: Location, wait: float) -> Engine:
    arguments: dict[str, object]
    if location.path:
        # With no isolation level the driver begins nothing itself, so BEGIN covers DDL too.
        arguments = {"timeout": wait, "isolation_level": None}
    else:
        defaults = {"connect_timeout": _CONNECT_SECONDS, "application_name": "cuebook"}
        arguments = {name: v for name, v in defaults.items() if name not in location.url.query}
        arguments["client_encoding"] = "utf8"
    try:
        return create_engine(location.url, poolclass=NullPool, connect_args=arguments)
    except ImportError:
        raise StoreError(
            f"the store {location.shown} needs the PostgreSQL driver; "
            "install it with: pip install 'cuebook[postgres]'"
        ) from None
