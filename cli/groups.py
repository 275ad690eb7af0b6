"""The command tree. Modules in `commands` hang their commands on it."""

import typer

app = typer.Typer(
    name="cuebook",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    # Plain help starts faster, and leaves the brackets of [REF] alone.
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def group(name: str, summary: str) -> typer.Typer:
    """A new group of commands under `cuebook NAME`."""
    commands = typer.Typer(no_args_is_help=True, help=summary, rich_markup_mode=None)
    app.add_typer(commands, name=name)
    return commands


def example(*lines: str) -> str:
    """An epilog that shows commands, unwrapped."""
    return "\b\nExample:\n" + "\n".join(f"  {line}" for line in lines)


corpus_app = group("corpus", "Import, inspect and export documents.")
phrase_app = group("phrase", "Add, find, change and exchange phrases.")
snapshot_app = group("snapshot", "Freeze, inspect and move versions of a lexicon.")
