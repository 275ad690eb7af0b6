"""A corpus's words, their families of inflections, and which of them are subject matter."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import compress
from operator import add

import numpy as np

from cuebook.acquisition.shards.source import Shard, Shards, T, summed
from cuebook.corpus.arrays import Bools, Floats, Ints, run_starts
from cuebook.corpus.text.inflection import lemma
from cuebook.corpus.text.languages import ENGLISH, stemmer, stop_words
from cuebook.lexicon.variants.spelling import real_words

# For a language with no list of function words, so many of its commonest short words stand in.
_GUESSED_STOP_WORDS = 60
_SHORT = 4
_AUXILIARIES = ("be", "have", "do")


@dataclass(frozen=True)
class Vocabulary:
    """The words that occur more than once, sorted, with their counts.

    A family is a word with its inflections. `family` gives each word's index into `heads`, the
    forms that name the families after a `~`.

    `burstiness` says, for each family, how much its uses bunch together in documents (Church 2000):
    the mean number of other uses in the same document as a use, less the number expected by chance,
    which is in `expected_repeats`.
    """

    words: tuple[str, ...]
    counts: Ints
    spellings: Mapping[str, str]
    family: Ints
    heads: tuple[str, ...]
    burstiness: Floats
    expected_repeats: Floats
    function_words: frozenset[str]

    def subject_matter(self, share: float) -> Bools:
        """For each word, whether it is among the burstiest `share` of the running content words.

        A paper returns to its subject again and again, but says "we conclude" about as often as
        any other paper does.
        """
        return self._highest(self.burstiness, share)

    def topic_words(self, share: float) -> Bools:
        """As `subject_matter`, but allowing for the words that the whole genre uses often.

        Every judgment repeats "appeal", so that word is bursty, yet says nothing of the case.
        """
        return self._highest(self.burstiness / (1 + self.expected_repeats), share)

    def _highest(self, by_family: Floats, share: float) -> Bools:
        content = np.array(
            [word[0].isalpha() and word not in self.function_words for word in self.words], bool
        )
        burstiness = by_family[self.family]
        if not content.any() or not share:
            return np.zeros(len(self.words), bool)
        weights = self.counts[content]
        cut = np.quantile(burstiness[content], 1 - share, weights=weights, method="inverted_cdf")
        bursty: Bools = content & (burstiness > max(cut, 0))
        return bursty


@dataclass(frozen=True)
class WordCounts:
    """How often each word occurs, and the spellings of those that case folding respells."""

    counts: dict[str, int]
    spellings: dict[str, str]

    @classmethod
    def of(cls, shard: Shard) -> "WordCounts":
        tokens = shard.tokens
        counts = np.bincount(tokens.ids, minlength=len(tokens.vocabulary)).tolist()
        used = dict(compress(zip(tokens.vocabulary, counts, strict=True), counts))
        return cls(used, {word: spelt for word, spelt in tokens.spellings.items() if word in used})

    def __add__(self, other: "WordCounts") -> "WordCounts":
        return WordCounts(
            _merged(self.counts, other.counts, add), _merged(self.spellings, other.spellings, min)
        )


def _merged(a: dict[str, T], b: dict[str, T], combine: Callable[[T, T], T]) -> dict[str, T]:
    return a | b | {word: combine(a[word], value) for word, value in b.items() if word in a}


def count_vocabulary(shards: Shards, language: str) -> Vocabulary:
    """Count the words, group them into families, and measure each family's burstiness."""
    every = summed(shards, WordCounts.of)
    counted, spellings = every.counts, every.spellings
    words = tuple(sorted(word for word, count in counted.items() if count > 1))
    by_frequency = sorted(words, key=counted.__getitem__, reverse=True)

    roots = {word: _root(word, language) for word in by_frequency}
    heads: dict[str, str] = {}
    for word, root in roots.items():
        heads.setdefault(root, root if language == ENGLISH else word)
    numbers = {root: number for number, root in enumerate(heads)}
    family = {word: numbers[roots[word]] for word in words}

    uses, pairs = summed(shards, partial(_repeats, family, len(heads))).astype(np.float64)
    # The chance that two tokens taken at random are in the same document.
    same_document = pairs[-1] / max(uses[-1] * (uses[-1] - 1), 1)
    expected_repeats = (uses[:-1] - 1) * same_document
    short = [word for word in by_frequency if word.isalpha() and len(word) <= _SHORT]
    return Vocabulary(
        words=words,
        counts=np.array([counted[word] for word in words], np.int64),
        spellings=spellings,
        family=np.array(list(family.values()), np.int64),
        heads=tuple(heads.values()),
        burstiness=pairs[:-1] / uses[:-1] - expected_repeats,
        expected_repeats=expected_repeats,
        function_words=stop_words(language) or frozenset(short[:_GUESSED_STOP_WORDS]),
    )


@lru_cache(maxsize=2**17)
def _root(word: str, language: str) -> str:
    if not word.isalpha():
        return word
    if language != ENGLISH:
        return stemmer(language)(word)
    root = lemma(word, real_words(ENGLISH))
    if word in stop_words(ENGLISH) and root not in _AUXILIARIES:
        return word
    return root if root in real_words(ENGLISH) else word


def _repeats(family: Mapping[str, int], families: int, shard: Shard) -> Ints:
    """Uses, and ordered pairs of uses in one document, of each family and lastly of all tokens."""
    tokens, labels = shard.tokens, shard.labels
    of_word = np.array([family.get(word, families) for word in tokens.vocabulary], np.int64)
    cells = np.sort(labels.document[tokens.sentence_of] * (families + 1) + of_word[tokens.ids])
    starts = run_starts(cells).nonzero()[0]
    uses = np.diff(starts, append=len(cells))
    counts = np.zeros((2, families + 1), np.int64)
    for row, values in zip(counts, (uses, uses * (uses - 1)), strict=True):
        np.add.at(row, cells[starts] % (families + 1), values)
    lengths = np.diff(tokens.bounds[labels.bounds])
    counts[:, -1] = lengths.sum(), (lengths * (lengths - 1)).sum()
    return counts
