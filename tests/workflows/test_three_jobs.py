"""The example in the docs does all three users' jobs without the command line."""

import ast
import subprocess
import sys
from importlib import import_module
from pathlib import Path

from cuebook import workflows

SCRIPT = Path(__file__).parents[2] / "docs" / "examples" / "three_jobs.py"
RUNNER = "import runpy, sys; runpy.run_path(sys.argv[1]); print(*sys.modules)"


def test_the_example_agrees_with_the_commands_and_never_imports_typer(cuebook):
    command = [sys.executable, "-c", RUNNER, SCRIPT]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    *printed, modules = done.stdout.splitlines()
    assert "cuebook.workflows" in modules.split()
    assert {"typer", "rich", "cuebook.cli"}.isdisjoint(modules.split())
    assert done.stderr == ""

    first, second = cuebook.json("snapshot", "list")
    assert first["phrases"] > second["phrases"] > 0
    accuracy = cuebook.json("evaluate", "cues@reviewed", "--corpus", "cues")["roles"]["accuracy"]
    assert printed[:3] == [
        f"cues@1 has {first['phrases']} phrases",
        f"cues@2 has {second['phrases']} phrases",
        f"Role accuracy: {accuracy:.1%}",
    ]
    compared = cuebook.json("compare", "cues@1", "cues@2", "--corpus", "cues")
    assert printed[-2] == f"Against cues@1: {compared['roles']['verdict']}"
    paper = SCRIPT.parents[2] / "data" / "sample" / "roof-moss.xml"
    [extract] = cuebook.json("extract", paper, "--snapshot", "cues@2", "--sentences", 1)
    assert printed[-1] == extract["sentences"][0]["text"]


def test_the_example_uses_public_names_alone():
    for node in ast.walk(ast.parse(SCRIPT.read_bytes())):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("cuebook."):
            assert {each.name for each in node.names} <= set(import_module(node.module).__all__)
        elif isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "workflows":
            assert node.attr in workflows.__all__
