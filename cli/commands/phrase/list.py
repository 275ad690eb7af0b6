"""`cuebook phrase list`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cuebook.cli.app import example, phrase_app
from cuebook.cli.context import reading
from cuebook.cli.options.common import JsonFlag, LexiconArgument
from cuebook.cli.options.selecting import (
    ClusterOption,
    LimitOption,
    OriginOption,
    PageOption,
    RunOption,
    SimilarOption,
    StatusOption,
    TextOption,
    page_offset,
    selection,
    tell_page,
)
from cuebook.cli.render.output import print_json, print_table
from cuebook.cli.render.phrases import print_phrases, stored_phrase_json

if TYPE_CHECKING:
    from cuebook.lexicon.store.phrases import StoredPhrase


@phrase_app.command(
    "list",
    epilog=example(
        "cuebook phrase list papers --status candidate --limit 50 --page 2",
        'cuebook phrase list papers --similar "in this papre we show"',
    ),
)
def list_phrases(
    context: typer.Context,
    name: LexiconArgument,
    text: TextOption = None,
    similar: SimilarOption = None,
    cluster: ClusterOption = None,
    status: StatusOption = None,
    quality: Annotated[
        list[int] | None,
        typer.Option(
            "--quality", "--with-quality", metavar="Q", min=-1, max=3, help="Of this quality."
        ),
    ] = None,
    class_: Annotated[
        list[str] | None,
        typer.Option("--class", "--with-class", metavar="CLASS", help="Of this class."),
    ] = None,
    origin: OriginOption = None,
    run: RunOption = None,
    sort: Annotated[
        Literal["pattern", "score", "quality", "class"] | None,
        typer.Option("--sort", help="Default: by score, a run's best first; or the most similar."),
    ] = None,
    limit: LimitOption = None,
    page: PageOption = 1,
    long: Annotated[
        bool, typer.Option("--long", help="Show each phrase's run, score and version too.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """List the phrases of a lexicon, or search them.

    Phrases meet every option given. Repeat an option to allow several values.
    """
    from cuebook.lexicon.curation.selection import select_page
    from cuebook.lexicon.store import lexicons

    offset = page_offset(limit, page)
    wanted = selection(
        clusters=cluster,
        text=text,
        similar=similar,
        statuses=status,
        qualities=quality,
        classes=class_,
        origins=origin,
        run=run,
    )
    with reading(context) as db:
        lexicon = lexicons.get_lexicon(db, name)
        found, total = select_page(db, lexicon, wanted, order=sort, limit=limit, offset=offset)
    if as_json:
        print_json([stored_phrase_json(stored) for stored in found])
    elif long:
        _print_long(found)
    else:
        print_phrases([stored.phrase for stored in found])
    tell_page(limit, page, total, "phrase")


def _print_long(found: Sequence[StoredPhrase]) -> None:
    print_table(
        ["Pattern", "Quality", "Class", "Status", "Origin", "Run", "Score", "Version", "Note"],
        (
            (
                *(p.pattern, p.quality, p.class_, p.status, p.origin),
                *(s.run, None if s.score is None else f"{s.score:.2f}", str(s.version), p.note),
            )
            for s, p in ((stored, stored.phrase) for stored in found)
        ),
    )
