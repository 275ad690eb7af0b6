"""Time, memory and recall of clustering, beside comparing all pairs."""

import random
from collections.abc import Iterator
from itertools import combinations, islice
from pathlib import Path

from measuring import Bench, Clock, Row, apart
from texts import load, real_text

_CANDIDATES, _SAMPLE, _SCORED = 100_000, 600, 5000


def rows(bench: Bench) -> Iterator[Row]:
    patterns = apart(_frequent_ngrams, real_text(bench))
    cost = bench.function(_cluster, patterns)
    met = cost.seconds < 60 and cost.megabytes < 1000
    result = f"{len(cost.answer):,} clusters"
    yield Row(f"{len(patterns):,} candidates", cost, result, "60 s, 1 GB", met)

    some = patterns[:_SCORED]
    scoring = bench.function(_score_all_pairs, some)
    whole = scoring.seconds * (len(patterns) / len(some)) ** 2
    job = f"RapidFuzz, only scoring all pairs of {len(some):,}"
    yield Row(job, scoring, f"all {len(patterns):,} would take about {whole:,.0f} s")

    sample, pairs, kept, together = apart(_recall, patterns, cost.answer)
    result = f"blocking keeps {kept:.1%} of {pairs:,} pairs; {together:.1%} end in one cluster"
    yield Row(f"Comparing all pairs of {sample:,} candidates", None, result, "98%", kept >= 0.98)


def _frequent_ngrams(folder: Path) -> list[str]:
    """The commonest runs of two to five plain words."""
    from cuebook.acquisition.ngrams import count_ngrams

    texts = (ngram.text for ngram in count_ngrams(load(folder), min_n=2))
    plain = (text for text in texts if text.isascii() and text.replace(" ", "").isalpha())
    return list(islice(plain, _CANDIDATES))


def _cluster(clock: Clock, patterns: list[str]) -> list[list[int]]:
    from cuebook.acquisition.selection.clustering import cluster_patterns
    from cuebook.lexicon.word_classes import default_word_classes

    with clock.running():
        return cluster_patterns(patterns, default_word_classes("en"), "en")


def _score_all_pairs(clock: Clock, patterns: list[str]) -> None:
    from rapidfuzz import fuzz, process

    with clock.running():
        process.cdist(patterns, patterns, scorer=fuzz.token_sort_ratio, dtype="uint8")


def _recall(patterns: list[str], clusters: list[list[int]]) -> tuple[int, int, float, float]:
    """The sample's size, its pairs of near-variants, and the shares that are found and joined."""
    from cuebook.lexicon.variants.index import VariantIndex, are_variants
    from cuebook.lexicon.word_classes import default_word_classes

    classes = default_word_classes("en")
    # A uniform sample holds almost no variants, so take all candidates with some random words.
    chooser, chosen = random.Random(0), set[int]()
    while len(chosen) < min(_SAMPLE, len(patterns) // 2):
        stem = max(chooser.choice(patterns).split(), key=len)[:5]
        chosen.update([i for i, pattern in enumerate(patterns) if stem in pattern][:100])
    pairs = [
        (a, b)
        for a, b in combinations(sorted(chosen), 2)
        if are_variants(patterns[a], patterns[b], classes, "en")
    ]
    index = VariantIndex(patterns, classes, "en")
    found = {a: set(index.variants_of(patterns[a])) for a in chosen}
    home = {member: members[0] for members in clusters for member in members}
    kept = sum(b in found[a] for a, b in pairs) / max(len(pairs), 1)
    together = sum(home[a] == home[b] for a, b in pairs) / max(len(pairs), 1)
    return len(chosen), len(pairs), kept, together
