"""MEDLINE text, which PubMed saves as "PubMed format" and as `.nbib` files."""

import re
from collections.abc import Iterator
from pathlib import Path

from cuebook.corpus.documents import Document
from cuebook.corpus.io.files import read_text
from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.readers.abstract_headings import (
    abstract_document,
    heading_category,
    is_known_heading,
)
from cuebook.corpus.readers.formats import Format, ReadOptions
from cuebook.corpus.readers.labelled.pubmed import wants_roles

# A tag is padded to four characters. Any other line continues the field above it.
_FIELD = re.compile(r"(?=.{4}-)([A-Z]{2,4}) *- ?(.*)")
_HEADING = re.compile(r"(?:^|(?<=[.?!)\]\"%] ))([A-Z][A-Z ,/&()'?-]{2,80}): ")
# A shorter run of capitals is an abbreviation, as in "95% CI: 1.2 to 1.9".
_SHORTEST_UNKNOWN_HEADING = 8


def _read(path: Path, options: ReadOptions, repairs: Repairs) -> Iterator[Document]:
    labelled = wants_roles(path, options)
    for fields in _records(read_text(path, repairs, options.encoding)):
        name = fields["PMID"]
        if document := abstract_document(
            name,
            fields.get("TI") or fields.get("BTI", ""),
            _parts(fields.get("AB", "")),
            labelled=labelled,
            language=options.language,
            place=f"{path}, record {name}",
            repairs=repairs,
        ):
            yield document


def _records(text: str) -> Iterator[dict[str, str]]:
    """The fields of each record, by tag, with their lines joined."""
    records: list[dict[str, list[str]]] = []
    lines: list[str] = []
    for line in text.splitlines():
        if not (field := _FIELD.match(line)):
            lines.append(line)
            continue
        if field[1] == "PMID":
            records.append({})
        lines = records[-1].setdefault(field[1], []) if records else []
        lines.append(field[2])
    for record in records:
        yield {tag: " ".join(" ".join(lines).split()) for tag, lines in record.items()}


def _parts(abstract: str) -> Iterator[tuple[str | None, str]]:
    """The category and text of each part. Headings stand in the text, in capitals."""
    category, start = None, 0
    for found in _HEADING.finditer(abstract):
        if is_known_heading(found[1]) or len(found[1]) >= _SHORTEST_UNKNOWN_HEADING:
            if found.start():
                yield category, abstract[start : found.start()]
            category, start = heading_category(found[1]), found.end()
    yield category, abstract[start:]


def _detect(path: Path, start: str) -> bool:
    return bool(re.search(r"(?:^|[\r\n])PMID- \d+\s*[\r\n][A-Z][A-Z ]{3}- ", start[:2000]))


MEDLINE = Format("medline", _detect, _read)
