"""Entries: what a lexicographer decides on, and what a phrase book lists."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from cuebook.corpus.documents import Setter
from cuebook.lexicon.phrases import Evidence


@dataclass(frozen=True, slots=True)
class Wording:
    """A form in which writers really put a phrase, and how many sentences have it."""

    text: str
    count: int


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One signal, with all the patterns that restate it. The first pattern is its head.

    `headword` names the entry in plain words, and `function` is a person's name for what it does,
    such as "stating a gap". A cue helps a classifier, but nobody would quote it. `evidence` and
    `wordings`, commonest first, count the sentences that the patterns match in the documents that
    they were acquired from. Where those came from several corpora, `by_corpus` has the evidence in
    each.
    """

    patterns: tuple[str, ...]
    headword: str
    function: str = ""
    is_cue: bool = False
    wordings: tuple[Wording, ...] = ()
    evidence: Evidence | None = None
    by_corpus: Mapping[str, Evidence] = field(default_factory=dict)
    headword_by: Setter = "run"
