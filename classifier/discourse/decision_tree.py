"""The dynamic, decision-based method of Carlson et al. (2001, section 4.2).

A walk from the root chooses Select, GoIn or GiveUp at each node. The paper learns those choices
with C4.5. Here a binary entropy tree stands in for it, pruned by C4.5's rule (Quinlan 1993).
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import betaincinv

from cuebook.corpus.arrays import Floats
from cuebook.corpus.discourse.gold import tree_of
from cuebook.corpus.discourse.trees import Tree
from cuebook.corpus.documents import Document

Action = Literal["Select", "GoIn", "GiveUp"]

# C4.5's defaults.
_CONFIDENCE = 0.25
_MIN_CASES = 2


class Features(NamedTuple):
    """The paper's twelve. A missing sibling has no EDUs, and the status and relation `none`."""

    depth: int
    height: int
    leaf: bool
    edus: int
    left_edus: int
    right_edus: int
    status: str
    left_status: str
    right_status: str
    relation: str
    left_relation: str
    right_relation: str


class Rule(NamedTuple):
    """A node of the learned tree. A feature such as `status=satellite` is 1 where that holds.

    Cases up to `threshold` go on to the rule `low`, and others to `high`. A rule without a feature
    is final.
    """

    give_up: float
    feature: str = ""
    threshold: float = 0.0
    low: int = 0
    high: int = 0


def node_features(tree: Tree) -> list[Features]:
    def described(node: int | None) -> tuple[int, str, str]:
        if node is None:
            return 0, "none", "none"
        status = "nucleus" if tree.nodes[node].nucleus else "satellite"
        return tree.spans[node].size, status if node else "root", tree.nodes[node].relation.lower()

    lefts: dict[int, int] = {}
    for children in tree.children:
        lefts.update(zip(children[1:], children, strict=False))
    rights = {left: node for node, left in lefts.items()}
    rows = []
    for i, node in enumerate(tree.nodes):
        sizes, statuses, relations = zip(
            *map(described, (i, lefts.get(i), rights.get(i))), strict=True
        )
        own = (tree.depths[i], tree.heights[i], node.edu is not None)
        rows.append(Features._make((*own, *sizes, *statuses, *relations)))
    return rows


def gold_actions(document: Document) -> dict[int, Action]:
    """The action at each node that a walk to the gold EDUs visits."""
    tree = tree_of(document)
    wanted = [n.edu is not None and document.sentences[n.edu].gold for n in tree.nodes]
    for i in range(len(wanted) - 1, 0, -1):
        wanted[tree.nodes[i].parent] |= wanted[i]
    return _walk(tree, wanted)


def _walk(tree: Tree, wanted: Sequence[bool]) -> dict[int, Action]:
    actions: dict[int, Action] = {}
    for i, node in enumerate(tree.nodes):
        if not i or actions.get(node.parent) == "GoIn":
            actions[i] = "GiveUp" if not wanted[i] else "GoIn" if node.edu is None else "Select"
    return actions


def _named(features: Features) -> dict[str, float]:
    pairs = features._asdict().items()
    return dict((f"{k}={v}", 1.0) if isinstance(v, str) else (k, float(v)) for k, v in pairs)


@dataclass(frozen=True)
class DecisionTree:
    """`rules[0]` is the root, and a rule only leads to later ones."""

    rules: tuple[Rule, ...]

    @classmethod
    def fit(cls, documents: Sequence[Document]) -> "DecisionTree":
        from sklearn.feature_extraction import DictVectorizer
        from sklearn.tree import DecisionTreeClassifier

        cases, actions = zip(*_cases(documents), strict=True)
        columns = DictVectorizer(dtype=np.float32, sparse=False)
        matrix = columns.fit_transform(cases)
        learner = DecisionTreeClassifier(
            criterion="entropy", min_samples_leaf=_MIN_CASES, random_state=0
        ).fit(matrix, actions)
        paths = learner.decision_path(matrix).T
        sizes = paths @ np.ones(len(actions))
        given_up = paths @ (np.array(actions) == "GiveUp").astype(float)
        grown = learner.tree_
        low, high = grown.children_left, grown.children_right
        split = _worth_splitting(low, high, sizes, np.minimum(given_up, sizes - given_up))
        kept, rules = [0], []
        for node in kept:
            rule = Rule(float((given_up[node] + 1) / (sizes[node] + 2)))
            if split[node]:
                feature = str(columns.feature_names_[grown.feature[node]])
                threshold = float(grown.threshold[node])
                rule = Rule(rule.give_up, feature, threshold, len(kept), len(kept) + 1)
                kept += [low[node], high[node]]
            rules.append(rule)
        return cls(tuple(rules))

    def give_up(self, tree: Tree) -> list[float]:
        """For each node, the probability of GiveUp."""
        found = []
        for case in map(_named, node_features(tree)):
            rule = self.rules[0]
            while rule.feature:
                value = case.get(rule.feature, 0.0)
                rule = self.rules[rule.low if value <= rule.threshold else rule.high]
            found.append(rule.give_up)
        return found

    def actions(self, tree: Tree) -> dict[int, Action]:
        """The walk from the root. It sets its own length, and may select nothing."""
        return _walk(tree, [chance <= 0.5 for chance in self.give_up(tree)])

    def probabilities(self, document: Document) -> Floats:
        """For each EDU, the product of 1 - P(GiveUp) down its path."""
        tree = tree_of(document)
        reached: list[float] = []
        for node, chance in zip(tree.nodes, self.give_up(tree), strict=True):
            reached.append((reached[node.parent] if reached else 1.0) * (1 - chance))
        return np.array(reached)[list(tree.leaves)]


def _cases(documents: Sequence[Document]) -> Iterator[tuple[dict[str, float], Action]]:
    for document in documents:
        features = node_features(tree_of(document))
        for node, action in gold_actions(document).items():
            yield _named(features[node]), action


def _worth_splitting(
    low: Sequence[int], high: Sequence[int], sizes: Floats, errors: Floats
) -> list[bool]:
    """A split stays if it lowers the upper confidence limit of the number of errors."""
    expected = sizes * betaincinv(errors + 1, sizes - errors, 1 - _CONFIDENCE)
    split = [False] * len(sizes)
    for node in reversed(range(len(sizes))):
        if (
            low[node] >= 0
            and (below := expected[low[node]] + expected[high[node]]) < expected[node]
        ):
            split[node], expected[node] = True, below
    return split
