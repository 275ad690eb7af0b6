"""Whatever stops a command, the store is as it was before or as it would be after.

Each test tries a few points, evenly spread. CUEBOOK_FAULT_POINTS=1000 tries them all.
"""

import os
import shutil
import signal
import tempfile
import time
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

import pytest

from cuebook.lexicon.curation.review import ReviewSession, review_queue
from cuebook.lexicon.edits import Edit
from cuebook.lexicon.store.db.database import Store
from cuebook.lexicon.store.lexicons import get_lexicon
from support.dumps import contents
from support.populated import install_later_schema, populate

pytest.importorskip("resource", reason="injects its faults in forked processes")
from support.faults import command, limit_files, run_forked

POINTS = int(os.environ.get("CUEBOOK_FAULT_POINTS", "3"))
SAMPLE = sorted(Path(str(files("cuebook.data") / "sample")).glob("*.xml"))
WORKS = ["first write", "corpus", "phrases", "acquire", "review", "snapshot", "upgrade"]


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def ctrl_c():
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.raise_signal(signal.SIGINT)


def spread(last):
    """Up to POINTS numbers from 1 to `last`, and the last two, which surround the commit."""
    return sorted({1 + (last - 1) * i // POINTS for i in range(1, POINTS)} | {last - 1, last})


def decide(location):
    """One decision of a review, on a cluster of two."""
    store = Store(location)
    with store.reading() as db:
        lexicon = get_lexicon(db, "main")
        sitting = ReviewSession(store, lexicon, review_queue(db, lexicon))
    sitting.decide(dict.fromkeys(sitting.entries[0].phrases, Edit(status="rejected", quality=0)))


class Trial:
    """One piece of work, on a store that can be put back as it was."""

    def __init__(self, name, request, cuebook, database, tmp_path, monkeypatch):
        self.location, self.path = database, Store(database).location.path
        self.name = database.rpartition("/")[2]
        self.server = None if self.path else request.getfixturevalue("postgres_server")
        if name != "first write":
            populate(Store(database))
        rows = "".join(f"phrase number n{number},2\n" for number in range(300))
        Path("list.csv").write_text(f"pattern,quality\nour aim,0\n{rows}")
        if name == "acquire":
            cuebook("corpus", "add", "two", *SAMPLE[:2], "--split", "train")
        elif name == "upgrade":
            install_later_schema(monkeypatch, tmp_path)
        self.work = {
            "first write": command("phrase", "import", "main", "list.csv"),
            "corpus": command("corpus", "add", "more", *SAMPLE[:2]),
            "phrases": command("phrase", "import", "main", "list.csv"),
            "acquire": command("acquire", "two", "--into", "main", "--max-phrases", 20),
            "review": lambda: decide(database),
            "snapshot": command("snapshot", "create", "main", "--tag", "second"),
            "upgrade": command("db", "upgrade"),
        }[name]
        self.before = contents(database, times=False)
        if self.server:
            self.server.execute(f"CREATE DATABASE {self.name}_saved TEMPLATE {self.name}")
            request.addfinalizer(lambda: self.server.execute(f"DROP DATABASE {self.name}_saved"))
        self.saved = self.path.read_bytes() if self.path and self.before else b""
        # Once in this process, so that no child need import and cache everything anew.
        with suppress(SystemExit):
            self.work()
        self.after = contents(database, times=False)
        self.size = self.path and self.path.stat().st_size
        assert self.after != self.before
        self.reset()
        self.points = run_forked(self.work).points
        assert self.was_saved()

    def reset(self):
        if self.server:
            self.server.execute(f"DROP DATABASE {self.name} WITH (FORCE)")
            self.server.execute(f"CREATE DATABASE {self.name} TEMPLATE {self.name}_saved")
        else:
            self.path.with_name(f"{self.path.name}-journal").unlink(missing_ok=True)
            self.path.write_bytes(self.saved)

    def was_saved(self):
        """Whether the work went through whole. If so, the store is put back."""
        now = contents(self.location, times=False)
        assert now in (self.before, self.after)
        if now == self.after:
            self.reset()
        return now == self.after


@pytest.fixture
def trial(request, cuebook, database, tmp_path, monkeypatch):
    return lambda name: Trial(name, request, cuebook, database, tmp_path, monkeypatch)


@pytest.mark.parametrize("name", WORKS)
def test_a_stopped_command_is_saved_whole_or_not_at_all(trial, name, record_property):
    trial = trial(name)
    points = spread(trial.points)
    outcomes = []
    for at in points:
        assert run_forked(trial.work, kill, at).status == -signal.SIGKILL
        outcomes.append(trial.was_saved())
    assert outcomes == sorted(outcomes) and set(outcomes) == {False, True}
    record_property("kill", len(points))
    if name != "review":
        for at in points if POINTS > 3 else points[1:2]:
            ending = run_forked(trial.work, ctrl_c, at)
            assert ending.status == 130 and "Traceback" not in ending.err, (at, ending.err)
            assert "interrupted" in ending.err, at
            trial.was_saved()
            record_property("ctrl-c", 1)
    if trial.server:
        drop = (
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
            f"WHERE datname = '{trial.name}'"
        )
        for at in points if POINTS > 3 else points[1:2]:
            ending = run_forked(trial.work, lambda: trial.server.execute(drop), at)
            if trial.was_saved():
                assert ending.status == 0, (at, ending.err)
            else:
                assert ending.status and "lost its connection" in ending.err, (at, ending.err)
                assert name == "review" or "Traceback" not in ending.err
                record_property("dropped", 1)
    else:
        fill_the_disk(trial, name, record_property)


def fill_the_disk(trial, name, record_property):
    """Writing past a limit fails; or with SIGXFSZ it kills, even in the middle of a commit."""

    def deadly(size):
        limit_files(size)
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)

    pages = spread(trial.size // 4096 - 1)[: -2 if POINTS <= 3 else None]
    torn = 0
    for size in (4096 * page + 100 for page in pages):
        ending = run_forked(trial.work, prepare=lambda size=size: limit_files(size))
        if not trial.was_saved():
            assert ending.status and "disk" in ending.err, ending.err
            assert name == "review" or "Traceback" not in ending.err
            record_property("full", 1)
        ending = run_forked(trial.work, prepare=lambda size=size: deadly(size))
        torn += ending.status == -signal.SIGXFSZ and trial.path.read_bytes() != trial.saved
        if not trial.was_saved():
            assert ending.status == -signal.SIGXFSZ
            record_property("kill while writing", 1)
    record_property("torn file", torn)
    # An upgrade stops sooner, in its backup.
    assert torn or name == "upgrade"


@pytest.mark.parametrize("arguments", [("backup", "copy.db"), ("copy", "copy.db")])
def test_a_stopped_backup_or_copy_leaves_no_half_store(cuebook, database, store, arguments):
    populate(store)
    work, before = command("db", *arguments), contents(database)
    points = run_forked(work).points
    Path("copy.db").unlink()
    for at in spread(points):
        run_forked(work, kill, at)
        assert contents("copy.db") in (None, before)
        Path("copy.db").unlink(missing_ok=True)
    ending = run_forked(work, prepare=lambda: limit_files(50_000))
    assert ending.status == 1 and "copy.db" in ending.err and "disk" in ending.err
    assert contents("copy.db") is None and contents(database) == before


def test_a_full_server_is_explained(cuebook, postgres_url):
    """The server raises the error that it gives for a full disk, part of the way through."""
    populate(Store(postgres_url))
    with Store(postgres_url).connect(write=True) as connection:
        connection.exec_driver_sql(
            "CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; "
            "END $$; CREATE TRIGGER fail AFTER INSERT ON changes EXECUTE FUNCTION fail()"
        )
    before = contents(postgres_url)
    failed = cuebook("--db", postgres_url, "snapshot", "create", "main", status=1)
    assert "Free some space" in failed.err and contents(postgres_url) == before


@pytest.mark.parametrize(("file", "folder"), [(0o444, 0o777), (0o666, 0o555), (0o444, 0o555)])
def test_a_read_only_store_can_be_read_and_says_why_not_written(cuebook, file, folder):
    # Not under pytest's folder, which only its owner may enter.
    place = Path(tempfile.mkdtemp(prefix="cuebook-read-only-"))
    path = place / "s.db"

    def as_anyone(*arguments):
        # Permissions do not bind root.
        prepare = (lambda: os.setuid(65534)) if os.geteuid() == 0 else None
        return run_forked(command("--db", path, *arguments), prepare=prepare)

    reads = [("status", "main"), ("db", "check"), ("db", "upgrade"), ("log",)]
    writes = [("phrase", "reject", "main", "odd"), ("snapshot", "create", "main"), ("undo", "main")]
    try:
        populate(Store(path))
        for arguments in (*reads, *writes):
            # Loads every module, which another user may be unable to read.
            cuebook("--db", path, *arguments)
        before = path.read_bytes()
        path.chmod(file)
        place.chmod(folder)
        for arguments in reads:
            assert (ending := as_anyone(*arguments)).status == 0, ending.err
        for arguments in (*writes[:2], ("undo", "--change", 7)):
            ending = as_anyone(*arguments)
            assert ending.status == 1 and "read-only; nothing was changed" in ending.err, ending.err
        assert path.read_bytes() == before
    finally:
        place.chmod(0o700)
        shutil.rmtree(place)


def test_ctrl_c_ends_the_wait_for_a_colleague(cuebook, database, store):
    populate(store)

    def wait_behind_a_writer():
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        with Store(database).connect(write=True):
            signal.setitimer(signal.ITIMER_REAL, 0.5)
            command("snapshot", "create", "main")()

    started = time.monotonic()
    ending = run_forked(wait_behind_a_writer)
    assert (ending.status, "interrupted" in ending.err) == (130, True), ending.err
    # Far below the minute for which a writer waits.
    assert time.monotonic() - started < 40
