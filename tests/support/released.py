"""The store of release 0.1.0, on either database."""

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
        command.upgrade(config, "0001")
        schema = MetaData()
        schema.reflect(connection)
        for name in dict.fromkeys(
            ["seen_documents", "snapshot_phrases", *(table.name for table in schema.sorted_tables)]
        ):
            found = old.execute(f"SELECT * FROM {name}")
            names = [column[0] for column in found.description]
            rows = [dict(zip(names, row, strict=True)) for row in found]
            if rows and name != "cuebook_version":
                connection.execute(schema.tables[name].insert(), rows)
        connection.exec_driver_sql("GRANT SELECT ON ALL TABLES IN SCHEMA public TO PUBLIC")


def released_store(store, tmp_path):
    """Fill `store` as the release left it, and upgrade it."""
    source = load_sqlite(RELEASE / "store.sql", store.location.path or tmp_path / "source.db")
    if not store.location.path:
        load_postgresql(store, source)
    assert upgrade_store(store).old == "0001"
    return store
