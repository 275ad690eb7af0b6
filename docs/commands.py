"""Write docs/commands.md from the help texts: `python docs/commands.py`."""

import re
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


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8", newline="\n")
