"""Empty databases of both kinds. PostgreSQL is a throw-away server on loopback, one per process."""

import os
import re
import secrets
import shutil
import socket
import subprocess
import tempfile
from importlib.util import find_spec
from itertools import count
from pathlib import Path

import pytest


def postgres_binaries():
    """The folder of the newest PostgreSQL server that is installed, if any."""
    debian = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    found = sorted(debian, key=lambda path: int(re.search(r"\d+", str(path))[0]))
    initdb = found[-1] if found else shutil.which("initdb")
    return initdb and Path(initdb).resolve().parent


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def skip_or_fail(missing):
    (pytest.fail if os.environ.get("CUEBOOK_REQUIRE_POSTGRES") == "1" else pytest.skip)(missing)


class PostgresServer:
    def __init__(self, binaries):
        self.binaries = binaries
        # Not under pytest's folder, which only its owner may enter.
        self.folder = Path(tempfile.mkdtemp(prefix="cuebook-postgres-"))
        self.password = secrets.token_hex(8)
        self.port = None
        self._numbers = count(1)
        # The server refuses to run as root.
        self.user = "nobody" if os.name == "posix" and os.geteuid() == 0 else None

    def _run(self, program, *arguments):
        return subprocess.run(
            [self.binaries / program, "-D", self.folder / "data", *arguments],
            user=self.user,
            cwd=self.folder,
            capture_output=True,
            text=True,
            check=False,
        )

    def start(self):
        (self.folder / "password").write_text(self.password)
        if self.user:
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, self.user)
        options = "-U cuebook -A scram-sha-256 --pwfile=password -E UTF8 --no-locale --no-sync"
        done = self._run("initdb", *options.split())
        assert done.returncode == 0, done.stderr
        # Another process may take the port between the probe and the start.
        for _ in range(5):
            self.port = free_port()
            sockets = self.folder if os.name == "posix" else "''"
            settings = f"-h 127.0.0.1 -p {self.port} -k {sockets} -F -c shared_buffers=32MB"
            if self._run("pg_ctl", "-w", "-l", "log", "-o", settings, "start").returncode == 0:
                return
        pytest.fail(f"PostgreSQL did not start:\n{(self.folder / 'log').read_text()}")

    def stop(self):
        self._run("pg_ctl", "-w", "-m", "immediate", "stop")
        shutil.rmtree(self.folder, ignore_errors=True)

    def url(self, name):
        return f"postgresql://cuebook:{self.password}@127.0.0.1:{self.port}/{name}"

    def execute(self, statement):
        import psycopg

        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    def new_database(self):
        name = f"store{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name}")
        return name


@pytest.fixture(scope="session")
def postgres_server():
    binaries = postgres_binaries()
    missing = None
    if not binaries:
        missing = "needs PostgreSQL's server binaries (initdb, pg_ctl)"
    elif not find_spec("psycopg"):
        missing = "needs the postgres extra"
    if missing:
        skip_or_fail(missing)
    server = PostgresServer(binaries)
    try:
        server.start()
        yield server
    finally:
        server.stop()


@pytest.fixture
def postgres_url(postgres_server):
    name = postgres_server.new_database()
    yield postgres_server.url(name)
    postgres_server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, cuebook, tmp_path, monkeypatch):
    """The place of a store that does not exist yet. The `cuebook` fixture uses it too."""
    if request.param == "sqlite":
        location = str(tmp_path / "cuebook.db")
    else:
        location = request.getfixturevalue("postgres_url")
    monkeypatch.setenv("CUEBOOK_DB", location)
    return location


@pytest.fixture
def store(database):
    from cuebook.lexicon.store.db.database import Store

    return Store(database)
