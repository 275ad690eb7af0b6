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
    CuesOption,
    EntryOption,
    LimitOption,
    OriginOption,
    PageOption,
    RoleOption,
    RunOption,
    SimilarOption,
    StatusOption,
    TextOption,
    WithFunctionOption,
    page_offset,
    selection,
    tell_page,
)
from cuebook.cli.render.output import print_json, say, say_wrapped
from cuebook.cli.render.phrases import (
    entry_json,
    label_json,
    marked_headword,
    print_columns,
    print_entries,
    spelt_out,
    stored_phrase_json,
    word_class_lines,
)

if TYPE_CHECKING:
    from cuebook.lexicon.curation.listing import ListedEntry
    from cuebook.lexicon.store.phrases import StoredPhrase


@phrase_app.command(
    "list",
    epilog=example(
        "cuebook phrase list papers --entries --role RESU --word-classes",
        "cuebook phrase list papers --status candidate --limit 50 --page 2",
        'cuebook phrase list papers --similar "in this papre we show"',
    ),
)
def list_phrases(
    context: typer.Context,
    name: LexiconArgument,
    text: TextOption = None,
    similar: SimilarOption = None,
    entry: EntryOption = None,
    cluster: ClusterOption = None,
    role: RoleOption = None,
    cues: CuesOption = None,
    with_function: WithFunctionOption = None,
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
        bool, typer.Option("--long", help="Show origin, run, score and version too.")
    ] = False,
    by_entry: Annotated[
        bool, typer.Option("--entries", help="A row for each entry, with its wordings.")
    ] = False,
    word_classes: Annotated[
        bool, typer.Option("--word-classes", help="Spell out the word classes that are used.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """List the phrases or entries of a lexicon, or search them.

    Phrases meet every option given. Repeat an option to allow several values.
    """
    from cuebook.lexicon.curation.listing import load_listing
    from cuebook.lexicon.curation.selection import select_entries, select_page
    from cuebook.lexicon.store import lexicons

    if by_entry and (sort or long):
        raise typer.BadParameter("it does not go with --sort or --long", param_hint="--entries")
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
        entries=entry,
        roles=role,
        functions=with_function,
        cues=cues,
    )
    with reading(context) as db:
        lexicon = lexicons.get_lexicon(db, name)
        defined = lexicons.load_word_classes(db, lexicon)
        if by_entry:
            listing = select_entries(db, lexicon, wanted)
            entries, total = list(listing.entries[offset:][:limit]), len(listing.entries)
            found = [listing.phrases[entry.phrases[0]] for entry in entries]
        else:
            found, total = select_page(db, lexicon, wanted, order=sort, limit=limit, offset=offset)
            holders = load_listing(db, lexicon, [stored.id for stored in found]).by_phrase()
            entries = [holders[stored.id] for stored in found]
    if as_json:
        records = [
            entry_json(entry, listing)
            if by_entry
            else label_json(entry) | stored_phrase_json(stored)
            for entry, stored in zip(entries, found, strict=True)
        ]
        for record in records if word_classes else ():
            patterns = record.get("patterns") or [record["pattern"]]
            record["word_classes"] = spelt_out(patterns, defined)
        print_json(records)
    else:
        if by_entry:
            print_entries(entries, listing)
        else:
            _print_phrases(entries, found, long=long)
        heads = (stored.phrase.pattern for stored in found)
        if word_classes and (lines := word_class_lines(heads, defined)):
            say()
            for line in lines:
                say_wrapped(line, indent=0, hanging=2)
    if by_entry:
        tell_page(limit, page, total, "entry or cue", "entries and cues")
    else:
        tell_page(limit, page, total, "phrase")


def _print_phrases(
    entries: Sequence[ListedEntry], found: Sequence[StoredPhrase], *, long: bool
) -> None:
    phrases = [stored.phrase for stored in found]
    columns: dict[str, Sequence[object]] = {
        "Headword": [marked_headword(entry) for entry in entries],
        "Pattern": [phrase.pattern for phrase in phrases],
        "Quality": [phrase.quality for phrase in phrases],
        "Class": [phrase.class_ for phrase in phrases],
        "Status": [phrase.status for phrase in phrases],
    }
    if long:
        columns |= {
            "Origin": [phrase.origin for phrase in phrases],
            "Run": [stored.run for stored in found],
            "Score": [None if each.score is None else f"{each.score:.2f}" for each in found],
            "Version": [str(stored.version) for stored in found],
        }
    columns["Function"] = [entry.function for entry in entries]
    columns["Note"] = [phrase.note for phrase in phrases]
    print_columns(columns, optional=("Function", "Note"))
