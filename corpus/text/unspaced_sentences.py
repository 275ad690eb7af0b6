"""Sentence boundaries in unspaced scripts, beyond those that the rules for spaced prose find."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import pairwise

from cuebook.corpus.lazy import lazy_regex
from cuebook.corpus.text.unspaced import HAN, HIRAGANA, KATAKANA, THAI_AND_LAO

_CJK = HAN + HIRAGANA + KATAKANA
_CLOSERS = "\"'”’」』）)】》"
_ENDING = lazy_regex(
    rf"""(?: [。！？｡។៕။]
           | (?<=[{_CJK}{_CLOSERS}\]]) (?: ． | [!?.](?=[!?{_CLOSERS}]{{0,8}}+[{_CJK}]) )
           | ．(?=[{_CJK}]) (?<!^\d．) )
        [。！？!?]*+ (?> [”’」』）)】》] | ["'](?=\s|\Z) )*+
        (?: \[\d[\d\s,;–-]{{0,80}}+\] )?""",
    re.VERBOSE,
)
_ENCLOSED = lazy_regex(
    r"「[^「」]{1,300}+」|『[^『』]{1,300}+』|《[^《》]{1,100}+》|（[^（）]{1,300}+）|\([^()]{1,300}+\)"
)
# What follows a stop shows that the sentence goes on: a comma, or a particle after a quotation.
_GOES_ON = lazy_regex(rf"\s*+[，、；：,;:]|(?<=[{_CLOSERS}])(?:と|って|の|を|が|は|に|的)")

# Thai and Lao have no full stop. A space ends a sentence, but also a clause or an item of a list.
_PAUSE = lazy_regex(rf"(?<=[{THAI_AND_LAO}\d)\]%])\s++(?=[{THAI_AND_LAO}]{{8}})")
_LINKS = "และ|หรือ|ซึ่ง|ของ|เช่น|ได้แก่|คือ|ว่า|โดย|เพื่อ|กับ|ແລະ|ຫຼື|ເຊິ່ງ|ຂອງ|ເຊັ່ນ|ວ່າ|ໂດຍ|ເພື່ອ"
_LINK_AFTER = lazy_regex(f"{_LINKS}|ที่|แต่|จึง|ก็|ๆ|ທີ່|ແຕ່")
_LINK_BEFORE = lazy_regex(rf"(?:{_LINKS}|ๆ)\Z")
_ENDS_IN_THAI = lazy_regex(rf"[{THAI_AND_LAO}]{{8}}\Z|[)\]%]\Z")
_SHORTEST_THAI = 30


def unspaced_boundaries(paragraph: str, found: Iterable[int]) -> list[int]:
    """Where the paragraph's sentences end, given the places `found` by the general rules."""
    enclosed = [each.span() for each in _ENCLOSED.finditer(paragraph)]

    def is_enclosed(place: int) -> bool:
        before = bisect_left(enclosed, (place, 0))
        return before > 0 and place < enclosed[before - 1][1]

    endings = [each.span() for each in _ENDING.finditer(paragraph)]
    inside = {place for start, end in endings for place in range(start + 1, end)}
    ends = {*found, *(end for _, end in endings)} - inside
    kept = sorted(e for e in ends if not is_enclosed(e) and not _GOES_ON.match(paragraph, e))
    stretches = pairwise([0, *kept, len(paragraph)])
    pauses = (place for start, end in stretches for place in _pauses(paragraph, start, end))
    return sorted([*kept, *(place for place in pauses if not is_enclosed(place))])


def _pauses(paragraph: str, start: int, end: int) -> Iterator[int]:
    """The spaces in Thai or Lao that have a sentence's length on each side, and no linking word."""
    for pause in _PAUSE.finditer(paragraph, start, end):
        place = pause.start()
        before = paragraph[max(place - 8, 0) : place]
        if min(place - start, end - pause.end()) < _SHORTEST_THAI or not _ENDS_IN_THAI.search(
            before
        ):
            continue
        if not _LINK_BEFORE.search(before) and not _LINK_AFTER.match(paragraph, pause.end()):
            yield (start := place)
