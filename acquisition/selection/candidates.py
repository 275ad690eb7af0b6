"""From chosen entries to a run: their evidence, wordings, qualities and classes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from scipy import sparse

from cuebook.acquisition.selection.grading import Grader, with_confusion_classes
from cuebook.acquisition.shards.source import HeldShards, Shard, Source, summed, total
from cuebook.corpus.progress import Progress, silent
from cuebook.lexicon.entries import Entry
from cuebook.lexicon.matching.balance import balanced
from cuebook.lexicon.matching.matcher import Matcher
from cuebook.lexicon.matching.plain_words import headword_for
from cuebook.lexicon.matching.tally import Tally, tally, totals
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
    rows = np.array([index for pool in pools for index in pool], np.int64)
    columns = np.repeat(np.arange(len(pools)), [len(pool) for pool in pools])
    members = sparse.csr_array((np.ones(len(rows)), (rows, columns)), (matcher.size, len(pools)))
    return summed(source.shards, partial(_evidence, matcher, members))


def graded_run(
    source: Source,
    grader: Grader,
    entries: Sequence[Entry],
    *,
    word_classes: WordClasses,
    record: RunRecord,
    progress: Progress = silent,
) -> Run:
    """The run that proposes these entries, which are in the order of review, and their patterns."""
    progress("Grading", 0, 1)
    patterns = [pattern for entry in entries for pattern in entry.patterns]
    position = {pattern: index for index, pattern in enumerate(patterns)}
    pools = [[position[pattern] for pattern in entry.patterns] for entry in entries]
    matcher = Matcher(patterns, word_classes, source.language)
    by_corpus = {
        name: gather_evidence(replace(source, shards=HeldShards([shard])), matcher, pools)
        for name, shard in source.members.items()
    }
    whole = grader.totals
    if by_corpus:
        wholes = [_totals(shard) for shard in source.members.values()]
        counts, graded = total(by_corpus.values()), balanced([*by_corpus.values()], wholes)
        grader = replace(grader, totals=balanced(wholes, wholes))
    else:
        counts = graded = gather_evidence(source, matcher, pools)
    own = graded[np.arange(len(patterns))]
    scheme = with_confusion_classes(source.scheme, grader.totals, own)
    grader = Grader(scheme, grader.totals)
    candidates = tuple(
        Candidate(pattern, *grades, float(len(patterns) - row), counts.evidence(row, scheme.roles))
        for row, (pattern, grades) in enumerate(zip(patterns, grader.grade(own), strict=True))
    )
    entries = [
        replace(
            entry,
            evidence=counts.evidence(row, scheme.roles),
            by_corpus={name: each.evidence(row, scheme.roles) for name, each in by_corpus.items()},
        )
        for row, entry in enumerate(with_wordings(source, entries, word_classes), len(patterns))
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
    worded = []
    for index, entry in enumerate(entries):
        wordings = counts.wordings(index, _WORDINGS)
        name = headword_for(entry.patterns[0], word_classes, source.language, wordings)
        worded.append(replace(entry, headword=entry.headword or name, wordings=wordings))
    return worded


def count_wordings(
    source: Source, groups: Sequence[Sequence[str]], word_classes: WordClasses
) -> WordingCounts:
    """Count the wordings of each group of patterns."""
    counter = WordingCounter(groups, word_classes, source.language)
    return summed(source.shards, partial(_wordings, counter))


def _wordings(counter: WordingCounter, shard: Shard) -> WordingCounts:
    return counter.count(shard.tokens)


def _totals(shard: Shard) -> Tally:
    return totals(shard.labels)


def _evidence(matcher: Matcher, members: sparse.csr_array, shard: Shard) -> Tally:
    matches = matcher.matrix(shard.tokens)
    return Tally.joined([tally(matches, shard.labels), tally(matches @ members > 0, shard.labels)])
