"""`cuebook corpus list`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import typer

from cuebook.cli.app import corpus_app, example
from cuebook.cli.context import listing
from cuebook.cli.options.common import JsonFlag
from cuebook.cli.render.corpora import corpus_summary
from cuebook.cli.render.output import print_json, print_table

if TYPE_CHECKING:
    pass


@corpus_app.command("list", epilog=example("cuebook corpus list"))
def list_corpora(context: typer.Context, as_json: JsonFlag = False) -> None:
    """List the corpora in the store."""
    from cuebook.lexicon.store.documents.corpora import corpus_info, corpus_names

    found = listing(
        context, lambda db: [corpus_summary(corpus_info(db, n)) for n in corpus_names(db)]
    )
    if as_json:
        print_json(found)
    else:
        keys = ("name", "scheme", "language", "documents", "train", "test", "sentences", "gold")
        print_table([key.title() for key in keys], ([row[key] for key in keys] for row in found))
