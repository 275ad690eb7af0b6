"""Qualities and classes that a corpus's training split contradicts.

A value is contradicted only if no rate within the 99% interval of its counts would earn it, so a
rare phrase is given the benefit of the doubt.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cuebook.acquisition.selection.grading import Grader
from cuebook.corpus.labels.schemes import Scheme
from cuebook.lexicon.lint import Finding, finding, lint_phrases
from cuebook.lexicon.matching.concordance import Concordance
from cuebook.lexicon.matching.rates import class_rate, gold_rate, singles_out_gold
from cuebook.lexicon.matching.tally import ROLE_UNIT, Tally, totals
from cuebook.lexicon.phrases import Evidence, Phrase, QualityMeaning, WordClasses

EVIDENCE_CODES = ("L005", "L006", "L007")
_Z_99 = 2.576
_FEWEST_SENTENCES = 5
# A rate is graded as if from so many sentences that the grader's prior has no say.
_PLENTY = 100_000


def lexicon_grader(concordance: Concordance, scheme: Scheme) -> Grader | None:
    """Grades in the classes of `scheme`; None if the corpus has other roles than the scheme."""
    theirs = concordance.corpus.scheme
    if set(theirs.roles) != set(scheme.roles):
        return None
    return Grader(replace(theirs, pairs=scheme.pairs), totals(concordance.labels))


def unchecked(concordance: Concordance, scheme: Scheme, meaning: QualityMeaning) -> list[str]:
    """Which checks this corpus cannot serve, and why."""
    name, reasons = concordance.corpus.name, []
    same_roles = lexicon_grader(concordance, scheme) is not None
    if not same_roles:
        reasons.append(f"L006 was not checked, since {name} has other roles than the lexicon")
    if not _grades_alike(concordance, same_roles, meaning):
        reasons.append(f"L005 was not checked, since {name} cannot grade quality by {meaning}")
    return reasons


def _grades_alike(concordance: Concordance, same_roles: bool, meaning: QualityMeaning) -> bool:
    by_gold = singles_out_gold(concordance.totals)
    return by_gold if meaning == "gold" else same_roles and not by_gold


def lint_lexicon(
    phrases: Sequence[Phrase],
    word_classes: WordClasses,
    scheme: Scheme,
    language: str,
    meaning: QualityMeaning,
    concordance: Concordance | None = None,
) -> list[Finding]:
    """Every finding, faults first. Those of `EVIDENCE_CODES` need a `concordance`."""
    findings = lint_phrases(phrases, word_classes, scheme, language)
    if concordance is not None:
        broken = {each.patterns[0] for each in findings if each.code in ("L002", "L003")}
        sound = [phrase for phrase in phrases if phrase.pattern not in broken]
        findings += lint_evidence(sound, concordance, scheme, meaning)
    return sorted(findings, key=lambda each: (each.level != "fault", each.code, each.patterns))


def lint_evidence(
    phrases: Sequence[Phrase], concordance: Concordance, scheme: Scheme, meaning: QualityMeaning
) -> list[Finding]:
    """The findings on `phrases`, each of which must be able to match. See also `unchecked`."""
    shared = lexicon_grader(concordance, scheme)
    grader = shared or Grader(concordance.corpus.scheme, totals(concordance.labels))
    grades_alike = _grades_alike(concordance, shared is not None, meaning)
    counts = concordance.tally([phrase.pattern for phrase in phrases])
    names = list(grader.scheme.classes)
    # Grading by gold ignores the class, which may then be of another scheme.
    own = np.array([names.index(p.class_) if shared else 0 for p in phrases], np.int64)
    qualities, implied = grader.qualities(counts, own), grader.classes(counts)
    findings = []
    for row, phrase in enumerate(phrases):
        evidence = counts.evidence(row, grader.scheme.roles)
        if not evidence.sentences:
            message = f"it matches nothing in the training split of {concordance.corpus.name}"
            findings.append(finding("L007", [phrase], message, grave=False))
        if grades_alike and qualities[row] != phrase.quality:
            findings += _quality_findings(phrase, evidence, int(own[row]), grader)
        if shared and (class_ := names[implied[row]]) != phrase.class_:
            findings += _class_findings(phrase, evidence, class_, scheme, concordance.totals)
    return findings


def _quality_findings(
    phrase: Phrase, evidence: Evidence, index: int, grader: Grader
) -> list[Finding]:
    if grader.meaning == "gold":
        rate, what = gold_rate(evidence, _Z_99), "gold"
    else:
        rate, what = class_rate(evidence, phrase.class_, grader.scheme, _Z_99), phrase.class_
    if rate is None or rate.total < _FEWEST_SENTENCES:
        return []
    lowest, highest = (_earned(share, index, grader) for share in (rate.low, rate.high))
    # Where quality grades the class, the scale of counts begins at 0.
    claimed = phrase.quality if grader.meaning == "gold" else max(phrase.quality, 0)
    off = max(lowest - claimed, claimed - highest)
    if off <= 0:
        return []
    bound = f"at most {highest}" if claimed > highest else f"at least {lowest}"
    message = (
        f"its quality is {phrase.quality}, but {round(rate.hits, 1):g} of {rate.total:,} "
        f"sentences are {what}, which supports {bound}"
    )
    return [finding("L005", [phrase], message, grave=off > 1)]


def _earned(share: float, index: int, grader: Grader) -> int:
    """The quality of a phrase of which exactly `share` is gold, or has the class `index`."""
    inside = grader.members[index]
    roles = share * inside / max(inside.sum(), 1)
    roles += (1 - share) * (1 - inside) / max((1 - inside).sum(), 1)
    plenty = np.array([_PLENTY])
    units = np.rint(roles[None] * _PLENTY * ROLE_UNIT).astype(np.int64)
    counts = Tally(plenty, plenty, np.array([round(share * _PLENTY)]), units)
    return int(grader.qualities(counts, np.array([index]))[0])


def _class_findings(
    phrase: Phrase, evidence: Evidence, implied: str, scheme: Scheme, overall: Evidence
) -> list[Finding]:
    own = class_rate(evidence, phrase.class_, scheme, _Z_99)
    usual = class_rate(overall, phrase.class_, scheme)
    if own is None or usual is None or not usual.hits or own.total < _FEWEST_SENTENCES:
        return []
    rival = class_rate(evidence, implied, scheme, _Z_99)
    outdone = rival is not None and own.high < rival.low and own.value <= usual.value
    if not outdone and own.high >= usual.value:
        return []
    message = (
        f"its class is {phrase.class_}, but only {round(own.hits, 1):g} of {own.total:,} labelled "
        f"sentences are; the counts imply {implied}"
    )
    return [finding("L006", [phrase], message)]
