"""The tables of docs/results.md on documents that are laid out unlike the training documents.

python benchmarks/layouts.py corpora [added] [removed]
"""

import sys
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from tables import table

from cuebook.acquisition import acquire, snapshot_of
from cuebook.classifier import Model, Options, evaluate, train
from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.classifier.features.structure import KINDS, stripped
from cuebook.classifier.folds import document_folds, map_folds
from cuebook.classifier.scoring.measures import measure
from cuebook.classifier.scoring.outcomes import Outcomes
from cuebook.corpus import Document, Section, import_corpus
from cuebook.corpus.documents import Mark
from cuebook.lexicon import starter_snapshot

HEADERS = ("Introduction", "Methods", "Results", "Conclusion")
ADDED = {
    "Nothing": (),
    "Paragraphs": ("paragraphs",),
    "Sections": ("sections",),
    "Sections with headers": ("sections", "headers"),
    "Title and abstract": ("title", "abstract"),
    "Citation marks": ("citations",),
    "All of these": KINDS,
}
REMOVED = {
    "Nothing": (),
    "Paragraphs": ("paragraphs",),
    "Headers' words": ("headers",),
    "Sections and headers": ("sections",),
    "Sections, headers and paragraphs": ("sections", "paragraphs"),
    "Title": ("title",),
    "All of these, and citation marks": KINDS,
}


def with_structure(document: Document, kinds: Collection[str]) -> Document:
    """The same text with made-up structure. Every tenth sentence gets a mark on its last sign."""
    size, sentences = len(document.sentences), []
    for number, sentence in enumerate(document.sentences):
        end = len(sentence.text)
        cites = "citations" in kinds and number % 10 == 1
        sentences.append(
            replace(
                sentence,
                paragraph=number // (6 if size > 30 else 2) if "paragraphs" in kinds else 0,
                section=number * len(HEADERS) // size if "sections" in kinds else None,
                marks=(Mark(end - 1, end, "REF"),) if cites else (),
            )
        )
    sections = tuple(Section(header if "headers" in kinds else "") for header in HEADERS)
    return replace(
        document,
        sentences=tuple(sentences),
        sections=sections if "sections" in kinds else (),
        title=sentences[0].text if "title" in kinds else "",
        abstract=document.sentences[:2] if "abstract" in kinds else (),
    )


def added(corpora: Path) -> None:
    """Accuracy of roles when held-out documents gain structure that training lacked."""
    headers, rows = ["Added"], defaultdict(list)
    for name in ("legal-india", "nicta"):
        corpus = import_corpus(name, [corpora / name]).corpus
        training, held_out = PreparedCorpus.of(corpus.part("train")), corpus.part("test")
        snapshot = snapshot_of(acquire(training.source))
        models = [train(snapshot, training, Options(kind)) for kind in ("linear", "bayes")]
        headers += [f"`{name}`, `{model.options.classifier}`" for model in models]
        for label, kinds in ADDED.items():
            documents = (with_structure(document, kinds) for document in held_out.documents)
            scored = PreparedCorpus.of(held_out.with_documents(documents))
            rows[label] += [f"{100 * evaluate(m, scored).roles.accuracy:.1f}" for m in models]
    table(headers, ([label, *cells] for label, cells in rows.items()))


def without(prepared: PreparedCorpus, kinds: Collection[str]) -> PreparedCorpus:
    documents = (stripped(document, kinds) for document in prepared.corpus.documents)
    corpus = prepared.corpus.with_documents(documents)
    if "citations" in kinds:
        return PreparedCorpus.of(corpus, prepared.fingerprints)
    return PreparedCorpus(corpus, prepared.shard, prepared.fingerprints)


def without_fallbacks(model: Model) -> Model:
    extraction, role = (replace(step, fallbacks={}, means={}) for step in model.steps)
    return replace(model, extraction_step=extraction, role_step=role)


def removed(corpora: Path) -> None:
    """Scores on `az`, with the written phrases of `starter@1`, when papers lose structure."""
    starter = starter_snapshot(1)

    def score(training: PreparedCorpus, held_out: PreparedCorpus) -> dict[str, list[Outcomes]]:
        mined = snapshot_of(acquire(training.source))
        written = {p.pattern: p for p in starter.phrases if p.origin == "model-written"}
        phrases = {p.pattern: p for p in mined.phrases} | written
        snapshot = replace(
            mined,
            phrases=tuple(phrases[pattern] for pattern in sorted(phrases)),
            word_classes={**starter.word_classes, **mined.word_classes},
        )
        model, found = train(snapshot, training), {}
        for label, kinds in REMOVED.items():
            specialist = train(snapshot, without(training, kinds)) if kinds else model
            scored = without(held_out, kinds)
            found[label] = [
                Outcomes.of(each, scored) for each in (without_fallbacks(model), model, specialist)
            ]
        return found

    prepared = PreparedCorpus.of(import_corpus("az", [corpora / "az"]).corpus)
    folds = map_folds(score, prepared, document_folds(prepared.fingerprints, folds=5, seed=0))
    rows = []
    for label in REMOVED:
        by_model = zip(*(fold[label] for fold in folds), strict=True)
        scores = [measure(Outcomes.joined(outcomes)) for outcomes in by_model]
        cells = [
            f"{100 * each.extraction.score:.1f} / {100 * each.roles.accuracy:.1f}"
            for each in scores
        ]
        rows.append([label, *cells])
    table(["Removed", "No fallbacks", "With fallbacks", "Trained without it"], rows)


if __name__ == "__main__":
    parts = {"added": added, "removed": removed}
    for part in sys.argv[2:] or parts:
        parts[part](Path(sys.argv[1]))
