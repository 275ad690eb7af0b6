"""What a run records of its input, so that it can be repeated and a change can be told."""

import hashlib
import zlib
from dataclasses import replace
from itertools import pairwise

import numpy as np

from cuebook.acquisition.shards import Shard, Source, summed
from cuebook.lexicon.runs import Run


def with_record(run: Run, source: Source) -> Run:
    """The run with its input's digest among its settings. Nothing is random, so no seed."""
    return replace(run, settings={"seed": None, **run.settings, "input": input_digest(source)})


def input_digest(source: Source) -> str:
    """A hash of all that acquisition reads, whatever the order and the shards of the documents.

    Fingerprints are not enough, since they ignore labels, punctuation and sentence boundaries.
    """
    parts = (summed(source.shards, _sum_of_hashes), source.scheme.roles, source.language)
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _sum_of_hashes(shard: Shard) -> int:
    tokens, labels = shard.tokens, shard.labels
    codes = [zlib.crc32(word.encode(errors="surrogatepass")) for word in tokens.vocabulary]
    words, lengths = np.array(codes, "<u4")[tokens.ids], tokens.lengths.astype("<u4")
    total = 0
    for first, end in pairwise(labels.bounds.tolist()):
        digest = hashlib.sha256(words[tokens.bounds[first] : tokens.bounds[end]].tobytes())
        for column in (lengths, labels.gold, labels.has_role):
            digest.update(column[first:end].tobytes())
        total += int.from_bytes(digest.digest())
    return total
