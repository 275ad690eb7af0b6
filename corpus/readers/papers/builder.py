"""From a reader's marked text to a document: abstract, sections, paragraphs and sentences."""

import re
from bisect import bisect_left
from pathlib import Path

from cuebook.corpus.documents import Document, Mark, Section, Sentence
from cuebook.corpus.errors import InputError
from cuebook.corpus.io.files import file_stem
from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.readers.papers import section_words as parts
from cuebook.corpus.readers.papers.marked_text import blocks, plain, unmark
from cuebook.corpus.text.sentences import split_sentences

MAX_PAPER_CHARACTERS = 5_000_000
MAX_MARKUP_CHARACTERS = 50_000_000

# An abstract that no header closes is taken to end with the paragraph that passes this length.
_ABSTRACT_WORDS = 400
_ABSTRACT_LABEL = re.compile(
    r"(?:^\s*[A-Z][a-z]+(?:[ /][A-Za-z]+){0,2}"
    r"|(?<=\. )(?:Aims?|Objectives?|Purpose|Design|Methods?|Results|Findings|Conclusions?))"
    r":\s+(?=[A-Z])"
)
_MASK = str.maketrans(".!?…", "xxxx")
_LETTER = re.compile(r"[^\W\d_]")


class NoTextError(InputError):
    """A paper that has no running text."""


def check_size(text: str, path: Path, limit: int = MAX_PAPER_CHARACTERS) -> str:
    if len(text) > limit:
        raise InputError(
            f"{path}: holds more than {limit:,} characters, the limit for one paper; split it"
        )
    return text


def build_document(
    path: Path, language: str, repairs: Repairs, *, title: str, body: str, abstract: str = ""
) -> Document:
    """Split a reader's text into the sections, paragraphs and sentences of a document.

    `title`, `body` and `abstract` are marked text. An abstract in `body` is found there.
    """
    title = plain(title)
    given = [text for depth, text in blocks(abstract) if not depth]
    proper = [text for text in given if not parts.PUBLISHERS_NOTE.match(plain(text))]
    repairs.note(parts.FRONT_MATTER, path, len(given) - len(proper))
    outline = _Outline(path, repairs, title, proper)
    outline.read(_without_front_matter(blocks(check_size(body, path)), title, path, repairs))
    summary = [(None, _ABSTRACT_LABEL.sub("", text)) for text in outline.abstract]
    paragraphs = outline.paragraphs
    if summary and not paragraphs:
        if len(summary) > 1 and not abstract:
            summary, paragraphs = summary[:1], [*summary[1:]]
        else:
            summary, paragraphs = [], [*summary]
            repairs.note("abstract read as the text of a paper that has no other", path)
    sentences = split_paragraphs(paragraphs, language)
    if not sentences:
        raise NoTextError(f"{path}: holds no running text to read")
    front = split_paragraphs([*summary], language)
    return Document(file_stem(path), sentences, title, front, tuple(outline.sections))


def _without_front_matter(
    found: list[tuple[int, str]], title: str, path: Path, repairs: Repairs
) -> list[tuple[int, str]]:
    """Drop the names and addresses that stand between a title and the first running text."""
    for index, (depth, marked) in enumerate(found[:60] if title else ()):
        text = plain(marked)
        if text.casefold() == title.casefold():
            continue
        closed = parts.ends_sentence(text) or text.endswith(":")
        if depth or parts.is_prose(text, 2 if closed else 30) or parts.ABSTRACT_LEAD.match(text):
            repairs.note(parts.FRONT_MATTER, path, index)
            return found[index:]
    return found


