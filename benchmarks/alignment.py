"""Automatic alignment on az: its agreement with people, and what training on it alone is worth.

    python benchmarks/alignment.py corpora/az [--development]

In each fold, acquisition and training see one kind of gold. The score is always against all human
gold of the held-out documents. `--development` uses the training split alone.
"""

import argparse
from dataclasses import replace
from pathlib import Path

from cuebook.acquisition.pipeline import acquire, snapshot_of
from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.classifier.folds import document_folds, map_folds
from cuebook.classifier.scoring.measures import measure
from cuebook.classifier.scoring.outcomes import Outcomes
from cuebook.classifier.training import train
from cuebook.corpus.alignment import align_document, similarities, without_labels
from cuebook.corpus.documents import Corpus, Document
from cuebook.corpus.importing import import_corpus


def human_alignment(document: Document) -> Document:
    sentences = tuple(replace(s, roles=(), chosen=False) for s in document.sentences)
    return replace(document, sentences=sentences)


def row(title: str, teaching: Corpus, human: PreparedCorpus, folds: int, seed: int) -> str:
    def score(training: PreparedCorpus, held_out: PreparedCorpus) -> Outcomes:
        # Both corpora have the same documents in the same order, and differ only in their gold.
        assert held_out.whole
        model = train(snapshot_of(acquire(training.source)), training)
        return Outcomes.of(model, human.select(held_out.whole[1]))

    prepared = PreparedCorpus.of(teaching)
    assert prepared.fingerprints == human.fingerprints
    outcomes = map_folds(
        score, prepared, document_folds(human.fingerprints, folds=folds, seed=seed)
    )
    found = measure(Outcomes.joined(outcomes)).extraction
    assert found
    gold = sum(s.gold for document in teaching.documents for s in document.sentences)
    span = f"{100 * found.low:.1f} to {100 * found.high:.1f}"
    return f"| {title} | {gold} | {100 * found.score:.1f} | {span} |"


def agreement(human: Corpus, automatic: Corpus) -> str:
    first = []
    for document in human.documents:
        best = similarities(document).argmax(axis=1) if document.abstract else []
        links = {(link.abstract, link.sentence) for link in document.alignments}
        first += [(index, best[index]) in links for index in {index for index, _ in links}]
    ours, theirs = ([s for d in c.documents for s in d.sentences] for c in (automatic, human))
    picked = [b for a, b in zip(ours, theirs, strict=True) if a.gold]
    both = sum(s.aligned for s in picked)
    return (
        f"The likest sentence is a person's choice for {sum(first) / len(first):.0%} of the "
        f"{len(first)} abstract sentences that people aligned. Of the automatic gold, "
        f"{sum(s.gold for s in picked) / len(picked):.0%} is human gold and "
        f"{both / len(picked):.0%} was aligned by people; it holds "
        f"{both / sum(s.aligned for s in theirs):.0%} of what they aligned."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("az", type=Path)
    parser.add_argument("--folds", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--development", action="store_true")
    options = parser.parse_args()
    corpus = import_corpus("az", [options.az]).corpus
    if options.development:
        corpus = corpus.part("train")
    automatic = corpus.with_documents(align_document(without_labels(d)) for d in corpus.documents)
    human = PreparedCorpus.of(corpus)
    print("| Acquired and trained on | Gold sentences | Extraction | 95% interval |")
    print("|---|--:|--:|---|")
    for title, teaching in {
        "Automatic alignment alone": automatic,
        "People's alignment alone": corpus.with_documents(map(human_alignment, corpus.documents)),
        "All human labels": corpus,
    }.items():
        print(row(title, teaching, human, options.folds, options.seed), flush=True)
    print(f"\n{agreement(corpus, automatic)}")


if __name__ == "__main__":
    main()
