"""XML parsing that loads no external entity and expands no entity bomb."""

import re
from html.entities import html5
from pathlib import Path

from lxml import etree

from cuebook.corpus.errors import InputError
from cuebook.corpus.io.files import decode, read_bytes
from cuebook.corpus.io.repairs import Repairs

Element = etree._Element

MAX_XML_BYTES = 128 * 2**20
# A tree takes far more memory for each tag than the file does.
MAX_TAGS = 4_000_000

_DECLARED = re.compile(rb"\s*<\?xml[^>]{0,200}?encoding\s*=\s*['\"]([\w.-]+)")
_DECLARATION = re.compile(r"\A(\s*)<\?xml[^>]{0,200}>")
_ENTITY = re.compile(r"&(\w{2,32};)")
# Editors re-save a file as UTF-8 without changing what it declares, and UTF-8 is never valid by
# chance, so for these the bytes decide.
_RECOGNISABLE = re.compile(r"utf.*|(us-)?ascii|iso-8859-1|latin-?1|(windows-|cp)1252", re.I)


def read_markup(path: Path, repairs: Repairs | None = None, encoding: str | None = None) -> str:
    """The text of an XML file, decoded, without its declaration."""
    data = read_bytes(path, MAX_XML_BYTES)
    if data.count(b"<") > MAX_TAGS:
        raise InputError(f"{path}: has more than {MAX_TAGS:,} tags; split it")
    if not encoding and (found := _DECLARED.match(data)):
        declared = found[1].decode()
        if not _RECOGNISABLE.fullmatch(declared):
            encoding = declared
        elif not declared.lower().startswith("utf"):
            repairs = None
    return _DECLARATION.sub(r"\1", decode(data, path, repairs, encoding))


def parse_xml(text: str, place: object, repairs: Repairs | None = None) -> Element:
    """The root element. Named characters such as `&alpha;` are read without their DTD."""
    parser = etree.XMLParser(
        resolve_entities=False,
        no_network=True,
        load_dtd=False,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        root = etree.fromstring(_ENTITY.sub(_numeric, text).encode(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{place}: not well-formed XML: {error.msg}") from None
    if unread := sum(1 for _ in root.iter(etree.Entity)):
        etree.strip_elements(root, etree.Entity, with_tail=False)
        if repairs is not None:
            repairs.note("XML entity left out", place, unread)
    return root


def read_xml(path: Path, repairs: Repairs | None = None, encoding: str | None = None) -> Element:
    return parse_xml(read_markup(path, repairs, encoding), path, repairs)


def _numeric(entity: re.Match[str]) -> str:
    characters = html5.get(entity[1])
    return entity[0] if characters is None else "".join(f"&#{ord(c)};" for c in characters)
