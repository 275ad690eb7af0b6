import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYERS = ["corpus", "lexicon", "acquisition", "classifier", "workflows", "cli"]


def imports(folder):
    """Each file and a name that it imports, also inside functions and for type checking."""
    for path in sorted((ROOT / folder).rglob("*.py")):
        file = path.relative_to(ROOT).as_posix()
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((file, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{file} imports relatively"
                yield from ((file, f"{node.module}.{alias.name}") for alias in node.names)


@pytest.fixture(scope="module")
def found():
    return [each for layer in LAYERS for each in imports(layer)]


def importers(found, *names):
    prefixes = tuple(f"{name}." for name in names)
    return {file for file, name in found if f"{name}.".startswith(prefixes)}


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_one_way(found, layer):
    users = importers(found, f"cuebook.{layer}")
    below = LAYERS[: LAYERS.index(layer)]
    assert users
    assert {file for file in users if file.partition("/")[0] in below} == set()


@pytest.mark.parametrize(
    ("libraries", "home"),
    [
        (("sqlalchemy", "alembic", "sqlite3", "psycopg"), "lexicon/store/"),
        (("typer", "rich", "textual"), "cli/"),
    ],
)
def test_sql_stays_in_the_store_and_the_terminal_in_the_command_line(found, libraries, home):
    users = importers(found, *libraries)
    assert users
    assert {file for file in users if not file.startswith(home)} == set()


def test_only_the_entry_point_imports_commands(found):
    users = importers(found, "cuebook.cli.commands")
    assert {file for file in users if not file.startswith("cli/commands/")} == {"cli/main.py"}
