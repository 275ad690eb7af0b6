import json
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest
import typer.main
from hypothesis import settings

from cuebook.cli.main import main

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

pytest_plugins = ["support.browser", "support.databases"]

# Typer rebuilds the whole command tree on every call, which takes longer than most commands do.
typer.main.get_command = cache(typer.main.get_command)

ROOT = Path(__file__).parent.parent


@dataclass
class Outcome:
    status: int
    out: str
    err: str


class CommandLine:
    """Runs `cuebook` in this process, in a folder and on a store of the test's own."""

    def __init__(self, capsys):
        self._capsys = capsys

    def __call__(self, *arguments, status=0):
        self._capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        outcome = Outcome(stopped.value.code or 0, *self._capsys.readouterr())
        assert status is None or outcome.status == status, outcome.err
        return outcome

    def json(self, *arguments, status=0):
        return json.loads(self(*arguments, "--json", status=status).out)


@pytest.fixture
def cuebook(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(os.environ, "CUEBOOK_DB", str(tmp_path / "cuebook.db"))
    return CommandLine(capsys)


@pytest.fixture(scope="session")
def shared():
    """The public corpora and documents, which are not part of this repository."""
    folder = ROOT.parent / "shared"
    if not (folder / "corpora").is_dir():
        missing = "needs the public corpora and documents in ../shared"
        (pytest.fail if os.environ.get("CUEBOOK_REQUIRE_SHARED") == "1" else pytest.skip)(missing)
    return folder


@pytest.fixture(scope="session")
def cases():
    return ROOT / "tests" / "cases"
