"""What becomes of a snapshot's phrases in another domain."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from cuebook.acquisition.selection.association import log_likelihood_ratio
from cuebook.acquisition.selection.candidates import corpus_grader, gather_evidence
from cuebook.acquisition.selection.grading import Grader
from cuebook.acquisition.shards.source import Source
from cuebook.corpus.arrays import Bools, Floats
from cuebook.corpus.errors import InputError, RefusedError
from cuebook.corpus.fingerprints import find_copies
from cuebook.lexicon.matching.tally import Tally
from cuebook.lexicon.phrases import Evidence, Phrase
from cuebook.lexicon.snapshots import Snapshot

Verdict = Literal["holds", "fades", "changes", "untested", "absent"]

# A class is judged on at least so many sentences with a role, and a quality where so many would be
# gold if it held (or, for a negative one, if it did not).
_ROLE_SENTENCES, _GOLD_SENTENCES = 5, 3
# A class that the counts do not single out holds if it is this far from chance to certainty.
_RELIABLE = 0.1
# A positive quality promises odds of gold at least this many times the corpus's.
_PROMISED_ODDS = 2.5
# G² for p < .01, which the roles of two schemes need in order to correspond.
_CORRESPONDS = 6.63


@dataclass(frozen=True)
class PhraseTransfer:
    """`quality` and `class_` are what the new corpus's counts imply, where it has such labels."""

    phrase: Phrase
    verdict: Verdict
    quality: int | None
    class_: str | None
    evidence: Evidence


@dataclass(frozen=True)
class Transfer:
    """`phrases` are in the snapshot's order.

    `covered` counts the sentences that a phrase of positive quality matches, `matched` those that
    any phrase does, and `totals` all. `roles` gives the corpus's roles that each of the snapshot's
    stands for; `inferred` says that this was read from the counts. `seen` counts the documents
    that fed the snapshot.
    """

    phrases: tuple[PhraseTransfer, ...]
    matched: Evidence
    covered: Evidence
    totals: Evidence
    roles: Mapping[str, tuple[str, ...]]
    inferred: bool
    seen: int


def transfer(snapshot: Snapshot, source: Source) -> Transfer:
    """Judge each phrase on every document given: pass the training split."""
    check_same_language(snapshot, source)
    grader, names = corpus_grader(source), source.scheme.roles
    if not grader.totals.sentences[0]:
        raise InputError(
            f"the corpus {source.name!r} has no training documents, and held-out ones are never "
            "consulted; add some with `cuebook corpus add --split train`"
        )
    phrases, size = snapshot.phrases, len(snapshot.phrases)
    stands_for = [snapshot.scheme.classes[phrase.class_] for phrase in phrases]
    pools = [list(range(size)), [i for i in range(size) if phrases[i].quality > 0]]
    pools += [[i for i in range(size) if stands_for[i] == (r,)] for r in snapshot.scheme.roles]
    counted = gather_evidence(source, snapshot.matcher, pools)
    counts, by_role = counted[np.arange(size)], counted[np.arange(size + 2, len(counted))]

    has_roles = bool(grader.totals.roles.any())
    inferred = has_roles and not set(names) <= set(snapshot.scheme.roles)
    roles: Mapping[str, tuple[str, ...]] = {
        role: (role,) * (role in names) for role in snapshot.scheme.roles
    }
    if inferred:
        roles = dict(zip(snapshot.scheme.roles, _corresponding(by_role, grader), strict=True))
    expected = np.array(
        [[any(name in roles[role] for role in own) for name in names] for own in stands_for], bool
    ).reshape(size, len(names))

    graded = grader.grade(counts) if size and names else [(0, "")] * size
    verdicts = _verdicts(snapshot, counts, grader, expected)
    has_labels = has_roles or grader.meaning == "gold"
    found = tuple(
        PhraseTransfer(
            phrase,
            verdicts[row],
            graded[row][0] if has_labels and counts.sentences[row] else None,
            graded[row][1] if counts.role_units[row].any() else None,
            counts.evidence(row, names),
        )
        for row, phrase in enumerate(phrases)
    )
    return Transfer(
        found,
        counted.evidence(size, names),
        counted.evidence(size + 1, names),
        grader.totals.evidence(0, names),
        roles,
        inferred,
        len(find_copies(source.seen, snapshot.seen)),
    )


def check_same_language(snapshot: Snapshot, source: Source) -> None:
    if snapshot.language != source.language:
        raise RefusedError(
            f"{snapshot.ref} is in {snapshot.language}, but the corpus {source.name!r} is in "
            f"{source.language}"
        )


def _corresponding(by_role: Tally, grader: Grader) -> list[tuple[str, ...]]:
    """For each role's phrases together, the corpus's roles that they single out, best first."""
    overall, matches = grader.totals.roles[0], by_role.roles.sum(axis=1, keepdims=True)
    support = log_likelihood_ratio(by_role.roles, matches, overall, overall.sum())
    return [
        tuple(
            grader.scheme.roles[i]
            for i in np.argsort(-row, kind="stable")
            if row[i] >= max(_CORRESPONDS, row.max() / 2)
        )
        for row in support
    ]


def _verdicts(snapshot: Snapshot, counts: Tally, grader: Grader, expected: Bools) -> list[Verdict]:
    """A phrase claims a class, a quality or both. It holds if no claim that can be tested fails."""
    chance, shares = expected @ grader.role_prior, grader.role_shares(counts)
    share: Floats = (shares * expected).sum(axis=1)
    class_tested = (counts.roles.sum(axis=1) >= _ROLE_SENTENCES) & (chance > 0) & (chance < 0.999)
    class_fails = changes = class_tested
    if class_tested.any():
        now = grader.members[grader.classes(counts)] > 0
        other = class_tested & ~(now & expected).any(axis=1)
        class_fails = other & (share - chance < _RELIABLE * (1 - chance))
        changes = other & now.any(axis=1) & (class_fails | ((shares * now).sum(axis=1) > share))

    quality_tested = quality_fails = np.zeros(len(counts), bool)
    if grader.meaning == snapshot.quality_meaning == "gold":
        quality = np.array([phrase.quality for phrase in snapshot.phrases], np.int64)
        usual = counts.sentences * grader.totals.gold[0] / grader.totals.sentences[0]
        odds = grader.gold_odds(counts)
        promised = np.maximum(usual * _PROMISED_ODDS, counts.gold)
        quality_tested = (quality != 0) & (
            np.where(quality > 0, promised, usual) >= _GOLD_SENTENCES
        )
        # Halfway, on a scale of ratios, between what was promised and chance.
        halfway = np.sqrt(_PROMISED_ODDS)
        quality_fails = quality_tested & np.where(quality > 0, odds < halfway, odds > 1 / halfway)

    tests = [counts.sentences == 0, changes, class_fails | quality_fails]
    tests.append(class_tested | quality_tested)
    ranked: list[Verdict] = ["absent", "changes", "fades", "holds", "untested"]
    return [ranked[i] for i in np.select(tests, range(len(tests)), len(tests)).tolist()]
