"""Write docs/commands.md from the help texts, and docs/python.md from the public names.

Run it as `python docs/commands.py`.
"""

import ast
import inspect
import re
import textwrap
from collections.abc import Iterator
from dataclasses import is_dataclass
from importlib import import_module
from pathlib import Path

import typer
import typer.main

from cuebook.cli.help import OrderedGroup, parameter_rows, summary
from cuebook.cli.main import app

PAGE = Path(__file__).with_suffix(".md")
INTRODUCTION = """\
# Commands

<!-- Generated from the help texts by `python docs/commands.py`. Edit those, not this page. -->

```text
cuebook [--db PATH_OR_URL] COMMAND
```

The store is `--db`, or else `CUEBOOK_DB`, or else `./cuebook.db`; it is created on the first write.
Data goes to stdout, and progress and warnings go to stderr. The exit status is 0 for success, 1 for
a refusal or a failed check, and 2 for wrong usage. Every command takes `--help`, and `--json`,
which prints one JSON value.

| In options | Meaning |
|---|---|
| `SNAPSHOT` | `NAME@3`, `NAME@TAG` or `NAME@latest` |
| `--into` | the lexicon or corpus that receives the result |
| `--top N` | show the best N of a ranking |
| `--limit N` | show at most N rows of a listing |
| `--dry-run` | say what would change, and save nothing |

| In JSON | Meaning |
|---|---|
| rates | fractions, with `low` and `high` as the ends of the 95% interval |
| `added`, `changed`, `removed` | counts |
| `change` | the number that `log --change` and `undo --change` take |
| `ref`, `snapshot` | a snapshot's reference: `ref` in its own record, `snapshot` in others |
| `sentence`, `edu` | a place in the document, counted from 1 |
| `start`, `end` | half-open offsets in code points, counted from 0 |
| `seen` | whether the documents scored had fed the lexicon or model |
"""
PYTHON_PAGE = PAGE.with_name("python.md")
PACKAGES = ("workflows", "corpus", "lexicon", "acquisition", "classifier")
PYTHON_INTRODUCTION = """\
# Python reference

<!-- Generated from the docstrings by `python docs/commands.py`. Edit those, not this page. -->

These are the public names, which keep working in later releases. `cuebook.workflows` does what the
commands do, on a store. The other packages work on values in memory. Expected errors derive from
`cuebook.corpus.CuebookError`. Each [tutorial](../README.md#tutorials) ends with an example.
"""
_WIDTH = 100


def commands(command, name="cuebook", parent=None):
    """The context of each command at or below `command`, in the order of the help."""
    context = typer.Context(command, parent, name)
    if not isinstance(command, OrderedGroup):
        yield context
        return
    for names in command.sections().values():
        for each in names:
            yield from commands(command.commands[each], each, context)


def reference() -> str:
    root = typer.main.get_command(app)
    top = typer.Context(root, None, "cuebook")
    index, body = ["| Topic | Commands |", "|---|---|"], []
    for title, names in root.sections().items():
        found = [context for name in names for context in commands(root.commands[name], name, top)]
        paths = [context.command_path.removeprefix("cuebook ") for context in found]
        links = ", ".join(f"[{path}](#{path.replace(' ', '-')})" for path in paths)
        index.append(f"| {title} | {links} |")
        body += [f"## {title}", *map(_entry, paths, found)]
    return "\n\n".join([INTRODUCTION.strip(), "\n".join(index), *body]) + "\n"


def _entry(path, context) -> str:
    command = context.command
    parts = [f"### {path}", _prose(summary(command))]
    for paragraph in command.help.split("\n\n")[1:]:
        verbatim = paragraph.startswith("\b\n")
        parts.append(f"```text\n{paragraph[2:]}\n```" if verbatim else _prose(paragraph))
    usage = " ".join(command.collect_usage_pieces(context))
    parts.append(f"```text\ncuebook {path} {usage}\n```")
    rows = [
        f"| `{name}` | {_prose(meaning)} |".replace(name, name.replace("|", "\\|"), 1)
        for kind in ("argument", "option")
        for name, meaning in parameter_rows(command, context, kind)
        if name != "--json" and not name.endswith("--help")
    ]
    if rows:
        parts.append("\n".join(["| Argument or option | Meaning |", "|---|---|", *rows]))
    examples = (line.strip() for line in command.epilog.splitlines()[2:])
    return "\n\n".join([*parts, "\n".join(["```sh", *examples, "```"])])


