"""Joining wrapped lines: whether a hyphen at a line's end belongs to the word."""

import re
from collections import Counter
from collections.abc import Iterable

from cuebook.corpus.text.languages import is_english_word

_WORD = re.compile(r"[^\W\d_]++(?>-[^\W\d_]++)*+")
_BROKEN = re.compile(r"(?<![^\W\d_])([^\W\d_]++)[-\u2010]\n([^\W\d_]++)(?=(-?))")
# Words that mostly start a longer word when a line ends with them, as in "with-out".
_CLOSING = re.compile(
    r"an?|as|at|be|for|her|his|how|in|is|it|no|not|on|or|our|out|over|per|pre|pro|re|so|some|sub"
    r"|the|there|to|un|under|up|us|we|where|with|inter|con|de|dis|ex|any|every|can|further|more"
)
_ENDINGS = re.compile(r"ing|ed|al|ly|ers?|ments?|ness|able|ability|less|ful|wise|ages?|works?|ever")
_OPEN_FIRST = re.compile(r"self|well|cross|half|non|quasi|ill")
_OPEN_LAST = re.compile(
    r"based|specific|dependent|independent|related|driven|induced|oriented|mediated|like|free"
    r"|level|scale|term|known|defined|aware|order|dimensional|grained|associated"
)
# Words that are also prefixes, from which papers coin what no dictionary holds.
_PREFIX = re.compile(
    r"anti|auto|counter|extra|hyper|hypo|macro|meta|micro|mono|multi|photo|poly|post|semi|super|ultra"
)
_STEM = 3


class Hyphens:
    """Decides by how the paper spells its words elsewhere, and then by English habit."""

    def __init__(self, lines: Iterable[str]) -> None:
        text = "\n".join(line.strip() for line in lines).lower()
        self._words = Counter(_WORD.findall(_BROKEN.sub(" ", text)))
        self._pairs: Counter[tuple[str, str]] = Counter()
        self._starts: set[str] = set()
        for word, count in list(self._words.items()):
            pieces = word.split("-")
            self._starts.update(p[:n] for p in pieces for n in range(4, min(len(p), 24) + 1))
            for index in range(1, len(pieces)):
                self._pairs[pieces[index - 1], pieces[index]] += count
        self._firsts = {first for first, _ in self._pairs}
        broken = [first + last for first, last, _ in _BROKEN.findall(text)]
        # Word processors break lines only at hyphens that are there anyway.
        self._never_breaks = len(broken) >= 8 and not any(w in self._words for w in broken)
        self.rejoined = 0

    def join(self, lines: Iterable[str]) -> str:
        text = _BROKEN.sub(self._mend, "\n".join(line.strip() for line in lines))
        # A word may be broken twice in a row, and the first pass steps over the second break.
        text = _BROKEN.sub(self._mend, text)
        text = re.sub(r"(?<=\S[-\u2010–—/\xad])\n", "", text)
        return text.replace("\n", " ")

    def _mend(self, found: re.Match[str]) -> str:
        first, last = found[1], found[2]
        whole = (first + last).lower()
        if last in ("and", "or") and whole not in self._words:
            return f"{first}- {last}"
        in_compound = bool(found[3]) or found.string[found.start() - 1 : found.start()] == "-"
        if self._is_real(first, last, in_compound):
            return f"{first}-{last}"
        self.rejoined += 1
        return first + last

    def _is_real(self, first: str, last: str, in_compound: bool) -> bool:
        case_changes = last[0].isupper() != (len(first) > 1 and first.isupper())
        may_be_name = first.istitle()
        first, last = first.lower(), last.lower()
        closed, hyphenated = self._words[first + last], self._pairs[first, last]
        if closed or hyphenated:
            return hyphenated > closed
        if case_changes or len(first) == 1 or self._never_breaks:
            return True
        if is_english_word(first + last):
            return False
        if first + last[:_STEM] in self._starts or _ENDINGS.fullmatch(last):
            return False
        if in_compound and first in self._words and (last in self._words or len(first) < 4):
            return True
        if _CLOSING.fullmatch(first):
            return False
        if _OPEN_FIRST.fullmatch(first) or _OPEN_LAST.fullmatch(last):
            return True
        are_words = is_english_word(first) and is_english_word(last)
        if min(len(first), len(last)) > 3 and are_words and not may_be_name:
            return not _PREFIX.fullmatch(first)
        is_word = first in self._words or first in self._firsts
        return is_word and len(first) > 2 and len(last) > 3 and last in self._words
