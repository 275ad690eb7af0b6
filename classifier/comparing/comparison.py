"""Whether one snapshot is better than another, and which edits made it so."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from cuebook.classifier.comparing.attribution import Cause, Tracer
from cuebook.classifier.comparing.blame import Blame, ChangedSentence, changed_sentence, share_blame
from cuebook.classifier.comparing.curation import Curation, Review, machines_choice, review_to_judge
from cuebook.classifier.comparing.headwords import headwords_of
from cuebook.classifier.comparing.paired import (
    TASKS,
    Answer,
    PairedScore,
    Task,
    answer,
    paired_scores,
    scores_json,
)
from cuebook.classifier.comparing.replay import replayed_outcomes
from cuebook.classifier.comparing.trial import Trial, no_labels, with_provenance
from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.classifier.options import FEATURES, Options
from cuebook.corpus.alignment import automatic_gold
from cuebook.corpus.documents import Corpus
from cuebook.corpus.progress import Progress, silent
from cuebook.lexicon.diffs import diff_snapshots
from cuebook.lexicon.phrases import Phrase
from cuebook.lexicon.snapshots import Snapshot

_DEFAULTS = Options()
_LEXICON_FEATURES = ("phrases", "quality", "rhetorics")


@dataclass(frozen=True)
class Comparison:
    """How snapshot B differs from snapshot A on held-out documents, and which edits are why.

    `verdict` is the answer. `scores` has the paired scores and log losses of extraction and of
    roles. `causes` has the effect of every edit, largest first, and `headwords` names the entries
    of their patterns. `kinds` sums the effects by kind of edit, with `retraining` for the rest.

    `alone` are the scores of a classifier with the lexicon's features only, so that no other
    makes up for an edit.

    `seen` says that some of the `documents` fed either side. `notes` name other things than
    phrases and word classes in which the two differ. `sentences` are the held-out sentences that
    only one side gets right; edits made after reading them can no longer be tested on them.

    `curation` judges a person's review apart from its size, where the store has a record of one.
    With `folds`, the figures are from cross-validation: they count as development figures, and are
    not traced to edits.
    """

    a: str
    b: str
    scores: Mapping[Task, PairedScore]
    alone: Mapping[Task, PairedScore]
    causes: Mapping[Cause, Blame]
    kinds: Mapping[str, Blame]
    sentences: tuple[ChangedSentence, ...]
    documents: int
    seen: bool
    unknown_origin: int
    automatic_gold: int
    notes: tuple[str, ...]
    headwords: Mapping[str, str] = field(default_factory=dict)
    curation: Curation | None = None
    folds: int | None = None

    @property
    def verdict(self) -> Answer:
        """Whether B is `better`, `worse`, `mixed`, within `noise` or the `same`."""
        return answer(score.conclusion for score in self.scores.values())

    @property
    def worse(self) -> list[Task]:
        """The steps on which B is worse by more than noise."""
        return [task for task, score in self.scores.items() if score.conclusion == "worse"]

    def to_json(self) -> dict[str, Any]:
        """The comparison as plain JSON values, without the sentences."""
        phrases, word_classes = [], []
        for cause, blame in self.causes.items():
            if cause.kind == "word_class":
                word_classes.append({"name": cause.name[1:], **blame.to_json()})
            else:
                values = {"old": _values(cause.old), "new": _values(cause.new)}
                about = {"pattern": cause.name, "cause": cause.kind}
                about["headword"] = self.headwords.get(cause.name, cause.name)
                phrases.append({**about, **values, **blame.to_json()})
        return {
            "a": self.a,
            "b": self.b,
            **scores_json(self.scores),
            "alone": {t: self.alone[t].to_json() if t in self.alone else None for t in TASKS},
            "curation": self.curation.to_json() if self.curation else None,
            "causes": {k: {"edits": b.edits, **b.to_json()} for k, b in self.kinds.items()},
            "phrases": phrases,
            "word_classes": word_classes,
            "documents": self.documents,
            "folds": self.folds,
            "development": self.folds is not None,
            "seen": self.seen,
            "unknown_origin": self.unknown_origin,
            "automatic_gold": self.automatic_gold,
            "notes": list(self.notes),
        }


def compare(
    a: Snapshot,
    b: Snapshot,
    training: Corpus | PreparedCorpus,
    held_out: Corpus | PreparedCorpus,
    options: Options = _DEFAULTS,
    allow_seen: bool = False,
    progress: Progress = silent,
) -> Comparison:
    """Measure whether snapshot `b` gives a better classifier than snapshot `a`, and why.

    A model is trained for each on `training`, and both are scored on `held_out`. If a held-out
    document fed either snapshot or model, `RefusedError` is raised, unless `allow_seen`.
    """
    trial = Trial(PreparedCorpus.of(training), PreparedCorpus.of(held_out), options)
    before, after = (Review(each, runs=(), unreviewed={}) for each in (a, b))
    return compare_held_out(before, after, trial, allow_seen=allow_seen, progress=progress)


def compare_held_out(
    before: Review,
    after: Review,
    trial: Trial,
    *,
    phrases_alone: bool = True,
    allow_seen: bool = False,
    progress: Progress = silent,
) -> Comparison:
    """As `compare`, for snapshots whose reviews are known. `phrases_alone` trains two more."""
    training, held_out, options = trial.training, trial.held_out, trial.options
    given = before.snapshot, after.snapshot
    seen = trial.check(given, allow_seen=allow_seen)
    (a, b), lent = with_provenance(given)

    first, second = trial.sides([a, b], progress)
    if not (scores := paired_scores(first.outcomes, second.outcomes)):
        raise no_labels(held_out.corpus.name)
    alone = {}
    if phrases_alone:
        groups = [name for name in _LEXICON_FEATURES if name in FEATURES[options.classifier]]
        bare = Options(options.classifier, groups, groups, gold=options.gold)
        old, new = Trial(training, held_out, bare).sides([a, b])
        alone = paired_scores(old.outcomes, new.outcomes)

    curation = None
    if judged := review_to_judge(before, after):
        progress("Judging the review", 0, 1)
        review, other = judged
        own, others = (second, first) if review is after else (first, second)
        decisions = same_size = None
        if completed := review.completed(other.snapshot):
            decisions = paired_scores(others.outcomes, trial.side(completed.snapshot).outcomes)
        if review.is_selective:
            machine = trial.side(machines_choice(review.snapshot, review.runs))
            same_size = paired_scores(machine.outcomes, own.outcomes)
        curation = Curation.of(review, other.snapshot, decisions=decisions, same_size=same_size)

    progress("Tracing", 0, 1)
    tracer = Tracer(first, second, training)
    flips = [flip for task in scores for flip in tracer.flips(task)]
    causes, kinds = share_blame(tracer.causes, flips, scores)
    return Comparison(
        a=a.ref,
        b=b.ref,
        scores=scores,
        alone=alone,
        causes=causes,
        kinds=kinds,
        sentences=tuple(changed_sentence(flip, held_out, first, second) for flip in flips),
        documents=held_out.labels.documents,
        seen=seen,
        unknown_origin=max(each.unknown_origin for each in given),
        automatic_gold=automatic_gold(held_out.corpus.documents),
        notes=(*lent, *_other_differences(a, b)),
        headwords=headwords_of(*given),
        curation=curation,
    )


def compare_in_folds(
    before: Review,
    after: Review,
    documents: PreparedCorpus,
    *,
    options: Options,
    folds: int,
    seed: int,
    progress: Progress = silent,
) -> Comparison:
    """Compare by cross-validation on all the documents, replaying each review in each fold."""
    judged = review_to_judge(before, after)
    completed = judged[0].completed(judged[1].snapshot) if judged else None
    own = int(judged is not None and judged[0] is after)
    selective = judged is not None and judged[0].is_selective
    outcomes = replayed_outcomes(
        [before, after, *([completed] if completed else [])],
        documents,
        same_size_as=own if selective else None,
        options=options,
        folds=folds,
        seed=seed,
        progress=progress,
    )
    if not (scores := paired_scores(outcomes[0], outcomes[1])):
        raise no_labels(documents.corpus.name)
    curation = None
    if judged:
        curation = Curation.of(
            judged[0],
            judged[1].snapshot,
            decisions=paired_scores(outcomes[1 - own], outcomes[2]) if completed else None,
            same_size=paired_scores(outcomes[-1], outcomes[own]) if selective else None,
        )
    a, b = before.snapshot, after.snapshot
    return Comparison(
        a=a.ref,
        b=b.ref,
        scores=scores,
        alone={},
        causes={},
        kinds={},
        sentences=(),
        documents=documents.labels.documents,
        seen=False,
        unknown_origin=max(a.unknown_origin, b.unknown_origin),
        automatic_gold=automatic_gold(documents.corpus.documents),
        notes=(),
        curation=curation,
        folds=folds,
    )


_SETTINGS = {
    "classes": "their schemes' roles or confusion pairs",
    "language": "their language",
    "quality_meaning": "their quality meaning",
    "rules": "the version of their tokenising rules",
}


def _other_differences(a: Snapshot, b: Snapshot) -> list[str]:
    diff = diff_snapshots(a, b)
    notes = [f"the two differ in {_SETTINGS[each.name]}" for each in diff.settings]
    if a.seen and b.seen and (diff.documents_added or diff.documents_removed):
        notes.append("different documents fed the two, and training allows for those")
    return notes


def _values(phrase: Phrase | None) -> dict[str, Any] | None:
    return None if phrase is None else {"quality": phrase.quality, "class": phrase.class_}
