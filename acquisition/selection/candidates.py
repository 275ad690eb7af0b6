"""From chosen entries to a run: their evidence, wordings, qualities and classes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from scipy import sparse

from cuebook.acquisition.selection.grading import Grader, with_confusion_classes
from cuebook.acquisition.shards.source import Pair, Shard, Source, summed, total
from cuebook.corpus.labels.arrays import Labels
from cuebook.corpus.progress import Progress, silent
from cuebook.lexicon.entries import Entry
from cuebook.lexicon.matching.balance import balanced
from cuebook.lexicon.matching.matcher import Matcher
from cuebook.lexicon.matching.plain_words import headword_for
from cuebook.lexicon.matching.repeats import Repeats
from cuebook.lexicon.matching.tally import Tally, totals
from cuebook.lexicon.matching.wordings import WordingCounter, WordingCounts
from cuebook.lexicon.phrases import WordClasses
from cuebook.lexicon.runs import Candidate, Cluster, Run, RunRecord

# Stored in every run. Raise it when a change alters what the same input gives, and keep the old
# algorithm in `released`. A run that has no version is of release 0.1.0.
ALGORITHM = 2
# An entry lists at most this many of its wordings.
_WORDINGS = 12


def corpus_grader(source: Source) -> Grader:
    """A grader that compares a phrase's counts with those of the whole of `source`."""
    return Grader(source.scheme, summed(source.shards, _totals))


def gather_evidence(source: Source, matcher: Matcher, pools: Sequence[Sequence[int]] = ()) -> Tally:
    """Count the sentences that each of the matcher's patterns matches.

    A pool is a list of pattern indices. Each adds a last row, for the sentences that any of its
    patterns matches.
    """
    return summed(source.shards, partial(_evidence, matcher, _members(pools, matcher.size)))


def graded_run(
    source: Source,
    grader: Grader,
    entries: Sequence[Entry],
    *,
    word_classes: WordClasses,
    record: RunRecord,
    progress: Progress = silent,
    wordings: bool = True,
) -> Run:
    """The run that proposes these entries, which are in the order of review, and their patterns.

    Without `wordings`, the entries list none, and cues are named by their patterns alone.
    """
    progress("Grading", 0, 1)
    patterns = [pattern for entry in entries for pattern in entry.patterns]
    position = {pattern: index for index, pattern in enumerate(patterns)}
    pools = [[position[pattern] for pattern in entry.patterns] for entry in entries]
    counter = WordingCounter([entry.patterns for entry in entries], word_classes, source.language)
    job = partial(_evidence_and_wordings, counter, _members(pools, len(patterns)), wordings)
    parts = [job(shard) for shard in source.members.values()] or [summed(source.shards, job)]
    by_corpus = {name: part.first for name, part in zip(source.members, parts, strict=False)}
    found = total(parts)
    counts = graded = found.first
    whole = grader.totals
    if by_corpus:
        wholes = [_totals(shard) for shard in source.members.values()]
        graded = balanced([*by_corpus.values()], wholes)
        grader = replace(grader, totals=balanced(wholes, wholes))
    own = graded[np.arange(len(patterns))]
    scheme = with_confusion_classes(source.scheme, grader.totals, own)
    grader = Grader(scheme, grader.totals)
    candidates = tuple(
        Candidate(pattern, *grades, float(len(patterns) - row), counts.evidence(row, scheme.roles))
        for row, (pattern, grades) in enumerate(zip(patterns, grader.grade(own), strict=True))
    )
    worded = _worded(entries, found.second, word_classes)
    entries = [
        replace(
            entry,
            evidence=counts.evidence(row, scheme.roles),
            by_corpus={name: each.evidence(row, scheme.roles) for name, each in by_corpus.items()},
        )
        for row, entry in enumerate(worded, len(patterns))
    ]
    return Run(
        corpus=source.name,
        settings=replace(record, algorithm=ALGORITHM).to_json(),
        scheme=scheme,
        language=source.language,
        word_classes=word_classes,
        quality_meaning=grader.meaning,
        seen=tuple(sorted(source.seen, key=lambda seen: (seen.digest, seen.name))),
        totals=whole.evidence(0, scheme.roles),
        candidates=candidates,
        clusters=tuple(
            Cluster(entry.patterns, entry.evidence)
            for entry in entries
            if len(entry.patterns) > 1 and entry.evidence
        ),
        entries=tuple(entries),
    )


def with_wordings(
    source: Source, entries: Sequence[Entry], word_classes: WordClasses
) -> list[Entry]:
    """The entries with their commonest wordings, the first of which names any without a name."""
    counts = count_wordings(source, [entry.patterns for entry in entries], word_classes)
    return _worded(entries, counts, word_classes)


def _worded(
    entries: Sequence[Entry], counts: WordingCounts, word_classes: WordClasses
) -> list[Entry]:
    worded = []
    for index, entry in enumerate(entries):
        wordings = counts.wordings(index, _WORDINGS)
        name = entry.headword or headword_for(
            entry.patterns[0], word_classes, counts.language, wordings
        )
        worded.append(replace(entry, headword=name, wordings=wordings))
    return worded


def count_wordings(
    source: Source, groups: Sequence[Sequence[str]], word_classes: WordClasses
) -> WordingCounts:
    """Count the wordings of each group of patterns."""
    counter = WordingCounter(groups, word_classes, source.language)
    return summed(source.shards, partial(_wordings, counter))


def _wordings(counter: WordingCounter, shard: Shard) -> WordingCounts:
    repeats = shard.repeats(counter.matcher)
    return counter.count_matches(shard.tokens, counter.matcher.find(repeats.tokens), repeats)


def _totals(shard: Shard) -> Tally:
    return totals(shard.labels)


def _members(pools: Sequence[Sequence[int]], patterns: int) -> sparse.csr_array:
    """Patterns by pools: 1 where the pool has the pattern."""
    rows = np.array([index for pool in pools for index in pool], np.int64)
    columns = np.repeat(np.arange(len(pools)), [len(pool) for pool in pools])
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), (patterns, len(pools)))


def _evidence(matcher: Matcher, members: sparse.csr_array, shard: Shard) -> Tally:
    repeats = shard.repeats(matcher)
    return _pooled_tally(matcher.matrix(repeats.tokens), members, repeats, shard.labels)


def _evidence_and_wordings(
    counter: WordingCounter, members: sparse.csr_array, wordings: bool, shard: Shard
) -> Pair[Tally, WordingCounts]:
    """Both from one search."""
    matcher = counter.matcher
    if not wordings:
        return Pair(_evidence(matcher, members, shard), counter.none())
    repeats = shard.repeats(matcher)
    found, shape = matcher.find(repeats.tokens), (len(repeats.tokens), matcher.size)
    matches = sparse.csr_array((np.ones(len(found), bool), (found.sentence, found.pattern)), shape)
    return Pair(
        _pooled_tally(matches, members, repeats, shard.labels),
        counter.count_matches(shard.tokens, found, repeats),
    )


def _pooled_tally(
    matches: sparse.csr_array, members: sparse.csr_array, repeats: Repeats, labels: Labels
) -> Tally:
    return Tally.joined([repeats.tally(each, labels) for each in (matches, matches @ members > 0)])
