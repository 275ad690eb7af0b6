import os
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect

from cuebook.corpus.errors import InputError
from cuebook.lexicon.phrases import Phrase
from cuebook.lexicon.store.db import tables
from cuebook.lexicon.store.db.database import Store
from cuebook.lexicon.store.db.errors import NoStoreError, StoreError
from cuebook.lexicon.store.db.locations import parse_location
from cuebook.lexicon.store.lexicons import ensure_lexicon, get_lexicon, list_lexicons
from cuebook.lexicon.store.log.history import list_changesets
from cuebook.lexicon.store.phrases import add_phrases, list_phrases
from cuebook.lexicon.store.runs import save_run
from cuebook.lexicon.store.snapshots import create_snapshot, list_snapshots
from support.runs import make_run


def add(store, pattern="we show"):
    with store.writing("test") as db:
        add_phrases(db, ensure_lexicon(db, "main"), [Phrase(pattern)])


def patterns(store):
    with store.reading() as db:
        return [each.phrase.pattern for each in list_phrases(db, get_lexicon(db, "main"))]


def test_tables_match_the_migrated_schema(store):
    add(store)
    with store.reading() as db:
        options = {"version_table": tables.VERSION_TABLE}
        context = MigrationContext.configure(db.connection, opts=options)
        assert context.get_current_revision() == tables.REVISION
        assert compare_metadata(context, tables.metadata) == []
        inspector = inspect(db.connection)
        for name, table in tables.metadata.tables.items():
            assert [column["name"] for column in inspector.get_columns(name)] == table.c.keys()
            key = inspector.get_pk_constraint(name)["constrained_columns"]
            assert key == table.primary_key.columns.keys()


def test_reading_creates_nothing(store):
    with pytest.raises(NoStoreError), store.reading():
        pass
    if store.location.path:
        assert not store.location.path.exists()
    else:
        with store.connect(write=False) as connection:
            assert inspect(connection).get_table_names() == []


def test_an_interrupted_command_leaves_nothing(store):
    def interrupted():
        with pytest.raises(KeyboardInterrupt), store.writing("test") as db:
            add_phrases(db, ensure_lexicon(db, "main"), [Phrase("lost")])
            raise KeyboardInterrupt

    interrupted()
    with pytest.raises(NoStoreError), store.reading():
        pass
    add(store)
    interrupted()
    assert patterns(store) == ["we show"]


