"""Finding patterns in tokens.

All patterns share one trie, which every position of the text walks at once, a token per step. A
step costs one hash look-up for each walk that is still alive, however many patterns there are.
Most walks are spared even that: a node and a token each have a signature, with a bit for each of
their symbols, and a walk ends where the two share no bit.
The contexts that conditions name are found in the same walk, and cancel the matches beside them.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, count, repeat
from typing import NamedTuple

import numpy as np
from scipy import sparse

from cuebook.corpus.arrays import Ints, distinct, offsets
from cuebook.corpus.text.inflection import bases, forms
from cuebook.corpus.text.languages import ENGLISH, stemmer
from cuebook.corpus.text.placeholders import NUM
from cuebook.corpus.text.tokens import RULES_VERSION, UNSPLIT_RULES, Tokens, is_number
from cuebook.lexicon.matching.transitions import Edges
from cuebook.lexicon.matching.trie import ANYWHERE, AT_START, GAP, NODE_BITS, Trie
from cuebook.lexicon.patterns import MAX_GAP_TOKENS, Pattern, parse_pattern
from cuebook.lexicon.phrases import WordClasses

_BATCH_TOKENS = 2**16
_GAP_WIDTHS = np.arange(1, MAX_GAP_TOKENS + 1)[:, None]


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


class _Rows(NamedTuple):
    """Row i is the `counts[i]` values from `values[firsts[i]]` on."""

    firsts: Ints
    counts: Ints
    values: Ints

    @classmethod
    def of(cls, counts: Ints, values: Ints) -> "_Rows":
        return cls(offsets(counts), counts, values)

    def spread(self, rows: Ints) -> tuple[Ints, Ints]:
        """For each value of these rows, its row's index in `rows`, and the value itself."""
        counts = self.counts.take(rows)
        having = (counts > 0).nonzero()[0]
        if len(having) < len(rows):
            rows, counts = rows.take(having), counts.take(having)
        firsts = self.firsts.take(rows)
        if not np.count_nonzero(counts > 1):
            return having, self.values.take(firsts)
        owner = np.arange(len(having)).repeat(counts)
        places = (firsts + counts - counts.cumsum()).take(owner)
        places += np.arange(len(owner))
        return having.take(owner), self.values.take(places)


