"""Opening a store, and the transactions in which it is read and written."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, Engine, NullPool, column, create_engine, inspect, select, table
from sqlalchemy.exc import DBAPIError

from cuebook.lexicon.store.failures import NO_STORE, NoStoreError, StoreError, explain
from cuebook.lexicon.store.locations import Location, parse_location
from cuebook.lexicon.store.tables import REVISION, VERSION_TABLE
from cuebook.lexicon.store.transactions import Transaction, current_author

_WRITE_LOCK = int.from_bytes(b"cuebook")
_CONNECT_SECONDS = 10
_SQLITE_HEADER = b"SQLite format 3\0"


class Store:
    """A SQLite file or PostgreSQL database. It holds no connection between transactions.

    Writers take turns, on both databases, and wait up to `wait` seconds for theirs. Do not open
    one transaction inside another.
    """

    def __init__(self, location: str | Path, wait: float = 60) -> None:
        self.location = parse_location(location)
        self._wait = wait
        self._engine = _engine(self.location, wait)

    def exists(self) -> bool:
        try:
            with self.reading():
                return True
        except NoStoreError:
            return False

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        """One consistent view. Raises `NoStoreError` if nothing has been written yet."""
        self._require_file()
        with self.connect(write=False) as connection:
            if not self._is_current(connection):
                raise self._missing()
            yield Transaction(connection)

    @contextmanager
    def writing(
        self, command: str, author: str | None = None, create: bool = True, dry_run: bool = False
    ) -> Iterator[Transaction]:
        """All or nothing, logged as one changeset under `command`.

        Where there is no store yet, one is made, or without `create` `NoStoreError` is raised.
        A `dry_run` is rolled back at its end.
        """
        if not create:
            self._require_file()
        with self.connect(write=True) as connection:
            if not self._is_current(connection):
                if not create:
                    raise self._missing()
                # Alembic takes longer to import than most commands take to run.
                from cuebook.lexicon.store.upgrades import upgrade

                upgrade(connection)
            yield Transaction(connection, command, author or current_author())
            if dry_run:
                connection.rollback()

    @contextmanager
    def connect(self, write: bool) -> Iterator[Connection]:
        """A transaction that does not look at the schema, with the driver's errors explained."""
        if self.location.path:
            self._check_path(self.location.path)
        connected = False
        try:
            with self._engine.connect() as connection:
                connected = True
                for statement in self._opening_statements(write):
                    connection.exec_driver_sql(statement)
                yield connection
                connection.commit()
        except DBAPIError as error:
            raise explain(error.orig or error, self.location, connected) from None
        except self._engine.dialect.loaded_dbapi.Error as error:
            raise explain(error, self.location, connected) from None

    def _missing(self) -> NoStoreError:
        return NoStoreError(
            f"there is no store at {self.location.shown} yet; "
            "start one with `cuebook corpus add` or `cuebook phrase add`, or name another with --db"
        )

    def _require_file(self) -> None:
        if self.location.path and not self.location.path.exists():
            raise self._missing()

    def _opening_statements(self, write: bool) -> list[str]:
        if self.location.path:
            if not write:
                return ["PRAGMA query_only = ON", "BEGIN"]
            # A large cache keeps a big write off the file, and readers unblocked, until it commits.
            return ["PRAGMA foreign_keys = ON", "PRAGMA cache_size = -262144", "BEGIN IMMEDIATE"]
        if not write:
            return ["SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY"]
        return [
            # Whatever the server's default, a writer must see the work of those it waited for.
            "SET TRANSACTION ISOLATION LEVEL READ COMMITTED",
            f"SET LOCAL lock_timeout = {max(1, round(self._wait * 1000))}",
            f"SELECT pg_advisory_xact_lock({_WRITE_LOCK})",
        ]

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
        inspector = inspect(connection)
        names = inspector.get_table_names()
        if not names and not inspector.get_view_names():
            return False
        revision = None
        if VERSION_TABLE in names:
            revision = connection.scalar(select(table(VERSION_TABLE, column("version_num"))))
        if revision is None:
            raise StoreError(f"{self.location.shown} {NO_STORE}")
        if revision != REVISION:
            raise StoreError(
                f"the store {self.location.shown} has schema {revision}, from a newer Cuebook; "
                f"this one knows {REVISION}. It was left untouched: upgrade Cuebook to open it"
            )
        return True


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
