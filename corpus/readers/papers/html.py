"""HTML: a paper as a publisher, a converter or a word processor writes it."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from lxml import etree

from cuebook.corpus.documents import Document
from cuebook.corpus.errors import InputError
from cuebook.corpus.io.files import decode, read_bytes
from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.io.safe_xml import MAX_TAGS, Element
from cuebook.corpus.readers.formats import ReadOptions
from cuebook.corpus.readers.papers import marked_text as marked
from cuebook.corpus.readers.papers import section_words as parts
from cuebook.corpus.readers.papers.builder import MAX_MARKUP_CHARACTERS, build_document, check_size
from cuebook.corpus.readers.papers.xml_walk import content, mathml, prepared, too_deep

_NOT_TEXT = {"script", "style", "head", "title", "noscript", "template", "svg", "button", "select"}
_TAGS_LEFT_OUT = {
    **dict.fromkeys(("table", "figure", "figcaption", "caption"), parts.FLOAT),
    **dict.fromkeys(("nav", "aside", "footer", "dialog", "iframe"), parts.FURNITURE),
    "address": parts.FRONT_MATTER,
    "pre": parts.CODE,
}
# Matched against the end of each class, id and role, so that `ltx_bibliography`,
# `doc-bibliography` and `c-article-references` are all known.
_NAMES_LEFT_OUT = tuple(
    (re.compile(rf"(?:^|[\s_-])(?:{names})(?:\s|$)"), kind)
    for names, kind in (
        ("references|ref-list|reflist|refs|bibliography|thebibliography", parts.REFERENCES),
        ("footnotes?|endnotes|fn-group|ltx_note|sidenote", parts.FOOTNOTE),
        ("fig|figure|caption|msocaption|table-wrap", parts.FLOAT),
        ("authors?|affiliations?|byline|keywords|kwd-group|copyright", parts.FRONT_MATTER),
        ("sub-article|peer-review", parts.SUB_ARTICLE),
        ("navigation|navbar|banner|sidebar|breadcrumbs?|toc|menu|footer|sr-only", parts.FURNITURE),
    )
)
_ABSTRACT = re.compile(r"(?:^|[\s_-])abstract(?:\s|$)")
_CITATION = re.compile(r"(?:^|[\s_-])(?:cite|citation|bibr|biblioref|reference)(?:\s|$)")
_CITED = re.compile(r"#(?:ref|_enref|bib|cit|[br]\d|cr\d)|[.-]ref\d+$", re.I)
_NOTED = re.compile(r"#_?(?:fn|ftn|footnote|note)", re.I)
_BLOCKS = {"p", "div", "section", "article", "main", "li", "dd", "dt", "blockquote", "hr", "td"}
_HEADERS = ("h1", "h2", "h3", "h4", "h5", "h6")
_CHARSET = re.compile(rb"<meta[^>]{0,200}charset\s*=\s*[\"']?([\w-]+)", re.I)
_TEX = re.compile(r"\\\(((?:(?!\\\().){1,2000}?)\\\)|\\\[((?:(?!\\\[).){1,2000}?)\\\]", re.S)


def read_html(path: Path, options: ReadOptions, repairs: Repairs) -> list[Document]:
    data = read_bytes(path)
    text = decode(data, path, repairs, options.encoding or _declared_encoding(data))
    return [html_document(text, path, options.language, repairs)]


def _declared_encoding(data: bytes) -> str | None:
    """What the page declares, unless its bytes show that it has since been saved as Unicode."""
    declared = _CHARSET.search(data[:4096])
    if not declared or re.match(rb"(?i)utf|iso-8859-1$", declared[1]):
        return None
    try:
        data.decode()
    except UnicodeDecodeError:
        return declared[1].decode()
    return None


def html_document(
    text: str, path: Path, language: str, repairs: Repairs, title: str = "", abstract: str = ""
) -> Document:
    """The paper in `text`. A `title` or `abstract` that is given outranks the page's."""
    check_size(text, path, MAX_MARKUP_CHARACTERS)
    if text.count("<") > MAX_TAGS:
        raise InputError(f"{path}: has more than {MAX_TAGS:,} tags; check that it is one paper")
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(text.encode() + b"<p>", parser)
    # Past its own limits the parser keeps what it has and stops, which would be a silent loss.
    if any("depth" in entry.message.lower() for entry in parser.error_log):
        raise too_deep(path)
    main = _main(prepared(root, path))
    page = _Page(path, repairs, _size(main), title or _metadata(root, "citation_title"))
    page.find_title(root, main)
    body = content(main, page.render)
    abstract = abstract or page.abstract
    return build_document(path, language, repairs, title=page.title, abstract=abstract, body=body)


def _metadata(root: Element, name: str) -> str:
    found = (m.get("content", "") for m in root.iter("meta") if m.get("name", "").lower() == name)
    return next(found, "")


def _size(element: Element) -> int:
    return sum(len(text) for paragraph in element.iter("p") for text in paragraph.itertext())


