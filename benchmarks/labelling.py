"""The learning curves of docs/results.md: the queue of `cuebook label` beside random choice.

The true labels answer the queue. A lexicon is then acquired and a model trained from those answers
alone, with the default settings, and scored on all the held-out sentences.

python benchmarks/labelling.py corpora NAME [--sizes N...] [--seeds N] [--default-split]
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from cuebook.acquisition import acquire, snapshot_of
from cuebook.acquisition.shards.source import Shard
from cuebook.classifier import train
from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.classifier.labelling.guessing import Guesser
from cuebook.classifier.scoring.measures import measure
from cuebook.classifier.scoring.outcomes import Outcomes
from cuebook.corpus import Corpus, import_corpus
from cuebook.corpus.labels.arrays import Labels

# The guesser learns again after this many answers, or after a tenth more if that is later.
BATCH = 20


def read(folder: Path, *, default_split: bool) -> Corpus:
    """Without test files, every fifth document by path is held out, as in accuracy.py."""
    corpus = import_corpus(folder.name, [folder]).corpus
    if default_split or any(folder.glob("test.*")):
        return corpus
    place = {path.stem: at for at, path in enumerate(sorted(folder.glob("*.*")))}
    return corpus.with_documents(
        replace(d, split="train" if place[d.name] % 5 else "test") for d in corpus.documents
    )


def unlabelled(corpus: Corpus) -> Corpus:
    return corpus.with_documents(
        replace(d, sentences=tuple(replace(s, roles=(), chosen=False) for s in d.sentences))
        for d in corpus.documents
    )


def queue(training: Corpus, *, count: int, seed: int) -> list[int]:
    """The rows that the queue asks about, in order."""
    truth = [s.roles for document in training.documents for s in document.sentences]
    guesser = Guesser(unlabelled(training), seed=seed)
    answers: dict[int, tuple[str, ...]] = {}
    while len(answers) < min(count, len(truth)):
        guesses = guesser.fit(answers, training.scheme.roles)
        answers |= {row: truth[row] for row in guesses.next_rows(max(BATCH, len(answers) // 10))}
    return list(answers)


def scores(
    bare: PreparedCorpus, truth: Labels, rows: Sequence[int], held_out: PreparedCorpus
) -> tuple[float, float]:
    """Accuracy and macro-F1, in percent, when only these rows have their true labels."""
    has_role = np.zeros_like(truth.has_role)
    has_role[rows] = truth.has_role[rows]
    shard = Shard(bare.shard.tokens, replace(bare.labels, has_role=has_role))
    partly = PreparedCorpus(bare.corpus, shard, whole=(bare, np.arange(truth.documents)))
    model = train(snapshot_of(acquire(partly.source)), partly)
    found = measure(Outcomes.of(model, held_out)).roles
    assert found
    return 100 * found.accuracy, 100 * found.macro_f1


def cell(by_seed: Sequence[tuple[float, float]]) -> str:
    (accuracy, f1), spread = np.mean(by_seed, axis=0), np.std(by_seed, axis=0)
    return f"{accuracy:.1f} / {f1:.1f} (± {spread[0]:.1f} / {spread[1]:.1f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("name")
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 300, 600, 1000])
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--default-split", action="store_true")
    given = parser.parse_args()

    corpus = read(given.corpora / given.name, default_split=given.default_split)
    training, held_out = corpus.part("train"), PreparedCorpus.of(corpus.part("test"))
    bare, truth = PreparedCorpus.of(unlabelled(training)), Labels.of(training)
    seeds = range(given.seeds)
    chosen = [queue(training, count=max(given.sizes), seed=seed) for seed in seeds]
    drawn = [np.random.default_rng(seed).permutation(len(truth.gold)).tolist() for seed in seeds]
    print("| Labels | The queue | At random |\n| --: | --: | --: |")
    for size in given.sizes:
        cells = (
            cell([scores(bare, truth, rows[:size], held_out) for rows in orders])
            for orders in (chosen, drawn)
        )
        print(f"| {size:,} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
