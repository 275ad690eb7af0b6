"""Grouping quotable patterns into entries, and the order in which entries are reviewed."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from cuebook.acquisition.entries.grammar import (
    NEGATIONS,
    is_bare_participle,
    is_connective,
    is_frame,
)
from cuebook.acquisition.entries.synonyms import signal_words
from cuebook.acquisition.entries.words import WordKinds
from cuebook.acquisition.selection.signals import Signals
from cuebook.corpus.arrays import Ints
from cuebook.lexicon.matching.wordings import Words
from cuebook.lexicon.variants.normalise import gist

# Patterns with a term in common restate each other if this share of either's sentences is the
# other's too. Any two do from this Jaccard similarity.
_NESTED, _SAME_SENTENCES = 0.5, 0.6
# An entry matches at most this many times the sentences of its head.
MAX_WIDENING = 2.5
# A restatement is listed, whatever it adds for a classifier, if this share of its sentences is new
# to the entry. So many are.
_NEW_SENTENCES, _MAX_VARIANTS = 0.6, 3
# An entry needs this G² (p < .001) and this many documents.
_MIN_ASSOCIATION, _MIN_DOCUMENTS = 10.83, 5
# Less will do for so many entries of each label, and for so many in the vocabulary of argument.
_FIRST_OF_LABEL, _FIRST_OF_ALL = 8, 110
# Even the rarest label gets so many, in however few documents.
_FEWEST_OF_LABEL = 3
# It will also do for so many of the remaining connectives.
_CONNECTIVES = 20
# Merit is multiplied by these. The first is for a headword that does not frame its sentence.
# The second is for one outside the vocabulary of argument, which is more often a chance find.
_NO_FRAME, _NO_SIGNAL_WORD, _BARE_PARTICIPLE = 0.7, 0.35, 0.3
# Terms that say who speaks, where or how surely. They count only if a headword has no other.
_BACKGROUND = frozenset(
    "we our my there paper may must however therefore moreover often than".split()
)
# Phrases that point at a figure are one signal, whatever their verb.
_POINTER = "@FIGURE"
# Writers call their own work a method or a model alike.
_SOLUTIONS = frozenset(("@METHOD", "@MODEL"))
# The perfect looks back, and so counts as a term: "has been studied" is not "we study".
_PERFECT = frozenset(("has", "have"))


@dataclass(frozen=True)
class Phrasing:
    """A headword reduced for comparison: the `terms` that count, and all its words as concepts."""

    terms: frozenset[str]
    concepts: Words

    @classmethod
    def of(cls, words: Words, kinds: WordKinds) -> "Phrasing":
        terms = gist(words, kinds.language).terms
        counted = {term for term in terms if term not in _BACKGROUND} or {*terms}
        concepts = tuple(map(kinds.signal, words))
        counted = {*map(kinds.signal, counted)}
        if _SOLUTIONS & counted:
            counted = {"@METHOD"} | counted - _SOLUTIONS
        if not _PERFECT.isdisjoint(words[:-1]):
            counted.add("have")
        if "@PAPER" in map(kinds.concept, words[:2]):
            counted.add("@PAPER")  # As the subject, it counts.
        return cls(frozenset({_POINTER} & counted or counted), concepts)

    def contains(self, other: "Phrasing") -> bool:
        """Whether it has all the other's concepts in order, perhaps with more between them."""
        rest = iter(self.concepts)
        return all(concept in rest for concept in other.concepts)

    @property
    def is_negated(self) -> bool:
        return "@NOT" in self.terms or not NEGATIONS.isdisjoint(self.terms)


@dataclass
class Group:
    """The patterns of one entry, as indices, with the head first.

    `restatements` also has those that are not members, and `sentences` is at least the number
    that the members match.
    """

    members: list[int]
    sentences: int
    restatements: list[int] = field(default_factory=list)


