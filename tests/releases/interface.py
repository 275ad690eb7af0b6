"""Record what a program can rely on in this release. Run it once per release, after record.py:

    python tests/releases/interface.py

It adds interface.json to the release's folder: the commands and their parameters, the public Python
names, the exit status and JSON keys of each line of session.txt, and the columns of exports.
"""

import contextlib
import inspect
import io
import json
import os
import random
import re
import shlex
import shutil
import tempfile
import typing
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

import typer.main

import cuebook.cli.main

HERE = Path(__file__).resolve().parent
PACKAGES = ("corpus", "lexicon", "acquisition", "classifier", "workflows")
JSON_TYPES = {bool: "bool", int: "int", float: "float", str: "str"}


def commands(command=None, name=""):
    """Each command's arguments, in order, and options, with their defaults and choices."""
    command = command or typer.main.get_command(cuebook.cli.main.app)
    arguments, options = [], []
    for parameter in command.params:
        if parameter.param_type_name == "argument":
            arguments.append({"required": parameter.required, "many": parameter.nargs < 0})
            continue
        annotation = parameter.type_descriptor.annotation
        choices = (
            typing.get_args(annotation) if typing.get_origin(annotation) is typing.Literal else ()
        )
        for flag in (*parameter.opts, *parameter.secondary_opts):
            options.append(flag if parameter.is_flag else f"{flag} VALUE")
            options += [f"{flag} {choice}" for choice in choices]
            if parameter.default not in (None, False):
                options.append(f"{flag} defaults to {parameter.default}")
    required = [p.opts[0] for p in command.params if p.required and p.opts[0].startswith("-")]
    found = {name: {"arguments": arguments, "options": options, "required": required}}
    for word, inner in getattr(command, "commands", {}).items():
        found |= commands(inner, f"{name} {word}".strip())
    return found


def parameters(function):
    """The names, with `*` before one that needs a keyword and `=` after one that has a default."""
    try:
        listed = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return []
    return [
        "*" * (each.kind is each.KEYWORD_ONLY) + each.name + "=" * (each.default is not each.empty)
        for each in listed
    ]


def python_names():
    """The parameters of each public function, class and method. An attribute has null."""
    found = {}
    for package in PACKAGES:
        if (Path(cuebook.cli.__file__).parents[1] / package).is_dir():
            module = import_module(f"cuebook.{package}")
            for name in module.__all__:
                value = getattr(module, name)
                found[f"{package}.{name}"] = parameters(value)
                if not inspect.isclass(value) or issubclass(value, Exception):
                    continue
                for member in sorted({*dir(value), *getattr(value, "__dataclass_fields__", ())}):
                    inner = getattr(value, member, None)
                    if not member.startswith("_"):
                        described = parameters(inner) if inspect.isroutine(inner) else None
                        found[f"{package}.{name}.{member}"] = described
    return found


def key_paths(value, path=""):
    """Paths such as `.sentences[].role:str`. A null has no type; `*` is a key such as a role."""
    if isinstance(value, dict):
        inner = (
            key_paths(each, f"{path}.{key if re.fullmatch('[a-z][a-z_0-9]*', key) else '*'}")
            for key, each in value.items()
        )
        return set().union(*inner) or {f"{path}:object"}
    if isinstance(value, list):
        return set().union(*(key_paths(each, f"{path}[]") for each in value)) or {f"{path}:list"}
    return {path if value is None else f"{path}:{JSON_TYPES[type(value)]}"}


def write_trees(folder):
    """Discourse trees in which each unit is a satellite of the one before, and their extracts."""
    folder.mkdir()
    rng, rows = random.Random(0), ["document,annotator,edus"]
    for number in range(6):
        units = []
        for unit in range(1, 9):
            words = " ".join("".join(rng.choices("bdgklmnprstaeiou", k=6)) for _ in range(8))
            link = ' parent="1" relname="aside"' if unit > 1 else ""
            units.append(f'<segment id="{unit}"{link}>{"we show " * (unit == 3)}{words}</segment>')
        (folder / f"t{number}.rs3").write_text(
            '<rst><header><relations><rel name="aside" type="rst"/></relations></header>'
            f"<body>{''.join(units)}</body></rst>"
        )
        rows += [f"t{number},ann,1 3", f"t{number},bob,3 {number + 1 if number > 2 else 2}"]
    (folder / "extracts.csv").write_text("\n".join(rows) + "\n")


def write_inputs(folder):
    (folder / "papers").mkdir()
    for paper in sorted((HERE.parents[1] / "data" / "sample").glob("*.xml"))[:12]:
        shutil.copy(paper, folder / "papers")
    write_trees(folder / "trees")
    (folder / "text.txt").write_text("In this paper we show that eels climb. Little is known.\n")
    (folder / "list.txt").write_text("we show that\nwe have shown that\nin contrast\n")
    (folder / "more.csv").write_text("document,annotator,edus\nt0,cy,1 3\n")
    (folder / "recipe.toml").write_text('paths = ["papers"]\nname = "cooked"\nholdout = 0.6\n')


def run(line):
    """The exit status, output and errors of one command, run in this process."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            cuebook.cli.main.main(shlex.split(line))
        except SystemExit as stopped:
            return stopped.code or 0, out.getvalue(), err.getvalue()


def session():
    lines = (HERE / "session.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def answer(line):
    """The exit status, and the paths in the JSON or the columns of the table that is printed."""
    status, out, _ = run(line)
    if line.endswith("--json"):
        return [status, " ".join(sorted(key_paths(json.loads(out)))) if out else ""]
    return [status, out.partition("\n")[0]]


def exported_columns():
    """Of the tables that the session wrote to the current folder."""
    return {
        path.name: path.read_text(encoding="utf-8-sig").partition("\n")[0].split(",")
        for path in sorted(Path().glob("out-*.csv"))
    }


def record(target):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ["CUEBOOK_DB"] = "cuebook.db"
        write_inputs(Path(folder))
        parts = {
            "commands": commands(),
            "python": python_names(),
            "session": {line: answer(line) for line in session()},
            "columns": exported_columns(),
        }
    blocks = (
        f'"{name}": {{\n'
        + ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in part.items())
        + "\n}"
        for name, part in parts.items()
    )
    with target.open("x", encoding="utf-8") as file:
        file.write("{\n" + ",\n".join(blocks) + "\n}\n")


if __name__ == "__main__":
    record(HERE / version("cuebook") / "interface.json")
