"""Entries in unspaced scripts: which recurring strings are phrases, and which restate another."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse

from cuebook.acquisition.entries.grouping import MAX_WIDENING
from cuebook.acquisition.mining.strings import Strings
from cuebook.corpus.arrays import Bools, Floats, Ints
from cuebook.corpus.text.placeholders import PLACEHOLDERS
from cuebook.corpus.text.unspaced import HAN, HIRAGANA, KATAKANA, has_unspaced
from cuebook.lexicon.entries import Entry
from cuebook.lexicon.matching.plain_words import readable

# A phrase has no neighbour in this share of its sentences.
_WHOLE = 0.7
# It is set off if this share of its uses open a clause, or end one.
_SET_OFF = 0.5
# A string is subject matter if it is in less than this share of the documents that chance gives it.
MIN_EVENNESS = 0.6
# Two strings restate each other if this share of the rarer one's sentences has both.
_NESTED = 0.6
_MAX_MEMBERS = 4
# Function words of Chinese and Thai, model-written. In Japanese, hiragana plays their part.
_FUNCTION_WORD = re.compile(
    "[的了是在与和对从为被把将于以而但并也都不无未没可能应该本此这其所由因如我们們這為與對從並無]"
    f"|[{HIRAGANA}]|ว่า|ที่|นี้|ของ|ให้|ได้|เป็น|เพื่อ|โดย|จาก|ใน|ไม่|จึง|และ|ควร|ยัง"
)
# A string that starts or ends so has been cut from its word.
_CUT = re.compile(
    r"\A(?:[的了们們地得着之性者ーっッん々ゝゞれらる]|ๆ)"
    r"|(?:[っッ与與和及或]|[いきしり]ま)\Z"
)
_HAN, _HIRAGANA, _KATAKANA = (re.compile(f"[{each}]") for each in (HAN, HIRAGANA, KATAKANA))
# A loanword, a few particles, or one word with the particle that ties it to the next.
_TOO_SLIGHT = re.compile(f"[{KATAKANA}]*[{HIRAGANA}]{{0,3}}|[{HAN}]{{1,3}}[的のをはが]")


def evenness(sentences: Ints, documents: Ints, *, total: int) -> Floats:
    """The documents that have a string, over the number expected if its uses fell at random.

    A formula is near 1. A term is far below it, since one document repeats it and others lack it.
    """
    expected = total * (1 - (1 - 1 / total) ** sentences.astype(np.float64))
    ratio: Floats = np.minimum(documents / np.maximum(expected, 1), 1).round(6)
    return ratio


def quotable(strings: Strings, wanted: Bools, *, documents: int) -> dict[int, float]:
    """The `wanted` rows that a person would quote, each with how much it says, up to 1."""
    counts = strings.counts
    even = evenness(counts.sentences, counts.documents, total=documents) >= MIN_EVENNESS
    found = {}
    for row in np.flatnonzero(
        wanted & even & strings.whole(_WHOLE) & (strings.length > 1)
    ).tolist():
        words = strings.words(row)
        text = "".join(word for word in words if word not in PLACEHOLDERS)
        if not has_unspaced(text) or _CUT.search(text) or _TOO_SLIGHT.fullmatch(text):
            continue
        size = sum(map(_morphemes, words))
        opens, closes = strings.opens[row] >= _SET_OFF, strings.closes[row] >= _SET_OFF
        has_function_word = _FUNCTION_WORD.search(text.replace("\u0e4d\u0e32", "\u0e33"))
        if (opens and closes) or (size >= 3 and (opens or has_function_word)):
            found[row] = min(size / 6, 1) if opens or closes else min(size / 12, 0.5)
    return found


def grouped(
    merits: Mapping[int, float],
    labels: Sequence[int],
    shared: sparse.csr_array,
    texts: Sequence[str],
) -> list[list[int]]:
    """The strings in groups, with the head first, in an order in which the labels take turns.

    `shared` counts the sentences that each two have in common. A string that overlaps a better one
    in its text and its sentences joins it if it finds other sentences too, and else is dropped.
    """
    sizes, groups = shared.diagonal(), dict[int, list[int]]()
    for index in sorted(merits, key=lambda index: (-merits[index], index)):
        cells = slice(*shared.indptr[index : index + 2])
        others, both = shared.indices[cells], shared.data[cells]
        nested = others[both >= _NESTED * np.minimum(sizes[others], sizes[index])].tolist()
        heads = [h for h in nested if h in groups and _overlap(texts[h], texts[index])]
        if not heads:
            groups[index] = [index]
            continue
        head = max(heads, key=lambda head: (merits[head], -head))
        adds = sizes[head] < sizes[index] <= MAX_WIDENING * sizes[head]
        if adds and labels[index] == labels[head] and len(groups[head]) < _MAX_MEMBERS:
            groups[head].append(index)
    taken, priority = Counter[int](), {}
    for head in groups:
        taken[labels[head]] += 1
        priority[head] = merits[head] / taken[labels[head]]
    return [groups[head] for head in sorted(groups, key=lambda head: -priority[head])]


def string_entry(strings: Strings, rows: Sequence[int], language: str) -> Entry:
    """The entry of these rows, named by the first."""
    headword = readable(strings.words(rows[0]), language, strings.spellings)
    return Entry(patterns=tuple(map(strings.pattern, rows)), headword=headword)


def _morphemes(token: str) -> float:
    """About how much of a morpheme a token is. Katakana spells terms, and so counts for nothing."""
    if _KATAKANA.match(token):
        return 0
    return 1 if _HAN.match(token) or token.isascii() else 0.6 if _HIRAGANA.match(token) else 0.4


def _overlap(first: str, second: str) -> bool:
    """Whether one text is in the other, or ends as the other begins."""
    ends = (
        a.endswith(b[:size])
        for a, b in ((first, second), (second, first))
        for size in range(2, len(b))
    )
    return first in second or second in first or any(ends)
