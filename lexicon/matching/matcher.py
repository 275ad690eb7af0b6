"""Finding patterns in tokens.

All patterns share one trie, which every position of the text walks at once, a token per step. A
step costs one hash look-up for each walk that is still alive, however many patterns there are.
The contexts that conditions name are found in the same walk, and cancel the matches beside them.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, compress, count, product, repeat
from math import prod
from typing import TypeVar

import numpy as np
from scipy import sparse

from cuebook.corpus.arrays import Ints, distinct, offsets, ranges
from cuebook.corpus.text.inflection import bases, forms
from cuebook.corpus.text.languages import ENGLISH, stemmer
from cuebook.corpus.text.placeholders import CREF, NUM, POINTER_WORD
from cuebook.corpus.text.tokens import RULES_VERSION, UNSPLIT_RULES, Tokens, is_number
from cuebook.lexicon.matching.transitions import Edges
from cuebook.lexicon.patterns import (
    MAX_GAP_TOKENS,
    MAX_LENGTH,
    MAX_WORDINGS,
    ClassName,
    Gap,
    Pattern,
    PatternError,
    Start,
    Step,
    Word,
    parse_pattern,
)
from cuebook.lexicon.phrases import WordClasses
from cuebook.lexicon.word_classes import member_words

_ANYWHERE, _AT_START = 0, 1
_BATCH_TOKENS = 2**16
_NUMBER = Word(NUM)
_S = TypeVar("_S", bound=Step)


@dataclass(frozen=True)
class Matches:
    """Parallel arrays, by sentence, start, longest first, then pattern. Offsets count tokens."""

    sentence: Ints
    start: Ints
    end: Ints
    pattern: Ints

    def __len__(self) -> int:
        return len(self.pattern)

    def __iter__(self) -> Iterator[tuple[int, int, int, int]]:
        columns = (self.sentence, self.start, self.end, self.pattern)
        return zip(*(column.tolist() for column in columns), strict=True)

    def leftmost_longest(self) -> "Matches":
        """The matches that a listing shows: no two overlap."""
        kept, reached = [], (-1, 0)
        for i, (sentence, start, end, _) in enumerate(self):
            if (sentence, start) >= reached:
                kept.append(i)
                reached = (sentence, end)
        return Matches(self.sentence[kept], self.start[kept], self.end[kept], self.pattern[kept])


class Matcher:
    """Matches `patterns`, which it refers to by index. An undefined word class matches nothing.

    Under version 1 of the `rules`, a run of unspaced letters matches only as a whole.
    """

    def __init__(
        self,
        patterns: Sequence[str],
        word_classes: WordClasses,
        language: str = ENGLISH,
        *,
        rules: int = RULES_VERSION,
    ) -> None:
        self.size = len(patterns)
        self._language, self._splits = language, rules > UNSPLIT_RULES
        self._members = {
            name: [self._in_pieces(member_words(member)) for member in members]
            for name, members in word_classes.items()
        }
        self._long_members = {
            name: [words for words in members if len(words) > 1]
            for name, members in self._members.items()
        }
        symbols: defaultdict[Step, int] = defaultdict(count().__next__)
        edges: defaultdict[tuple[int, int], int] = defaultdict(count(_AT_START + 1).__next__)
        gap = symbols[Gap()]
        symbol_of = cache(lambda word: symbols[Word(word)])
        endings = []
        for index, pattern in chain(enumerate(patterns), self._number_contexts(patterns)):
            words = _plain_words(pattern)
            paths = [(False, map(symbol_of, words))] if words else self._paths(pattern, symbols)
            for anchored, path in paths:
                node = _AT_START if anchored else _ANYWHERE
                for symbol in path:
                    node = edges[node, symbol]
                endings.append((node, index))

        nodes = len(edges) + _AT_START + 1
        sources, labels = np.array(list(edges), np.int64).reshape(-1, 2).T
        targets = np.arange(_AT_START + 1, nodes)
        self._symbols = len(symbols)
        self._edges = Edges(sources * self._symbols + labels, targets)
        self._after_gap = np.zeros(nodes, np.int64)
        self._after_gap[sources[labels == gap]] = targets[labels == gap]
        self._has_gaps = bool(self._after_gap.any())
        self._goes_on = np.bincount(sources, minlength=nodes) > 0
        ended, self._ending_patterns = np.array(sorted(set(endings)), np.int64).reshape(-1, 2).T
        self._ending_counts = np.bincount(ended, minlength=nodes)
        self._ending_starts = offsets(self._ending_counts)
        self._index_symbols(symbols)

    def find(self, tokens: Tokens) -> Matches:
        """Every match, overlapping ones too."""
        if tokens.unsplit and not self._splits:
            whole, places = tokens.unsplit.tokens, tokens.unsplit.places()
            found = self.find(whole)
            before, first = whole.bounds[found.sentence], tokens.bounds[found.sentence]
            start, end = (places[before + each] - first for each in (found.start, found.end))
            return Matches(found.sentence, start, end, found.pattern)
        batches = map(self._in_order, self._batches(tokens))
        start, end, pattern = np.hstack([np.zeros((3, 0), np.int64), *batches])
        sentence = tokens.sentence_of.take(start)
        first = tokens.bounds.take(sentence)
        return Matches(sentence, start - first, end - first, pattern)

    def matrix(self, tokens: Tokens) -> sparse.csr_array:
        """Sentences by patterns: 1 where the pattern matches in the sentence."""
        tokens = tokens if self._splits else tokens.whole
        width = max(self.size, 1)
        cells = [
            distinct(tokens.sentence_of[start].astype(np.int64) * width + pattern)
            for start, _, pattern in self._batches(tokens)
        ]
        rows, columns = np.divmod(np.concatenate([np.zeros(0, np.int64), *cells]), width)
        bounds = offsets(np.bincount(rows, minlength=len(tokens)))
        ones = np.ones(len(rows), np.float32)
        return sparse.csr_array((ones, columns, bounds), shape=(len(tokens), self.size))

    def word_kinds(self, tokens: Tokens) -> Ints | None:
        """A number for each word of the vocabulary, shared by words that match the same symbols.

        None if the matches of a sentence depend on more than those words.
        """
        if tokens.unsplit and not self._splits:
            return None
        numbers: defaultdict[frozenset[int], int] = defaultdict(count().__next__)
        by_word = map(frozenset, self._symbols_of(tokens.vocabulary))
        return np.fromiter(map(numbers.__getitem__, by_word), np.int64)

    def _in_order(self, found: Ints) -> Ints:
        """A batch's matches, each once. Sorting one number for each is much the quickest way."""
        start, end, pattern = found
        if not len(start):
            return found
        first, longest = start.min(), (end - start).max()
        keys = distinct(((start - first) * longest + longest - (end - start)) * self.size + pattern)
        rest, pattern = np.divmod(keys, self.size)
        start, shorter_by = np.divmod(rest, longest)
        return np.stack([start + first, start + first + longest - shorter_by, pattern])

    def _number_contexts(self, patterns: Sequence[str]) -> list[tuple[int, str]]:
        """The contexts of all conditions, numbered on from the patterns.

        Those on one side of a pattern share a number. `_forbidden` has a row for each side, with
        that number for each pattern, or -1.
        """
        numbers: defaultdict[tuple[Pattern, ...], int] = defaultdict(count(self.size).__next__)
        self._forbidden = np.full((2, self.size), -1)
        for index, pattern in enumerate(patterns):
            if "|" in pattern and (conditions := parse_pattern(pattern).conditions):
                for row, side in enumerate(("after", "before")):
                    if contexts := tuple(each.context for each in conditions if each.side == side):
                        self._forbidden[row, index] = numbers[contexts]
        self._contexts = len(numbers)
        return [(number, str(each)) for contexts, number in numbers.items() for each in contexts]

    def _meeting_conditions(self, found: Ints, bounds: Ints) -> Ints:
        """The patterns' matches, less those that a forbidden context touches in their sentence."""
        # Shifted by its sentence's number, the end of one sentence is not the start of the next.
        start, end = (found[:2] + np.searchsorted(bounds, found[0], side="right")) * self._contexts
        number = found[2] - self.size
        is_context = number >= 0
        kept = (~is_context).nonzero()[0]
        for forbidden, own, theirs in zip(self._forbidden, (start, end), (end, start), strict=True):
            context = forbidden[found[2, kept]] - self.size
            touched = np.isin(own[kept] + context, (theirs + number)[is_context])
            kept = kept[~touched | (context < 0)]
        return found[:, kept]

    def _paths(
        self, pattern: str, symbols: Mapping[Step, int]
    ) -> Iterator[tuple[bool, Iterable[int]]]:
        """Whether each wording is anchored, and its symbols, with long members spelt out."""
        total = 0
        # Only a word class or a number can be read in several ways.
        varied = "@" in pattern or "[" in pattern
        for wording in parse_pattern(pattern).wordings():
            anchored = isinstance(wording[0], Start)
            steps = wording[anchored:] if pattern.isascii() else self._in_pieces(wording[anchored:])
            if not varied or ("@" not in pattern and _NUMBER not in steps):
                yield anchored, map(symbols.__getitem__, steps)
                continue
            choices = [
                [[symbols[step] for step in reading] for reading in readings]
                for readings in map(self._readings, (None, *steps), steps)
            ]
            total += prod(map(len, choices))
            if total > MAX_WORDINGS:
                raise PatternError(
                    f'cannot use the pattern "{pattern}": with its word classes it allows over '
                    f"{MAX_WORDINGS:,} wordings; split it"
                )
            for choice in product(*choices):
                yield anchored, chain(*choice)

    def _in_pieces(self, steps: tuple[_S, ...]) -> tuple[_S | Word, ...]:
        """The steps with a word for each token that they match."""
        if not self._splits:
            return steps
        split: list[_S | Word] = []
        for step in steps:
            split += step.pieces() if isinstance(step, Word) else [step]
        return tuple(split)

    def _readings(self, before: Step | None, step: Step) -> list[tuple[Step, ...]]:
        if isinstance(step, ClassName):
            return [(step,), *self._long_members.get(step.name, [])]
        # In text, the number after "table" is a cross-reference, so `table [NUM]` must mean one.
        if step == _NUMBER and any(
            POINTER_WORD.fullmatch(word.text) for word in self._last_words(before)
        ):
            return [(step,), (Word(CREF),)]
        return [(step,)]

    def _last_words(self, step: Step | None) -> list[Word]:
        if isinstance(step, ClassName):
            return [member[-1] for member in self._members.get(step.name, [])]
        return [step] if isinstance(step, Word) else []

    def _index_symbols(self, symbols: dict[Step, int]) -> None:
        """Note which symbols each word, prefix and (outside English) stem stands for."""
        self._by_word: dict[str, set[int]] = {}
        self._by_stem: dict[str, set[int]] = {}
        self._by_prefix: dict[str, set[int]] = {}
        for step, symbol in symbols.items():
            words = [step] if isinstance(step, Word) else []
            if isinstance(step, ClassName):
                words = [word for word, *more in self._members.get(step.name, []) if not more]
            for word in words:
                if word.prefix:
                    self._by_prefix.setdefault(word.text, set()).add(symbol)
                    continue
                if word.inflected and self._language != ENGLISH:
                    self._by_stem.setdefault(stemmer(self._language)(word.text), set()).add(symbol)
                    continue
                for form in inflections(word.text) if word.inflected else (word.text,):
                    self._by_word.setdefault(form, set()).add(symbol)

    def _symbols_of(self, words: Sequence[str]) -> list[frozenset[int] | set[int]]:
        found = list(map(self._by_word.get, words, repeat(frozenset[int]())))
        if as_number := self._by_word.get(NUM):
            for index in compress(count(), map(is_number, words)):
                found[index] = found[index] | as_number
        if self._by_stem:
            for index, stem in enumerate(map(stemmer(self._language), words)):
                if stem in self._by_stem:
                    found[index] = found[index] | self._by_stem[stem]
        for length in set(map(len, self._by_prefix)):
            for index, word in enumerate(words):
                if word[:length] in self._by_prefix:
                    found[index] = found[index] | self._by_prefix[word[:length]]
        return found

    def _batches(self, tokens: Tokens) -> Iterator[Ints]:
        """Rows of start, end and pattern, for a run of whole sentences at a time."""
        by_word = self._symbols_of(tokens.vocabulary)
        counts = np.fromiter(map(len, by_word), np.int64, len(by_word))
        symbols = np.fromiter(chain.from_iterable(filter(None, by_word)), np.int64)
        firsts = offsets(counts)
        cuts = np.searchsorted(tokens.bounds, np.arange(0, len(tokens.ids), _BATCH_TOKENS))
        for low, high in zip(cuts, [*cuts[1:], len(tokens)], strict=False):
            bounds = tokens.bounds[low : high + 1]
            ids = tokens.ids[bounds[0] : bounds[-1]]
            found = self._walk(bounds - bounds[0], firsts.take(ids), counts.take(ids), symbols)
            found[:2] += bounds[0]
            yield self._meeting_conditions(found, bounds) if self._contexts else found

    def _walk(self, bounds: Ints, firsts: Ints, counts: Ints, symbols: Ints) -> Ints:
        """Token i stands for the `counts[i]` symbols from `symbols[firsts[i]]` on."""
        lengths = np.diff(bounds)
        limit = np.repeat(bounds[1:], lengths)
        opening = bounds[:-1][lengths > 0]
        anywhere = np.arange(len(counts)) if self._after_gap[_ANYWHERE] else counts.nonzero()[0]
        start = at = np.concatenate([anywhere, opening])
        node = np.repeat([_ANYWHERE, _AT_START], [len(anywhere), len(opening)])
        found = [np.zeros((3, 0), np.int64)]
        while len(node):
            walk, rows = _spread(firsts.take(at), counts.take(at))
            hits, targets = self._edges.follow(node.take(walk) * self._symbols + symbols.take(rows))
            walk = walk.take(hits)
            moved = start.take(walk), at.take(walk) + 1, targets
            if self._has_gaps and len(gapped := (self._after_gap.take(node) > 0).nonzero()[0]):
                skipped = self._skip(start.take(gapped), at.take(gapped), node.take(gapped), limit)
                start, at, node = map(np.concatenate, zip(moved, skipped, strict=True))
            else:
                start, at, node = moved

            done, rows = _spread(self._ending_starts.take(node), self._ending_counts.take(node))
            found.append(np.stack([start.take(done), at.take(done), self._ending_patterns[rows]]))
            alive = (self._goes_on.take(node) & (at < limit.take(start))).nonzero()[0]
            start, at, node = start.take(alive), at.take(alive), node.take(alive)
        return np.hstack(found)

    def _skip(self, start: Ints, at: Ints, node: Ints, limit: Ints) -> tuple[Ints, Ints, Ints]:
        """The walks after a gap. Those that meet are merged, or each gap would triple them."""
        span = int((at - start).max()) + MAX_GAP_TOKENS + 1
        keys = (self._after_gap[node] * len(limit) + start) * span + at - start
        room = limit[start] - at
        skipped = [keys[room >= width] + width for width in range(1, MAX_GAP_TOKENS + 1)]
        rest, length = np.divmod(distinct(np.concatenate(skipped)), span)
        node, start = np.divmod(rest, len(limit))
        return start, start + length, node


def _plain_words(pattern: str) -> list[str]:
    """The words of a pattern that is nothing but ASCII letters and spaces, without parsing it."""
    if pattern.isascii() and pattern.replace(" ", "").isalpha() and len(pattern) <= MAX_LENGTH:
        # It is the only run of letters that makes two tokens.
        return [] if "cannot" in (words := pattern.lower().split()) else words
    return []


def _spread(firsts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """For each i, the `counts[i]` rows from `firsts[i]` on: every i, and every row."""
    having = (counts > 0).nonzero()[0]
    firsts, counts = firsts.take(having), counts.take(having)
    if counts.max(initial=1) == 1:
        return having, firsts
    return np.repeat(having, counts), ranges(firsts, counts)


def inflections(word: str) -> frozenset[str]:
    """The English words that `~word` matches, whichever of its forms `word` is."""
    return forms(word).union(*map(forms, bases(word)))
