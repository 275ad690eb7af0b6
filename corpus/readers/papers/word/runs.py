"""The text of a Word paragraph, as it reads with all tracked changes accepted."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.io.safe_xml import Element
from cuebook.corpus.readers.papers import marked_text as marked
from cuebook.corpus.readers.papers import section_words as parts
from cuebook.corpus.readers.papers.word.package import attribute, is_on

_CHARACTERS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_LEFT_OUT = {
    **dict.fromkeys(("drawing", "pict", "AlternateContent"), parts.FLOAT),
    **dict.fromkeys(("footnoteReference", "endnoteReference"), parts.FOOTNOTE),
    "commentReference": "comment in the margin left out",
    **dict.fromkeys(("del", "moveFrom"), "tracked deletion left out"),
}
# The instructions of Word's own fields, and of those that reference managers insert.
_CITATION = re.compile(
    r"\s*(?:CITATION |ADDIN (?:EN\.CITE|ZOTERO_ITEM|CSL_CITATION|PAPERS2_CITATIONS|RW\.CITE))"
)
_CROSS_REFERENCE = re.compile(r"\s*(?:PAGE)?REF ")
_LIST = re.compile(
    r"\s*(?:TOC |BIBLIOGRAPHY|ADDIN (?:EN\.REFLIST|ZOTERO_BIBL|Mendeley Bibliography|RW\.BIB))"
)
_CITED_ANCHOR = re.compile(r"ref-|_ENREF_")
# The Symbol font draws these at the codes of ASCII letters, and of a few other characters.
_SYMBOLS = str.maketrans(
    "abcdefghiklmnpqrstwxyzDFGLSW£³±´",
    "αβχδεφγηικλμνπθρστωξψζΔΦΓΛΣΩ≤≥±×",
)
_OPERATORS = {"den": "/", "sub": "_", "sup": "^"}


@dataclass
class _Field:
    """A computed stretch of text, such as a citation: its instruction, then what it shows."""

    instruction: str = ""
    shown: str = ""


@dataclass
class Runs:
    """Renders paragraphs in order. A field, such as a reference list, may span several."""

    path: Path
    repairs: Repairs
    _open: list[_Field] = field(default_factory=list)

    def text(self, paragraph: Element) -> str:
        """The paragraph as marked text."""
        text = self._children(paragraph)
        for unclosed in self._open:
            text += "" if _LIST.match(unclosed.instruction) else unclosed.shown
            unclosed.shown = ""
        return text

    def _children(self, element: Element, raised: bool = False) -> str:
        return "".join(self._render(child, raised) for child in element)

    def _render(self, element: Element, raised: bool) -> str:
        tag = element.tag
        if tag in _LEFT_OUT:
            self.repairs.note(_LEFT_OUT[tag], self.path)
            return ""
        if tag.endswith("Pr") or is_on(element.find("rPr/vanish")):
            return ""
        if tag in ("fldChar", "instrText"):
            return self._field_part(element)
        if tag == "t":
            text = element.text or ""
            return self._emit(marked.superscript(text) if raised else text)
        if tag == "sym":
            return self._emit(_symbol(element))
        if tag in ("oMath", "object"):
            return self._emit(self._formula(element))
        if tag in _CHARACTERS:
            return self._emit(_CHARACTERS[tag])
        text = self._children(element, attribute(element.find("rPr/vertAlign")) == "superscript")
        if tag == "fldSimple":
            return self._marked(_Field(attribute(element, "instr"), text))
        if _is_citation(element):
            return _citation(text)
        return f" {text} " if tag == "oMathPara" else text

    def _emit(self, text: str) -> str:
        """Text inside a field is held back until the field ends."""
        if not self._open:
            return text
        self._open[-1].shown += text
        return ""

    def _field_part(self, element: Element) -> str:
        kind = attribute(element, "fldCharType")
        if kind == "begin":
            self._open.append(_Field())
        elif kind == "end" and self._open:
            return self._emit(self._marked(self._open.pop()))
        elif self._open:
            self._open[-1].instruction += element.text or ""
        return ""

    def _marked(self, done: _Field) -> str:
        if _LIST.match(done.instruction):
            self.repairs.note(
                parts.FRONT_MATTER if "TOC" in done.instruction[:9] else parts.REFERENCES, self.path
            )
            return ""
        if _CITATION.match(done.instruction):
            return _citation(done.shown)
        if _CROSS_REFERENCE.match(done.instruction) and not done.shown.startswith("["):
            return marked.cross_reference(done.shown)
        return done.shown

    def _formula(self, element: Element) -> str:
        if element.tag == "oMath":
            pieces = (e.text if e.tag == "t" else _operator(e) for e in element.iter())
            return marked.formula("".join(filter(None, pieces)))
        # MathType and the old Equation Editor embed a picture of the formula.
        if attribute(element.find("OLEObject"), "ProgID").startswith("Equation"):
            return marked.formula()
        self.repairs.note(parts.FLOAT, self.path)
        return ""


def _operator(element: Element) -> str:
    """The sign that sets an index or a denominator apart when a formula is put on one line."""
    return _OPERATORS.get(element.tag, "") if element.find(".//t") is not None else ""


def _is_citation(element: Element) -> bool:
    if element.tag == "hyperlink":
        return bool(_CITED_ANCHOR.match(attribute(element, "anchor")))
    tagged = "citation" in attribute(element.find("sdtPr/tag"))[:40].lower()
    return tagged or element.find("sdtPr/citation") is not None


def _citation(text: str) -> str:
    """A raised or bare number is put in brackets, so that it does not run into its word."""
    bare = marked.plain(text).translate(marked.LOWERED)
    return marked.mark("REF", f"[{bare}]" if marked.CITATION_NUMBERS.fullmatch(bare) else text)


def _symbol(element: Element) -> str:
    code = attribute(element, "char")
    if attribute(element, "font") != "Symbol" or not re.fullmatch("[0-9A-Fa-f]{4}", code):
        return "\ufffd"
    return chr(int(code[2:], 16)).translate(_SYMBOLS)
