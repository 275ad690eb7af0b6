"""The baseline of Teufel and Moens (1999): the most frequent strings of each role."""

from itertools import zip_longest

import numpy as np

from cuebook.acquisition.entries.grouping import MAX_WIDENING
from cuebook.acquisition.mining.alphabet import literal_alphabet
from cuebook.acquisition.mining.miner import LONGEST, RAREST, Support, mine
from cuebook.acquisition.mining.strings import is_unspaced
from cuebook.acquisition.mining.vocabulary import count_vocabulary
from cuebook.acquisition.selection.candidates import gather_evidence
from cuebook.acquisition.selection.clustering import cluster_patterns
from cuebook.acquisition.selection.grading import Grader
from cuebook.acquisition.selection.unspaced import frequent_strings
from cuebook.acquisition.shards.source import Source
from cuebook.corpus.progress import Progress
from cuebook.lexicon.entries import Entry
from cuebook.lexicon.matching.matcher import Matcher
from cuebook.lexicon.phrases import WordClasses


def frequent_entries(
    source: Source, grader: Grader, *, word_classes: WordClasses, limit: int, progress: Progress
) -> list[Entry]:
    """The frequent strings, with near-variants in one entry. Single words follow, as cues."""
    if is_unspaced(source):
        return frequent_strings(source, grader, limit=limit, progress=progress)
    scores = frequent_patterns(source, grader, limit=limit, progress=progress)
    patterns = sorted(scores, key=lambda pattern: (-scores[pattern], pattern))
    progress("Grouping", 0, 1)
    counts = gather_evidence(source, Matcher(patterns, word_classes, source.language))
    groups = []
    for head, *others in cluster_patterns(patterns, word_classes, source.language, counts.roles):
        members, room = [head], (MAX_WIDENING - 1) * counts.sentences[head]
        for other in others:
            if counts.sentences[other] <= room:
                members.append(other)
                room -= counts.sentences[other]
            else:
                groups.append([other])
        groups.append(members)
    entries = [
        Entry(patterns=listed, headword="", is_cue=" " not in listed[0])
        for listed in (tuple(patterns[index] for index in members) for members in sorted(groups))
    ]
    return sorted(entries, key=lambda entry: entry.is_cue)


def frequent_patterns(
    source: Source, grader: Grader, *, limit: int, progress: Progress
) -> dict[str, float]:
    """At most `limit` strings that have a content word, each with its score.

    Each role's strings are ranked by frequency, and the rankings are interleaved. A string's score
    is its count in the role whose ranking reached it first.
    """
    totals = grader.totals
    alphabet = literal_alphabet(count_vocabulary(source.shards, source.language))
    least = max(2, max(int(totals.gold[0]), round(totals.roles.sum())) // RAREST)
    # Only sentences that are gold or have a role lend support.
    support = Support(marked=least, plain=int(totals.sentences[0]) + 1)
    trie, counts = mine(
        source.shards, alphabet, support, longest=LONGEST, generalise=False, progress=progress
    )

    lists = counts.roles.T if totals.roles.any() else counts.gold[None]
    turns = [
        [(node, float(row[node])) for node in order[row[order] >= 2].tolist()]
        for row in lists
        for order in [np.argsort(-row, kind="stable")]
    ]
    chosen: dict[str, float] = {}
    for node, count in (entry for turn in zip_longest(*turns) for entry in turn if entry):
        symbols = [step for step in trie.path(node)[1] if step]
        worded = all(any(map(str.isalnum, symbol.text)) for symbol in (symbols[0], symbols[-1]))
        if worded and any(symbol.is_content for symbol in symbols):
            chosen.setdefault(trie.pattern(node), round(count, 4))
            if len(chosen) == limit:
                break
    return chosen
