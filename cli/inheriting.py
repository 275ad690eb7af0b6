"""`--from SNAPSHOT`: how a command starts a lexicon from an existing one."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from cuebook.cli.render.output import counted, tell

if TYPE_CHECKING:
    from cuebook.lexicon.snapshots import Snapshot
    from cuebook.lexicon.store.db.transactions import Transaction

FromOption = Annotated[
    str | None,
    typer.Option("--from", metavar="SNAPSHOT", help="Start from this snapshot's phrases."),
]


def inherit(db: Transaction, name: str, inherited: Snapshot) -> None:
    """Fork the snapshot as the lexicon `name`. One that exists takes it in, and keeps its own."""
    from cuebook.lexicon.curation.forks import fork_lexicon, merge_snapshot
    from cuebook.lexicon.store.lexicons import add_seen, find_lexicon

    lexicon = find_lexicon(db, name)
    if lexicon is None:
        fork_lexicon(db, name, inherited)
    elif inherited.lexicon == name or any(
        parent and parent.ref == inherited.ref for parent in (lexicon.parent, *lexicon.merged)
    ):
        # Merging again would bring back what has been removed since.
        add_seen(db, lexicon, inherited.seen)
        return
    else:
        merge_snapshot(db, lexicon, inherited, [], prefer="ours")
    tell(
        f"note: {name} takes {counted(len(inherited.phrases), 'phrase')} from {inherited.ref}, "
        f"and counts the {counted(len(inherited.seen), 'document')} that fed them as seen"
    )