WRITER = """
import os, sys
from cuebook.lexicon.phrases import Phrase
from cuebook.lexicon.store.db import database
from cuebook.lexicon.store import lexicons
from cuebook.lexicon.store import phrases
from cuebook.lexicon.store import snapshots

children = []
for writer in range(8):
    if child := os.fork():
        children.append(child)
        continue
    for number in range(3):
        with database.Store(sys.argv[1]).writing("test") as db:
            lexicon = lexicons.ensure_lexicon(db, "main")
            phrases.add_phrases(db, lexicon, [Phrase(f"writer w{writer} adds n{number}")])
            snapshots.create_snapshot(db, "main")
    os._exit(0)
sys.exit(any([os.waitpid(child, 0)[1] for child in children]))
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="starts its writers by forking")
def test_eight_processes_writing_to_a_new_store_lose_nothing(database, store):
    subprocess.run([sys.executable, "-c", WRITER, database], check=True, timeout=120)
    assert len(patterns(store)) == 24
    with store.reading() as db:
        assert [(s.number, s.phrases) for s in list_snapshots(db)] == [(n, n) for n in range(1, 25)]
        assert len(list_changesets(db)) == 24


def test_a_current_store_does_not_import_alembic(tmp_path):
    add(Store(tmp_path / "s.db"))
    script = (
        "import sys; from cuebook.lexicon.store.db.database import Store\n"
        "with Store(sys.argv[1]).writing('test'): sys.exit('alembic' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path / "s.db"]).returncode == 0


def test_a_newer_store_is_refused(store):
    add(store)
    with store.connect(write=True) as connection:
        connection.exec_driver_sql("UPDATE cuebook_version SET version_num = '9999'")
    for attempt in (add, patterns):
        with pytest.raises(StoreError, match=r"9999.*upgrade Cuebook"):
            attempt(store)


def test_another_programs_database_is_refused_untouched(store):
    with store.connect(write=True) as connection:
        connection.exec_driver_sql("CREATE TABLE alembic_version (version_num TEXT)")
    with pytest.raises(StoreError, match="not a Cuebook store"):
        add(store)
    with store.connect(write=False) as connection:
        assert inspect(connection).get_table_names() == ["alembic_version"]


@pytest.mark.parametrize("content", [b"\n", b"pattern,quality\n" * 400])
def test_a_file_that_is_no_store_is_refused_untouched(tmp_path, content):
    path = tmp_path / "phrases.csv"
    path.write_bytes(content)
    for attempt in (add, patterns):
        with pytest.raises(StoreError, match="not a Cuebook store"):
            attempt(Store(path))
    assert path.read_bytes() == content
    assert list(tmp_path.iterdir()) == [path]


def test_folders_and_truncated_stores_are_explained(tmp_path):
    with pytest.raises(StoreError, match="is not a file"):
        add(Store(tmp_path))
    with pytest.raises(StoreError, match=r"folder .* does not exist"):
        add(Store(tmp_path / "missing" / "s.db"))
    path = tmp_path / "s.db"
    add(Store(path))
    path.write_bytes(path.read_bytes()[:20_000])
    with pytest.raises(StoreError, match="damaged"):
        patterns(Store(path))


def test_a_locked_store_says_so_and_can_still_be_read(database, store):
    add(store)
    with store.writing("slow") as db:
        add_phrases(db, get_lexicon(db, "main"), [Phrase("pending")])
        with pytest.raises(StoreError, match="locked by another command"):
            add(Store(database, wait=0.05), "impatient")
        assert patterns(Store(database, wait=0.05)) == ["we show"]


@pytest.mark.parametrize(
    ("pragma", "message"), [("max_page_count = 1", "disk space"), ("query_only = ON", "read-only")]
)
def test_a_full_or_read_only_file_is_explained(tmp_path, pragma, message):
    store = Store(tmp_path / "s.db")
    add(store)
    with pytest.raises(StoreError, match=message), store.writing("test") as db:
        db.connection.exec_driver_sql(f"PRAGMA {pragma}")
        add_phrases(db, get_lexicon(db, "main"), [Phrase("long", note="x" * 100_000)])
    assert patterns(store) == ["we show"]


def test_a_read_only_server_is_explained(postgres_url):
    add(Store(postgres_url))
    read_only = Store(f"{postgres_url}?options=-c%20default_transaction_read_only%3Don")
    with pytest.raises(StoreError, match="read-only"):
        add(read_only, "another")
    assert patterns(read_only) == ["we show"]


@pytest.mark.parametrize("then", ["statement", "bulk", "commit"])
def test_a_lost_connection_is_explained(postgres_server, postgres_url, then):
    store = Store(postgres_url)
    add(store)
    with pytest.raises(StoreError, match="lost its connection"), store.writing("test") as db:
        add_phrases(db, get_lexicon(db, "main"), [Phrase("lost")])
        backend = db.connection.exec_driver_sql("SELECT pg_backend_pid()").scalar()
        postgres_server.execute(f"SELECT pg_terminate_backend({backend}, 5000)")
        if then == "statement":
            list_lexicons(db)
        elif then == "bulk":
            db.insert_rows(tables.counters, [("lost", 1)])
    assert patterns(store) == ["we show"]


def test_a_missing_driver_names_the_extra(postgres_url, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "psycopg", None)
        with pytest.raises(StoreError, match=r"cuebook\[postgres\]"):
            Store(postgres_url)


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ann:s3cret@{place}/db",
        "postgres://ann:s3cret%40x@{place}/db",
        "postgresql://ann:s3cret/x@{place}/db",
        "postgresql://ann:x@s3cret@{place}/db",
        "postgresql://ann@{place}/db?password=s3cret",
        "postgresql://ann@{place}/db?password=x@s3cret",
        "postgresql://{place}/db?user=ann&password=x@s3cret",
        "postgresql://ann:s3cret@{place}x/db",
        "postgresql://ann:s3cret@{place}/db?colour=red",
        "postgresql:/ann:s3cret@{place}/db",
        "mysql://ann:s3cret@{place}/db",
        "host={place} password=s3cret",
    ],
)
def test_passwords_are_never_printed(cuebook, tmp_path, url):
    # Bound but not listening, so the connection is refused at once.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        location = url.format(place=f"127.0.0.1:{closed.getsockname()[1]}")
        outcome = cuebook("--db", location, "lexicon", "create", "main", status=1)
    assert outcome.err.startswith("error: ")
    assert "s3cret" not in outcome.err + outcome.out
    assert list(tmp_path.iterdir()) == []


def test_locations():
    assert parse_location("sqlite:////data/a.db").path == Path("/data/a.db")
    assert parse_location("odd?name#1%.db").path.name == "odd?name#1%.db"
    assert parse_location("postgres://u:p@h/d").shown == "postgresql://u:***@h/d"
    for nowhere in ("", ":memory:", "sqlite://"):
        with pytest.raises(InputError):
            parse_location(nowhere)


FORBIDDEN = [
    "UPDATE phrases SET quality = 4",
    "UPDATE phrases SET class = 'OTHER'",
    "UPDATE phrases SET status = 'maybe'",
    *(
        statement
        for table, column in [
            ("snapshots", "hash"),
            ("snapshot_phrases", "pattern"),
            ("seen_sets", "id"),
            ("seen_documents", "digest"),
        ]
        for statement in (f"UPDATE {table} SET {column} = {column}", f"DELETE FROM {table}")
    ),
    "INSERT INTO snapshot_phrases VALUES "
    "(1, 9, 'late', 1, 'ZERO', 'accepted', '', 'added', 'run', 'run', 'run')",
    "INSERT INTO seen_documents SELECT seen_id, 9, 'late', sketch, name FROM seen_documents",
]


def populate(store):
    with store.writing("test") as db:
        save_run(db, "main", make_run("we show"), accept=True)
        create_snapshot(db, "main")


def test_sqlite_itself_refuses_bad_values_and_edits_of_snapshots(tmp_path):
    populate(Store(tmp_path / "s.db"))
    replacing = [f"REPLACE INTO {t} SELECT * FROM {t}" for t in ("snapshots", "snapshot_phrases")]
    with closing(sqlite3.connect(tmp_path / "s.db", isolation_level=None)) as connection:
        for statement in FORBIDDEN + replacing:
            with pytest.raises(sqlite3.IntegrityError):
                connection.execute(statement)


def test_postgresql_itself_refuses_bad_values_and_edits_of_snapshots(postgres_url):
    import psycopg

    populate(Store(postgres_url))
    emptying = [f"TRUNCATE {t} CASCADE" for t in ("snapshot_phrases", "seen_documents", "lexicons")]
    with psycopg.connect(postgres_url, autocommit=True) as connection:
        for statement in FORBIDDEN + emptying:
            with pytest.raises(psycopg.IntegrityError):
                connection.execute(statement)
