"""Finding a snapshot's phrases in running text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cuebook.corpus.arrays import offsets
from cuebook.corpus.text.sentences import split_sentences
from cuebook.corpus.text.token_offsets import character_spans
from cuebook.corpus.text.tokens import Tokens, tokenize, tokenize_all
from cuebook.lexicon.matching.fuzzy import Mended, Mender
from cuebook.lexicon.patterns import parse_pattern
from cuebook.lexicon.phrases import Phrase
from cuebook.lexicon.snapshots import Snapshot

_BATCH = 2000
# A repair is believed only beside enough letters: this many for each edit.
_LETTERS_PER_EDIT = 6


@dataclass(frozen=True, slots=True)
class Occurrence:
    """A match of a phrase in a text, from the offset `start` up to `end`.

    Where a fuzzy match corrected the spelling, `read_as` is the corrected text.
    """

    start: int
    end: int
    text: str
    phrase: Phrase
    read_as: str | None = None


class _Hit(NamedTuple):
    start: int
    end: int
    pattern: int
    read_as: str | None = None


def spot_phrases(
    snapshot: Snapshot, text: str, *, overlapping: bool = False, fuzzy: bool = False
) -> list[Occurrence]:
    """Find a snapshot's phrases in a text, in order.

    Gives the leftmost-longest matches, or with `overlapping` every match.
    With `fuzzy`, phrases are also found where their words are misspelt, split or run together.
    """
    spans = split_sentences(text, snapshot.language, rules=snapshot.rules)
    patterns = (phrase.pattern for phrase in snapshot.phrases)
    mender = None
    if fuzzy:
        mender = Mender(patterns, snapshot.word_classes, snapshot.language, rules=snapshot.rules)
    hits = list[_Hit]()
    for first in range(0, len(spans), _BATCH):
        batch = spans[first : first + _BATCH]
        exact = list(_exact_hits(snapshot, text, batch))
        hits += _with_mended_hits(exact, snapshot, mender, text, batch) if mender else exact
    hits.sort(key=lambda hit: (hit.start, -hit.end, hit.read_as is not None, hit.pattern))

    occurrences, reached = [], 0
    for start, end, pattern, read_as in hits:
        if overlapping or start >= reached:
            phrase = snapshot.phrases[pattern]
            occurrences.append(Occurrence(start, end, text[start:end], phrase, read_as))
            reached = end
    return occurrences


def _exact_hits(snapshot: Snapshot, text: str, spans: Sequence[tuple[int, int]]) -> Iterator[_Hit]:
    sentences = [text[start:end] for start, end in spans]
    tokens = tokenize_all(sentences)
    found = snapshot.matcher.find(tokens)
    places = character_spans(
        sentences, tokens, sentence=found.sentence, start=found.start, end=found.end
    )
    for (sentence, _, _, pattern), (start, end) in zip(found, places, strict=True):
        offset = spans[sentence][0]
        yield _Hit(offset + start, offset + end, pattern)


def _with_mended_hits(
    exact: list[_Hit],
    snapshot: Snapshot,
    mender: Mender,
    text: str,
    spans: Sequence[tuple[int, int]],
) -> list[_Hit]:
    sentences = [
        mender.mend(tokenize(text[start:end], rules=snapshot.rules)) for start, end in spans
    ]
    # "Consistent with" is not found in "in- consistent with".
    inside_words = {
        offset + position
        for (offset, _), tokens in zip(spans, sentences, strict=True)
        for token in tokens
        if token.whole
        for position in range(token.start + 1, token.end)
    }
    hits = {hit[:3]: hit for hit in exact if inside_words.isdisjoint(hit[:2])}
    # A repair can reveal the context that a condition forbids, as in "nev er significant".
    doubted = {key for key in hits if parse_pattern(snapshot.phrases[key[2]].pattern).conditions}
    for sentence, start, end, pattern in snapshot.matcher.find(_as_tokens(sentences)):
        tokens, offset = sentences[sentence][start:end], spans[sentence][0]
        doubted.discard((offset + tokens[0].start, offset + tokens[-1].end, pattern))
        cost = sum(token.cost for token in tokens)
        letters = sum(len(token.text) for token in tokens)
        if cost and cost * _LETTERS_PER_EDIT <= letters and not tokens[0].bound:
            read_as = " ".join(token.text for token in tokens)
            hit = _Hit(offset + tokens[0].start, offset + tokens[-1].end, pattern, read_as)
            hits.setdefault(hit[:3], hit)
    return [hit for key, hit in hits.items() if key not in doubted]


def _as_tokens(sentences: list[list[Mended]]) -> Tokens:
    numbers: dict[str, int] = {}
    ids = [numbers.setdefault(token.text, len(numbers)) for each in sentences for token in each]
    bounds = offsets(np.array([len(each) for each in sentences]))
    return Tokens(np.array(ids, np.int32), bounds, tuple(numbers), {})
