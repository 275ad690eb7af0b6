"""A snapshot taken apart: the evidence for each phrase, and the scores of its best few."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from cuebook.classifier.comparing.pruning import Contribution, rank_phrases
from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.classifier.options import Options
from cuebook.classifier.scoring.measures import Evaluation, evaluate
from cuebook.classifier.training import train_each
from cuebook.corpus.fingerprints import copy_groups
from cuebook.corpus.progress import Progress, silent
from cuebook.lexicon.matching.rates import Rate, class_rate, gold_rate, singles_out_gold
from cuebook.lexicon.matching.tally import tally, totals
from cuebook.lexicon.phrases import Evidence, Phrase
from cuebook.lexicon.snapshots import Snapshot

_FOLDS = 5
_SIZES = (0, 10, 30, 100, 300, 1000, 3000, 10_000, 30_000)


@dataclass(frozen=True)
class PhraseProfile:
    """All from the training documents. `bits` is its contribution, if they could be ranked."""

    phrase: Phrase
    evidence: Evidence
    precision: Rate | None
    bits: float | None


@dataclass(frozen=True)
class Profile:
    """`phrases` come best first. Their precision is the share of gold if `base_rate`, that of all
    sentences, is given; otherwise the share that has a role of their class.

    `sizes` has the held-out scores of ever more of the best phrases, from none to all.
    """

    phrases: Sequence[PhraseProfile]
    base_rate: float | None
    sizes: Sequence[tuple[int, Evaluation]]


def profile_snapshot(
    snapshot: Snapshot,
    training: PreparedCorpus,
    held_out: PreparedCorpus,
    options: Options,
    allow_seen: bool = False,
    progress: Progress = silent,
) -> Profile:
    """The training documents alone rank the phrases. With too few to fold there are no sizes."""
    folds = min(_FOLDS, len(copy_groups(training.fingerprints)))
    ranked: list[Contribution] = []
    if folds > 1 and snapshot.phrases:
        ranked = rank_phrases(snapshot, training, folds, progress=progress)
    wanted = [*(size for size in _SIZES if 1.5 * size < len(ranked)), len(ranked)] if ranked else []
    # Not `pruned_snapshot`, whose wider record of seen documents would change the training.
    bests = ({each.phrase for each in ranked[:size]} for size in wanted)
    parts = [
        replace(snapshot, phrases=tuple(p for p in snapshot.phrases if p in best)) for best in bests
    ]
    models = train_each(parts, training, options, only_for=held_out, progress=progress)
    sizes = [(len(each.snapshot.phrases), evaluate(each, held_out, allow_seen)) for each in models]

    roles, bits = training.corpus.scheme.roles, {each.phrase: each.bits for each in ranked}
    counts, whole = tally(training.matches(snapshot), training.labels), totals(training.labels)
    overall = whole.evidence(0, roles)
    by_gold, phrases = singles_out_gold(overall), []
    for row, phrase in enumerate(snapshot.phrases):
        found = counts.evidence(row, roles)
        rate = gold_rate(found) if by_gold else class_rate(found, phrase.class_, snapshot.scheme)
        phrases.append(PhraseProfile(phrase, found, rate, bits.get(phrase)))
    phrases.sort(key=lambda p: (-(p.bits or 0), -p.evidence.sentences, p.phrase.pattern))
    return Profile(phrases, overall.gold / overall.sentences if by_gold else None, sizes)
