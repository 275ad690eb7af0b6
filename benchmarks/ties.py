"""How often `compare` calls a true tie a difference, by simulation.

python benchmarks/ties.py [--corpus FOLDER] [--trials N]

Simulated models are equally good by construction, and err together within a document. With a
corpus, real models are tried too: those of a whole lexicon and of random parts of it. Their totals
in each document are shifted to the same mean and resampled, which keeps the skew of real
differences. The test assumes none.
"""

import argparse
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from cuebook.acquisition import acquire, snapshot_of
from cuebook.classifier import Options
from cuebook.classifier.comparing.paired import Totals, conclusions, shared_tasks
from cuebook.classifier.comparing.ranking import ranked_conclusions
from cuebook.classifier.comparing.trial import Trial
from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.corpus import ReadOptions, import_corpus

DOCUMENTS = (6, 8, 12, 20, 50, 200)
MODELS = 5

# Given a number of documents, the totals of `MODELS` equally good models on so many.
Draw = Callable[[int], list[Totals]]


def simulated(documents: int, *, random: np.random.Generator) -> list[Totals]:
    """Two steps, on documents of very unequal length."""
    sizes = 1 + random.lognormal(1.8, 0.7, documents).astype(int)
    document = np.repeat(np.arange(documents), sizes)

    def effects(by_document: float, by_sentence: float) -> np.ndarray:
        shared = random.normal(0, by_document, (documents, 2))[document]
        return shared + random.normal(0, by_sentence, (len(document), 2))

    ease, found = 0.6 + effects(0.6, 1.2), []
    for _ in range(MODELS):
        odds = ease + effects(0.2, 0.6)
        columns = [each for step in odds.T for each in (step > 0, np.logaddexp(0, -step))]
        sums = np.column_stack([np.bincount(document, each) for each in columns])
        found.append(Totals(sums, np.tile(sizes[:, None], 4).astype(float)))
    return found


def real(folder: Path, random: np.random.Generator) -> Draw:
    corpus = import_corpus(folder.name, [folder], ReadOptions(), holdout=0.5).corpus
    training, held_out = (PreparedCorpus.of(corpus.part(side)) for side in ("train", "test"))
    whole, trial = snapshot_of(acquire(training.source)), Trial(training, held_out, Options())
    parts = [
        replace(whole, phrases=tuple(p for p in whole.phrases if random.random() < share))
        for share in (1, 0.25, 0.5, 0.5, 0.75)
    ]
    outcomes = [trial.side(each).outcomes for each in parts]
    totals = [Totals.of(each, shared_tasks(outcomes)) for each in outcomes]
    counts = totals[0].counts
    tied = [each.sums + (totals[0].means - each.means) * counts for each in totals]

    def draw(documents: int) -> list[Totals]:
        rows = random.integers(len(counts), size=documents)
        return [Totals(sums[rows], counts[rows]) for sums in tied]

    return draw


def rates(draw: Draw, *, documents: int, trials: int) -> list[float]:
    """How often the answer on a pair is not a tie, and how often a ranking drops a snapshot."""
    pairs = rankings = 0
    for _ in range(trials):
        totals = draw(documents)
        [steps] = conclusions([(totals[0], totals[1])])
        pairs += any(basis for _, basis in steps)
        ranked = ranked_conclusions(totals).values()
        rankings += any(verdict == "worse" for steps in ranked for verdict, _ in steps)
    return [pairs / trials, rankings / trials]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, help="a labelled corpus, for real differences")
    parser.add_argument("--trials", type=int, default=1000, help="ties behind each figure")
    options = parser.parse_args()
    random = np.random.default_rng(0)
    draws: dict[str, Draw] = {"Simulated": partial(simulated, random=random)}
    if options.corpus:
        draws[f"From `{options.corpus.name}`"] = real(options.corpus, random)
    print(f"| Ties | Snapshots | {' | '.join(map(str, DOCUMENTS))} |")
    print(f"|---|--:|{'--:|' * len(DOCUMENTS)}")
    for name, draw in draws.items():
        found = [rates(draw, documents=size, trials=options.trials) for size in DOCUMENTS]
        for snapshots, row in zip((2, MODELS), zip(*found, strict=True), strict=True):
            cells = " | ".join(f"{100 * rate:.1f}" for rate in row)
            print(f"| {name} | {snapshots} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
