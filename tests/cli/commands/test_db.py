"""`db check`, `backup`, `copy` and `upgrade`."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from cuebook.lexicon.store.db import tables
from cuebook.lexicon.store.db.database import Store
from cuebook.lexicon.store.db.errors import StoreError
from support.dumps import contents, dump_sqlite, load_sqlite
from support.populated import REBUILDING, install_later_schema, populate

COMMANDS = [("check",), ("backup", "b.db"), ("upgrade",), ("copy", "c.db")]


@pytest.fixture(scope="module")
def populated_bytes(tmp_path_factory):
    path = tmp_path_factory.mktemp("populated") / "store.db"
    populate(Store(path))
    return path.read_bytes()


@pytest.fixture
def path(cuebook, tmp_path, populated_bytes):
    (tmp_path / "cuebook.db").write_bytes(populated_bytes)
    return tmp_path / "cuebook.db"


def schema(path):
    with closing(sqlite3.connect(path)) as connection:
        query = "SELECT type, name, sql FROM sqlite_master WHERE type IN ('trigger', 'index')"
        return {row for row in connection.execute(query) if row[2]}


def test_a_store_survives_the_way_to_postgresql_and_back(cuebook, path, postgres_url):
    before = contents(path)
    assert all(before[name] for name in tables.metadata.tables)
    copied = cuebook("db", "copy", postgres_url)
    assert "***" in copied.out and "2 lexicons" in copied.out
    assert cuebook.json("--db", postgres_url, "db", "check")["ok"]
    cuebook("--db", postgres_url, "db", "copy", "back.db")
    cuebook("--db", postgres_url, "db", "backup", "backup.db")
    assert contents(postgres_url) == contents("back.db") == contents("backup.db") == before
    cuebook("--db", postgres_url, "phrase", "accept", "main", "we show")
    after = contents(postgres_url)
    assert "already a store" in cuebook("db", "copy", postgres_url, status=1).err
    assert contents(postgres_url) == after != before


def test_a_backup_is_a_store_and_never_overwrites(cuebook, path):
    path.chmod(0o600)
    with Store(path).writing("pending") as db:
        db.changeset()
        first, second = (Path(cuebook.json("db", "backup")["file"]) for _ in range(2))
    assert first != second and first.stat().st_mode & 0o777 == 0o600
    assert len(contents(first)["changesets"]) == len(contents(path)["changesets"]) - 1
    assert "is whole" in cuebook("--db", first, "db", "check").out
    held = path.read_bytes()
    for target in (first, path):
        assert "never overwrites" in cuebook("db", "backup", target, status=1).err
    assert "already a store" in cuebook("db", "copy", path, status=1).err
    assert "folder does not exist" in cuebook("db", "backup", "no/b.db", status=1).err
    assert path.read_bytes() == held


def test_a_store_goes_through_text_unchanged(cuebook, path, tmp_path):
    dump_sqlite(path, tmp_path / "store.sql")
    loaded = load_sqlite(tmp_path / "store.sql", tmp_path / "loaded.db")
    assert (contents(loaded), schema(loaded)) == (contents(path), schema(path))
    cuebook("--db", loaded, "db", "check")


@pytest.mark.parametrize(
    ("check", "damage"),
    [
        ("structure", "DROP TABLE events"),
        ("structure", "ALTER TABLE tags RENAME COLUMN name TO other"),
        ("structure", "PRAGMA ignore_check_constraints = 1; UPDATE phrases SET quality = 9"),
        ("references", "DELETE FROM runs"),
        ("references", "UPDATE counters SET value = 1"),
        ("guards", "DROP TRIGGER snapshots_guard_delete"),
        (
            "snapshots",
            "DROP TRIGGER snapshot_phrases_guard_update; UPDATE snapshot_phrases SET quality = 3",
        ),
        ("seen", "DROP TRIGGER seen_documents_guard_delete; DELETE FROM seen_documents"),
        ("log", "UPDATE phrases SET quality = 3 WHERE pattern = 'our aim'"),
        ("log", "DELETE FROM phrases WHERE pattern = 'our aim'"),
        ("log", "DELETE FROM changes WHERE kind = 'phrase' AND subject = '1'"),
        ("log", "DELETE FROM cluster_members WHERE position = 1"),
        ("log", "DELETE FROM tags"),
        ("log", "DROP TRIGGER snapshots_guard_delete; DELETE FROM snapshots"),
        ("log", "UPDATE lexicons SET scheme = '{'"),
        ("contents", "UPDATE documents SET content = replace(content, 'show', 'shun')"),
        ("contents", "DELETE FROM candidates WHERE position = 1"),
        ("contents", "UPDATE models SET payload = '{'"),
    ],
)
def test_each_kind_of_damage_is_found(cuebook, path, check, damage):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(damage)
    report = cuebook.json("db", "check", status=1)
    assert not report["ok"] and check in {problem["check"] for problem in report["problems"]}


def test_damage_is_found_on_postgresql(cuebook, path, postgres_url):
    cuebook("db", "copy", postgres_url)
    with Store(postgres_url).connect(write=True) as connection:
        connection.exec_driver_sql("ALTER TABLE snapshot_phrases DISABLE TRIGGER USER")
        connection.exec_driver_sql("UPDATE snapshot_phrases SET quality = 3")
    found = cuebook("--db", postgres_url, "db", "check", status=1)
    assert "snapshot_phrases_guard is missing or off" in found.out
    assert "main@1 no longer matches its hash" in found.out
    assert "not copied" in cuebook("--db", postgres_url, "db", "copy", "c.db", status=1).err
    assert contents("c.db") is None


@pytest.mark.parametrize("arguments", COMMANDS)
def test_what_is_missing_newer_or_foreign_is_refused_untouched(cuebook, path, tmp_path, arguments):
    assert "no store" in cuebook("--db", "none.db", "db", *arguments, status=1).err
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript("UPDATE cuebook_version SET version_num = '0004'")
    with closing(sqlite3.connect("other.db")) as connection:
        connection.executescript("CREATE TABLE phrases (text)")
    Path("list.csv").write_text("pattern,quality\n" * 99)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    for name, message in ((path, "newer"), ("other.db", "not a Cue"), ("list.csv", "not a Cue")):
        assert message in cuebook("--db", name, "db", *arguments, status=1).err
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_a_copy_never_overwrites_another_file(cuebook, path):
    Path("list.csv").write_text("pattern,quality\n" * 99)
    assert "list.csv is not a Cuebook store" in cuebook("db", "copy", "list.csv", status=1).err
    assert Path("list.csv").read_text() == "pattern,quality\n" * 99


def test_rows_and_guards_survive_an_upgrade_that_rebuilds_tables(
    cuebook, database, store, tmp_path, monkeypatch
):
    populate(store)
    assert cuebook.json("db", "upgrade") == {"old": "0003", "new": "0003", "backup": None}
    before = contents(database)
    install_later_schema(monkeypatch, tmp_path)
    if not store.location.path:
        assert "cuebook db upgrade" in cuebook("phrase", "accept", "main", "odd", status=1).err
    done = cuebook.json("db", "upgrade")
    assert contents(database) == {**before, "revision": "0004"}
    if store.location.path:
        assert contents(done["backup"]) == before
        assert schema(store.location.path) == schema(done["backup"])
    for statement in (
        "UPDATE snapshot_phrases SET added_later = 1",
        "DELETE FROM snapshots",
        "UPDATE phrases SET quality = 4",
        "UPDATE phrases SET class = 'OTHER'",
        "UPDATE phrases SET key = 'same'",
        "DELETE FROM lexicons",
    ):
        with pytest.raises(StoreError, match="refused"), store.connect(write=True) as connection:
            connection.exec_driver_sql(statement)
    # A rebuilt table's foreign keys must still be deferred.
    cuebook("phrase", "edit", "main", "we show", "--quality", 1)
    cuebook("snapshot", "create", "main")
    cuebook("db", "check")


@pytest.mark.parametrize("slip", ["DELETE FROM cluster_members", "SELECT * FROM nowhere"])
def test_an_upgrade_that_goes_wrong_changes_nothing(
    cuebook, database, store, tmp_path, monkeypatch, slip
):
    populate(store)
    before = contents(database)
    install_later_schema(monkeypatch, tmp_path, f"{REBUILDING}    op.execute({slip!r})\n")
    cuebook("db", "upgrade", status=1)
    assert contents(database) == before
