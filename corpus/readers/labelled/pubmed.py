"""PubMed XML, streamed. The headings of structured abstracts become roles, and nothing else."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from cuebook.corpus.documents import Document, Sentence
from cuebook.corpus.errors import InputError
from cuebook.corpus.io.files import (
    MAX_FILE_BYTES,
    check_rereadable,
    file_stem,
    is_pipe,
    open_binary,
)
from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.io.safe_xml import Element, read_xml
from cuebook.corpus.readers.formats import Format, ReadOptions
from cuebook.corpus.text.sentences import split_sentences

MAX_STREAM_BYTES = 8 * MAX_FILE_BYTES
MAX_RECORD_BYTES = 32 * 2**20

_MOST_RECORDS_REREAD = 5000
_RECORDS = ("PubmedArticle", "PubmedBookArticle")
# For headings that the NLM has not categorised. The first word that matches decides.
_CATEGORIES = {
    "BACKGROUND": "background|introduction|context|rationale|importance|motivation",
    "OBJECTIVE": "objective|aim|purpose|goal|hypothes[ie]|question",
    "METHODS": "method|methodology|design|setting|participant|patient|subject|material|procedure"
    "|intervention|measure|measurement|exposure|sample|source|selection|extraction|approach",
    "RESULTS": "result|finding|synthesi",
    "CONCLUSIONS": "conclusion|interpretation|discussion|implication|significance|summary|outlook",
}
_HEADING = re.compile("|".join(rf"\b(?P<{c}>{w})s?\b" for c, w in _CATEGORIES.items()), re.I)


def _read(path: Path, options: ReadOptions, repairs: Repairs) -> Iterator[Document]:
    """Unstructured abstracts have no roles, and are kept only by `--labels none`."""
    if options.labels and options.labels.lower() != "none":
        raise InputError(f"{path}: PubMed has no layer {options.labels!r}; use --labels none")
    for number, record in enumerate(_records(path, options, repairs), 1):
        name = (record.findtext("*/PMID") or "").strip() or f"{file_stem(path)}-{number}"
        place = f"{path}, record {name}"
        repairs.note("XML entity left out", place, sum(1 for _ in record.iter(etree.Entity)))
        etree.strip_elements(record, etree.Entity, with_tail=False)
        sentences: list[Sentence] = []
        uncategorised = 0
        for part in record.iterfind(".//Abstract/AbstractText"):
            role = None if options.labels else _role(part)
            uncategorised += role is None
            text = _without_heading(_text(part), part.get("Label", ""))
            # Paragraphs and sections would give away where the role changes.
            sentences += [
                Sentence(text[start:end], (role,) if role else ())
                for start, end in split_sentences(text, options.language)
            ]
        if not sentences:
            repairs.note("record without an abstract skipped", place)
        elif not options.labels and not any(sentence.roles for sentence in sentences):
            repairs.note("unstructured abstract skipped (--labels none keeps it)", place)
        else:
            if not options.labels:
                repairs.note("heading of no known category left unlabelled", place, uncategorised)
            title = record.find(".//ArticleTitle")
            yield Document(name, tuple(sentences), "" if title is None else _text(title))


def _role(part: Element) -> str | None:
    if (category := part.get("NlmCategory", "").upper()) in _CATEGORIES:
        return category
    found = _HEADING.search(part.get("Label", ""))
    return found.lastgroup if found else None


def _text(element: Element) -> str:
    return " ".join(etree.tostring(element, method="text", encoding=str, with_tail=False).split())


def _without_heading(text: str, label: str) -> str:
    """Some publishers repeat the heading at the start of the text."""
    repeated = re.match(r"([^:.]{2,60})[:.]\s*", text)
    if repeated and (
        repeated[1].strip().casefold() == label.strip(": ").casefold()
        or _HEADING.fullmatch(repeated[1].strip())
    ):
        return text[repeated.end() :]
    return text


def _records(path: Path, options: ReadOptions, repairs: Repairs) -> Iterator[Element]:
    done = 0
    try:
        if not options.encoding:
            for record in _streamed(path):
                yield record
                done += 1
            return
    except etree.XMLSyntaxError as error:
        if done > _MOST_RECORDS_REREAD or is_pipe(path):
            raise InputError(f"{path}: not well-formed XML: {error.msg}") from None
    except UnicodeDecodeError:
        check_rereadable(path, "PubMed XML that is not UTF-8")
    # PubMed's own files stream. One that an editor re-saved is read whole, which repairs its
    # encoding or says what is wrong with it.
    yield from list(read_xml(path, repairs, options.encoding).iter(*_RECORDS))[done:]


def _streamed(path: Path) -> Iterator[Element]:
    parser = etree.XMLPullParser(
        tag=_RECORDS, resolve_entities=False, no_network=True, load_dtd=False, remove_comments=True
    )
    total = pending = 0
    with open_binary(path) as stream:
        while piece := stream.read(2**16):
            if not total and b"\0" in piece:
                raise UnicodeDecodeError("utf-8", piece, 0, len(codecs.BOM), "not UTF-8")
            total, pending = total + len(piece), pending + len(piece)
            if total > MAX_STREAM_BYTES or pending > MAX_RECORD_BYTES:
                raise InputError(
                    f"{path}: holds more than {MAX_STREAM_BYTES >> 30} GB, or a record of more "
                    f"than {MAX_RECORD_BYTES >> 20} MB; split it"
                )
            parser.feed(piece)
            for _, record in parser.read_events():
                assert isinstance(record, Element)
                yield record
                pending = 0
                record.clear()
                parent = record.getparent()
                while parent is not None and record.getprevious() is not None:
                    del parent[0]
    parser.close()


def _detect(path: Path, start: str) -> bool:
    return start.lstrip().startswith("<") and bool(re.search(r"<Pubmed(Book)?Article", start))


PUBMED = Format("pubmed", _detect, _read)
