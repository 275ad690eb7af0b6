"""PostgreSQL as teams and hosts really set it up."""

import re
import shlex
import shutil
import socket
import subprocess
from pathlib import Path
from urllib.parse import quote

import pytest

from cuebook.lexicon.store.db.database import Store
from cuebook.lexicon.store.db.locations import parse_location
from support.databases import free_port, skip_or_fail

ROOT = Path(__file__).parents[4]


def add(cuebook, url, pattern):
    return cuebook("--db", url, "phrase", "add", "cues", pattern, "--quality", 1, "--class", "ZERO")


def patterns(cuebook, url):
    return sorted(each["pattern"] for each in cuebook.json("--db", url, "phrase", "list", "cues"))


@pytest.fixture
def pooled_url(postgres_server, postgres_url):
    """The database behind PgBouncer, which gives every transaction its one connection."""
    program = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
    if not program:
        skip_or_fail("needs pgbouncer")
    server, port = postgres_server, free_port()
    settings = server.folder / "pgbouncer.ini"
    settings.write_text(
        f"[databases]\n* = host=127.0.0.1 port={server.port} user=cuebook "
        f"password={server.password}\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\n"
        "unix_socket_dir =\nauth_type = any\npool_mode = transaction\ndefault_pool_size = 1\n"
        "log_connections = 0\nlog_disconnections = 0\n"
    )
    command = [program, settings]
    with subprocess.Popen(command, user=server.user, stderr=subprocess.PIPE, text=True) as pooler:
        try:
            assert any("process up" in line for line in pooler.stderr)
            yield postgres_url.replace(f":{server.port}/", f":{port}/")
        finally:
            pooler.kill()


def test_repeated_statements_work_behind_a_pooler(cuebook, pooled_url):
    add(cuebook, pooled_url, "we show")
    for _ in range(2):
        with Store(pooled_url).writing("test") as db:
            # The driver prepares a statement, under a name, from its sixth use.
            assert {db.connection.exec_driver_sql("SELECT 7").scalar() for _ in range(9)} == {7}
    assert patterns(cuebook, pooled_url) == ["we show"]


def test_an_extensions_views_leave_a_database_empty(cuebook, postgres_url):
    with Store(postgres_url).connect(write=True) as connection:
        connection.exec_driver_sql("CREATE EXTENSION pg_buffercache")
        connection.exec_driver_sql("CREATE TABLE reference_systems (id integer)")
    assert "not a Cuebook store" in cuebook("--db", postgres_url, "db", "check", status=1).err
    with Store(postgres_url).connect(write=True) as connection:
        connection.exec_driver_sql("ALTER EXTENSION pg_buffercache ADD TABLE reference_systems")
    add(cuebook, postgres_url, "we show")
    assert cuebook.json("--db", postgres_url, "db", "check")["ok"]


def test_several_hosts_and_a_socket_reach_the_store(cuebook, postgres_server, postgres_url):
    place = f"127.0.0.1:{postgres_server.port}"
    folder = quote(str(postgres_server.folder), safe="")
    # Bound but not listening, so the first host refuses at once.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        down = f"127.0.0.1:{closed.getsockname()[1]}"
        add(cuebook, postgres_url.replace(place, f"{down},{place}"), "by hosts")
    add(cuebook, postgres_url.replace("127.0.0.1", folder), "by socket")
    assert patterns(cuebook, postgres_url) == ["by hosts", "by socket"]


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("u@a:1,[::1]:2,c/d", "u@/d?host=a,::1,c&port=1,2,"),
        ("%2Frun%2Fpg/d?sslmode=disable", "/d?host=/run/pg&sslmode=disable"),
        ("u:a,b%25@h/d?sslpassword=x", "u:***@h/d?sslpassword=***"),
        ("h/d?options=-c%20search_path%3Dcues", "h/d?options=-c%20search_path%3Dcues"),
    ],
)
def test_a_url_is_shown_whole_but_for_its_secrets(given, shown):
    assert parse_location(f"postgresql://{given}").shown == f"postgresql://{shown}"


def test_a_suggested_command_reaches_the_same_store(
    cuebook, postgres_server, postgres_url, monkeypatch
):
    with Store(postgres_url).connect(write=True) as connection:
        connection.exec_driver_sql("CREATE SCHEMA ours")
    monkeypatch.setenv("PGPASSWORD", postgres_server.password)
    url = postgres_url.replace(f":{postgres_server.password}", "")
    url += "?options=-c%20search_path%3Dours"
    cuebook("--db", url, "corpus", "add", "papers", ROOT / "data" / "sample")
    told = cuebook("--db", url, "acquire", "papers", "--into", "cues", "--accept").err
    suggested = shlex.split(told.partition("Next: cuebook ")[2])
    assert cuebook.json(*suggested)["ref"] == "cues@1"


def test_the_manuals_recipe_lets_two_members_share_a_store(cuebook, postgres_server):
    page = (ROOT / "docs" / "store.md").read_text(encoding="utf-8")
    for statement in re.search(r"```sql\n(.*?)```", page, re.DOTALL)[1].splitlines():
        postgres_server.execute(statement)
    first, second = (
        f"postgresql://{member}_member:change%20me@127.0.0.1:{postgres_server.port}/team"
        for member in ("first", "second")
    )
    add(cuebook, first, "we argue")
    add(cuebook, second, "we show")
    cuebook("--db", second, "snapshot", "create", "cues")
    assert patterns(cuebook, first) == ["we argue", "we show"]
    # An upgrade alters tables, which only their owner may do.
    with Store(second).connect(write=True) as connection:
        connection.exec_driver_sql("ALTER TABLE phrases ADD COLUMN added_later integer")
