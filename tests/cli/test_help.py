import runpy
import shlex
import subprocess
import sys
from collections import defaultdict
from itertools import takewhile
from pathlib import Path

import pytest
import typer.main

from cuebook.cli.help import SECTIONS, summary
from cuebook.cli.main import app

SCRIPT = runpy.run_path(str(Path(__file__).parents[2] / "docs" / "commands.py"))
ROOT = typer.main.get_command(app)
COMMANDS = {context.command_path: context.command for context in SCRIPT["commands"](ROOT)}
# Each names the same thing everywhere, from a set that depends on the command.
VARYING = {"--as", "--format", "--into", "--method"}


def test_the_command_reference_is_current():
    written = SCRIPT["PAGE"].read_text(encoding="utf-8")
    assert written == SCRIPT["reference"](), "run `python docs/commands.py`"


def test_help_lists_every_command_under_a_heading_with_its_whole_summary(cuebook):
    assert list(ROOT.sections()) == list(SECTIONS), "give the new command a place in cli/help.py"
    shown = " ".join(cuebook("--help").out.split())
    for name, command in ROOT.commands.items():
        assert f"{name} {summary(command)}" in shown


@pytest.mark.parametrize("path", COMMANDS)
def test_a_command_explains_itself_and_takes_json(path, cuebook):
    command = COMMANDS[path]
    assert "--json" in {flag for each in command.params for flag in each.opts}
    assert [each.name for each in command.params if not each.help] == []
    assert f"Usage: {path} " in cuebook(*path.split()[1:], "--help").out
    examples = [line.strip() for line in (command.epilog or "").splitlines()]
    assert any(f"{path} " in f"{line} " for line in examples)


@pytest.mark.parametrize("path", COMMANDS)
def test_the_examples_of_a_command_parse(path):
    command = COMMANDS[path]
    for line in command.epilog.splitlines():
        if f"{path} " in f"{line} ":
            words = takewhile(lambda word: word not in ">|", shlex.split(line.partition(path)[2]))
            command.make_context(path, list(words))


def test_a_flag_takes_the_same_kind_of_value_everywhere():
    kinds = defaultdict(set)
    for command in COMMANDS.values():
        for each in command.params:
            if each.param_type_name == "option":
                for flag in each.opts:
                    kinds[flag].add("nothing" if each.is_flag else each.metavar or "a choice")
    assert {flag for flag in kinds if len(kinds[flag]) > 1} == VARYING


def test_a_store_named_after_the_command_is_sent_to_its_place(cuebook):
    told = cuebook("corpus", "list", "--db=other.db", status=2).err
    assert "cuebook --db PATH_OR_URL corpus list" in told
    assert "No such option: --bd" in cuebook("corpus", "list", "--bd", status=2).err


def test_help_loads_no_heavy_library():
    code = (
        "import atexit, sys; from cuebook.cli.main import main;"
        "atexit.register(lambda: print(*sys.modules, file=sys.stderr)); main(['--help'])"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    heavy = {"alembic", "lxml", "numpy", "rich", "scipy", "sklearn", "sqlalchemy", "textual"}
    assert "cuebook.cli.commands.phrase.add" in loaded.stderr.split()
    assert heavy.isdisjoint(loaded.stderr.split())


@pytest.mark.parametrize("command", ["list", "show", "edit"])
def test_curating_loads_no_numpy(cuebook, command):
    cuebook("phrase", "add", "cues", "we argue", "--quality", 2)
    rest = {"list": [], "show": ["we argue"], "edit": ["we argue", "--quality", "3"]}[command]
    python = [sys.executable, "-X", "importtime", "-m", "cuebook.cli"]
    loaded = subprocess.run(
        [*python, "phrase", command, "cues", *rest], capture_output=True, text=True, check=True
    ).stderr.split()
    assert "sqlalchemy" in loaded
    assert "numpy" not in loaded
