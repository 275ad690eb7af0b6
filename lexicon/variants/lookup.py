"""Finding the patterns that look like, or say the same as, a given one."""

from collections.abc import Sequence

from rapidfuzz import fuzz, process

from cuebook.lexicon.patterns import PatternError
from cuebook.lexicon.phrases import WordClasses

_ALIKE = 75
# Telling near-variants takes a parse of each pattern, so it is done for the likeliest only.
_SHORTLIST = 1500


def closest(text: str, patterns: Sequence[str], limit: int | None = None) -> list[int]:
    """The patterns that look much like `text`, in any word order, the closest first."""
    return _ranked(text, patterns, limit, _ALIKE)


def near_variants(
    pattern: str, patterns: Sequence[str], word_classes: WordClasses, language: str
) -> list[int]:
    """The patterns that clustering would put with `pattern`, the closest first."""
    # Its word lists are slow to load, and most commands that come here have no use for them.
    from cuebook.lexicon.variants.index import VariantIndex

    shortlist = _ranked(pattern, patterns, _SHORTLIST, 0)
    index = VariantIndex([patterns[at] for at in shortlist], word_classes, language)
    return [shortlist[at] for at in index.variants_of(pattern)]


def similar(
    text: str, patterns: Sequence[str], word_classes: WordClasses, language: str
) -> list[int]:
    """Near-variants of `text`, then other patterns that look like it. It need be no pattern."""
    try:
        variants = near_variants(text, patterns, word_classes, language)
    except PatternError:
        variants = []
    return list(dict.fromkeys([*variants, *closest(text, patterns)]))


def _ranked(text: str, patterns: Sequence[str], limit: int | None, least: int) -> list[int]:
    found = process.extract(
        text.casefold(),
        [pattern.casefold() for pattern in patterns],
        scorer=fuzz.token_sort_ratio,
        limit=limit,
        score_cutoff=least,
    )
    return [at for _, _, at in found]
