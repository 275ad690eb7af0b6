"""Where each sentence stands: in its document, its section and its paragraph."""

import re
import tomllib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from itertools import groupby
from operator import attrgetter

import numpy as np

from cuebook.classifier.features.matrix import Column, bands, categories
from cuebook.corpus.arrays import Floats, Ints, run_starts
from cuebook.corpus.documents import Document
from cuebook.corpus.labels.arrays import Labels
from cuebook.corpus.text.inflection import forms

ZONES = ("opening", "middle", "closing", "after")
OPENING, MIDDLE, CLOSING, AFTER = range(4)
_OTHER_HEADER = "other"
_BACK_MATTER = ("acknowledgements", "appendix")
# Without sections, Teufel and Moens (1999) take so many paragraphs as the periphery.
_OPENING_PARAGRAPHS, _CLOSING_PARAGRAPHS = 7, 3
_SECTION_AND_PARAGRAPH = attrgetter("section", "paragraph")


@dataclass(frozen=True)
class Place:
    """For each sentence, how many units come before and after its own within some span."""

    before: Ints
    after: Ints

    @classmethod
    def of(cls, unit: Ints, span: Ints) -> "Place":
        """`unit` and `span` number the sentences' units and spans in order, from 0."""
        firsts = np.flatnonzero(run_starts(span))
        lasts = np.append(firsts[1:], len(span))[: len(firsts)] - 1
        return cls(unit - unit[firsts][span], unit[lasts][span] - unit)

    @property
    def share(self) -> Floats:
        """How far through the span, between 0 and 1."""
        return np.asarray((self.before + 0.5) / (self.before + self.after + 1))

    @property
    def edge(self) -> Ints:
        """An index into `EDGES`."""
        return np.asarray((self.before == 0) + 2 * (self.after == 0))


EDGES = ("inner", "first", "last", "only")


@dataclass(frozen=True)
class Layout:
    """Each sentence's place in its document, section and paragraph.

    `header` is the kind of its section's header, as an index into `header_groups()`. `zone` is the
    part of the document, such as the opening, as an index into `ZONES`.
    """

    header: Ints
    depth: Ints
    zone: Ints
    in_document: Place
    in_section: Place
    in_paragraph: Place
    paragraph_in_section: Place
    section_in_document: Place

    @classmethod
    def of(
        cls, documents: Sequence[Document], labels: Labels, hidden: Sequence[Collection[str]] = ()
    ) -> "Layout":
        """`hidden` says for each document whether to overlook its `paragraphs` or `sections`."""
        pairs = zip(documents, hidden or [()] * len(documents), strict=True)
        runs = [run for document, kinds in pairs for run in _placed(document, kinds)]
        table = np.array(runs, np.int64).reshape(-1, 7)
        header, depth, zone, section, top, paragraph = np.repeat(
            table[:, 1:].T, table[:, 0], axis=1
        )
        sentence, document = np.arange(len(header)), _numbered(labels.document)
        section, top = _numbered(document, section), _numbered(document, top)
        paragraph = _numbered(section, paragraph)
        return cls(
            header,
            depth,
            zone,
            Place.of(sentence, document),
            Place.of(sentence, section),
            Place.of(sentence, paragraph),
            Place.of(paragraph, section),
            Place.of(top, document),
        )


def layout_columns(layout: Layout) -> Iterator[Column]:
    """The linear model's features of location and headers."""
    yield from categories("header:group", layout.header, header_groups())
    yield from bands("header:depth", layout.depth, (1, 2, 3))
    whole, section = layout.in_document, layout.in_section
    yield from categories("location:tenth", (whole.share * 10).astype(int), range(1, 11))
    yield from bands("location:from start", whole.before, (0, 1, 2, 3, 5, 10, 20, 40))
    yield from bands("location:from end", whole.after, (0, 1, 2, 3, 5, 10, 20, 40))
    yield "location:log from start", np.log1p(whole.before) / 3
    yield "location:log from end", np.log1p(whole.after) / 3
    yield "location:log from section start", np.log1p(section.before) / 3
    yield "location:log section length", np.log1p(section.before + section.after) / 3
    yield "location:through section", section.share
    yield from bands("location:from section start", section.before, (0, 1, 2, 4))
    yield from categories("location:section", layout.section_in_document.edge, EDGES)
    yield from categories("location:in paragraph", layout.in_paragraph.edge, EDGES)
    for index, zone in enumerate(ZONES):
        inside = layout.zone == index
        yield f"location:zone={zone}", inside
        yield f"location:{zone}, through section", inside * (section.share - 0.5)
        for name, place in (
            ("in paragraph", layout.in_paragraph),
            ("in section", section),
            ("paragraph", layout.paragraph_in_section),
        ):
            edge = np.where(inside, place.edge, -1)
            yield from categories(f"location:{zone}, {name}", edge, EDGES)


