"""The kinds of structure that a document may have, and how to read one without some of them."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from cuebook.classifier.features.matrix import BY_ZONE
from cuebook.corpus.arrays import Bools
from cuebook.corpus.documents import Document, Section
from cuebook.corpus.text.placeholders import REF
from cuebook.corpus.text.tokens import Tokens

Structure = frozenset[str]

KINDS = ("paragraphs", "sections", "headers", "title", "abstract", "citations")
# These divide the text. Without one, many features change their meaning, the zones above all.
DIVISIONS: Structure = frozenset(KINDS[:3])

# A text of fewer sentences, such as an abstract, may be whole without any divisions.
LONG_DOCUMENT = 40
# A section of up to so many sentences may well be one paragraph.
_LONG_PARAGRAPH = 12

_DIVISION_FEATURES = (
    "location:", "header:", "context:", BY_ZONE, "thematic:echoed", "thematic:restated",
)  # fmt: skip
# How the names of the features that depend on each kind begin.
FEATURES_OF = {
    **dict.fromkeys(DIVISIONS, _DIVISION_FEATURES),
    "title": ("title:", "context:paragraph, best title likeness"),
    "abstract": ("abstract:",),
    "citations": ("form:citation", "context:paragraph, share with citation"),
}


class Shape(NamedTuple):
    """The kinds of structure that a document has, and whether it is long."""

    kinds: Structure
    long: bool

    def is_short_text(self, known: Structure) -> bool:
        """Whether it is like an abstract: short, and without any of the `known` divisions."""
        return not self.long and not self.kinds & known & DIVISIONS


def in_order(kinds: Collection[str]) -> list[str]:
    return [kind for kind in KINDS if kind in kinds]


def structures_of(documents: Sequence[Document], tokens: Tokens) -> tuple[Structure, ...]:
    """The kinds of structure that each document has. `tokens` are those of their sentences."""
    is_citation = np.array([word == REF for word in tokens.vocabulary], bool)
    owner = np.repeat(np.arange(len(documents)), [len(d.sentences) for d in documents])
    cites: Bools = np.zeros(len(documents), bool)
    cites[owner[tokens.sentence_of[is_citation[tokens.ids]]]] = True
    return tuple(map(_structure, documents, cites.tolist()))


def divides_sections(document: Document) -> bool:
    """Whether there are paragraph breaks within sections, though not after every sentence."""
    pairs = pairwise(document.sentences)
    return len({a.paragraph != b.paragraph for a, b in pairs if a.section == b.section}) > 1


def _structure(document: Document, cites: bool) -> Structure:
    used = len({sentence.section for sentence in document.sentences})
    paragraphs = len({sentence.paragraph for sentence in document.sentences})
    sections = used > 1
    one_each = sections and paragraphs == used and _longest_section(document) <= _LONG_PARAGRAPH
    found = {
        "paragraphs": one_each or (paragraphs > 1 and divides_sections(document)),
        "sections": sections,
        "headers": sections and any(c.isalpha() for s in document.sections for c in s.header),
        "title": bool(document.title.strip()),
        "abstract": bool(document.abstract),
        "citations": cites,
    }
    return frozenset(compress(found, found.values()))


def _longest_section(document: Document) -> int:
    return max(Counter(sentence.section for sentence in document.sentences).values())


def traces(document: Document) -> Structure:
    """The divisions and the title that the document has any sign of, however slight."""
    found = {
        "paragraphs": len({sentence.paragraph for sentence in document.sentences}) > 1,
        "sections": bool(document.sections),
        "headers": any(section.header for section in document.sections),
        "title": bool(document.title),
    }
    return frozenset(compress(found, found.values()))


def stripped(document: Document, kinds: Collection[str]) -> Document:
    """The same sentences without these kinds of structure; `document` itself if it has none.

    Of citations, only the reader's marks go. One that the text spells out is still recognised.
    """
    sentences, sections = document.sentences, document.sections
    if "paragraphs" in kinds and any(s.paragraph != sentences[0].paragraph for s in sentences):
        sentences = tuple(replace(s, paragraph=0) for s in sentences)
    if "sections" in kinds and sections:
        sentences, sections = tuple(replace(s, section=None) for s in sentences), ()
    if "headers" in kinds and any(section.header for section in sections):
        sections = tuple(Section("", section.depth) for section in sections)
    if "citations" in kinds and any(m.kind == "REF" for s in sentences for m in s.marks):
        sentences = tuple(
            replace(s, marks=tuple(m for m in s.marks if m.kind != "REF")) for s in sentences
        )
    result = replace(document, sentences=sentences, sections=sections)
    if "title" in kinds:
        result = replace(result, title="")
    if "abstract" in kinds:
        result = replace(result, abstract=(), alignments=())
    return document if result == document else result


def poorer_divisions(kinds: Structure) -> list[Structure]:
    """Each way to have only some of the divisions among `kinds`. Headers need sections."""
    outlines: Iterable[tuple[str, ...]] = ((), ("sections",), ("sections", "headers"))
    ways = [frozenset((*each, *more)) for each in outlines for more in ((), ("paragraphs",))]
    return [way for way in ways if way < kinds & DIVISIONS]
