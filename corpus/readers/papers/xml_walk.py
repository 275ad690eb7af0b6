"""What the JATS, TEI and HTML readers share: walking elements, and MathML."""

import re
from collections.abc import Callable
from pathlib import Path

from cuebook.corpus.errors import InputError
from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.io.safe_xml import Element, parse_xml, read_markup
from cuebook.corpus.readers.formats import ReadOptions
from cuebook.corpus.readers.papers.builder import MAX_MARKUP_CHARACTERS, check_size
from cuebook.corpus.readers.papers.marked_text import formula

MAX_NESTING = 200

_SCRIPTS = {"msub": "_", "msup": "^", "msubsup": "_^", "mfrac": "/", "munderover": "_^"}
_UNSEEN = {"annotation", "annotation-xml", "label", "mphantom"}


def read_tree(path: Path, options: ReadOptions, repairs: Repairs) -> Element:
    text = check_size(read_markup(path, repairs, options.encoding), path, MAX_MARKUP_CHARACTERS)
    return prepared(parse_xml(text.removesuffix("\x1a"), path, repairs), path)


def prepared(root: Element, path: Path) -> Element:
    """The tree without namespaces, once it is known to be shallow enough to walk."""
    level = [root]
    for _ in range(MAX_NESTING):
        for element in level:
            if "}" in element.tag or ":" in element.tag:
                element.tag = re.split("[}:]", element.tag)[-1] or "span"
        level = [child for element in level for child in element if isinstance(child.tag, str)]
        if not level:
            return root
    raise too_deep(path)


def too_deep(path: Path, limit: int = MAX_NESTING) -> InputError:
    return InputError(f"{path}: is nested more than {limit} deep; check that it is a paper")


def content(element: Element | None, render: Callable[[Element], str]) -> str:
    """The element's text, with each child as `render` gives it."""
    if element is None:
        return ""
    pieces = [element.text or ""]
    for child in element:
        pieces += render(child), child.tail or ""
    return "".join(pieces)


def mathml(element: Element) -> str:
    """A MathML formula on one line, such as `x_i=a/(b+1)`."""
    return formula(_linear(element))


def _linear(element: Element) -> str:
    if element.tag in _UNSEEN:
        return ""
    operands = [_linear(child) for child in element]
    signs = _SCRIPTS.get(element.tag, "")
    if signs and len(operands) == len(signs) + 1:
        first, *rest = (o if len(o) < 2 or o.isalnum() else f"({o})" for o in operands)
        return first + "".join(sign + operand for sign, operand in zip(signs, rest, strict=True))
    text = (element.text or "").strip() + "".join(operands)
    return {"msqrt": f"√({text})", "mfenced": f"({text})", "mtr": f"{text} "}.get(element.tag, text)
