"""Time, memory and recall of clustering, beside RapidFuzz comparing all pairs.

python benchmarks/clustering.py ../shared/corpora [--candidates 100000] [--sample 600]
"""

import argparse
import multiprocessing
import random
import re
import resource
import time
from collections import Counter
from itertools import combinations
from pathlib import Path

from rapidfuzz import fuzz, process

from cuebook.acquisition.clustering import cluster_patterns
from cuebook.lexicon.variants import VariantIndex, are_variants
from cuebook.lexicon.word_classes import default_word_classes

CLASSES = default_word_classes("en")


def frequent_ngrams(folder: Path, count: int) -> list[str]:
    """The commonest runs of two to five words in the folder's files, whatever their format."""
    counts = Counter[str]()
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        text = re.sub(r"<[^>]*>", ".", path.read_text("utf-8", "replace").lower())
        for run in re.findall(r"[a-z]+(?: [a-z]+)+", text):
            words = run.split()
            for n in range(2, 6):
                counts.update(" ".join(words[i : i + n]) for i in range(len(words) - n + 1))
    return [text for text, _ in counts.most_common(count)]


def timed(patterns: list[str]) -> tuple[float, float, list[list[int]]]:
    start = time.process_time()
    clusters = cluster_patterns(patterns, CLASSES, "en")
    seconds = time.process_time() - start
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, clusters


def in_fresh_process(function, *arguments):
    """So that caches are cold, and peak memory is that of one job."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, arguments)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--candidates", type=int, default=100_000)
    parser.add_argument("--sample", type=int, default=600)
    options = parser.parse_args()
    patterns = in_fresh_process(frequent_ngrams, options.folder, options.candidates)

    for some in (patterns[:2000], patterns):
        seconds, megabytes, clusters = in_fresh_process(timed, some)
        print(
            f"{len(some):,} candidates: {len(clusters):,} clusters, "
            f"{seconds:.2f} s of CPU, {megabytes:.0f} MB"
        )

    start = time.process_time()
    process.cdist(patterns[:5000], patterns[:5000], scorer=fuzz.token_sort_ratio, dtype="uint8")
    scale = (len(patterns) / len(patterns[:5000])) ** 2
    seconds = (time.process_time() - start) * scale
    print(f"RapidFuzz scores of all pairs, extrapolated from 5,000: {seconds:.0f} s")

    # A uniform sample holds almost no variants, so take all candidates with some random words.
    chooser = random.Random(0)
    chosen = set[int]()
    while len(chosen) < min(options.sample, len(patterns) // 2):
        stem = max(chooser.choice(patterns).split(), key=len)[:5]
        chosen.update([i for i, pattern in enumerate(patterns) if stem in pattern][:100])
    pairs = [
        (a, b)
        for a, b in combinations(sorted(chosen), 2)
        if are_variants(patterns[a], patterns[b], CLASSES, "en")
    ]
    index = VariantIndex(patterns, CLASSES, "en")
    index.variants_of(patterns[0])
    start = time.process_time()
    found = {a: set(index.variants_of(patterns[a])) for a in chosen}
    per_query = 1000 * (time.process_time() - start) / len(chosen)
    home = {member: members[0] for members in clusters for member in members}
    kept = sum(b in found[a] for a, b in pairs) / len(pairs)
    together = sum(home[a] == home[b] for a, b in pairs) / len(pairs)
    print(f"comparing all pairs of {len(chosen):,} candidates finds {len(pairs):,} near-variants")
    print(f"  blocking over all candidates keeps {kept:.1%}, at {per_query:.2f} ms a look-up")
    print(f"  {together:.1%} end in one cluster")


if __name__ == "__main__":
    main()
