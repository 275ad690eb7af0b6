"""Sentence boundaries in scientific prose.

Each possible boundary is judged by the few words around it: first by the habits of papers
(citations, abbreviations, brackets), then by sentencex, which knows the language. Shown whole
paragraphs, sentencex takes more than linear time, and one stray quote hides every later boundary.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

import sentencex

from cuebook.corpus.text.tokens import RULES_VERSION, UNSPLIT_RULES
from cuebook.corpus.text.unspaced import has_unspaced
from cuebook.corpus.text.unspaced_sentences import unspaced_boundaries

_BREAK = r"(?:\r\n|\r(?!\n)|[\n\x85\u2028])"
_BLANK_LINE = re.compile(rf"{_BREAK}[^\S\r\n\x85\u2028]*+{_BREAK}|\u2029")
_STOPS = ".!?…։؟۔।॥።。！？"
_ENDING = re.compile(
    rf"""(?P<stop>[{_STOPS}](?<![{_STOPS}].)[{_STOPS}]*+)
    (?P<closers>["'”’»)\]」』）]{{0,4}}+)
    (?: (?P<citation>
            (?>\[\d[\d\s,;–-]{{0,400}}+\][,–-]?){{1,20}}+
          | (?<=[^\W\d_]{{2}}\.|.[)\]%]\.)\d{{1,3}}+(?>[,–-]\d{{1,3}}+){{0,20}}+
          | [⁰¹²³⁴-⁹][⁰¹²³⁴-⁹,⁻–]{{0,40}}+
        )?(?=\s)
      | (?<=[。！？」』）]) )""",
    re.VERBOSE,
)
_NEXT_WORD = re.compile(r"\s*+(\S{1,24})")
_ASIDE = re.compile(r"\([^()]{1,300}+\)|\[[^\[\]]{1,300}+\]")
_LAST_WORD = re.compile(r"[\w.]*")
_ENUMERATOR = re.compile(r"\s*(?:\d{1,2}(?:\.\d{1,2})*|[a-z]|[ivx]{1,4})", re.I)
_NUMBER = re.compile(r"[(\[]?(?:[A-Za-z]?\.?\d|[IVX]+\b|[B-H]\b)")
_INITIALS = re.compile(r"(?:[^\W\d_]\.)+[^\W\d_]")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_NEVER_LAST = _words("e.g eg i.e ie cf c.f viz vs w.r.t a.k.a approx incl esp dr prof mr mrs")
_BEFORE_NUMBER = _words(
    "fig figs figure tab tabs tbl sec secs sect sects eq eqs eqn eqns ref refs ch chap chaps app "
    "appx thm def defn prop lem cor alg ex exp expt no nos nr vol vols p pp ca suppl supp ver v "
    "cat art para"
)
_SOMETIMES_LAST = _words(
    "al etc resp sp spp ssp subsp var cv gen nov inc ltd co corp jr sr st min max sec hr hrs wt "
    "mol conc avg std dev est ed eds ibid op cit dept univ suppl supp ext coll"
)
# After an abbreviation a capital proves little, since names follow too. These words are no names.
_OPENERS = _words(
    "a after all also although an as at because both but by each finally first for from further "
    "furthermore hence here however if in it its many moreover most note on one our since so some "
    "such that the their then there therefore these they this those thus to we when while with"
)


def split_sentences(
    text: str, language: str = "en", *, rules: int = RULES_VERSION
) -> list[tuple[int, int]]:
    """Half-open code-point offsets of each sentence, without the white space around it.

    A blank line always ends a sentence, and a single line break never does. `rules` is the version
    of the tokenising rules.
    """
    spans = []
    offset = 0
    for gap in (*_BLANK_LINE.finditer(text), None):
        paragraph = text[offset : gap.start() if gap else None]
        start = 0
        ends = list(_boundaries(paragraph, language))
        if rules > UNSPLIT_RULES and has_unspaced(paragraph):
            ends = unspaced_boundaries(paragraph, ends)
        for end in (*ends, len(paragraph)):
            piece = paragraph[start:end]
            if length := len(piece.strip()):
                first = offset + end - len(piece.lstrip())
                spans.append((first, first + length))
            start = end
        offset = gap.end() if gap else offset
    return spans


def _boundaries(paragraph: str, language: str) -> Iterator[int]:
    asides = _ASIDE.finditer(paragraph)
    aside = next(asides, None)
    start = 0
    for ending in _ENDING.finditer(paragraph):
        stop, end = ending.span()
        while aside and aside.end() <= end:
            aside = next(asides, None)
        following = _NEXT_WORD.match(paragraph, end)
        if not following or (aside and aside.start() < stop):
            continue
        if stop - start < 12 and _ENUMERATOR.fullmatch(paragraph, start, stop):
            continue
        if _ends_sentence(paragraph[max(start, stop - 40) : stop], ending, following[1], language):
            yield end
            start = end


def _ends_sentence(before: str, ending: re.Match[str], following: str, language: str) -> bool:
    if following[0] in _STOPS or following[0] in ",;:)]":
        return False
    bare = following.lstrip("\"'“‘«([")
    capital = bare[:1].isupper()
    if ending["closers"] or ending["stop"] != ".":
        return capital if ending["stop"][0] in ".!?…" else True
    backwards = _LAST_WORD.match(before[::-1])
    written = backwards[0][::-1] if backwards else ""
    word = written.lower()
    opener = capital and bare.rstrip(",").lower() in _OPENERS
    if word in _NEVER_LAST:
        return False
    if word in _BEFORE_NUMBER and (ending["citation"] or _NUMBER.match(following)):
        return False
    if word == "al" or _INITIALS.fullmatch(word):
        return opener or (word == "al" and following.istitle() and following[0].isalpha())
    if word in _SOMETIMES_LAST and word not in ("st", "suppl", "supp", "ext"):
        return following[0].isupper()
    if ending["citation"]:
        return capital
    if len(word) == 1 and word.isalpha():
        if opener or not capital:
            return opener
        if written.isupper():
            # "K. Jones" is a name; "at 300 K. Samples" and "Appendix B. Results" are not.
            return _is_unit_or_label(before[:-1])
    context = " ".join(before.split()[-2:])
    return _language_agrees(language, context, following)


def _is_unit_or_label(before: str) -> bool:
    return bool(re.search(r"(?i)(\d|°|appendix|table|figure|section|vitamin|type)\s*$", before))


@lru_cache(maxsize=2**14)
def _language_agrees(language: str, before: str, following: str) -> bool:
    left = re.sub(r"[^\w .-]", "x", before) + "."
    right = re.sub(r"[^\w.]", "", following) or "X"
    pieces = sentencex.segment(language, f"Xx {left} {right} xx")
    return any(piece.rstrip().endswith(left.rpartition(" ")[2]) for piece in pieces[:-1])
