"""Concordances: where patterns match in a corpus's training split, and how often."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, zip_longest
from typing import Literal

import numpy as np
from scipy import sparse

from cuebook.corpus.arrays import offsets
from cuebook.corpus.documents import Corpus, Sentence
from cuebook.corpus.labels.arrays import Labels
from cuebook.corpus.labels.partial_gold import labels_for_grading
from cuebook.corpus.text.tokens import Tokens, tokenize, tokenize_all
from cuebook.lexicon.matching.balance import Membership
from cuebook.lexicon.matching.matcher import Matcher
from cuebook.lexicon.matching.tally import Tally, tally, totals
from cuebook.lexicon.phrases import Evidence, WordClasses

LineOrder = Literal["text", "left", "right", "match"]


@dataclass(frozen=True, slots=True)
class Hit:
    """A match, by the index of its sentence in the concordance and its span of tokens."""

    sentence: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Line:
    """A match in its sentence, the `number`th of `document`. Offsets count code points."""

    document: str
    number: int
    sentence: Sentence
    start: int
    end: int

    @property
    def left(self) -> str:
        return self.sentence.text[: self.start]

    @property
    def match(self) -> str:
        return self.sentence.text[self.start : self.end]

    @property
    def right(self) -> str:
        return self.sentence.text[self.end :]


class Concordance:
    """Searches `corpus` without its held-out documents, which it drops at once."""

    def __init__(self, corpus: Corpus, word_classes: WordClasses) -> None:
        kept = (document for document in corpus.documents if document.split != "test")
        self.corpus = corpus.with_documents(sorted(kept, key=lambda document: document.name))
        self.word_classes = word_classes
        self.sentences = [s for document in self.corpus.documents for s in document.sentences]
        self._membership = Membership.of(self.corpus.documents)
        self.labels = labels_for_grading(Labels.of(self.corpus))

    @cached_property
    def tokens(self) -> Tokens:
        return tokenize_all(self.sentences)

    @cached_property
    def totals(self) -> Evidence:
        return totals(self.labels).evidence(0, self.corpus.scheme.roles)

    def matrix(self, patterns: Sequence[str]) -> sparse.csr_array:
        """Sentences by patterns: 1 where the pattern matches."""
        return self._matcher(patterns).matrix(self.tokens)

    def tally(self, patterns: Sequence[str]) -> Tally:
        return tally(self.matrix(patterns), self.labels)

    def hits(self, *patterns: str) -> list[Hit]:
        """The leftmost-longest matches of any of `patterns`, in the order of the text."""
        matches = self._matcher(patterns).find(self.tokens).leftmost_longest()
        return [Hit(sentence, start, end) for sentence, start, end, _ in matches]

    def hits_of_each(self, patterns: Sequence[str]) -> Iterator[list[Hit]]:
        """Every match of each pattern in turn, from one pass over the text."""
        found = self._matcher(patterns).find(self.tokens)
        order = np.argsort(found.pattern, kind="stable")
        rows = np.stack([found.sentence, found.start, found.end], axis=1)[order]
        for low, high in pairwise(offsets(np.bincount(found.pattern, minlength=len(patterns)))):
            yield [Hit(*row) for row in rows[low:high].tolist()]

    def evidence(self, hits: Sequence[Hit]) -> Evidence:
        matched = np.zeros((len(self.sentences), 1), np.int64)
        matched[[hit.sentence for hit in hits]] = 1
        return tally(sparse.csr_array(matched), self.labels).evidence(0, self.corpus.scheme.roles)

    def by_corpus(self, hits: Sequence[Hit]) -> dict[str, Evidence]:
        """The evidence in each corpus of a pool. It is empty for a single corpus."""
        if (pool := self._membership) is None:
            return {}
        return {
            name: self.evidence([hit for hit in hits if pool.corpus[hit.sentence] == index])
            for index, name in enumerate(pool.names)
        }

    def line(self, hit: Hit) -> Line:
        sentence = self.sentences[hit.sentence]
        tokens = tokenize(sentence.text, sentence.marks)
        document, number = self.place(hit.sentence)
        return Line(document, number, sentence, tokens[hit.start].start, tokens[hit.end - 1].end)

    def place(self, sentence: int) -> tuple[str, int]:
        """The name of a sentence's document, and its number there, from 1."""
        document = int(self.labels.document[sentence])
        number = sentence - int(self.labels.bounds[document]) + 1
        return self.corpus.documents[document].name, number

    def spread(self, hits: Sequence[Hit]) -> list[Hit]:
        """`hits` with one from each document before a second from any."""
        met = Counter[int]()
        turns = []
        for hit in hits:
            document = int(self.labels.document[hit.sentence])
            turns.append(met[document])
            met[document] += 1
        return [hits[i] for i in np.argsort(turns, kind="stable")]

    def examples(self, hits: Sequence[Hit]) -> list[Hit]:
        """One hit a sentence, spread over documents, gold and other sentences in turn.

        So the first few show both why a phrase was proposed and what else it matches.
        """
        once = list({hit.sentence: hit for hit in reversed(hits)}.values())[::-1]
        gold, other = (
            self.spread([hit for hit in once if self.labels.gold[hit.sentence] == side])
            for side in (True, False)
        )
        return [hit for pair in zip_longest(gold, other) for hit in pair if hit]

    def sorted(self, hits: Sequence[Hit], order: LineOrder) -> list[Hit]:
        """By place in the text, or by the words to the left, to the right, or of the match."""

        def key(hit: Hit) -> tuple[list[str], int, int]:
            left, match, right = self._words(hit)
            words = {"text": [], "left": left[::-1], "right": right, "match": [*match, "", *right]}
            return words[order], hit.sentence, hit.start

        return sorted(hits, key=key)

    def _words(self, hit: Hit) -> tuple[list[str], list[str], list[str]]:
        words = self.tokens.words(hit.sentence)
        return words[: hit.start], words[hit.start : hit.end], words[hit.end :]

    def _matcher(self, patterns: Sequence[str]) -> Matcher:
        return Matcher(patterns, self.word_classes, self.corpus.language)
