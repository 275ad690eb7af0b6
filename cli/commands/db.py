"""`cuebook db check`, `backup`, `upgrade` and `copy`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from cuebook.cli.app import example, group
from cuebook.cli.context import open_store
from cuebook.cli.options.common import JsonFlag
from cuebook.cli.render.output import print_json, say
from cuebook.workflows.results import counted

db_app = group("db", "Check, back up, upgrade and copy the store.")

_PROBLEMS_SHOWN = 50
_COUNTED = {
    "corpora": "corpus",
    "lexicons": "lexicon",
    "phrases": "phrase",
    "snapshots": "snapshot",
    "models": "model",
}


def _holdings(rows: dict[str, int]) -> str:
    return ", ".join(counted(rows[table], noun, table) for table, noun in _COUNTED.items())


@db_app.command("check", epilog=example("cuebook db check"))
def check_store(context: typer.Context, as_json: JsonFlag = False) -> None:
    """Check the store's structure, every snapshot's hash, and each lexicon against its log.

    Nothing is changed. Exits with 1 if anything is wrong.
    """
    from cuebook.lexicon.store import integrity
    from cuebook.lexicon.store.db.errors import StoreError

    store = open_store(context)
    with store.reading() as db:
        problems = integrity.check_store(db)
        rows = {} if problems else integrity.count_rows(db)
    if as_json:
        counts = {table: rows.get(table) for table in _COUNTED}
        print_json({"ok": not problems, **counts, "problems": [asdict(p) for p in problems]})
    elif not problems:
        say(f"{store.location.shown} is whole: {_holdings(rows)}")
    else:
        for problem in problems[:_PROBLEMS_SHOWN]:
            say(f"{problem.check}: {problem.message}")
    if problems:
        raise StoreError(
            f"the store {store.location.shown} has {counted(len(problems), 'problem')}; "
            "keep a copy of it, and restore it from a backup"
        )


@db_app.command("backup", epilog=example("cuebook db backup", "cuebook db backup monday.db"))
def backup_store(
    context: typer.Context,
    path: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="A new file. Default: a dated one beside the store."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Save the whole store as a SQLite file, which --db opens. Others may go on working."""
    from cuebook.lexicon.store import maintenance

    store = open_store(context)
    written = maintenance.backup_store(store, path)
    if as_json:
        print_json({"file": str(written), "bytes": written.stat().st_size})
    else:
        say(f"Backed up {store.location.shown} to {written}")


@db_app.command("upgrade", epilog=example("cuebook db upgrade"))
def upgrade_store(context: typer.Context, as_json: JsonFlag = False) -> None:
    """Bring a store from an older Cuebook up to date. A SQLite file is backed up first."""
    from cuebook.lexicon.store import maintenance

    store = open_store(context)
    done = maintenance.upgrade_store(store)
    if as_json:
        print_json({"old": done.old, "new": done.new, "backup": done.backup and str(done.backup)})
    elif done.old == done.new:
        say(f"{store.location.shown} is up to date, with schema {done.new}")
    else:
        kept = f"; as it was, it is in {done.backup}" if done.backup else ""
        say(f"Upgraded {store.location.shown} from schema {done.old} to {done.new}{kept}")


@db_app.command(
    "copy",
    epilog=example(
        "cuebook db copy postgresql://USER@localhost/team",
        "cuebook --db postgresql://USER@localhost/team db copy laptop.db",
    ),
)
def copy_store(
    context: typer.Context,
    target: Annotated[
        str, typer.Argument(metavar="PATH_OR_URL", help="A new file or an empty database.")
    ],
    as_json: JsonFlag = False,
) -> None:
    """Copy the whole store, with its history, between SQLite and PostgreSQL."""
    from cuebook.lexicon.store import maintenance
    from cuebook.lexicon.store.db.database import Store

    source, copy = open_store(context), Store(target)
    rows = maintenance.copy_store(source, copy)
    if as_json:
        print_json({"target": copy.location.shown, **{table: rows[table] for table in _COUNTED}})
    else:
        say(f"Copied {source.location.shown} to {copy.location.shown}: {_holdings(rows)}")