def _main(root: Element) -> Element:
    """The element that holds the paper without the site around it."""
    for tag in ("article", "main"):
        largest = max(root.iter(tag), key=_size, default=None)
        if largest is not None and 2 * _size(largest) > _size(root):
            return root if _has_abstract(root) and not _has_abstract(largest) else largest
    return root


def _has_abstract(element: Element) -> bool:
    headers = ("".join(map(str, header.itertext())) for header in element.iter(*_HEADERS))
    return any(header.strip().lower() == "abstract" for header in headers)


@dataclass
class _Page:
    path: Path
    repairs: Repairs
    size: int
    title: str
    abstract: str = ""
    heading: Element | None = field(default=None, init=False)

    def find_title(self, root: Element, main: Element) -> None:
        """The first of the top headers, if it is no section's; else the window's title."""
        window = marked.plain(root.findtext(".//title") or "")
        # Word writes its Title style as a paragraph.
        styled = [p for p in main.iter("p") if p.get("class") == "MsoTitle"][:1]
        headings = styled or list(main.iter("h1")) or list(root.iter("h1"))
        headings = headings or list(main.iter(*_HEADERS))[:1]
        texts = {h: marked.plain(content(h, self.render)) for h in headings[:5]}
        named = [h for h, text in texts.items() if text and text in (self.title or window)]
        heading = max(named, key=lambda h: len(texts[h]), default=next(iter(texts), None))
        if heading is not None and (named or not self.title):
            text = texts[heading]
            is_section = parts.is_usual_header(text) or parts.HEADER_NUMBER.match(text)
            if text == (self.title or window) or not is_section:
                self.heading = heading
                self.title = self.title or text
        self.title = self.title or window

    def render(self, element: Element) -> str:
        tag = element.tag
        hidden = element.get("hidden") is not None or element.get("aria-hidden") == "true"
        if tag == "script" and element.get("type", "").startswith("math/tex"):
            return _tex(element.text or "")
        if tag in _NOT_TEXT or hidden or element is self.heading:
            return ""
        if tag == "math":
            return mathml(element)
        names = " ".join(element.get(key, "") for key in ("class", "id", "role")).lower().strip()
        if "ltx_eqn_table" in names:
            return f" {' '.join(map(mathml, element.iter('math')))} "
        if kind := self._left_out(element, names):
            self.repairs.note(kind, self.path)
            return marked.BREAK if tag in _BLOCKS else " "
        text = content(element, self.render)
        if tag in _HEADERS:
            return marked.header(text, int(tag[1]))
        if tag in _BLOCKS:
            return self._block(element, names, text)
        if tag == "sup":
            return marked.superscript(text)
        return " " + text if tag == "br" else _inline(element, names, text)

    def _left_out(self, element: Element, names: str) -> str | None:
        kind = _TAGS_LEFT_OUT.get(element.tag)
        if not kind and names and element.tag not in (*_HEADERS, "a", "body"):
            kind = next((k for pattern, k in _NAMES_LEFT_OUT if pattern.search(names)), None)
            if element.tag == "span" and kind in (parts.FLOAT, parts.REFERENCES):
                return None
        # A layout table, or a wrapper named "has-sidebar", may hold the paper itself.
        if (kind == parts.FURNITURE or element.tag == "table") and 2 * _size(element) > self.size:
            has_headers = next(element.iter(*_HEADERS), None) is not None
            return None if has_headers else kind
        return kind

    def _block(self, element: Element, names: str, text: str) -> str:
        if "\\" in text:
            text = _TEX.sub(lambda found: _tex(found[1] or found[2]), text)
        if _ABSTRACT.search(names) and len(text) < 6000:
            found = [piece.strip() for depth, piece in marked.blocks(text) if not depth]
            found = [piece for piece in found if not parts.ABSTRACT_HEADER.fullmatch(piece)]
            if found and not self.abstract:
                abstract = marked.BREAK.join(found)
                lead = parts.ABSTRACT_LEAD.match(abstract)
                self.abstract = abstract[lead.end() :] if lead else abstract
                return marked.BREAK
        if element.tag in ("p", "div") and marked.BREAK not in text:
            line = marked.plain(text)
            if parts.CAPTION.match(line):
                self.repairs.note(parts.FLOAT, self.path)
                return marked.BREAK
            if parts.is_usual_header(line) and not line.endswith("."):
                return marked.header(line, 2)
        return marked.paragraph(text)


def _inline(element: Element, names: str, text: str) -> str:
    target = element.get("href", "")
    if "noteref" in names or _NOTED.match(target) or text.strip() in ("¶", "#"):
        return ""
    if (
        element.tag == "cite"
        or _CITATION.search(names)
        or ("#" in target and _CITED.search(target))
    ):
        return marked.mark("REF", text)
    return marked.cross_reference(text) if target.startswith("#") else text


def _tex(source: str) -> str:
    from cuebook.corpus.readers.papers.tex_symbols import latex_formula

    return latex_formula(source)
