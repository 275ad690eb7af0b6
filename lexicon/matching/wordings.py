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
from cuebook.lexicon.matching.matcher import Matcher, Matches
from cuebook.lexicon.matching.plain_words import ELLIPSIS, readable
from cuebook.lexicon.matching.repeats import Repeats
from cuebook.lexicon.patterns import ClassName, Gap, Word, parse_pattern
from cuebook.lexicon.phrases import WordClasses

Words = tuple[str, ...]

# Stand-ins for a token's number: for the words of a gap, and past the end of a wording.
_GAP, _END = -1, -2
_MATCHES_AT_ONCE = 2**17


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
        groups = list(map(_added, self.groups, other.groups))
        return WordingCounts(groups, spellings, self.language)

    def wordings(self, group: int, limit: int | None = None) -> tuple[Wording, ...]:
        """A group's wordings as readable text, commonest first."""
        texts: dict[str, int] = {}
        for words, count in self.groups[group].items():
            text = readable(words, self.language, self.spellings)
            texts[text] = texts.get(text, 0) + count
        ordered = sorted(sorted(texts), key=texts.__getitem__, reverse=True)
        return tuple(Wording(text, texts[text]) for text in ordered[:limit])


def _added(a: Counter[Words], b: Counter[Words]) -> Counter[Words]:
    """As `a + b`, which looks at every wording in Python where this looks at the shared ones."""
    both = a.copy()
    dict.update(both, b)
    for words in a.keys() & b.keys():
        both[words] += a[words]
    return both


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
        self.matcher = Matcher(patterns, word_classes, language)
        self._group = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
        sides = [_around_gap(pattern, word_classes) for pattern in patterns]
        self._before, self._after = np.array(sides, np.int64).reshape(-1, 2).T

    def count(self, tokens: Tokens) -> WordingCounts:
        """The wordings in these sentences."""
        return self.count_matches(tokens, self.matcher.find(tokens), Repeats(tokens))

    def none(self) -> WordingCounts:
        """The wordings in no sentences."""
        return WordingCounts([Counter() for _ in range(self._size)], {}, self._language)

    def count_matches(self, tokens: Tokens, found: Matches, repeats: Repeats) -> WordingCounts:
        """As `count`, given what `matcher` has `found` in the distinct sentences of `tokens`."""
        cell = found.sentence.astype(np.int64) * self._size + self._group[found.pattern]
        length = found.end - found.start
        order = np.argsort(cell * (length.max(initial=0) + 1) - length, kind="stable")
        best = order[run_starts(cell[order])]
        # Stock sentences multiply the matches, so a part of them is spelt out at a time.
        copies = repeats.summed(np.ones(len(tokens), bool))[found.sentence[best]]
        cuts = np.diff(copies.cumsum() // _MATCHES_AT_ONCE).nonzero()[0] + 1
        groups = [Counter[Words]() for _ in range(self._size)]
        for part in np.split(best, cuts):
            copied, sentence = repeats.expanded(found.sentence[part])
            match, first = part[copied], tokens.bounds[sentence]
            start, end = first + found.start[match], first + found.end[match]
            rows = self._rows(tokens, start, end, found.pattern[match])
            _add_wordings(groups, tokens.vocabulary, *_distinct_rows(rows))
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


def _add_wordings(
    groups: Sequence[Counter[Words]], vocabulary: Sequence[str], rows: Ints, counts: Ints
) -> None:
    """Add the `counts` of rows that `WordingCounter._rows` made to their groups."""
    # The stand-ins are negative, and so find their names at the end.
    names = np.array([*vocabulary, "", ELLIPSIS], object)
    used = np.flatnonzero(np.bincount(rows[:, 1:][rows[:, 1:] >= 0])).tolist()
    names[[word for word in used if is_number(vocabulary[word])]] = NUM
    lengths = (rows[:, 1:] != _END).sum(axis=1)
    for size in np.unique(lengths).tolist():
        some, times = rows[lengths == size], counts[lengths == size].tolist()
        wordings = zip(*names[some[:, 1 : size + 1].T].tolist(), strict=True)
        for group, words, count in zip(some[:, 0].tolist(), wordings, times, strict=True):
            groups[group][words] = groups[group].get(words, 0) + count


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
    # Each row becomes one number, column by column. Ranks take the numbers' place when those grow.
    keys, size = np.zeros(len(rows), np.int64), 1
    for column in rows.T:
        base = int(column.max(initial=0)) - _END + 1
        if size * base >= 2**63:
            keys, size = np.unique(keys, return_inverse=True)[1], len(rows)
        keys, size = keys * base + (column - _END), size * base
    order = np.argsort(keys)
    starts = run_starts(keys[order]).nonzero()[0]
    return rows[order[starts]], np.diff(starts, append=len(rows))
