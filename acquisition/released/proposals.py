"""From scored patterns to a run: clusters of near-variants, each with a wider pattern."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from cuebook.acquisition.selection.candidates import gather_evidence
from cuebook.acquisition.selection.clustering import cluster_patterns, covering_pattern
from cuebook.acquisition.selection.grading import Grader, with_confusion_classes
from cuebook.acquisition.shards.source import Source
from cuebook.corpus.progress import Progress, silent
from cuebook.corpus.text.tokens import UNSPLIT_RULES
from cuebook.lexicon.matching.matcher import Matcher
from cuebook.lexicon.patterns import Gap, Group, Pattern, parse_pattern, pattern_key
from cuebook.lexicon.phrases import WordClasses
from cuebook.lexicon.runs import Candidate, Cluster, Run, RunRecord

_WORD = re.compile(r"\w+")


def propose(
    source: Source,
    grader: Grader,
    scores: Mapping[str, float],
    *,
    word_classes: WordClasses,
    record: RunRecord,
    limit: int,
    progress: Progress = silent,
) -> Run:
    """Cluster and grade scored patterns, to make a run of at most `limit` candidates."""
    progress("Clustering", 0, 1)
    patterns = _best_first(scores)
    counts = gather_evidence(
        source, Matcher(patterns, word_classes, source.language, rules=UNSPLIT_RULES)
    )
    found = cluster_patterns(patterns, word_classes, source.language, counts.roles)
    groups = [[patterns[index] for index in members] for members in found if len(members) > 1]
    scores, proposals = _with_proposals(
        scores,
        groups=groups,
        covers=[_cover(members, word_classes, source.language) for members in groups],
        singles=[patterns[members[0]] for members in found if len(members) == 1],
        limit=limit,
    )

    progress("Grading", 0, 1)
    patterns = _best_first(scores)
    position = {pattern: index for index, pattern in enumerate(patterns)}
    pools = [[position[member] for member in members] for members in groups]
    counts = gather_evidence(
        source, Matcher(patterns, word_classes, source.language, rules=UNSPLIT_RULES), pools
    )
    own = counts[np.arange(len(patterns))]
    scheme = with_confusion_classes(source.scheme, grader.totals, own)
    grader = Grader(scheme, grader.totals)
    candidates = tuple(
        Candidate(pattern, quality, class_, scores[pattern], own.evidence(row, scheme.roles))
        for row, (pattern, (quality, class_)) in enumerate(
            zip(patterns, grader.grade(own), strict=True)
        )
    )
    clusters = tuple(
        Cluster(tuple(members), counts.evidence(row, scheme.roles), proposal)
        for row, (members, proposal) in enumerate(zip(groups, proposals, strict=True), len(own))
    )
    return Run(
        corpus=source.name,
        settings=record.to_json(),
        scheme=scheme,
        language=source.language,
        word_classes=word_classes,
        quality_meaning=grader.meaning,
        seen=tuple(sorted(source.seen, key=lambda seen: (seen.digest, seen.name))),
        totals=grader.totals.evidence(0, scheme.roles),
        candidates=candidates,
        clusters=clusters,
    )


def _best_first(scores: Mapping[str, float]) -> list[str]:
    return sorted(scores, key=lambda pattern: (-scores[pattern], pattern))


def _with_proposals(
    scores: Mapping[str, float],
    *,
    groups: Sequence[Sequence[str]],
    covers: Sequence[str | None],
    singles: Sequence[str],
    limit: int,
) -> tuple[dict[str, float], list[str | None]]:
    """The scores with each cluster's covering pattern added, and each cluster's proposal or None.

    At the limit, a covering pattern takes the place of the worst pattern that is in no cluster
    (one of `singles`), if it scores higher.
    """
    scores, singles = dict(scores), list(singles)
    by_key = {pattern_key(pattern): pattern for pattern in _best_first(scores)}
    proposals: list[str | None] = []
    for members, cover in zip(groups, covers, strict=True):
        if cover and pattern_key(cover) not in by_key:
            # It scores as the second member does, since the head finds most of its sentences.
            score = scores[members[1]]
            if len(scores) >= limit and singles and scores[singles[-1]] < score:
                del by_key[pattern_key(dropped := singles.pop())], scores[dropped]
            if len(scores) < limit:
                by_key[pattern_key(cover)], scores[cover] = cover, score
        proposal = by_key.get(pattern_key(cover)) if cover else None
        proposals.append(proposal)
        if proposal in singles:
            singles.remove(proposal)
    return scores, proposals


def _cover(members: Sequence[str], word_classes: WordClasses, language: str) -> str | None:
    """One pattern that covers a cluster's members, without optional words at its ends."""
    bare = [member.removeprefix("^ ") for member in members]
    cores = [a for a in bare if not any(a != b and f" {b} " in f" {a} " for b in bare)]
    cover = covering_pattern(list(dict.fromkeys(cores)), word_classes, language)
    if cover is None:
        return None
    elements = parse_pattern(cover).elements
    needed = [i for i, e in enumerate(elements) if not (isinstance(e, Group) and e.optional)]
    if not needed or Gap() in (elements[needed[0]], elements[needed[-1]]):
        return None
    return _spelt_as_in(members, str(Pattern(elements[needed[0] : needed[-1] + 1])))


def _spelt_as_in(members: Sequence[str], pattern: str) -> str:
    """The pattern with the members' ß and ς, which its canonical spelling replaces."""
    words = sorted({word for member in members for word in _WORD.findall(member)})
    spellings = {word.casefold(): word for word in words if word.islower() and not word.isascii()}
    return _WORD.sub(lambda found: spellings.get(found[0], found[0]), pattern)
