"""Which sentences to label next: spread over the documents, and seeking out rare roles."""

from collections.abc import Collection

import numpy as np

from cuebook.classifier.labelling.pool import Pool
from cuebook.corpus.arrays import Floats, Ints

# A role is rare while it has less than this part of an even share of the labels. At most this share
# of the sentences is sought for such roles, so that the sample stays close to typical text.
_RARE, _SOUGHT = 0.25, 0.3
# How closely the search follows a role's log probability, against the noise.
_SHARPNESS = 2.0
# What a document's sentences lose when it has twice its share of the labels.
_CROWDING = 2.0
# The choice is made among a random sample of at most this many sentences.
_MAX_CANDIDATES = 20_000
_SHORT = 4


def choose_rows(
    pool: Pool,
    probabilities: Floats,
    *,
    role_counts: Floats,
    answered: Ints,
    exclude: Collection[int],
    count: int,
    seed: int,
) -> list[int]:
    """Up to `count` training rows that are neither `answered` nor in `exclude`, best first.

    `probabilities` is training sentences by roles, and `role_counts` has each role's labels so
    far. Each pick is random, or likely to have a rare role. Uncertain guesses are not preferred,
    since the sequence model learns no more from them.
    """
    random = np.random.default_rng([abs(seed), len(answered)])
    labels = pool.prepared.labels
    taken = np.array([*answered, *(row for row in exclude if 0 <= row < pool.size)], np.int64)
    rows = random.permutation(np.setdiff1d(np.arange(pool.size), taken))
    rows = rows[: max(_MAX_CANDIDATES, count)]
    document, copy = labels.document[rows], pool.first_copy[rows]
    picked = np.bincount(labels.document[taken], minlength=labels.documents).astype(np.float64)
    sizes = np.bincount(labels.document[: pool.size], minlength=labels.documents)
    shares = sizes / max(sizes.sum(), 1)

    # Fragments and repeated sentences teach little.
    base = random.gumbel(size=len(rows)) - 2.0 * (pool.prepared.shard.tokens.lengths[rows] < _SHORT)
    base -= 1e3 * np.isin(copy, pool.first_copy[taken])
    likely = _SHARPNESS * np.log(probabilities[rows] + 1e-9)
    counts, chosen = role_counts.astype(np.float64), list[int]()
    for _ in range(min(count, len(rows))):
        crowding = picked / (1 + shares * picked.sum())
        merit = base - _CROWDING * crowding[document]
        rare = np.flatnonzero((role_counts > 0) & (counts * len(counts) < _RARE * counts.sum()))
        if len(rare) and random.random() < _SOUGHT:
            merit += likely[:, random.choice(rare)]
        best = int(merit.round(6).argmax())
        chosen.append(int(rows[best]))
        base[copy == copy[best]] -= 1e3
        base[best] = -np.inf
        picked[document[best]] += 1
        counts += probabilities[rows[best]]
    return chosen
