"""What a training split says of a lexicon's entries: lines, counts, wordings and coverage."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

import numpy as np

from cuebook.corpus.arrays import Ints
from cuebook.corpus.text.placeholders import NUM
from cuebook.corpus.text.tokens import is_number
from cuebook.lexicon.curation.listing import ListedEntry
from cuebook.lexicon.entries import Wording
from cuebook.lexicon.matching.concordance import Concordance, Hit
from cuebook.lexicon.matching.matcher import Matcher
from cuebook.lexicon.matching.plain_words import ELLIPSIS, readable
from cuebook.lexicon.matching.wordings import WordingCounter
from cuebook.lexicon.patterns import PatternError
from cuebook.lexicon.phrases import Evidence
from cuebook.lexicon.store.phrases import StoredPhrase


@dataclass(frozen=True)
class Matched:
    """The matches of one or more patterns, in the order to show them, and their counts."""

    hits: list[Hit]
    evidence: Evidence


class Findings:
    """Looks patterns up in a concordance, many in one pass, and remembers the answers.

    A pattern that its word classes make too large to match finds nothing, so that it does not bar
    the review in which it could be mended.
    """

    def __init__(self, concordance: Concordance) -> None:
        self.concordance = concordance
        self.matched = lru_cache(256)(self._match)
        self.quoting = lru_cache(256)(self._quote)
        self._wordings: dict[tuple[str, ...], tuple[Wording, ...]] = {}
        self._sentences: dict[str, Ints] = {}

    def wordings(self, groups: Iterable[Sequence[str]]) -> list[tuple[Wording, ...]]:
        """The wordings of each group of patterns, commonest first."""
        keys = [tuple(group) for group in groups]
        if new := [key for key in dict.fromkeys(keys) if key not in self._wordings]:
            source = self.concordance
            try:
                counter = WordingCounter(new, source.word_classes, source.corpus.language)
            except PatternError:
                usable = [self._usable(group) for group in new]
                counter = WordingCounter(usable, source.word_classes, source.corpus.language)
            counts = counter.count(source.tokens)
            self._wordings.update({key: counts.wordings(at) for at, key in enumerate(new)})
        return [self._wordings[key] for key in keys]

    def named(
        self, entries: Sequence[ListedEntry], phrases: Mapping[int, StoredPhrase]
    ) -> list[ListedEntry]:
        """The entries, with its head's commonest wording as the headword of each that has none."""
        heads = [entry.phrases[0] for entry in entries if not entry.is_named]
        found = self.wordings([phrases[id_].phrase.pattern] for id_ in heads)
        names = {id_: each[0].text for id_, each in zip(heads, found, strict=True) if each}
        return [replace(e, headword=names.get(e.phrases[0], e.headword)) for e in entries]

    def sentences(self, patterns: Collection[str]) -> list[Ints]:
        """The indexes of the sentences that each pattern matches."""
        if new := [
            pattern for pattern in dict.fromkeys(patterns) if pattern not in self._sentences
        ]:
            try:
                matrix = self.concordance.matrix(new).tocsc()
            except PatternError:
                self._sentences.update(dict.fromkeys(new, np.empty(0, np.int64)))
                new = self._usable(new)
                matrix = self.concordance.matrix(new).tocsc()
            for pattern, (low, high) in zip(new, pairwise(matrix.indptr), strict=True):
                self._sentences[pattern] = matrix.indices[low:high]
        return [self._sentences[pattern] for pattern in patterns]

    def coverage(self, role: str, patterns: Collection[str]) -> float | None:
        """The share of a role's sentences that any of the patterns matches. None if it has none."""
        roles = self.concordance.corpus.scheme.roles
        if role not in roles:
            return None
        has_role = self.concordance.labels.has_role[:, roles.index(role)]
        if not has_role.any():
            return None
        covered = np.zeros(len(has_role), bool)
        for sentences in self.sentences(patterns):
            covered[sentences] = True
        return float(covered[has_role].mean())

    def check(self, pattern: str) -> None:
        """Raise `PatternError` if the pattern cannot be matched."""
        Matcher([pattern], self.concordance.word_classes, self.concordance.corpus.language)

    def _usable(self, patterns: Iterable[str]) -> list[str]:
        usable = []
        for pattern in patterns:
            with suppress(PatternError):
                self.check(pattern)
                usable.append(pattern)
        return usable

    def _match(self, *patterns: str) -> Matched:
        hits = self.concordance.hits(*self._usable(patterns))
        return Matched(self.concordance.examples(hits), self.concordance.evidence(hits))

    def _quote(self, headword: str, pattern: str) -> list[Hit]:
        """The pattern's matches in sentences that have the headword, which may be the longer."""
        tokens, language = self.concordance.tokens, self.concordance.corpus.language
        parts = (re.escape(part.strip()) for part in headword.split(ELLIPSIS))
        quoted = re.compile(rf"(?<!\w){'.+'.join(parts)}(?!\w)", re.I)

        def text(hit: Hit) -> str:
            words = [NUM if is_number(word) else word for word in tokens.words(hit.sentence)]
            return readable(words, language, tokens.spellings)

        return [hit for hit in self.matched(pattern).hits if quoted.search(text(hit))]
