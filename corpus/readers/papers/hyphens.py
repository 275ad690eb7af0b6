"""Joining wrapped lines: whether a hyphen at a line's end belongs to the word."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from cuebook.corpus.text.languages import is_english_word

_WORD = re.compile(r"[^\W\d_]++(?>-[^\W\d_]++)*+")
_BROKEN = re.compile(r"(?<![^\W\d_])([^\W\d_]++)[-\u2010]\n([^\W\d_]++)(?=(-?))")
_BREAK_AFTER_DASH = re.compile(r"\n(?<=\S[-\u2010–—/\xad]\n)")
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


class _Spellings:
    """How a paper spells its words where no line ends in them."""

    def __init__(self, lines: Iterable[str]) -> None:
        text = "\n".join(line.strip() for line in lines).lower()
        self.words = Counter(_WORD.findall(_BROKEN.sub(" ", text)))
        self.pairs: Counter[tuple[str, str]] = Counter()
        self.starts: set[str] = set()
        for word, count in list(self.words.items()):
            pieces = word.split("-")
            self.starts.update(p[:n] for p in pieces for n in range(4, min(len(p), 24) + 1))
            for index in range(1, len(pieces)):
                self.pairs[pieces[index - 1], pieces[index]] += count
        self.firsts = {first for first, _ in self.pairs}
        broken = [first + last for first, last, _ in _BROKEN.findall(text)]
        # Word processors break lines only at hyphens that are there anyway.
        self.never_breaks = len(broken) >= 8 and not any(w in self.words for w in broken)


class Hyphens:
    """Decides by how the paper spells its words elsewhere, and then by English habit."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = list(lines)
        self.rejoined = 0

    @cached_property
    def _usual(self) -> _Spellings:
        return _Spellings(self._lines)

    def join(self, lines: Iterable[str]) -> str:
        text = "\n".join(line.strip() for line in lines)
        if "-\n" in text or "\u2010\n" in text:
            # A word may be broken twice in a row, and the first pass steps over the second break.
            text = _BROKEN.sub(self._mend, _BROKEN.sub(self._mend, text))
        text = _BREAK_AFTER_DASH.sub("", text)
        return text.replace("\n", " ")

    def _mend(self, found: re.Match[str]) -> str:
        first, last = found[1], found[2]
        whole = (first + last).lower()
        if last in ("and", "or") and whole not in self._usual.words:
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
        closed, hyphenated = self._usual.words[first + last], self._usual.pairs[first, last]
        if closed or hyphenated:
            return hyphenated > closed
        if case_changes or len(first) == 1 or self._usual.never_breaks:
            return True
        if is_english_word(first + last):
            return False
        if first + last[:_STEM] in self._usual.starts or _ENDINGS.fullmatch(last):
            return False
        if (
            in_compound
            and first in self._usual.words
            and (last in self._usual.words or len(first) < 4)
        ):
            return True
        if _CLOSING.fullmatch(first):
            return False
        if _OPEN_FIRST.fullmatch(first) or _OPEN_LAST.fullmatch(last):
            return True
        are_words = is_english_word(first) and is_english_word(last)
        if min(len(first), len(last)) > 3 and are_words and not may_be_name:
            return not _PREFIX.fullmatch(first)
        is_word = first in self._usual.words or first in self._usual.firsts
        return is_word and len(first) > 2 and len(last) > 3 and last in self._usual.words
