"""The store's errors, and what the drivers' errors mean to a user."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Dialect
from sqlalchemy.exc import DBAPIError

from cuebook.corpus.errors import CuebookError, NotFoundError, RefusedError
from cuebook.lexicon.store.db.locations import Location


class StoreError(CuebookError):
    """A store that cannot be opened, read or written."""


class ReadOnlyError(StoreError):
    """A store that this user may not change."""


class NoStoreError(NotFoundError):
    """Nothing has been written to this place yet."""


class StaleError(RefusedError):
    """An edit based on a value that has changed since it was read."""


_UNCHANGED = "nothing was changed"
_LOCKED = f"is locked by another command; {_UNCHANGED}. Try again when that has finished"
_READ_ONLY = f"is read-only; {_UNCHANGED}. Get permission to write, or name another with --db"
_DENIED = f"denies this user access; {_UNCHANGED}. Ask its owner to grant it"
_FULL = f"has run out of disk space; {_UNCHANGED}. Free some space and try again"
_DAMAGED = "is damaged; restore it from a backup"
_LOST = (
    "lost its connection. A command is saved whole or not at all: "
    "check that the server is running, then see whether this one needs repeating"
)
NO_STORE = "is not a Cuebook store, and was left untouched; name another with --db"

# By the start of SQLite's error name, or of PostgreSQL's SQLSTATE.
_MEANINGS = {
    "SQLITE_BUSY": _LOCKED,
    "SQLITE_LOCKED": _LOCKED,
    "SQLITE_READONLY": _READ_ONLY,
    "SQLITE_PERM": _READ_ONLY,
    "SQLITE_FULL": _FULL,
    "SQLITE_IOERR": (
        f"could not be read or written; {_UNCHANGED}. Check the disk and its free space"
    ),
    "SQLITE_CANTOPEN": "cannot be opened; check that you may write to the file and its folder",
    "SQLITE_NOTADB": NO_STORE,
    "SQLITE_CORRUPT": _DAMAGED,
    "55P03": _LOCKED,
    "40P01": _LOCKED,
    "25006": _READ_ONLY,
    "42501": _DENIED,
    "53100": _FULL,
    "57P": _LOST,
    "08": _LOST,
    "XX00": _DAMAGED,
}


@contextmanager
def explaining(location: Location, dialect: Dialect, connected: bool = True) -> Iterator[None]:
    """Turn the driver's errors into `StoreError`."""
    try:
        yield
    except DBAPIError as error:
        raise _explain(error.orig or error, location, connected) from None
    except dialect.loaded_dbapi.Error as error:
        raise _explain(error, location, connected) from None


def _explain(error: BaseException, location: Location, connected: bool) -> StoreError:
    """What a driver's error means for the store, and what to do."""
    code = getattr(error, "sqlite_errorname", None) or getattr(error, "sqlstate", None) or ""
    meaning = next((text for start, text in _MEANINGS.items() if code.startswith(start)), None)
    if meaning is None:
        if location.path is None and not connected:
            meaning = "cannot be reached; check the URL, the server, and that the database exists"
        elif location.path is None and not code and type(error).__name__ == "OperationalError":
            meaning = _LOST
        else:
            meaning = f"refused the command; {_UNCHANGED}"
    cause = location.without_password(str(error).strip().partition("\n")[0])
    kind = ReadOnlyError if meaning in (_READ_ONLY, _DENIED) else StoreError
    return kind(f"the store {location.shown} {meaning} ({cause})")