class _Outline:
    """Sorts paragraphs into the abstract, the sections and what is left out."""

    def __init__(self, path: Path, repairs: Repairs, title: str, abstract: list[str]) -> None:
        self.title = title.casefold()
        self.path = path
        self.repairs = repairs
        self.abstract = abstract
        self.sections: list[Section] = []
        self.paragraphs: list[tuple[int | None, str]] = []
        self._skipping = False
        self._abstract_depth: int | None = None
        self._abstract_words = 0
        self._structured = False

    def read(self, found: list[tuple[int, str]]) -> None:
        for depth, text in found:
            if self._repeats_title(text):
                self.repairs.note(parts.FRONT_MATTER, self.path)
                self._abstract_depth, self._skipping = None, False
            elif depth:
                self._header(parts.bare_header(text), depth)
            elif not self._skipping:
                self._paragraph(text.strip())
        top = min((section.depth for section in self.sections), default=1)
        self.sections = [Section(s.header, s.depth - top + 1) for s in self.sections]

    def _repeats_title(self, text: str) -> bool:
        """A manuscript repeats its title after the abstract, in place of a first header."""
        before_body = not self.paragraphs and not self.sections
        return before_body and bool(self.title) and plain(text).casefold() == self.title

    def _header(self, text: str, depth: int) -> None:
        inside = self._abstract_depth is not None and depth > self._abstract_depth
        if not text or (inside and (self._structured or not self.abstract)):
            self._structured = inside
            return
        self._abstract_depth = None
        self._skipping = True
        if parts.REFERENCES_HEADER.fullmatch(text):
            self.repairs.note(parts.REFERENCES, self.path)
        elif parts.ASIDE_HEADER.fullmatch(text):
            self.repairs.note(parts.FRONT_MATTER, self.path)
        elif parts.ABSTRACT_HEADER.fullmatch(text) and self._awaits_abstract(text):
            self._open_abstract(depth)
        else:
            self._skipping = False
            self.sections.append(Section(text, depth))

    def _awaits_abstract(self, label: str) -> bool:
        """A "Summary" further on is a section like any other."""
        early = not self.paragraphs or (label[0] in "aA" and len(self.paragraphs) < 8)
        return early and not self.abstract

    def _open_abstract(self, depth: int) -> None:
        self._abstract_depth = depth
        self._skipping = False

    def _paragraph(self, marked: str) -> None:
        text = plain(marked)
        if (lead := parts.ABSTRACT_LEAD.match(marked)) and self._awaits_abstract(marked):
            self._open_abstract(9)
            marked = marked[lead.end() :]
        if parts.PUBLISHERS_NOTE.match(text) and len(text) < 600:
            self.repairs.note(parts.FRONT_MATTER, self.path)
            if self.abstract:
                self._abstract_depth = None
        elif parts.REFERENCE_ENTRY.match(text):
            self.repairs.note("reference entry left out", self.path)
        elif self._abstract_depth is not None and self._abstract_words < _ABSTRACT_WORDS:
            self.abstract.append(marked)
            self._abstract_words += len(text.split())
        elif text:
            self._abstract_depth = None
            self.paragraphs.append((len(self.sections) - 1 if self.sections else None, marked))


def split_paragraphs(
    paragraphs: list[tuple[int | None, str]], language: str
) -> tuple[Sentence, ...]:
    """The sentences of paragraphs, each of which is given as its section and its marked text."""
    sentences: list[Sentence] = []
    for section, marked in paragraphs:
        text, marks = unmark(marked)
        if not _LETTER.search(text):
            continue
        number = sentences[-1].paragraph + 1 if sentences else 0
        starts = [mark.start for mark in marks]
        for start, end in split_sentences(_masked(text, marks), language):
            own = marks[bisect_left(starts, start) : bisect_left(starts, end)]
            moved = tuple(Mark(m.start - start, min(m.end, end) - start, m.kind) for m in own)
            sentences.append(
                Sentence(text[start:end], section=section, paragraph=number, marks=moved)
            )
    return tuple(sentences)


def _masked(text: str, marks: list[Mark]) -> str:
    """The text with no stop inside a mark, so that no sentence ends there."""
    pieces: list[str] = []
    done = 0
    for start, end, kind in marks:
        inner = "X" * (end - start) if kind == "EQN" else text[start:end].translate(_MASK)
        pieces += text[done:start], inner
        done = end
    return "".join(pieces) + text[done:]
