"""A store's whole content: as text to keep in the repository, or as rows to compare."""

import sqlite3
from contextlib import closing

from sqlalchemy import select

from cuebook.lexicon.store.db import tables
from cuebook.lexicon.store.db.database import Store


def dump_sqlite(store_path, text_path):
    """Write a SQLite store as SQL, with its schema and triggers, whatever its version."""
    with closing(sqlite3.connect(f"{store_path.absolute().as_uri()}?mode=ro", uri=True)) as store:
        text_path.write_bytes("".join(f"{line}\n" for line in store.iterdump()).encode())


def load_sqlite(text_path, store_path):
    """Make a new SQLite store from what `dump_sqlite` wrote, without any of Cuebook's code."""
    assert not store_path.exists()
    with closing(sqlite3.connect(store_path)) as store:
        store.executescript(text_path.read_bytes().decode())
    return store_path


def contents(location, times=True):
    """Every row by table, alike on both databases; None where there is no store yet."""
    store = Store(location)
    if store.location.path and not store.location.path.exists():
        return None
    with store.connect(write=False) as connection:
        revision = store.revision(connection)
        if revision is None:
            return None
        found = {"revision": revision}
        for name, table in tables.metadata.tables.items():
            columns = [column for column in table.c if times or column.name != "time"]
            rows = connection.execute(select(*columns).order_by(*table.primary_key))
            found[name] = [tuple(row) for row in rows]
        return found
