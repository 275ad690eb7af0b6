"""Comparing snapshots by cross-validation: acquiring in each fold, and replaying people's edits.

A snapshot cannot itself be scored on the documents that it was mined from. What can be scored is
the way it was made: the same acquisition on the other folds, with the same decisions on top.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import cast

from cuebook.acquisition.pipeline import acquire
from cuebook.acquisition.released.pipeline import acquire_as_released
from cuebook.acquisition.settings import Method, Settings
from cuebook.classifier.comparing.curation import Review, machines_choice, proposals, with_phrases
from cuebook.classifier.comparing.pruning import counterparts
from cuebook.classifier.comparing.trial import Trial
from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.classifier.folds import document_folds, map_folds
from cuebook.classifier.options import Options
from cuebook.classifier.scoring.outcomes import Outcomes
from cuebook.corpus.errors import RefusedError
from cuebook.corpus.fingerprints import find_copies
from cuebook.corpus.progress import Progress, silent
from cuebook.lexicon.phrases import Phrase
from cuebook.lexicon.runs import Run
from cuebook.lexicon.snapshots import Snapshot
from cuebook.lexicon.store.lexicons import with_pairs


def replayed_outcomes(
    reviews: Sequence[Review],
    documents: PreparedCorpus,
    *,
    same_size_as: int | None = None,
    options: Options,
    folds: int,
    seed: int,
    progress: Progress = silent,
) -> list[Outcomes]:
    """The held-out outcomes, over all folds, of each review's lexicon.

    With `same_size_as`, the index of a review, those of the machine's choice of its size follow.
    """
    results = map_folds(
        partial(
            _score_fold,
            reviews=[_on_these_documents(review, documents) for review in reviews],
            same_size_as=same_size_as,
            options=options,
        ),
        documents,
        document_folds(documents.fingerprints, folds=folds, seed=seed),
        progress=progress,
        acquires_from=len(documents.shard.tokens),
    )
    return [Outcomes.joined(each) for each in zip(*results, strict=True)]


def replay(review: Review, runs: Sequence[Run], training: PreparedCorpus) -> Snapshot:
    """The lexicon that the review's decisions make of `runs`, which are fresh from `training`.

    A fresh phrase shares the fate of the reviewed one with its pattern, or else of one that matches
    mostly the same sentences. One that is like none is kept, unless the review was unfinished.
    Phrases that no run proposed stay as they are.
    """
    snapshot, fresh, known = review.snapshot, proposals(runs), review.proposed
    if not runs:
        return snapshot
    classes = {name: words for run in review.runs for name, words in run.word_classes.items()}
    scheme = with_pairs(snapshot.scheme, (pair for run in runs for pair in run.scheme.pairs))
    base = replace(
        snapshot,
        scheme=scheme,
        word_classes={**classes, **snapshot.word_classes},
        seen=runs[-1].seen,
    )
    new, keys = [key for key in fresh if key not in known], list(known)
    nearest = counterparts(
        replace(base, phrases=tuple(fresh[key] for key in new)),
        replace(base, phrases=tuple(known.values())),
        training,
    )
    reviewed_as = {key: keys[at] for key, at in zip(new, nearest.tolist(), strict=True) if at >= 0}
    # A confusion pair may be spelt in either order.
    spelt = {
        name: scheme.parse_class(name) for name in {phrase.class_ for phrase in fresh.values()}
    }
    kept = {key: phrase for key, phrase in review.accepted.items() if key not in known}
    for key, phrase in fresh.items():
        like = key if key in known else reviewed_as.get(key)
        if like in review.accepted if like else not review.unreviewed:
            proposed = replace(phrase, class_=spelt[phrase.class_])
            kept.setdefault(key, _with_peoples_values(proposed, review.accepted.get(key)))
    return with_phrases(base, list(kept.values()))


def _with_peoples_values(fresh: Phrase, edited: Phrase | None) -> Phrase:
    if edited and edited.quality_by == "person":
        fresh = replace(fresh, quality=edited.quality, quality_by="person")
    if edited and edited.class_by == "person":
        fresh = replace(fresh, class_=edited.class_, class_by="person")
    return fresh


def _on_these_documents(review: Review, documents: PreparedCorpus) -> Review:
    """The review with only the runs that read these documents. Other runs' phrases can stay."""
    snapshot = review.snapshot
    runs = [run for run in review.runs if find_copies(documents.fingerprints, run.seen)]
    if runs:
        repeatable = all(run.record.method != "bootstrap" and not run.record.from_ for run in runs)
    else:
        mined = any(phrase.origin in ("mined", "bootstrapped") for phrase in snapshot.phrases)
        repeatable = not (mined and find_copies(documents.fingerprints, snapshot.seen))
    if not repeatable:
        raise RefusedError(
            f"documents of {documents.corpus.name!r} fed {snapshot.ref} by other means than a "
            "plain acquisition in this store (a bundle, a merge, `bootstrap` or --from), which "
            "cannot be repeated in each fold; compare on held-out documents, without --folds"
        )
    return replace(review, runs=runs)


def _score_fold(
    training: PreparedCorpus,
    held_out: PreparedCorpus,
    *,
    reviews: Sequence[Review],
    same_size_as: int | None,
    options: Options,
) -> list[Outcomes]:
    acquired: dict[tuple[object, ...], Run] = {}

    def again(run: Run) -> Run:
        method = cast(Method, run.record.method or "contrast")
        settings = Settings(method=method, max_phrases=run.record.max_phrases)
        algorithm = acquire if run.record.algorithm else acquire_as_released
        key = algorithm, settings, *sorted(run.word_classes.items())
        if key not in acquired:
            acquired[key] = algorithm(training.source, settings, word_classes=run.word_classes)
        return acquired[key]

    fresh = [[again(run) for run in review.runs] for review in reviews]
    snapshots = [replay(*each, training) for each in zip(reviews, fresh, strict=True)]
    if same_size_as is not None:
        runs = fresh[same_size_as]
        snapshot = snapshots[same_size_as]
        snapshots.append(machines_choice(snapshot, runs) if runs else snapshot)
    trial = Trial(training, held_out, options)
    return [trial.side(snapshot).outcomes for snapshot in snapshots]
