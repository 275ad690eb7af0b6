"""The linear classifier for a pool of corpora, fitted so that it holds in other fields too.

- Sentences are weighted, so that every corpus counts alike.
- Each corpus gets a bias and phrase weights of its own beside the shared ones (Daumé 2007). They
  take up what is peculiar to its field and its annotators, and are then dropped.
- A sentence with several roles is taken to have one of them (marginal likelihood).
- Short texts, such as abstracts, get their own weights of place and their own transitions.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy import sparse

from cuebook.classifier.features.matrix import Features, group_of
from cuebook.classifier.fitting.crf import Chains
from cuebook.classifier.fitting.optimiser import Free, minimise, sigmoid
from cuebook.classifier.steps import ShortText, Step
from cuebook.corpus.arrays import Bools, Floats, Ints, offsets
from cuebook.corpus.labels.arrays import Labels
from cuebook.lexicon.matching.balance import Membership


@dataclass(frozen=True)
class _Penalties:
    """L2 penalties. `own_phrase` is that on a single corpus's weight for a phrase."""

    phrase: float
    own_phrase: float
    wording: float
    grade: float
    place: float

    def on_feature(self, name: str) -> float:
        if name.startswith(_OF_GRADES):
            return self.grade
        return self.wording if group_of(name) in _OF_WORDING else self.place


# Chosen by leaving each of the starter's training corpora out in turn.
_EXTRACTION = _Penalties(phrase=20, own_phrase=80, wording=15, grade=50, place=15)
_ROLES = _Penalties(phrase=8, own_phrase=20, wording=30, grade=30, place=40)
_BIAS_PENALTY, _OWN_BIAS_PENALTY = 0.01, 1.0
# Abstracts keep to one order in all fields, but the runs of a role in papers differ between them.
_SHORT_TRANSITION_PENALTY, _LONG_TRANSITION_PENALTY = 5.0, 300.0
# The groups of features that mean the same in a short text and in a long one.
_OF_WORDING = ("length", "form", "grammar")
_OF_GRADES = ("quality:sentence", "rhetorics")
# Roles are read as a sequence in the documents where at least this share of sentences has one.
_SEQUENCE = 0.8
# Longer sequences are cut for training, where the time grows with the longest.
_LONGEST_CHAIN = 50
# A corpus whose gold people chose counts this much more than one whose gold is from alignment.
_CHOSEN_WEIGHT = 3.0
# A corpus is vague if most of its labelled sentences have several roles. It says little of how
# common each role is, so it has this weight, and no say in the shared bias.
_VAGUE_WEIGHT = 0.5

# A pool has many columns and dear steps, so more are whitened and the last steps are left out.
_minimise_pool = partial(minimise, whitened=800, max_steps=60)


def pooled_extraction(
    features: Features,
    matches: sparse.csr_array,
    labels: Labels,
    membership: Membership,
    *,
    chosen: Bools,
) -> Step:
    """Fit the extraction step on the sentences of which it is known whether they are gold.

    `chosen` marks the gold that a person chose.
    """
    rows = np.flatnonzero(labels.gold_known)
    weights, gold = membership.weights(labels.gold)[rows], 1.0 * labels.gold[rows]
    by_people = np.isin(membership.corpus[rows], membership.corpus[chosen])
    if not by_people.all():
        weights *= np.where(by_people, _CHOSEN_WEIGHT, 1)
    design = _Design(features.rows(rows), matches[rows], membership.corpus[rows], _EXTRACTION)

    def loss(scores: Floats, free: Floats) -> tuple[float, Floats, Floats]:
        value = weights @ (np.logaddexp(0, scores[:, 0]) - gold * scores[:, 0])
        return float(value), weights[:, None] * (sigmoid(scores) - gold[:, None]), free

    found = _minimise_pool(*design.matrix(), np.array([gold.mean()]), loss)[0]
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
    corpus, allowed = membership.corpus[rows], labels.has_role[rows]
    short = short[rows]
    vague = (2 * np.bincount(corpus, allowed.sum(axis=1) > 1) > np.bincount(corpus))[corpus]
    vague &= ~vague.all()
    weights = membership.weights(labels.labelled)[rows] * np.where(vague, _VAGUE_WEIGHT, 1)
    sequences = _Sequences(allowed, starts=_chain_starts(labels)[rows], short=short)
    short = short & ~short.all()
    design = _Design(features.rows(rows), matches[rows], corpus, _ROLES, short=short, vague=vague)
    rates = labels.shares[rows].mean(axis=0)
    loss = partial(sequences.loss, weights=weights)
    found, free = _minimise_pool(*design.matrix(), rates, loss, Free(sequences.scales()))
    transitions = free.reshape(-1, len(rates), len(rates))
    bias, by_feature, by_phrase, in_short = design.split(found)

    # With the corpora's own weights gone, the bias is fitted again, so that it suits them all.
    shared = design.features.matrix @ by_feature
    if in_short is not None:
        shared[short] = design.features.matrix[short] @ in_short
    shared += bias + design.matches @ by_phrase

    def loss_of_bias(scores: Floats, none: Floats) -> tuple[float, Floats, Floats]:
        return *sequences.loss(shared + scores, free, weights=weights * ~vague)[:2], none

    kinds = sparse.csr_array(1.0 * np.column_stack([~short, short]))
    for_long, for_short = minimise(kinds, np.full(2, _OWN_BIAS_PENALTY), rates, loss_of_bias)[0]
    step = Step(features.names, by_feature, bias + for_long, by_phrase, transitions[0])
    if in_short is None:
        return step
    return replace(step, short=ShortText(in_short, for_short - for_long, transitions[1]))


