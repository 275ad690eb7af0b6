"""Pages of plain text: their running heads, and two columns set side by side."""

import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.readers.papers import section_words as parts

_PAGE_NUMBER = re.compile(r"(?:page |- ?)?\d{1,4}(?: of \d+| ?-)?", re.I)
_GAP = re.compile(r"(?<=\S) {2,}+(?=\S)")
_LINE_NUMBER = re.compile(r"^ *(\d{1,5})(?: |$)")
_FEWEST_LINE_NUMBERS = 6
_NARROWEST_COLUMN = 20


def reading_order(text: str, path: Path, repairs: Repairs) -> list[str]:
    """The lines of `text`, column after column, without running heads and page numbers."""
    pages = [page.expandtabs().splitlines() for page in text.split("\f")]
    pages = _without_line_numbers(pages, path, repairs)
    edges = [_edges(page) for page in pages]
    seen = Counter(key for edge in edges for key in set(edge.values()))
    lines = []
    for number, (page, edge) in enumerate(zip(pages, edges, strict=True)):
        repeated = {index for index, key in edge.items() if seen[key] >= max(2, len(pages) / 4)}
        if not number and edge:
            repeated.discard(min(edge))  # The title, which later pages may repeat.
        kept = [
            line.rstrip()
            for index, line in enumerate(page)
            if index not in repeated and not _PAGE_NUMBER.fullmatch(line.strip())
        ]
        repairs.note(parts.RUNNING_HEAD, path, len(page) - len(kept))
        lines += _columns(kept)
    return lines


def _without_line_numbers(pages: list[list[str]], path: Path, repairs: Repairs) -> list[list[str]]:
    """Drop the numbers of a manuscript, in which most lines start with the next number."""
    filled = [line for page in pages for line in page if line.strip()]
    numbers = [int(found[1]) for found in map(_LINE_NUMBER.match, filled) if found]
    counting = sum(later == earlier + 1 for earlier, later in pairwise(numbers))
    if counting < max(_FEWEST_LINE_NUMBERS, 0.6 * len(filled)):
        return pages
    repairs.note(parts.LINE_NUMBER, path, len(numbers))
    # Spaces take their place, so that indents and columns stay where they are.
    width = len(str(max(numbers))) + 1

    def blanked(found: re.Match[str]) -> str:
        return " " * max(len(found[0]), width)

    return [[_LINE_NUMBER.sub(blanked, line) for line in page] for page in pages]


def _edges(page: list[str]) -> dict[int, str]:
    """The first and last lines of a page, by index, without their numbers."""
    filled = [index for index, line in enumerate(page) if line.strip()]
    return {index: re.sub(r"[\d\s]+", "", page[index]) for index in filled[:1] + filled[-1:]}


def _columns(lines: list[str]) -> list[str]:
    gaps = (gap for line in lines if len(line) < 250 for gap in _GAP.finditer(line))
    starts = Counter(
        gap.end()
        for gap in gaps
        if gap.start() >= _NARROWEST_COLUMN
        and parts.is_prose(gap.string[: gap.start()], 3)
        and parts.is_prose(gap.string[gap.end() :], 3)
    )
    if not starts:
        return lines
    gutter, count = starts.most_common(1)[0]
    if count < max(3, sum(len(line) > gutter for line in lines) / 4):
        return lines
    ordered: list[str] = []
    right: list[str] = []
    for line in lines:
        cut = next((c for c in (gutter, gutter - 1, gutter - 2) if line[c - 2 : c] == "  "), gutter)
        if len(line) > cut and line[cut - 2 : cut].strip():
            ordered += [*right, line]
            right = []
        else:
            ordered.append(line[:cut].rstrip())
            right.append(line[cut:])
    return ordered + right
