"""The linear classifier for a pool of corpora, fitted so that it holds in other fields too.

- Sentences are weighted, so that every corpus counts alike.
- Each corpus gets a bias and phrase weights of its own beside the shared ones (Daumé 2007). They
  take up what is peculiar to its field and its annotators, and are then dropped.
- A sentence with several roles is taken to have one of them (marginal likelihood).
- Short texts, such as abstracts, get their own weights of place and their own transitions.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from cuebook.classifier.features.matrix import Features, group_of
from cuebook.classifier.fitting.crf import Chains
from cuebook.classifier.fitting.optimiser import minimise_whitened, sigmoid
from cuebook.classifier.steps import ShortText, Step
from cuebook.corpus.arrays import Bools, Floats, Ints, offsets
from cuebook.corpus.labels.arrays import Labels
from cuebook.lexicon.matching.balance import Membership


@dataclass(frozen=True)
class _Penalties:
    """L2 penalties. `own_phrase` and `own_feature` are for the weights of a single corpus."""

    phrase: float
    feature: float
    grade: float
    own_phrase: float
    own_feature: float


# Chosen by leaving each of the starter's training corpora out in turn.
_EXTRACTION = _Penalties(phrase=20, feature=15, grade=50, own_phrase=40, own_feature=30)
_ROLES = _Penalties(phrase=5, feature=20, grade=30, own_phrase=10, own_feature=0)
_BIAS_PENALTY, _OWN_BIAS_PENALTY, _TRANSITION_PENALTY = 0.01, 1.0, 5.0
# The groups of features that mean the same in a short text and in a long one.
_OF_WORDING = ("length", "form", "grammar", "rhetorics")
_OF_GRADES = ("quality:sentence", "rhetorics")
# Roles are read as a sequence in the documents where at least this share of sentences has one.
_SEQUENCE = 0.8
# Longer sequences are cut for training, where the time grows with the longest.
_LONGEST_CHAIN = 50


def pooled_extraction(
    features: Features, matches: sparse.csr_array, labels: Labels, membership: Membership
) -> Step:
    """Fit the extraction step on the sentences of which it is known whether they are gold."""
    rows = np.flatnonzero(labels.gold_known)
    weights, gold = membership.weights(labels.gold)[rows], 1.0 * labels.gold[rows]
    design = _Design(features.rows(rows), matches[rows], membership.corpus[rows], _EXTRACTION)

    def loss(scores: Floats, free: Floats) -> tuple[float, Floats, Floats]:
        value = weights @ (np.logaddexp(0, scores[:, 0]) - gold * scores[:, 0])
        return float(value), weights[:, None] * (sigmoid(scores) - gold[:, None]), free

    found = minimise_whitened(*design.matrix(), np.array([gold.mean()]), loss)[0]
    bias, by_feature, by_phrase, _ = design.split(found)
    return Step(features.names, by_feature, bias, by_phrase)


def pooled_roles(
    features: Features,
    matches: sparse.csr_array,
    labels: Labels,
    membership: Membership,
    *,
    short: Bools,
) -> Step:
    """Fit the role step on the sentences that have a role. `short` marks those of short texts."""
    rows = np.flatnonzero(labels.labelled)
    short, allowed = short[rows], labels.has_role[rows]
    weights, roles = membership.weights(labels.labelled)[rows], allowed.shape[1]
    short = short & ~short.all()
    design = _Design(features.rows(rows), matches[rows], membership.corpus[rows], _ROLES, short)
    starts, barred = _chain_starts(labels)[rows], np.where(allowed, 0, -np.inf)
    kinds = [np.flatnonzero(each) for each in (~short, short) if each.any()]
    chains = [Chains(_twice(np.append(np.flatnonzero(starts[at]), len(at)))) for at in kinds]

    def loss(scores: Floats, free: Floats) -> tuple[float, Floats, Floats]:
        transitions = free.reshape(-1, roles, roles)
        value, by_score = _TRANSITION_PENALTY * float(free @ free) / 2, np.empty(scores.shape)
        by_transition = _TRANSITION_PENALTY * transitions
        for kind, (at, chain) in enumerate(zip(kinds, chains, strict=True)):
            # One pass sums over all sequences, and over the allowed ones in a copy of each chain.
            both = np.vstack([scores[at], scores[at] + barred[at]])
            signs = np.concatenate([weights[at], -weights[at]])
            shares, expected, total = chain.marginals(both, transitions[kind], signs)
            by_score[at] = weights[at, None] * (shares[: len(at)] - shares[len(at) :])
            by_transition[kind] += expected
            value += total
        return value, by_score, by_transition.ravel()

    shares = labels.shares[rows]
    following = [at[~starts[at]] for at in kinds]
    pairs = np.array([shares[at - 1].T @ shares[at] for at in following])
    scales = 1 / np.sqrt(_TRANSITION_PENALTY + pairs.ravel())
    found, free = minimise_whitened(*design.matrix(), shares.mean(axis=0), loss, scales)
    transitions = free.reshape(-1, roles, roles)
    bias, by_feature, by_phrase, in_short = design.split(found)
    for_short = None
    if in_short is not None:
        for_short = ShortText(weights=in_short[1:], shift=in_short[0], transitions=transitions[1])
    return Step(features.names, by_feature, bias, by_phrase, transitions[0], short=for_short)


@dataclass(frozen=True)
class _Design:
    """The columns that are fitted: shared ones, those of short texts, and each corpus's own."""

    features: Features
    matches: sparse.csr_array
    corpus: Ints
    penalties: _Penalties
    short: Bools | None = None

    @property
    def _has_short(self) -> bool:
        return self.short is not None and bool(self.short.any())

    @property
    def _of_wording(self) -> Bools:
        names = self.features.names
        return np.array([group_of(n) in _OF_WORDING or n.startswith(_OF_GRADES) for n in names])

    def matrix(self) -> tuple[sparse.csr_array, Floats]:
        """Sentences by columns, and the penalty on each column."""
        on, values = self.penalties, self.features.matrix
        ones = sparse.csr_array(np.ones((len(self.corpus), 1)))
        on_features = [
            on.grade if n.startswith(_OF_GRADES) else on.feature for n in self.features.names
        ]
        blocks = [(ones, [_BIAS_PENALTY]), (values, on_features), (self.matches, [on.phrase])]
        if self.short is not None and self._has_short:
            # A short text has the shared weights of wording, but none of a long text's for place.
            of_place = _within(self.short, values @ sparse.diags_array(1.0 * ~self._of_wording))
            blocks[1] = (values - of_place, on_features)
            blocks += [(_within(self.short, ones), [_OWN_BIAS_PENALTY]), (of_place, on_features)]
        corpora = np.unique(self.corpus)
        for inside in (self.corpus == each for each in corpora if len(corpora) > 1):
            blocks += [
                (_within(inside, ones), [_OWN_BIAS_PENALTY]),
                (_within(inside, self.matches), [on.own_phrase]),
            ]
            if on.own_feature:
                blocks.append((_within(inside, values), [on.own_feature]))
        penalties = [np.broadcast_to(each, block.shape[1]) for block, each in blocks]
        return sparse.hstack([b for b, _ in blocks], format="csr"), np.concatenate(penalties)

    def split(self, found: Floats) -> tuple[Floats, Floats, Floats, Floats | None]:
        """The shared bias and weights of features and phrases, and those of short texts.

        The last have what is added to the bias in their first row, and then the features' weights.
        """
        features, phrases = len(self.features.names), self.matches.shape[1]
        bias, by_feature, by_phrase, rest = np.split(found, np.cumsum([1, features, phrases]))
        if not self._has_short:
            return bias[0], by_feature, by_phrase, None
        in_short = rest[: 1 + features].copy()
        in_short[1:][self._of_wording] = by_feature[self._of_wording]
        return bias[0], by_feature, by_phrase, in_short


def _within(rows: Bools, matrix: sparse.csr_array) -> sparse.csr_array:
    """The matrix with zeros outside these rows."""
    return sparse.csr_array(sparse.diags_array(1.0 * rows) @ matrix)


def _chain_starts(labels: Labels) -> Bools:
    """Whether each labelled sentence starts a sequence. Scattered ones each make their own."""
    dense = labels.by_document(labels.labelled) >= _SEQUENCE * np.diff(labels.bounds)
    after_gap = ~np.append(False, labels.labelled[:-1])
    return np.asarray(~dense[labels.document] | after_gap | (labels.position % _LONGEST_CHAIN == 0))


def _twice(bounds: Ints) -> Ints:
    """The bounds of these chains followed by a copy of them."""
    return offsets(np.tile(np.diff(bounds), 2))
