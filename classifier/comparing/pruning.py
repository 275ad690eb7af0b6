"""What each phrase contributes on folds of the training documents, and a lexicon pruned by it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy import sparse

from cuebook.acquisition.pipeline import acquire, snapshot_of
from cuebook.acquisition.released.pipeline import acquire_as_released
from cuebook.acquisition.settings import Settings
from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.classifier.fitting.optimiser import softmax
from cuebook.classifier.folds import document_folds, map_folds
from cuebook.classifier.model import Model
from cuebook.classifier.options import FEATURES, Options
from cuebook.classifier.training import train_for
from cuebook.corpus.arrays import Bools, Floats, Ints
from cuebook.corpus.documents import Corpus
from cuebook.corpus.errors import InputError
from cuebook.corpus.fingerprints import find_copies, joined_seen
from cuebook.corpus.progress import Progress, silent
from cuebook.lexicon.phrases import Phrase
from cuebook.lexicon.snapshots import Snapshot

# Without the sentence's quality and class, all that a phrase does is done by its own weight.
_GROUPS = [name for name in FEATURES["linear"] if name not in ("quality", "rhetorics")]
_OPTIONS = Options("linear", _GROUPS, _GROUPS)
# Two patterns are taken for one phrase if this share of the sentences of either matches both.
_SAME_SENTENCES = 0.5
_TINY = 1e-12


@dataclass(frozen=True)
class Contribution:
    """The bits of log loss that a phrase saves on each step, in documents that it is new to.

    `sentences` counts its matches in all of the documents.
    """

    phrase: Phrase
    extraction: float
    roles: float
    sentences: int

    @property
    def bits(self) -> float:
        return round(self.extraction + self.roles, 4)

    @property
    def curated(self) -> bool:
        """Whether a person wrote or graded this phrase in particular, not a whole list of them."""
        phrase = self.phrase
        graded = "person" in (phrase.quality_by, phrase.class_by)
        return phrase.origin == "added" or (graded and phrase.origin in ("mined", "bootstrapped"))


def rank_phrases(
    snapshot: Snapshot,
    training: Corpus | PreparedCorpus,
    folds: int = 5,
    seed: int = 0,
    progress: Progress = silent,
) -> list[Contribution]:
    """The phrases, best first, by how much worse each fold is predicted without them.

    A mined phrase was chosen for doing well on these very documents. So a fold that fed the
    snapshot speaks for it only if acquiring from the other folds alone finds it too.
    """
    prepared = PreparedCorpus.of(training)
    if prepared.labels.documents < 2:
        raise InputError(
            f"ranking phrases needs at least 2 training documents, and {prepared.corpus.name!r} "
            f"has {prepared.labels.documents}; add some with `cuebook corpus add --split train`"
        )
    by_fold = map_folds(
        partial(_fold_contributions, snapshot=snapshot),
        prepared,
        document_folds(prepared.fingerprints, folds=folds, seed=seed),
        progress=progress,
        stage="Ranking phrases",
        acquires_from=len(prepared.shard.tokens),
    )
    saved = sum(by_fold, np.zeros((2, len(snapshot.phrases))))
    sentences = np.asarray(prepared.matches(snapshot).sum(axis=0)).astype(np.int64).tolist()
    extraction, roles = (saved.round(4) + 0.0).tolist()
    found = map(Contribution, snapshot.phrases, extraction, roles, sentences)
    return sorted(found, key=lambda each: (-each.bits, -each.sentences, each.phrase.pattern))


def worth_keeping(ranked: Sequence[Contribution], keep: int | None = None) -> list[Contribution]:
    """The best `keep` phrases, or else all that help. Curated phrases stay whatever they do."""
    if keep is None:
        return [each for each in ranked if each.curated or each.bits > 0]
    room = max(0, keep - sum(each.curated for each in ranked))
    best = set([each for each in ranked if not each.curated][:room])
    return [each for each in ranked if each.curated or each in best]


def pruned_snapshot(
    snapshot: Snapshot, kept: Sequence[Contribution], training: PreparedCorpus
) -> Snapshot:
    """The snapshot with the kept phrases alone. The documents that chose them have fed it."""
    patterns = {each.phrase.pattern for each in kept}
    return replace(
        snapshot,
        phrases=tuple(phrase for phrase in snapshot.phrases if phrase.pattern in patterns),
        seen=joined_seen(snapshot.seen, training.fingerprints),
    )


def _fold_contributions(
    training: PreparedCorpus, held_out: PreparedCorpus, *, snapshot: Snapshot
) -> Floats:
    """Steps by phrases: the bits saved in one fold, or 0 where the fold cannot judge a phrase."""
    mined = np.array([_was_mined(phrase) for phrase in snapshot.phrases], bool)
    # An imported table may keep a run's values, but never says which documents they came from.
    unknown = bool(snapshot.unknown_origin)
    judged = np.ones(len(mined), bool)
    if mined.any() and (unknown or find_copies(held_out.fingerprints, snapshot.seen)):
        judged = ~mined | _found_again(snapshot, training)
    return judged * _bits_saved(train_for(held_out, snapshot, training, _OPTIONS), held_out)


def _was_mined(phrase: Phrase) -> bool:
    by_run = "run" in (phrase.quality_by, phrase.class_by)
    return phrase.origin in ("mined", "bootstrapped") or (phrase.origin == "imported" and by_run)


def _found_again(snapshot: Snapshot, prepared: PreparedCorpus) -> Bools:
    """Which phrases an acquisition from `prepared` yields too, in whatever spelling."""
    # Runs of release 0.1.0 named no entries, and proposed many patterns that today's would not.
    named = any(entry.headword and entry.headword_by == "run" for entry in snapshot.entries)
    algorithm = acquire if named else acquire_as_released
    fresh = snapshot_of(algorithm(prepared.source, Settings(), snapshot.word_classes))
    return counterparts(snapshot, fresh, prepared) >= 0


def counterparts(ours: Snapshot, theirs: Snapshot, prepared: PreparedCorpus) -> Ints:
    """For each of our phrases, the index of theirs that matches most nearly the same sentences.

    It is -1 where none is near enough to count as the same phrase.
    """
    first, second = (
        sparse.csr_array(each.matcher.matrix(prepared.shard.tokens), dtype=np.int64)
        for each in (ours, theirs)
    )
    both = sparse.coo_array(first.T @ second)
    shared = both.data / (first.sum(axis=0)[both.row] + second.sum(axis=0)[both.col] - both.data)
    near = np.lexsort((both.col, -shared))[: int((shared >= _SAME_SENTENCES).sum())]
    rows, nearest = np.unique(both.row[near], return_index=True)
    found = np.full(len(ours.phrases), -1, np.int64)
    found[rows] = both.col[near][nearest]
    return found


def _bits_saved(model: Model, fold: PreparedCorpus) -> Floats:
    """Steps by phrases: the log loss with the phrase's weight taken away, less that with it."""
    predictions, labels = model.predict(fold), fold.labels
    matches = sparse.coo_array(predictions.matches)
    row, phrase = matches.row, matches.col
    saved = np.zeros((2, matches.shape[1]))
    if model.extraction_step and predictions.gold is not None:
        gold = predictions.gold[row].clip(_TINY, 1 - _TINY)
        sign, odds = np.where(labels.gold[row], -1, 1), np.log(gold / (1 - gold))
        without = odds - model.extraction_step.phrase_weights[phrase, 0]
        change = np.logaddexp(0, sign * without) - np.logaddexp(0, sign * odds)
        saved[0] = np.bincount(phrase, change, matches.shape[1])
    if model.role_step and predictions.roles is not None:
        logs = np.log(predictions.roles[row] + _TINY)
        shares = softmax(logs - model.role_step.phrase_weights[phrase])
        change = (labels.shares[row] * (logs - np.log(shares + _TINY))).sum(axis=1)
        saved[1] = np.bincount(phrase, change, matches.shape[1])
    return np.asarray(saved / np.log(2))


def strongest_phrases(model: Model, count: int) -> dict[str, list[str]]:
    """The phrases with the highest weights of their own: for extraction, and for each role."""
    columns = {}
    if model.extraction_step:
        columns["extraction"] = model.extraction_step.phrase_weights[:, 0]
    if model.role_step:
        columns |= dict(zip(model.roles, model.role_step.phrase_weights.T, strict=True))
    phrases = model.snapshot.phrases
    best = {
        name: [phrases[i].pattern for i in (-each).argsort(kind="stable") if each[i] > 0]
        for name, each in columns.items()
    }
    return {name: patterns[:count] for name, patterns in best.items() if patterns}
