"""How a command reaches the store that `--db` names. SQLAlchemy is imported only when it does."""

from __future__ import annotations

import shlex
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import typer

from cuebook.cli.render.output import tell, warn_of
from cuebook.corpus.errors import InputError

if TYPE_CHECKING:
    from cuebook.lexicon.snapshots import Snapshot
    from cuebook.lexicon.store.db.database import Store
    from cuebook.lexicon.store.db.transactions import Stamp, Transaction
    from cuebook.lexicon.store.lexicons import Lexicon

T = TypeVar("T")


def open_store(context: typer.Context) -> Store:
    from cuebook.lexicon.store.db.database import Store

    return Store(context.obj, notify=lambda message: tell(f"note: {message}"))


def command_name(context: typer.Context) -> str:
    """The command as the log names it, such as `phrase add`."""
    return context.command_path.partition(" ")[2]


def reading(context: typer.Context) -> AbstractContextManager[Transaction]:
    return open_store(context).reading()


def writing(
    context: typer.Context, create: bool = True, dry_run: bool = False
) -> AbstractContextManager[Transaction]:
    """The command's one transaction, logged under its name, such as `phrase add`.

    A command that can only change what is there passes `create=False`.
    """
    return open_store(context).writing(command_name(context), create=create, dry_run=dry_run)


def listing(context: typer.Context, read: Callable[[Transaction], list[T]]) -> list[T]:
    """What `read` lists; or nothing, with a word on stderr, where there is no store yet."""
    from cuebook.lexicon.store.db.errors import NoStoreError

    try:
        with reading(context) as db:
            return read(db)
    except NoStoreError as missing:
        tell(str(missing))
        return []


def lexicon_listing(
    context: typer.Context,
    name: str | None,
    read: Callable[[Transaction, Lexicon | None], list[T]],
) -> list[T]:
    """What `read` lists for the named lexicon, which must exist, or else for the whole store."""
    from cuebook.lexicon.store.lexicons import get_lexicon

    if name is None:
        return listing(context, lambda db: read(db, None))
    with reading(context) as db:
        return read(db, get_lexicon(db, name))


def resolve_snapshot(context: typer.Context, ref: str, db: Transaction | None = None) -> Snapshot:
    """The snapshot that a user named, with any warning. Pass `db` if a transaction is open."""
    from cuebook.workflows import snapshots

    if db is None:
        snapshot = snapshots.resolve_snapshot(open_store(context), ref)
    else:
        snapshot = snapshots.snapshot_in(db, ref)
    warn_of(snapshots.rules_caveats(snapshot))
    return snapshot


def refuse_store(context: typer.Context, file: Path) -> None:
    """An export replaces its target, which must not be the store."""
    # `extract` needs no store: it does not load SQLAlchemy for a new file, or fail on a bad --db.
    if file.exists():
        with suppress(InputError):
            open_store(context).location.refuse_overwriting(file)


def tell_next(context: typer.Context, command: str) -> None:
    """Suggest a command, on the store that the user typed."""
    source = context.find_root().get_parameter_source("db")
    typed = source is not None and source.name == "COMMANDLINE"
    store = f"--db {shlex.quote(open_store(context).location.shown)} " if typed else ""
    tell(f"Next: cuebook {store}{command}")


def short_hash(hash_: str) -> str:
    return hash_[:12]


def stamp_json(stamp: Stamp) -> dict[str, str]:
    return {"author": stamp.author, "time": stamp.time.isoformat()}


def stamp_time(stamp: Stamp) -> str:
    """The local time, to the minute."""
    return stamp.time.astimezone().strftime("%Y-%m-%d %H:%M")
