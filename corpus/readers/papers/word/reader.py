"""Word's `.docx`: a paper with styles for its title and headers, or with only bold type."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cuebook.corpus.documents import Document
from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.io.safe_xml import Element
from cuebook.corpus.readers.formats import ReadOptions
from cuebook.corpus.readers.papers import marked_text as marked
from cuebook.corpus.readers.papers import section_words as parts
from cuebook.corpus.readers.papers.builder import build_document
from cuebook.corpus.readers.papers.word.package import (
    Style,
    attribute,
    is_on,
    outline_depth,
    read_parts,
)
from cuebook.corpus.readers.papers.word.runs import Runs

# By a style's name, without spaces or case. Word stores the names of its own styles in English.
_STYLES_LEFT_OUT = (
    (re.compile(r"caption|legend|tableoffigures|footer$"), parts.FLOAT),
    (re.compile(r"bibliography|reference(?:s|item|list)?$"), parts.REFERENCES),
    (
        re.compile(r"^toc|^subtitle|^date$|author(?:s|names?)?$|affiliation|keyword"),
        parts.FRONT_MATTER,
    ),
    (re.compile(r"sourcecode|preformatted"), parts.CODE),
)
_TITLE_STYLE = re.compile(r"(?:paper|article|document)?title")
_HEADING_STYLE = re.compile(r"heading([1-9])")
_ABSTRACT_STYLE = re.compile(r"abstract(?:text|body)?$")
_LONGEST_HEADER, _LONGEST_TITLE = 120, 300


@dataclass(frozen=True)
class _Paragraph:
    """`depth` is the level of a styled header, and 0 for all else."""

    text: str
    style: str
    depth: int
    bold: bool


def read_word(path: Path, options: ReadOptions, repairs: Repairs) -> list[Document]:
    root, styles = read_parts(path, repairs)
    paragraphs = list(_paragraphs(root, styles, Runs(path, repairs)))
    title = _title(paragraphs)
    body, abstract, begun = [], [], False
    for paragraph in paragraphs:
        line = marked.plain(paragraph.text)
        if paragraph is title:
            continue
        if depth := _header_depth(paragraph, line, begun):
            body.append(marked.header(line, depth))
            begun = True
        elif kind := _left_out(paragraph, line):
            repairs.note(kind, path)
        elif _ABSTRACT_STYLE.search(paragraph.style) and not parts.ABSTRACT_LEAD.match(line):
            abstract.append(marked.paragraph(paragraph.text))
        else:
            body.append(marked.paragraph(paragraph.text))
            begun = begun or parts.is_prose(line, 25)
    if abstract:
        body = [text for text in body if not parts.ABSTRACT_HEADER.fullmatch(marked.plain(text))]
    return [
        build_document(
            path,
            options.language,
            repairs,
            title=title.text if title else "",
            abstract="".join(abstract),
            body="".join(body),
        )
    ]


def _paragraphs(parent: Element, styles: dict[str, Style], runs: Runs) -> Iterator[_Paragraph]:
    """The paragraphs that hold text, outside tables."""
    carried = ""
    for element in parent:
        if element.tag == "tbl":
            runs.repairs.note(parts.FLOAT, runs.path)
        elif element.tag in ("sdt", "sdtContent", "customXml", "ins", "moveTo"):
            yield from _paragraphs(element, styles, runs)
        elif element.tag == "p":
            text, carried = carried + runs.text(element), ""
            if element.find("pPr/rPr/del") is not None and _has_next_paragraph(element):
                carried = text  # A tracked change has deleted the break after it.
            elif marked.plain(text):
                yield _styled(element, text, styles)


def _has_next_paragraph(element: Element) -> bool:
    following = element.getnext()
    return following is not None and following.tag == "p"


def _styled(element: Element, text: str, styles: dict[str, Style]) -> _Paragraph:
    key = attribute(element.find("pPr/pStyle"))
    style = styles.get(key) or Style(key)
    name = re.sub(r"[\W_]+", "", style.name).lower()
    named = _HEADING_STYLE.fullmatch(name)
    depth = outline_depth(element)
    if depth is None:
        depth = int(named[1]) if named else style.depth
    switches = [run.find("rPr/b") for run in element.iter("r") if (run.findtext("t") or "").strip()]
    bold = all(style.bold if switch is None else is_on(switch) for switch in switches)
    return _Paragraph(text, name, depth, bold and bool(switches))


def _title(paragraphs: list[_Paragraph]) -> _Paragraph | None:
    """The paragraph in a title's style, or else the first one, if it can be nothing else."""
    if styled := next((p for p in paragraphs[:20] if _TITLE_STYLE.fullmatch(p.style)), None):
        return styled
    for paragraph in paragraphs[:-1][:3]:
        line = marked.plain(paragraph.text)
        if re.match(r"running (?:head|title)|title page$", line, re.I):
            continue
        is_section = parts.is_usual_header(line) or parts.HEADER_NUMBER.match(line)
        is_text = line.endswith((".", ":")) or len(line) > _LONGEST_TITLE
        return None if is_section or is_text else paragraph
    return None


def _header_depth(paragraph: _Paragraph, line: str, begun: bool) -> int:
    """The header's level, or 0. Until the text has `begun`, bold lines name the authors."""
    if parts.CAPTION.match(line):
        return 0
    if paragraph.depth:
        # Authors sometimes leave a whole paragraph in a header's style.
        return paragraph.depth if len(line) <= _LONGEST_TITLE else 0
    if len(line) > _LONGEST_HEADER or line.endswith((".", ",", ";")):
        return 0
    if parts.is_usual_header(line):
        return parts.numbered_depth(line) or 1
    if begun and paragraph.bold and not parts.PUBLISHERS_NOTE.match(line):
        return parts.numbered_depth(line) or 2
    return 0


def _left_out(paragraph: _Paragraph, line: str) -> str | None:
    by_style = next((kind for name, kind in _STYLES_LEFT_OUT if name.search(paragraph.style)), None)
    return by_style or (parts.FLOAT if parts.CAPTION.match(line) else None)
