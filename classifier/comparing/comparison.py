"""Whether one snapshot is better than another, and which edits made it so."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from cuebook.classifier.comparing.attribution import KINDS, Cause, Flip, Side, Tracer
from cuebook.classifier.comparing.paired import TASKS, PairedScore, Task, paired_score
from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.classifier.options import FEATURES, Options
from cuebook.classifier.scoring.held_out import check_held_out
from cuebook.classifier.training import train
from cuebook.corpus.alignment import automatic_gold
from cuebook.corpus.documents import Corpus
from cuebook.corpus.errors import InputError
from cuebook.corpus.fingerprints import joined_seen
from cuebook.corpus.progress import Progress, silent
from cuebook.lexicon.diffs import diff_snapshots
from cuebook.lexicon.phrases import Phrase
from cuebook.lexicon.snapshots import Snapshot

_DEFAULTS = Options()
_LEXICON_FEATURES = ("phrases", "quality", "rhetorics")
_CAUSES, _LEAST_SHARE = 5, 0.02
# The kind of cause of a changed prediction that no edit accounts for.
RETRAINING = "retraining"


@dataclass(frozen=True)
class Effect:
    """Sentences gained and lost, in shares, and what they add to the difference in score.

    `indirect` is the part of `delta` that came by way of other weights or sentences, an estimate.
    """

    gained: float
    lost: float
    delta: float
    indirect: float


@dataclass(frozen=True)
class Blame:
    """The effect on each step that was scored: of one edit, or of `edits` of one kind."""

    effects: Mapping[Task, Effect]
    edits: int = 1

    @property
    def size(self) -> float:
        return sum(abs(effect.delta) for effect in self.effects.values())

    def to_json(self) -> dict[str, Any]:
        return {t: asdict(self.effects[t]) if t in self.effects else None for t in TASKS}


@dataclass(frozen=True)
class ChangedSentence:
    """A held-out sentence that one side has right. `a` and `b` are the predicted roles.

    `causes` are the edits that did most to move it, for the most part `indirect`ly or not.
    """

    task: Task
    gained: bool
    document: str
    digest: str
    text: str
    roles: tuple[str, ...]
    a: str | None
    b: str | None
    causes: tuple[Cause, ...]
    indirect: bool


@dataclass(frozen=True)
class Comparison:
    """How snapshot B differs from snapshot A on held-out documents, and which edits are why.

    `scores` has the paired scores of extraction and of roles. `causes` has the effect of every
    edit, largest first. `kinds` sums those by kind of edit, with `retraining` for the rest.

    `alone` are the scores of a classifier with the lexicon's features only, so that no other
    makes up for an edit.

    `seen` says that some of the `documents` fed either side. `notes` name other things than
    phrases and word classes in which the two differ. `sentences` are the held-out sentences that
    only one side gets right; edits made after reading them can no longer be tested on them.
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

    @property
    def worse(self) -> list[Task]:
        """The steps on which B is worse by more than noise."""
        return [task for task, score in self.scores.items() if score.verdict == "worse"]

    def to_json(self) -> dict[str, Any]:
        """The comparison as plain JSON values, without the sentences."""
        phrases, word_classes = [], []
        for cause, blame in self.causes.items():
            if cause.kind == "word_class":
                word_classes.append({"name": cause.name[1:], **blame.to_json()})
            else:
                values = {"old": _values(cause.old), "new": _values(cause.new)}
                about = {"pattern": cause.name, "cause": cause.kind}
                phrases.append({**about, **values, **blame.to_json()})
        return {
            "a": self.a,
            "b": self.b,
            **{t: asdict(self.scores[t]) if t in self.scores else None for t in TASKS},
            "alone": {t: asdict(self.alone[t]) if t in self.alone else None for t in TASKS},
            "causes": {k: {"edits": b.edits, **b.to_json()} for k, b in self.kinds.items()},
            "phrases": phrases,
            "word_classes": word_classes,
            "documents": self.documents,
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
    training, held_out = PreparedCorpus.of(training), PreparedCorpus.of(held_out)
    name = held_out.corpus.name
    if not held_out.labels.documents:
        raise InputError(
            f"the corpus {name!r} has no held-out documents to compare on; add some with "
            "`cuebook corpus add --split test`"
        )
    fed = [(a.seen, a.ref), (b.seen, b.ref), (training.fingerprints, "the models")]
    seen = sum(check_held_out(held_out.fingerprints, *each, allow_seen) for each in fed)
    unknown_origin = max(a.unknown_origin, b.unknown_origin)
    (a, lent_to_a), (b, lent_to_b) = _with_provenance(a, b), _with_provenance(b, a)

    progress("Training", 0, 2)
    first, second, scores = _scored(a, b, training, held_out, options)
    progress("Training", 1, 2)
    groups = [name for name in _LEXICON_FEATURES if name in FEATURES[options.classifier]]
    bare = Options(options.classifier, groups, groups, gold=options.gold)
    alone = _scored(a, b, training, held_out, bare)[2]
    if not scores:
        raise InputError(
            f"the held-out documents of {name!r} lack the labels that the models predict; "
            "`cuebook corpus show` counts the gold and the roles on each side"
        )

    progress("Tracing", 0, 1)
    tracer = Tracer(first, second, training)
    flips = [flip for task in scores for flip in tracer.flips(task)]
    causes, kinds = _blame(tracer.causes, flips, scores)
    return Comparison(
        a.ref,
        b.ref,
        scores,
        alone,
        causes,
        kinds,
        tuple(_sentence(flip, held_out, first, second) for flip in flips),
        held_out.labels.documents,
        seen > 0,
        unknown_origin,
        automatic_gold(held_out.corpus.documents),
        (*lent_to_a, *lent_to_b, *_other_differences(a, b)),
    )


def _scored(
    a: Snapshot, b: Snapshot, training: PreparedCorpus, held_out: PreparedCorpus, options: Options
) -> tuple[Side, Side, dict[Task, PairedScore]]:
    first = second = Side.of(train(a, training, options), held_out)
    # The order of a snapshot's phrases would otherwise show in the last digits of the weights.
    if _what_training_reads(a) != _what_training_reads(b):
        second = Side.of(train(b, training, options), held_out)
    paired = ((task, paired_score(first.outcomes, second.outcomes, task)) for task in TASKS)
    return first, second, {task: score for task, score in paired if score}


def _with_provenance(snapshot: Snapshot, other: Snapshot) -> tuple[Snapshot, list[str]]:
    """A table of phrases does not say which documents fed them, and training allows for those.

    So an imported phrase that the other side has, with the same values, is trained as it is there.
    """
    known = {(p.pattern, p.quality, p.class_): p for p in other.phrases if p.origin != "imported"}
    twins = {
        p.pattern: twin
        for p in snapshot.phrases
        if p.origin == "imported" and (twin := known.get((p.pattern, p.quality, p.class_)))
    }
    if not twins:
        return snapshot, []
    phrases = tuple(twins.get(phrase.pattern, phrase) for phrase in snapshot.phrases)
    note = (
        f"the imported phrases of {snapshot.ref} that {other.ref} also has ({len(twins):,}) are "
        "trained as coming from the same documents, so `cuebook evaluate` may score it differently"
    )
    lent = replace(snapshot, phrases=phrases, seen=joined_seen(snapshot.seen, other.seen))
    if len(twins) == len(phrases) and set(snapshot.scheme.roles) == set(other.scheme.roles):
        # Nor does a table say what quality grades, or list the confusion pairs in their order.
        lent = replace(lent, quality_meaning=other.quality_meaning, scheme=other.scheme)
    return lent, [note]


def _what_training_reads(snapshot: Snapshot) -> tuple[object, ...]:
    setters = {(p.pattern, p.quality_by, p.class_by) for p in snapshot.phrases}
    return snapshot.hash, setters, {f.digest for f in snapshot.seen}, snapshot.quality_meaning


def _other_differences(a: Snapshot, b: Snapshot) -> list[str]:
    diff = diff_snapshots(a, b)
    notes = [f"the two differ in their {each.name.replace('_', ' ')}" for each in diff.settings]
    if a.seen and b.seen and (diff.documents_added or diff.documents_removed):
        notes.append("different documents fed the two, and training allows for those")
    return notes


def _blame(
    causes: Sequence[Cause], flips: Sequence[Flip], scores: Mapping[Task, PairedScore]
) -> tuple[dict[Cause, Blame], dict[str, Blame]]:
    sums: dict[tuple[Cause | str, Task], list[float]] = defaultdict(lambda: [0.0, 0.0, 0.0])
    for flip in flips:
        parts: list[tuple[Cause | str, float, bool]] = [
            (key, share, indirect)
            for shares, indirect in ((flip.direct, False), (flip.indirect, True))
            for cause, share in shares.items()
            for key in (cause, cause.kind)
        ]
        for key, share, indirect in parts or [(RETRAINING, 1.0, True)]:
            counts = sums[key, flip.task]
            counts[0 if flip.gained else 1] += share
            counts[2] += indirect * (share if flip.gained else -share)

    def blame(key: Cause | str, edits: int = 1) -> Blame:
        effects = {}
        for task, score in scores.items():
            gained, lost, indirect = sums[key, task]
            values = gained, lost, (gained - lost) / score.sentences, indirect / score.sentences
            effects[task] = Effect(*(round(value, 12) + 0.0 for value in values))
        return Blame(effects, edits)

    each = sorted(((c, blame(c)) for c in causes), key=lambda pair: (-pair[1].size, pair[0].name))
    edits = Counter(cause.kind for cause in causes)
    kinds: dict[str, Blame] = {kind: blame(kind, edits[kind]) for kind in KINDS}
    return dict(each), {**kinds, RETRAINING: blame(RETRAINING, 0)}


def _sentence(flip: Flip, held_out: PreparedCorpus, a: Side, b: Side) -> ChangedSentence:
    index, position = held_out.labels.document[flip.row], held_out.labels.position[flip.row]
    document = held_out.corpus.documents[index]
    sentence = document.sentences[position]
    shares = Counter(flip.direct) + Counter(flip.indirect)
    return ChangedSentence(
        flip.task,
        flip.gained,
        document.name,
        held_out.fingerprints[index].digest,
        sentence.text,
        sentence.roles,
        a.role(flip.row),
        b.role(flip.row),
        tuple(cause for cause, share in shares.most_common(_CAUSES) if share >= _LEAST_SHARE),
        sum(flip.indirect.values()) > 0.5,
    )


def _values(phrase: Phrase | None) -> dict[str, Any] | None:
    return None if phrase is None else {"quality": phrase.quality, "class": phrase.class_}
