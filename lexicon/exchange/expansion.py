"""Patterns spelt out as plain words, for tools that know neither word classes nor `~`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, product
from typing import TypeVar

from cuebook.corpus.text.languages import ENGLISH
from cuebook.corpus.text.unspaced import has_unspaced
from cuebook.lexicon.exchange.losses import Losses
from cuebook.lexicon.matching.matcher import inflections
from cuebook.lexicon.patterns import ClassName, Gap, Start, Step, Word, parse_pattern
from cuebook.lexicon.phrases import Phrase
from cuebook.lexicon.snapshots import Snapshot
from cuebook.lexicon.word_classes import member_words

MAX_EXPANSIONS = 20_000
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Prefixes:
    """A token that begins with one of `texts`."""

    texts: frozenset[str]


# A set holds the words and placeholders that one token may be.
Slot = frozenset[str] | Prefixes | Gap | Start


def expand(phrase: Phrase, snapshot: Snapshot, losses: Losses) -> list[tuple[Slot, ...]]:
    """Sequences of tokens that together match what the phrase does, its conditions aside."""
    pattern = parse_pattern(phrase.pattern)
    if pattern.conditions:
        losses.note("conditions are dropped, so the phrase also matches where they fail", phrase)
    sequences = (
        tuple(chain(*choice))
        for wording in pattern.wordings()
        for choice in product(*(list(_choices(step, phrase, snapshot, losses)) for step in wording))
    )
    return limited(sequences, phrase, losses)


def limited(wordings: Iterable[T], phrase: Phrase, losses: Losses) -> list[T]:
    """All the wordings of a phrase, or none if they are too many."""
    listed = list(islice(wordings, MAX_EXPANSIONS + 1))
    if len(listed) > MAX_EXPANSIONS:
        losses.note(f"left out, for having over {MAX_EXPANSIONS:,} wordings", phrase)
        return []
    return listed


def _choices(
    step: Step, phrase: Phrase, snapshot: Snapshot, losses: Losses
) -> Iterator[tuple[Slot, ...]]:
    if isinstance(step, Gap | Start):
        yield (step,)
        return
    texts = snapshot.word_classes.get(step.name, ()) if isinstance(step, ClassName) else ()
    members = [(step,)] if isinstance(step, Word) else [member_words(text) for text in texts]
    if not members:
        losses.note("wordings with an undefined word class are left out", phrase)
    if snapshot.language != ENGLISH and any(word.inflected for word in chain(*members)):
        losses.note("~word matches only as written, outside English", phrase)
    if any(has_unspaced(word.text) for word in chain(*members)):
        losses.note("text without spaces is missed where the other tool cuts it otherwise", phrase)
    # Cuebook folds case, which respells ß and ς. Other tools only lower it.
    written = re.findall(r"\w+(?:-\w+)*", " ".join([phrase.pattern, *texts]).lower())
    spellings = {word.casefold(): word for word in written}

    def forms(word: Word) -> frozenset[str]:
        if word.inflected and snapshot.language == ENGLISH:
            return inflections(word.text)
        return frozenset({word.text, spellings.get(word.text, word.text)})

    def slot(word: Word) -> Slot:
        return Prefixes(forms(word)) if word.prefix else forms(word)

    single = [words[0] for words in members if len(words) == 1]
    if whole := frozenset().union(*(forms(word) for word in single if not word.prefix)):
        yield (whole,)
    if prefixes := frozenset().union(*(forms(word) for word in single if word.prefix)):
        yield (Prefixes(prefixes),)
    yield from (tuple(map(slot, words)) for words in members if len(words) > 1)
