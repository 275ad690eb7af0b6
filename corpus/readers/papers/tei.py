"""TEI as GROBID writes it."""

import re
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from cuebook.corpus.documents import Document
from cuebook.corpus.errors import InputError
from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.io.safe_xml import Element
from cuebook.corpus.readers.formats import ReadOptions
from cuebook.corpus.readers.papers import marked_text as marked
from cuebook.corpus.readers.papers import section_words as parts
from cuebook.corpus.readers.papers.builder import build_document
from cuebook.corpus.readers.papers.xml_walk import content, read_tree

_LEFT_OUT = {
    "figure": parts.FLOAT,
    "table": parts.FLOAT,
    "note": parts.FOOTNOTE,
    "listBibl": parts.REFERENCES,
    "listOrg": parts.FRONT_MATTER,
    "fw": parts.RUNNING_HEAD,
}
# A short caption at the top of a column may be left within the sentence that it interrupts.
_INTRUDING_CAPTION = re.compile(
    r"(?<=[a-z,] )(?:Figure|Table) \W?\d{1,2}\W?: [A-Z][^.]{5,200}\. (?=[a-z\d])"
)
_POINTS_ON = re.compile(r"\b(?:in|see)\s*$")


def read_tei(path: Path, options: ReadOptions, repairs: Repairs) -> list[Document]:
    root = read_tree(path, options, repairs)
    if root.find("text") is None:
        raise InputError(f"{path}: is not a TEI paper: it has no <text>; name another format")
    render = _Text(path, repairs).render
    title = content(root.find("teiHeader/fileDesc/titleStmt/title"), render)
    # Where an introduction has no header, GROBID takes it for more of the abstract. Its
    # citations give it away, unless they stand under the headings of a structured abstract.
    summary = root.findall("teiHeader/profileDesc/abstract//p")
    headed = root.findall("teiHeader/profileDesc/abstract//div[head]")
    structured = {p for div in headed for p in div.iter("p")} if len(headed) > 1 else set()
    citing = (
        n
        for n, p in enumerate(summary)
        if n and p not in structured and p.find(".//ref[@type='bibr']") is not None
    )
    end = next(citing, len(summary))
    abstract = "".join(map(render, summary[:end]))
    body = "".join(map(render, summary[end:])) + content(root.find("text"), render)
    return [
        build_document(path, options.language, repairs, title=title, abstract=abstract, body=body)
    ]


@dataclass(frozen=True)
class _Text:
    path: Path
    repairs: Repairs

    def render(self, element: Element) -> str:
        tag, kind = element.tag, element.get("type")
        if tag in _LEFT_OUT:
            self.repairs.note(_LEFT_OUT[tag], self.path)
            return " "
        if tag == "label" or (tag == "ref" and kind == "foot"):
            return ""
        text = content(element, self.render)
        if tag == "ref" and kind != "url":
            return _citation(element, text) if kind == "bibr" else marked.cross_reference(text)
        if tag == "formula":
            # GROBID keeps a formula's glyphs without their layout, which nobody can read.
            return f" {marked.formula()}{'.' * text.rstrip().endswith('.')} "
        if tag == "head":
            return self._header(element, text)
        if tag == "div":
            if kind == "acknowledgement" and element.find(".//head") is None:
                text = marked.header("Acknowledgements") + text
            return marked.paragraph(text)
        if tag in ("p", "item"):
            return self._paragraph(element, text)
        if tag == "hi" and "sup" in element.get("rend", ""):
            return marked.superscript(text)
        return f"{text} " if tag in ("s", "lb") else text

    def _header(self, element: Element, text: str) -> str:
        if parts.CAPTION.match(text) or text.strip(" ()").lower() == "continued":
            self.repairs.note(parts.FLOAT, self.path)
            return marked.BREAK
        nesting = sum(div.find("head") is not None for div in element.iterancestors("div"))
        return marked.header(
            text, parts.numbered_depth(f"{element.get('n', '')} {text}") or nesting
        )

    def _paragraph(self, element: Element, text: str) -> str:
        previous = element.getprevious()
        if parts.CAPTION.match(marked.plain(text)):
            before = "" if previous is None else "".join(map(str, previous.itertext()))
            # "Figure 3." may be the end of a sentence, as in "The growth is plotted in".
            if _POINTS_ON.search(before[-20:]) and ":" not in marked.plain(text)[:14]:
                return " " + text
            self.repairs.note(parts.FLOAT, self.path)
            return ""
        text, intruders = _INTRUDING_CAPTION.subn("", text)
        self.repairs.note(parts.FLOAT, self.path, intruders)
        # GROBID closes a paragraph at each displayed formula and figure, even within a sentence.
        resumes = previous is not None and previous.tag != "head" and text.lstrip()[:1].islower()
        return (" " if resumes else marked.BREAK) + text


def _citation(element: Element, text: str) -> str:
    """GROBID cuts "(Li, 2001; Wu, 2002)" into two links, each with one of the brackets."""
    inner = text.strip().rstrip(",;")
    if marked.CITATION_NUMBERS.fullmatch(inner) and not _is_bracketed(element):
        # It was raised in print, and would now read as a number of the sentence.
        return text.replace(inner, marked.mark("REF", f"[{inner}]"), 1)
    for opening, closing in ("()", "[]"):
        if closing not in inner:
            inner = inner.removeprefix(opening)
        if opening not in inner:
            inner = inner.removesuffix(closing)
    return text.replace(inner, marked.mark("REF", inner), 1)


def _is_bracketed(link: Element) -> bool:
    """Whether a bracket is open where the link starts."""
    before = ""
    for other in islice(link.itersiblings(preceding=True), 30):
        before = f"{other.text or ''}{other.tail or ''}{before}"
    if (parent := link.getparent()) is not None:
        before = (parent.text or "") + before
    return max(map(before.rfind, "([")) > max(map(before.rfind, ")]"))
