"""Documents in pieces that are counted apart and whose counts add up exactly.

Acquisition is a few rounds, each of which runs one job on every shard and merges the results. Jobs
keep no state, so it does not matter where they run, in what order, or how often.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from itertools import pairwise
from operator import add, length_hint
from pathlib import Path
from typing import Generic, Protocol, Self, TypeVar

import numpy as np

from cuebook.corpus.arrays import Ints
from cuebook.corpus.documents import Corpus, Document
from cuebook.corpus.fingerprints import Fingerprint, fingerprint
from cuebook.corpus.labels.arrays import Labels
from cuebook.corpus.labels.partial_gold import corpus_for_grading
from cuebook.corpus.labels.schemes import Scheme
from cuebook.corpus.pools import member_names
from cuebook.corpus.text.tokens import Tokens, tokenize_all
from cuebook.lexicon.matching.matcher import Matcher
from cuebook.lexicon.matching.repeats import Repeats, is_repetitive

SHARD_SENTENCES = 20_000


class _Summable(Protocol):
    def __add__(self, other: Self, /) -> Self: ...


T = TypeVar("T")
S = TypeVar("S", bound=_Summable)
Other = TypeVar("Other", bound=_Summable)


@dataclass(frozen=True)
class Pair(Generic[S, Other]):
    """Two results of one pass over a shard, each of which adds up by itself."""

    first: S
    second: Other

    def __add__(self, other: "Pair[S, Other]") -> "Pair[S, Other]":
        return Pair(self.first + other.first, self.second + other.second)

    def __length_hint__(self) -> int:
        return length_hint(self.first)


@dataclass(frozen=True)
class Shard:
    """Whole documents, tokenised, with their labels."""

    tokens: Tokens
    labels: Labels

    @classmethod
    def of(cls, corpus: Corpus) -> "Shard":
        sentences = (s for document in corpus.documents for s in document.sentences)
        return cls(tokenize_all(sentences), Labels.of(corpus))

    def select(self, documents: Ints) -> "Shard":
        return Shard(self.tokens.select(self.labels.rows(documents)), self.labels.select(documents))

    @cached_property
    def is_repetitive(self) -> bool:
        """Whether it pays to look for stock sentences, so as to match each only once."""
        return is_repetitive(self.tokens)

    def repeats(self, matcher: Matcher) -> Repeats:
        """The sentences, with those that the matcher cannot tell apart as one."""
        kinds = matcher.word_kinds(self.tokens) if self.is_repetitive else None
        return Repeats.of(self.tokens, kinds)


class Shards(Protocol):
    """One or more shards, wherever they are."""

    def map(self, job: Callable[[Shard], T]) -> Iterator[T]:
        """The result of `job` for each shard, in any order."""


@dataclass(frozen=True)
class HeldShards:
    """Shards in this process."""

    shards: Sequence[Shard]

    @classmethod
    def of(cls, corpus: Corpus, sentences: int = SHARD_SENTENCES) -> "HeldShards":
        runs = pieces(corpus_for_grading(corpus).documents, sentences)
        return cls([Shard.of(corpus.with_documents(documents)) for documents in runs])

    def map(self, job: Callable[[Shard], T]) -> Iterator[T]:
        return map(job, self.shards)


@dataclass(frozen=True)
class Source:
    """A corpus as acquisition reads it: tokenised shards, with their scheme and language.

    `seen` has a fingerprint for each document.
    `path` is where a corpus that is in no store can be read again. For a pool of corpora,
    `members` has the same documents again by corpus, each in the order of their digests.
    """

    name: str
    scheme: Scheme
    language: str
    seen: tuple[Fingerprint, ...]
    shards: Shards
    path: Path | None = None
    members: Mapping[str, Shard] = field(default_factory=dict)

    @classmethod
    def of(cls, corpus: Corpus, seen: Sequence[Fingerprint] | None = None) -> "Source":
        seen = [fingerprint(d) for d in corpus.documents] if seen is None else seen
        if member_names(corpus.documents):
            return cls.pooled(corpus, seen, Shard.of(corpus))
        return cls(corpus.name, corpus.scheme, corpus.language, tuple(seen), HeldShards.of(corpus))

    @classmethod
    def pooled(cls, corpus: Corpus, seen: Sequence[Fingerprint], whole: Shard) -> "Source":
        """The source of a pool. `seen` and `whole` have its documents in their order."""
        order = np.array(sorted(range(len(seen)), key=lambda at: seen[at].digest), np.int64)
        origin = np.array([document.corpus for document in corpus.documents])[order]
        members = {n: whole.select(order[origin == n]) for n in member_names(corpus.documents)}
        shards = HeldShards(list(members.values()))
        return cls(
            corpus.name, corpus.scheme, corpus.language, tuple(seen), shards, members=members
        )


def summed(shards: Shards, job: Callable[[Shard], S]) -> S:
    """The sum of the results of `job`. Shards that can add up where they are do so."""
    return total(getattr(shards, "partial_sums", shards.map)(job))


def total(results: Iterable[S]) -> S:
    # Like is added to like, or a sum that keeps growing would be copied once for each result.
    # A sum that has a length and has stopped growing is added to at once, to save memory.
    sums: list[S] = []
    for done, result in enumerate(results, 1):
        sums.append(result)
        while len(sums) > done.bit_count() or (
            len(sums) > 1 and 0 < length_hint(sums[-2]) <= length_hint(sums[-1])
        ):
            sums.append(sums.pop() + sums.pop())
    return reduce(add, reversed(sums))


def pieces(documents: Sequence[Document], sentences: int) -> list[Sequence[Document]]:
    """One or more runs of whole documents, of about so many sentences each."""
    ends = np.cumsum([len(document.sentences) for document in documents])
    cuts = [0, *(np.diff(ends // sentences).nonzero()[0] + 1).tolist(), len(ends)]
    return [documents[start:end] for start, end in pairwise(cuts)]
