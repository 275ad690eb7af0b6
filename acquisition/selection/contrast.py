"""The default method of acquisition: contrast pattern mining.

It finds the patterns that set gold sentences, or those of one role, apart from the rest. People
want phrases and a classifier wants whatever predicts, so entries are chosen first, by
`signals.Signals.merit`, and cues are then added by `gain`. `contrast_entries` lists the stages.
"""

from collections.abc import Callable, Sequence

import numpy as np

from cuebook.acquisition.entries.grouping import Group, Grouper
from cuebook.acquisition.entries.headwords import find_headwords
from cuebook.acquisition.entries.words import WordKinds, subject_matter
from cuebook.acquisition.mining.strings import is_unspaced
from cuebook.acquisition.selection.associated import Search, mine_associated
from cuebook.acquisition.selection.gain import count_overlaps, select_by_gain
from cuebook.acquisition.selection.grading import Grader
from cuebook.acquisition.selection.pooling import Breadth
from cuebook.acquisition.selection.shortlists import cue_shortlist, phrase_shortlist
from cuebook.acquisition.selection.signals import Signals
from cuebook.acquisition.selection.unspaced import unspaced_entries
from cuebook.acquisition.shards.source import Source
from cuebook.corpus.arrays import Bools
from cuebook.corpus.progress import Progress, silent
from cuebook.lexicon.entries import Entry
from cuebook.lexicon.matching.matcher import Matcher
from cuebook.lexicon.matching.plain_words import readable
from cuebook.lexicon.phrases import WordClasses

_SEARCH = Search(
    left_out=subject_matter,
    # Where every sentence has a role, words of the field ("patients", "court") signal many of them.
    shares={"gold": 0.55, "class": 0.05},
    small_corpus=1000,
    # Headwords can be longer, since they are completed afterwards.
    longest=4,
)
# The shortlists have this many patterns for each phrase allowed, within these bounds. The overlaps
# grow with the square of their length.
_SHORTLIST_FACTOR, _MIN_SHORTLIST, _MAX_SHORTLIST = 3, 2000, 6000
# Entries take at most this share of the phrases allowed, before cues get the rest.
_ENTRY_SHARE = 1 / 3


def contrast_entries(
    source: Source,
    grader: Grader,
    *,
    word_classes: WordClasses,
    limit: int,
    allowed: Callable[[Sequence[str]], Bools] | None = None,
    breadth: Breadth | None = None,
    progress: Progress = silent,
) -> list[Entry]:
    """Entries and then cues, in the order of review, with at most `limit` patterns in all.

    `allowed` says which of the shortlisted patterns may be proposed. In a pool of corpora,
    `breadth` says in what share of them a pattern holds. An entry must hold in most, and a cue's
    gain is multiplied by the square of that share.
    """
    if is_unspaced(source):
        return unspaced_entries(source, grader, limit=limit, allowed=allowed, progress=progress)

    # 1. Count every frequent pattern, and measure how strongly it goes with gold or with a role.
    mined = mine_associated(source, grader, _SEARCH, word_classes=word_classes, progress=progress)
    language = source.language
    kinds = WordKinds.of(mined, language)

    # 2. Shortlist each role's best phrases, and the best patterns of any form.
    size = min(max(_SHORTLIST_FACTOR * limit, _MIN_SHORTLIST), _MAX_SHORTLIST)
    phrases = phrase_shortlist(mined, grader, topics=kinds.topics, size=size, language=language)
    cues = cue_shortlist(mined, size=size, language=language)

    # 3. Give a headword to each phrase that a person would quote.
    progress("Naming entries", 0, 1)
    found = find_headwords(
        source, list(map(mined.trie.pattern, phrases)), kinds=kinds, word_classes=word_classes
    )
    named = {node: words for node, words in zip(phrases.tolist(), found, strict=True) if words}
    nodes = np.array(list(dict.fromkeys([*named, *cues.tolist()])), np.int64)
    if allowed:
        nodes = nodes[allowed(list(map(mined.trie.pattern, nodes)))]
    if not len(nodes):
        return []
    patterns, counts = list(map(mined.trie.pattern, nodes)), mined.counts[nodes]
    holds = breadth(patterns) if breadth else np.ones(len(nodes))
    headwords = {
        row: named[node]
        for row, node in enumerate(nodes.tolist())
        if node in named and holds[row] > 0.5
    }

    # 4. Group the phrases that restate each other, and let the roles take turns.
    progress("Grouping", 0, 1)
    overlaps = count_overlaps(source.shards, Matcher(patterns, word_classes, language), grader)
    grouper = Grouper(headwords, Signals.of(counts, grader), overlaps.sentences, kinds)
    groups = _first(grouper.groups(), patterns=max(round(_ENTRY_SHARE * limit), 1))

    # 5. Add whatever helps a classifier most. What restates an entry joins it; the rest are cues.
    given = [member for group in groups for member in group.members]
    restated = {row: group for group in groups for row in group.restatements}
    added = select_by_gain(counts, overlaps, grader, given=given, limit=limit, worth=holds**2)
    alone = [row for row in added if not (row in restated and grouper.admit(restated[row], row))]

    entries = [
        Entry(
            patterns=tuple(patterns[row] for row in group.members),
            headword=readable(headwords[group.members[0]], language, kinds.spellings),
        )
        for group in groups
    ]
    return entries + [Entry(patterns=(patterns[row],), headword="", is_cue=True) for row in alone]


def _first(groups: Sequence[Group], *, patterns: int) -> list[Group]:
    """The first groups, cut short where they have this many patterns in all."""
    kept = []
    for group in groups:
        if patterns > 0:
            del group.members[patterns:]
            kept.append(group)
            patterns -= len(group.members)
    return kept
