"""`cuebook corpus align`, `corpus alignments` and `corpus realign`."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from cuebook.cli.app import corpus_app, example
from cuebook.cli.context import reading, stamp_json, tell_next, writing
from cuebook.cli.options.common import CorpusArgument, JsonFlag
from cuebook.cli.render.output import print_json, print_table, progress_bar, say, tell
from cuebook.corpus.errors import RefusedError

if TYPE_CHECKING:
    from cuebook.corpus.documents import Corpus, Document

_RUNNERS_UP = 3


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
    from cuebook.lexicon.store.corpora import corpus_names, load_corpus, save_documents
    from cuebook.lexicon.store.history import record_event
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
    from cuebook.lexicon.store.corpora import load_corpus
    from cuebook.lexicon.store.history import CORRECTED, list_events

    if body and document is None:
        raise typer.BadParameter("--body needs a DOCUMENT")
    with reading(context) as db:
        corpus, events = load_corpus(db, name), list_events(db, CORRECTED, name)
    documents = sorted(corpus.part(split).documents, key=lambda each: each.name)
    if document is not None:
        documents = [_named(corpus, document)]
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
        for entry in _entries(each, corpus.language if document else None)
    ]
    if as_json:
        print_json(entries)
    elif not any(each.alignments for each in documents) and document is None:
        tell(f"nothing is aligned in the {split} split; `cuebook corpus align {name}` does that")
    else:
        for entry in entries:
            _print_entry(entry)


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
    from cuebook.lexicon.store.corpora import load_corpus, save_documents
    from cuebook.lexicon.store.history import CORRECTED, record_event

    words = [word.lower() for word in to]
    if words not in (["none"], ["auto"]) and not all(w.isdecimal() and len(w) < 10 for w in words):
        raise typer.BadParameter(f"TO is sentence numbers, or none, or auto; not {' '.join(to)!r}")
    sentences = None if words == ["auto"] else [int(w) - 1 for w in words if w != "none"]
    with writing(context, create=False) as db:
        corpus = load_corpus(db, name)
        before = _named(corpus, document)
        after = correct_alignment(before, abstract - 1, sentences, corpus.language)
        old, new = (_entries(each)[abstract - 1] for each in (before, after))
        if after != before:
            save_documents(db, corpus.with_documents([after]))
            change = {"document": document, "abstract": abstract, "old": old, "new": new}
            record_event(db, CORRECTED, name, change)
    if as_json:
        print_json({**new, "old": [link["sentence"] for link in old["sentences"]]})
        return
    _print_entry(new)
    was = ", ".join(str(link["sentence"]) for link in old["sentences"]) or "none"
    say(f"Before: {was}" if after != before else "Nothing changed.")


def _named(corpus: Corpus, name: str) -> Document:
    from cuebook.lexicon.store.names import not_found

    documents = {document.name: document for document in corpus.documents}
    if name not in documents:
        raise not_found("document", name, documents, f"the corpus {corpus.name!r} is empty")
    return documents[name]


def _entries(document: Document, language: str | None = None) -> list[dict[str, Any]]:
    """One for each sentence of the abstract. Given the `language`, with runners-up."""
    from cuebook.corpus.alignment import similarities

    def sentence(index: int, similarity: float | None) -> dict[str, Any]:
        text = document.sentences[index].text
        return {"sentence": index + 1, "similarity": similarity, "text": text}

    table = similarities(document, language) if language else None
    entries = []
    for index, own in enumerate(document.abstract):
        links = [link for link in document.alignments if link.abstract == index]
        linked = {link.sentence: link.similarity for link in links if link.sentence is not None}
        entry: dict[str, Any] = {
            "document": document.name,
            "abstract": index + 1,
            "text": own.text,
            "set_by": links[0].set_by if links else None,
            "sentences": [sentence(*link) for link in linked.items()],
        }
        if table is not None:
            row = table[index].tolist()
            ranked = sorted(range(len(row)), key=lambda i: -row[i])
            others = [sentence(i, row[i]) for i in ranked if row[i] and i not in linked]
            entry["runners_up"] = others[:_RUNNERS_UP]
        entries.append(entry)
    return entries


def _print_entry(entry: dict[str, Any]) -> None:
    def line(mark: str, link: dict[str, Any], *notes: str | None) -> None:
        similarity = link["similarity"] and f"{link['similarity']:.2f}"
        about = ", ".join(filter(None, [similarity, *notes]))
        say(f"  {mark} {link['sentence']} ({about}): {' '.join(link['text'].split())}")

    setter, stamp = entry["set_by"], entry.get("corrected")
    by = f"{stamp['author']} on {stamp['time'][:10]}" if stamp and setter == "person" else setter
    say(f"{entry['document']} {entry['abstract']}: {' '.join(entry['text'].split())}")
    for link in entry["sentences"]:
        line("=", link, f"by {by}")
    if not entry["sentences"]:
        say(f"  = none (by {by})" if by else "  not aligned")
    for link in entry.get("runners_up", ()):
        line("?", link)


def _print_body(document: Document, as_json: bool) -> None:
    rows = [(number, s.gold, s.text) for number, s in enumerate(document.sentences, 1)]
    if as_json:
        print_json([dict(zip(("sentence", "gold", "text"), row, strict=True)) for row in rows])
    else:
        print_table(["Sentence", "Gold", "Text"], ((n, "gold" * g, text) for n, g, text in rows))
