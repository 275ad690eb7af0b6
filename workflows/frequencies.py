"""Frequency tables: documents by role, class or entry, raw and per 1,000 words."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from cuebook.classifier.summaries.annotation import AnnotatedPaper
from cuebook.corpus.documents import Document
from cuebook.corpus.text.unspaced import has_unspaced, pieces
from cuebook.lexicon.entries import entries_of
from cuebook.lexicon.snapshots import Snapshot
from cuebook.workflows.matching import MatchedDocument

# One for each run of characters between spaces that has a letter or a digit.
_WORD = re.compile(r"[^\W_]\S*")


@dataclass(frozen=True)
class Frequencies:
    """One row of a table: a document's length in words, and its count for each column."""

    file: str
    document: str
    words: int
    counts: Mapping[str, int]

    @property
    def per_thousand(self) -> dict[str, float]:
        """Each count per 1,000 words."""
        return {name: 1000 * count / max(self.words, 1) for name, count in self.counts.items()}


def role_frequencies(paper: AnnotatedPaper) -> Frequencies:
    """How many sentences have each role as their likeliest."""
    return _row(paper.file, paper.document, paper.roles, (s.role for s in paper.sentences))


@dataclass(frozen=True)
class PhraseColumns:
    """The columns of a table of matches, and by pattern the one that it is counted in."""

    names: tuple[str, ...]
    by_pattern: Mapping[str, str]

    @classmethod
    def of(cls, snapshot: Snapshot, by: Literal["class", "entry"]) -> "PhraseColumns":
        """A column for each class of the scheme, or for each entry under its headword."""
        if by == "class":
            classes = {phrase.pattern: phrase.class_ for phrase in snapshot.phrases}
            return cls(tuple(snapshot.scheme.classes), classes)
        used = Counter(("file", "document", "words"))
        names, by_pattern = list[str](), dict[str, str]()
        for entry in entries_of(snapshot):
            used[name := entry.headword] += 1
            names.append(name if used[name] == 1 else f"{name} ({used[name]})")
            by_pattern |= dict.fromkeys(entry.patterns, names[-1])
        return cls(tuple(names), by_pattern)

    def frequencies(self, matched: MatchedDocument) -> Frequencies:
        """How many of the document's matches fall in each column."""
        found = (self.by_pattern[match.occurrence.phrase.pattern] for match in matched.matches)
        return _row(matched.file, matched.document, self.names, found)


def _row(
    file: str, document: Document, columns: Sequence[str], found: Iterable[str | None]
) -> Frequencies:
    counts = Counter(found)
    words = sum(_count_words(sentence.text) for sentence in document.sentences)
    return Frequencies(file, document.name, words, {name: counts[name] for name in columns})


def _count_words(text: str) -> int:
    """In a script without spaces, each character counts as a word."""
    words = _WORD.findall(text)
    if not has_unspaced(text):
        return len(words)
    return sum(bool(_WORD.search(piece)) for word in words for piece in pieces(word))
