"""`cuebook phrase add`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from cuebook.cli.app import example, phrase_app
from cuebook.cli.context import open_store, reading
from cuebook.cli.options.common import JsonFlag, LexiconArgument
from cuebook.cli.render.output import print_json, say, warn_of
from cuebook.cli.render.phrases import label_json, stored_phrase_json

if TYPE_CHECKING:
    pass


@phrase_app.command(
    "add",
    epilog=example('cuebook phrase add papers "in this @PAPER we ~show" --quality 3 --class PU/PR'),
)
def add_phrase(
    context: typer.Context,
    name: LexiconArgument,
    pattern: Annotated[str, typer.Argument(metavar="PATTERN", help="The phrase, in quotes.")],
    quality: Annotated[
        int, typer.Option("--quality", metavar="Q", min=-1, max=3, help="-1, 0, 1, 2 or 3.")
    ],
    class_: Annotated[
        str, typer.Option("--class", metavar="CLASS", help="A role, a confusion pair or ZERO.")
    ] = "ZERO",
    note: Annotated[
        str, typer.Option("--note", metavar="TEXT", help="A note to keep with the phrase.")
    ] = "",
    as_json: JsonFlag = False,
) -> None:
    """Add an accepted phrase, creating the lexicon if need be.

    A phrase that a run proposed takes your values. One that a person has graded is refused.
    Near-duplicates are pointed out.
    """
    from cuebook.lexicon.curation.listing import load_listing
    from cuebook.lexicon.store.lexicons import get_lexicon
    from cuebook.workflows.curating import phrases

    added = phrases.add_phrase(
        open_store(context), name, pattern, quality=quality, class_=class_, note=note
    )
    warn_of(added.caveats)
    if as_json:
        with reading(context) as db:
            listing = load_listing(db, get_lexicon(db, name), [added.stored.id])
        label = label_json(listing.by_phrase()[added.stored.id])
        values = stored_phrase_json(added.stored)
        print_json({**label, **values, "near_duplicates": added.near_duplicates})
    else:
        done = {"added": "Added", "unchanged": "Already had", "accepted": "Accepted"}[added.outcome]
        say(f'{done} "{added.phrase.pattern}" in {name}: quality {quality}, {added.phrase.class_}')
