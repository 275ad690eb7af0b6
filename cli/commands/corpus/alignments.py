"""`cuebook corpus alignments`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cuebook.cli.app import corpus_app, example
from cuebook.cli.context import reading, stamp_json
from cuebook.cli.options.common import CorpusArgument, JsonFlag
from cuebook.cli.render.alignments import alignment_entries, named_document, print_alignment
from cuebook.cli.render.output import print_json, print_table, tell
from cuebook.corpus.errors import RefusedError

if TYPE_CHECKING:
    from cuebook.corpus.documents import Document


@corpus_app.command(
    "alignments",
    epilog=example(
        "cuebook corpus alignments papers", "cuebook corpus alignments papers roof-moss"
    ),
)
def list_alignments(
    context: typer.Context,
    name: CorpusArgument,
    document: Annotated[
        str | None, typer.Argument(metavar="[DOCUMENT]", help="Only this one, with runners-up.")
    ] = None,
    split: Annotated[
        Literal["train", "test"], typer.Option("--split", help="The side to list.")
    ] = "train",
    body: Annotated[
        bool, typer.Option("--body", help="List DOCUMENT's sentences with their numbers instead.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """List each sentence of the abstracts with the body sentence that it is aligned with.

    Sentences are numbered from 1, as `corpus realign` takes them.
    """
    from cuebook.lexicon.store.documents.corpora import load_corpus
    from cuebook.lexicon.store.log.history import CORRECTED, list_events

    if body and document is None:
        raise typer.BadParameter("--body needs a DOCUMENT")
    with reading(context) as db:
        corpus, events = load_corpus(db, name), list_events(db, CORRECTED, name)
    documents = sorted(corpus.part(split).documents, key=lambda each: each.name)
    if document is not None:
        documents = [named_document(corpus, document)]
        if documents[0].split != split:
            side = documents[0].split
            raise RefusedError(f"{document!r} is a {side} document; to see it, pass --split {side}")
    if body:
        _print_body(documents[0], as_json)
        return
    stamps = {(e.details["document"], e.details["abstract"]): stamp_json(e.stamp) for e in events}
    entries = [
        {**entry, "corrected": stamps.get((each.name, entry["abstract"]))}
        for each in documents
        for entry in alignment_entries(each, corpus.language if document else None)
    ]
    if as_json:
        print_json(entries)
    elif not any(each.alignments for each in documents) and document is None:
        tell(f"nothing is aligned in the {split} split; `cuebook corpus align {name}` does that")
    else:
        for entry in entries:
            print_alignment(entry)


def _print_body(document: Document, as_json: bool) -> None:
    rows = [(number, s.gold, s.text) for number, s in enumerate(document.sentences, 1)]
    if as_json:
        print_json([dict(zip(("sentence", "gold", "text"), row, strict=True)) for row in rows])
    else:
        print_table(["Sentence", "Gold", "Text"], ((n, "gold" * g, text) for n, g, text in rows))
