"""The command tree. Modules in `commands` hang their commands on it."""

from collections.abc import Callable
from typing import Any, TypeVar

import typer

from cuebook.cli.help import OrderedGroup, PlainCommand

F = TypeVar("F", bound=Callable[..., Any])


class Commands(typer.Typer):
    """A group whose commands share one layout of help."""

    def command(self, *args: Any, **kwargs: Any) -> Callable[[F], F]:
        return super().command(*args, cls=PlainCommand, **kwargs)


app = Commands(
    name="cuebook",
    cls=OrderedGroup,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    # Plain help starts faster, and leaves the brackets of [REF] alone.
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def group(name: str, summary: str) -> typer.Typer:
    """A new group of commands under `cuebook NAME`."""
    commands = Commands(cls=OrderedGroup, no_args_is_help=True, help=summary, rich_markup_mode=None)
    app.add_typer(commands, name=name)
    return commands


def example(*lines: str) -> str:
    """An epilog that shows commands, unwrapped."""
    return "\b\nExample:\n" + "\n".join(f"  {line}" for line in lines)


corpus_app = group("corpus", "Import, inspect and export documents.")
phrase_app = group("phrase", "Add, find, change and exchange phrases.")
snapshot_app = group("snapshot", "Freeze, inspect and move versions of a lexicon.")
lexicon_app = group("lexicon", "Create, inspect, fork and merge lexicons.")
runs_app = group("runs", "List, repeat and withdraw past acquisitions.")
