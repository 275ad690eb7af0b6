"""A store of release 0.1.0, which had no entries, on both databases."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData

from cuebook.lexicon.diffs import diff_snapshots
from cuebook.lexicon.exchange.bundles import bundle_lines
from cuebook.lexicon.store import snapshots
from cuebook.lexicon.store.db.upgrades import SCRIPTS
from cuebook.lexicon.store.maintenance import upgrade_store
from support.dumps import load_sqlite
from support.entries import Desk

RELEASE = Path(__file__).parent / "0.1.0"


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


@pytest.fixture
def cues(store, tmp_path):
    source = load_sqlite(RELEASE / "store.sql", store.location.path or tmp_path / "source.db")
    if not store.location.path:
        load_postgresql(store, source)
    assert upgrade_store(store).old == "0001"
    return Desk(store, "cues")


def test_a_released_store_gains_entries_and_keeps_its_history(cues):
    if not cues.store.location.path:
        with cues.store.reading() as db:
            for table in ("entries", "snapshot_entries", "snapshot_rejections"):
                granted = f"SELECT has_table_privilege('public', '{table}', 'SELECT')"
                assert db.connection.exec_driver_sql(granted).scalar()
    released = cues.do(lambda db, _: snapshots.load_snapshot(db, "cues@2"))
    assert bundle_lines(released) == (RELEASE / "cues.bundle").read_text("utf-8").splitlines()
    diff = diff_snapshots(released, cues.working())
    assert diff.same_content and not diff.entries
    assert cues.fork("later", released).statuses()["little"] == "rejected"

    cluster = next(entry for entry in cues.entries() if len(entry.patterns) > 1)
    cues.edit(cluster.patterns[1], headword="named later")
    frozen = cues.freeze()
    [renamed] = diff_snapshots(released, frozen).entries
    assert (frozen.hash, renamed.new.headword) == (released.hash, "named later")
    cues.undo()
    # The rest of what the release logged: a word class, a rejection, two phrases and the run.
    for change in (7, 6, 5, 4, 2):
        cues.undo(change)
    assert cues.entries() == []
    assert cues.problems() == []
