"""Contrast mining in unspaced scripts, where the strings that recur must stand in for words."""

from collections.abc import Callable, Sequence
from itertools import zip_longest
from math import ceil

import numpy as np

from cuebook.acquisition.entries.strings import grouped, quotable, string_entry
from cuebook.acquisition.mining.miner import RAREST, Support
from cuebook.acquisition.mining.strings import LONGEST, mine_strings
from cuebook.acquisition.selection.gain import count_overlaps, select_by_gain
from cuebook.acquisition.selection.grading import Grader
from cuebook.acquisition.selection.signals import WEAK_ASSOCIATION, Signals
from cuebook.acquisition.shards.source import Source
from cuebook.corpus.arrays import Bools
from cuebook.corpus.progress import Progress
from cuebook.lexicon.entries import Entry
from cuebook.lexicon.matching.matcher import Matcher

_MIN_SUPPORT, _MIN_DOCUMENTS = 3, 3
# An entry needs this G² (p < .001). Far more strings than words recur by chance.
_MIN_ASSOCIATION = 10.83
# A cue has no neighbour in this share of its sentences, or the longer string would do as well.
_WHOLE = 0.9
_PHRASES, _CUES = 1500, 3000
_ENTRY_SHARE = 1 / 3


def unspaced_entries(
    source: Source,
    grader: Grader,
    *,
    limit: int,
    allowed: Callable[[Sequence[str]], Bools] | None,
    progress: Progress,
) -> list[Entry]:
    """Entries and then cues, as `contrast_entries` gives them for text with spaces."""
    totals = grader.totals
    documents, marked = (
        int(totals.documents[0]),
        max(int(totals.gold[0]), int(totals.roles.sum()), 1),
    )
    least = max(_MIN_SUPPORT, marked // RAREST)
    plain = max(least, ceil(2 * int(totals.sentences[0]) / marked))
    strings = mine_strings(source, Support(marked=least, plain=plain), progress)

    progress("Choosing phrases", 0, 1)
    signals = Signals.of(strings.counts, grader)
    telling = signals.association >= WEAK_ASSOCIATION
    telling &= signals.documents >= min(_MIN_DOCUMENTS, ceil(documents / 5))
    forms = quotable(
        strings, telling & (signals.association >= _MIN_ASSOCIATION), documents=documents
    )
    merits = {row: round(float(signals.merit[row]) * form, 5) for row, form in forms.items()}
    phrases = _in_turns(sorted(merits, key=lambda row: -merits[row]), signals)[:_PHRASES]
    # Of a stock sentence that is longer than any string, the beginning will do.
    whole = strings.whole(_WHOLE) | ((strings.length == LONGEST) & (strings.before < _WHOLE))
    cues = np.flatnonzero(telling & whole)
    cues = cues[np.argsort(-signals.association[cues].round(5), kind="stable")]
    rows = list(dict.fromkeys([*phrases, *_in_turns(cues.tolist(), signals)[:_CUES]]))
    if allowed and rows:
        rows = np.array(rows)[allowed(list(map(strings.pattern, rows)))].tolist()
    if not rows:
        return []

    progress("Grouping", 0, 1)
    patterns = list(map(strings.pattern, rows))
    overlaps = count_overlaps(source.shards, Matcher(patterns, {}, source.language), grader)
    by_index = {index: merits[row] for index, row in enumerate(rows) if row in merits}
    groups, room = [], max(round(_ENTRY_SHARE * limit), 1)
    for group in grouped(by_index, signals.label[rows].tolist(), overlaps.sentences, patterns):
        if room > 0:
            groups.append(group[:room])
            room -= len(group)
    given = [index for group in groups for index in group]
    added = select_by_gain(
        strings.counts[np.array(rows)], overlaps, grader, given=given, limit=limit
    )
    return [
        *(string_entry(strings, [rows[i] for i in group], source.language) for group in groups),
        *(Entry(patterns=(patterns[index],), is_cue=True) for index in added),
    ]


def frequent_strings(
    source: Source, grader: Grader, *, limit: int, progress: Progress
) -> list[Entry]:
    """The baseline: each role's most frequent whole strings. Single characters follow, as cues."""
    totals = grader.totals
    least = max(2, max(int(totals.gold[0]), round(totals.roles.sum())) // RAREST)
    strings = mine_strings(source, Support(least, int(totals.sentences[0]) + 1), progress)
    whole = np.flatnonzero(strings.whole(_WHOLE))
    lists = strings.counts.roles.T if totals.roles.any() else strings.counts.gold[None]
    queues = [
        [row for row in whole[np.argsort(-counts[whole], kind="stable")] if counts[row] >= 2][
            :limit
        ]
        for counts in lists
    ]
    turns = (row for turn in zip_longest(*queues) for row in turn if row is not None)
    rows = list(dict.fromkeys(turns))[:limit]
    entries = [
        Entry(patterns=(strings.pattern(r),), is_cue=bool(strings.length[r] == 1)) for r in rows
    ]
    return sorted(entries, key=lambda entry: entry.is_cue)


def _in_turns(rows: Sequence[int], signals: Signals) -> list[int]:
    """The rows with each label's first before any label's second, and so on."""
    queues: dict[int, list[int]] = {}
    for row in rows:
        queues.setdefault(int(signals.label[row]), []).append(row)
    return [row for turn in zip_longest(*queues.values()) for row in turn if row is not None]
