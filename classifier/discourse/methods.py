"""The seven ways to rank the EDUs of a tree, and the training of those that learn."""

from dataclasses import dataclass
from math import sqrt
from typing import Literal, get_args

import numpy as np

from cuebook.classifier import training
from cuebook.classifier.discourse.bayes import PositionBayes
from cuebook.classifier.discourse.decision_tree import DecisionTree
from cuebook.classifier.discourse.features import TreeSample
from cuebook.classifier.discourse.hmm import MarkovChain
from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.classifier.model import Model
from cuebook.classifier.options import Options
from cuebook.corpus.arrays import Floats, Ints
from cuebook.corpus.discourse.gold import gold_trees, tree_of
from cuebook.corpus.documents import Corpus, Document
from cuebook.corpus.errors import InputError
from cuebook.corpus.fingerprints import Fingerprint
from cuebook.lexicon.snapshots import Snapshot

Method = Literal["position", "ono", "marcu", "bayes", "hmm", "tree", "combined"]
METHODS: tuple[Method, ...] = get_args(Method)
UNTRAINED: tuple[Method, ...] = ("position", "ono", "marcu")

Learned = PositionBayes | MarkovChain | DecisionTree | Model

# Probabilities that differ only by the order of their sums are ties.
_DIGITS = 10


@dataclass(frozen=True, eq=False)
class Ranking:
    """Each EDU's score, in its method's own terms, and its rank from 1. Ties share a rank.

    `selected` is the extract that the method makes when it sets the length itself.
    """

    scores: Floats
    ranks: Ints
    selected: list[int]

    @property
    def order(self) -> list[int]:
        """The EDUs by index, best first. The earlier wins a tie."""
        return [int(edu) for edu in np.argsort(self.ranks, kind="stable")]

    def best(self, length: int) -> list[int]:
        """That many EDUs, in text order."""
        return sorted(self.order[:length])


@dataclass(frozen=True)
class Summarizer:
    """A method and what it has learned. `Summarizer("marcu")` is ready as it is.

    An extract has `length_factor` times the square root of the number of EDUs, but for that of
    `tree`. `seen` holds the training documents, and those that fed the snapshot.
    """

    method: Method
    learned: Learned | None = None
    length_factor: float = 1.0
    seen: tuple[Fingerprint, ...] = ()

    def __post_init__(self) -> None:
        check_method(self.method)
        if self.learned is None and self.method not in UNTRAINED:
            raise InputError(
                f"{self.method} needs a model; make one with "
                f"`cuebook discourse train CORPUS --method {self.method}`"
            )

    @property
    def snapshot(self) -> Snapshot | None:
        return self.learned.snapshot if isinstance(self.learned, Model) else None

    def rank(self, document: Document) -> Ranking:
        scores = self._scores(document)
        mantissas, exponents = np.frexp(scores if self.method in ("position", "ono") else -scores)
        keys = np.ldexp(mantissas.round(_DIGITS), exponents)
        ranks = np.unique(keys, return_inverse=True)[1] + 1
        if isinstance(self.learned, DecisionTree):
            tree = tree_of(document)
            actions = self.learned.actions(tree)
            selected = [e for e, leaf in enumerate(tree.leaves) if actions.get(leaf) == "Select"]
        else:
            length = max(1, round(self.length_factor * sqrt(len(scores))))
            selected = Ranking(scores, ranks, []).best(length)
        return Ranking(scores, ranks, selected)

    def caveats(self, document: Document) -> tuple[str, ...]:
        """Reasons to doubt the ranking. Only `combined` reads any structure besides the tree."""
        if not isinstance(self.learned, Model):
            return ()
        return self.learned.caveats(_alone(document, self.learned.snapshot))

    def _scores(self, document: Document) -> Floats:
        tree, learned = tree_of(document), self.learned
        if isinstance(learned, Model):
            return np.asarray(learned.predict(_alone(document, learned.snapshot)).gold)
        if learned is not None:
            return learned.probabilities(document)
        if self.method == "position":
            return np.arange(1.0, len(tree.leaves) + 1)
        if self.method == "ono":
            return np.array([tree.penalties[leaf] for leaf in tree.leaves], float)
        depths = np.array([tree.depths[tree.promoted[leaf]] for leaf in tree.leaves], float)
        return np.asarray(tree.heights[0] + 1 - depths)


def _alone(document: Document, snapshot: Snapshot) -> PreparedCorpus:
    return TreeSample.of(Corpus(document.name, (document,), snapshot.scheme, snapshot.language))


def check_method(name: str) -> None:
    if name not in METHODS:
        raise InputError(f"{name!r} is no method; use one of {', '.join(METHODS)}")


def gold_sample(corpus: Corpus, annotator: str | None = None, purpose: str = "") -> PreparedCorpus:
    """The trees that have gold by the annotator, or else by anyone. There must be some."""
    trees = gold_trees(corpus, annotator)
    if trees.documents:
        return TreeSample.of(trees)
    where = f"{corpus.name!r} has no {purpose}{purpose and ' '}documents with"
    if not any(document.discourse for document in corpus.documents):
        raise InputError(f"{where} a discourse tree; give .rs3, .rs4, .dis or .rsd files")
    raise InputError(
        f"{where} gold; give the trees together with a table that has the columns document and "
        "edu, or document and abstract"
    )


def train_summarizer(
    trees: Corpus | PreparedCorpus,
    method: Method,
    snapshot: Snapshot | None = None,
    options: Options | None = None,
) -> Summarizer:
    """Train on every tree given that has gold: pass the training split.

    `combined` needs a snapshot and heeds the linear model's options. The others pass over both.
    """
    check_method(method)
    prepared = gold_sample(trees, purpose="training") if isinstance(trees, Corpus) else trees
    # The order of documents decides the order of sums, and so the last digits of the model.
    prints = prepared.fingerprints
    order = sorted(range(len(prints)), key=lambda i: prints[i].digest)
    documents, seen = [prepared.corpus.documents[i] for i in order], tuple(prints[i] for i in order)
    learned: Learned | None = None
    if method == "combined":
        if snapshot is None:
            raise InputError(
                "combined needs --snapshot; make one with `cuebook acquire CORPUS --into LEXICON "
                "--accept` and `cuebook snapshot create LEXICON`"
            )
        if prepared.labels.gold.all():
            raise InputError("every training EDU is gold, so there is nothing to tell apart")
        learned = training.train(snapshot, prepared, options or Options())
        seen = learned.seen
    elif method == "bayes":
        learned = PositionBayes.fit(documents)
    elif method == "hmm":
        learned = MarkovChain.fit(documents)
    elif method == "tree":
        learned = DecisionTree.fit(documents)
    factor = prepared.labels.gold.sum() / sum(sqrt(len(d.sentences)) for d in documents)
    return Summarizer(method, learned, round(float(factor), 6), seen)
