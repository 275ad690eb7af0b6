"""`cuebook corpus align`."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from cuebook.cli.app import corpus_app, example
from cuebook.cli.context import tell_next, writing
from cuebook.cli.options.common import CorpusArgument, JsonFlag
from cuebook.cli.render.output import print_json, progress_bar, say
from cuebook.corpus.errors import RefusedError

if TYPE_CHECKING:
    pass


@corpus_app.command(
    "align",
    epilog=example("cuebook corpus align papers", "cuebook corpus align az --into az-automatic"),
)
def align_abstracts(
    context: typer.Context,
    name: CorpusArgument,
    threshold: Annotated[
        float | None,
        typer.Option(
            "--threshold", metavar="X", min=0.01, max=1, help="The least similarity. Default: 0.35."
        ),
    ] = None,
    into: Annotated[
        str | None,
        typer.Option(
            "--into",
            metavar="CORPUS",
            help="Align a new copy, whose training documents lose all labels that people gave.",
        ),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Derive gold by aligning each abstract with its body.

    Documents whose gold people gave, and people's corrections, stay as they are.
    """
    from cuebook.corpus import alignment
    from cuebook.lexicon.store.documents.corpora import corpus_names, load_corpus, save_documents
    from cuebook.lexicon.store.log.history import record_event
    from cuebook.workflows.documents import alignment_headline

    threshold = alignment.THRESHOLD if threshold is None else threshold
    with writing(context, create=False) as db, progress_bar() as progress:
        corpus = load_corpus(db, name)
        if not any(document.abstract for document in corpus.documents):
            raise RefusedError(f"no document of {name!r} has an abstract apart from its body")
        held = set(corpus.documents)
        if into is not None:
            if into in corpus_names(db):
                raise RefusedError(f"there is already a corpus {into!r}; give --into a new name")
            held = set()
            corpus = replace(corpus, name=into).with_documents(
                d if d.split == "test" else alignment.without_labels(d) for d in corpus.documents
            )
        done = alignment.align_corpus(corpus, threshold, progress)
        changed = [document for document in done.corpus.documents if document not in held]
        if changed:
            save_documents(db, corpus.with_documents(changed))
            details = {"threshold": threshold, "documents": len(changed)}
            record_event(db, "aligned", corpus.name, details)
    if as_json:
        print_json(
            {
                "corpus": corpus.name,
                "threshold": threshold,
                **{str(key): done.outcomes[key] for key in alignment.OUTCOMES},
                "changed": len(changed),
                "automatic_gold": alignment.automatic_gold(done.corpus.documents),
            }
        )
        return
    say(alignment_headline(done))
    if done.outcomes["aligned"]:
        tell_next(context, f"corpus alignments {corpus.name}")
