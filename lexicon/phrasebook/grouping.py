"""The entries of a phrase book, also for phrases that no run and no person has grouped.

Snapshots of release 0.1.0 and imported lists have only phrases. Cues are told among them by their
form, and restatements by their wording and by the sentences that they match.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from cuebook.corpus.text.languages import ENGLISH, stop_words
from cuebook.lexicon.entries import Entry, covering_entries
from cuebook.lexicon.matching.concordance import Concordance
from cuebook.lexicon.matching.plain_words import headword_for
from cuebook.lexicon.matching.wordings import WordingCounter
from cuebook.lexicon.patterns import ClassName, Gap, Start, Word, parse_pattern
from cuebook.lexicon.phrases import Phrase
from cuebook.lexicon.snapshots import Snapshot
from cuebook.lexicon.variants.index import VariantIndex

# A phrase restates another if they share this much of the sentences that either matches.
_SHARED_SENTENCES = 0.5
_LEAST_SHARED = 3
_ARTICLES = (Word("a"), Word("an"), Word("the"))


def quotable_entries(snapshot: Snapshot, concordance: Concordance | None) -> list[Entry]:
    """The snapshot's entries without its cues. One that nobody has named has no headword."""
    phrases = {phrase.pattern: phrase for phrase in snapshot.phrases}
    settled, loose = list[Entry](), list[Phrase]()
    for entry in covering_entries(snapshot):
        head = phrases[entry.patterns[0]]
        # Nothing is known of it but its pattern, and no person has written or graded it.
        if entry == Entry(patterns=(head.pattern,)) and _is_automatic(head):
            if not _looks_like_cue(head.pattern, snapshot.language):
                loose.append(head)
        elif not entry.is_cue:
            settled.append(entry)
    loose.sort(key=lambda phrase: (-phrase.quality, phrase.pattern))
    return settled + _grouped(loose, snapshot, concordance)


def _is_automatic(phrase: Phrase) -> bool:
    setters = (phrase.quality_by, phrase.class_by)
    return phrase.origin in ("mined", "bootstrapped") and "person" not in setters


def _looks_like_cue(pattern: str, language: str) -> bool:
    """Whether a pattern allows a loose gap, one word with its article, or only stop words."""
    wordings = parse_pattern(pattern).wordings()
    if all(Gap() in steps for steps in wordings):
        return True
    shortest = min(wordings, key=len)
    words = [
        step
        for step in shortest
        if isinstance(step, ClassName) or (isinstance(step, Word) and step.text[0].isalpha())
    ]
    if language == ENGLISH:
        words = [step for step in words if step not in _ARTICLES]
    light = stop_words(language)
    content = [step for step in words if isinstance(step, ClassName) or step.text not in light]
    # "However," is worth quoting at the start of a sentence.
    if shortest[0] == Start() and shortest[-1] == Word(","):
        return not words
    return len(words) < 2 or not content


def _grouped(
    phrases: Sequence[Phrase], snapshot: Snapshot, concordance: Concordance | None
) -> list[Entry]:
    """An entry for each phrase, unless an earlier head with a role in common says the same."""
    patterns = [phrase.pattern for phrase in phrases]
    variants = VariantIndex(patterns, snapshot.word_classes, snapshot.language)
    restated = [set(variants.variants_of(pattern)) for pattern in patterns]
    if concordance and patterns:
        matrix = concordance.matrix(patterns)
        sizes, shared = matrix.sum(axis=0), (matrix.T @ matrix).tocoo()
        either = sizes[shared.row] + sizes[shared.col] - shared.data
        close = shared.data >= np.maximum(_SHARED_SENTENCES * either, _LEAST_SHARED)
        for first, second in zip(shared.row[close], shared.col[close], strict=True):
            restated[first].add(int(second))
    by_name = defaultdict[str, set[int]](set)
    for index, name in enumerate(_names(patterns, snapshot, concordance)):
        restated[index] |= by_name[name]
        by_name[name].add(index)
    roles = [set(snapshot.scheme.classes[phrase.class_]) for phrase in phrases]
    entries: dict[int, Entry] = {}
    for index, pattern in enumerate(patterns):
        heads = (
            head
            for head in restated[index] & entries.keys()
            if roles[head] & roles[index] or not roles[index]
        )
        head = min(heads, default=index)
        entry = entries.get(head, Entry(patterns=()))
        entries[head] = replace(entry, patterns=(*entry.patterns, pattern))
    return list(entries.values())


def _names(
    patterns: Sequence[str], snapshot: Snapshot, concordance: Concordance | None
) -> Iterator[str]:
    """The headword that each pattern would have as an entry of its own."""
    classes, language = snapshot.word_classes, snapshot.language
    counter = WordingCounter([[pattern] for pattern in patterns], classes, language)
    counts = counter.count(concordance.tokens) if concordance else None
    for index, pattern in enumerate(patterns):
        yield headword_for(pattern, classes, language, counts.wordings(index, 1) if counts else ())
