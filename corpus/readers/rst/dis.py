"""Discourse trees in the brackets of the RST Discourse Treebank: `.dis`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from cuebook.corpus.discourse.trees import MAX_EDUS, SPAN, Branch, TreeBuilder
from cuebook.corpus.documents import Document
from cuebook.corpus.errors import InputError
from cuebook.corpus.io.files import has_suffix, read_text
from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.readers.formats import Format, ReadOptions
from cuebook.corpus.readers.rst.builder import check_count, check_size, tree_document

# Two files of the treebank hold a stray //TT_ERR.
_TOKEN = re.compile(
    r"""(?>\s|//TT_ERR|\x1a)*+(?:
        (?P<close>\))
      | \(\s*+(?P<open>(?a:Root|Nucleus|Satellite))\b
      | \(\s*+text\s++_!(?P<text>.*?)_!\s*+\)
      | \(\s*+leaf\s++(?P<leaf>[0-9]{1,9})\s*+\)
      | \(\s*+span\s++(?P<span>[0-9]{1,9}\s++[0-9]{1,9})\s*+\)
      | \(\s*+rel2par\s++(?P<rel2par>[^()]++)\)
      | \(\s*+(?P<prom>prom)\b[^()]*+\)
      | (?P<end>\Z)
      | (?P<other>.{1,30})
    )""",
    re.I | re.S | re.X,
)


@dataclass(slots=True)
class _Bracket:
    kind: str
    offset: int
    values: dict[str, str] = field(default_factory=dict)
    children: list[int] = field(default_factory=list)


class _Fault(Exception):
    """Something wrong at an offset of the text."""


def _read(path: Path, options: ReadOptions, repairs: Repairs) -> Iterator[Document]:
    check_size(path)
    text = re.sub(r"\r\r?\n|\r", "\n", read_text(path, repairs, options.encoding))
    try:
        brackets, roots = _brackets(text, path)
        texts = [bracket.values["text"] for bracket in brackets if "text" in bracket.values]
        check_count(path, len(texts))
        builder = TreeBuilder(len(texts))
        parts = _parts(brackets, builder)
    except _Fault as fault:
        offset, cause = fault.args
        line = text.count("\n", 0, offset) + 1
        raise InputError(f"{path}, line {line}: {cause}") from None
    repairs.note("several roots joined under a multinuclear one", path, len(roots) > 1)
    yield tree_document(path, texts, builder.finish([parts[root] for root in roots]), repairs)


def _brackets(text: str, path: Path) -> tuple[list[_Bracket], list[int]]:
    """The nodes in the order in which they close, and which of them are roots."""
    closed: list[_Bracket] = []
    roots: list[int] = []
    opened: list[_Bracket] = []
    for token in _TOKEN.finditer(text):
        kind = token.lastgroup or "end"
        value, offset = token[kind], token.start(kind)
        if kind == "end":
            break
        if kind == "open":
            if (value.lower() == "root") == bool(opened):
                fault = "inside another node" if opened else "outside the Root"
                raise _Fault(offset, f"a {value} stands {fault}; check the brackets before it")
            opened.append(_Bracket(value.lower(), offset))
            if len(opened) + len(closed) > 2 * MAX_EDUS:
                raise InputError(f"{path}: a tree may have {MAX_EDUS:,} EDUs; split the text")
        elif kind == "other" or not opened:
            found = value.partition("\n")[0][:30]
            expected = "a node, (span), (leaf), (rel2par) or (text _!..._!)" if opened else "( Root"
            raise _Fault(offset, f"expected {expected}, and found {found!r}")
        elif kind == "close":
            closed.append(opened.pop())
            (opened[-1].children if opened else roots).append(len(closed) - 1)
        elif kind in opened[-1].values:
            raise _Fault(offset, f"this node has ({kind}) twice; check the brackets before it")
        else:
            opened[-1].values[kind] = value
    if opened:
        raise _Fault(opened[-1].offset, "this bracket is never closed; is the file cut short?")
    return closed, roots


def _parts(brackets: list[_Bracket], builder: TreeBuilder) -> list[int]:
    """Each bracket's part. The numbers that the file states must agree with its brackets."""
    parts: list[int] = []
    spans: list[tuple[int, int]] = []
    edu, start = 0, None
    for bracket in brackets:
        values, offset = bracket.values, bracket.offset
        if bracket.kind != "root" and not values.get("rel2par", "").strip():
            raise _Fault(offset, "this node has no relation; add (rel2par NAME)")
        if bracket.children:
            below = [(parts[i], brackets[i]) for i in bracket.children]
            span = spans[bracket.children[0]][0], spans[bracket.children[-1]][1]
            if "leaf" in values or "text" in values:
                raise _Fault(offset, "this leaf has nodes inside it; check its brackets")
            if "span" in values and tuple(map(int, values["span"].split())) != span:
                stated = " ".join(values["span"].split())
                raise _Fault(offset, f"(span {stated}) holds the leaves {span[0]} to {span[1]}")
            if all(child.kind != "nucleus" for _, child in below):
                raise _Fault(offset, "this span has no Nucleus")
            parts.append(builder.join([_branch(part, child) for part, child in below]))
        else:
            if "leaf" not in values or "text" not in values:
                raise _Fault(offset, "a leaf needs (leaf N) and (text _!..._!)")
            number = int(values["leaf"])
            start = number if start is None else start
            if number != start + edu:
                raise _Fault(offset, f"leaf {number} stands where leaf {start + edu} is due")
            if re.search(r"\(\s*text\s+_!", values["text"]):
                raise _Fault(offset, f"the text of leaf {number} lacks its closing _!")
            span = number, number
            parts.append(edu)
            edu += 1
        spans.append(span)
    return parts


def _branch(part: int, bracket: _Bracket) -> Branch:
    relation = " ".join(bracket.values["rel2par"].split())
    return Branch(part, bracket.kind == "nucleus", SPAN if relation.lower() == SPAN else relation)


def _detect(path: Path, start: str) -> bool:
    return has_suffix(path, ".dis") or bool(re.match(r"\s*\(\s*Root\s*\(\s*(span|leaf)\b", start))


DIS = Format("dis", _detect, _read)
