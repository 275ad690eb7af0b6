"""`cuebook corpus realign`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from cuebook.cli.app import corpus_app, example
from cuebook.cli.context import writing
from cuebook.cli.options.common import CorpusArgument, JsonFlag
from cuebook.cli.render.alignments import alignment_entries, named_document, print_alignment
from cuebook.cli.render.output import print_json, say

if TYPE_CHECKING:
    pass


@corpus_app.command(
    "realign",
    epilog=example(
        "cuebook corpus realign papers roof-moss 2 15",
        "cuebook corpus realign papers roof-moss 1 none",
    ),
)
def correct_link(
    context: typer.Context,
    name: CorpusArgument,
    document: Annotated[str, typer.Argument(metavar="DOCUMENT", help="A document's name.")],
    abstract: Annotated[
        int, typer.Argument(metavar="NUMBER", min=1, help="A sentence of its abstract, from 1.")
    ],
    to: Annotated[
        list[str],
        typer.Argument(
            metavar="TO...",
            help="Sentences of its body, from 1; or none; or auto, to take a correction back.",
        ),
    ],
    as_json: JsonFlag = False,
) -> None:
    """Correct what one sentence of an abstract is aligned with. No later run overrules it."""
    from cuebook.corpus.alignment import correct_alignment
    from cuebook.lexicon.store.documents.corpora import load_corpus, save_documents
    from cuebook.lexicon.store.log.history import CORRECTED, record_event

    words = [word.lower() for word in to]
    if words not in (["none"], ["auto"]) and not all(w.isdecimal() and len(w) < 10 for w in words):
        raise typer.BadParameter(f"TO is sentence numbers, or none, or auto; not {' '.join(to)!r}")
    sentences = None if words == ["auto"] else [int(w) - 1 for w in words if w != "none"]
    with writing(context, create=False) as db:
        corpus = load_corpus(db, name)
        before = named_document(corpus, document)
        after = correct_alignment(before, abstract - 1, sentences, corpus.language)
        old, new = (alignment_entries(each)[abstract - 1] for each in (before, after))
        if after != before:
            save_documents(db, corpus.with_documents([after]))
            change = {"document": document, "abstract": abstract, "old": old, "new": new}
            record_event(db, CORRECTED, name, change)
    if as_json:
        print_json({**new, "old": [link["sentence"] for link in old["sentences"]]})
        return
    print_alignment(new)
    was = ", ".join(str(link["sentence"]) for link in old["sentences"]) or "none"
    say(f"Before: {was}" if after != before else "Nothing changed.")
