"""What the corpus and the word classes tell about single words."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from cuebook.acquisition.entries.synonyms import signal_words
from cuebook.acquisition.mining.vocabulary import Vocabulary
from cuebook.acquisition.selection.associated import Mined
from cuebook.corpus.arrays import Bools
from cuebook.corpus.text.languages import ENGLISH

# This burstiest share of the running content words is kept out of headwords.
_TOPIC_SHARE = 0.55
# Dates are subject matter, although no one document dwells on a month.
_MONTHS = frozenset(
    "january february march april june july august september october november december".split()
)


def subject_matter(vocabulary: Vocabulary, share: float, language: str) -> Bools:
    """Which words are topic words. The vocabulary of argument never is, however bursty."""
    signals = signal_words(language)
    other = np.array([word not in signals for word in vocabulary.words], bool)
    topics: Bools = vocabulary.topic_words(share) & other
    return topics


@dataclass(frozen=True)
class WordKinds:
    """A corpus's function words and topic words, and what its words have in common.

    `concepts` has a word's smallest word class, as `@NAME`, or else its lemma. `numbers` gives each
    word that occurs more than once its index into `words`.
    """

    language: str
    function_words: frozenset[str]
    topics: frozenset[str]
    concepts: Mapping[str, str]
    words: tuple[str, ...]
    numbers: Mapping[str, int]
    spellings: Mapping[str, str]

    @classmethod
    def of(cls, mined: Mined, language: str) -> "WordKinds":
        vocabulary, alphabet = mined.vocabulary, mined.trie.alphabet
        words = vocabulary.words
        lemmas = dict(zip(words, (vocabulary.heads[i] for i in vocabulary.family), strict=True))
        read = {word: alphabet.symbols[row[0][0]] for word, row in alphabet.readings.items()}
        topics = {words[i] for i in subject_matter(vocabulary, _TOPIC_SHARE, language).nonzero()[0]}
        return cls(
            language=language,
            function_words=vocabulary.function_words,
            topics=frozenset(topics | {lemmas[word] for word in topics}),
            concepts=lemmas | {word: symbol.concept for word, symbol in read.items()},
            words=words,
            numbers={word: number for number, word in enumerate(words)},
            spellings=vocabulary.spellings,
        )

    def concept(self, word: str) -> str:
        return self.concepts.get(word, word)

    def signal(self, word: str) -> str:
        """What the word has in common with those that make the same signal."""
        return signal_words(self.language).get(word) or self.concept(word)

    def is_signal(self, word: str) -> bool:
        """Whether the word belongs to the general vocabulary of argument."""
        return word in signal_words(self.language)

    def is_content(self, word: str) -> bool:
        return word[:1].isalpha() and word not in self.function_words

    def in_word_class(self, word: str) -> bool:
        return self.concept(word).startswith("@")

    def is_general(self, word: str) -> bool:
        """Whether the word may stand in a headword: it is no topic word, number or symbol."""
        if word in self.function_words or self.in_word_class(word):
            return True
        if word == "'":
            return self.language != ENGLISH
        return word.isalpha() and len(word) > 1 and word not in self.topics and word not in _MONTHS