class _Sequences:
    """The likelihood of the labels, with one matrix of transitions for each kind of text."""

    def __init__(self, allowed: Bools, *, starts: Bools, short: Bools) -> None:
        self._allowed, self._starts = allowed, starts
        self._barred = np.where(allowed, 0, -np.inf)
        self._kinds = [np.flatnonzero(each) for each in (~short, short) if each.any()]
        on_kinds = [
            _SHORT_TRANSITION_PENALTY if short[at[0]] else _LONG_TRANSITION_PENALTY
            for at in self._kinds
        ]
        self._penalties = np.repeat(on_kinds, allowed.shape[1] ** 2)
        # One pass sums over all sequences, and over the allowed ones in a copy of each chain.
        lengths = (np.diff(np.flatnonzero(starts[at]), append=len(at)) for at in self._kinds)
        self._chains = [Chains(offsets(np.tile(each, 2))) for each in lengths]

    def scales(self) -> Floats:
        """The typical size of a step in each transition."""
        shares = self._allowed / self._allowed.sum(axis=1, keepdims=True)
        following = (at[~self._starts[at]] for at in self._kinds)
        pairs = np.array([shares[at - 1].T @ shares[at] for at in following])
        return np.asarray(1 / np.sqrt(self._penalties + pairs.ravel()))

    def loss(
        self, scores: Floats, free: Floats, *, weights: Floats
    ) -> tuple[float, Floats, Floats]:
        """The negative log marginal likelihood, and its gradients. `free` has the transitions."""
        transitions = free.reshape(-1, scores.shape[1], scores.shape[1])
        value, by_score = float(self._penalties @ free**2) / 2, np.empty(scores.shape)
        by_transition = (self._penalties * free).reshape(transitions.shape)
        for kind, (at, chains) in enumerate(zip(self._kinds, self._chains, strict=True)):
            both = np.vstack([scores[at], scores[at] + self._barred[at]])
            signs = np.concatenate([weights[at], -weights[at]])
            shares, expected, total = chains.marginals(both, transitions[kind], signs)
            by_score[at] = weights[at, None] * (shares[: len(at)] - shares[len(at) :])
            by_transition[kind] += expected
            value += total
        return value, by_score, by_transition.ravel()


@dataclass(frozen=True)
class _Design:
    """The columns that are fitted: shared ones, those of short texts, and each corpus's own."""

    features: Features
    matches: sparse.csr_array
    corpus: Ints
    penalties: _Penalties
    short: Bools | None = None
    vague: Bools | None = None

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
        on_features = list(map(on.on_feature, self.features.names))
        blocks = [(ones, [_BIAS_PENALTY]), (values, on_features), (self.matches, [on.phrase])]
        if self.short is not None and self._has_short:
            # A short text has the shared weights of wording, but none of a long text's for place.
            of_place = _within(self.short, values @ sparse.diags_array(1.0 * ~self._of_wording))
            blocks[1] = (values - of_place, on_features)
            blocks.append((of_place, on_features))
        corpora = np.unique(self.corpus)
        for inside in (self.corpus == each for each in corpora if len(corpora) > 1):
            is_vague = self.vague is not None and self.vague[inside][0]
            blocks += [
                (_within(inside, ones), [_BIAS_PENALTY if is_vague else _OWN_BIAS_PENALTY]),
                (_within(inside, self.matches), [on.own_phrase]),
            ]
        penalties = [np.broadcast_to(each, block.shape[1]) for block, each in blocks]
        return sparse.hstack([b for b, _ in blocks], format="csr"), np.concatenate(penalties)

    def split(self, found: Floats) -> tuple[Floats, Floats, Floats, Floats | None]:
        """The shared bias and weights of features and phrases, and those in short texts."""
        features, phrases = len(self.features.names), self.matches.shape[1]
        bias, by_feature, by_phrase, rest = np.split(found, np.cumsum([1, features, phrases]))
        if not self._has_short:
            return bias[0], by_feature, by_phrase, None
        in_short = np.where(self._of_wording[:, None], by_feature, rest[:features])
        return bias[0], by_feature, by_phrase, in_short


def _within(rows: Bools, matrix: sparse.csr_array) -> sparse.csr_array:
    """The matrix with zeros outside these rows."""
    return sparse.csr_array(sparse.diags_array(1.0 * rows) @ matrix)


def _chain_starts(labels: Labels) -> Bools:
    """Whether each labelled sentence starts a sequence. Scattered ones each make their own."""
    dense = labels.by_document(labels.labelled) >= _SEQUENCE * np.diff(labels.bounds)
    after_gap = ~np.append(False, labels.labelled[:-1])
    return np.asarray(~dense[labels.document] | after_gap | (labels.position % _LONGEST_CHAIN == 0))
