"""Discourse trees as dependencies, an EDU a line: `.rsd`.

Of the tab-separated columns, the first is the id, the second the text, the third the height at
which the EDU attaches to its head, the seventh that head and the eighth the relation. A relation
ends in `_r` if the EDU heads a satellite, and in `_m` if it heads a further nucleus.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path

from cuebook.corpus.discourse.trees import SPAN, Branch, TreeBuilder
from cuebook.corpus.documents import Document
from cuebook.corpus.errors import InputError
from cuebook.corpus.io.files import has_suffix, read_text
from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.readers.formats import Format, ReadOptions
from cuebook.corpus.readers.labelled.two_columns import QUOTED, unquoted
from cuebook.corpus.readers.rst.builder import (
    Link,
    check_count,
    check_size,
    dependents_first,
    headline,
    tree_document,
)

_NUMBER = re.compile(r"([0-9]{1,9})(\.0+)?")
_ROW = re.compile(r"^[0-9]+(\t[^\t\n]*){5}\t[0-9]+\t(ROOT|[^\t\n]+_[rm])\t", re.M)


def _read(path: Path, options: ReadOptions, repairs: Repairs) -> Iterator[Document]:
    check_size(path)
    links, texts, heights = _rows(read_text(path, repairs, options.encoding), path, repairs)
    order, below = dependents_first(links, path)
    names = sorted(links, key=int)
    title = None
    if heading := headline(names, links, below):
        title = texts[names.pop(0)]
        order.remove(heading)
    builder = TreeBuilder(len(names))
    parts = {name: edu for edu, name in enumerate(names)}
    for name in order:
        for level in _levels(name, below[name], links, heights):
            relation = links[level[0]].relation
            nuclei = relation.endswith("_m")
            head = Branch(parts[name], True, relation[:-2] if nuclei else SPAN)
            others = [Branch(parts[each], nuclei, links[each].relation[:-2]) for each in level]
            parts[name] = builder.join([head, *others])
    roots = [parts[name] for name in names if links[name].parent is None]
    repairs.note("several roots joined under a multinuclear one", path, len(roots) > 1)
    yield tree_document(path, [texts[n] for n in names], builder.finish(roots), repairs, title)


def _rows(
    text: str, path: Path, repairs: Repairs
) -> tuple[dict[str, Link], dict[str, str], dict[str, int]]:
    links: dict[str, Link] = {}
    texts, heights = {}, {}
    quoted = True
    for line, row in enumerate(re.split(r"\r{0,2}\n|\r", text), 1):
        if not row.strip("\x1a \t\ufeff\xa0") or row.startswith("#"):
            continue
        place = f"{path}, line {line}"
        cells = [cell.strip() for cell in row.split("\t")]
        if len(cells) < 8:
            raise InputError(
                f"{place}: an EDU has at least 8 columns with tabs between them, and this line "
                f"has {len(cells)}"
            )
        name, height, head = (_number(cells[i]) for i in (0, 2, 6))
        if name is None and head is None and not links:
            repairs.note("header row skipped", place)
            continue
        if not name or head is None or (height is None and cells[2] not in ("", "_")):
            found = ", ".join(repr(cells[i][:20]) for i in (0, 2, 6))
            raise InputError(
                f"{place}: columns 1, 3 and 7 hold an id from 1, a height and the head's id, "
                f"not {found}"
            )
        if str(name) in links:
            raise InputError(f"{place}: the id {name} is used twice; keep one tree in a file")
        if head and not re.fullmatch(r".+_[rm]", cells[7]):
            raise InputError(
                f"{place}: the relation {cells[7][:60]!r} is not declared as a satellite's or a "
                "nucleus's; end it in _r or _m"
            )
        links[str(name)] = Link(line, str(head) if head else None, cells[7])
        texts[str(name)], heights[str(name)] = cells[1], height or 0
        quoted = quoted and ('"' not in cells[1] or bool(QUOTED.fullmatch(cells[1])))
        check_count(path, len(links))
    check_count(path, len(links))
    if quoted and any('""' in text[1:-1] for text in texts.values()):
        repairs.note("a spreadsheet's quotes removed", path)
        texts = {n: unquoted(t) for n, t in texts.items()}
    return links, texts, heights


def _number(cell: str) -> int | None:
    found = _NUMBER.fullmatch(cell)
    return int(found[1]) if found else None


def _levels(
    head: str, dependents: Sequence[str], links: Mapping[str, Link], heights: Mapping[str, int]
) -> Iterator[list[str]]:
    """The dependents that join their head together, lowest first.

    At one height, the nearer come first; satellites side by side share a level, as do the nuclei
    of one relation. Right comes before left, so a multinuclear unit is whole before what leads
    up to it is attached.
    """

    def kind(name: str) -> tuple[int, str]:
        relation = links[name].relation
        return heights[name], relation if relation.endswith("_m") else ""

    def place(name: str) -> tuple[int, bool, int]:
        return heights[name], int(name) < int(head), abs(int(name) - int(head))

    return (list(level) for _, level in groupby(sorted(dependents, key=place), key=kind))


def _detect(path: Path, start: str) -> bool:
    return has_suffix(path, ".rsd") or len(_ROW.findall(start[:4000])) > 1


RSD = Format("rsd", _detect, _read)
