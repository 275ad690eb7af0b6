"""What a run records of its input, so that it can be repeated and a change can be told."""

import hashlib
import zlib
from dataclasses import replace
from itertools import pairwise

import numpy as np

from cuebook.acquisition.shards.source import Shard, Source, summed
from cuebook.lexicon.runs import Run

_NAMED = 3


def with_record(run: Run, source: Source) -> Run:
    """The run with the digest of its input in its record, which makes it repeatable."""
    return run.recording(replace(run.record, input=input_digest(source)))


def input_digest(source: Source) -> str:
    """A hash of all that acquisition reads, whatever the order and the shards of the documents.

    Fingerprints are not enough, since they ignore labels, punctuation and sentence boundaries.
    """
    parts = (summed(source.shards, _sum_of_hashes), source.scheme.roles, source.language)
    by_corpus = tuple((name, _sum_of_hashes(shard)) for name, shard in source.members.items())
    return hashlib.sha256(repr(parts + by_corpus).encode()).hexdigest()


def input_changes(run: Run, source: Source) -> list[str]:
    """How `source` differs from what the run read, in words. Empty if it does not."""
    if input_digest(source) == run.record.input:
        return []
    then, now = (
        {each.name for each in one if each.digest not in digests}
        for one, other in ((run.seen, source.seen), (source.seen, run.seen))
        for digests in [{each.digest for each in other}]
    )
    kinds = {"edited": then & now, "gone": then - now, "new": now - then}
    changes = [
        f"{kind} among the training documents: {len(names):,} "
        f"({', '.join(sorted(names)[:_NAMED])}{', ...' * (len(names) > _NAMED)})"
        for kind, names in kinds.items()
        if names
    ]
    return changes or ["the training documents have other labels, punctuation or sentence ends"]


def _sum_of_hashes(shard: Shard) -> int:
    # Unspaced runs count as whole, as they did in the digests that earlier runs recorded.
    tokens, labels = shard.tokens.whole, shard.labels
    codes = [zlib.crc32(word.encode(errors="surrogatepass")) for word in tokens.vocabulary]
    words, lengths = np.array(codes, "<u4")[tokens.ids], tokens.lengths.astype("<u4")
    total = 0
    for first, end in pairwise(labels.bounds.tolist()):
        digest = hashlib.sha256(words[tokens.bounds[first] : tokens.bounds[end]].tobytes())
        for column in (lengths, labels.gold, labels.has_role):
            digest.update(column[first:end].tobytes())
        total += int.from_bytes(digest.digest())
    return total