class Grouper:
    """Makes entries of the patterns that have `headwords`. `shared` counts common sentences."""

    def __init__(
        self,
        headwords: Mapping[int, Words],
        signals: Signals,
        shared: sparse.csr_array,
        kinds: WordKinds,
    ) -> None:
        self._signals, self._shared, self._sizes = signals, shared, shared.diagonal().tolist()
        self._phrasings = {i: Phrasing.of(words, kinds) for i, words in headwords.items()}
        self._connectives = {i for i, words in headwords.items() if is_connective(words)}
        self._general = {i for i, words in headwords.items() if _is_general(words, kinds)}
        self._merit = {
            i: float(signals.merit[i])
            * _form_factor(words)
            * (1 if i in self._general else _NO_SIGNAL_WORD)
            for i, words in headwords.items()
        }

    def groups(self) -> list[Group]:
        """The entries, in the order of review.

        The best pattern that restates no earlier head is the next head.
        """
        groups: dict[int, Group] = {}
        by_term: defaultdict[str, list[int]] = defaultdict(list)
        is_head = np.zeros(len(self._sizes), bool)
        for index in sorted(self._merit, key=lambda index: (-self._merit[index], index)):
            shared, terms = self._row(index), self._phrasings[index].terms
            overlapping = np.flatnonzero(is_head & (shared >= _SAME_SENTENCES * self._sizes[index]))
            near = {*overlapping.tolist(), *(head for term in terms for head in by_term[term])}
            restated = [head for head in near if self._restates(index, head, int(shared[head]))]
            if not restated:
                groups[index], is_head[index] = Group([index], self._sizes[index]), True
                for term in terms:
                    by_term[term].append(index)
                continue
            group = groups[max(restated, key=lambda head: (self._merit[head], -head))]
            group.restatements.append(index)
            new = self._sizes[index] - shared[group.members].sum()
            if new >= _NEW_SENTENCES * self._sizes[index] and len(group.members) <= _MAX_VARIANTS:
                self.admit(group, index)
        return [groups[head] for head in self._in_turns(list(groups))]

    def admit(self, group: Group, index: int) -> bool:
        """Make a restatement a member, unless the entry would no longer be true of its head."""
        head = group.members[0]
        sentences = (
            group.sentences + self._sizes[index] - int(self._row(index)[group.members].max())
        )
        same_label = self._signals.label[index] == self._signals.label[head]
        a, b = self._phrasings[index].terms, self._phrasings[head].terms
        if not same_label or not (a <= b or b <= a) or sentences > MAX_WIDENING * self._sizes[head]:
            return False
        group.members.append(index)
        group.sentences = sentences
        return True

    def _row(self, index: int) -> Ints:
        cells = slice(*self._shared.indptr[index : index + 2])
        row = np.zeros(len(self._sizes), np.int64)
        row[self._shared.indices[cells]] = self._shared.data[cells]
        return row

    def _restates(self, index: int, head: int, both: int) -> bool:
        """Whether two patterns are one signal, by their sentences or by their words."""
        a, b = self._phrasings[index], self._phrasings[head]
        sizes = self._sizes[index], self._sizes[head]
        if both >= _SAME_SENTENCES * (sum(sizes) - both) or a.concepts == b.concepts:
            return True
        if a.terms == b.terms:
            return True
        common = (a.terms & b.terms) - {"have"}
        if not common or a.is_negated != b.is_negated:
            return False
        if len(common) > 1 and (a.terms < b.terms or b.terms < a.terms):
            return True
        nested = both >= _NESTED * min(sizes) or a.contains(b) or b.contains(a)
        same_label = bool(self._signals.label[index] == self._signals.label[head])
        return same_label and (nested or a.terms ^ b.terms == {"have"})

    def _in_turns(self, heads: list[int]) -> list[int]:
        """The heads, which come best first, interleaved so that no label crowds out another.

        A label's nth head has the priority merit / n, as seats are shared by D'Hondt's rule.
        """
        signals, taken, turn = self._signals, Counter[int](), {}
        for head in heads:
            # Any plain passive avoids the key sentences, as "is written" does, and signals nothing.
            if signals.avoids_gold[head] and head not in self._general | self._connectives:
                continue
            taken[label := int(signals.label[head])] += 1
            turn[head] = taken[label]
        ranked = sorted(turn, key=lambda head: -self._merit[head] / turn[head])
        strong = (signals.association >= _MIN_ASSOCIATION) & (signals.documents >= _MIN_DOCUMENTS)
        first = [head for head in ranked if strong[head] or head in self._general][:_FIRST_OF_ALL]
        rest = [head for head in ranked if head not in first]
        spread = signals.documents >= _MIN_DOCUMENTS
        first += [
            h for h in rest if turn[h] <= (_FIRST_OF_LABEL if spread[h] else _FEWEST_OF_LABEL)
        ]
        rest = [head for head in rest if turn[head] > _FIRST_OF_LABEL]
        connectives = [head for head in rest if head in self._connectives][:_CONNECTIVES]
        return first + connectives + [h for h in rest if strong[h] and h not in connectives]


def _form_factor(words: Words) -> float:
    return 1 if is_frame(words) else _BARE_PARTICIPLE if is_bare_participle(words) else _NO_FRAME


def _is_general(words: Words, kinds: WordKinds) -> bool:
    """Whether a headword is in the general vocabulary of argument, where a language has one."""
    content = [word for word in words if kinds.is_content(word)]
    speaks_of_paper = words[0] in ("our", "my") or "@PAPER" in map(kinds.concept, content)
    unknown = not signal_words(kinds.language)
    return unknown or speaks_of_paper or not content or any(map(kinds.is_signal, content))
