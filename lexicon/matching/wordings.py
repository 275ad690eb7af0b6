"""The words in which writers really put a pattern."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cuebook.corpus.arrays import Ints, run_starts
from cuebook.corpus.text.languages import ENGLISH
from cuebook.corpus.text.placeholders import NUM
from cuebook.corpus.text.tokens import Tokens, is_number
from cuebook.corpus.text.unspaced import pieces
from cuebook.lexicon.entries import Wording
from cuebook.lexicon.matching.matcher import Matcher
from cuebook.lexicon.matching.plain_words import ELLIPSIS, readable
from cuebook.lexicon.patterns import ClassName, Gap, Word, parse_pattern
from cuebook.lexicon.phrases import WordClasses

Words = tuple[str, ...]

# Stand-ins for a token's number: for the words of a gap, and past the end of a wording.
_GAP, _END = -1, -2


@dataclass(frozen=True)
class WordingCounts:
    """For each group of patterns, the number of sentences with each wording, as tokens.

    Counts of different documents add up exactly. `spellings` is as in `Tokens`.
    """

    groups: Sequence[Counter[Words]]
    spellings: Mapping[str, str]
    language: str

    def __add__(self, other: "WordingCounts") -> "WordingCounts":
        spellings = dict(sorted([*self.spellings.items(), *other.spellings.items()], reverse=True))
        groups = [a + b for a, b in zip(self.groups, other.groups, strict=True)]
        return WordingCounts(groups, spellings, self.language)

    def wordings(self, group: int, limit: int | None = None) -> tuple[Wording, ...]:
        """A group's wordings as readable text, commonest first."""
        texts = Counter[str]()
        for words, count in self.groups[group].items():
            texts[readable(words, self.language, self.spellings)] += count
        ordered = sorted(texts, key=lambda text: (-texts[text], text))
        return tuple(Wording(text, texts[text]) for text in ordered[:limit])


class WordingCounter:
    """Counts the wordings of groups of patterns, such as entries. A group may be one pattern.

    A sentence counts once for a group, under its longest match, so a group's counts add up to the
    sentences that it matches. Numbers count as one word, and so do the words in a pattern's gap.
    """

    def __init__(
        self, groups: Sequence[Sequence[str]], word_classes: WordClasses, language: str = ENGLISH
    ) -> None:
        patterns = [pattern for group in groups for pattern in group]
        self._size, self._language = len(groups), language
        self._matcher = Matcher(patterns, word_classes, language)
        self._group = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
        sides = [_around_gap(pattern, word_classes) for pattern in patterns]
        self._before, self._after = np.array(sides, np.int64).reshape(-1, 2).T

    def count(self, tokens: Tokens) -> WordingCounts:
        """The wordings in these sentences."""
        found = self._matcher.find(tokens)
        cell = found.sentence.astype(np.int64) * self._size + self._group[found.pattern]
        order = np.lexsort((found.start - found.end, cell))
        best = order[run_starts(cell[order])]
        first, pattern = tokens.bounds[found.sentence[best]], found.pattern[best]
        rows = self._rows(tokens, first + found.start[best], first + found.end[best], pattern)

        groups = [Counter[Words]() for _ in range(self._size)]
        distinct, counts = _distinct_rows(rows)
        for (group, *ids), count in zip(distinct.tolist(), counts.tolist(), strict=True):
            words = (ELLIPSIS if i == _GAP else tokens.vocabulary[i] for i in ids if i != _END)
            groups[group][tuple(NUM if is_number(word) else word for word in words)] += count
        return WordingCounts(groups, tokens.spellings, self._language)

    def _rows(self, tokens: Tokens, start: Ints, end: Ints, pattern: Ints) -> Ints:
        """A row for each match: its group, and then the numbers of its tokens."""
        before, after = self._before[pattern], self._after[pattern]
        gapped = before > 0
        length = np.where(gapped, before + 1 + after, end - start)
        rows = np.full((len(start), 1 + length.max(initial=0)), _END, np.int32)
        rows[:, 0] = self._group[pattern]
        for column in range(rows.shape[1] - 1):
            place = np.where(gapped & (column > before), end - length, start) + column
            inside = column < length
            rows[inside, column + 1] = tokens.ids[place[inside]]
            rows[gapped & (column == before), column + 1] = _GAP
        return rows


def _around_gap(pattern: str, word_classes: WordClasses) -> tuple[int, int]:
    """The number of tokens before and after a pattern's one gap. (0, 0) if those are not fixed."""
    if "*" not in pattern:
        return 0, 0
    wording, *others = parse_pattern(pattern).wordings()
    split = (step.pieces() if isinstance(step, Word) else (step,) for step in wording)
    steps = [step for each in split for step in each if isinstance(step, Word | ClassName | Gap)]
    names = [step.name for step in steps if isinstance(step, ClassName)]
    has_long_member = any(
        " " in member or len(pieces(member)) > 1
        for name in names
        for member in word_classes.get(name, ())
    )
    if others or has_long_member or steps.count(Gap()) != 1:
        return 0, 0
    before = steps.index(Gap())
    return before, len(steps) - before - 1


def _distinct_rows(rows: Ints) -> tuple[Ints, Ints]:
    """Each row once, with its count. This outruns `np.unique` along an axis."""
    rows = rows[np.lexsort(rows.T)]
    fresh = np.ones(len(rows), bool)
    fresh[1:] = (rows[1:] != rows[:-1]).any(axis=1)
    return rows[fresh], np.diff(fresh.nonzero()[0], append=len(rows))