def _prose(text: str) -> str:
    """Help as Markdown: what stands outside backticks stays plain text."""
    pieces = " ".join(text.split()).split("`")
    pieces[::2] = [re.sub(r"[*<|~]", r"\\\g<0>", piece) for piece in pieces[::2]]
    return "`".join(pieces)


def python_reference() -> str:
    index, body = ["| Package | Names |", "|---|---|"], []
    for package in (import_module(f"cuebook.{name}") for name in PACKAGES):
        short = package.__name__.removeprefix("cuebook.")
        names = sorted(getattr(package, "__all__", ()), key=lambda name: (name[0].isupper(), name))
        links = ", ".join(f"[{name}](#{short}{name.lower()})" for name in names)
        index.append(f"| `{package.__name__}` | {links} |")
        body += [f"## {package.__name__}", inspect.getdoc(package)]
        for name in names:
            body += [f"### {short}.{name}", *_documented(name, getattr(package, name))]
    return "\n\n".join([PYTHON_INTRODUCTION.strip(), "\n".join(index), *body]) + "\n"


def _documented(name: str, value: object) -> Iterator[str]:
    """A name's declaration and docstring. They are read from the source, where types are short."""
    value = inspect.unwrap(value)
    if not (inspect.isclass(value) or inspect.isfunction(value)):
        yield f"```py\n{name} = {value!r}\n```"
        return
    node = ast.parse(textwrap.dedent(inspect.getsource(value))).body[0]
    if isinstance(node, ast.FunctionDef):
        for defaults in (node.args.defaults, node.args.kw_defaults):
            defaults[:] = [_spelt_out(default, value.__globals__) for default in defaults]
    lines = _class_lines(node) if isinstance(node, ast.ClassDef) else [_signature(node)]
    yield "\n".join(["```py", *lines, "```"])
    if docstring := ast.get_docstring(node):
        yield docstring


def _spelt_out(default: ast.expr | None, scope: dict[str, object]) -> ast.expr | None:
    """A default that names a constant, replaced by a value that the reader could type."""
    if not (isinstance(default, ast.Name) and default.id.isupper()):
        return default
    value = scope[default.id]
    if isinstance(value, int | str):
        return ast.Constant(value)
    if is_dataclass(value) and value == type(value)():
        return ast.Name(f"{type(value).__name__}()")
    return default


def _class_lines(node: ast.ClassDef) -> Iterator[str]:
    bases = ", ".join(map(ast.unparse, node.bases))
    yield f"class {node.name}({bases})" if bases else f"class {node.name}"
    for member in node.body:
        if isinstance(member, ast.AnnAssign) and not member.target.id.startswith("_"):
            yield f"    {ast.unparse(member)}"
        elif isinstance(member, ast.FunctionDef) and re.match("[^_]|__init__", member.name):
            if docstring := ast.get_docstring(member):
                yield f"    # {docstring.splitlines()[0]}"
            yield textwrap.indent(_signature(member), "    ")


def _signature(node: ast.FunctionDef) -> str:
    decorators = [ast.unparse(each) for each in node.decorator_list]
    returns = ast.unparse(node.returns)
    if any(each.endswith("property") for each in decorators):
        return f"{node.name}: {returns}  # read-only"
    shown = [f"@{each}\n" for each in decorators if each.endswith(("method", "contextmanager"))]
    parameters = re.sub(r"(?<=\S)=(?=\S)", " = ", ast.unparse(node.args))
    if len(node.name + parameters + returns) > _WIDTH - 14:
        each = re.split(r", (?=\*|\w+:)", parameters)
        parameters = "".join(["\n", *(f"    {parameter},\n" for parameter in each)])
    return f"{''.join(shown)}def {node.name}({parameters}) -> {returns}"


if __name__ == "__main__":
    PYTHON_PAGE.write_text(python_reference(), encoding="utf-8", newline="\n")
    PAGE.write_text(reference(), encoding="utf-8", newline="\n")
