"""Choosing the sentences that show best how a phrase is used."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cuebook.corpus.text.languages import ENGLISH
from cuebook.corpus.text.placeholders import EQN, PLACEHOLDERS
from cuebook.corpus.text.tokens import is_number, tokenize
from cuebook.lexicon.matching.concordance import Concordance, Hit

_IDEAL_TOKENS = 20
# A word in fewer documents than this is likely to be a term that its own document explains.
_WIDELY_USED = 3
_WHOLE_SENTENCE = re.compile(r"[\"“‘'¿¡]?[^\W\d_].*[.?!。？！]\s*[\"”’')]?", re.DOTALL)
# English words that, early in a sentence, point back to another.
_POINTS_BACK = frozenset(
    "this these that those they them their he she his her such thus hence therefore then so but "
    "and also however instead otherwise latter former above again here".split()
)
_COMMON_MARKS = frozenset(",.-'’\"?")
_SHORTLIST = 40
# Past the first two examples, a sentence with more faults than this is not worth showing.
_ALWAYS_GIVEN = 2
_MOST_FAULTS = 6.0


@dataclass(frozen=True, kw_only=True)
class Example:
    """A sentence with a phrase from the offset `start` up to `end`, and where it comes from.

    `sentence` is its number in `document`, from 1. `section` is the header above it, if any.
    """

    text: str
    start: int
    end: int
    document: str
    title: str
    section: str
    sentence: int
    roles: tuple[str, ...]


class ExampleChooser:
    """Chooses examples from a concordance, and avoids sentences that it has already given.

    Each match gets a score of faults, and the lowest wins. The faults follow the usual criteria
    for dictionary examples: length, rare words, symbols, an incomplete sentence, and words that
    point outside it.
    """

    def __init__(self, concordance: Concordance) -> None:
        self._concordance = concordance
        self._given = set[int]()
        self._faults = self._sentence_faults()

    def choose(
        self, hits: Sequence[Hit], role: str | None, count: int, *, headword: str = ""
    ) -> tuple[Example, ...]:
        """Up to `count` examples, each from another document. With `role`, all have that role.

        Those that have the whole `headword` are preferred, and their match is widened to it.
        """
        sentences, document = self._concordance.sentences, self._concordance.labels.document
        usage = Counter(map(self._wording, hits))
        fitting = [hit for hit in hits if role is None or role in sentences[hit.sentence].roles]
        fitting.sort(key=lambda hit: self._faults[hit.sentence])
        commonest = max(usage.values(), default=1)
        named, faults = [token.text for token in tokenize(headword)], dict[Hit, float]()
        for hit in self._concordance.spread(fitting)[: _SHORTLIST * count]:
            whole = self._widened(hit, named)
            untypical = -0.5 if whole else 1 - usage[self._wording(hit)] / commonest
            faults[whole or hit] = self._match_faults(whole or hit) + 1.5 * untypical
        chosen, left = list[Hit](), faults
        while left and len(chosen) < count:
            best = min(left, key=left.__getitem__)
            if len(chosen) >= _ALWAYS_GIVEN and faults[best] > _MOST_FAULTS:
                break
            chosen.append(best)
            left = {
                hit: fault + self._likeness(hit, best)
                for hit, fault in left.items()
                if document[hit.sentence] != document[best.sentence]
                and sentences[hit.sentence].text != sentences[best.sentence].text
            }
        self._given.update(hit.sentence for hit in chosen)
        return tuple(map(self._example, chosen))

    def _sentence_faults(self) -> list[float]:
        tokens, labels = self._concordance.tokens, self._concordance.labels
        size = max(len(tokens.vocabulary), 1)
        pairs = labels.document[tokens.sentence_of].astype(np.int64) * size + tokens.ids
        documents = np.bincount(np.unique(pairs) % size, minlength=len(tokens.vocabulary))
        costs = np.array([_token_fault(word) for word in tokens.vocabulary], np.float64)
        rare = np.bincount(tokens.sentence_of, documents[tokens.ids] < _WIDELY_USED, len(tokens))
        faults = np.bincount(tokens.sentence_of, costs[tokens.ids], minlength=len(tokens))
        faults = faults + np.minimum(0.4 * rare, 3)
        length = 2.5 * np.abs(np.log(np.maximum(tokens.lengths, 1) / _IDEAL_TOKENS))
        # Rounded, so that the last bits of a logarithm decide nothing.
        return [round(each, 6) for each in (faults + length - 0.5 * labels.gold).tolist()]

    def _match_faults(self, hit: Hit) -> float:
        text = self._concordance.sentences[hit.sentence].text.strip()
        words = self._concordance.tokens.words(hit.sentence)
        is_whole = _WHOLE_SENTENCE.fullmatch(text) is not None and not text[0].islower()
        opening = (word for at, word in enumerate(words[:2]) if not hit.start <= at < hit.end)
        is_english = self._concordance.corpus.language == ENGLISH
        points_back = is_english and words[1:2] != ["paper"] and _POINTS_BACK.intersection(opening)
        return (
            self._faults[hit.sentence]
            + 2.5 * (not is_whole)
            + 1.5 * bool(points_back)
            + 2 * (hit.sentence in self._given)
            + 0.5 * hit.start / len(words)
        )

    def _widened(self, hit: Hit, headword: list[str]) -> Hit | None:
        """The hit together with the headword that overlaps it, if one does."""
        words, size = self._concordance.tokens.words(hit.sentence), len(headword)
        for start in range(max(hit.start - size + 1, 0), hit.end) if headword else ():
            if words[start : start + size] == headword:
                return Hit(hit.sentence, min(start, hit.start), max(start + size, hit.end))
        return None

    def _wording(self, hit: Hit) -> bytes:
        tokens = self._concordance.tokens
        first = tokens.bounds[hit.sentence]
        return tokens.ids[first + hit.start : first + hit.end].tobytes()

    def _likeness(self, hit: Hit, other: Hit) -> float:
        """The fault of repeating an example's wording, or most of its words."""
        first, second = (set(self._concordance.tokens.words(h.sentence)) for h in (hit, other))
        is_copy = len(first & second) > 0.5 * len(first | second)
        return 1.25 * (self._wording(hit) == self._wording(other)) + 4 * is_copy

    def _example(self, hit: Hit) -> Example:
        line = self._concordance.line(hit)
        document = self._concordance.corpus.documents[
            self._concordance.labels.document[hit.sentence]
        ]
        section = line.sentence.section
        return Example(
            text=line.sentence.text,
            start=line.start,
            end=line.end,
            document=line.document,
            title=document.title,
            section="" if section is None else document.sections[section].header,
            sentence=line.number,
            roles=line.sentence.roles,
        )


def _token_fault(word: str) -> float:
    if word in PLACEHOLDERS:
        return 1.5 if word == EQN else 0.5
    if is_number(word):
        return 0.25
    return 0.0 if word in _COMMON_MARKS or word[-1].isalpha() or word[0].isalpha() else 0.4
