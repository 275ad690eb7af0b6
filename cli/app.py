"""The command tree. Modules in `commands` hang their commands on it.

Importing and building every command would take longer than many of them take to run, so each is
imported and built when it is first asked for.
"""

from collections.abc import Callable, Iterator, Mapping, MutableMapping
from typing import Any, TypeVar, cast

import typer
import typer.main

from cuebook.cli.help import OrderedGroup, PlainCommand

F = TypeVar("F", bound=Callable[..., Any])


class Commands(typer.Typer):
    """A group whose commands share one layout of help.

    `members` has each command or inner group that is defined so far, as an application of its own.
    `loaders` has, by name, a function that imports a member's definition.
    """

    def __init__(self, name: str, **settings: Any) -> None:
        self.members: dict[str, typer.Typer] = {}
        self.loaders: dict[str, Callable[[], None]] = {}
        definition = self

        class Group(OrderedGroup):
            def __init__(self, **attributes: Any) -> None:
                super().__init__(**attributes)
                self.commands = cast(MutableMapping[str, Any], _BuiltOnDemand(definition))

        # Plain help starts faster, and leaves the brackets of [REF] alone.
        super().__init__(
            name=name, cls=Group, no_args_is_help=True, rich_markup_mode=None, **settings
        )

    def command(self, name: str | None = None, **settings: Any) -> Callable[[F], F]:
        def define(function: F) -> F:
            called = name or function.__name__.replace("_", "-")
            alone = self.members[called] = typer.Typer(add_completion=False, rich_markup_mode=None)
            return alone.command(called, cls=PlainCommand, **settings)(function)

        return define


class _BuiltOnDemand(Mapping[str, Any]):
    """The commands of a group, by name."""

    def __init__(self, group: Commands) -> None:
        self._group = group
        self._built: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        if name not in self._built:
            if load := self._group.loaders.get(name):
                load()
            member = self._group.members[name]
            build = typer.main.get_group if isinstance(member, Commands) else typer.main.get_command
            self._built[name] = build(member)
        return self._built[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._group.loaders or self._group.members)

    def __len__(self) -> int:
        return len(self._group.loaders or self._group.members)


app = Commands(
    "cuebook",
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def group(name: str, summary: str) -> typer.Typer:
    """A new group of commands under `cuebook NAME`."""
    commands = app.members[name] = Commands(name, help=summary)
    return commands


def example(*lines: str) -> str:
    """An epilog that shows commands, unwrapped."""
    return "\b\nExample:\n" + "\n".join(f"  {line}" for line in lines)


corpus_app = group("corpus", "Import, inspect and export documents.")
phrase_app = group("phrase", "Add, find, change and exchange phrases.")
snapshot_app = group("snapshot", "Freeze, inspect and move versions of a lexicon.")
lexicon_app = group("lexicon", "Create, inspect, fork and merge lexicons.")
runs_app = group("runs", "List, repeat and withdraw past acquisitions.")
