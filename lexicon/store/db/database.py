"""Opening a store, and the transactions in which it is read and written."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection, Engine, NullPool, column, create_engine, inspect, select, table
from sqlalchemy.exc import ArgumentError, OperationalError

from cuebook.corpus.errors import InputError
from cuebook.lexicon.store.db import tables
from cuebook.lexicon.store.db.errors import (
    NO_STORE,
    NoStoreError,
    ReadOnlyError,
    StoreError,
    explaining,
)
from cuebook.lexicon.store.db.locations import Location, parse_location
from cuebook.lexicon.store.db.tables import VERSION_TABLE
from cuebook.lexicon.store.db.transactions import Transaction, current_author

_WRITE_LOCK = int.from_bytes(b"cuebook")
_CONNECT_SECONDS = 10
_TURN_MILLISECONDS = 100
_SQLITE_HEADER = b"SQLite format 3\0"
_OF_EXTENSIONS = """
SELECT relname FROM pg_class JOIN pg_depend ON objid = pg_class.oid
WHERE classid = 'pg_class'::regclass AND deptype = 'e' AND pg_table_is_visible(pg_class.oid)
"""


class Store:
    """The database that holds corpora, lexicons, snapshots and models.

    `location` is the path of a SQLite file, which is created on the first write, or a PostgreSQL
    URL. No connection is held between transactions, so there is nothing to close.

    Writers take turns, on both databases, and wait up to `wait` seconds for theirs. Do not open
    one transaction inside another. `shown` is what messages call a store with a temporary name.

    A SQLite store from an older Cuebook is backed up and upgraded when it is first used, and
    `notify` is then called with a message that says so. A PostgreSQL store is shared, so it waits
    for `cuebook db upgrade`.
    """

    def __init__(
        self,
        location: str | Path,
        wait: float = 60,
        shown: str | None = None,
        *,
        notify: Callable[[str], None] | None = None,
    ) -> None:
        self.location = parse_location(location)
        if shown:
            self.location = replace(self.location, shown=shown)
        self._wait = wait
        self._notify = notify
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
        with self._up_to_date(write=False) as (connection, empty):
            if empty:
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
        with self._up_to_date(write=True) as (connection, empty):
            if empty:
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
        revision = None
        if VERSION_TABLE in names:
            revision = connection.scalar(select(table(VERSION_TABLE, column("version_num"))))
        elif _extension_objects(connection).issuperset([*names, *inspector.get_view_names()]):
            return None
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

    @contextmanager
    def _up_to_date(self, write: bool) -> Iterator[tuple[Connection, bool]]:
        """A transaction on this version's schema, and whether the database is still empty."""
        with self.connect(write) as connection:
            revision = self.revision(connection)
            if revision in (None, tables.REVISION):
                yield connection, revision is None
                return
        # It builds on this class, and is seldom needed.
        from cuebook.lexicon.store.maintenance import backup_store, upgrade_store

        path = self.location.path
        older = f"the store {self.location.shown} has schema {revision}, from an older Cuebook"
        if path is None:
            raise StoreError(f"{older}; run `cuebook db upgrade` to bring it up to date")
        if os.access(path, os.W_OK) and os.access(path.parent, os.W_OK):
            if (backup := upgrade_store(self).backup) and self._notify:
                self._notify(f"upgraded {self.location.shown}; as it was, it is in {backup}")
            with self.connect(write) as connection:
                yield connection, False
        elif write:
            raise ReadOnlyError(f"{older}, and is read-only; `cuebook db backup FILE` copies it")
        else:
            with TemporaryDirectory() as folder:
                copy = Store(backup_store(self, Path(folder, path.name)), shown=self.location.shown)
                with copy.reading() as db:
                    yield db.connection, False


def _extension_objects(connection: Connection) -> set[str]:
    """Tables and views that PostgreSQL extensions own. Hosts put some in every new database."""
    if connection.dialect.name != "postgresql":
        return set()
    return set(connection.exec_driver_sql(_OF_EXTENSIONS).scalars())


def _engine(location: Location, wait: float) -> Engine:
    arguments: dict[str, object]
    if location.path:
        # With no isolation level the driver begins nothing itself, so BEGIN covers DDL too.
        arguments = {"timeout": wait, "isolation_level": None}
    else:
        defaults = {"connect_timeout": _CONNECT_SECONDS, "application_name": "cuebook"}
        arguments = {name: v for name, v in defaults.items() if name not in location.url.query}
        arguments["client_encoding"] = "utf8"
        # A pooler such as PgBouncer hands the connection on, with any statements prepared on it.
        arguments["prepare_threshold"] = None
    try:
        return create_engine(location.url, poolclass=NullPool, connect_args=arguments)
    except ArgumentError as error:
        raise InputError(f"the store's URL {location.shown} cannot be used: {error}") from None
    except ImportError:
        raise StoreError(
            f"the store {location.shown} needs the PostgreSQL driver; "
            "install it with: pip install 'cuebook[postgres]'"
        ) from None
