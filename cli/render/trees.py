"""A discourse tree in the terminal, a node a line, with each EDU's rank and score beside it."""

from __future__ import annotations

import shutil
import sys
import textwrap
from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from cuebook.cli.render.output import plain, say

if TYPE_CHECKING:
    from cuebook.classifier.discourse.methods import Ranking
    from cuebook.corpus.discourse.trees import Tree
    from cuebook.corpus.documents import Document

# Beyond this depth a number stands for the outer levels, or a deep tree would leave no room.
_LEVELS_IN_A_PIPE = 30
_NARROWEST_TEXT = 36


def print_tree(
    document: Document,
    headers: Sequence[str],
    figures: Sequence[Sequence[str]],
    marked: Collection[int] = (),
) -> None:
    """`figures` has a row for each EDU. Those in `marked` get a star. Text wraps in a terminal."""
    from cuebook.corpus.discourse.gold import tree_of

    tree = tree_of(document)
    widths = [max(map(len, column)) for column in zip(headers, *figures, strict=True)]

    def margin(cells: Sequence[str], mark: str = " ") -> str:
        return "  ".join(cell.rjust(n) for cell, n in zip(cells, widths, strict=True)) + f" {mark} "

    blank = margin([""] * len(headers))
    room = shutil.get_terminal_size().columns - len(blank) if sys.stdout.isatty() else None
    levels = max(2, (room - _NARROWEST_TEXT) // 3) if room else _LEVELS_IN_A_PIPE
    say(margin(headers) + document.title if document.title else margin(headers).rstrip())
    for i, (branch, below) in enumerate(_branches(tree, levels)):
        node, span = tree.nodes[i], tree.spans[i]
        relation = "" if node.relation == "span" else node.relation
        place = f"{'N' if node.nucleus else 'S'} {relation}".rstrip()
        if node.edu is None:
            edus = f"[{span.first + 1}-{span.last + 1}]"
            say(f"{blank}{branch}{place} {edus}" if i else f"{blank}{edus} root")
            continue
        text = plain(f"{place} {node.edu + 1} {document.sentences[node.edu].text}")
        lines = textwrap.wrap(text, max(room - len(below) - 2, 16)) if room else [text]
        say(margin(figures[node.edu], "*" if node.edu in marked else " ") + branch + lines[0])
        for line in lines[1:]:
            say(f"{blank}{below}  {line}")


def _branches(tree: Tree, levels: int) -> Iterator[tuple[str, str]]:
    """For each node, what is drawn before it, and before its further lines."""
    bar, fork, end = ("│  ", "├─ ", "└─ ") if _draws_boxes() else ("|  ", "+- ", "`- ")
    rails: list[str] = []
    yield "", ""
    for i, node in enumerate(tree.nodes[1:], 1):
        last = tree.children[node.parent][-1] == i
        del rails[tree.depths[i] - 1 :]
        outer = "".join(rails[-levels:])
        if len(rails) > levels:
            label = f"({tree.depths[i]})"
            outer = label + outer[len(label) :]
        rails.append("   " if last else bar)
        yield outer + (end if last else fork), outer + rails[-1]


def _draws_boxes() -> bool:
    return "│".encode(sys.stdout.encoding or "utf-8", "ignore") != b""


_SCORES = {"position": "Place", "ono": "Penalty", "marcu": "Score"}


def ranking_figures(method: str, ranking: Ranking) -> tuple[list[str], list[list[str]]]:
    digits = 0 if method in _SCORES else 3
    pairs = zip(ranking.ranks, ranking.scores, strict=True)
    rows = [[str(rank), f"{score:.{digits}f}"] for rank, score in pairs]
    return ["Rank", _SCORES.get(method, "P(gold)")], rows


def edu_json(document: Document, ranking: Ranking, edu: int) -> dict[str, Any]:
    return {
        "edu": edu + 1,
        "text": document.sentences[edu].text,
        "rank": int(ranking.ranks[edu]),
        "score": float(f"{ranking.scores[edu]:.6g}"),
    }
