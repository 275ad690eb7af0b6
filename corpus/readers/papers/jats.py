"""JATS, the XML of PubMed Central and many publishers."""

import re
from dataclasses import dataclass
from pathlib import Path

from cuebook.corpus.documents import Document
from cuebook.corpus.errors import InputError
from cuebook.corpus.io.files import file_stem
from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.io.safe_xml import Element
from cuebook.corpus.readers.abstract_headings import abstract_document, heading_category
from cuebook.corpus.readers.formats import ReadOptions
from cuebook.corpus.readers.papers import marked_text as marked
from cuebook.corpus.readers.papers import section_words as parts
from cuebook.corpus.readers.papers.builder import NoTextError, build_document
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
# The abstract proper mostly has no type. Any type that is in neither list ranks between them.
_PROPER = ("", "main", "structured", "standard", "normal", "abstract")
_DIGEST = re.compile(
    "toc|teaser|graphical|short|precis|web|point|highlight|executive|plain|lay|video|author|editor"
)
HEADINGS_LAYER = "headings"


def read_jats(path: Path, options: ReadOptions, repairs: Repairs) -> list[Document]:
    """The article, or each article of a set such as `pmc-articleset` or an OAI-PMH response.

    With the layer `headings`, a document is the abstract alone, with its headings as roles.
    """
    root = read_tree(path, options, repairs)
    articles = [a for a in root.iter("article") if next(a.iterancestors("article"), None) is None]
    if not articles:
        raise InputError(f"{path}: is not JATS: it has no <article>; name another format")
    stem, alone, documents = file_stem(path), len(articles) == 1, []
    for number, article in enumerate(articles, 1):
        place = path if alone else path.with_name(f"{stem}-{number}{path.name.removeprefix(stem)}")
        reader = _Article(place, repairs)
        try:
            if (options.labels or "").lower() != HEADINGS_LAYER:
                documents.append(reader.read(article, options.language))
            elif document := reader.read_abstract(article, options.language):
                documents.append(document)
        except NoTextError:
            if alone:
                raise
            repairs.note("article without text skipped", f"{path}, article {number}")
    return documents


def _abstracts(article: Element) -> list[Element]:
    """The abstract proper first, and digests, teasers and graphical abstracts last."""

    def rank(abstract: Element) -> tuple[bool, bool]:
        kind = abstract.get("abstract-type", "").lower()
        return kind not in _PROPER, bool(_DIGEST.search(kind))

    return sorted(article.findall("front/article-meta/abstract"), key=rank)


@dataclass(frozen=True)
class _Article:
    path: Path
    repairs: Repairs

    def read(self, article: Element, language: str) -> Document:
        reviews = article.findall("sub-article") + article.findall("response")
        self.repairs.note(parts.SUB_ARTICLE, self.path, len(reviews))
        self.repairs.note(parts.FLOAT, self.path, len(article.findall("floats-group/*")))
        abstracts = _abstracts(article)
        self.repairs.note(parts.FURTHER_ABSTRACT, self.path, len(abstracts[1:]))
        return build_document(
            self.path,
            language,
            self.repairs,
            title=self._title(article),
            abstract=content(abstracts[0], self._render) if abstracts else "",
            body=marked.BREAK.join(
                content(article.find(p), self._render) for p in ("body", "back")
            ),
        )

    def read_abstract(self, article: Element, language: str) -> Document | None:
        found = []
        for abstract in _abstracts(article)[:1]:
            for part in abstract.iterchildren("p", "sec"):
                heading = marked.plain(content(part.find("title"), self._render))
                texts = (text for depth, text in marked.blocks(self._render(part)) if not depth)
                found.append((heading_category(heading), " ".join(texts)))
        return abstract_document(
            file_stem(self.path),
            marked.plain(self._title(article)),
            found,
            labelled=True,
            language=language,
            place=str(self.path),
            repairs=self.repairs,
        )

    def _title(self, article: Element) -> str:
        return content(article.find("front/article-meta/title-group/article-title"), self._render)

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
        if not marked.has_text(text):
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
