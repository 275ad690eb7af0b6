"""What the combined method knows of an EDU besides its phrases: place, tree, length and theme.

Stored models refer to features by name, so a name keeps its meaning. An EDU's place in the tree
belongs to the linear model's group `location`.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import log, log1p

from scipy import sparse

from cuebook.classifier.features.content import content_columns
from cuebook.classifier.features.matrix import Features
from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.corpus.discourse.gold import tree_of
from cuebook.corpus.discourse.trees import Tree
from cuebook.corpus.documents import Document

_NEAREST_KINDS = 8


class TreeSample(PreparedCorpus):
    """Documents whose structure is their trees. The linear model takes them like any others."""

    @cached_property
    def structure(self) -> Features:
        content = Features.of(content_columns(self.terms, self.layout), len(self.shard.tokens))
        # Not the abstract, which gold may be derived from, nor the title, which few trees have.
        thematic = content.in_groups(["thematic"])
        return Features.joined([_tree_features(self.corpus.documents), thematic])


def _tree_features(documents: Sequence[Document]) -> Features:
    """EDUs by features, each of the order of 1."""
    rows = [row for document in documents for row in _rows(document)]
    names = sorted({name for row in rows for name in row})
    numbers = {name: number for number, name in enumerate(names)}
    cells = ((i, numbers[name], value) for i, row in enumerate(rows) for name, value in row.items())
    edus, columns, values = zip(*cells, strict=True)
    return Features(tuple(names), sparse.csr_array((values, (edus, columns))))


def _rows(document: Document) -> Iterator[dict[str, float]]:
    tree, edus = tree_of(document), len(document.sentences)
    deepest, above = max(tree.heights[0], 1), _satellites_above(tree)
    for edu, (leaf, sentence) in enumerate(zip(tree.leaves, document.sentences, strict=True)):
        top = tree.promoted[leaf]
        yield {
            "location:share": edu / edus,
            "location:log": log1p(edu),
            "location:first": float(edu == 0),
            "length:log edus": log(edus),
            "length:log words": log1p(len(sentence.text.split())),
            "location:nucleus": float(tree.nodes[leaf].nucleus),
            "location:log penalty": log1p(tree.penalties[leaf]),
            "location:depth": tree.depths[leaf] / deepest,
            "location:promoted depth": tree.depths[top] / deepest,
            "location:log edus headed": log(tree.spans[top].size),
            f"location:own={tree.nodes[leaf].relation.lower()}": 1.0,
            f"location:heads={_kind(tree.nodes[top].relation) if top else 'root'}": 1.0,
            **{f"location:under={kind}": 1.0 for kind in above[leaf]},
        }


def _kind(relation: str) -> str:
    """The treebank's relations and GUM's start with their kind: `elaboration-additional`."""
    return relation.lower().partition("-")[0]


def _satellites_above(tree: Tree) -> list[tuple[str, ...]]:
    """For each node, the kinds of satellite that it lies in, nearest first."""
    above: list[tuple[str, ...]] = [()]
    for node in tree.nodes[1:]:
        kinds = above[node.parent]
        if not node.nucleus:
            kinds = tuple(dict.fromkeys((_kind(node.relation), *kinds)))[:_NEAREST_KINDS]
        above.append(kinds)
    return above
