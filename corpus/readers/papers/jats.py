"""JATS, the XML of PubMed Central and many publishers."""

import re
from dataclasses import dataclass
from pathlib import Path

from cuebook.corpus.documents import Document
from cuebook.corpus.errors import InputError
from cuebook.corpus.io.files import file_stem
from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.io.safe_xml import Element
from cuebook.corpus.readers.formats import ReadOptions
from cuebook.corpus.readers.papers import marked_text as marked
from cuebook.corpus.readers.papers import section_words as parts
from cuebook.corpus.readers.papers.builder import build_document
from cuebook.corpus.readers.papers.xml_walk import content, mathml, read_tree

_FLOATS = (
    "fig fig-group table-wrap table-wrap-group table array media supplementary-material "
    "boxed-text chem-struct-wrap caption"
)
_LEFT_OUT = {
    **dict.fromkeys(_FLOATS.split(), parts.FLOAT),
    **dict.fromkeys(("fn", "fn-group"), parts.FOOTNOTE),
    **dict.fromkeys(("code", "preformat"), parts.CODE),
    **dict.fromkeys(("glossary", "notes", "bio", "kwd-group", "sec-meta"), parts.FRONT_MATTER),
    "ref-list": parts.REFERENCES,
}
_NOT_TEXT = {"label", "title", "object-id", "graphic", "inline-graphic", "alt-text", "permissions"}
_SECTIONS = ("sec", "ack", "app")
_BLOCKS = {"p", "list-item", "def-item", "disp-quote", "statement", "verse-line"}


def read_jats(path: Path, options: ReadOptions, repairs: Repairs) -> list[Document]:
    """The article, or each article of a set such as PubMed Central's `pmc-articleset`."""
    root = read_tree(path, options, repairs)
    articles = [a for a in root.iter("article") if next(a.iterancestors("article"), None) is None]
    if not articles:
        raise InputError(f"{path}: is not JATS: it has no <article>; name another format")
    if len(articles) == 1:
        return [_Article(path, repairs).read(articles[0], options.language)]
    stem = file_stem(path)
    suffixes = path.name.removeprefix(stem)
    places = (path.with_name(f"{stem}-{n}{suffixes}") for n in range(1, len(articles) + 1))
    return [
        _Article(place, repairs).read(article, options.language)
        for place, article in zip(places, articles, strict=True)
    ]


@dataclass(frozen=True)
class _Article:
    path: Path
    repairs: Repairs

    def read(self, article: Element, language: str) -> Document:
        reviews = article.findall("sub-article") + article.findall("response")
        self.repairs.note(parts.SUB_ARTICLE, self.path, len(reviews))
        self.repairs.note(parts.FLOAT, self.path, len(article.findall("floats-group/*")))
        # Digests, teasers and graphical abstracts have a type; the abstract proper mostly has none.
        abstracts = sorted(
            article.findall("front/article-meta/abstract"),
            key=lambda abstract: abstract.get("abstract-type", "structured") != "structured",
        )
        self.repairs.note(parts.FURTHER_ABSTRACT, self.path, len(abstracts[1:]))
        title = article.find("front/article-meta/title-group/article-title")
        return build_document(
            self.path,
            language,
            self.repairs,
            title=content(title, self._render),
            abstract=content(abstracts[0], self._render) if abstracts else "",
            body=marked.BREAK.join(
                content(article.find(p), self._render) for p in ("body", "back")
            ),
        )

    def _render(self, element: Element) -> str:
        tag = element.tag
        if tag in _LEFT_OUT:
            self.repairs.note(_LEFT_OUT[tag], self.path)
            return "" if tag == "fn" else " "
        if tag in _NOT_TEXT:
            return ""
        if tag in ("inline-formula", "disp-formula", "math", "tex-math"):
            space = " " * (tag == "disp-formula")
            return space + self._formula(element) + space
        text = content(element, self._render)
        if tag in _SECTIONS:
            return self._section(element, text)
        if tag == "xref":
            return _link(element, text)
        if tag == "sup":
            return marked.superscript(text)
        if tag in ("break", "term"):
            return f"{text} "
        return marked.paragraph(text) if tag in _BLOCKS else text

    def _section(self, element: Element, text: str) -> str:
        if not marked.plain(text):
            return ""
        title = content(element.find("title"), self._render)
        usual = {"ack": "Acknowledgements", "app": "Appendix"}.get(element.tag, "")
        depth = 1 + sum(1 for _ in element.iterancestors(*_SECTIONS))
        return marked.header(title or usual, depth) + text + marked.BREAK

    def _formula(self, element: Element) -> str:
        if (math := next(element.iter("math"), None)) is not None:
            return mathml(math)
        if (tex := next(element.iter("tex-math"), None)) is not None:
            from cuebook.corpus.readers.papers.tex_symbols import latex_formula

            # PubMed Central wraps each formula in a whole LaTeX document.
            source = (tex.text or "").rpartition(r"\begin{document}")[2]
            return latex_formula(source.replace(r"\end{document}", "").strip().strip("$"))
        return marked.formula(content(element, self._render))


def _link(element: Element, text: str) -> str:
    kind = element.get("ref-type")
    if kind in ("fn", "table-fn", "aff", "author-notes", "corresp"):
        return ""
    if kind != "bibr":
        return marked.cross_reference(text)
    if not text.strip():
        text = "[" + ",".join(re.findall(r"\d+", element.get("rid", ""))) + "]"
    elif element.find("sup") is not None:
        text = "[" + "".join(map(str, element.itertext())).strip("[]() ") + "]"
    return marked.mark("REF", text)
