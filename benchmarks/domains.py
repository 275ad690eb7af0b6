"""Whether another domain's snapshot, or bootstrapping, helps when few documents are labelled.

    python benchmarks/domains.py corpora transfer|bootstrap [--development]

Each figure is the mean over several draws of the labelled documents from the training split, scored
on the test split. `--development` scores a quarter of the training split instead. The interval is
of the paired difference, by bootstrap over the scored documents.
"""

import argparse
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np

from cuebook.acquisition.from_snapshot import acquire_from, snapshot_over
from cuebook.acquisition.pipeline import acquire, snapshot_of
from cuebook.classifier.bootstrapping import bootstrap
from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.classifier.scoring.intervals import ratio_interval
from cuebook.classifier.scoring.outcomes import Outcomes
from cuebook.classifier.training import train
from cuebook.corpus.arrays import Floats
from cuebook.corpus.importing import import_corpus
from cuebook.lexicon.snapshots import Snapshot

SIZES = (5, 20, 100)
# From, to, and whether both are mapped onto the paper's roles.
TRANSFERS = (
    ("csabstruct", "nicta", True),
    ("csabstruct", "nicta", False),
    ("az", "csabstruct", True),
    ("csabstruct", "az", True),
)
BOOTSTRAPS = ("az", "csabstruct", "nicta")


class Trials:
    def __init__(self, corpora: Path, draws: int, development: bool) -> None:
        self.corpora, self.draws, self.development = corpora, draws, development
        self.sides, self.snapshot = cache(self._sides), cache(self._snapshot)

    def _sides(self, name: str, mapped: bool) -> tuple[PreparedCorpus, PreparedCorpus]:
        scheme = name if mapped and name != "az" else None
        corpus = import_corpus(name, [self.corpora / name], scheme=scheme).corpus
        training = PreparedCorpus.of(corpus.part("train"))
        order = np.argsort([each.digest for each in training.fingerprints])
        if self.development:
            return training.select(np.delete(order, np.s_[::4])), training.select(order[::4])
        return training.select(order), PreparedCorpus.of(corpus.part("test"))

    def _snapshot(self, name: str, mapped: bool) -> Snapshot:
        return snapshot_of(acquire(self.sides(name, mapped)[0].source))

    def labelled(
        self, pool: PreparedCorpus, size: int
    ) -> Iterator[tuple[PreparedCorpus, PreparedCorpus]]:
        """Each draw of labelled documents, and the rest."""
        for seed in range(self.draws):
            order = np.random.default_rng(seed).permutation(pool.labels.documents)
            yield pool.select(np.sort(order[:size])), pool.select(np.sort(order[size:]))


def hits(snapshot: Snapshot, training: PreparedCorpus, scored: PreparedCorpus) -> dict[str, Floats]:
    """For each measure, the right answers and the possible ones in each scored document."""
    found, labels = Outcomes.of(train(snapshot, training), scored), scored.labels
    measures = {
        "extraction": (found.extracted, labels.gold),
        "roles": (found.right_role, labels.labelled),
    }
    return {
        name: np.array([labels.by_document(right & among), labels.by_document(among)])
        for name, (right, among) in measures.items()
        if right is not None
    }


def print_rows(title: str, before: list[dict[str, Floats]], after: list[dict[str, Floats]]) -> None:
    for name in before[0]:
        (a, total), (b, _) = (np.mean([d[name] for d in side], axis=0) for side in (before, after))
        low, high = ratio_interval(b - a, total)
        a, b = 100 * a.sum() / total.sum(), 100 * b.sum() / total.sum()
        change = f"{b - a:+.1f} ({100 * low:+.1f} to {100 * high:+.1f})"
        print(f"| {title} | {name} | {a:.1f} | {b:.1f} | {change} |", flush=True)


def transfer_table(trials: Trials) -> None:
    print("| From | To | Labelled | Measure | Afresh | `--from` | Difference |")
    print("|---|---|--:|---|--:|--:|---|")
    for origin, target, mapped in TRANSFERS:
        base, (pool, scored) = trials.snapshot(origin, mapped), trials.sides(target, mapped)
        for size in (size for size in SIZES if size < pool.labels.documents):
            draws = [few for few, _ in trials.labelled(pool, size)]
            afresh = [hits(snapshot_of(acquire(few.source)), few, scored) for few in draws]
            over = [hits(snapshot_over(*acquire_from(base, f.source)), f, scored) for f in draws]
            print_rows(
                f"{origin} | {target}{'' if mapped else ', own scheme'} | {size}", afresh, over
            )


def bootstrap_table(trials: Trials) -> None:
    print(
        "| Corpus | Labelled | Unlabelled | New phrases | Measure | Before | After | Difference |"
    )
    print("|---|--:|--:|--:|---|--:|--:|---|")
    for name in BOOTSTRAPS:
        pool, scored = trials.sides(name, False)
        for size in (size for size in SIZES if size < pool.labels.documents):
            before, after, added = [], [], []
            for few, rest in trials.labelled(pool, size):
                seed = snapshot_of(acquire(few.source))
                run = bootstrap(seed, rest, train(seed, few))
                before.append(hits(seed, few, scored))
                after.append(hits(snapshot_over(seed, run), few, scored))
                added.append(len(run.candidates))
            others = pool.labels.documents - size
            print_rows(f"{name} | {size} | {others:,} | {np.mean(added):.0f}", before, after)


def main() -> None:
    tables = {"transfer": transfer_table, "bootstrap": bootstrap_table}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="a folder with a folder for each corpus")
    parser.add_argument("table", choices=tables)
    parser.add_argument("--draws", type=int, default=3)
    parser.add_argument("--development", action="store_true")
    options = parser.parse_args()
    tables[options.table](Trials(options.corpora, options.draws, options.development))


if __name__ == "__main__":
    main()
