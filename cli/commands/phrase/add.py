"""`cuebook phrase add` and `phrase list`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from cuebook.cli.app import example, phrase_app
from cuebook.cli.context import open_store, reading, writing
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
from cuebook.cli.render.output import print_json, print_table, say, warn

if TYPE_CHECKING:
    from cuebook.lexicon.phrases import Phrase
    from cuebook.lexicon.store.db.transactions import Transaction
    from cuebook.lexicon.store.lexicons import Lexicon
    from cuebook.lexicon.store.phrases import StoredPhrase

_DUPLICATES_SHOWN = 5


def phrase_json(phrase: Phrase) -> dict[str, Any]:
    return {
        "pattern": phrase.pattern,
        "quality": phrase.quality,
        "class": phrase.class_,
        "status": phrase.status,
        "note": phrase.note,
        "origin": phrase.origin,
        "quality_by": phrase.quality_by,
        "class_by": phrase.class_by,
        "status_by": phrase.status_by,
    }


def stored_phrase_json(stored: StoredPhrase) -> dict[str, Any]:
    return {
        **phrase_json(stored.phrase),
        "version": stored.version,
        "run": stored.run,
        "score": stored.score,
        "cluster": stored.cluster,
    }


def warn_of_pattern(db: Transaction, lexicon: Lexicon, stored: StoredPhrase) -> list[str]:
    """Point out undefined word classes in a new pattern, and return its near-duplicates."""
    from cuebook.lexicon.curation.selection import near_duplicates
    from cuebook.lexicon.patterns import parse_pattern
    from cuebook.lexicon.store.lexicons import load_word_classes

    used = parse_pattern(stored.phrase.pattern).class_names()
    for name in sorted(used - load_word_classes(db, lexicon).keys()):
        warn(f"{lexicon.name} does not define @{name}, which matches nothing until it does")
    near = [each.phrase for each in near_duplicates(db, lexicon, stored)]
    for p in near[:_DUPLICATES_SHOWN]:
        warn(f'near-duplicate of "{p.pattern}" ({p.status}, quality {p.quality}, {p.class_})')
    if len(near) > _DUPLICATES_SHOWN:
        more = len(near) - _DUPLICATES_SHOWN
        warn(f"and of {more:,} more; `cuebook phrase list {lexicon.name} --similar` lists them")
    return [phrase.pattern for phrase in near]


def print_phrases(phrases: Sequence[Phrase]) -> None:
    """A table of phrases, with a column for notes if any has one."""
    headers = ["Pattern", "Quality", "Class", "Status", "Origin", "Note"]
    width = len(headers) if any(phrase.note for phrase in phrases) else -1
    rows = ((p.pattern, p.quality, p.class_, p.status, p.origin, p.note)[:width] for p in phrases)
    print_table(headers[:width], rows)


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
    from cuebook.corpus.labels.schemes import default_scheme
    from cuebook.lexicon.edits import adopted
    from cuebook.lexicon.patterns import parse_pattern
    from cuebook.lexicon.phrases import Phrase
    from cuebook.lexicon.store import lexicons, phrases
    from cuebook.lexicon.store.names import check_name

    parse_pattern(pattern)
    if not open_store(context).exists():
        # Checked first, so that a slip does not leave an empty file behind.
        default_scheme().parse_class(class_)
        check_name("lexicon", name)
    with writing(context) as db:
        lexicon = lexicons.ensure_lexicon(db, name)
        phrase = phrases.check_phrase(lexicon, Phrase(pattern.strip(), quality, class_, note=note))
        held = phrases.find_phrases(db, lexicon, [phrase.pattern]).get(phrase.pattern)
        if held:
            [stored] = phrases.update_phrases(db, lexicon, [(held, adopted(held.phrase, phrase))])
        else:
            [stored] = phrases.add_phrases(db, lexicon, [phrase])
    # Outside the write, so that colleagues need not wait for it.
    with reading(context) as db:
        near = warn_of_pattern(db, lexicon, stored)
    if as_json:
        print_json({**stored_phrase_json(stored), "near_duplicates": near})
    else:
        done = "Added" if held is None else "Already had" if held == stored else "Accepted"
        say(f'{done} "{stored.phrase.pattern}" in {name}: quality {quality}, {phrase.class_}')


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
    wanted = selection(None, cluster, text, similar, status, quality, class_, origin, run)
    with reading(context) as db:
        lexicon = lexicons.get_lexicon(db, name)
        found, total = select_page(db, lexicon, wanted, sort, limit, offset)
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