@cache
def _header_words() -> dict[str, frozenset[str]]:
    source = files("cuebook.data") / "words" / "headers.toml"
    listed = tomllib.loads(source.read_text(encoding="utf-8"))
    return {group: frozenset().union(*map(forms, words.split())) for group, words in listed.items()}


def header_groups() -> tuple[str, ...]:
    return (*_header_words(), _OTHER_HEADER)


@cache
def _group_numbers() -> dict[str, int]:
    return {group: number for number, group in enumerate(header_groups())}


@lru_cache(maxsize=4096)
def _group(header: str) -> str:
    words = set(re.findall(r"[^\W\d_]+", header.casefold()))
    return next((group for group, keys in _header_words().items() if words & keys), _OTHER_HEADER)


def _placed(document: Document, hidden: Collection[str]) -> Iterator[tuple[int, ...]]:
    """For each run of sentences in one paragraph of one section: its length, and its header group,
    depth, zone, section, top-level section and paragraph.
    """
    groups, tops, above = list[str](), list[int](), list[int]()
    for index, section in enumerate(document.sections):
        above = [i for i in above if document.sections[i].depth < section.depth]
        own = _group(section.header)
        groups.append(groups[above[-1]] if own == _OTHER_HEADER and above else own)
        tops.append(above[0] if above else index)
        above.append(index)
    sectioned, divided = "sections" not in hidden, "paragraphs" not in hidden
    runs = [
        (len(list(run)), at if sectioned else None, paragraph * divided)
        for (at, paragraph), run in groupby(document.sentences, _SECTION_AND_PARAGRAPH)
    ]
    used = sorted({tops[at] for _, at, _ in runs if at is not None})
    zones = _zones({top: groups[top] for top in used}) if used else {}
    paragraphs, numbers = sorted({paragraph for _, _, paragraph in runs}), _group_numbers()
    for length, at, paragraph in runs:
        if zones:
            zone = OPENING if at is None else zones[tops[at]]
            if zone == MIDDLE and at is not None and groups[at] == "conclusion":
                zone = CLOSING
        elif len(paragraphs) <= _OPENING_PARAGRAPHS + _CLOSING_PARAGRAPHS:
            zone = MIDDLE
        elif paragraph < paragraphs[_OPENING_PARAGRAPHS]:
            zone = OPENING
        else:
            zone = CLOSING if paragraph >= paragraphs[-_CLOSING_PARAGRAPHS] else MIDDLE
        if at is None:
            yield length, numbers[_OTHER_HEADER], 0, zone, -1, -1, paragraph
        else:
            depth = document.sections[at].depth
            yield length, numbers[groups[at]], depth, zone, at, tops[at], paragraph


def _zones(groups: dict[int, str]) -> dict[int, int]:
    """The zone of each top-level section; nothing where there are too few to tell."""
    body = [top for top, group in groups.items() if group not in _BACK_MATTER]
    if len(body) < 2:
        return {}
    opening = next((top for top in body[:2] if groups[top] == "introduction"), body[0])
    later = [top for top in body if top > opening]
    closing = [top for top in later if groups[top] == "conclusion"]
    closing = closing or [top for top in later if groups[top] == "discussion"][-1:] or later[-1:]
    zones = dict.fromkeys(groups, AFTER)
    zones |= {top: MIDDLE for top in body if not closing or top < closing[-1]}
    zones |= {top: OPENING for top in body if top <= opening}
    return zones | dict.fromkeys(closing, CLOSING)


def _numbered(*keys: Ints) -> Ints:
    """A number that rises by one wherever any of the keys changes."""
    return np.asarray(np.cumsum(np.any([run_starts(key) for key in keys], axis=0)) - 1)