class _Words(NamedTuple):
    """What each word of a vocabulary means to the trie.

    `openings` are the nodes that it leads to as a walk's first token. `sequels` is their joint
    signature, or -1 if one of them has more to do than read another token.
    """

    symbols: _Rows
    signatures: Ints
    openings: _Rows
    sequels: Ints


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
        trie = Trie(word_classes, splits=self._splits)
        endings = [
            node << NODE_BITS | index
            for index, pattern in chain(enumerate(patterns), self._number_contexts(patterns))
            for node in trie.add(pattern)
        ]
        ended, indices = np.divmod(distinct(np.array(endings, np.int64)), 2**NODE_BITS)
        self._endings = _Rows.of(np.bincount(ended, minlength=len(trie)), indices)

        keys = np.fromiter(trie.edges, np.int64, len(trie.edges))
        targets = np.arange(AT_START + 1, len(trie))
        symbols, sources = np.divmod(keys, 2**NODE_BITS)
        gaps = symbols == GAP
        self._edges = Edges(keys[~gaps], targets[~gaps])
        self._signatures = _joined_bits(sources[~gaps], _bit(symbols[~gaps]), len(trie))
        self._after_gap = np.zeros(len(trie), np.int64)
        self._after_gap[sources[gaps]] = targets[gaps]
        self._ends_or_gaps = (self._endings.counts > 0) | (self._after_gap > 0)
        self._index_symbols(trie)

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
        return np.array([start + first, start + first + longest - shorter_by, pattern])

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

    def _index_symbols(self, trie: Trie) -> None:
        """Note which symbols each word, prefix and (outside English) stem stands for."""
        self._by_word: dict[str, set[int]] = {}
        self._by_stem: dict[str, set[int]] = {}
        self._by_prefix: dict[str, set[int]] = {}
        for step, symbol in trie.symbols.items():
            for word in trie.words(step):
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
            for index, word in enumerate(words):
                if not word.isalpha() and is_number(word):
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

    def _words(self, vocabulary: Sequence[str]) -> _Words:
        size, by_word = len(vocabulary), self._symbols_of(vocabulary)
        counts = np.fromiter(map(len, by_word), np.int64, size)
        symbols = np.fromiter(chain.from_iterable(filter(None, by_word)), np.int64)
        word = np.arange(size).repeat(counts)
        hits, opened = self._edges.follow(symbols << NODE_BITS | ANYWHERE)
        sequels = np.where(self._ends_or_gaps[opened], -1, self._signatures[opened])
        return _Words(
            symbols=_Rows.of(counts, symbols << NODE_BITS),
            signatures=_joined_bits(word, _bit(symbols), size),
            openings=_Rows.of(np.bincount(word[hits], minlength=size), opened),
            sequels=_joined_bits(word[hits], sequels, size),
        )

    def _batches(self, tokens: Tokens) -> Iterator[Ints]:
        """Rows of start, end and pattern, for a run of whole sentences at a time."""
        words = self._words(tokens.vocabulary)
        cuts = np.searchsorted(tokens.bounds, np.arange(0, len(tokens.ids), _BATCH_TOKENS))
        for low, high in zip(cuts, [*cuts[1:], len(tokens)], strict=False):
            bounds = tokens.bounds[low : high + 1]
            ids = tokens.ids[bounds[0] : bounds[-1]].astype(np.int64)
            found = self._walk(ids, bounds - bounds[0], words)
            found[:2] += bounds[0]
            yield self._meeting_conditions(found, bounds) if self._contexts else found

    def _walk(self, ids: Ints, bounds: Ints, words: _Words) -> Ints:
        """A walk is a column of three numbers: where it started, where it is, and its node."""
        # With no signature at the start of the next sentence, a walk ends with its own.
        signatures = np.zeros(len(ids) + 1, np.int64)
        signatures[:-1] = words.signatures.take(ids)
        signatures[bounds] = 0
        limit = bounds[1:].repeat(bounds[1:] - bounds[:-1])
        walks = self._first_steps(ids, bounds, words, signatures, limit)
        reached = [np.zeros((3, 0), np.int64)]
        while walks.size:
            _, at, node = walks
            reached.append(walks.take(self._ends_or_gaps.take(node).nonzero()[0], axis=1))
            going = ((self._signatures.take(node) & signatures.take(at)) != 0).nonzero()[0]
            walks = self._step(walks, going, ids, words)
            if (skipped := self._skip(reached[-1], signatures, limit)).size:
                walks = np.concatenate([walks, skipped], axis=1)
        walks = np.concatenate(reached, axis=1)
        ended, patterns = self._endings.spread(walks[2])
        found = walks.take(ended, axis=1)
        found[2] = patterns
        return found

    def _first_steps(
        self, ids: Ints, bounds: Ints, words: _Words, signatures: Ints, limit: Ints
    ) -> Ints:
        """The walks that have left a root."""
        sequels = words.sequels.take(ids)
        start = (((sequels & signatures[1:]) != 0) | (sequels == -1)).nonzero()[0]
        walk, node = words.openings.spread(ids.take(start))
        start = start.take(walk)
        walks = [np.array([start, start + 1, node])]
        if self._after_gap[ANYWHERE]:
            walks.append(self._skip(_at_root(np.arange(len(ids)), ANYWHERE), signatures, limit))
        if self._signatures[AT_START] or self._after_gap[AT_START]:
            anchored = _at_root(bounds[:-1][bounds[1:] > bounds[:-1]], AT_START)
            walks.append(self._step(anchored, np.arange(anchored.shape[1]), ids, words))
            walks.append(self._skip(anchored, signatures, limit))
        return np.concatenate(walks, axis=1)

    def _step(self, walks: Ints, going: Ints, ids: Ints, words: _Words) -> Ints:
        """The walks that come of reading the next token in those that `going` indexes."""
        if not len(going):
            return walks[:, :0]
        walk, symbols = words.symbols.spread(ids.take(walks[1].take(going)))
        walk = going.take(walk)
        hits, targets = self._edges.follow(symbols | walks[2].take(walk))
        moved = walks.take(walk.take(hits), axis=1)
        moved[1] += 1
        moved[2] = targets
        return moved

    def _skip(self, walks: Ints, signatures: Ints, limit: Ints) -> Ints:
        """The walks after a gap. Those that meet are merged, or each gap would triple them."""
        gapped = (self._after_gap.take(walks[2]) > 0).nonzero()[0]
        if not len(gapped):
            return walks[:, :0]
        start, at, node = walks.take(gapped, axis=1)
        at, node = at + _GAP_WIDTHS, self._after_gap.take(node)
        alive = (signatures.take(at, mode="clip") & self._signatures.take(node)) != 0
        alive |= self._ends_or_gaps.take(node)
        alive &= at <= limit.take(start)
        span = int((at[-1] - start).max()) + 1
        keys = at + ((node * len(limit) + start) * span - start)
        rest, length = np.divmod(distinct(keys.take(alive.ravel().nonzero()[0])), span)
        node, start = np.divmod(rest, len(limit))
        return np.array([start, start + length, node])


def _at_root(places: Ints, root: int) -> Ints:
    return np.array([places, places, np.full(len(places), root)])


def _bit(symbols: Ints) -> Ints:
    """Each symbol's bit in a signature. Many symbols share one."""
    return 1 << symbols % 63


def _joined_bits(rows: Ints, bits: Ints, size: int) -> Ints:
    joined = np.zeros(size, np.int64)
    np.bitwise_or.at(joined, rows, bits)
    return joined


@lru_cache(maxsize=2**12)
def inflections(word: str) -> frozenset[str]:
    """The English words that `~word` matches, whichever of its forms `word` is."""
    return forms(word).union(*map(forms, bases(word)))
