"""`cuebook lexicon list`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import typer

from cuebook.cli.app import example, lexicon_app
from cuebook.cli.context import listing
from cuebook.cli.options.common import JsonFlag
from cuebook.cli.render.lexicons import lexicon_json
from cuebook.cli.render.output import print_json, print_table

if TYPE_CHECKING:
    pass


@lexicon_app.command("list", epilog=example("cuebook lexicon list"))
def list_lexicons(context: typer.Context, as_json: JsonFlag = False) -> None:
    """List the lexicons in the store."""
    from cuebook.lexicon.store import lexicons

    found = listing(
        context, lambda db: [lexicon_json(db, each) for each in lexicons.list_lexicons(db)]
    )
    if as_json:
        print_json(found)
    else:
        keys = ("name", "scheme", "language", "accepted", "candidates", "rejected", "snapshots")
        print_table([key.title() for key in keys], ([row[key] for key in keys] for row in found))
