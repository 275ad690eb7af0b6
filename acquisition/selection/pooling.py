"""Acquiring from a pool of corpora: evenly, and with a preference for what holds across them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from cuebook.acquisition.shards.source import HeldShards, Shard, Source
from cuebook.corpus.arrays import Bools, Floats
from cuebook.corpus.pools import corpus_weights
from cuebook.lexicon.entries import Entry, with_patterns
from cuebook.lexicon.matching.matcher import Matcher
from cuebook.lexicon.matching.tally import Tally, tally, totals
from cuebook.lexicon.patterns import pattern_key
from cuebook.lexicon.phrases import WordClasses

# For each pattern, the share of the corpora in which it holds.
Breadth = Callable[[Sequence[str]], Floats]
# Chooses entries and cues from a source, given the most patterns allowed.
Chooser = Callable[[Source, int, Breadth], list[Entry]]

# A large corpus is cut to the size of a typical one, but not below so many labelled sentences.
_ENOUGH_ROLES, _ENOUGH_GOLD = 10_000, 1000
# Where there are both, the phrases that signal roles take this share, and those of gold the rest.
_ROLE_SHARE = 0.7
# A pattern is foreign to a corpus that has less than this share of its mean rate in all of them.
_FOREIGN = 0.15
# A corpus contradicts a pattern whose label falls this many standard deviations below chance.
_CONTRADICTED = 1.0


def pooled_entries(
    source: Source, choose: Chooser, *, word_classes: WordClasses, limit: int
) -> list[Entry]:
    """The entries and cues for roles, and those for gold, each from the corpora that have them."""
    tasks = [each for each in (_for_roles(source.members), _for_gold(source.members)) if each]
    found: list[Entry] = []
    for task in tasks:
        left = limit - sum(len(entry.patterns) for entry in found)
        share = max(round(_ROLE_SHARE * limit), 1) if task is not tasks[-1] else left
        if share:
            part = replace(source, shards=HeldShards(task), members={})
            breadth = partial(_breadth, task, word_classes, source.language)
            found = list(_merged([*found, *choose(part, share, breadth)]))
    return sorted(found, key=lambda entry: entry.is_cue)


def _for_roles(members: Mapping[str, Shard]) -> list[Shard]:
    shards = [
        Shard(each.tokens, replace(each.labels, gold=np.zeros_like(each.labels.gold)))
        for each in members.values()
    ]
    return _evened(shards, [each.labels.labelled for each in shards], _ENOUGH_ROLES)


def _for_gold(members: Mapping[str, Shard]) -> list[Shard]:
    shards = [
        Shard(each.tokens, replace(each.labels, has_role=np.zeros_like(each.labels.has_role)))
        for each in members.values()
        if not each.labels.gold.all()
    ]
    return _evened(shards, [each.labels.gold for each in shards], _ENOUGH_GOLD)


def _evened(shards: Sequence[Shard], labelled: Sequence[Bools], enough: int) -> list[Shard]:
    """The first documents of each corpus that has labels, up to a typical corpus's share."""
    sizes = [int(each.sum()) for each in labelled]
    evened = []
    for shard, marks, size, weight in zip(
        shards, labelled, sizes, corpus_weights(sizes), strict=True
    ):
        if size:
            counts = shard.labels.by_document(marks)
            before = np.cumsum(counts) - counts
            evened.append(shard.select(np.flatnonzero(before < max(size * weight, enough))))
    return evened


def _breadth(
    shards: Sequence[Shard], word_classes: WordClasses, language: str, patterns: Sequence[str]
) -> Floats:
    """The share of the corpora to which a pattern is not foreign, and that do not contradict it.

    A corpus that is too small to tell does neither.
    """
    matcher = Matcher(patterns, word_classes, language)
    counts = [tally(matcher.matrix(shard.tokens), shard.labels) for shard in shards]
    whole = [totals(shard.labels) for shard in shards]
    found = np.array([each.sentences for each in counts])
    sizes = np.array([each.sentences for each in whole])
    foreign = found + 1 < _FOREIGN * (found / sizes).mean(axis=0) * sizes
    # Corpora by patterns by labels. A pattern's label is the one that it goes with most on average.
    scores = np.array([_z_scores(*pair) for pair in zip(counts, whole, strict=True)])
    label = scores.mean(axis=0).round(9).argmax(axis=1)
    contradicted = scores[:, np.arange(len(patterns)), label] < -_CONTRADICTED
    return np.asarray((~foreign & ~contradicted).mean(axis=0))


def _z_scores(counts: Tally, whole: Tally) -> Floats:
    """Patterns by labels: by how many standard deviations the count exceeds chance."""

    def by_label(each: Tally) -> Floats:
        gold = np.column_stack([each.gold, each.sentences - each.gold]).astype(np.float64)
        return gold if whole.gold[0] else each.roles

    hits, overall = by_label(counts), by_label(whole)
    prior = overall / overall.sum()
    expected = hits.sum(axis=1, keepdims=True) * prior
    return np.asarray((hits - expected) / np.sqrt(expected * (1 - prior) + 1))


def _merged(entries: Sequence[Entry]) -> Iterator[Entry]:
    """The entries without patterns that an earlier one has. Those of one headword become one."""
    taken: set[str] = set()
    merged: dict[str, Entry] = {}
    for entry in sorted(entries, key=lambda entry: entry.is_cue):
        patterns = tuple(each for each in entry.patterns if pattern_key(each) not in taken)
        taken.update(map(pattern_key, patterns))
        if earlier := merged.get(entry.headword):
            merged[entry.headword] = with_patterns(earlier, earlier.patterns + patterns)
        elif patterns:
            entry = with_patterns(entry, patterns)
            merged[entry.headword or f"\0{patterns[0]}"] = entry
    return iter(merged.values())
