"""What a step learns of its documents' structure, and its weights for documents with less.

Naive Bayes is simply trained again on documents that were stripped of some divisions. The linear
model's fallback is fitted by distillation (Hinton et al. 2015): from the stripped documents, it
predicts the scores that the step gave them whole. Scores say far more than labels, so a sample and
a few linear solves do, where training again would take long.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from cuebook.classifier.features.matrix import Features
from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.classifier.features.structure import (
    DIVISIONS,
    FEATURES_OF,
    KINDS,
    LONG_DOCUMENT,
    Shape,
    Structure,
    divides_sections,
    poorer_divisions,
)
from cuebook.classifier.fitting.optimiser import sigmoid
from cuebook.classifier.steps import Fallback, Step
from cuebook.corpus.arrays import Bools, Floats, Ints
from cuebook.corpus.cores import one_blas_thread

# Documents are enough to learn from if they hold this share of the sentences, or are this many.
_ENOUGH_SHARE, _ENOUGH_DOCUMENTS, _ENOUGH_SENTENCES = 0.25, 20, 1000
_SAMPLE_SENTENCES = 3000
_PENALTY, _BIAS_PENALTY = 2.0, 1e-3
_NEWTON_STEPS = 4


def learnable(prepared: PreparedCorpus, rows: Bools) -> tuple[Structure, Structure]:
    """The kinds that enough documents have, and those of them that too few documents lack.

    `rows` says which sentences the step is trained on.
    """
    sizes = prepared.labels.by_document(rows)
    if prepared.membership:
        return _learnable_in_pool(prepared, sizes > 0)

    def enough(documents: Sequence[bool]) -> bool:
        chosen = sizes[np.array(documents, bool) & (sizes > 0)]
        many = len(chosen) >= _ENOUGH_DOCUMENTS and chosen.sum() >= _ENOUGH_SENTENCES
        return bool(many or chosen.sum() >= _ENOUGH_SHARE * sizes.sum())

    known = frozenset(k for k in KINDS if enough([k in each for each in prepared.structures]))
    if "paragraphs" in known and not enough([*map(divides_sections, prepared.corpus.documents)]):
        known -= {"paragraphs"}
    return known, frozenset(
        k for k in known if not enough([k not in s for s in prepared.structures])
    )


def _learnable_in_pool(prepared: PreparedCorpus, used: Bools) -> tuple[Structure, Structure]:
    """The kinds that most corpora have, since any other would only tell the corpora apart.

    A corpus has what most of its documents have. Short texts count only if there are no others.
    """
    long = used & ~prepared.short_texts(frozenset(KINDS))
    by_corpus: defaultdict[str, list[Structure]] = defaultdict(list)
    for at in np.flatnonzero(long if long.any() else used):
        by_corpus[prepared.corpus.documents[at].corpus].append(prepared.structures[at])
    having = Counter(
        kind
        for structures in by_corpus.values()
        for kind in KINDS
        if 2 * sum(kind in each for each in structures) > len(structures)
    )
    known = frozenset(kind for kind in KINDS if 2 * having[kind] > len(by_corpus))
    return known, frozenset(kind for kind in known if having[kind] == len(by_corpus))


def with_fallbacks(
    step: Step,
    prepared: PreparedCorpus,
    *,
    rows: Bools,
    features: Features,
    matches: sparse.csr_array,
    features_of: Callable[[PreparedCorpus, Ints, Structure], Features],
    refit: Callable[[Features], Step] | None = None,
    shapes: Collection[Shape] | None = None,
) -> Step:
    """The step, with what it needs for documents that lack some of `step.structure`.

    `features` and `matches` are those of `prepared`, and the step was trained on `rows` of them.
    `features_of` computes the features of a part of `prepared`, given the part's rows and the
    kinds of structure to keep. `refit` trains the step on other features, in place of distillation.
    With `shapes`, only the fallbacks that documents of those shapes need are fitted.
    """
    labels = prepared.labels
    if step.short:
        rows = rows & ~prepared.short_texts(step.structure)[labels.document]
    documents = np.flatnonzero(labels.by_document(rows))
    sizes = np.diff(labels.bounds)[documents]
    if not step.expected & DIVISIONS and sizes[sizes >= LONG_DOCUMENT].sum() >= _ENOUGH_SENTENCES:
        # Only long documents will need the fallbacks: see `Step.missed`.
        documents, sizes = documents[sizes >= LONG_DOCUMENT], sizes[sizes >= LONG_DOCUMENT]
    documents = documents[np.cumsum(sizes) - sizes < _SAMPLE_SENTENCES]
    if refit:
        documents = np.arange(labels.documents)
    within = labels.rows(documents)
    kept = np.flatnonzero(rows[within])
    whole = features.rows(within[kept])
    step = replace(step, expected=step.expected & step.weighed)
    step = replace(step, means=_means(step, whole))
    ways = poorer_divisions(step.structure & step.weighed)
    if shapes is not None:
        lacking = (shape for shape in shapes if step.missed(shape) & DIVISIONS)
        needed = {shape.kinds & step.structure & DIVISIONS for shape in lacking}
        ways = [way for way in ways if way in needed]
    if not ways:
        return step

    sample, fallbacks = prepared.select(documents), {}
    by_features = np.asarray(whole.matrix @ step.weights_for(whole))
    rest = np.asarray(matches[within[kept]] @ step.phrase_weights + step.bias)
    with one_blas_thread():
        for way in ways:
            poorer = features_of(sample, within, step.structure - DIVISIONS | way)
            sampled = poorer.rows(kept)
            if refit:
                again = refit(poorer)
                rows_of = [again.features.index(name) for name in step.features]
                fitted = np.vstack([again.bias - step.bias, again.weights[rows_of]])
            else:
                design = np.column_stack([np.ones(len(kept)), sampled.dense(step.features)])
                fitted = _distilled(design, by_features, rest)
            fallbacks[way] = Fallback(fitted[1:], fitted[0], _means(step, sampled))
    return replace(step, fallbacks=fallbacks)


def _means(step: Step, features: Features) -> dict[str, float]:
    """The mean of each feature that needs an expected title, abstract or citations."""
    starts = tuple(start for kind in step.expected - DIVISIONS for start in FEATURES_OF[kind])
    names = [name for name in step.features if name.startswith(starts)]
    means = (round(float(column.mean()), 4) for column in features.dense(names).T)
    return dict(zip(names, means, strict=True))


def _distilled(design: Floats, scores: Floats, rest: Floats) -> Floats:
    """Weights by which `design` gives `scores`. `rest` is what phrases and the bias add to both.

    The roles' scores are fitted by ridge regression. The log-odds of gold are fitted by logistic
    regression, since errors among the many unlikely sentences do not matter.
    """
    fitted, used = np.zeros((design.shape[1], scores.shape[1])), design.any(axis=0)
    design = design[:, used]
    ridge = np.diag([_BIAS_PENALTY, *[_PENALTY] * (design.shape[1] - 1)])
    weights = np.linalg.solve(design.T @ design + ridge, design.T @ scores)
    if scores.shape[1] == 1:
        targets = sigmoid(scores + rest)
        for _ in range(_NEWTON_STEPS):
            found = sigmoid(design @ weights + rest)
            # The floor on the curvature keeps a step from overshooting.
            scaled = design * np.sqrt(np.maximum(found * (1 - found), np.abs(found - targets) / 2))
            gradient = design.T @ (found - targets) + ridge @ weights
            weights -= np.linalg.solve(scaled.T @ scaled + ridge, gradient)
    fitted[used] = weights
    return fitted
