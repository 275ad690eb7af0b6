"""`cuebook phrase add` and `phrase list`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from cuebook.cli.groups import example, phrase_app
from cuebook.cli.options import JsonFlag, LexiconArgument
from cuebook.cli.output import counted, print_json, print_table, say, tell, warn
from cuebook.cli.stores import open_store, reading, writing
from cuebook.corpus.errors import RefusedError

if TYPE_CHECKING:
    from cuebook.lexicon.phrases import Phrase
    from cuebook.lexicon.store.phrases import StoredPhrase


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
        str, typer.Option("--class", metavar="C", help="A role, a confusion pair or ZERO.")
    ] = "ZERO",
    note: Annotated[str, typer.Option("--note", help="A note to keep with the phrase.")] = "",
    as_json: JsonFlag = False,
) -> None:
    """Add an accepted phrase, creating the lexicon if need be.

    A phrase that a run proposed takes your values. One that a person has graded is refused.
    """
    from cuebook.corpus.schemes import default_scheme
    from cuebook.lexicon.patterns import parse_pattern
    from cuebook.lexicon.phrases import Phrase
    from cuebook.lexicon.store import lexicons, phrases
    from cuebook.lexicon.store.names import check_name

    used = parse_pattern(pattern).class_names()
    if not open_store(context).exists():
        # Checked first, so that a slip does not leave an empty file behind.
        default_scheme().parse_class(class_)
        check_name("lexicon", name)
    with writing(context) as db:
        lexicon = lexicons.ensure_lexicon(db, name)
        phrase = phrases.check_phrase(lexicon, Phrase(pattern.strip(), quality, class_, note=note))
        held = phrases.find_phrases(db, lexicon, [phrase.pattern]).get(phrase.pattern)
        if held:
            [stored] = phrases.update_phrases(db, lexicon, [(held, _adopted(held.phrase, phrase))])
        else:
            [stored] = phrases.add_phrases(db, lexicon, [phrase])
        undefined = used - lexicons.load_word_classes(db, lexicon).keys()
    for word_class in sorted(undefined):
        warn(f"{name} does not define @{word_class}, which matches nothing until it does")
    if as_json:
        print_json(stored_phrase_json(stored))
    else:
        done = "Added" if held is None else "Already had" if held == stored else "Accepted"
        say(f'{done} "{stored.phrase.pattern}" in {name}: quality {quality}, {phrase.class_}')


def _adopted(held: Phrase, wanted: Phrase) -> Phrase:
    """`held` with a person's values. Adding must not quietly overwrite a colleague's."""
    if (
        (held.quality_by == "person" and held.quality != wanted.quality)
        or (held.class_by == "person" and held.class_ != wanted.class_)
        or (held.note and wanted.note not in ("", held.note))
        or held.status == "rejected"
    ):
        raise RefusedError(
            f'the lexicon already has "{held.pattern}" ({held.status}, quality {held.quality}, '
            f"{held.class_}); change it with `cuebook phrase edit`"
        )
    return replace(wanted, pattern=held.pattern, origin=held.origin, note=wanted.note or held.note)


@phrase_app.command(
    "list", epilog=example("cuebook phrase list papers --sort score --limit 50 --page 2")
)
def list_phrases(
    context: typer.Context,
    name: LexiconArgument,
    sort: Annotated[
        Literal["pattern", "score", "quality", "class"],
        typer.Option("--sort", help="The order; score puts a run's best first."),
    ] = "pattern",
    limit: Annotated[
        int | None,
        typer.Option("--limit", metavar="N", min=1, help="Phrases on a page. Default: all."),
    ] = None,
    page: Annotated[int, typer.Option("--page", metavar="N", min=1, help="The page to show.")] = 1,
    as_json: JsonFlag = False,
) -> None:
    """List the phrases of a lexicon."""
    from cuebook.lexicon.store import lexicons, phrases

    if page > 1 and limit is None:
        raise typer.BadParameter("give --limit too, for the size of a page", param_hint="--page")
    offset = (page - 1) * (limit or 0)
    with reading(context) as db:
        lexicon = lexicons.get_lexicon(db, name)
        found = phrases.list_phrases(db, lexicon, order=sort, limit=limit, offset=offset)
        total = phrases.count_phrases(db, lexicon)
    if as_json:
        print_json([stored_phrase_json(stored) for stored in found])
    else:
        print_phrases([stored.phrase for stored in found])
    if limit and len(found) < total:
        tell(f"page {page:,} of {-(-total // limit):,}; {counted(total, 'phrase')} in all")
