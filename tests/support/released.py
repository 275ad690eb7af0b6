"""The store of a release, by default 0.1.0, on either database."""

import sqlite3
from contextlib import closing
from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData

from cuebook.lexicon.store.db.upgrades import SCRIPTS
from cuebook.lexicon.store.maintenance import upgrade_store
from support.dumps import load_sqlite

RELEASE = Path(__file__).parent.parent / "releases" / "0.1.0"


def load_postgresql(store, source):
    """Make the released schema, and fill it with the rows of the released SQLite store."""
    with store.connect(write=True) as connection, closing(sqlite3.connect(source)) as old:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(SCRIPTS))
        command.upgrade(config, _revision(old))
        schema = MetaData()
        schema.reflect(connection)
        # Triggers refuse these rows once the row that seals them is there.
        sealed = ("seen_documents", "snapshot_phrases", "snapshot_entries", "snapshot_rejections")
        tables = [table.name for table in schema.sorted_tables]
        for name in sorted(tables, key=lambda name: name not in sealed):
            found = old.execute(f"SELECT * FROM {name}")
            names = [column[0] for column in found.description]
            rows = [dict(zip(names, row, strict=True)) for row in found]
            if rows and name != "cuebook_version":
                connection.execute(schema.tables[name].insert(), rows)
        connection.exec_driver_sql("GRANT SELECT ON ALL TABLES IN SCHEMA public TO PUBLIC")


def released_store(store, tmp_path, release=RELEASE):
    """Fill `store` as the release left it, and upgrade it."""
    source = load_sqlite(release / "store.sql", store.location.path or tmp_path / "source.db")
    with closing(sqlite3.connect(source)) as old:
        revision = _revision(old)
    if not store.location.path:
        load_postgresql(store, source)
    assert upgrade_store(store).old == revision
    return store


def _revision(connection):
    return connection.execute("SELECT * FROM cuebook_version").fetchone()[0]
