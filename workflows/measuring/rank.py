"""Ranking any number of snapshots on the same documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cuebook.classifier.comparing.paired import FEW_DOCUMENTS, shared_tasks
from cuebook.classifier.comparing.ranking import Standing, rank, recommended
from cuebook.classifier.comparing.replay import replayed_outcomes
from cuebook.classifier.comparing.sign_flips import FEWEST_DOCUMENTS
from cuebook.classifier.comparing.trial import Trial, no_labels, with_provenance
from cuebook.classifier.options import Options
from cuebook.corpus.alignment import automatic_gold
from cuebook.corpus.errors import InputError
from cuebook.corpus.progress import Progress, silent
from cuebook.lexicon.store.db.database import Store
from cuebook.lexicon.store.documents.disclosures import Disclosure, find_disclosures
from cuebook.workflows.measuring.caveats import Caveats
from cuebook.workflows.measuring.history import default_corpus
from cuebook.workflows.measuring.reviews import review_of
from cuebook.workflows.measuring.stored_models import StoredModels
from cuebook.workflows.models import DEFAULT_OPTIONS, load_prepared
from cuebook.workflows.results import Result, counted
from cuebook.workflows.snapshots import rules_caveats, snapshot_in


@dataclass(frozen=True, kw_only=True)
class RankResult(Result):
    """Snapshots in order of merit, best first, on so many `documents` of `corpus`.

    Each of the `ranking` has a `ref`, its number of `phrases`, its `scores` against the best, and
    the steps on which it is `worse` than the best. `recommended` is the smallest that is worse on
    none. With `folds`, the figures are from cross-validation, and count as development figures.
    """

    ranking: tuple[Standing, ...]
    recommended: str
    corpus: str
    documents: int
    folds: int | None
    seen: bool
    shown: tuple[Disclosure, ...]

    def to_json(self) -> dict[str, Any]:
        """The ranking as plain JSON values."""
        return {
            "ranking": [each.to_json() for each in self.ranking],
            "best": self.ranking[0].ref,
            "recommended": self.recommended,
            "corpus": self.corpus,
            "documents": self.documents,
            "folds": self.folds,
            "development": self.folds is not None,
            "seen": self.seen,
        }


def rank_snapshots(
    store: Store,
    refs: Sequence[str],
    *,
    corpus: str | None = None,
    options: Options = DEFAULT_OPTIONS,
    folds: int | None = None,
    seed: int = 0,
    allow_seen: bool = False,
    progress: Progress = silent,
) -> RankResult:
    """Rank snapshots of any lexicons, and recommend the smallest that is as good as the best.

    "As good" means that the documents cannot tell it from the best, allowing for the number of
    comparisons. The other arguments are those of `compare_snapshots`.
    """
    if isinstance(refs, str) or len(refs) < 2:
        raise InputError("a ranking needs a list of at least two snapshots")
    with store.reading() as db:
        snapshots = list({each.ref: each for each in (snapshot_in(db, r) for r in refs)}.values())
        corpus = corpus or default_corpus(db, snapshots[-1].lexicon)
        reviews = [review_of(db, each) for each in snapshots]
        scored = load_prepared(db, corpus, "test" if folds is None else None)
        training = load_prepared(db, corpus, "train") if folds is None else scored
        shown = tuple(find_disclosures(db, scored.fingerprints))
    notes = [
        f"the review of {review.snapshot.ref} is unfinished: it lacks "
        f"{counted(len(review.unreviewed), 'candidate')} that nobody had decided on"
        for review in reviews
        if review.unreviewed
    ]
    if folds is None:
        models = StoredModels(store, snapshots, training=training, options=options)
        trial = Trial(training, scored, options, models)
        seen = trial.check(snapshots, allow_seen=allow_seen)
        trained, lent = with_provenance(snapshots)
        outcomes = [side.outcomes for side in trial.sides(trained, progress)]
        notes += [*lent, *models.save("compare")]
    else:
        seen = False
        outcomes = replayed_outcomes(
            reviews, scored, options=options, folds=folds, seed=seed, progress=progress
        )
    if not shared_tasks(outcomes):
        raise no_labels(corpus)
    ranking = rank(snapshots, outcomes)
    caveats = Caveats(
        shown=shown,
        seen=seen,
        development=folds is not None,
        unknown_origin=max(each.unknown_origin for each in snapshots),
        automatic_gold=automatic_gold(scored.corpus.documents),
        compared=scored.labels.documents,
    ).lines()
    if FEWEST_DOCUMENTS <= scored.labels.documents < FEW_DOCUMENTS:
        caveats += ("with so few documents, a ranking may call a tie worse one time in ten",)
    return RankResult(
        ranking=ranking,
        recommended=recommended(ranking).ref,
        corpus=corpus,
        documents=scored.labels.documents,
        folds=folds,
        seen=seen,
        shown=shown,
        notes=tuple(notes),
        caveats=rules_caveats(*snapshots) + caveats,
    )
