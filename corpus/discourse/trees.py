"""Discourse trees, in the sense of Rhetorical Structure Theory, and the extracts made from them.

A tree is a flat list of nodes, parents first, so that no depth can overflow the stack.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

MAX_EDUS = 100_000
# The relation of a nucleus that has satellites.
SPAN = "span"

_SAME_UNIT = re.compile(r"same[-_ ]?unit(_m)?", re.I)


class Node(NamedTuple):
    """The root's `parent` is -1. A leaf has an `edu`: the index of its sentence in the document."""

    parent: int
    nucleus: bool
    relation: str
    edu: int | None = None


class Span(NamedTuple):
    """The first and last EDU below a node, and how many there are."""

    first: int
    last: int
    size: int


@dataclass(frozen=True)
class Tree:
    """Nodes in preorder, siblings in text order. Each property has a value per node."""

    nodes: tuple[Node, ...]

    @cached_property
    def leaves(self) -> tuple[int, ...]:
        """For each EDU, its node."""
        found = sorted((node.edu, i) for i, node in enumerate(self.nodes) if node.edu is not None)
        return tuple(i for _, i in found)

    @cached_property
    def children(self) -> tuple[tuple[int, ...], ...]:
        below: list[list[int]] = [[] for _ in self.nodes]
        for i, node in enumerate(self.nodes[1:], 1):
            below[node.parent].append(i)
        return tuple(map(tuple, below))

    @cached_property
    def depths(self) -> tuple[int, ...]:
        depths = [0]
        for node in self.nodes[1:]:
            depths.append(depths[node.parent] + 1)
        return tuple(depths)

    @cached_property
    def heights(self) -> tuple[int, ...]:
        """The distance to the farthest leaf."""
        heights = [0] * len(self.nodes)
        for i in range(len(self.nodes) - 1, 0, -1):
            parent = self.nodes[i].parent
            heights[parent] = max(heights[parent], heights[i] + 1)
        return tuple(heights)

    @cached_property
    def spans(self) -> tuple[Span, ...]:
        spans = [Span(node.edu or 0, node.edu or 0, 1) for node in self.nodes]
        for i in reversed(range(len(spans))):
            if below := [spans[child] for child in self.children[i]]:
                firsts, lasts, sizes = zip(*below, strict=True)
                spans[i] = Span(min(firsts), max(lasts), sum(sizes))
        return tuple(spans)

    @cached_property
    def promoted(self) -> tuple[int, ...]:
        """The highest node that is reached through nuclei alone (Marcu 1997)."""
        highest = [0]
        for i, node in enumerate(self.nodes[1:], 1):
            highest.append(highest[node.parent] if node.nucleus else i)
        return tuple(highest)

    @cached_property
    def penalties(self) -> tuple[int, ...]:
        """The satellites on the path from the root, the node included (Ono et al. 1994)."""
        penalties = [0]
        for node in self.nodes[1:]:
            penalties.append(penalties[node.parent] + (not node.nucleus))
        return tuple(penalties)

    def whole_units(self) -> list[list[int]]:
        """The EDUs, with the pieces of each interrupted unit (same-unit) in one list."""
        owners = [0]
        for i, node in enumerate(self.nodes[1:], 1):
            within = owners[node.parent] != node.parent
            joined = node.nucleus and (within or _SAME_UNIT.fullmatch(node.relation))
            owners.append(owners[node.parent] if joined else i)
        units: dict[int, list[int]] = {}
        for edu, leaf in enumerate(self.leaves):
            units.setdefault(owners[leaf], []).append(edu)
        return list(units.values())


class Branch(NamedTuple):
    """A part that a `TreeBuilder` has made, with its place under a parent."""

    part: int
    nucleus: bool
    relation: str


class TreeBuilder:
    """Makes a tree from the leaves up. Part n is the leaf of EDU n."""

    def __init__(self, edus: int) -> None:
        self._edus = edus
        self._firsts = list(range(edus))
        self._branches: list[Sequence[Branch]] = [()] * edus

    def join(self, branches: Sequence[Branch]) -> int:
        """The part that holds these. Around a single one, that is no further level."""
        if len(branches) == 1:
            return branches[0].part
        ordered = sorted(branches, key=lambda branch: self._firsts[branch.part])
        self._firsts.append(self._firsts[ordered[0].part])
        self._branches.append(ordered)
        return len(self._firsts) - 1

    def finish(self, roots: Sequence[int]) -> Tree:
        """Several roots become the nuclei of one."""
        nodes: list[Node] = []
        root = self.join([Branch(part, True, "joint") for part in roots])
        waiting = [(-1, Branch(root, True, ""))]
        while waiting:
            parent, (part, nucleus, relation) = waiting.pop()
            waiting += [(len(nodes), branch) for branch in reversed(self._branches[part])]
            nodes.append(Node(parent, nucleus, relation, part if part < self._edus else None))
        return Tree(tuple(nodes))


class Extract(NamedTuple):
    """The EDUs that one annotator chose, by index, in order."""

    annotator: str
    edus: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Discourse:
    """What a document has whose sentences are EDUs. `extracts` are in order of annotator."""

    tree: Tree
    extracts: tuple[Extract, ...] = ()
    genre: str = ""

    def to_json(self) -> dict[str, Any]:
        return {
            "tree": [list(node) for node in self.tree.nodes],
            "extracts": {annotator: list(edus) for annotator, edus in self.extracts},
            "genre": self.genre,
        }

    @classmethod
    def from_json(cls, value: Mapping[str, Any] | None, edus: int) -> "Discourse | None":
        """Raises `ValueError` unless the value is absent or describes `edus` EDUs."""
        if value is None:
            return None
        extracts, genre = value.get("extracts", {}), value.get("genre", "")
        if set(value) - {"tree", "extracts", "genre"} or not isinstance(genre, str):
            raise ValueError("'discourse' holds 'tree', 'extracts' and the name of a 'genre'")
        if not isinstance(extracts, dict) or not all(
            isinstance(chosen, list) and all(type(e) is int and 0 <= e < edus for e in chosen)
            for chosen in extracts.values()
        ):
            raise ValueError(f"'extracts' must give each annotator's EDUs, from 0 to {edus - 1}")
        ordered = (Extract(name, tuple(sorted(set(extracts[name])))) for name in sorted(extracts))
        return cls(_checked_tree(value.get("tree"), edus), tuple(ordered), genre)


def _checked_tree(rows: object, edus: int) -> Tree:
    nodes: list[Node] = []
    path = [-1]
    for row in rows if isinstance(rows, list) else ():
        match row:
            case [int(parent), bool(nucleus), str(relation), int() | None as edu]:
                while path and path[-1] != parent:
                    path.pop()
                if path and (parent >= 0 or not nodes):
                    path += [len(nodes)] if edu is None else []
                    nodes.append(Node(parent, nucleus, relation, edu))
                    continue
        raise ValueError(
            f"node {len(nodes)} of 'tree' is not [parent, nucleus, relation, edu] in preorder"
        )
    if not edus or sorted(n.edu for n in nodes if n.edu is not None) != list(range(edus)):
        raise ValueError(f"'tree' must have one leaf for each of the {edus} sentences")
    with_nucleus = {node.parent for node in nodes if node.nucleus}
    for i, node in enumerate(nodes):
        if node.edu is None and i not in with_nucleus:
            raise ValueError(f"node {i} of 'tree' has no nucleus")
    return Tree(tuple(nodes))
